//! How many notes there are of each kind.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;

use super::places::{self, Place};
use crate::{
    base::error::Result,
    domain::{note::Status, scope::Reach},
    storage::{index::Selection, store::Store},
};

type CountByKey = BTreeMap<String, usize>;

/// The notes that the caller can see. All but `by_status` count only the active ones.
#[derive(Default, Serialize, JsonSchema)]
pub struct Counts {
    pub by_status: CountByKey,
    pub by_type: CountByKey,
    /// Under `global`, or `project:NAME` and the like.
    pub by_scope: CountByKey,
    pub by_tag: CountByKey,
    /// Under the host or the token that proposed them.
    pub by_proposer: CountByKey,
    /// Under the day on which they were written, as `YYYY-MM-DD`.
    pub by_day: CountByKey,
    /// The scopes that have a name.
    pub places: Vec<Place>,
    /// The ids that several notes have, so that only a path names one of them.
    pub repeated_ids: Vec<String>,
}

/// Counts the notes that the caller can see, in every scope that they may search.
pub fn counts(store: &Store) -> Result<Counts> {
    store.read(|view| {
        let all = view.selection(Reach::Widest)?;
        let mut counts =
            Counts { by_status: view.snapshot.count_by_status(&all)?, ..Counts::default() };
        let active = Selection { statuses: vec![Status::Active], only_memories: true, ..all };
        for record in view.snapshot.newest(&active, usize::MAX)? {
            let note = &record.note;
            count_one(&mut counts.by_type, note.note_type.as_str());
            count_one(&mut counts.by_scope, &note.place());
            count_one(
                &mut counts.by_day,
                &store.clock.day_of(note.created.unwrap_or(note.updated)).date(),
            );
            for tag in &note.tags {
                count_one(&mut counts.by_tag, tag);
            }
            if let Some(proposer) = &note.proposed_by {
                count_one(&mut counts.by_proposer, proposer);
            }
        }
        counts.places = places::group(view.snapshot.count_by_audience(&active)?);
        let mut repeated = view.snapshot.with_repeated_ids()?;
        repeated.retain(|record| view.sees(record) && record.note.status != Status::Conflict);
        for notes in repeated.chunk_by(|a, b| a.note.id.eq_ignore_ascii_case(&b.note.id)) {
            if notes.len() > 1 {
                counts.repeated_ids.extend(notes.iter().map(|record| record.note.id.to_string()));
            }
        }
        counts.repeated_ids.dedup();
        Ok(counts)
    })
}

fn count_one(counts: &mut CountByKey, key: &str) {
    *counts.entry(key.to_owned()).or_default() += 1;
}
