//! Carries the memory folders between machines, through a Git remote.
//!
//! A sync fetches, merges into the vault in one change set, and pushes the result as one commit on
//! top of what it fetched. Git only stores and carries; the merging is ours. Invariant: a file is
//! deleted on one side only if a commit that both sides had shows that the other side deleted it.

mod check;
mod git;
mod lines;
mod merge;
mod note;
mod record;
mod remote;
mod spare;
mod timer;

use std::collections::{BTreeSet, HashSet};

use serde::Serialize;

use self::{
    git::Git,
    merge::Merged,
    record::Record,
    remote::{Remote, Versions},
};
pub use self::{merge::Clash, record::SyncState};
pub(crate) use self::{record::state, timer::Timer};
use super::{
    files::{Files, Listing},
    pairs::{File, pair},
};
use crate::{
    base::{
        error::{Error, ErrorKind, IoContext, Result, printable},
        fs::lock_file,
    },
    storage::store::Store,
};

/// How often to start again because another machine pushed first.
const ROUNDS: usize = 8;

/// How to sync.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Syncing {
    /// A Git address or an absolute path, if not the `sync_remote` setting.
    pub remote: Option<String>,
    /// Whether to join as a new machine does: each side gets what it lacks, and nothing is deleted.
    pub rejoin: bool,
    /// Whether to go on although most of the memory has been deleted here.
    pub allow_deletions: bool,
    /// Whether to push what looks like a secret.
    pub allow_secrets: bool,
    /// Whether Git must not ask for a password.
    pub unattended: bool,
}

/// What a sync did.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Synced {
    /// The remote's address, without credentials.
    pub remote: String,
    /// The files that changed here.
    pub received: Vec<String>,
    /// The files that changed on the remote.
    pub sent: Vec<String>,
    /// The notes of which two versions were kept.
    pub clashes: Vec<Clash>,
    /// The notes that are candidates again, as their text changed while they were being confirmed.
    pub unconfirmed: Vec<String>,
}

pub fn sync(store: &Store, request: &Syncing) -> Result<Synced> {
    super::require_whole_vault(store)?;
    let url = request.remote.as_ref().or(store.settings.sync_remote.as_ref()).ok_or_else(|| {
        Error::invalid("no remote is set").with_hint(
            "create an empty private Git repository, and run `mam sync --remote ADDRESS`",
        )
    })?;
    // Whatever the remote holds becomes memory, so choosing one is as much as confirming.
    if Some(url) != store.settings.sync_remote.as_ref() {
        store.require_consent()?;
    }
    store.vault.check()?;
    let folder = record::folder(store);
    let lock = lock_file(&folder.join("lock")).or_cannot("write in", &folder)?;
    lock.try_lock().map_err(|_| {
        Error::new(ErrorKind::Busy, "another sync is running")
            .with_hint("let it finish, and try again")
    })?;

    let mut run = Run {
        store,
        request,
        record: Record::load(store),
        report: Synced { remote: printable(url), ..Synced::default() },
    };
    let outcome = Git::open(folder.join("repository.git"), request.unattended)
        .and_then(|git| run.until_pushed(&git, url));
    run.record.finish(store, &outcome)?;
    outcome.map(|()| run.report)
}

struct Run<'a> {
    store: &'a Store,
    request: &'a Syncing,
    record: Record,
    report: Synced,
}

impl Run<'_> {
    fn until_pushed(&mut self, git: &Git, url: &str) -> Result<()> {
        let mut remote = Remote::fetch(git, url, self.request.rejoin)?;
        let mut rounds = 1;
        loop {
            let versions = remote.versions()?;
            let (ours, unsent) = self.receive(git, &remote, &versions)?;
            remote.mark_merged()?;
            self.record.remote_has(&versions.theirs);
            if unsent.is_empty() {
                return Ok(());
            }
            if !self.request.allow_secrets {
                check::no_new_secret(&ours, &versions.theirs, &unsent)?;
            }
            let Err(refusal) = remote.push(&versions, &ours, &unsent, self.store.clock.now())?
            else {
                self.record.remote_has(&ours);
                self.report.sent = unsent;
                return Ok(());
            };
            // If the remote has moved, another machine was quicker; if not, it will not have the
            // push.
            let again = Remote::fetch(git, url, false)?;
            if again.head == remote.head || rounds == ROUNDS {
                return Err(refusal);
            }
            (remote, rounds) = (again, rounds + 1);
        }
    }

    /// Merges the remote's files into the vault. Returns the result, and where the remote differs
    /// from it.
    fn receive(
        &mut self,
        git: &Git,
        remote: &Remote,
        versions: &Versions,
    ) -> Result<(Files, Vec<String>)> {
        let (merged, received, unsent): (Merged, _, _) = self.store.write("sync", |plan| {
            let listing = Listing::of(&self.store.vault)?;
            let (ours, (base, theirs)) = (listing.read_all()?, versions.carried(&listing));
            let base = base.map_or_else(|| stale(git, remote, &ours, &theirs), Ok)?;
            let merged = merge::merge(&base, &ours, &theirs, plan.now());
            if !self.request.allow_deletions {
                check::no_mass_deletion(merged.deleted_here, theirs.len())?;
            }
            listing
                .changes(&ours, &merged.files, &merged.moves)?
                .into_iter()
                .for_each(|change| plan.add(change));
            listing.warnings().for_each(|warning| plan.notice(warning));
            versions.refused.iter().for_each(|path| {
                plan.notice(format!(
                    "the remote's {path} is left out, as it is a link or over the size limit"
                ))
            });
            let (received, unsent) =
                (differences(&ours, &merged.files), differences(&theirs, &merged.files));
            Ok((merged, received, unsent))
        })?;
        self.report.received = BTreeSet::from_iter(self.report.received.drain(..).chain(received))
            .into_iter()
            .collect();
        self.report.clashes.extend(merged.clashes);
        self.report.unconfirmed.extend(merged.unconfirmed);
        Ok((merged.files, unsent))
    }
}

/// A base for a vault that has none: those of its files that are only an earlier version of the
/// remote's. They are brought up to date, where any other difference would be a clash.
fn stale(git: &Git, remote: &Remote, ours: &Files, theirs: &Files) -> Result<Files> {
    let differing = pair([ours, theirs]).into_iter().filter_map(|[ours, theirs]| {
        ours.filter(|ours| theirs.is_some_and(|theirs| theirs.bytes != ours.bytes))
    });
    let differing: Vec<File> = differing.collect();
    let Some(head) = remote.head.as_ref().filter(|_| !differing.is_empty()) else {
        return Ok(Files::new());
    };
    let history = git.objects_up_to(head)?;
    let history: HashSet<&str> = history.lines().collect();
    let mut base = Files::new();
    for file in differing {
        if history.contains(git.id_of(&file.bytes)?.as_str()) {
            base.insert(file.path, file.bytes);
        }
    }
    Ok(base)
}

fn differences(before: &Files, after: &Files) -> Vec<String> {
    let paths: BTreeSet<&String> = before.keys().chain(after.keys()).collect();
    paths.into_iter().filter(|path| before.get(*path) != after.get(*path)).cloned().collect()
}
