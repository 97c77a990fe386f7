//! The record of every change set: the backup of what it replaced, and the means to finish it.
//!
//! A record is one line of JSON, then each file's bytes before and after, in order. It is called
//! `pending` while its changes are being made, and `ID.change` from then on.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};

use super::{
    Vault, atomic,
    change::{Change, ChangeSet, Version},
    names_in,
};
use crate::{
    clock::Moment,
    error::{IoContext, Result},
    note::{NotePath, Problem},
    text::short_hash,
};

#[derive(Serialize, Deserialize)]
struct Summary {
    format: u32,
    /// Sorts in the order of time.
    id: String,
    time: String,
    action: String,
    changes: Vec<Step>,
}

#[derive(Serialize, Deserialize)]
struct Step {
    before: Option<Stored>,
    after: Option<Stored>,
    follows: bool,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    path: NotePath,
    length: usize,
    hash: String,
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
        let stored = |version: &Option<Version>| {
            let Version { path, bytes } = version.as_ref()?;
            Some(Stored { path: path.clone(), length: bytes.len(), hash: short_hash(bytes, 32) })
        };
        let step = |change: &Change| Step {
            before: stored(&change.before),
            after: stored(&change.after),
            follows: change.follows,
        };
        let time = now.date_time();
        let digits: String = time.chars().filter(char::is_ascii_digit).take(17).collect();
        let id = format!("{digits}-{}", crate::text::random_hex());
        let summary = Summary {
            format: 1,
            id: id.clone(),
            time,
            action: set.action.clone(),
            changes: set.changes.iter().map(step).collect(),
        };
        let path = self.pending_path();
        let write = || {
            let mut record = serde_json::to_vec(&summary)?;
            record.push(b'\n');
            set.changes
                .iter()
                .flat_map(Change::versions)
                .for_each(|version| record.extend(&version.bytes));
            atomic::create_private_dir(&self.0)?;
            atomic::stage(&path, &record, |staged| {
                #[cfg(unix)]
                fs::set_permissions(staged, std::os::unix::fs::PermissionsExt::from_mode(0o600))?;
                fs::rename(staged, &path)
            })
        };
        write().inspect_err(|_| self.abandon()).or_cannot("write", &path)?;
        Ok(id)
    }

    /// The change set that a writer was stopped in. A damaged record comes back with no changes.
    pub fn pending(&self) -> Result<Option<(String, ChangeSet)>> {
        let path = self.pending_path();
        match fs::read(&path) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(None),
            record => {
                let record = record.or_cannot("read", &path)?;
                let damaged =
                    || (format!("damaged-{}", short_hash(&record, 8)), ChangeSet::default());
                Ok(Some(decode(&record).unwrap_or_else(damaged)))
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
        let (from, to) = (self.pending_path(), self.0.join(format!("{id}.change")));
        atomic::checkpoint().and_then(|()| fs::rename(from, &to)).or_cannot("write", &to)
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

fn decode(record: &[u8]) -> Option<(String, ChangeSet)> {
    let (line, mut rest) = record.split_at(record.iter().position(|byte| *byte == b'\n')? + 1);
    let summary: Summary = serde_json::from_slice(line).ok()?;
    let mut take = |stored: Option<Stored>| match stored {
        None => Some(None),
        Some(Stored { path, length, hash }) => {
            let bytes = rest.split_off(..length)?;
            (short_hash(bytes, 32) == hash).then(|| Some(Version { path, bytes: bytes.to_vec() }))
        }
    };
    let changes = summary.changes.into_iter().map(|step| {
        Some(Change { before: take(step.before)?, after: take(step.after)?, follows: step.follows })
    });
    Some((
        summary.id,
        ChangeSet { action: summary.action, changes: changes.collect::<Option<_>>()? },
    ))
}
