//! The notes that the finders look at, one scope at a time, and what they have found so far.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::{
    Item, ItemKind,
    item::{DraftHeader, TidyAction, TidyStep},
};
use crate::{
    base::text::short_hash,
    domain::{
        note::{NoteType, Status, StoredNote, link_to},
        scope::Reach,
        trigger::Triggers,
    },
    services::compare::by_scope,
    storage::{
        index::{Record, Selection},
        store::{QueryResult, View},
        usage::Usage,
    },
};

/// A note with the status that it has today, and its text.
pub struct LoadedNote {
    pub record: Record,
    pub body: String,
    /// For how many days of work it has gone unused. `None` if it does not fade.
    pub idle_days: Option<f64>,
}

/// The notes that the caller may change, and the steps that the finders have proposed for them.
pub struct Survey<'a> {
    pub view: &'a View<'a>,
    pub usage: Usage<'a>,
    /// The notes of each scope and owner, oldest first. They are shared, so that a finder can go
    /// through them while it adds steps.
    pub scopes: Rc<[Vec<LoadedNote>]>,
    pub steps: Vec<TidyStep>,
    /// The keys of the items that were declined, or whose drafts were written.
    settled: FxHashSet<String>,
    /// The notes that some step retires or changes.
    claimed: FxHashSet<i64>,
}

impl LoadedNote {
    pub fn note(&self) -> &StoredNote {
        &self.record.note
    }

    /// Whether it is an active note other than a session's summary or a digest.
    pub fn is_memory(&self) -> bool {
        self.note().status == Status::Active && self.note().note_type != NoteType::Session
    }

    /// Whether it is the active summary of one session, and not a digest of several.
    pub fn is_summary(&self) -> bool {
        self.note().status == Status::Active
            && self.note().note_type == NoteType::Session
            && self.note().derived_from.is_empty()
    }

    /// Returns a wiki link to the note.
    pub fn link(&self) -> String {
        link_to(&self.note().note_path(), &self.note().id, true)
    }
}

impl<'a> Survey<'a> {
    /// Loads the active notes and the candidates that the caller may change.
    pub fn take(view: &'a View<'a>) -> QueryResult<Self> {
        let store = view.store;
        let today = store.clock.today();
        let changeable = view
            .snapshot
            .audiences(|audience| audience.is_clear() && store.caller.may_change(audience))?;
        let mut selection = Selection { only_memories: true, ..view.selection(Reach::Widest)? };
        selection.audiences.retain(|key| changeable.contains(key));
        let usage = Usage::read(store, false);
        let mut settled = FxHashSet::from_iter(store.vault.declined()?);
        let mut notes = Vec::new();
        for mut record in view.snapshot.newest(&selection, usize::MAX)?.into_iter().rev() {
            if !record.note.derived_from.is_empty() {
                // A draft's id ends with the key of its item.
                settled.insert(record.note.short_id().to_owned());
            }
            if !matches!(record.note.status, Status::Active | Status::Candidate) {
                continue;
            }
            let body = view.snapshot.body(&record)?;
            record.note.status = record.note.status_on(today);
            let mut loaded = LoadedNote { record, body, idle_days: None };
            if loaded.is_memory() {
                loaded.idle_days = usage.idle_days(loaded.note());
            }
            notes.push(loaded);
        }
        let scopes = by_scope(notes, |loaded| loaded.note()).into();
        Ok(Self { view, usage, scopes, steps: Vec::new(), settled, claimed: FxHashSet::default() })
    }

    /// Whether no step so far retires or changes the note.
    pub fn is_unclaimed(&self, loaded: &LoadedNote) -> bool {
        !self.claimed.contains(&loaded.record.key)
    }

    /// Proposes something for `notes`, unless it was declined or another step changes one of them.
    pub fn offer(
        &mut self,
        kind: ItemKind,
        notes: &[&LoadedNote],
        reason: String,
        action: TidyAction,
    ) {
        let mut ids: Vec<&str> = notes.iter().map(|loaded| loaded.note().id.as_str()).collect();
        ids.sort_unstable();
        self.add_step(kind, &ids.join(" "), notes, reason, None, action);
    }

    /// Proposes a new note made from `sources`, unless it was declined or has been written. Later
    /// plans know the item by its `subject`, as its sources grow with time.
    pub fn offer_draft(
        &mut self,
        kind: ItemKind,
        subject: &str,
        sources: &[&LoadedNote],
        reason: String,
        draft: String,
        header: DraftHeader,
    ) {
        self.add_step(kind, subject, sources, reason, Some(draft), TidyAction::Write(header));
    }

    fn add_step(
        &mut self,
        kind: ItemKind,
        subject: &str,
        notes: &[&LoadedNote],
        reason: String,
        draft: Option<String>,
        action: TidyAction,
    ) {
        let Some(first) = notes.first().map(|loaded| loaded.note()) else { return };
        let key = short_hash(format!("{kind} {} {subject}", first.place()).as_bytes(), 8);
        if self.settled.contains(&key) {
            return;
        }
        if action.changes_its_notes() {
            if !notes.iter().all(|loaded| self.is_unclaimed(loaded)) {
                return;
            }
            self.claimed.extend(notes.iter().map(|loaded| loaded.record.key));
        }
        self.settled.insert(key.clone());
        let triggers = match &action {
            TidyAction::AddTriggers(triggers) => triggers.clone(),
            _ => Triggers::default(),
        };
        let item = Item {
            key,
            kind,
            ids: notes.iter().map(|loaded| loaded.note().id.to_string()).collect(),
            titles: notes.iter().map(|loaded| loaded.note().title.clone()).collect(),
            scope: first.place(),
            reason,
            draft,
            triggers,
        };
        self.steps.push(TidyStep {
            item,
            sources: notes
                .iter()
                .map(|loaded| (loaded.note().path.clone(), loaded.note().revision.clone()))
                .collect(),
            audience: first.audience(),
            note_type: first.note_type,
            action,
            texts: notes.iter().map(|loaded| loaded.body.trim().to_owned()).collect(),
        });
    }
}
