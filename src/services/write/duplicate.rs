//! What happens in place of a new note when an existing one says the same.

use super::{
    Edit, Saved, Verdict, edit::edit_note, inherit::inherit, lifecycle::activate, verdict::Alike,
};
use crate::{
    domain::{
        note::{Folder, Status, StoredNote, list_value},
        scope::Rights,
    },
    services::compare::points_to,
    storage::{
        index::Record,
        store::{Plan, QueryResult},
    },
};

/// How an existing note that says the same takes the place of a new one.
enum Reuse {
    /// It is reported, and nothing is written.
    AsItIs,
    /// It is a candidate, and a person has now asked to remember the same.
    Confirm,
    /// It is a candidate that is proposed again, now with the notes that it replaces.
    AddSupersedes,
}

/// Returns the note among `alike` that makes the `new` one needless, after planning any change
/// that it needs. The new note would replace the `replaced` notes, through these `links`. A
/// candidate that it confirms gets the title, type and labels that were `typed` for it.
pub(super) fn reuse_existing(
    plan: &mut Plan,
    new: &StoredNote,
    typed: &Edit,
    alike: &[Alike],
    replaced: &[Record],
    links: &[String],
) -> QueryResult<Option<Saved>> {
    for Alike { record, verdict, .. } in alike.iter().filter(|alike| alike.is_same()) {
        let Some(reuse) = choose_reuse(plan, new, &record.note, replaced) else { continue };
        let (status, verdict) = match reuse {
            Reuse::AsItIs => (record.note.status, *verdict),
            Reuse::Confirm => {
                let status = activate(plan, record, Some(plan.now()), &[])?;
                edit_note(plan, record, typed, None)?;
                if let Some(note_type) = typed.note_type {
                    plan.move_to(record, &plan.view.store.vault.directory(Folder::of(note_type)))?;
                }
                (status, Verdict::New)
            }
            Reuse::AddSupersedes => {
                plan.set_keys(record, &[("supersedes", list_value(links))])?;
                let sources: Vec<&StoredNote> = replaced.iter().map(|old| &old.note).collect();
                inherit(plan, record, &sources)?;
                (new.status, Verdict::New)
            }
        };
        return Ok(Some(Saved::of(plan, record, status).judged(verdict, Vec::new())));
    }
    Ok(None)
}

/// Decides how `existing` can take the place of `new`, which says the same. Returns `None` if it
/// cannot.
fn choose_reuse(
    plan: &Plan,
    new: &StoredNote,
    existing: &StoredNote,
    replaced: &[Record],
) -> Option<Reuse> {
    let has_same_triggers = existing.triggers == new.triggers;
    if new.status == Status::Active && existing.status == Status::Rejected {
        // A person who asks for it again has changed their mind.
        return None;
    }
    if new.status == Status::Active && existing.status == Status::Candidate {
        let is_identical =
            replaced.is_empty() && existing.supersedes.is_empty() && has_same_triggers;
        return if is_identical { Some(Reuse::Confirm) } else { None };
    }

    let is_waiting = existing.status == Status::Candidate;
    let replaces_the_same = replaced.iter().all(|old| {
        points_to(&existing.supersedes, &old.note) || points_to(&existing.retires, &old.note)
    });
    if is_waiting && replaces_the_same && !replaced.is_empty() && !has_same_triggers {
        // A correction of a correction may differ only in the triggers that it drops.
        return None;
    }
    if replaces_the_same || existing.status == Status::Rejected {
        return Some(Reuse::AsItIs);
    }

    // The same host proposes it again and now says what it replaces, as its verdict suggested.
    let caller = &plan.view.store.caller;
    if new.status == Status::Candidate
        && is_waiting
        && existing.supersedes.is_empty()
        && existing.proposed_by == caller.host
        && caller.require(Rights::All).is_ok()
    {
        return Some(Reuse::AddSupersedes);
    }
    None
}
