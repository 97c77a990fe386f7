//! The page at `/`.

use std::sync::Arc;

use axum::{Router, response::Html, routing::get};

use super::app::App;

const PAGE: &str = r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<title>mam</title>
<p>You are signed in. <a href="/api/v1/openapi.json">The API</a> is under <code>/api/v1</code>.
"#;

pub fn router() -> Router<Arc<App>> {
    Router::new().route("/", get(Html(PAGE)))
}
