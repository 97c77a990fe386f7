//! Another program's SQLite file.

use std::{
    fs,
    path::{Path, PathBuf},
};

use rusqlite::{Connection, types::ValueRef};
use serde_json::Value;
use tempfile::TempDir;

use super::{Fields, check_count};
use crate::{
    base::{
        error::{Error, IoContext, Result},
        limits,
    },
    services::transfer::import::record::Place,
};

/// A private copy. Even a read-only connection to the original would create files beside it.
pub struct Database {
    connection: Connection,
    original: PathBuf,
    _scratch: TempDir,
}

impl Database {
    pub fn open(path: &Path) -> Result<Self> {
        let scratch = tempfile::tempdir().or_cannot("write in", &std::env::temp_dir())?;
        let real = dunce::canonicalize(path).or_cannot("read", path)?;
        // The newest rows may still be in the write-ahead log.
        for suffix in ["", "-wal", "-journal"] {
            let mut from = real.clone().into_os_string();
            from.push(suffix);
            if let Ok(mut file) = fs::File::open(&from) {
                let mut copy = || {
                    std::io::copy(
                        &mut file,
                        &mut fs::File::create(scratch.path().join(format!("copy{suffix}")))?,
                    )
                };
                copy().or_cannot("copy", from.as_ref())?;
            }
        }
        let open = || {
            let connection = Connection::open(scratch.path().join("copy"))?;
            connection
                .execute_batch("PRAGMA trusted_schema = OFF; SELECT count(*) FROM sqlite_schema")?;
            Ok(connection)
        };
        Ok(Self {
            connection: open().map_err(|cause| damaged(path, &cause))?,
            original: path.to_owned(),
            _scratch: scratch,
        })
    }

    /// Whether there is such a table, and not a view, with these columns.
    pub fn has_columns(&self, table: &str, columns: &[&str]) -> bool {
        let sql = "SELECT 1 FROM sqlite_schema AS s, pragma_table_info(s.name) AS c WHERE s.type \
                   = 'table' AND s.name = ? AND c.name = ?";
        columns
            .iter()
            .all(|column| self.connection.query_row(sql, [table, column], |_| Ok(())).is_ok())
    }

    /// Every row, by the names of its columns, which differ between versions. No such table has no
    /// rows.
    pub fn rows(&self, table: &str) -> Result<Vec<(Place, Fields)>> {
        let read = || {
            if !self
                .connection
                .prepare("SELECT 1 FROM sqlite_schema WHERE type = 'table' AND name = ?")?
                .exists([table])?
            {
                return Ok(Vec::new());
            }
            let mut statement = self.connection.prepare(&format!(
                "SELECT * FROM \"{table}\" LIMIT {}",
                limits::IMPORT_RECORDS + 1
            ))?;
            let names: Vec<String> = statement.column_names().map(str::to_owned).collect();
            let rows = statement.query_map([], |row| {
                (0..)
                    .zip(&names)
                    .map(|(at, name)| Ok((name.as_str(), json(row.get_ref::<usize>(at)?))))
                    .collect()
            })?;
            rows.collect::<rusqlite::Result<Vec<Value>>>()
        };
        let rows = read().map_err(|cause| damaged(&self.original, &cause))?;
        check_count(rows.len())?;
        Ok((1..)
            .zip(rows)
            .map(|(number, row)| (Place::row(&self.original, table, number), Fields(row)))
            .collect())
    }
}

fn json(value: ValueRef) -> Value {
    match value {
        ValueRef::Integer(number) => number.into(),
        ValueRef::Real(number) => number.into(),
        ValueRef::Text(text) => String::from_utf8_lossy(text).into(),
        ValueRef::Null | ValueRef::Blob(_) => Value::Null,
    }
}

fn damaged(path: &Path, cause: &rusqlite::Error) -> Error {
    Error::invalid(format!("cannot read the database {}: {cause}", path.display()))
        .with_hint("close the program that writes it, and try again")
}
