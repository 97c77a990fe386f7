//! A person's decisions, about one note or about several at once.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Answer, Api, Call, Nothing, Reply, SavedNotes, notes::Changes, reply::only};
use crate::{
    doors::web::failure::HttpError,
    memory::{Confirmation, Lifted, ReviewAction, ReviewChoice, Saved},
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
    api.route(
        "POST /notes/{id}/share",
        "Copy a confirmed note into its project's trusted repository",
        |call, _: Nothing| only(call.memory().share(&[&call.id])?),
    );
    api.route(
        "POST /notes/{id}/bring-back",
        "Put a replaced or expired note in force again, and forget what replaced it",
        |call, _: Nothing| only(call.memory().bring_back(&call.id)?),
    );
    api.route("POST /notes/{id}/lift", "Lift a guard for an hour, or end that", lift);
    api.route("POST /batch", "Do the same to several notes: to all of them, or to none", batch);
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct BatchRequest {
    action: BatchAction,
    /// Ids, their unique endings, or paths.
    #[schemars(length(min = 1))]
    ids: Vec<String>,
    /// What `edit` changes.
    changes: Option<Changes>,
    /// For `confirm` and `reaffirm`: answer 409 unless each note has one of these revisions.
    #[serde(default)]
    revisions: Vec<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum BatchAction {
    Confirm,
    Reject,
    Forget,
    Pin,
    Unpin,
    Reaffirm,
    Edit,
}

/// Makes one decision about several notes, as one change.
fn batch(
    call: &Call,
    BatchRequest { action, ids, changes, revisions }: BatchRequest,
) -> Answer<SavedNotes> {
    if ids.is_empty() {
        return Err(HttpError::malformed("`ids` names no note"));
    }
    let memory = call.memory();
    if changes.is_some() && !matches!(action, BatchAction::Edit) {
        return Err(HttpError::malformed("only `edit` takes `changes`"));
    }
    let saved = match action {
        BatchAction::Edit => memory.edit(&ids, &changes.unwrap_or_default().into_edit()?)?,
        BatchAction::Confirm => {
            memory.confirm_with(&ids, &Confirmation { revisions, ..Confirmation::default() })?
        }
        BatchAction::Reject => memory.reject(&ids)?,
        BatchAction::Forget => memory.forget(&ids)?,
        BatchAction::Reaffirm => memory.reaffirm_as_read(&ids, &revisions)?,
        BatchAction::Pin => memory.pin(&ids, true)?,
        BatchAction::Unpin => memory.pin(&ids, false)?,
    };
    Ok(Reply::saved(saved))
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
struct ConfirmRequest {
    /// More notes that it replaces.
    supersedes: Vec<String>,
    /// Answer 409 unless the note still has this revision.
    revision: Option<String>,
    /// Also copy it into its project's trusted repository. It needs `revision`, and no `supersedes`.
    share: bool,
}

/// Confirms the note in the path, unless it has lost the revision that the request names.
fn confirm(call: &Call, request: ConfirmRequest) -> Answer<Saved> {
    let ConfirmRequest { supersedes, revision, share } = request;
    let revision = revision.or(call.revision()?);
    if share {
        let Some(revision) = revision.filter(|_| supersedes.is_empty()) else {
            return Err(HttpError::malformed(
                "`share` needs `revision`, and takes no `supersedes`",
            ));
        };
        let choice = ReviewChoice::new(ReviewAction::ConfirmAndShare);
        return Ok(Reply::one(call.memory().decide(&call.id, &revision, &choice)?));
    }
    let terms = Confirmation { supersedes, revision, ..Confirmation::default() };
    only(call.memory().confirm_with(&[&call.id], &terms)?)
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
struct LiftRequest {
    /// Make the guard hold again now.
    off: bool,
}

/// Lifts the guard of the note in the path, or puts it back in force.
fn lift(call: &Call, LiftRequest { off }: LiftRequest) -> Answer<Lifted> {
    let memory = call.memory();
    Ok(Reply::new(if off { memory.end_lift(&call.id)? } else { memory.lift(&call.id)? }))
}
