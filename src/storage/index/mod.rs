//! The search cache over the vault.
//!
//! Invariant: every row can be made again from the notes, and no answer is given until the rows
//! match the disk. So the file can be deleted, damaged, locked or read-only at any moment.
//!
//! It uses a rollback journal, because a closed WAL file will not open in a read-only sandbox.

#[cfg(target_os = "linux")]
mod barrier;
mod brief;
mod contents;
mod frequencies;
mod postings;
mod refresh;
mod relations;
mod rows;
mod schema;
mod selection;
mod snapshot;
mod terms;
mod triggers;

use std::{
    fs::{self, File, TryLockError},
    path::PathBuf,
    thread,
    time::{Duration, Instant},
};

use rusqlite::{Connection, ErrorCode, OpenFlags, backup::Backup};

#[cfg(target_os = "linux")]
pub use self::barrier::with_address;
pub use self::{
    brief::Tier,
    contents::{Content, section_hashes},
    postings::{Candidate, Posting, expression},
    selection::Selection,
    snapshot::{Record, Snapshot},
};
use crate::{
    base::{
        error::{Error, ErrorKind, Result},
        fs::lock_file,
        text::short_hash,
    },
    config::settings::Settings,
    storage::vault::{Directory, Vault},
};

const TIMEOUT: Duration = Duration::from_millis(1500);
/// How long a reader waits for a commit before it joins the queue of writers.
const READ_TIMEOUT: Duration = Duration::from_millis(200);

/// The watcher's sign to a reader that it is alive and is reading changed files.
pub const WORKING: &str = "working";

pub const WATCH_LOCK: &str = "lock";

/// The index as the watcher has left it.
pub struct Synced {
    pub generation: i64,
    pub has_unfiled: bool,
}

/// Told how many of the changed files have been read, and how many there are.
pub type Progress<'a> = &'a dyn Fn(usize, usize);
pub type Failure = rusqlite::Error;
pub type Outcome<T> = std::result::Result<T, Failure>;

pub struct Index {
    pub path: PathBuf,
    lock_path: PathBuf,
    /// How long to wait for a process that holds the index and shows no progress.
    pub timeout: Duration,
    /// Where a watcher keeps its lock and its socket.
    pub watch_folder: PathBuf,
    /// Differs between two programs that would not fill the same index with the same rows.
    pub identity: String,
    /// False in the watcher itself.
    pub asks_watcher: bool,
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
        }
    }

    /// Answers `question` from an index that matches the disk. The question is asked again if the
    /// index turns out to be damaged, so it must have no effects.
    pub fn read<T>(
        &self,
        vault: &Vault,
        progress: Progress,
        question: impl Fn(&Snapshot) -> Outcome<T>,
    ) -> Result<T> {
        let ask = |connection: Connection| question(&Snapshot::new(connection));
        if let Some(Ok(answer)) = self.open_if_vouched_for().map(ask) {
            return Ok(answer);
        }
        let listing = vault.walk();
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

    /// Answers `question` from the index as it is, without looking at the vault. The result is
    /// `None` if the index is missing, empty or damaged, so that it has to be built first.
    pub fn read_as_last_refreshed<T>(
        &self,
        question: impl Fn(&Snapshot) -> Outcome<T>,
    ) -> Result<Option<T>> {
        let ask = || {
            let connection = self.open(OpenFlags::SQLITE_OPEN_READ_ONLY, READ_TIMEOUT)?;
            connection.execute_batch("BEGIN")?;
            if !schema::is_filled(&connection)? {
                return Ok(None);
            }
            question(&Snapshot::new(connection)).map(Some)
        };
        match ask() {
            Err(failure) if failure.sqlite_error_code() == Some(ErrorCode::DatabaseBusy) => {
                Err(self.error(&failure))
            }
            answer => Ok(answer.unwrap_or(None)),
        }
    }

    /// Makes the index anew from every note.
    pub fn rebuild(&self, vault: &Vault, progress: Progress) -> Result<()> {
        lock_file(&self.lock_path).map_err(|cause| Error::io("write", &self.path, &cause))?;
        let _lock = self.lock().ok_or_else(|| {
            Error::new(ErrorKind::Busy, "another mam is holding the index").with_hint("try again")
        })?;
        self.update(&vault.walk(), progress, true).map(drop).map_err(|failure| self.error(&failure))
    }

    /// For the watcher: brings the file into line with a whole listing.
    pub fn sync(&self, listing: &[Directory], progress: Progress) -> Result<Synced> {
        let _lock = self.lock().ok_or_else(|| {
            Error::new(ErrorKind::Busy, "the index is read-only, or another mam is holding it")
        })?;
        let update = |start_over| {
            self.update(listing, progress, start_over).and_then(|connection| synced(&connection))
        };
        update(false)
            .or_else(|failure| if shows_damage(&failure) { update(true) } else { Err(failure) })
            .map_err(|failure| self.error(&failure))
    }

    /// For the watcher: reads a few changed files into an index that still has this generation.
    pub fn sync_files(
        &self,
        changes: &[(Directory, Vec<String>)],
        generation: i64,
    ) -> Option<Synced> {
        let _lock = self.lock()?;
        let connection = self
            .open_for_writing()
            .ok()
            .filter(|connection| schema::generation(connection) == Ok(generation))?;
        refresh::refresh_files(&connection, changes).and_then(|()| synced(&connection)).ok()
    }

    /// Reads the files of a change that was just made, unless a watcher will. If that cannot be
    /// done now, the next reader sees to it.
    pub fn follow(&self, changes: &[(Directory, Vec<String>)]) {
        if !changes.is_empty() && !self.is_watched() {
            self.generation().and_then(|generation| self.sync_files(changes, generation));
        }
    }

    /// A watcher holds its lock for as long as it runs.
    pub fn is_watched(&self) -> bool {
        File::open(self.watch_folder.join(WATCH_LOCK))
            .is_ok_and(|lock| lock.try_lock_shared().is_err())
    }

    pub fn generation(&self) -> Option<i64> {
        schema::generation(&self.open(OpenFlags::SQLITE_OPEN_READ_ONLY, READ_TIMEOUT).ok()?).ok()
    }

    pub fn is_vouched_for(&self) -> bool {
        self.open_if_vouched_for().is_some()
    }

    /// The index, inside a transaction that keeps it as it is, if a watcher says that it is
    /// current.
    #[cfg(target_os = "linux")]
    fn open_if_vouched_for(&self) -> Option<Connection> {
        let watcher = self.asks_watcher.then(|| barrier::connect(&self.watch_folder))??;
        let connection = self.open(OpenFlags::SQLITE_OPEN_READ_ONLY, READ_TIMEOUT).ok()?;
        let vouched =
            barrier::ask(&watcher, &self.identity, schema::generation(&connection).ok()?)?;
        connection.execute_batch("BEGIN").ok()?;
        (schema::generation(&connection) == Ok(vouched)).then_some(connection)
    }

    #[cfg(not(target_os = "linux"))]
    fn open_if_vouched_for(&self) -> Option<Connection> {
        None
    }

    fn open_for_writing(&self) -> Outcome<Connection> {
        let connection = self.open(OpenFlags::SQLITE_OPEN_READ_WRITE, self.timeout)?;
        connection.execute_batch("PRAGMA synchronous = NORMAL; PRAGMA cache_size = -32000")?;
        Ok(connection)
    }

    /// Deletes the index, wherever it is kept, and those of earlier formats.
    pub fn delete(&self) {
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
        lock_file(&self.lock_path).and_then(|_| lock_file(&self.path)).is_ok()
    }

    fn open(&self, flags: OpenFlags, timeout: Duration) -> Outcome<Connection> {
        // Opening a FIFO would never return.
        if !self.path.is_file() {
            return Err(Failure::InvalidPath(self.path.clone()));
        }
        let connection =
            Connection::open_with_flags(&self.path, flags | OpenFlags::SQLITE_OPEN_NO_MUTEX)?;
        connection.busy_timeout(timeout.min(self.timeout))?;
        Ok(connection)
    }

    /// The index, inside a transaction that keeps it as it is, if it matches the listing.
    fn open_if_current(&self, listing: &[Directory]) -> Outcome<Option<Connection>> {
        let connection = self.open(OpenFlags::SQLITE_OPEN_READ_ONLY, READ_TIMEOUT)?;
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
        let mut connection = self.open_for_writing()?;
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
                Err(TryLockError::WouldBlock) if since.elapsed() < self.timeout => {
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
        let file = self.open(OpenFlags::SQLITE_OPEN_READ_ONLY, READ_TIMEOUT)?;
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

fn synced(connection: &Connection) -> Outcome<Synced> {
    let has_unfiled = connection.prepare("SELECT 1 FROM notes WHERE unfiled")?.exists([])?;
    Ok(Synced { generation: schema::generation(connection)?, has_unfiled })
}

/// Whether the file's content is at fault, and not its lock, its permissions or the disk.
pub fn shows_damage(failure: &Failure) -> bool {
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
