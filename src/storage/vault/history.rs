//! The record of every change set: the backup of what it replaced, and the means to finish it.
//!
//! A record is called `pending` while its changes are being made, and `ID.change` from then on.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};

pub use super::record::Entry;
use super::{
    Vault,
    change::ChangeSet,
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

/// What the records add up to, so that a write need not list them. It can be lost.
#[derive(Default, Serialize, Deserialize)]
struct Ledger {
    /// The numbers at the start of the first and the last id.
    oldest: u64,
    newest: u64,
    bytes: u64,
}

pub struct History(PathBuf);

impl History {
    pub fn of(vault: &Vault) -> Self {
        Self(vault.state.join("history"))
    }

    fn pending_path(&self) -> PathBuf {
        self.0.join("pending")
    }

    /// Records a change set before any of it is done, and returns its id.
    pub fn begin(&self, set: &ChangeSet, now: Moment) -> Result<String> {
        let mut ledger = self.ledger();
        // Two in one millisecond, or a clock that was put back, must not change their order.
        ledger.newest = number(&now.date_time()).max(ledger.newest + 1);
        let id = format!("{}-{}", ledger.newest, random_hex());
        let record = encode(&id, &now.date_time(), set);
        self.write(&self.pending_path(), &record).inspect_err(|_| self.abandon())?;
        ledger.bytes += record.len() as u64;
        self.save(&ledger);
        Ok(id)
    }

    fn write(&self, path: &Path, record: &[u8]) -> Result<()> {
        let publish = |staged: &Path| {
            #[cfg(unix)]
            fs::set_permissions(staged, std::os::unix::fs::PermissionsExt::from_mode(0o600))?;
            atomic::rename(staged, path)
        };
        atomic::create_private_dir(&self.0)
            .and_then(|()| atomic::stage(path, record, publish))
            .or_cannot("write", path)
    }

    fn ledger(&self) -> Ledger {
        let stored = read_file(&self.0.join("ledger"))
            .ok()
            .and_then(|bytes| serde_json::from_slice(&bytes).ok());
        stored.unwrap_or_else(|| Ledger {
            newest: self.ids().last().map_or(0, |id| number(id)),
            ..Ledger::default()
        })
    }

    fn save(&self, ledger: &Ledger) {
        let bytes = serde_json::to_vec(ledger).unwrap_or_default();
        let _ = atomic::lock_file(&self.0.join("ledger")).and_then(|mut file| {
            file.set_len(0).and_then(|()| io::Write::write_all(&mut file, &bytes))
        });
    }

    /// The ids of the finished records, oldest first.
    pub fn ids(&self) -> Vec<String> {
        let ids = names_in(&self.0)
            .into_iter()
            .filter_map(|name| Some(name.strip_suffix(".change")?.to_owned()));
        ids.filter(|id| !id.starts_with("damaged")).collect()
    }

    fn path(&self, id: &str) -> PathBuf {
        self.0.join(format!("{id}.change"))
    }

    /// The records that can be read, newest first.
    pub fn entries(&self) -> impl Iterator<Item = Entry> {
        self.ids().into_iter().rev().filter_map(|id| decode(&fs::read(self.path(&id)).ok()?))
    }

    /// Drops the oldest records until the rest are within the settings. The latest always stays, as
    /// it is the backup of what was just changed.
    pub fn prune(&self, now: Moment, settings: &Settings) {
        let (ledger, cutoff) =
            (self.ledger(), number(&now.plus_days(-(settings.history_days as i64)).date_time()));
        let most_bytes = settings.history_megabytes as u64 * 1_000_000;
        if ledger.oldest >= cutoff && ledger.bytes <= most_bytes {
            return;
        }
        let (mut kept, mut is_full) = (Ledger { bytes: 0, ..ledger }, false);
        for (age, id) in self.ids().iter().rev().enumerate() {
            let size = self.path(id).metadata().map_or(0, |file| file.len());
            // A little room is left, or every later write would list them all again.
            is_full |= age > 0 && (number(id) < cutoff || kept.bytes + size > most_bytes / 10 * 9);
            if is_full {
                let _ = fs::remove_file(self.path(id));
            } else {
                (kept.oldest, kept.bytes) = (number(id), kept.bytes + size);
            }
        }
        self.save(&kept);
    }

    /// Lets `revise` change each record, saying whether it did. A record that is left without
    /// changes goes, and so does one that is damaged, as nobody can tell what it holds.
    pub fn rewrite(&self, mut revise: impl FnMut(&mut ChangeSet) -> bool) -> Result<()> {
        for path in
            names_in(&self.0).iter().filter(|name| *name != "ledger").map(|name| self.0.join(name))
        {
            let is_kept = match decode(&fs::read(&path).or_cannot("read", &path)?) {
                Some(Entry { id, time, mut set }) if !set.changes.is_empty() => {
                    let is_revised = revise(&mut set);
                    if is_revised && !set.changes.is_empty() {
                        self.write(&path, &encode(&id, &time, &set))?;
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

    /// Records that something was done of which nothing is kept.
    pub fn mark(&self, set: &ChangeSet, now: Moment) -> Result<()> {
        self.finish(&self.begin(set, now)?, &[])
    }

    /// The change set that a writer was stopped in. A damaged record comes back empty.
    pub fn pending(&self) -> Result<Option<(String, ChangeSet)>> {
        let path = self.pending_path();
        match fs::read(&path) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(None),
            record => {
                let record = record.or_cannot("read", &path)?;
                let damaged =
                    || (format!("damaged-{}", short_hash(&record, 8)), ChangeSet::default());
                Ok(Some(decode(&record).map_or_else(damaged, |entry| (entry.id, entry.set))))
            }
        }
    }

    /// Closes the pending record, and keeps what could not be done for `doctor`.
    pub fn finish(&self, id: &str, left_undone: &[String]) -> Result<()> {
        if !left_undone.is_empty() {
            atomic::replace_file(
                &self.0.join(format!("{id}.unfinished")),
                left_undone.join("\n").as_bytes(),
            )?;
        }
        let (from, to) = (self.pending_path(), self.path(id));
        atomic::checkpoint().and_then(|()| atomic::rename(&from, &to)).or_cannot("write", &to)
    }

    /// Drops the pending record of a change set of which nothing was done.
    pub fn abandon(&self) {
        let _ = fs::remove_file(self.pending_path());
    }
}

impl Vault {
    pub(super) fn has_history(&self) -> bool {
        History::of(self).0.exists()
    }

    pub fn has_pending_change(&self) -> bool {
        History::of(self).pending_path().exists()
    }

    /// The change sets that were cut short.
    pub fn unfinished_changes(&self) -> Vec<Problem> {
        let history = History::of(self);
        let report = |path: &Path| {
            let message = fs::read_to_string(path).unwrap_or_default().replace('\n', "; ");
            Problem::warning(
                message,
                "check those notes, repeat the command if need be, then delete this file",
            )
            .in_file(path.display())
        };
        let reports = names_in(&history.0).into_iter().filter(|name| name.ends_with(".unfinished"));
        let mut problems: Vec<Problem> =
            reports.map(|name| report(&history.0.join(name))).collect();
        if self.has_pending_change() {
            problems.push(Problem::warning(
                "a change was interrupted, or is being made now",
                "run `mam recover` to finish it",
            ));
        }
        problems
    }
}

/// The first 17 digits of a time or an id, which run from its year to its millisecond.
fn number(text: &str) -> u64 {
    text.chars().filter(char::is_ascii_digit).take(17).collect::<String>().parse().unwrap_or(0)
}
