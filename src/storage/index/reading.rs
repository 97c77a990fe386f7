//! Answers a question from the index, which is first brought up to date if need be.

use std::{sync::atomic::Ordering, time::Duration};

use rusqlite::{Connection, ErrorCode, OpenFlags, backup::Backup};

use super::{
    Depth, Index, OnProgress, Outcome, Snapshot, abridged,
    refresh::{self, Digests},
    schema, shows_damage,
};
use crate::{
    base::error::Result,
    storage::vault::{Directory, Vault},
};

impl Index {
    /// Answers `question` from an index that matches the disk. The question is asked again if the
    /// index turns out to be damaged, so it must have no effects.
    pub fn read<T>(
        &self,
        vault: &Vault,
        progress: OnProgress,
        question: impl Fn(&Snapshot) -> Outcome<T>,
    ) -> Result<T> {
        if let Some(answer) = self.ask_if_vouched_for(&question) {
            return Ok(answer);
        }
        self.read_listed(&vault.walk(), progress, question)
    }

    /// Does the same, but an index of up to `most_notes` is asked while the vault is being walked,
    /// and again if the walk shows that it was out of date.
    pub fn read_during_walk<T>(
        &self,
        vault: &Vault,
        progress: OnProgress,
        most_notes: usize,
        question: impl Fn(&Snapshot) -> Outcome<T>,
    ) -> Result<T> {
        if let Some(answer) = self.ask_if_vouched_for(&question) {
            return Ok(answer);
        }
        let (listing, early) = vault.walk_while(|| self.ask_before_listing(most_notes, &question));
        if let Ok(Some((digests, answer))) = early
            && digests.match_listing(&listing)
        {
            return Ok(answer);
        }
        self.read_listed(&listing, progress, question)
    }

    fn ask_if_vouched_for<T>(&self, question: impl Fn(&Snapshot) -> Outcome<T>) -> Option<T> {
        question(&Snapshot::new(self.open_if_vouched_for()?)).ok()
    }

    /// Answers from the index as it is, and gives the digests that a listing must match for the
    /// answer to hold. It waits for nobody, since the usual way comes after it.
    fn ask_before_listing<T>(
        &self,
        most_notes: usize,
        question: impl Fn(&Snapshot) -> Outcome<T>,
    ) -> Outcome<Option<(Digests, T)>> {
        let connection = self.open(OpenFlags::SQLITE_OPEN_READ_ONLY, Duration::ZERO)?;
        match self.begin_reading(&connection)? {
            Some(digests) if digests.are_whole() && schema::notes(&connection)? <= most_notes => {
                Ok(Some((digests, self.ask(connection, question)?)))
            }
            _ => Ok(None),
        }
    }

    /// Answers on this connection, and notes whether it had only the start of some note.
    fn ask<T>(
        &self,
        connection: Connection,
        question: impl Fn(&Snapshot) -> Outcome<T>,
    ) -> Outcome<T> {
        if self.depth == Depth::Abridged && abridged::exists(&connection)? {
            self.met_abridged.store(true, Ordering::Relaxed);
        }
        question(&Snapshot::new(connection))
    }

    /// Answers from an index that holds just the files of this listing.
    pub(super) fn read_listed<T>(
        &self,
        listing: &[Directory],
        progress: OnProgress,
        question: impl Fn(&Snapshot) -> Outcome<T>,
    ) -> Result<T> {
        let ask = |connection| self.ask(connection, &question);
        let mut is_damaged = false;
        match self.open_if_current(listing).and_then(|current| current.map(ask).transpose()) {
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
            let updated = self.update(listing, progress, start_over);
            drop(lock);
            match updated.and_then(ask) {
                Ok(answer) => return Ok(answer),
                Err(failure) => is_damaged = shows_damage(&failure),
            }
        }
        // The file cannot be written, so a copy of it is refreshed, or else an empty database.
        let ask_in_memory = |copy: Outcome<Connection>| {
            let mut connection = copy?;
            schema::ensure(&mut connection)?;
            refresh::refresh(&mut connection, listing, self.depth, progress)?;
            ask(connection)
        };
        ask_in_memory(self.copy_to_memory())
            .or_else(|_| ask_in_memory(Connection::open_in_memory()))
            .map_err(|failure| self.error(&failure))
    }

    /// Answers `question` from the index as it is, without looking at the vault. The result is
    /// `None` if the index is missing, empty or damaged, so that it has to be built first.
    pub fn read_as_last_refreshed<T>(
        &self,
        question: impl Fn(&Snapshot) -> Outcome<T>,
    ) -> Result<Option<T>> {
        let ask = || {
            let connection = self.open_for_reading()?;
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

    /// Opens the index in a transaction that keeps it as it is, if it matches the listing.
    fn open_if_current(&self, listing: &[Directory]) -> Outcome<Option<Connection>> {
        let connection = self.open_for_reading()?;
        let digests = self.begin_reading(&connection)?;
        Ok(digests.is_some_and(|digests| digests.match_listing(listing)).then_some(connection))
    }

    /// Begins a transaction that keeps the index as it is, and returns its digests. The result is
    /// `None` if this reader cannot use the index, whatever the vault holds.
    fn begin_reading(&self, connection: &Connection) -> Outcome<Option<Digests>> {
        connection.execute_batch("BEGIN")?;
        if !schema::is_ours(connection)?
            || (self.depth == Depth::Whole && abridged::exists(connection)?)
        {
            return Ok(None);
        }
        Digests::read(connection).map(Some)
    }

    /// Copies the index into memory, where a caller that may not write the file can refresh it.
    fn copy_to_memory(&self) -> Outcome<Connection> {
        let file = self.open_for_reading()?;
        let mut copy = Connection::open_in_memory()?;
        // A copy that finds the file locked stays empty, and the refresh fills it.
        Backup::new(&file, &mut copy)?.step(-1)?;
        Ok(copy)
    }
}
