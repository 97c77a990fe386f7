//! The places where the vault says two things.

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

pub type Group = (ConflictKind, Vec<Record>);

pub fn conflicts(store: &Store) -> Result<Vec<Conflict>> {
    store.read(|view| {
        let describe = |(kind, records): Group| {
            let diff =
                diff(&compared_text(view, records.first())?, &compared_text(view, records.last())?);
            Ok(Conflict {
                kind,
                notes: records.iter().map(|record| NoteName::of(view, record)).collect(),
                diff,
            })
        };
        in_files(view)?.into_iter().chain(contradictions(view)?).map(describe).collect()
    })
}

/// What a person compares of two notes: the text, then the triggers and the guard.
fn compared_text(view: &View, record: Option<&Record>) -> QueryResult<String> {
    let Some(record) = record else { return Ok(String::new()) };
    let mut text = format!("{}\n", view.snapshot.body(record)?.trim());
    for line in record.note.triggers_to_review().review_lines() {
        text += &format!("{line}\n");
    }
    Ok(text)
}

pub fn in_files(view: &View) -> QueryResult<Vec<Group>> {
    let mut groups: Vec<Group> = Vec::new();
    let mut conflicted = view.snapshot.newest(
        &Selection { statuses: vec![Status::Conflict], ..view.selection(Reach::Widest)? },
        usize::MAX,
    )?;
    conflicted.retain(|record| record.note.note_path().folder().is_some());
    conflicted.sort_by(|a, b| a.note.path.cmp(&b.note.path));
    for copy in conflicted {
        let path = copy.note.note_path();
        let mut originals = view.snapshot.with_id(&copy.note.id)?;
        let by_name =
            original_stem(path.stem()).map(|stem| view.snapshot.with_stem(stem)).transpose()?;
        originals.extend(
            by_name
                .into_iter()
                .flatten()
                .filter(|other| other.note.note_path().directory() == path.directory()),
        );
        originals.retain(|other| other.note.status != Status::Conflict && view.sees(other));
        originals.sort_by_key(|other| other.note.path.len());
        let is_copy = copy.own_status != Status::Conflict || original_stem(path.stem()).is_some();
        match originals.into_iter().next().filter(|_| is_copy) {
            Some(original) => {
                match groups.iter_mut().find(|(_, notes)| notes[0].key == original.key) {
                    Some((_, notes)) => notes.push(copy),
                    None => groups.push((ConflictKind::Copy, vec![original, copy])),
                }
            }
            None => groups.push((
                if is_copy { ConflictKind::Copy } else { ConflictKind::Markers },
                vec![copy],
            )),
        }
    }
    let mut repeated = view.snapshot.with_repeated_ids()?;
    repeated.retain(|record| record.note.status != Status::Conflict && view.sees(record));
    let same = repeated
        .chunk_by(|a, b| a.note.id.eq_ignore_ascii_case(&b.note.id))
        .filter(|notes| notes.len() > 1);
    groups.extend(same.map(|notes| (ConflictKind::SameId, notes.to_vec())));
    Ok(groups)
}

pub fn contradictions(view: &View) -> QueryResult<Vec<Group>> {
    let selection = Selection {
        statuses: vec![Status::Active, Status::Candidate],
        without_sessions: true,
        ..view.selection(Reach::Widest)?
    };
    let mut groups = Vec::new();
    for records in by_scope(
        view.snapshot.newest(&selection, usize::MAX)?.into_iter().rev().collect(),
        |record| &record.note,
    ) {
        let bodies = records
            .iter()
            .map(|record| view.snapshot.body(record))
            .collect::<Result<Vec<_>, _>>()?;
        let notes: Vec<_> = records
            .iter()
            .zip(&bodies)
            .map(|(record, body)| (&record.note, body.as_str()))
            .collect();
        let pairs =
            related_pairs(&notes).into_iter().filter(|pair| pair.relation == Relation::Contradicts);
        groups.extend(pairs.map(|pair| {
            (
                ConflictKind::Contradiction,
                vec![records[pair.older].clone(), records[pair.newer].clone()],
            )
        }));
    }
    Ok(groups)
}
