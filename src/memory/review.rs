//! Reviewing, settling conflicts, and taking changes back.

use super::{Memory, strings};
use crate::{
    base::error::Result,
    domain::{note::Note, scope::Scope, trigger::Triggers},
    services::{
        recall::{self, Links, Search},
        review::{
            self, Conflict, Queue, QueueItem, ReviewAction, ReviewChoice, ShownNote, Warning,
        },
        write::{
            self, Confirmation, Draft, Lifted, Operation, Past, Purged, Revision, Saved, TypedFile,
        },
    },
};

impl Memory {
    /// Proposes a change to a note, as a candidate that supersedes it and keeps its other keys.
    pub fn propose_change(&self, name: &str, change: &Revision) -> Result<Saved> {
        let saved = write::propose_change(&self.store, name, change)?;
        self.embed_one(&saved);
        Ok(saved)
    }

    /// Proposes that a note be retired. It holds until a person confirms that.
    pub fn propose_retirement(&self, name: &str, reason: &str) -> Result<Saved> {
        let mut draft = Draft::new(reason);
        draft.retires.push(name.to_owned());
        self.propose(&draft)
    }

    /// Like [`confirm`](Self::confirm), with more notes to replace or a revision to check.
    pub fn confirm_with(
        &self,
        names: &[impl AsRef<str>],
        terms: &Confirmation,
    ) -> Result<Vec<Saved>> {
        let saved = write::confirm(&self.store, &strings(names), terms)?;
        self.embed(&saved);
        Ok(saved)
    }

    /// Returns a note with all that it would inherit if it were confirmed, in place of
    /// `also_replaced` too, and what a person should be warned of before they agree to that.
    pub(crate) fn as_confirmed(
        &self,
        name: &str,
        also_replaced: &[String],
    ) -> Result<(Note, Vec<Warning>)> {
        review::as_confirmed(&self.store, name, also_replaced)
    }

    /// Returns the triggers and the guard that remembering `draft` would put in force.
    pub(crate) fn triggers_of_draft(&self, draft: &Draft) -> Result<Triggers> {
        write::triggers_of_draft(&self.store, draft)
    }

    /// Returns what a model must know before it takes a note's text for memory, if anything.
    pub(crate) fn caution(note: &Note) -> Option<&'static str> {
        review::caution(note)
    }

    /// Tells whether a note has a guard in force, so that a person is asked before it is forgotten.
    pub(crate) fn is_guarding(note: &Note) -> bool {
        review::is_guarding(note)
    }

    /// Puts a note that was replaced or has expired in force again.
    pub(crate) fn bring_back(&self, name: &str) -> Result<Vec<Saved>> {
        write::bring_back(&self.store, name)
    }

    /// Saves what was typed into a note that has changed or gone meanwhile, as a note of its own.
    pub(crate) fn save_copy(&self, typed: &TypedFile) -> Result<Saved> {
        write::save_copy(&self.store, typed)
    }

    /// Says that notes which are due, stale or flagged still hold.
    pub fn reaffirm(&self, names: &[impl AsRef<str>]) -> Result<Vec<Saved>> {
        self.reaffirm_as_read(names, &[])
    }

    /// Does the same, unless a note has none of the `revisions` that the person read.
    pub(crate) fn reaffirm_as_read(
        &self,
        names: &[impl AsRef<str>],
        revisions: &[String],
    ) -> Result<Vec<Saved>> {
        write::reaffirm(&self.store, &strings(names), revisions)
    }

    /// Lifts a note's guard for an hour on this machine, without changing the note.
    pub fn lift(&self, name: &str) -> Result<Lifted> {
        write::lift(&self.store, name, true)
    }

    /// Lifts a note's guard, unless the note has changed since it was shown.
    pub(crate) fn lift_as_shown(&self, note: &ShownNote) -> Result<Lifted> {
        write::lift_revision(&self.store, &note.path, &note.revision)
    }

    /// Forgets notes, unless any of them has changed since it was shown.
    pub(crate) fn forget_as_shown(&self, notes: &[ShownNote]) -> Result<Vec<Saved>> {
        review::forget_as_shown(&self.store, notes)
    }

    /// Makes a lifted guard hold again at once.
    pub fn end_lift(&self, name: &str) -> Result<Lifted> {
        write::lift(&self.store, name, false)
    }

    /// Returns what waits for review, within the filters of a search.
    pub fn queue(&self, filters: &Search) -> Result<Queue> {
        self.follow_sources();
        review::queue(&self.store, filters)
    }

    /// Returns the candidates within the filters of a search, in the queue's order. To confirm,
    /// those are left out that another of them replaces, and the notes whose rule is gone are added.
    pub(crate) fn all_waiting(&self, filters: &Search, to_confirm: bool) -> Result<Vec<Note>> {
        self.follow_sources();
        review::all_waiting(&self.store, filters, to_confirm)
    }

    /// Returns one note of the queue as it is now, or `None` if it no longer waits.
    pub fn queue_item(&self, name: &str) -> Result<Option<QueueItem>> {
        review::queue_item(&self.store, name)
    }

    /// Returns the candidates in the queue's order, without their cards.
    pub(crate) fn waiting_candidates(&self) -> Result<Vec<Note>> {
        review::waiting_candidates(&self.store)
    }

    /// Decides on a note of the queue, whose card showed this `revision`. It is refused if the note
    /// has changed since, or if `choice` is not among the card's [`actions`](QueueItem::actions).
    /// Returns the note or, after a merge, the note that it went into.
    pub fn decide(&self, name: &str, revision: &str, choice: &ReviewChoice) -> Result<Saved> {
        let saved = review::decide(&self.store, name, revision, choice)?;
        if matches!(
            choice.action,
            ReviewAction::Confirm
                | ReviewAction::ConfirmAndShare
                | ReviewAction::Replace
                | ReviewAction::Merge
        ) {
            self.embed_one(&saved);
        }
        Ok(saved)
    }

    /// Adds a note's text and labels to the note `into`, which supersedes it and whatever it was to
    /// supersede. It is refused if the two contradict each other.
    pub fn merge(&self, name: &str, into: &str) -> Result<Saved> {
        self.merge_revision(name, into, None)
    }

    /// Merges as [`merge`](Self::merge) does, but only while `name` has `revision`, if one is given.
    pub(crate) fn merge_revision(
        &self,
        name: &str,
        into: &str,
        revision: Option<&str>,
    ) -> Result<Saved> {
        let saved = review::merge(&self.store, name, into, revision)?;
        self.embed_one(&saved);
        Ok(saved)
    }

    /// Returns the open conflicts: sync copies, repeated ids, and notes that contradict each other.
    pub fn conflicts(&self) -> Result<Vec<Conflict>> {
        review::conflicts(&self.vault_only())
    }

    /// Settles the conflict of `keep` with `other`, or all that it has, in its favour. With `both`,
    /// the others stay as well.
    pub fn resolve(&self, keep: &str, other: Option<&str>, both: bool) -> Result<Vec<Saved>> {
        review::resolve(&self.vault_only(), keep, other, both)
    }

    /// Returns the latest `limit` operations: all, those on one note, or the one that `name` names.
    pub fn history(&self, name: Option<&str>, limit: usize) -> Result<Past> {
        write::history(&self.store, name, limit)
    }

    /// Returns the operation that [`undo`](Self::undo) would reverse.
    pub fn to_undo(&self, operation: Option<&str>) -> Result<Operation> {
        write::to_undo(&self.store, operation)
    }

    /// Gives back the exact bytes from before an operation, by default the latest that is not yet
    /// undone, and returns that operation. It is refused if it would lose a later edit.
    pub fn undo(&self, operation: Option<&str>) -> Result<Operation> {
        write::undo(&self.store, operation)
    }

    /// Counts the notes that [`forget_scope`](Self::forget_scope) would retire.
    pub fn count_in_scope(&self, scope: Scope, name: Option<&str>) -> Result<usize> {
        self.vault_only().read(|view| Ok(write::in_scope(view, scope, name)?.len()))
    }

    /// Retires every note and candidate of a scope, which is the caller's own unless it has a
    /// `name`.
    pub fn forget_scope(&self, scope: Scope, name: Option<&str>) -> Result<Vec<Saved>> {
        write::forget_scope(&self.vault_only(), scope, name)
    }

    /// Erases notes, with their history, receipts and vectors. It cannot be undone.
    pub fn purge(&self, names: &[impl AsRef<str>]) -> Result<Purged> {
        write::purge(&self.store, &strings(names))
    }

    /// Returns the id of the latest change set that this `Memory` has made since it was last asked.
    pub(crate) fn take_latest_operation(&self) -> Option<String> {
        self.store.latest_operation.lock().ok()?.take()
    }

    /// Files the candidates whose `approve` or `reject` box was ticked in Obsidian.
    pub(crate) fn file_decided(&self) -> Result<()> {
        write::file_decided(&self.store)
    }

    /// Returns a note's links, backlinks, versions and citations.
    pub fn links(&self, name: &str) -> Result<Links> {
        recall::links(&self.store, name)
    }
}
