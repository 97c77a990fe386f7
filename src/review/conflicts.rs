//! The places where the vault says two things.

use serde::Serialize;

use super::pairs::related_pairs;
use crate::{
    error::Result,
    index::{Record, Selection},
    note::{Status, original_stem},
    recall::NoteName,
    scope::Reach,
    store::{Attempt, Store, View},
    text::{Relation, diff},
    words::word_enum,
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
    /// From the first one's text to the last one's, as a unified diff.
    pub diff: String,
}

pub type Group = (ConflictKind, Vec<Record>);

pub fn conflicts(store: &Store) -> Result<Vec<Conflict>> {
    store.read(|view| {
        let describe = |(kind, records): Group| {
            let text = |record: Option<&Record>| {
                record
                    .map(|record| {
                        view.snapshot.body(record).map(|body| format!("{}\n", body.trim()))
                    })
                    .transpose()
            };
            let diff = diff(
                &text(records.first())?.unwrap_or_default(),
                &text(records.last())?.unwrap_or_default(),
            );
            Ok(Conflict {
                kind,
                notes: records.iter().map(|record| NoteName::of(view, record)).collect(),
                diff,
            })
        };
        in_files(view)?.into_iter().chain(contradictions(view)?).map(describe).collect()
    })
}

pub fn in_files(view: &View) -> Attempt<Vec<Group>> {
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

pub fn contradictions(view: &View) -> Attempt<Vec<Group>> {
    let selection = Selection {
        statuses: vec![Status::Active, Status::Candidate],
        without_sessions: true,
        ..view.selection(Reach::Widest)?
    };
    let pairs = related_pairs(view, &selection)?
        .into_iter()
        .filter(|pair| pair.relation == Relation::Contradicts);
    Ok(pairs.map(|pair| (ConflictKind::Contradiction, vec![pair.older, pair.newer])).collect())
}
