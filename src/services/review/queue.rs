//! Everything that waits for a person, from every agent, in the order in which it is reviewed.

use serde::Serialize;

use super::card::{QueueItem, card};
use crate::{
    base::{error::Result, words::word_enum},
    domain::{
        note::{Note, NoteType, Status},
        scope::Reach,
    },
    services::{recall::Search, write::Flag},
    storage::{
        index::{Record, Selection},
        store::{QueryResult, Store, View},
    },
};

/// How many cards are worked out unless a limit is given.
const USUAL_LIMIT: usize = 200;
/// How many of the newest session summaries are read for injected instructions.
const CHECKED_SUMMARIES: usize = 20;

word_enum! {
    /// Why a note is in the queue.
    pub enum Waiting ("reason") {
        /// It was proposed.
        Candidate = "candidate",
        /// Its `review_after` date has come.
        Due = "due",
        /// Code that it cites has changed or is gone.
        Stale = "stale",
        /// It is a summary, active without review, that reads like an injected instruction.
        Flagged = "flagged",
        /// Its guard came with an import, and guards nothing until it is reviewed.
        Guard = "guard",
    }
}

/// What waits for review.
#[derive(Clone, Debug, Serialize, schemars::JsonSchema)]
#[non_exhaustive]
pub struct Queue {
    /// The candidates, oldest first, then the rest.
    pub results: Vec<QueueItem>,
    /// How many there are, beyond the limit too.
    pub total: usize,
}

/// Returns the cards of the notes that wait for review, within the filters of a search.
pub fn queue(store: &Store, filters: &Search) -> Result<Queue> {
    store.read(|view| {
        let mut records = candidates(view, filters)?;
        records.extend(active_notes_to_check(view, filters)?);
        let mut waiting = Vec::new();
        for record in records {
            if let Some(reason) = reason_to_review(view, &record)? {
                waiting.push((record, reason));
            }
        }
        let total = waiting.len();
        waiting.truncate(filters.limit.unwrap_or(USUAL_LIMIT));
        let mut results = Vec::new();
        for (record, reason) in waiting {
            results.push(card(view, &record, reason)?);
        }
        Ok(Queue { results, total })
    })
}

/// Returns the card of one note as it is now, if it still waits.
pub fn queue_item(store: &Store, name: &str) -> Result<Option<QueueItem>> {
    store.read(|view| card_if_waiting(view, &view.find(name)?))
}

/// Returns the candidates in the queue's order, without the cost of working out their cards.
pub fn waiting_candidates(store: &Store) -> Result<Vec<Note>> {
    store.read(|view| {
        let records = candidates(view, &Search::default())?;
        Ok(records.into_iter().map(|record| store.present(record.note)).collect())
    })
}

/// Works out the card of a note, or returns `None` if the note does not wait for review.
pub fn card_if_waiting(view: &View, record: &Record) -> QueryResult<Option<QueueItem>> {
    let Some(reason) = reason_to_review(view, record)? else { return Ok(None) };
    Ok(Some(card(view, record, reason)?))
}

/// Returns the candidates within `filters`, oldest first.
fn candidates(view: &View, filters: &Search) -> QueryResult<Vec<Record>> {
    let selection = selection(view, filters, Status::Candidate)?;
    let mut records = view.snapshot.newest(&selection, usize::MAX)?;
    records.sort_by(|a, b| (a.note.created, &a.note.path).cmp(&(b.note.created, &b.note.path)));
    Ok(records)
}

/// Returns, by path, the active notes within `filters` that could have a reason to be reviewed.
fn active_notes_to_check(view: &View, filters: &Search) -> QueryResult<Vec<Record>> {
    let active = selection(view, filters, Status::Active)?;
    let mut records = view.snapshot.needing_review(&active)?;
    if active.note_type.is_none_or(|wanted| wanted == NoteType::Session) {
        let summaries = Selection { note_type: Some(NoteType::Session), ..active };
        records.extend(view.snapshot.newest(&summaries, CHECKED_SUMMARIES)?);
    }
    records.sort_by(|a, b| a.note.path.cmp(&b.note.path));
    records.dedup_by_key(|record| record.key);
    Ok(records)
}

/// Selects the memories within `filters` that have this status, which is none at all if the filters
/// ask only for other statuses.
fn selection(view: &View, filters: &Search, status: Status) -> QueryResult<Selection> {
    let mut selection = filters.selection(view, Reach::Widest)?;
    selection.statuses = vec![status];
    selection.only_memories = true;
    if !filters.statuses.is_empty() && !filters.statuses.contains(&status) {
        selection.audiences.clear();
    }
    Ok(selection)
}

/// Returns the most pressing reason for which a note waits, if it has one.
fn reason_to_review(view: &View, record: &Record) -> QueryResult<Option<Waiting>> {
    let note = &record.note;
    if note.status == Status::Candidate {
        return Ok(Some(Waiting::Candidate));
    }
    if note.status != Status::Active {
        return Ok(None);
    }
    if !note.unconfirmed_guard.is_off() {
        return Ok(Some(Waiting::Guard));
    }
    if !view.stale_citations(note).is_empty() {
        return Ok(Some(Waiting::Stale));
    }
    if note.review_after.is_some() && note.is_due(view.store.clock.today()) {
        return Ok(Some(Waiting::Due));
    }
    let is_unreviewed_summary = note.note_type == NoteType::Session && note.confirmed.is_none();
    if is_unreviewed_summary
        && Flag::all_in(&view.snapshot.body(record)?).contains(&Flag::Injection)
    {
        return Ok(Some(Waiting::Flagged));
    }
    Ok(None)
}
