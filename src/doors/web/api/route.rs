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
    input::{from_body, from_query, pairs},
    openapi::Document,
};
use crate::doors::web::{
    access::Access,
    app::App,
    failure::{Failure, Outcome},
};

pub const SCOPE_KEYS: [&str; 4] = ["project", "workspace", "user", "tenant"];

pub type Handler<I, O> = fn(&Call, I) -> Answer<O>;

pub struct Api {
    router: Router<Arc<App>>,
    pub document: Document,
}

impl Api {
    pub fn new() -> Self {
        Self { router: Router::new(), document: Document::new() }
    }

    /// `line` is a method and a path under `/api/v1`, such as `GET /notes/{id}`.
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

    /// Adds a route that describes itself.
    pub fn add(&mut self, path: &str, route: MethodRouter<Arc<App>>) {
        self.router = std::mem::take(&mut self.router).route(&format!("{ROOT}{path}"), route);
    }

    pub fn finish(self) -> Router<Arc<App>> {
        self.router.route(&format!("{ROOT}/openapi.json"), get(Json(self.document.finish())))
    }
}

async fn answer<I, O>(app: Arc<App>, request: Request, handler: Handler<I, O>) -> Outcome<Response>
where
    I: DeserializeOwned + 'static,
    O: Serialize + 'static,
{
    let (mut parts, body) = request.into_parts();
    // The guard has read the body, and held it to its limit.
    let body = to_bytes(body, usize::MAX).await.map_err(Failure::internal)?;
    let id = parts.extract::<Option<Path<String>>>().await.map_err(Failure::malformed)?;
    let id = id.map(|Path(id)| id).unwrap_or_default();
    let is_write = !parts.method.is_safe();
    let turn = match is_write {
        true => (Some(Arc::clone(&app.writing).lock_owned().await), None),
        false => (None, Arc::clone(&app.reading).acquire_owned().await.ok()),
    };
    // Once it has begun, a change is finished even if its client goes away.
    let work = tokio::task::spawn_blocking(move || {
        let _turn = turn;
        let call = call(app, &parts, id)?;
        let query = pairs(parts.uri.query().unwrap_or_default(), &SCOPE_KEYS, false);
        let input = match is_write && parts.method != Method::DELETE {
            true => from_query::<Nothing>(query).and_then(|_| from_body(&body))?,
            false => from_query(query)?,
        };
        let condition = if is_write && !call.id.is_empty() { call.revision() } else { Ok(None) };
        let reply = condition.and_then(|_| handler(&call, input));
        Ok(reply
            .map_err(|failure| call.with_status(failure))?
            .into_response(&parts.uri, call.remarks()))
    });
    work.await.map_err(Failure::internal)?
}

pub fn call(app: Arc<App>, parts: &Parts, id: String) -> Outcome<Call> {
    let access = parts
        .extensions
        .get::<Access>()
        .ok_or_else(|| Failure::internal("the guard did not run"))?;
    let scopes = from_query(pairs(parts.uri.query().unwrap_or_default(), &SCOPE_KEYS, true))?;
    Call::new(app, access.clone(), scopes, id, &parts.headers)
}
