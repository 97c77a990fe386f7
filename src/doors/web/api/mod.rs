//! `/api/v1`. Each file adds its routes to [`Api`], which makes both the router and the OpenAPI
//! document from a handler's own types.
//!
//! A handler is a plain blocking function from a [`Call`] and an input to a [`Reply`]. The input is
//! the query of a GET or a DELETE, and otherwise the JSON body.

mod backup;
mod call;
mod decisions;
mod events;
mod health;
mod history;
mod input;
mod notes;
mod openapi;
mod projects;
mod proposals;
mod reasons;
mod rendered;
mod reply;
mod review;
mod route;
mod search;
mod settings;
mod source;
mod summaries;
mod upkeep;

use std::sync::Arc;

use axum::Router;

use self::{
    call::Call,
    input::Nothing,
    reply::{Answer, Reply, SavedNotes},
    route::Api,
};
use super::app::App;

/// The path under which every route of the API lies.
const ROOT: &str = "/api/v1";

/// Makes all the routes of the API, and the OpenAPI document that describes them.
pub fn router() -> Router<Arc<App>> {
    let mut api = Api::new();
    search::routes(&mut api);
    notes::routes(&mut api);
    source::routes(&mut api);
    rendered::routes(&mut api);
    settings::routes(&mut api);
    decisions::routes(&mut api);
    proposals::routes(&mut api);
    review::routes(&mut api);
    history::routes(&mut api);
    summaries::routes(&mut api);
    upkeep::routes(&mut api);
    projects::routes(&mut api);
    reasons::routes(&mut api);
    health::routes(&mut api);
    backup::routes(&mut api);
    events::routes(&mut api);
    api.finish()
}
