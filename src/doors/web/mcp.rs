//! MCP over Streamable HTTP, behind the same guard as every other route.

use std::sync::Arc;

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
    let service = StreamableHttpService::new(
        move || Ok(server.clone()),
        Arc::new(LocalSessionManager::default()),
        config,
    );
    let answer = |State(app): State<Arc<App>>,
                  Extension(access): Extension<Credential>,
                  mut request: Request| async move {
        request.extensions_mut().insert(access.grant(&app.settings()?));
        let is_goodbye = request.method() == Method::DELETE;
        let mut response = service.handle(request).await.into_response();
        // The official Python client takes 202 for a failure to end the session.
        if is_goodbye && response.status() == StatusCode::ACCEPTED {
            *response.status_mut() = StatusCode::NO_CONTENT;
        }
        Ok::<_, HttpError>(response)
    };
    Router::new().route("/mcp", any(answer))
}
