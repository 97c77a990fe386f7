//! Adds a route to the router and to the OpenAPI document in one step, so that they cannot differ.

use std::sync::Arc;

use axum::{
    Json, RequestPartsExt, Router,
    body::to_bytes,
    extract::{Path, Request, State},
    http::{Method, request::Parts},
    response::Response,
    routing::{MethodFilter, MethodRouter, get, on},
};
use schemars::JsonSchema;
use serde::{Serialize, de::DeserializeOwned};

use super::{
    Answer, Call, Nothing, ROOT,
    input::{from_body, from_query},
    openapi::OpenApiDocument,
};
use crate::doors::web::{
    access::Credential,
    app::App,
    failure::{HttpError, HttpResult},
};

/// A blocking function that answers one route.
pub type Handler<I, O> = fn(&Call, I) -> Answer<O>;

/// The API while it is being built.
pub struct Api {
    router: Router<Arc<App>>,
    pub document: OpenApiDocument,
}

impl Api {
    pub fn new() -> Self {
        Self { router: Router::new(), document: OpenApiDocument::new() }
    }

    /// Adds a JSON route and describes it. `line` is a method and a path under `/api/v1`, such as
    /// `GET /notes/{id}`.
    pub fn route<I, O>(&mut self, line: &'static str, summary: &str, handler: Handler<I, O>)
    where
        I: DeserializeOwned + JsonSchema + 'static,
        O: Serialize + JsonSchema + 'static,
    {
        let (method, path) = line.split_once(' ').unwrap_or(("GET", line));
        let filter = match method {
            "POST" => MethodFilter::POST,
            "PUT" => MethodFilter::PUT,
            "PATCH" => MethodFilter::PATCH,
            "DELETE" => MethodFilter::DELETE,
            _ => MethodFilter::GET,
        };
        self.document.describe::<I, O>(method, path, summary);
        self.add(path, on(filter, move |State(app), request| answer(app, request, handler)));
    }

    /// Adds a route that the caller has described in `document`.
    pub fn add(&mut self, path: &str, route: MethodRouter<Arc<App>>) {
        self.router = std::mem::take(&mut self.router).route(&format!("{ROOT}{path}"), route);
    }

    /// Adds `openapi.json`, and returns the router.
    pub fn finish(self) -> Router<Arc<App>> {
        self.router.route(&format!("{ROOT}/openapi.json"), get(Json(self.document.finish())))
    }
}

/// Waits for the request's turn to read or to write, and then handles it on a blocking thread.
async fn answer<I, O>(
    app: Arc<App>,
    request: Request,
    handler: Handler<I, O>,
) -> HttpResult<Response>
where
    I: DeserializeOwned + 'static,
    O: Serialize + 'static,
{
    let (mut parts, body) = request.into_parts();
    // The guard has read the body, and held it to its limit.
    let body = to_bytes(body, usize::MAX).await.map_err(HttpError::internal)?;
    let id = parts.extract::<Option<Path<String>>>().await.map_err(HttpError::malformed)?;
    let id = id.map(|Path(id)| id).unwrap_or_default();
    let (write_lock, read_permit) = if parts.method.is_safe() {
        (None, Arc::clone(&app.reading).acquire_owned().await.ok())
    } else {
        (Some(Arc::clone(&app.writing).lock_owned().await), None)
    };
    let is_limited = matches!(parts.extensions.get(), Some(Credential::Extra(_)));
    // Once it has begun, a change is finished even if its client goes away.
    let work = tokio::task::spawn_blocking(move || {
        let _held = (write_lock, read_permit);
        let call = Call::new(app, &parts, id)?;
        run_handler(&call, &parts, &body, handler)
    });
    let outcome = work.await.map_err(HttpError::internal)?;
    outcome.map_err(|failure| if is_limited { failure.without_folders() } else { failure })
}

/// Reads the input, checks `If-Match` before any write to a note, and calls the handler.
fn run_handler<I, O>(
    call: &Call,
    parts: &Parts,
    body: &[u8],
    handler: Handler<I, O>,
) -> HttpResult<Response>
where
    I: DeserializeOwned,
    O: Serialize,
{
    let is_write = !parts.method.is_safe();
    let input = if is_write && parts.method != Method::DELETE {
        from_query::<Nothing>(&parts.uri)?;
        from_body(body)?
    } else {
        from_query(&parts.uri)?
    };
    if is_write && !call.id.is_empty() {
        call.revision().map_err(|failure| call.with_status(failure))?;
    }
    let reply = handler(call, input).map_err(|failure| call.with_status(failure))?;
    Ok(reply.into_response(&parts.uri, call.remarks()))
}
