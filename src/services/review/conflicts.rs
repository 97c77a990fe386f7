//! Finds the conflicts: sync copies, conflict markers, repeated ids and contradictions.

use serde::Serialize;

use crate::{
    base::{
        error::Result,
        text::{Relation, diff},
        words::word_enum,
    },
    domain::{
        note::{Status, original_stem},
        scope::Reach,
    },
    services::{
        compare::{by_scope, related_pairs},
        recall::NoteName,
    },
    storage::{
        index::{Record, Selection},
        store::{QueryResult, Store, View},
    },
};

word_enum! {
    /// How a conflict came about.
    pub enum ConflictKind ("kind of conflict") {
        /// A sync tool left copies of a note.
        Copy = "copy",
        /// One file holds two versions, and has to be edited.
        Markers = "markers",
        /// Different notes have one id.
        SameId = "same_id",
        /// Two notes cannot both be true.
        Contradiction = "contradiction",
    }
}

/// One open conflict.
#[derive(Clone, Debug, Serialize, schemars::JsonSchema)]
#[non_exhaustive]
pub struct Conflict {
    /// How it came about.
    pub kind: ConflictKind,
    /// The original or the older note, then the others.
    pub notes: Vec<NoteName>,
    /// From the first one's text and triggers to the last one's, as a unified diff.
    pub diff: String,
}

/// The notes of one conflict, with the original or the older one first.
pub struct ConflictGroup {
    pub kind: ConflictKind,
    pub notes: Vec<Record>,
}

/// Lists the open conflicts: those between files, then the contradictions.
pub fn conflicts(store: &Store) -> Result<Vec<Conflict>> {
    store.read(|view| {
        let mut groups = file_conflicts(view)?;
        groups.extend(contradictions(view)?);
        groups.iter().map(|group| describe(view, group)).collect()
    })
}

fn describe(view: &View, group: &ConflictGroup) -> QueryResult<Conflict> {
    let first = compared_text(view, group.notes.first())?;
    let last = compared_text(view, group.notes.last())?;
    Ok(Conflict {
        kind: group.kind,
        notes: group.notes.iter().map(|record| NoteName::of(view, record)).collect(),
        diff: diff(&first, &last),
    })
}

/// Returns what a person compares of two notes: the text, then the triggers and the guard.
fn compared_text(view: &View, record: Option<&Record>) -> QueryResult<String> {
    let Some(record) = record else { return Ok(String::new()) };
    let mut text = format!("{}\n", view.snapshot.body(record)?.trim());
    for line in record.note.triggers_to_review().review_lines() {
        text += &format!("{line}\n");
    }
    Ok(text)
}

/// Finds the conflicts between files: sync copies, conflict markers and repeated ids.
pub fn file_conflicts(view: &View) -> QueryResult<Vec<ConflictGroup>> {
    let mut groups = copies_and_markers(view)?;
    let mut repeated = view.snapshot.with_repeated_ids()?;
    repeated.retain(|record| record.note.status != Status::Conflict && view.sees(record));
    for notes in repeated.chunk_by(|a, b| a.note.id.eq_ignore_ascii_case(&b.note.id)) {
        if notes.len() > 1 {
            groups.push(ConflictGroup { kind: ConflictKind::SameId, notes: notes.to_vec() });
        }
    }
    Ok(groups)
}

/// Groups the files that a sync tool has left in conflict. Copies of one note share a group.
fn copies_and_markers(view: &View) -> QueryResult<Vec<ConflictGroup>> {
    let selection =
        Selection { statuses: vec![Status::Conflict], ..view.selection(Reach::Widest)? };
    let mut conflicted = view.snapshot.newest(&selection, usize::MAX)?;
    conflicted.retain(|record| record.note.note_path().folder().is_some());
    conflicted.sort_by(|a, b| a.note.path.cmp(&b.note.path));

    let mut groups: Vec<ConflictGroup> = Vec::new();
    for record in conflicted {
        let is_named_as_copy = original_stem(record.note.note_path().stem()).is_some();
        if record.own_status == Status::Conflict && !is_named_as_copy {
            groups.push(ConflictGroup { kind: ConflictKind::Markers, notes: vec![record] });
            continue;
        }
        let Some(original) = original_of(view, &record)? else {
            groups.push(ConflictGroup { kind: ConflictKind::Copy, notes: vec![record] });
            continue;
        };
        if let Some(group) = groups.iter_mut().find(|group| group.notes[0].key == original.key) {
            group.notes.push(record);
        } else {
            groups.push(ConflictGroup { kind: ConflictKind::Copy, notes: vec![original, record] });
        }
    }
    Ok(groups)
}

/// Finds the note that `copy` was made from, by its id or by its file's name. Of several, it is the
/// one with the shortest path.
fn original_of(view: &View, copy: &Record) -> QueryResult<Option<Record>> {
    let path = copy.note.note_path();
    let mut originals = view.snapshot.with_id(&copy.note.id)?;
    if let Some(stem) = original_stem(path.stem()) {
        let mut by_name = view.snapshot.with_stem(stem)?;
        by_name.retain(|other| other.note.note_path().directory() == path.directory());
        originals.extend(by_name);
    }
    originals.retain(|other| other.note.status != Status::Conflict && view.sees(other));
    Ok(originals.into_iter().min_by_key(|other| other.note.path.len()))
}

/// Finds each pair of active notes or candidates of one scope that contradict each other.
pub fn contradictions(view: &View) -> QueryResult<Vec<ConflictGroup>> {
    let selection = Selection {
        statuses: vec![Status::Active, Status::Candidate],
        without_sessions: true,
        ..view.selection(Reach::Widest)?
    };
    let mut oldest_first = view.snapshot.newest(&selection, usize::MAX)?;
    oldest_first.reverse();
    let mut groups = Vec::new();
    for records in by_scope(oldest_first, |record| &record.note) {
        let bodies = records
            .iter()
            .map(|record| view.snapshot.body(record))
            .collect::<Result<Vec<_>, _>>()?;
        let notes: Vec<_> = records
            .iter()
            .zip(&bodies)
            .map(|(record, body)| (&record.note, body.as_str()))
            .collect();
        for pair in related_pairs(&notes) {
            if pair.relation == Relation::Contradicts {
                let notes = vec![records[pair.older].clone(), records[pair.newer].clone()];
                groups.push(ConflictGroup { kind: ConflictKind::Contradiction, notes });
            }
        }
    }
    Ok(groups)
}
