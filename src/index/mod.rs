//! The search cache over the vault.
//!
//! Invariant: every row can be made again from the notes, and no answer is given until the rows
//! match the disk. So the file can be deleted, damaged, locked or read-only at any moment.
//!
//! It uses a rollback journal, because a closed WAL file will not open in a read-only sandbox.

mod postings;
mod refresh;
mod relations;
mod rows;
mod schema;
mod snapshot;

use std::{
    fs::{self, File, TryLockError},
    path::PathBuf,
    thread,
    time::{Duration, Instant},
};

use rusqlite::{Connection, ErrorCode, OpenFlags, backup::Backup};

pub use self::{
    postings::{Candidate, Posting},
    snapshot::{Order, Record, Selection, Snapshot},
};
use crate::{
    error::{Error, ErrorKind, Result},
    settings::Settings,
    vault::{Directory, Vault, lock_file},
};

const PATIENCE: Duration = Duration::from_millis(1500);
/// How long a reader waits for a commit before it joins the queue of writers.
const READ_PATIENCE: Duration = Duration::from_millis(200);

/// Told how many of the changed files have been read, and how many there are.
pub type Progress<'a> = &'a dyn Fn(usize, usize);
pub type Failure = rusqlite::Error;
pub type Outcome<T> = std::result::Result<T, Failure>;

pub struct Index {
    pub path: PathBuf,
    lock_path: PathBuf,
    /// How long to wait for a process that holds the index and shows no progress.
    pub patience: Duration,
}

impl Index {
    pub fn new(settings: &Settings, vault: &Vault) -> Self {
        let ending = format!("v{}.sqlite3", schema::VERSION);
        let path = match &settings.index_path {
            Some(given) => {
                let stem = given.file_stem().unwrap_or_default().to_string_lossy();
                given.with_file_name(format!("{stem}-{}-{ending}", vault.key))
            }
            None => vault.state.join(format!("index-{ending}")),
        };
        Self { lock_path: path.with_extension("lock"), path, patience: PATIENCE }
    }

    /// Answers `question` from an index that matches the disk. The question is asked again if the
    /// index turns out to be damaged, so it must have no effects.
    pub fn read<T>(
        &self,
        vault: &Vault,
        progress: Progress,
        question: impl Fn(&Snapshot) -> Outcome<T>,
    ) -> Result<T> {
        let listing = vault.walk();
        let ask = |connection: Connection| question(&Snapshot::new(connection));
        let mut is_damaged = false;
        match self.open_if_current(&listing).and_then(|current| current.map(ask).transpose()) {
            Ok(Some(answer)) => return Ok(answer),
            Ok(None) => {}
            Err(failure) => is_damaged = shows_damage(&failure),
        }
        // Another process may have replaced a damaged file meanwhile, so it gets one more try.
        for start_over in [false, true] {
            if start_over && !is_damaged {
                break;
            }
            let Some(lock) = self.lock() else { break };
            let updated = self.update(&listing, progress, start_over);
            drop(lock);
            match updated.and_then(ask) {
                Ok(answer) => return Ok(answer),
                Err(failure) => is_damaged = shows_damage(&failure),
            }
        }
        let in_memory = |copy: Outcome<Connection>| {
            let mut connection = copy?;
            schema::ensure(&mut connection)?;
            refresh::refresh(&mut connection, &listing, progress)?;
            ask(connection)
        };
        in_memory(self.copy_to_memory())
            .or_else(|_| in_memory(Connection::open_in_memory()))
            .map_err(|failure| self.error(&failure))
    }

    /// Makes the index anew from every note.
    pub fn rebuild(&self, vault: &Vault, progress: Progress) -> Result<()> {
        lock_file(&self.lock_path).map_err(|cause| Error::io("write", &self.path, &cause))?;
        let _lock = self.lock().ok_or_else(|| {
            Error::new(ErrorKind::Busy, "another mam is holding the index").with_hint("try again")
        })?;
        self.update(&vault.walk(), progress, true).map(drop).map_err(|failure| self.error(&failure))
    }

    /// Deletes the index, wherever it is kept.
    pub fn delete(&self) {
        for ending in ["sqlite3", "sqlite3-journal", "sqlite3-wal", "sqlite3-shm"] {
            let _ = fs::remove_file(self.path.with_extension(ending));
        }
    }

    /// Whether changes to the index can be saved.
    pub fn is_writable(&self) -> bool {
        lock_file(&self.lock_path).and_then(|_| lock_file(&self.path)).is_ok()
    }

    fn open(&self, flags: OpenFlags, patience: Duration) -> Outcome<Connection> {
        // Opening a FIFO would never return.
        if !self.path.is_file() {
            return Err(Failure::InvalidPath(self.path.clone()));
        }
        let connection =
            Connection::open_with_flags(&self.path, flags | OpenFlags::SQLITE_OPEN_NO_MUTEX)?;
        connection.busy_timeout(patience.min(self.patience))?;
        Ok(connection)
    }

    /// The index, inside a transaction that keeps it as it is, if it matches the listing.
    fn open_if_current(&self, listing: &[Directory]) -> Outcome<Option<Connection>> {
        let connection = self.open(OpenFlags::SQLITE_OPEN_READ_ONLY, READ_PATIENCE)?;
        connection.execute_batch("BEGIN")?;
        let is_current =
            schema::is_ours(&connection)? && refresh::is_current(&connection, listing)?;
        Ok(is_current.then_some(connection))
    }

    /// Brings the file up to date, under the lock. The transaction that is left open keeps a
    /// writer with an older listing from undoing that before the question is answered.
    fn update(
        &self,
        listing: &[Directory],
        progress: Progress,
        start_over: bool,
    ) -> Outcome<Connection> {
        if start_over || !self.path.is_file() {
            self.delete();
            // Created here so that it is private: it holds the notes' text.
            let _ = lock_file(&self.path);
        }
        let mut connection = self.open(OpenFlags::SQLITE_OPEN_READ_WRITE, self.patience)?;
        connection.execute_batch("PRAGMA synchronous = NORMAL; PRAGMA cache_size = -32000")?;
        schema::ensure(&mut connection)?;
        refresh::refresh(&mut connection, listing, progress)?;
        connection.execute_batch("BEGIN")?;
        schema::is_ours(&connection)?;
        Ok(connection)
    }

    /// The right to write the index; `None` if it is read-only or its holder is stuck. A holder
    /// that keeps changing the file is building it, and waiting is quicker than doing the same.
    fn lock(&self) -> Option<File> {
        let lock = lock_file(&self.lock_path).ok()?;
        let state = || fs::metadata(&self.path).ok().map(|file| (file.len(), file.modified().ok()));
        let (mut last_state, mut since) = (None, Instant::now());
        loop {
            match lock.try_lock() {
                Ok(()) => return Some(lock),
                Err(TryLockError::WouldBlock) if since.elapsed() < self.patience => {
                    thread::sleep(Duration::from_millis(2))
                }
                Err(_) => return None,
            }
            if state() != last_state {
                (last_state, since) = (state(), Instant::now());
            }
        }
    }

    fn copy_to_memory(&self) -> Outcome<Connection> {
        let file = self.open(OpenFlags::SQLITE_OPEN_READ_ONLY, READ_PATIENCE)?;
        let mut copy = Connection::open_in_memory()?;
        // A copy that finds the file locked stays empty, and the refresh fills it.
        Backup::new(&file, &mut copy)?.step(-1)?;
        Ok(copy)
    }

    fn error(&self, failure: &Failure) -> Error {
        Error::new(
            ErrorKind::Index,
            format!("cannot use the index {}: {failure}", self.path.display()),
        )
        .with_hint("check the disk's space and permissions; deleting the index loses nothing")
    }
}

/// Whether the file's content is at fault, and not its lock, its permissions or the disk.
fn shows_damage(failure: &Failure) -> bool {
    use ErrorCode::{
        CannotOpen, DatabaseBusy, DatabaseLocked, DiskFull, PermissionDenied, ReadOnly,
    };
    !matches!(
        failure.sqlite_error_code(),
        Some(CannotOpen | DatabaseBusy | DatabaseLocked | DiskFull | PermissionDenied | ReadOnly)
    )
}

#[cfg(test)]
mod tests;
