//! Everything that waits for a person, from every agent, in the order in which it is reviewed.

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::card::{QueueItem, card};
use crate::{
    base::{clock::Moment, error::Result, words::word_enum},
    domain::{
        note::{Note, NoteType, Status, StoredNote},
        scope::Reach,
    },
    services::{
        recall::Search,
        write::{Flag, check_confirmable, version_to_decide},
    },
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
        /// The rule that it was imported from has left its file.
        SourceGone = "source_gone",
        /// It was shared, and the repository's default branch has dropped it.
        Dropped = "dropped",
    }
}

/// What waits for review.
#[derive(Clone, Debug, Serialize, schemars::JsonSchema)]
#[non_exhaustive]
pub struct Queue {
    /// The candidates, oldest first and those of one source together, then the rest.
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
    store.read(|view| card_if_waiting(view, &version_to_decide(view, &view.find(name)?)?))
}

/// Returns the candidates in the queue's order, without the cost of working out their cards.
pub fn waiting_candidates(store: &Store) -> Result<Vec<Note>> {
    store.read(|view| {
        let records = candidates(view, &Search::default())?;
        Ok(records.into_iter().map(|record| store.present(record.note)).collect())
    })
}

/// Returns the candidates within `filters`, in the queue's order. With `to_confirm`, those are left
/// out that another of them replaces or that cannot be confirmed, and the notes whose rule is gone
/// are added.
pub fn all_waiting(store: &Store, filters: &Search, to_confirm: bool) -> Result<Vec<Note>> {
    store.read(|view| {
        let mut records = candidates(view, filters)?;
        if to_confirm {
            let mut replaced = FxHashSet::default();
            for record in &records {
                let older = view.snapshot.replaced_by(&record.note)?;
                replaced.extend(older.iter().map(|(old, _)| old.key));
            }
            records.retain(|record| !replaced.contains(&record.key));
            records.retain(|record| check_confirmable(view, record).is_ok());
            // A change to a repository's guard, or its retirement of a note, is decided on by itself.
            records.retain(|record| {
                let stated = record.note.repository.as_ref().and_then(|it| it.status_if_trusted);
                matches!(stated, None | Some(Status::Active | Status::Candidate))
                    && matches!(view.guard_kept_for(record), Ok(None))
            });
            records.extend(notes_without_source(view, filters)?);
        }
        records.retain(|record| store.check_rights(record).is_ok());
        records.truncate(filters.limit.unwrap_or(usize::MAX));
        Ok(records.into_iter().map(|record| store.present(record.note)).collect())
    })
}

/// Works out the card of a note, or returns `None` if the note does not wait for review.
pub fn card_if_waiting(view: &View, record: &Record) -> QueryResult<Option<QueueItem>> {
    let Some(reason) = reason_to_review(view, record)? else { return Ok(None) };
    Ok(Some(card(view, record, reason)?))
}

/// Returns the candidates within `filters` in the queue's order.
fn candidates(view: &View, filters: &Search) -> QueryResult<Vec<Record>> {
    let selection = selection(view, filters, Status::Candidate)?;
    let mut records = view.snapshot.newest(&selection, usize::MAX)?;
    sort_by_source(&mut records);
    Ok(records)
}

/// Sorts notes oldest first, but keeps those of one source together and in its order.
fn sort_by_source(records: &mut [Record]) {
    let mut oldest: FxHashMap<String, Option<Moment>> = FxHashMap::default();
    for Record { note, .. } in records.iter() {
        if let Some(source) = source_of(note) {
            let time = oldest.entry(source).or_insert(note.created);
            *time = note.created.min(*time);
        }
    }
    records.sort_by_cached_key(|Record { note, .. }| {
        let source = source_of(note);
        let time = source.as_ref().map_or(note.created, |source| oldest[source]);
        let place = note.place_in_source().map(|(file, order)| (file.to_owned(), order));
        (time, source, place, note.path.clone())
    });
}

/// Names what an imported note is grouped by: the file of a rule, and the folder of any other record.
fn source_of(note: &StoredNote) -> Option<String> {
    let from = note.provenance.as_ref()?;
    let file = from.file.as_deref()?;
    if from.is_rule {
        return Some(format!("{} {file}", note.place()));
    }
    Some(file.rsplit_once('/').map_or("", |(folder, _)| folder).to_owned())
}

/// Returns, by source, the active notes within `filters` whose rule has left its file.
fn notes_without_source(view: &View, filters: &Search) -> QueryResult<Vec<Record>> {
    let mut gone = view.source_changes()?.gone.clone();
    if gone.is_empty() {
        return Ok(Vec::new());
    }
    let active = selection(view, filters, Status::Active)?;
    gone.retain(|key| active.only.as_ref().is_none_or(|only| only.contains(key)));
    let mut records =
        view.snapshot.newest(&Selection { only: Some(gone), ..active }, usize::MAX)?;
    records.retain(|record| record.note.provenance.as_ref().is_some_and(|from| !from.is_kept));
    sort_by_source(&mut records);
    Ok(records)
}

/// Returns the active notes within `filters` that could have a reason to be reviewed.
fn active_notes_to_check(view: &View, filters: &Search) -> QueryResult<Vec<Record>> {
    let active = selection(view, filters, Status::Active)?;
    let mut records = view.snapshot.needing_review(&active)?;
    if !view.teams.is_empty() && !active.audiences.is_empty() {
        let copies = Selection { statuses: vec![Status::Shared], ..active.clone() };
        records.extend(view.snapshot.needing_review(&copies)?);
    }
    if active.note_type.is_none_or(|wanted| wanted == NoteType::Session) {
        let summaries = Selection { note_type: Some(NoteType::Session), ..active };
        records.extend(view.snapshot.newest(&summaries, CHECKED_SUMMARIES)?);
    }
    records.sort_by(|a, b| a.note.path.cmp(&b.note.path));
    records.dedup_by_key(|record| record.key);
    let without_source = notes_without_source(view, filters)?;
    records.retain(|record| without_source.iter().all(|other| other.key != record.key));
    records.extend(without_source);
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
    if view.is_dropped_by_team(record)? {
        return Ok(Some(Waiting::Dropped));
    }
    if note.status != Status::Active || note.is_kept_guard() {
        return Ok(None);
    }
    if !note.unconfirmed_guard.is_off() {
        return Ok(Some(Waiting::Guard));
    }
    if view.is_source_gone(record)? {
        return Ok(Some(Waiting::SourceGone));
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
