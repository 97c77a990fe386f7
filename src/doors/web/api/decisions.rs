//! A person's decisions, about one note or about several at once.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Answer, Api, Call, Nothing, Reply, SavedNotes, notes::Changes, reply::only};
use crate::{
    doors::web::failure::Failure,
    memory::{Confirmation, Lifted, Saved},
};

pub fn routes(api: &mut Api) {
    api.route("POST /notes/{id}/confirm", "Make a candidate active, or bring a note back", confirm);
    api.route("POST /notes/{id}/reject", "Turn a candidate down", |call, _: Nothing| {
        only(call.memory().reject(&[&call.id])?)
    });
    api.route("POST /notes/{id}/forget", "Stop a note from being recalled", |call, _: Nothing| {
        only(call.memory().forget(&[&call.id])?)
    });
    api.route("POST /notes/{id}/pin", "Put a note at the head of the brief", |call, _: Nothing| {
        only(call.memory().pin(&[&call.id], true)?)
    });
    api.route(
        "POST /notes/{id}/unpin",
        "Take a note off the head of the brief",
        |call, _: Nothing| only(call.memory().pin(&[&call.id], false)?),
    );
    api.route(
        "POST /notes/{id}/reaffirm",
        "Say that a due, stale or flagged note still holds",
        |call, _: Nothing| only(call.memory().reaffirm(&[&call.id])?),
    );
    api.route("POST /notes/{id}/lift", "Lift a guard for an hour, or end that", lift);
    api.route("POST /batch", "Do the same to several notes: to all of them, or to none", batch);
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Batch {
    action: Action,
    /// Ids, their unique endings, or paths.
    #[schemars(length(min = 1))]
    ids: Vec<String>,
    /// What `edit` changes.
    changes: Option<Changes>,
    /// For `confirm`: answer 409 unless each note has one of these revisions.
    #[serde(default)]
    revisions: Vec<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Action {
    Confirm,
    Reject,
    Forget,
    Pin,
    Unpin,
    Reaffirm,
    Edit,
}

fn batch(call: &Call, Batch { action, ids, changes, revisions }: Batch) -> Answer<SavedNotes> {
    if ids.is_empty() {
        return Err(Failure::malformed("`ids` names no note"));
    }
    let memory = call.memory();
    Ok(Reply::saved(match (action, changes) {
        (Action::Edit, changes) => memory.edit(&ids, &changes.unwrap_or_default().into_edit()?)?,
        (_, Some(_)) => return Err(Failure::malformed("only `edit` takes `changes`")),
        (Action::Confirm, _) => {
            memory.confirm_with(&ids, &Confirmation { revisions, ..Confirmation::default() })?
        }
        (Action::Reject, _) => memory.reject(&ids)?,
        (Action::Forget, _) => memory.forget(&ids)?,
        (Action::Reaffirm, _) => memory.reaffirm(&ids)?,
        (Action::Pin, _) => memory.pin(&ids, true)?,
        (Action::Unpin, _) => memory.pin(&ids, false)?,
    }))
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
struct Terms {
    /// More notes that it replaces.
    supersedes: Vec<String>,
    /// Answer 409 unless the note still has this revision.
    revision: Option<String>,
}

fn confirm(call: &Call, Terms { supersedes, revision }: Terms) -> Answer<Saved> {
    let terms = Confirmation {
        supersedes,
        revision: revision.or(call.revision()?),
        ..Confirmation::default()
    };
    only(call.memory().confirm_with(&[&call.id], &terms)?)
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
struct Lift {
    /// Make the guard hold again now.
    off: bool,
}

fn lift(call: &Call, Lift { off }: Lift) -> Answer<Lifted> {
    let memory = call.memory();
    Ok(Reply::new(if off { memory.end_lift(&call.id)? } else { memory.lift(&call.id)? }))
}
