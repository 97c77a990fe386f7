//! The record of every change set: the backup of what it replaced, and the means to finish it.
//!
//! A record is called `pending` while its changes are being made, and `ID.change` from then on.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};

pub use super::record::HistoryEntry;
use super::{
    Vault,
    change::{ChangeSet, Loader},
    names_in,
    record::{decode, encode},
};
use crate::{
    base::{
        clock::Moment,
        error::{IoContext, Result},
        fs::{atomic, read_file},
        text::{random_hex, short_hash},
    },
    config::settings::Settings,
    domain::note::Problem,
};

/// What the records add up to, so that a write need not list them. Losing it does no harm.
#[derive(Default, Serialize, Deserialize)]
struct Ledger {
    /// The numbers at the start of the first and the last id.
    oldest: u64,
    newest: u64,
    bytes: u64,
}

/// The folder that holds a vault's records.
pub struct History(PathBuf);

impl History {
    pub fn of(vault: &Vault) -> Self {
        Self::in_state(&vault.state)
    }

    /// Names the history in a vault's state folder.
    pub fn in_state(state: &Path) -> Self {
        Self(state.join("history"))
    }

    fn pending_path(&self) -> PathBuf {
        self.0.join("pending")
    }

    /// Records a change set before any of it is done, and returns its id.
    pub fn begin(&self, set: &ChangeSet, loader: Option<Loader>, now: Moment) -> Result<String> {
        let mut ledger = self.ledger();
        // Two in one millisecond, or a clock that was put back, must not change their order.
        ledger.newest = time_number(&now.date_time()).max(ledger.newest + 1);
        let id = format!("{}-{}", ledger.newest, random_hex());
        let path = self.pending_path();
        if let Err(error) =
            self.write(&path, |file| encode(file, &id, &now.date_time(), set, loader))
        {
            self.abandon();
            return Err(error);
        }
        ledger.bytes += path.metadata().map_or(0, |file| file.len());
        self.save_ledger(&ledger);
        Ok(id)
    }

    /// Writes a record atomically, so that only its owner can read it.
    fn write(&self, path: &Path, fill: impl FnOnce(&File) -> io::Result<()>) -> Result<()> {
        let publish = |staged: &Path| {
            #[cfg(unix)]
            fs::set_permissions(staged, std::os::unix::fs::PermissionsExt::from_mode(0o600))?;
            atomic::rename(staged, path)
        };
        atomic::create_private_dir(&self.0)
            .and_then(|()| atomic::stage_with(path, fill, publish))
            .or_cannot("write", path)
    }

    /// Reads the ledger. If it is lost, the one that stands in for it makes the next prune count
    /// again.
    fn ledger(&self) -> Ledger {
        let stored = read_file(&self.0.join("ledger"))
            .ok()
            .and_then(|bytes| serde_json::from_slice(&bytes).ok());
        stored.unwrap_or_else(|| Ledger {
            newest: self.ids().last().map_or(0, |id| time_number(id)),
            ..Ledger::default()
        })
    }

    fn save_ledger(&self, ledger: &Ledger) {
        let bytes = serde_json::to_vec(ledger).unwrap_or_default();
        if let Ok(mut file) = atomic::open_private(&self.0.join("ledger"))
            && file.set_len(0).is_ok()
        {
            let _ = file.write_all(&bytes);
        }
    }

    /// Returns the ids of the finished records, oldest first.
    pub fn ids(&self) -> Vec<String> {
        let ids = names_in(&self.0)
            .into_iter()
            .filter_map(|name| Some(name.strip_suffix(".change")?.to_owned()));
        ids.filter(|id| !id.starts_with("damaged")).collect()
    }

    fn path(&self, id: &str) -> PathBuf {
        self.0.join(format!("{id}.change"))
    }

    /// Returns the records that can be read, newest first.
    pub fn entries(&self) -> impl Iterator<Item = HistoryEntry> {
        self.ids().into_iter().rev().filter_map(|id| decode(&fs::read(self.path(&id)).ok()?))
    }

    /// Drops the oldest records until the rest are within the settings. The latest always stays, as
    /// it is the backup of what was just changed.
    pub fn prune(&self, now: Moment, settings: &Settings) {
        let ledger = self.ledger();
        let cutoff = time_number(&now.plus_days(-(settings.history_days as i64)).date_time());
        let most_bytes = settings.history_megabytes as u64 * 1_000_000;
        if ledger.oldest >= cutoff && ledger.bytes <= most_bytes {
            return;
        }
        let mut kept = Ledger { bytes: 0, ..ledger };
        let mut is_full = false;
        for (age, id) in self.ids().iter().rev().enumerate() {
            let size = self.path(id).metadata().map_or(0, |file| file.len());
            // A little room is left, or every later write would list them all again.
            is_full |=
                age > 0 && (time_number(id) < cutoff || kept.bytes + size > most_bytes / 10 * 9);
            if is_full {
                let _ = fs::remove_file(self.path(id));
            } else {
                kept.oldest = time_number(id);
                kept.bytes += size;
            }
        }
        self.save_ledger(&kept);
    }

    /// Lets `revise` change each record; it returns whether it did. A record that is left without
    /// changes is deleted, and so is one that is damaged, as nobody can tell what it holds.
    pub fn rewrite(&self, mut revise: impl FnMut(&mut ChangeSet) -> bool) -> Result<()> {
        for name in names_in(&self.0) {
            if name == "ledger" {
                continue;
            }
            let path = self.0.join(name);
            let is_kept = match decode(&fs::read(&path).or_cannot("read", &path)?) {
                Some(HistoryEntry { id, time, mut set }) if !set.changes.is_empty() => {
                    let is_revised = revise(&mut set);
                    if is_revised && !set.changes.is_empty() {
                        self.write(&path, |file| encode(file, &id, &time, &set, None))?;
                    }
                    !set.changes.is_empty()
                }
                entry => entry.is_some(),
            };
            if !is_kept {
                fs::remove_file(&path).or_cannot("remove", &path)?;
            }
        }
        Ok(())
    }

    /// Adds a finished record without changing any file. A purge uses it to note that it was made.
    pub fn mark(&self, set: &ChangeSet, now: Moment) -> Result<()> {
        self.finish(&self.begin(set, None, now)?, &[])
    }

    /// Returns the change set that a writer was stopped in. A damaged record comes back empty.
    pub fn pending(&self) -> Result<Option<HistoryEntry>> {
        let path = self.pending_path();
        let record = match fs::read(&path) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(None),
            record => record.or_cannot("read", &path)?,
        };
        Ok(Some(decode(&record).unwrap_or_else(|| HistoryEntry {
            id: format!("damaged-{}", short_hash(&record, 8)),
            time: String::new(),
            set: ChangeSet::default(),
        })))
    }

    /// Replaces the pending record by one of the changes that were really made.
    pub fn correct_pending(&self, id: &str, time: &str, set: &ChangeSet) -> Result<()> {
        self.write(&self.pending_path(), |file| encode(file, id, time, set, None))
    }

    /// Closes the pending record, and keeps what could not be done for `doctor`.
    pub fn finish(&self, id: &str, left_undone: &[String]) -> Result<()> {
        if !left_undone.is_empty() {
            atomic::replace_file(
                &self.0.join(format!("{id}.unfinished")),
                left_undone.join("\n").as_bytes(),
            )?;
        }
        let from = self.pending_path();
        let to = self.path(id);
        atomic::checkpoint().and_then(|()| atomic::rename(&from, &to)).or_cannot("write", &to)
    }

    /// Drops what was kept for `doctor` about a change set that was not finished.
    pub fn drop_warning(&self, id: &str) {
        let _ = fs::remove_file(self.0.join(format!("{id}.unfinished")));
    }

    /// Drops the pending record of a change set of which nothing was done.
    pub fn abandon(&self) {
        let _ = fs::remove_file(self.pending_path());
    }
}

impl Vault {
    /// Whether a change has ever been made to this vault from this machine.
    pub(super) fn has_history(&self) -> bool {
        History::of(self).0.exists()
    }

    /// Whether a change set is being made now, or was interrupted.
    pub fn has_pending_change(&self) -> bool {
        History::of(self).pending_path().exists()
    }

    /// Returns a problem for each change set that was cut short.
    pub fn unfinished_changes(&self) -> Vec<Problem> {
        let history = History::of(self);
        let mut problems = Vec::new();
        for name in names_in(&history.0) {
            if name.ends_with(".unfinished") {
                let path = history.0.join(name);
                let message = fs::read_to_string(&path).unwrap_or_default().replace('\n', "; ");
                let fix = "check those notes, repeat the command if need be, then delete this file";
                problems.push(Problem::warning(message, fix).in_file(path.display()));
            }
        }
        if self.has_pending_change() {
            problems.push(Problem::warning(
                "a change was interrupted, or is being made now",
                "run `mam recover` to finish it",
            ));
        }
        problems
    }
}

/// Returns the first 17 digits of a time or an id, which run from its year to its millisecond.
fn time_number(text: &str) -> u64 {
    text.chars().filter(char::is_ascii_digit).take(17).collect::<String>().parse().unwrap_or(0)
}
