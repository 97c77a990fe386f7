//! Proposals about a note that exists. Each is a candidate, and the note holds until it is
//! confirmed.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Answer, Api, Call, Reply};
use crate::{
    domain::trigger::Guard,
    doors::web::failure::HttpError,
    memory::{Revision, Saved},
};

pub fn routes(api: &mut Api) {
    api.route("POST /notes/{id}/update", "Propose a change to a note", update);
    api.route(
        "POST /notes/{id}/retire",
        "Propose that a note be retired",
        |call, RetireRequest { reason }| {
            Ok(Reply::created(call.memory().propose_retirement(&call.id, &reason)?))
        },
    );
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
struct UpdateRequest {
    /// A whole new body.
    text: Option<String>,
    /// A passage that occurs just once.
    old_text: Option<String>,
    /// What takes its place.
    new_text: Option<String>,
    /// A paragraph to add at the end.
    append: Option<String>,
    /// Other names to add.
    aliases: Vec<String>,
    /// Globs to add.
    paths: Vec<String>,
    /// Commands to add.
    commands: Vec<String>,
    /// Errors to add.
    errors: Vec<String>,
    /// A new guard; `none` takes it away.
    guard: Option<Guard>,
    /// Answer 409 unless the note still has this revision.
    revision: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct RetireRequest {
    /// Why it no longer holds.
    reason: String,
}

fn update(call: &Call, update: UpdateRequest) -> Answer<Saved> {
    if update.old_text.is_some() != update.new_text.is_some() {
        return Err(HttpError::malformed("`old_text` and `new_text` go together"));
    }
    let change = Revision {
        text: update.text,
        replace: update.old_text.zip(update.new_text),
        append: update.append,
        aliases: update.aliases,
        paths: update.paths,
        commands: update.commands,
        errors: update.errors,
        guard: update.guard,
        revision: update.revision.or(call.revision()?),
    };
    Ok(Reply::created(call.memory().propose_change(&call.id, &change)?))
}
