//! A change set as a file: one line of JSON, then each file's bytes before and after, in order.

use std::io::{self, BufWriter, Write};

use serde::{Deserialize, Serialize};

use super::change::{Change, ChangeSet, Loader, Version};
use crate::{base::text::short_hash, domain::note::NotePath};

/// A change set that was made.
pub struct HistoryEntry {
    /// The record's id. Ids sort in the order in which the change sets were made.
    pub id: String,
    pub time: String,
    pub set: ChangeSet,
}

/// The line of JSON that starts a record.
#[derive(Serialize, Deserialize)]
struct RecordHeader {
    format: u32,
    id: String,
    time: String,
    action: String,
    changes: Vec<ChangeHeader>,
    by: Option<String>,
    undoes: Option<String>,
}

/// One change, without its files' bytes.
#[derive(Serialize, Deserialize)]
struct ChangeHeader {
    before: Option<VersionHeader>,
    after: Option<VersionHeader>,
    follows: bool,
}

/// One file's path, with the length and hash of its bytes, which follow the header.
#[derive(Serialize, Deserialize)]
struct VersionHeader {
    path: NotePath,
    length: usize,
    hash: String,
}

/// Writes a change set as a record, with one change in memory at a time.
pub fn encode(
    output: impl Write,
    id: &str,
    time: &str,
    set: &ChangeSet,
    loader: Option<Loader>,
) -> io::Result<()> {
    let stored = |version: &Option<Version>| {
        let Version { path, bytes } = version.as_ref()?;
        Some(VersionHeader { path: path.clone(), length: bytes.len(), hash: short_hash(bytes, 32) })
    };
    let mut header = RecordHeader {
        format: 1,
        id: id.to_owned(),
        time: time.to_owned(),
        action: set.action.clone(),
        changes: Vec::new(),
        by: set.by.clone(),
        undoes: set.undoes.clone(),
    };
    for change in &set.changes {
        let change = change.loaded(loader).map_err(io::Error::other)?;
        header.changes.push(ChangeHeader {
            before: stored(&change.before),
            after: stored(&change.after),
            follows: change.follows,
        });
    }
    let mut output = BufWriter::new(output);
    serde_json::to_writer(&mut output, &header)?;
    output.write_all(b"\n")?;
    for change in &set.changes {
        for version in change.loaded(loader).map_err(io::Error::other)?.versions() {
            output.write_all(&version.bytes)?;
        }
    }
    output.flush()
}

/// Reads a record, or returns `None` if it is damaged.
pub fn decode(record: &[u8]) -> Option<HistoryEntry> {
    let (line, mut rest) = record.split_at(record.iter().position(|byte| *byte == b'\n')? + 1);
    let header: RecordHeader = serde_json::from_slice(line).ok()?;
    let mut changes = Vec::new();
    for ChangeHeader { before, after, follows } in header.changes {
        let mut change = Change { before: None, after: None, follows };
        if let Some(before) = before {
            change.before = Some(take_version(&mut rest, before)?);
        }
        if let Some(after) = after {
            change.after = Some(take_version(&mut rest, after)?);
        }
        changes.push(change);
    }
    let set = ChangeSet { action: header.action, changes, by: header.by, undoes: header.undoes };
    Some(HistoryEntry { id: header.id, time: header.time, set })
}

/// Takes one file's bytes off the front of `rest`. Returns `None` if they do not have their hash.
fn take_version(rest: &mut &[u8], header: VersionHeader) -> Option<Version> {
    let bytes = rest.split_off(..header.length)?;
    if short_hash(bytes, 32) != header.hash {
        return None;
    }
    Some(Version { path: header.path, bytes: bytes.to_vec() })
}
