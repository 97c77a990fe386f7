//! What every request passes before a route sees it: its address, its credential, its rate, its
//! size.

use std::{net::IpAddr, sync::Arc, time::Duration};

use axum::{
    body::{Body, HttpBody},
    extract::{MatchedPath, Request, State},
    http::{HeaderMap, HeaderValue, StatusCode, Uri, header, request::Parts, uri::Authority},
    middleware::Next,
    response::Response,
};
use tokio::time::timeout;
use tokio_stream::StreamExt;

use super::{
    access::{Credential, SIGN_IN},
    app::App,
    failure::{HttpError, HttpResult},
    page,
};
use crate::base::limits::REQUEST_BYTES;

/// The path that says, to anyone, that the server is up.
pub const HEALTH: &str = "/health";
/// Requests a second for all who have no credential. They cannot use up anyone else's allowance.
const STRANGERS_RATE: u32 = 20;
/// How long the rest of a refused body is taken in, so that its sender gets to read the refusal.
const LINGER: Duration = Duration::from_secs(1);
/// The headers that every response gets, unless its route has set another value.
const HEADERS: [(&str, &str); 5] = [
    ("cache-control", "no-store"),
    ("content-security-policy", "default-src 'none'; frame-ancestors 'none'"),
    ("cross-origin-resource-policy", "same-origin"),
    ("referrer-policy", "same-origin"),
    ("x-content-type-options", "nosniff"),
];

/// Passes a request to its route or refuses it, logs failures, and adds the security headers.
pub async fn guard(State(app): State<Arc<App>>, request: Request, next: Next) -> Response {
    // The log gets the route's pattern, as a path or a query may hold a note's words or a code.
    let route = request.extensions().get::<MatchedPath>().cloned();
    let method = request.method().clone();
    let headers = request.headers().clone();
    let mut response = match admit(&app, request).await {
        Ok(request) => next.run(request).await,
        Err(failure) => page::refusal(failure, &headers),
    };
    if let Some(HttpError { status, error }) = response.extensions().get()
        && (status.is_server_error() || matches!(status.as_u16(), 401 | 403))
    {
        let route = route.as_ref().map_or("(no route)", MatchedPath::as_str);
        app.log.write(&format!("{method} {route}: {status}: {}", error.message));
    }
    for (name, value) in HEADERS {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}

/// Checks a request, and returns it with its credential attached and its body read.
async fn admit(app: &App, request: Request) -> HttpResult<Request> {
    let (mut parts, body) = request.into_parts();
    let access = match identify_within_rate(app, &parts) {
        Ok(Some(access)) => access,
        Ok(None) => return Ok(Request::from_parts(parts, Body::empty())),
        Err(failure) => return Err(after_discarding(body, &parts.headers, failure).await),
    };
    if body.size_hint().lower() > REQUEST_BYTES as u64 {
        return Err(after_discarding(body, &parts.headers, too_large()).await);
    }
    parts.extensions.insert(access);
    Ok(Request::from_parts(parts, read_body(app, body).await?.into()))
}

/// Returns the request's credential, and counts the request against its rate. A request that is
/// refused counts against the rate that all strangers share.
fn identify_within_rate(app: &App, parts: &Parts) -> HttpResult<Option<Credential>> {
    let identified = identify(app, parts);
    match &identified {
        Ok(Some(credential)) => {
            let (key, per_second) = credential.allowance(app);
            app.limiter.admit(&key, per_second)?;
        }
        Ok(None) => {}
        Err(_) => app.limiter.admit("strangers", STRANGERS_RATE)?,
    }
    identified
}

/// Checks the request's address and returns its credential, or `None` if its route needs none.
fn identify(app: &App, parts: &Parts) -> HttpResult<Option<Credential>> {
    check_address(app, &parts.headers)?;
    if matches!(parts.uri.path(), HEALTH | SIGN_IN) {
        return Ok(None);
    }
    Credential::of(app, &parts.headers).map(Some)
}

/// Refuses a request whose `Host` or `Origin` is not this server's. That keeps out web pages: one
/// whose name was pointed at this machine, and one that only calls it.
fn check_address(app: &App, headers: &HeaderMap) -> HttpResult<()> {
    let text = |name| headers.get(name).map(|value| value.to_str().unwrap_or_default());
    let host = text(header::HOST).and_then(|host| host.parse::<Authority>().ok());
    let Some(host) = host.filter(|host| is_own_host(app, host)) else {
        return Err(foreign("`Host`"));
    };
    if let Some(origin) = text(header::ORIGIN)
        && !is_own_origin(app, origin, &host)
    {
        return Err(foreign("`Origin`"));
    }
    Ok(())
}

/// Returns whether `host` is a loopback name, the address listened on, or an allowed name.
fn is_own_host(app: &App, host: &Authority) -> bool {
    if host.as_str().contains('@') {
        return false;
    }
    let name = host.host();
    if name.eq_ignore_ascii_case("localhost") || is_allowed_name(app, name) {
        return true;
    }
    let Ok(ip) = name.trim_matches(['[', ']']).parse::<IpAddr>() else { return false };
    ip.is_loopback() || (ip == app.options.address.ip() && !ip.is_unspecified())
}

/// Returns whether a page at `origin` is this server's own. The port counts, as a page on another
/// port of this machine is another program's.
fn is_own_origin(app: &App, origin: &str, host: &Authority) -> bool {
    let Ok(uri) = origin.parse::<Uri>() else { return false };
    if !matches!(uri.scheme_str(), Some("http" | "https")) {
        return false;
    }
    let Some(origin) = uri.authority() else { return false };
    let is_our_port = origin.port_u16() == Some(app.options.address.port());
    let is_local = matches!(origin.host(), "localhost" | "127.0.0.1");
    origin == host || is_allowed_name(app, origin.as_str()) || (is_local && is_our_port)
}

/// Returns whether the user allowed this name when they started the server.
fn is_allowed_name(app: &App, name: &str) -> bool {
    app.options.hosts.iter().any(|host| host.eq_ignore_ascii_case(name))
}

/// Makes the refusal of a header that names another site.
fn foreign(header: &str) -> HttpError {
    let hint =
        "use the address that `mam serve` printed, or start it with this name as an allowed host";
    HttpError::new(StatusCode::FORBIDDEN, "foreign", format!("this {header} is not allowed"), hint)
}

/// Reads a whole body, within the limits on its size and on the time that it takes.
async fn read_body(app: &App, body: Body) -> HttpResult<Vec<u8>> {
    let mut chunks = body.into_data_stream();
    let mut bytes = Vec::new();
    let read = async {
        while let Some(chunk) = chunks.next().await {
            let chunk = chunk
                .map_err(|cause| HttpError::malformed(format!("the body broke off: {cause}")))?;
            if bytes.len() + chunk.len() > REQUEST_BYTES {
                let rest = Body::from_stream(chunks);
                return Err(after_discarding(rest, &HeaderMap::new(), too_large()).await);
            }
            bytes.extend_from_slice(&chunk);
        }
        Ok(bytes)
    };
    timeout(app.options.idle_timeout, read).await.unwrap_or_else(|_| {
        let message = "the body did not arrive in time";
        let hint = "send it at once, or start the server with a longer idle timeout";
        Err(HttpError::new(StatusCode::REQUEST_TIMEOUT, "timeout", message, hint))
    })
}

/// Reads and drops the rest of a body for a moment, and then returns `failure`. Closing a
/// connection with unread data resets it, and the client would never see why.
async fn after_discarding(body: Body, headers: &HeaderMap, failure: HttpError) -> HttpError {
    if !headers.contains_key(header::EXPECT) {
        let _ = timeout(LINGER, body.into_data_stream().all(|chunk| chunk.is_ok())).await;
    }
    failure
}

fn too_large() -> HttpError {
    let message = format!("the body is over the limit of {} MiB", REQUEST_BYTES >> 20);
    HttpError::new(
        StatusCode::PAYLOAD_TOO_LARGE,
        "too_large",
        message,
        "split it into several notes",
    )
}
