//! MCP over Streamable HTTP, behind the same guard as every other route.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, PoisonError},
};

use axum::{
    Extension, Router,
    extract::{Request, State},
    http::{Method, StatusCode},
    response::IntoResponse,
    routing::any,
};
use rmcp::transport::streamable_http_server::{
    StreamableHttpServerConfig, StreamableHttpService, session::local::LocalSessionManager,
};

use super::{access::Credential, app::App, failure::HttpError};
use crate::{
    base::limits,
    domain::scope::Caller,
    doors::mcp::{Server, Transport},
};

/// Makes the route `/mcp`, which hands each request to the MCP server with its credential's rights.
pub fn router(app: &Arc<App>) -> Router<Arc<App>> {
    let config = StreamableHttpServerConfig::default()
        // The guard has checked `Host` and `Origin` already.
        .disable_allowed_hosts()
        .with_max_request_body_bytes(limits::REQUEST_BYTES)
        .with_cancellation_token(app.shutdown.child_token());
    let shared = Arc::clone(app);
    let server = Server::new(app.first_settings.clone(), Caller::default(), Transport::Http)
        .locating(move |_| Ok((shared.settings()?, Caller::default())));
    // Each token has a service of its own, and so cannot reach another's sessions.
    let services = Arc::new(Mutex::new(HashMap::new()));
    let service_for = move |access: &Credential| {
        let holder = match access {
            Credential::Extra(token) => Some((token.name.clone(), token.created.clone())),
            Credential::Owner | Credential::Browser(_) => None,
        };
        let mut services = services.lock().unwrap_or_else(PoisonError::into_inner);
        let service = services.entry(holder).or_insert_with(|| {
            let server = server.clone();
            let sessions = Arc::new(LocalSessionManager::default());
            StreamableHttpService::new(move || Ok(server.clone()), sessions, config.clone())
        });
        service.clone()
    };
    let answer = |State(app): State<Arc<App>>,
                  Extension(access): Extension<Credential>,
                  mut request: Request| async move {
        request.extensions_mut().insert(access.grant(&app.settings()?));
        let is_goodbye = request.method() == Method::DELETE;
        let mut response = service_for(&access).handle(request).await.into_response();
        // The official Python client takes 202 for a failure to end the session.
        if is_goodbye && response.status() == StatusCode::ACCEPTED {
            *response.status_mut() = StatusCode::NO_CONTENT;
        }
        Ok::<_, HttpError>(response)
    };
    Router::new().route("/mcp", any(answer))
}
