//! How many notes there are of each kind.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    base::{error::Result, text::first_chars},
    domain::{note::Status, scope::Reach},
    storage::{index::Selection, store::Store},
};

type Tally = BTreeMap<String, usize>;

/// The notes that the caller can see. All but `by_status` count only the active ones.
#[derive(Default, Serialize, JsonSchema)]
pub struct Counts {
    pub by_status: Tally,
    pub by_type: Tally,
    /// Under `global`, or `project:NAME` and the like.
    pub by_scope: Tally,
    pub by_tag: Tally,
    /// Under the host or the token that proposed them.
    pub by_proposer: Tally,
    /// Under the day on which they were written, as `YYYY-MM-DD`.
    pub by_day: Tally,
}

pub fn counts(store: &Store) -> Result<Counts> {
    store.read(|view| {
        let all = view.selection(Reach::Widest)?;
        let mut counts =
            Counts { by_status: view.snapshot.count_by_status(&all)?, ..Counts::default() };
        let active = Selection { statuses: vec![Status::Active], only_memories: true, ..all };
        let add = |tally: &mut Tally, key: &str| *tally.entry(key.to_owned()).or_default() += 1;
        for record in view.snapshot.newest(&active, usize::MAX)? {
            let note = &record.note;
            let name = note.scope_name().map(|name| format!(":{name}")).unwrap_or_default();
            add(&mut counts.by_type, note.note_type.as_str());
            add(&mut counts.by_scope, &format!("{}{name}", note.scope));
            add(
                &mut counts.by_day,
                first_chars(note.created.as_ref().unwrap_or(&note.updated), 10),
            );
            note.tags.iter().for_each(|tag| add(&mut counts.by_tag, tag));
            note.proposed_by.iter().for_each(|host| add(&mut counts.by_proposer, host));
        }
        Ok(counts)
    })
}
