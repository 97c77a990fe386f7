//! A change set as a file: one line of JSON, then each file's bytes before and after, in order.

use serde::{Deserialize, Serialize};

use super::change::{Change, ChangeSet, Version};
use crate::{base::text::short_hash, domain::note::NotePath};

/// A change set that was made.
pub struct Entry {
    /// Sorts in the order in which they were made.
    pub id: String,
    pub time: String,
    pub set: ChangeSet,
}

#[derive(Serialize, Deserialize)]
struct Summary {
    format: u32,
    id: String,
    time: String,
    action: String,
    changes: Vec<Step>,
    by: Option<String>,
    undoes: Option<String>,
}

#[derive(Serialize, Deserialize)]
struct Step {
    before: Option<Stored>,
    after: Option<Stored>,
    follows: bool,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    path: NotePath,
    length: usize,
    hash: String,
}

pub fn encode(id: &str, time: &str, set: &ChangeSet) -> Vec<u8> {
    let stored = |version: &Option<Version>| {
        let Version { path, bytes } = version.as_ref()?;
        Some(Stored { path: path.clone(), length: bytes.len(), hash: short_hash(bytes, 32) })
    };
    let step = |change: &Change| Step {
        before: stored(&change.before),
        after: stored(&change.after),
        follows: change.follows,
    };
    let summary = Summary {
        format: 1,
        id: id.to_owned(),
        time: time.to_owned(),
        action: set.action.clone(),
        changes: set.changes.iter().map(step).collect(),
        by: set.by.clone(),
        undoes: set.undoes.clone(),
    };
    let mut record = serde_json::to_vec(&summary).unwrap_or_default();
    record.push(b'\n');
    set.changes.iter().flat_map(Change::versions).for_each(|version| record.extend(&version.bytes));
    record
}

/// `None` if the record is damaged.
pub fn decode(record: &[u8]) -> Option<Entry> {
    let (line, mut rest) = record.split_at(record.iter().position(|byte| *byte == b'\n')? + 1);
    let Summary { id, time, action, changes, by, undoes, .. } =
        serde_json::from_slice(line).ok()?;
    let mut take = |stored: Option<Stored>| match stored {
        None => Some(None),
        Some(Stored { path, length, hash }) => {
            let bytes = rest.split_off(..length)?;
            (short_hash(bytes, 32) == hash).then(|| Some(Version { path, bytes: bytes.to_vec() }))
        }
    };
    let changes = changes.into_iter().map(|step| {
        Some(Change { before: take(step.before)?, after: take(step.after)?, follows: step.follows })
    });
    Some(Entry {
        id,
        time,
        set: ChangeSet { action, changes: changes.collect::<Option<_>>()?, by, undoes },
    })
}
