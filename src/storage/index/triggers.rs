//! The tables from which a tool call is answered. They hold only the notes that have triggers or
//! citations, so their size does not depend on the rest of the vault.

use rusqlite::{Connection, OptionalExtension, params, params_from_iter};

use super::{Outcome, Selection, Snapshot, selection::numbers};
use crate::domain::{
    note::{NoteType, Status, StoredNote},
    trigger::{Action, Guard, Triggers},
};

/// Where a selected note is, and how much it matters.
pub struct Located {
    pub id: String,
    pub path: String,
    pub importance: f64,
}

/// Stores the triggers and the cited paths of a note, if its own file says that it is active and it
/// is not a session summary.
pub(super) fn insert(
    connection: &Connection,
    key: i64,
    audience: i64,
    note: &StoredNote,
) -> Outcome<()> {
    if note.status != Status::Active || note.note_type == NoteType::Session {
        return Ok(());
    }
    let Triggers { paths, commands, errors, guard } = &note.triggers;
    if note.triggers.can_match() {
        let [paths, commands, errors] = [paths, commands, errors].map(|items| items.join("\n"));
        connection
            .prepare_cached("INSERT INTO triggers VALUES (?, ?, ?, ?, ?, ?)")?
            .execute(params![key, audience, !guard.is_off(), paths, commands, errors])?;
    }
    for path in note.cited_paths() {
        connection
            .prepare_cached("INSERT OR IGNORE INTO citations VALUES (?, ?, ?)")?
            .execute(params![key, path, audience])?;
    }
    Ok(())
}

/// Deletes the triggers and the cited paths of a note.
pub(super) fn remove(connection: &Connection, key: i64) -> Outcome<()> {
    connection.prepare_cached("DELETE FROM triggers WHERE note = ?")?.execute([key])?;
    connection.prepare_cached("DELETE FROM citations WHERE note = ?")?.execute([key])?;
    Ok(())
}

impl Snapshot {
    /// Returns the key and the triggers of each note of these audiences, or of each that has a
    /// guard. The lists that `action` cannot match are left empty, and any guard reads as `always`.
    pub fn triggers(
        &self,
        audiences: &[i64],
        action: &Action,
        only_guards: bool,
    ) -> Outcome<Vec<(i64, Triggers)>> {
        let mut statement = self.connection.prepare(&format!(
            "SELECT note, guards, paths, commands, errors FROM triggers WHERE guards >= ? AND \
             audience IN ({})",
            numbers(audiences)
        ))?;
        let mut rows = statement.query([only_guards])?;
        let mut found = Vec::new();
        while let Some(row) = rows.next()? {
            let list = |column: usize, is_needed: bool| -> Outcome<Vec<String>> {
                if !is_needed {
                    return Ok(Vec::new());
                }
                Ok(row.get_ref(column)?.as_str()?.lines().map(str::to_owned).collect())
            };
            let triggers = Triggers {
                paths: list(2, !action.files.is_empty())?,
                commands: list(3, !action.commands.is_empty())?,
                errors: list(4, action.output.is_some())?,
                guard: if row.get(1)? { Guard::Always } else { Guard::Off },
            };
            found.push((row.get(0)?, triggers));
        }
        Ok(found)
    }

    /// Returns the keys of the notes of these audiences that cite exactly this path.
    pub fn citing(&self, audiences: &[i64], path: &str) -> Outcome<Vec<i64>> {
        let sql = format!(
            "SELECT note FROM citations WHERE path = ? AND audience IN ({})",
            numbers(audiences)
        );
        self.connection.prepare_cached(&sql)?.query_map([path], |row| row.get(0))?.collect()
    }

    /// Returns the id, path and importance of the note with this key, if it is among the selected ones.
    pub fn locate(&self, selection: &Selection, key: i64) -> Outcome<Option<Located>> {
        let (condition, mut values) = selection.condition();
        values.push(key.into());
        let sql = format!("SELECT id, path, importance FROM notes WHERE {condition} AND key = ?");
        let read = |row: &rusqlite::Row| {
            Ok(Located { id: row.get(0)?, path: row.get(1)?, importance: row.get(2)? })
        };
        self.connection.prepare_cached(&sql)?.query_row(params_from_iter(values), read).optional()
    }
}
