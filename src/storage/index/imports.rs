//! The table of where imported notes came from.

use rusqlite::{Connection, params};

use super::{Outcome, Snapshot, selection::numbers, snapshot::unreadable};
use crate::domain::note::{Status, StoredNote};

/// A note that was made from a rule, with what it takes to compare it with its file.
#[derive(Clone)]
pub struct RuleNote {
    pub key: i64,
    pub audience: i64,
    pub status: Status,
    pub file: String,
    /// The fingerprint of its rule.
    pub rule: String,
    pub is_edited: bool,
    /// Whether it was proposed in another note's place.
    pub is_replacement: bool,
    pub checkout: Option<String>,
}

/// Where one imported note came from.
pub struct ImportedFrom {
    pub key: i64,
    pub audience: i64,
    pub origin: String,
    pub file: Option<String>,
}

/// Stores where a note came from, if it was imported.
pub(super) fn insert(
    connection: &Connection,
    key: i64,
    audience: i64,
    note: &StoredNote,
) -> Outcome<()> {
    let Some(from) = &note.provenance else { return Ok(()) };
    connection.prepare_cached("INSERT INTO imports VALUES (?, ?, ?, ?, ?, ?, ?, ?)")?.execute(
        params![
            key,
            audience,
            from.origin,
            from.file,
            from.rule,
            from.is_edited,
            !note.supersedes.is_empty(),
            from.checkout,
        ],
    )?;
    Ok(())
}

pub(super) fn remove(connection: &Connection, key: i64) -> Outcome<()> {
    connection.prepare_cached("DELETE FROM imports WHERE note = ?")?.execute([key])?;
    Ok(())
}

impl Snapshot {
    /// Returns the notes of these audiences that have a rule in a file, whatever their status.
    pub fn rule_notes(&self, audiences: &[i64]) -> Outcome<Vec<RuleNote>> {
        let sql = format!(
            "SELECT note, imports.audience, iif(status = 'shared', own_status, status), file, rule,
                 edited, replaces, imports.checkout
             FROM imports INDEXED BY imports_of_rules CROSS JOIN notes ON key = note
             WHERE rule IS NOT NULL AND file IS NOT NULL AND imports.audience IN ({})",
            numbers(audiences)
        );
        let read = |row: &rusqlite::Row| {
            Ok(RuleNote {
                key: row.get(0)?,
                audience: row.get(1)?,
                status: row.get_ref(2)?.as_str()?.parse().map_err(unreadable)?,
                file: row.get(3)?,
                rule: row.get(4)?,
                is_edited: row.get(5)?,
                is_replacement: row.get(6)?,
                checkout: row.get(7)?,
            })
        };
        self.connection.prepare_cached(&sql)?.query_map([], read)?.collect()
    }

    /// Returns where each imported note of these audiences came from.
    pub fn imported(&self, audiences: &[i64]) -> Outcome<Vec<ImportedFrom>> {
        let sql = format!(
            "SELECT note, audience, origin, file FROM imports WHERE audience IN ({})",
            numbers(audiences)
        );
        let read = |row: &rusqlite::Row| {
            let (key, audience, origin, file) = row.try_into()?;
            Ok(ImportedFrom { key, audience, origin, file })
        };
        self.connection.prepare(&sql)?.query_map([], read)?.collect()
    }
}
