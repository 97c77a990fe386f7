//! The index of a checkout that has notes of its own, which holds those and the vault's.
//!
//! Each such checkout has its own file, so no query can meet another checkout's notes, and worktrees
//! do not slow each other. The vault's own index never holds a repository's note.

use std::{
    fs,
    path::{Path, PathBuf},
};

use rusqlite::{Connection, backup::Backup, params};

use super::{Index, OnProgress, Outcome, Snapshot, refresh, schema};
use crate::{
    base::{
        error::Result,
        fs::{create_private_dir, open_private, read_file},
        text::short_hash,
    },
    storage::{
        team::TeamFolder,
        vault::{Directory, Vault, label},
    },
};

/// The file beside a checkout's index that lists the roots which it is for, one on each line.
const ROOTS: &str = "roots";

/// The vault's index, together with the one for some repositories.
pub struct CheckoutIndex<'a> {
    of_vault: &'a Index,
    own: Index,
    folder: PathBuf,
    repositories: &'a [TeamFolder],
}

/// The state of the vault's index at some moment.
#[derive(Clone, Copy, PartialEq)]
struct VaultState {
    /// When its file was last written.
    stamp: Option<i64>,
    /// Its generation, if a watcher says that this is current.
    generation: Option<i64>,
}

impl Index {
    /// Returns the index that also holds the notes of these repositories.
    pub fn with<'a>(&'a self, repositories: &'a [TeamFolder]) -> CheckoutIndex<'a> {
        let readers: String = repositories.iter().map(TeamFolder::reader_key).collect();
        let folder = self.checkouts_folder().join(short_hash(readers.as_bytes(), 16));
        let path = folder.join(format!("index-v{}.sqlite3", schema::VERSION));
        let own = Self { lock_path: path.with_extension("lock"), path, ..self.clone() };
        CheckoutIndex { of_vault: self, own, folder, repositories }
    }

    /// Deletes the index of each checkout that is gone.
    pub fn delete_those_of_lost_checkouts(&self) {
        for entry in fs::read_dir(self.checkouts_folder()).into_iter().flatten().flatten() {
            let roots = read_file(&entry.path().join(ROOTS)).unwrap_or_default();
            let is_lost = |root: &str| !Path::new(root).join(".git").exists();
            if String::from_utf8_lossy(&roots).lines().any(is_lost) {
                let _ = fs::remove_dir_all(entry.path());
            }
        }
    }

    pub(super) fn checkouts_folder(&self) -> PathBuf {
        self.path.with_extension("checkouts")
    }

    fn file_stamp(&self) -> Option<i64> {
        let Ok(written) = self.path.metadata().and_then(|file| file.modified()) else {
            return Some(0);
        };
        i64::try_from(written.duration_since(std::time::UNIX_EPOCH).ok()?.as_nanos()).ok()
    }
}

impl CheckoutIndex<'_> {
    /// Does what [`Index::read`] does.
    pub fn read<T>(
        &self,
        vault: &Vault,
        progress: OnProgress,
        question: impl Fn(&Snapshot) -> Outcome<T>,
    ) -> Result<T> {
        if !self.own.path.exists() {
            self.start_from_the_vaults();
        }
        let mut listing: Vec<Directory> =
            self.repositories.iter().flat_map(|team| team.listing(&self.folder)).collect();
        let vouched = self.of_vault.open_if_vouched_for();
        let vault_now = VaultState {
            stamp: self.of_vault.file_stamp(),
            generation: vouched.and_then(|connection| schema::generation(&connection).ok()),
        };
        if vault_now.generation.is_some()
            && let Ok(Some(answer)) = self.ask_if_current(vault_now, &listing, &question)
        {
            return Ok(answer);
        }
        listing.extend(vault.walk());
        let (answer, vault_then) = self.own.read_listed(&listing, progress, |snapshot| {
            Ok((question(snapshot)?, last_seen(&snapshot.connection)?))
        })?;
        if vault_then != vault_now {
            // If that fails, the next call walks again.
            let _ = self.record_seen(vault_now, &listing);
        }
        Ok(answer)
    }

    /// Does what [`Index::read_as_last_refreshed`] does. The result is also `None` if the vault's
    /// index has learned of something since this one was refreshed.
    pub fn read_as_last_refreshed<T>(
        &self,
        question: impl Fn(&Snapshot) -> Outcome<T>,
    ) -> Result<Option<T>> {
        let stamp = self.of_vault.file_stamp();
        let answer = self.own.read_as_last_refreshed(|snapshot| {
            let is_recent = last_seen(&snapshot.connection)?.stamp == stamp;
            if is_recent { question(snapshot).map(Some) } else { Ok(None) }
        })?;
        Ok(answer.flatten())
    }

    /// Makes the next call refresh the index, even if that is for a tool call.
    pub fn mark_outdated(&self) {
        if let Ok(connection) = self.own.open_for_writing() {
            let _ = connection.execute("UPDATE totals SET vault_stamp = NULL", []);
        }
    }

    /// Answers without a walk of the vault, if that and the repositories are as they were.
    fn ask_if_current<T>(
        &self,
        vault_now: VaultState,
        of_repositories: &[Directory],
        question: impl Fn(&Snapshot) -> Outcome<T>,
    ) -> Outcome<Option<T>> {
        let connection = self.own.open_for_reading()?;
        connection.execute_batch("BEGIN")?;
        if last_seen(&connection)? != vault_now
            || !refresh::are_repositories_current(&connection, of_repositories)?
        {
            return Ok(None);
        }
        question(&Snapshot::new(connection)).map(Some)
    }

    /// Stores the state that the vault's index had before the `listing` was made, unless another
    /// process has changed this index since.
    fn record_seen(&self, state: VaultState, listing: &[Directory]) -> Outcome<()> {
        let connection = self.own.open_for_writing()?;
        connection.execute_batch("BEGIN IMMEDIATE")?;
        let generation =
            if refresh::is_current(&connection, listing)? { state.generation } else { None };
        connection.execute(
            "UPDATE totals SET vault_stamp = ?, vault_generation = ?",
            params![state.stamp, generation],
        )?;
        connection.execute_batch("COMMIT")
    }

    /// Makes the index as a copy of the vault's, so that only the repositories are left to read. If
    /// that fails, it is built from the files.
    fn start_from_the_vaults(&self) {
        self.of_vault.delete_those_of_lost_checkouts();
        let roots: String =
            self.repositories.iter().map(|team| label(&team.checkout.root) + "\n").collect();
        let is_ready = create_private_dir(&self.folder)
            .and_then(|()| fs::write(self.folder.join(ROOTS), roots))
            .is_ok();
        if is_ready
            && let Some(_lock) = self.own.lock()
            && !self.own.path.exists()
            && let Ok(source) = self.of_vault.open_for_reading()
            && open_private(&self.own.path).map(drop).is_ok()
            && let Ok(mut copy) = self.own.open_for_writing()
        {
            let _ = Backup::new(&source, &mut copy).and_then(|backup| backup.step(-1));
        }
    }
}

fn last_seen(connection: &Connection) -> Outcome<VaultState> {
    connection.query_row("SELECT vault_stamp, vault_generation FROM totals", [], |row| {
        Ok(VaultState { stamp: row.get(0)?, generation: row.get(1)? })
    })
}
