//! The notebook: the page at `/`, and the files that it is made of.
//!
//! Invariant: no note's text is ever parsed as HTML. The page is the same for every vault, notes
//! reach it as JSON, and its policy forbids scripts to turn a string into markup.

mod assets;
mod highlight;
mod markdown;
mod obsidian;

use std::sync::Arc;

use axum::{
    Router,
    extract::Path,
    http::{HeaderMap, StatusCode, header},
    response::{Html, IntoResponse, Response},
    routing::get,
};
use base64::{Engine, prelude::BASE64_STANDARD};
use sha2::{Digest, Sha256};

pub use self::markdown::{MarkdownNode, render};
use super::{
    app::App,
    failure::{HttpError, HttpResult},
};

/// The page's content security policy, apart from its rules for scripts and styles.
const POLICY: &str = "default-src 'none'; connect-src 'self'; img-src 'self'; base-uri 'none'; \
                      form-action 'none'; frame-ancestors 'none'; require-trusted-types-for \
                      'script'; trusted-types 'none'";
/// Lets a browser keep an asset. Its address holds the version of them all, so what is kept is
/// never out of date.
const CACHE_FOREVER: &str = "private, max-age=31536000, immutable";

/// Makes the routes of the page and its assets.
pub fn router() -> Router<Arc<App>> {
    Router::new()
        .route("/", get(async || html_response(assets::index())))
        .route("/assets/{version}/{*name}", get(asset))
}

/// Turns a refusal into a response. A person who opens a bookmark or a used link gets a page that
/// says how to sign in.
pub fn refusal(failure: HttpError, request: &HeaderMap) -> Response {
    let accepted = request.get(header::ACCEPT).and_then(|types| types.to_str().ok());
    let is_for_person = failure.status == StatusCode::UNAUTHORIZED
        && accepted.is_some_and(|types| types.starts_with("text/html"));
    let mut response = failure.into_response();
    if is_for_person {
        let (parts, body) = html_response(assets::text("signed-out.html")).into_parts();
        response.headers_mut().extend(parts.headers);
        *response.body_mut() = body;
    }
    response
}

/// Serves our own HTML, under a policy that allows the inline blocks that it has and no others.
fn html_response(html: String) -> Response {
    let allowed = |open: &str, close: &str| {
        let block = html.split_once(open).and_then(|(_, rest)| rest.split_once(close));
        let hash = block.map(|(block, _)| BASE64_STANDARD.encode(Sha256::digest(block)));
        hash.map_or("'self'".to_owned(), |hash| format!("'self' 'sha256-{hash}'"))
    };
    let scripts = allowed("<script type=\"importmap\">", "</script>");
    let styles = allowed("<style>", "</style>");
    let policy = format!("{POLICY}; script-src {scripts}; style-src {styles}");
    ([(header::CONTENT_SECURITY_POLICY, policy)], Html(html)).into_response()
}

/// Serves one asset, whichever version its address names.
async fn asset(Path((_version, name)): Path<(String, String)>) -> HttpResult<Response> {
    let (media_type, bytes) = assets::find(&name).ok_or_else(|| {
        HttpError::new(StatusCode::NOT_FOUND, "not_found", "the page has no such file", "reload it")
    })?;
    let headers = [(header::CONTENT_TYPE, media_type), (header::CACHE_CONTROL, CACHE_FOREVER)];
    Ok((headers, bytes).into_response())
}
