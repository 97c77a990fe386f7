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
    base::fs::open_private,
    config::state_folders,
    storage::{index::shows_damage, vault::Vault},
};

/// The version in the file's name. Raise it whenever sections are cut into passages in another way.
const VERSION: u32 = 1;
/// How long to wait for another process that has locked the file.
const TIMEOUT: Duration = Duration::from_millis(100);

/// The vectors of one section.
pub struct SectionVectors {
    /// The hash of the section's text.
    pub hash: i64,
    pub dimensions: usize,
    /// The vectors, one after another.
    pub bytes: Vec<u8>,
}

/// The SQLite file that holds one model's vectors.
pub struct Cache {
    pub path: PathBuf,
    /// What could not be saved, which still serves this call.
    unsaved: RefCell<FxHashMap<i64, SectionVectors>>,
}

/// Returns the folder that holds the vault's caches.
pub fn folder(vault: &Vault) -> PathBuf {
    vault.state.join(state_folders::VECTORS)
}

impl Cache {
    /// Names the cache of the model with this id. Its file is opened anew for each use.
    pub fn new(vault: &Vault, model: &str) -> Self {
        Self::at(folder(vault).join(format!("{model}-v{VERSION}.sqlite3")))
    }

    fn at(path: PathBuf) -> Self {
        Self { path, unsaved: RefCell::default() }
    }

    /// Returns the cache of every model that this vault has been embedded with.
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
        let unsaved = self.unsaved.borrow();
        let fits = |size: usize| dimensions.is_none_or(|wanted| wanted == size);
        let mut from_file = || -> rusqlite::Result<()> {
            let connection = open(&self.path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
            // Each page is read once, and new memory for it would cost more than the reading.
            connection.execute_batch("BEGIN; PRAGMA cache_size = 16")?;
            let mut statement =
                connection.prepare("SELECT dimensions, passages FROM vectors WHERE hash = ?")?;
            for (position, hash) in hashes.iter().enumerate() {
                if unsaved.contains_key(hash) {
                    continue;
                }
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
            if let Some(row) = unsaved.get(hash)
                && fits(row.dimensions)
            {
                visit(position, &row.bytes);
            }
        }
    }

    /// Saves the rows, and returns whether they reached the file. If not, they are kept in memory.
    pub fn add(&self, rows: Vec<SectionVectors>) -> bool {
        let is_saved = self.change(|connection| {
            let mut statement =
                connection.prepare("INSERT OR REPLACE INTO vectors VALUES (?, ?, ?)")?;
            for row in &rows {
                statement.execute(params![row.hash, row.dimensions as i64, row.bytes])?;
            }
            Ok(())
        });
        if !is_saved {
            self.unsaved.borrow_mut().extend(rows.into_iter().map(|row| (row.hash, row)));
        }
        is_saved
    }

    /// Erases the vectors of all other sections, and returns whether it could.
    pub fn keep_only(&self, hashes: &FxHashSet<i64>) -> bool {
        if !self.path.exists() {
            return true;
        }
        self.change(|connection| {
            let stored: Vec<i64> = connection
                .prepare("SELECT hash FROM vectors")?
                .query_map([], |row| row.get(0))?
                .collect::<rusqlite::Result<_>>()?;
            let mut statement = connection.prepare("DELETE FROM vectors WHERE hash = ?")?;
            for hash in stored {
                if !hashes.contains(&hash) {
                    statement.execute([hash])?;
                }
            }
            Ok(())
        })
    }

    /// Deletes the file and its journal, if it can.
    pub fn delete(&self) {
        let _ = fs::remove_file(&self.path);
        let _ = fs::remove_file(self.path.with_extension("sqlite3-journal"));
    }

    /// Runs `change` in a transaction, and returns whether it was committed.
    fn change(&self, change: impl Fn(&Connection) -> rusqlite::Result<()>) -> bool {
        let attempt = || {
            // Created here so that it is private. Closing a second handle to a file that is in use
            // would drop SQLite's locks on it.
            if !self.path.exists() {
                let _ = open_private(&self.path);
            }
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

fn open(path: &Path, flags: OpenFlags) -> rusqlite::Result<Connection> {
    // Opening a FIFO would never return.
    if !path.is_file() {
        return Err(rusqlite::Error::InvalidPath(path.to_owned()));
    }
    let connection = Connection::open_with_flags(path, flags | OpenFlags::SQLITE_OPEN_NO_MUTEX)?;
    connection.busy_timeout(TIMEOUT)?;
    Ok(connection)
}
