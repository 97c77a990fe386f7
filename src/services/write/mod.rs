//! The write path's rules: what each command may change, as a plan for the store to carry out.
//!
//! - A new note starts as a `draft`. `validate` and `triggers` check it, `propose` saves it through
//!   `new_note`, and `verdict`, `duplicate` and `next_step` say how it stands to the others.
//! - `decide` and `forget` are the commands that change a status, and `lifecycle` writes it down.
//!   `filing` does that for the boxes that were ticked in Obsidian.
//! - `edit`, `recode` and `project` change notes in place; `revision` proposes a change instead.
//! - `summary` and `receipt` save what a session did.
//! - `share` brings notes into a repository, and `trust` decides which of its own count.
//! - `history`, `undo` and `purge` work on the record of past changes.

mod bring_back;
mod copy;
mod decide;
mod draft;
mod draft_file;
mod duplicate;
mod edit;
mod filing;
mod flags;
mod forget;
mod history;
pub(super) mod inherit;
mod lifecycle;
mod lift;
mod new_note;
mod next_step;
mod project;
mod propose;
mod purge;
mod receipt;
mod recode;
mod revision;
mod saved;
mod share;
mod summary;
mod transcript;
pub(super) mod triggers;
mod trust;
mod undo;
pub(crate) mod validate;
pub(super) mod verdict;

use rustc_hash::FxHashSet;

pub(crate) use self::{
    bring_back::bring_back,
    copy::{TypedFile, save_copy},
    decide::{
        check_confirmable, confirm, confirm_note, last_candidate, pin, reaffirm, reaffirm_note,
        reject, reject_note,
    },
    edit::{edit, edit_file},
    filing::{STILL_FOR, file_decided, file_some_decided},
    forget::{forget, forget_note, forget_scope, in_scope},
    history::history,
    inherit::inherited_keys,
    lifecycle::{activate, link, retire, retire_for_good, retire_replaced, turn_down},
    lift::{lift, lift_revision},
    new_note::{NewNote, candidate_keys, new_id},
    next_step::NextStep,
    project::{link_project, projects, rename_project, strays},
    propose::{propose, remember, triggers_of_draft},
    purge::purge,
    receipt::{Receipt, recover_receipts, recover_these, save_receipt},
    recode::recode,
    revision::propose_change,
    share::{can_be_shared, corrected_in_repository, share, share_note, to_share},
    summary::save_summary,
    triggers::edited_keys as edited_trigger_keys,
    trust::{revoke_trust, trust, trust_offer, version_to_decide},
    undo::{FOLLOW, to_undo, undo},
    verdict::with_paraphrases,
};
pub use self::{
    decide::Confirmation,
    draft::Draft,
    edit::Edit,
    flags::Flag,
    history::{FileChange, Operation, OutsideEdit, Past},
    inherit::Inherited,
    lift::Lifted,
    project::ProjectCount,
    purge::Purged,
    revision::Revision,
    saved::Saved,
    summary::Summary,
    trust::{OfferedNote, TrustOffer},
    verdict::{Related, Verdict},
};
use crate::{
    base::error::Result,
    domain::note::Status,
    storage::{
        index::Record,
        store::{Plan, QueryResult, Store},
    },
};

/// The `source` of the candidate that holds the other version of a note after a clash in a sync.
pub const CLASH_SOURCE: &str = "sync-conflict";

/// Applies `change` to each named note, in one change set. `change` returns the note's new status.
fn change_each(
    store: &Store,
    action: &str,
    names: &[&str],
    change: impl Fn(&mut Plan, &Record) -> QueryResult<Status>,
) -> Result<Vec<Saved>> {
    save_each(store, action, names, |plan, record| {
        let status = change(plan, record)?;
        if record.note.is_shared && plan.has_note(record) {
            let id = &record.note.id;
            plan.notice(format!(
                "{id} was shared, and only your own copy has changed; in a checkout that has the \
                 note, the same command changes the repository's"
            ));
        }
        Ok(Saved::of(plan, record, status))
    })
}

/// Does the same as [`change_each`] for a `change` that describes the saved note itself. A note
/// that is named twice is changed once.
fn save_each(
    store: &Store,
    action: &str,
    names: &[&str],
    change: impl Fn(&mut Plan, &Record) -> QueryResult<Saved>,
) -> Result<Vec<Saved>> {
    store.write(action, |plan| {
        let mut saved = Vec::new();
        let mut seen = FxHashSet::default();
        for name in names {
            let record = plan.changeable(name)?;
            if seen.insert(record.key) {
                saved.push(change(plan, &record)?);
            }
        }
        Ok(saved)
    })
}
