//! The search cache over the vault.
//!
//! Invariant: every row can be made again from the notes, and no answer is given until the rows
//! match the disk. So the file can be deleted, damaged, locked or read-only at any moment.
//!
//! It uses a rollback journal, because a closed WAL file will not open in a read-only sandbox.

mod abridged;
#[cfg(target_os = "linux")]
mod barrier;
mod brief;
mod checkouts;
mod contents;
mod frequencies;
mod imports;
mod postings;
mod reading;
mod refresh;
mod relations;
mod rows;
mod schema;
mod selection;
mod share;
mod snapshot;
mod terms;
mod triggers;

use std::{
    fs::{self, File, TryLockError},
    path::PathBuf,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    thread,
    time::{Duration, Instant},
};

use rusqlite::{Connection, ErrorCode, OpenFlags};

#[cfg(target_os = "linux")]
pub use self::barrier::{SOCKET, with_address};
pub use self::{
    abridged::Depth,
    brief::BriefTier,
    contents::{Content, section_hashes},
    imports::{ImportedFrom, RuleNote},
    postings::{Candidate, Posting, expression},
    selection::Selection,
    share::Share,
    snapshot::{Record, Snapshot},
};
use crate::{
    base::{
        error::{Error, ErrorKind, Result},
        fs::open_private,
        text::short_hash,
    },
    config::settings::Settings,
    storage::vault::{Directory, Vault},
};

/// How long to wait, outside a hook, for a process that holds the index and shows no progress.
const TIMEOUT: Duration = Duration::from_millis(1500);
/// How long a reader waits for a commit before it joins the queue of writers.
const READ_TIMEOUT: Duration = Duration::from_millis(200);

/// The line with which the watcher tells a reader that it is alive and is reading changed files.
pub const WORKING: &str = "working";

/// The name of the file that a watcher keeps locked for as long as it runs.
pub const WATCH_LOCK: &str = "lock";

/// The state of the index after it was brought up to date.
pub struct IndexState {
    /// A random number that is drawn anew whenever the index changes.
    pub generation: i64,
    /// Whether a note was approved or rejected in Obsidian, and has yet to be moved.
    pub has_unfiled: bool,
}

/// A callback that is told how many of the changed files have been read, and how many there are.
pub type OnProgress<'a> = &'a dyn Fn(usize, usize);
/// What SQLite reports when a query fails.
pub type SqlError = rusqlite::Error;
/// The result of a query on the index.
pub type Outcome<T> = std::result::Result<T, SqlError>;

/// The SQLite file that caches one vault. It is opened anew for each question.
#[derive(Clone)]
pub struct Index {
    pub path: PathBuf,
    lock_path: PathBuf,
    /// How long to wait for a process that holds the index and shows no progress.
    pub timeout: Duration,
    /// Where a watcher keeps its lock and its socket.
    pub watch_folder: PathBuf,
    /// A hash that differs between two programs that would not fill the index with the same rows.
    pub identity: String,
    /// Whether a reader asks a watcher before it walks the vault. The watcher itself does not.
    pub asks_watcher: bool,
    pub depth: Depth,
    /// Whether a question has been answered with only the start of some note.
    met_abridged: Arc<AtomicBool>,
}

impl Index {
    /// Works out where the vault's index is kept, without opening it.
    pub fn new(settings: &Settings, vault: &Vault) -> Self {
        let ending = format!("v{}.sqlite3", schema::VERSION);
        let path = match &settings.index_path {
            Some(given) => {
                let stem = given.file_stem().unwrap_or_default().to_string_lossy();
                given.with_file_name(format!("{stem}-{}-{ending}", vault.key))
            }
            None => vault.state.join(format!("index-{ending}")),
        };
        let identity = short_hash(
            format!("{:?}", (env!("CARGO_PKG_VERSION"), &path, &vault.include)).as_bytes(),
            16,
        );
        Self {
            lock_path: path.with_extension("lock"),
            path,
            timeout: TIMEOUT,
            watch_folder: vault.state.join("watch"),
            identity,
            asks_watcher: true,
            depth: Depth::Whole,
            met_abridged: Arc::default(),
        }
    }

    /// Names the index that the same settings give the vault with `other_key`, where this is that of
    /// the one with `key`.
    pub fn of_other_vault(&self, key: &str, other_key: &str) -> Self {
        let path = PathBuf::from(self.path.to_string_lossy().replace(key, other_key));
        Self { lock_path: path.with_extension("lock"), path, ..self.clone() }
    }

    /// Makes the index anew from every note.
    pub fn rebuild(&self, vault: &Vault, progress: OnProgress) -> Result<()> {
        open_private(&self.lock_path).map_err(|cause| Error::io("write", &self.path, &cause))?;
        let _lock = self.lock().ok_or_else(|| {
            Error::new(ErrorKind::Busy, "another mam is holding the index").with_hint("try again")
        })?;
        self.update(&vault.walk(), progress, true).map_err(|failure| self.error(&failure))?;
        Ok(())
    }

    /// Brings the index into line with a listing of the whole vault that the watcher has made.
    pub fn sync(&self, listing: &[Directory], progress: OnProgress) -> Result<IndexState> {
        let _lock = self.lock().ok_or_else(|| {
            Error::new(ErrorKind::Busy, "the index is read-only, or another mam is holding it")
        })?;
        let update = |start_over| {
            self.update(listing, progress, start_over)
                .and_then(|connection| sync_state(&connection))
        };
        let synced = match update(false) {
            Err(failure) if shows_damage(&failure) => update(true),
            first_try => first_try,
        };
        synced.map_err(|failure| self.error(&failure))
    }

    /// Reads a few changed files into the index. Returns `None` if that fails, or if the index no
    /// longer has this generation.
    pub fn sync_files(
        &self,
        changes: &[(Directory, Vec<String>)],
        generation: i64,
    ) -> Option<IndexState> {
        let _lock = self.lock()?;
        let connection = self.open_for_writing().ok()?;
        if schema::generation(&connection) != Ok(generation) {
            return None;
        }
        refresh::refresh_files(&connection, changes, self.depth).ok()?;
        sync_state(&connection).ok()
    }

    /// Reads the files of a change that was just made, unless a watcher will. If that cannot be
    /// done now, the next reader sees to it.
    pub fn follow(&self, changes: &[(Directory, Vec<String>)]) {
        if !changes.is_empty()
            && !self.is_watched()
            && let Some(generation) = self.generation()
        {
            self.sync_files(changes, generation);
        }
    }

    /// Whether a large note has yet to be read whole, and another process could do that now.
    pub fn needs_completing(&self) -> bool {
        self.met_abridged.load(Ordering::Relaxed)
            && open_private(&self.lock_path).is_ok_and(|lock| lock.try_lock().is_ok())
    }

    /// Whether a watcher is running, which is so while its lock is held.
    pub fn is_watched(&self) -> bool {
        File::open(self.watch_folder.join(WATCH_LOCK))
            .is_ok_and(|lock| lock.try_lock_shared().is_err())
    }

    /// Returns the number that tells this state of the index from any other, if it can be read.
    pub fn generation(&self) -> Option<i64> {
        schema::generation(&self.open_for_reading().ok()?).ok()
    }

    /// Whether a watcher answers, and says that the index is current.
    pub fn is_vouched_for(&self) -> bool {
        self.open_if_vouched_for().is_some()
    }

    /// Opens the index in a transaction that keeps it as it is, if a watcher says that it is current.
    #[cfg(target_os = "linux")]
    fn open_if_vouched_for(&self) -> Option<Connection> {
        if !self.asks_watcher {
            return None;
        }
        let watcher = barrier::connect(&self.watch_folder)?;
        let connection = self.open_for_reading().ok()?;
        let vouched =
            barrier::ask(&watcher, &self.identity, schema::generation(&connection).ok()?)?;
        connection.execute_batch("BEGIN").ok()?;
        if schema::generation(&connection) != Ok(vouched) {
            return None;
        }
        Some(connection)
    }

    #[cfg(not(target_os = "linux"))]
    fn open_if_vouched_for(&self) -> Option<Connection> {
        None
    }

    fn open_for_reading(&self) -> Outcome<Connection> {
        self.open(OpenFlags::SQLITE_OPEN_READ_ONLY, READ_TIMEOUT)
    }

    fn open_for_writing(&self) -> Outcome<Connection> {
        let connection = self.open(OpenFlags::SQLITE_OPEN_READ_WRITE, self.timeout)?;
        connection.execute_batch("PRAGMA synchronous = NORMAL; PRAGMA cache_size = -32000")?;
        Ok(connection)
    }

    /// Deletes the index, wherever it is kept, with those of checkouts and of earlier formats.
    pub fn delete(&self) {
        let _ = fs::remove_dir_all(self.checkouts_folder());
        let name = self.path.file_stem().unwrap_or_default().to_string_lossy();
        let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
        for version in 1..=schema::VERSION {
            for ending in ["", "-journal", "-wal", "-shm"] {
                let _ = fs::remove_file(
                    self.path.with_file_name(format!("{stem}{version}.sqlite3{ending}")),
                );
            }
        }
    }

    /// Whether changes to the index can be saved.
    pub fn is_writable(&self) -> bool {
        open_private(&self.lock_path).and_then(|_| open_private(&self.path)).is_ok()
    }

    fn open(&self, flags: OpenFlags, timeout: Duration) -> Outcome<Connection> {
        // Opening a FIFO would never return.
        if !self.path.is_file() {
            return Err(SqlError::InvalidPath(self.path.clone()));
        }
        let connection =
            Connection::open_with_flags(&self.path, flags | OpenFlags::SQLITE_OPEN_NO_MUTEX)?;
        connection.busy_timeout(timeout.min(self.timeout))?;
        Ok(connection)
    }

    /// Brings the file up to date, under the lock. The transaction that is left open keeps a
    /// writer with an older listing from undoing that before the question is answered.
    fn update(
        &self,
        listing: &[Directory],
        progress: OnProgress,
        start_over: bool,
    ) -> Outcome<Connection> {
        if start_over || !self.path.is_file() {
            self.delete();
            // Created here so that it is private: it holds the notes' text.
            let _ = open_private(&self.path);
        }
        let mut connection = self.open_for_writing()?;
        schema::ensure(&mut connection)?;
        refresh::refresh(&mut connection, listing, self.depth, progress)?;
        connection.execute_batch("BEGIN")?;
        // A transaction takes its lock only with its first read.
        schema::is_ours(&connection)?;
        Ok(connection)
    }

    /// Takes the lock for writing the index. Returns `None` if the index is read-only or the lock's
    /// holder is stuck. A holder that keeps changing the file is building it, and waiting is
    /// quicker than doing the same work.
    fn lock(&self) -> Option<File> {
        let lock = open_private(&self.lock_path).ok()?;
        let state = || fs::metadata(&self.path).ok().map(|file| (file.len(), file.modified().ok()));
        let mut last_state = None;
        let mut since = Instant::now();
        loop {
            match lock.try_lock() {
                Ok(()) => return Some(lock),
                Err(TryLockError::WouldBlock) if since.elapsed() < self.timeout => {
                    thread::sleep(Duration::from_millis(2))
                }
                Err(_) => return None,
            }
            if state() != last_state {
                last_state = state();
                since = Instant::now();
            }
        }
    }

    fn error(&self, failure: &SqlError) -> Error {
        Error::new(
            ErrorKind::Index,
            format!("cannot use the index {}: {failure}", self.path.display()),
        )
        .with_hint("check the disk's space and permissions; deleting the index loses nothing")
    }
}

/// Reads what the watcher needs to know after a refresh.
fn sync_state(connection: &Connection) -> Outcome<IndexState> {
    let has_unfiled = connection.prepare("SELECT 1 FROM notes WHERE unfiled")?.exists([])?;
    Ok(IndexState { generation: schema::generation(connection)?, has_unfiled })
}

/// Whether the file's content is at fault, and not its lock, its permissions or the disk.
pub fn shows_damage(failure: &SqlError) -> bool {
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
