//! What every request passes before a route sees it: its address, its credential, its rate, its
//! size.

use std::{net::IpAddr, sync::Arc, time::Duration};

use axum::{
    body::{Body, HttpBody},
    extract::{MatchedPath, Request, State},
    http::{HeaderMap, HeaderValue, StatusCode, Uri, header, uri::Authority},
    middleware::Next,
    response::Response,
};
use tokio::time::timeout;
use tokio_stream::StreamExt;

use super::{
    access::{Access, SIGN_IN},
    app::App,
    failure::{Failure, Outcome},
    page,
};
use crate::base::limits::REQUEST_BYTES;

pub const HEALTH: &str = "/health";
/// Requests a second for all who have no credential. They cannot use up anyone else's allowance.
const STRANGERS_RATE: u32 = 20;
/// How long the rest of a refused body is taken in, so that its sender gets to read the refusal.
const LINGER: Duration = Duration::from_secs(1);
/// A route that needs another value sets its own.
const HEADERS: [(&str, &str); 5] = [
    ("cache-control", "no-store"),
    ("content-security-policy", "default-src 'none'; frame-ancestors 'none'"),
    ("cross-origin-resource-policy", "same-origin"),
    ("referrer-policy", "same-origin"),
    ("x-content-type-options", "nosniff"),
];

pub async fn guard(State(app): State<Arc<App>>, request: Request, next: Next) -> Response {
    // The log gets the route's pattern, as a path or a query may hold a note's words or a code.
    let route = request.extensions().get::<MatchedPath>().cloned();
    let (method, headers) = (request.method().clone(), request.headers().clone());
    let mut response = match admit(&app, request).await {
        Ok(request) => next.run(request).await,
        Err(failure) => page::refusal(failure, &headers),
    };
    if let Some(Failure { status, error }) = response.extensions().get()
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

async fn admit(app: &App, request: Request) -> Outcome<Request> {
    let (mut parts, body) = request.into_parts();
    let path = parts.uri.path();
    let access = check_address(app, &parts.headers).and_then(|()| match path {
        HEALTH | SIGN_IN => Ok(None),
        _ => Access::of(app, &parts.headers).map(Some),
    });
    let allowance = match &access {
        Ok(Some(access)) => app.limiter.admit(access.allowance(app)),
        Ok(None) => Ok(()),
        Err(_) => app.limiter.admit(("strangers".to_owned(), STRANGERS_RATE)),
    };
    let access = match allowance.and(access) {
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

/// Keeps out web pages: one whose name was pointed at this machine, and one that only calls it.
fn check_address(app: &App, headers: &HeaderMap) -> Outcome<()> {
    let text = |name| headers.get(name).map(|value| value.to_str().unwrap_or_default());
    let is_allowed =
        |name: &str| app.options.hosts.iter().any(|host| host.eq_ignore_ascii_case(name));
    let is_ours = |name: &str| {
        let ip = name.trim_matches(['[', ']']).parse::<IpAddr>();
        name.eq_ignore_ascii_case("localhost")
            || ip.is_ok_and(|ip| {
                ip.is_loopback() || (ip == app.options.address.ip() && !ip.is_unspecified())
            })
    };
    let foreign = |what: &str| {
        let hint = "use the address that `mam serve` printed, or start it with --allow-host NAME";
        Failure::new(StatusCode::FORBIDDEN, "foreign", format!("this {what} is not allowed"), hint)
    };
    let host = text(header::HOST).and_then(|host| host.parse::<Authority>().ok());
    let host = host
        .filter(|host| {
            !host.as_str().contains('@') && (is_ours(host.host()) || is_allowed(host.host()))
        })
        .ok_or_else(|| foreign("`Host`"))?;
    let Some(origin) = text(header::ORIGIN) else { return Ok(()) };
    // The port counts: a page on another port of this machine is another program's.
    let is_same = |origin: &Authority| {
        *origin == host
            || is_allowed(origin.as_str())
            || (origin.host() == "localhost" || origin.host() == "127.0.0.1")
                && origin.port_u16() == Some(app.options.address.port())
    };
    let origin =
        origin.parse::<Uri>().ok().filter(|uri| matches!(uri.scheme_str(), Some("http" | "https")));
    origin
        .filter(|uri| uri.authority().is_some_and(is_same))
        .map(drop)
        .ok_or_else(|| foreign("`Origin`"))
}

async fn read_body(app: &App, body: Body) -> Outcome<Vec<u8>> {
    let (mut chunks, mut bytes) = (body.into_data_stream(), Vec::new());
    let read = async {
        while let Some(chunk) = chunks.next().await {
            let chunk = chunk
                .map_err(|cause| Failure::malformed(format!("the body broke off: {cause}")))?;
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
        let hint = "send it at once, or start the server with a longer --idle-timeout";
        Err(Failure::new(StatusCode::REQUEST_TIMEOUT, "timeout", message, hint))
    })
}

/// Closing a connection with unread data resets it, and the client would never see why.
async fn after_discarding(body: Body, headers: &HeaderMap, failure: Failure) -> Failure {
    if !headers.contains_key(header::EXPECT) {
        let _ = timeout(LINGER, body.into_data_stream().all(|chunk| chunk.is_ok())).await;
    }
    failure
}

fn too_large() -> Failure {
    let message = format!("the body is over the limit of {} MiB", REQUEST_BYTES >> 20);
    Failure::new(StatusCode::PAYLOAD_TOO_LARGE, "too_large", message, "split it into several notes")
}
