//! Another program's SQLite file.

use std::{
    fs,
    path::{Path, PathBuf},
};

use rusqlite::{Connection, Row, types::ValueRef};
use serde_json::{Map, Value};
use tempfile::TempDir;

use super::{SourceFields, check_count, invalid_text};
use crate::{
    base::{
        error::{Error, IoContext, Result},
        limits,
    },
    services::transfer::import::record::{RecordBatch, SourcePlace},
};

/// A private copy of a database. Even a read-only connection to the original would create files
/// beside it.
pub struct Database {
    connection: Connection,
    original: PathBuf,
    _scratch: TempDir,
}

impl Database {
    /// Copies the database with its logs to a temporary folder, and opens the copy.
    pub fn open(path: &Path) -> Result<Self> {
        let scratch = tempfile::tempdir().or_cannot("write in", &std::env::temp_dir())?;
        let real = dunce::canonicalize(path).or_cannot("read", path)?;
        // The newest rows may still be in the write-ahead log.
        for suffix in ["", "-wal", "-journal"] {
            let mut from = real.clone().into_os_string();
            from.push(suffix);
            if let Ok(mut file) = fs::File::open(&from) {
                let to = scratch.path().join(format!("copy{suffix}"));
                let mut copy = fs::File::create(to).or_cannot("copy", from.as_ref())?;
                std::io::copy(&mut file, &mut copy).or_cannot("copy", from.as_ref())?;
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

    /// Returns every row by the names of its columns, which differ between versions. A missing
    /// table has no rows. A row that is not valid text is reported in `batch`.
    pub fn rows(
        &self,
        table: &str,
        batch: &mut RecordBatch,
    ) -> Result<Vec<(SourcePlace, SourceFields)>> {
        let rows = self.select_all(table).map_err(|cause| damaged(&self.original, &cause))?;
        check_count(rows.len())?;
        let mut valid = Vec::new();
        for (number, row) in (1..).zip(rows) {
            let place = SourcePlace::row(&self.original, table, number);
            match row {
                Some(object) => valid.push((place, SourceFields(object))),
                None => batch.refuse(&place, &invalid_text("the row")),
            }
        }
        Ok(valid)
    }

    /// Reads a table with [`row_as_object`], up to one row past the limit.
    fn select_all(&self, table: &str) -> rusqlite::Result<Vec<Option<Value>>> {
        let find_table = "SELECT 1 FROM sqlite_schema WHERE type = 'table' AND name = ?";
        if !self.connection.prepare(find_table)?.exists([table])? {
            return Ok(Vec::new());
        }
        let select = format!("SELECT * FROM \"{table}\" LIMIT {}", limits::IMPORT_RECORDS + 1);
        let mut statement = self.connection.prepare(&select)?;
        let names: Vec<String> = statement.column_names().map(str::to_owned).collect();
        let rows = statement.query_map([], |row| row_as_object(row, &names))?;
        rows.collect()
    }
}

/// Turns a row into a JSON object, in which a blob is null. Returns `None` if any of its text is
/// not valid UTF-8.
fn row_as_object(row: &Row, names: &[String]) -> rusqlite::Result<Option<Value>> {
    let mut object = Map::new();
    for (column, name) in names.iter().enumerate() {
        let value = match row.get_ref(column)? {
            ValueRef::Integer(number) => number.into(),
            ValueRef::Real(number) => number.into(),
            ValueRef::Text(bytes) => {
                let Ok(text) = str::from_utf8(bytes) else { return Ok(None) };
                text.into()
            }
            ValueRef::Null | ValueRef::Blob(_) => Value::Null,
        };
        object.insert(name.clone(), value);
    }
    Ok(Some(object.into()))
}

fn damaged(path: &Path, cause: &rusqlite::Error) -> Error {
    Error::invalid(format!("cannot read the database {}: {cause}", path.display()))
        .with_hint("close the program that writes it, and try again")
}
