//! The notes that the finders look at, one scope at a time, and what they have found so far.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::{
    Item, ItemKind,
    item::{Action, Step},
    plans,
};
use crate::{
    base::text::short_hash,
    domain::{
        note::{NoteType, Status, StoredNote, link_to},
        scope::Reach,
        trigger::Triggers,
    },
    services::{compare::by_scope, recall::on_day},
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
}

pub struct Survey<'a> {
    pub view: &'a View<'a>,
    pub usage: Usage<'a>,
    /// The notes of each scope and owner, oldest first.
    pub scopes: Rc<[Vec<LoadedNote>]>,
    pub steps: Vec<Step>,
    /// The keys of the items that were declined, or whose drafts were written.
    settled: FxHashSet<String>,
    /// The notes that some step retires or changes.
    claimed: FxHashSet<i64>,
}

impl LoadedNote {
    pub fn note(&self) -> &StoredNote {
        &self.record.note
    }

    /// Whether it is confirmed memory, as a summary is not.
    pub fn is_memory(&self) -> bool {
        self.note().status == Status::Active && self.note().note_type != NoteType::Session
    }

    pub fn is_summary(&self) -> bool {
        self.note().status == Status::Active
            && self.note().note_type == NoteType::Session
            && self.note().derived_from.is_empty()
    }

    pub fn link(&self) -> String {
        link_to(&self.note().note_path(), &self.note().id, true)
    }
}

impl<'a> Survey<'a> {
    pub fn take(view: &'a View<'a>) -> QueryResult<Self> {
        let (store, today) = (view.store, view.store.clock.today());
        let changeable = view
            .snapshot
            .audiences(|audience| audience.is_clear() && store.caller.may_change(audience))?;
        let mut selection = Selection { only_memories: true, ..view.selection(Reach::Widest)? };
        selection.audiences.retain(|key| changeable.contains(key));
        let (mut settled, mut notes) = (plans::declined(store)?, Vec::new());
        for record in view.snapshot.newest(&selection, usize::MAX)?.into_iter().rev() {
            // A draft's id ends with the key of its item.
            settled.extend(
                (!record.note.derived_from.is_empty()).then(|| record.note.short_id().to_owned()),
            );
            if matches!(record.note.status, Status::Active | Status::Candidate) {
                let body = view.snapshot.body(&record)?;
                notes.push(LoadedNote {
                    record: Record { note: on_day(record.note, today), ..record },
                    body,
                });
            }
        }
        let scopes = by_scope(notes, |loaded| loaded.note()).into();
        Ok(Self {
            view,
            usage: Usage::read(store, false),
            scopes,
            steps: Vec::new(),
            settled,
            claimed: FxHashSet::default(),
        })
    }

    pub fn is_free(&self, loaded: &LoadedNote) -> bool {
        !self.claimed.contains(&loaded.record.key)
    }

    /// Proposes something for `notes`, unless it was declined or another step changes one of them.
    pub fn offer(&mut self, kind: ItemKind, notes: &[&LoadedNote], reason: String, action: Action) {
        let mut ids: Vec<&str> = notes.iter().map(|loaded| loaded.note().id.as_str()).collect();
        ids.sort_unstable();
        self.add(kind, &ids.join(" "), notes, reason, None, action);
    }

    /// The same for a draft, which is known by its `subject`, as its sources grow with time.
    pub fn add(
        &mut self,
        kind: ItemKind,
        subject: &str,
        notes: &[&LoadedNote],
        reason: String,
        draft: Option<String>,
        action: Action,
    ) {
        let Some(first) = notes.first().map(|loaded| loaded.note()) else { return };
        let key = short_hash(format!("{kind} {} {subject}", first.place()).as_bytes(), 8);
        let changes_them = !matches!(&action, Action::Write(heading) if !heading.replaces);
        if (changes_them && !notes.iter().all(|loaded| self.is_free(loaded)))
            || !self.settled.insert(key.clone())
        {
            return;
        }
        self.claimed.extend(notes.iter().filter(|_| changes_them).map(|loaded| loaded.record.key));
        let each = |field: fn(&StoredNote) -> &String| {
            notes.iter().map(|loaded| field(loaded.note()).clone()).collect()
        };
        let triggers = match &action {
            Action::AddTriggers(triggers) => triggers.clone(),
            _ => Triggers::default(),
        };
        self.steps.push(Step {
            item: Item {
                key,
                kind,
                ids: each(|note| &note.id),
                titles: each(|note| &note.title),
                scope: first.place(),
                reason,
                draft,
                triggers,
            },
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
