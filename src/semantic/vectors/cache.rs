//! One model's vectors for one vault, under the hash of the section that they stand for.
//!
//! Invariant: the file may be missing, damaged, busy or read-only. Then a section only has no
//! vector.

use std::{
    cell::RefCell,
    fs,
    path::{Path, PathBuf},
    time::Duration,
};

use rusqlite::{Connection, OpenFlags, params};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{
    base::fs::lock_file,
    storage::{
        index::{Outcome, shows_damage},
        vault::Vault,
    },
};

/// Raise this whenever sections are cut into passages in another way.
const VERSION: u32 = 1;
const TIMEOUT: Duration = Duration::from_millis(100);

/// A section's hash, how many dimensions its vectors have, and the vectors.
pub type Row = (i64, usize, Vec<u8>);

pub struct Cache {
    pub path: PathBuf,
    /// What could not be saved, which still serves this call.
    unsaved: RefCell<FxHashMap<i64, (usize, Vec<u8>)>>,
}

pub fn folder(vault: &Vault) -> PathBuf {
    vault.state.join("vectors")
}

impl Cache {
    pub fn new(vault: &Vault, model: &str) -> Self {
        Self::at(folder(vault).join(format!("{model}-v{VERSION}.sqlite3")))
    }

    fn at(path: PathBuf) -> Self {
        Self { path, unsaved: RefCell::default() }
    }

    /// The caches of every model that this vault has been embedded with.
    pub fn all(vault: &Vault) -> Vec<Self> {
        let paths =
            fs::read_dir(folder(vault)).into_iter().flatten().flatten().map(|entry| entry.path());
        paths
            .filter(|path| path.extension().is_some_and(|ending| ending == "sqlite3"))
            .map(Self::at)
            .collect()
    }

    /// Calls `visit` with the position and the vectors of each hash that has some, of these
    /// `dimensions` if any are named. Sorted hashes are read quickest.
    pub fn read(
        &self,
        hashes: &[i64],
        dimensions: Option<usize>,
        mut visit: impl FnMut(usize, &[u8]),
    ) {
        let (unsaved, fits) =
            (self.unsaved.borrow(), |size: usize| dimensions.is_none_or(|wanted| wanted == size));
        let mut from_file = || -> Outcome<()> {
            let connection = open(&self.path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
            connection.execute_batch("BEGIN")?;
            let mut statement =
                connection.prepare("SELECT dimensions, passages FROM vectors WHERE hash = ?")?;
            for (position, hash) in
                hashes.iter().enumerate().filter(|(_, hash)| !unsaved.contains_key(hash))
            {
                if let Some(row) = statement.query([hash])?.next()?
                    && fits(row.get::<_, u32>(0)? as usize)
                {
                    visit(position, row.get_ref(1)?.as_blob()?);
                }
            }
            Ok(())
        };
        // A file that is still being created has no table yet, and is not damaged.
        if from_file().is_err_and(|failure| shows_damage(&failure))
            && self.path.metadata().is_ok_and(|file| file.len() > 0)
        {
            self.delete();
        }
        for (position, hash) in hashes.iter().enumerate() {
            unsaved
                .get(hash)
                .filter(|(size, _)| fits(*size))
                .inspect(|(_, bytes)| visit(position, bytes));
        }
    }

    /// Returns whether the rows reached the file.
    pub fn add(&self, rows: Vec<Row>) -> bool {
        let is_saved = self.change(|connection| {
            let mut statement =
                connection.prepare("INSERT OR REPLACE INTO vectors VALUES (?, ?, ?)")?;
            rows.iter().try_for_each(|(hash, size, bytes)| {
                statement.execute(params![hash, *size as i64, bytes]).map(drop)
            })
        });
        if !is_saved {
            self.unsaved
                .borrow_mut()
                .extend(rows.into_iter().map(|(hash, size, bytes)| (hash, (size, bytes))));
        }
        is_saved
    }

    /// Erases the vectors of all other sections, and returns whether it could.
    pub fn keep_only(&self, hashes: &FxHashSet<i64>) -> bool {
        !self.path.exists()
            || self.change(|connection| {
                let stored: Vec<i64> = connection
                    .prepare("SELECT hash FROM vectors")?
                    .query_map([], |row| row.get(0))?
                    .collect::<Outcome<_>>()?;
                let mut statement = connection.prepare("DELETE FROM vectors WHERE hash = ?")?;
                stored
                    .iter()
                    .filter(|hash| !hashes.contains(hash))
                    .try_for_each(|hash| statement.execute([hash]).map(drop))
            })
    }

    pub fn delete(&self) {
        let _ = (
            fs::remove_file(&self.path),
            fs::remove_file(self.path.with_extension("sqlite3-journal")),
        );
    }

    fn change(&self, change: impl Fn(&Connection) -> Outcome<()>) -> bool {
        let attempt = || {
            // Created here so that it is private. Closing a second handle to a file that is in use
            // would drop SQLite's locks on it.
            let _ = (!self.path.exists()).then(|| lock_file(&self.path));
            let connection = open(&self.path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
            connection.execute_batch(
                "PRAGMA synchronous = OFF; PRAGMA secure_delete = ON; BEGIN IMMEDIATE;
                 CREATE TABLE IF NOT EXISTS vectors (hash INTEGER PRIMARY KEY, dimensions INTEGER \
                 NOT NULL, passages BLOB NOT NULL)",
            )?;
            change(&connection)?;
            connection.execute_batch("COMMIT")
        };
        attempt().is_ok()
    }
}

fn open(path: &Path, flags: OpenFlags) -> Outcome<Connection> {
    // Opening a FIFO would never return.
    if !path.is_file() {
        return Err(rusqlite::Error::InvalidPath(path.to_owned()));
    }
    let connection = Connection::open_with_flags(path, flags | OpenFlags::SQLITE_OPEN_NO_MUTEX)?;
    connection.busy_timeout(TIMEOUT)?;
    Ok(connection)
}
