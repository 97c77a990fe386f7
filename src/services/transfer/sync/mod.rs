//! Carries the memory folders between machines, through a Git remote.
//!
//! A sync fetches, merges into the vault in one change set, and pushes the result as one commit on
//! top of what it fetched. Git only stores and carries; the merging is ours. Invariant: a file is
//! deleted on one side only if a commit that both sides had shows that the other side deleted it.

mod check;
mod lines;
mod merge;
mod note;
mod remote;
mod renames;
mod spare;
mod state;
mod timer;

use std::collections::{BTreeSet, HashSet};

use serde::Serialize;

pub use self::{merge::Clash, state::SyncState};
use self::{
    remote::{Remote, RemoteFiles},
    state::LastSync,
};
pub(crate) use self::{state::state, timer::SyncTimer};
use super::{
    files::{Files, Listing},
    pairs::{VaultFile, pair},
    twins,
};
use crate::{
    base::{
        error::{Error, ErrorKind, IoContext, Result, printable},
        fs::open_private,
    },
    storage::{git::Git, store::Store},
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

/// Merges the remote's files into the vault, pushes the result, and records how it went.
pub fn sync(store: &Store, request: &Syncing) -> Result<Synced> {
    super::require_whole_vault(store)?;
    let url = request.remote.as_ref().or(store.settings.sync_remote.as_ref()).ok_or_else(|| {
        Error::invalid("no remote is set")
            .with_hint(
                "create an empty private Git repository, and set `sync_remote` to its address",
            )
            .with_command_line_hint(
                "create an empty private Git repository, and run `mam sync --remote ADDRESS`",
            )
    })?;
    // Whatever the remote holds becomes memory, so choosing one is as much as confirming.
    if Some(url) != store.settings.sync_remote.as_ref() {
        store.require_consent()?;
    }
    store.vault.check()?;
    let folder = state::folder(store);
    let lock = open_private(&folder.join("lock")).or_cannot("write in", &folder)?;
    lock.try_lock().map_err(|_| {
        Error::new(ErrorKind::Busy, "another sync is running")
            .with_hint("let it finish, and try again")
    })?;

    let mut run = SyncRun {
        store,
        request,
        last_sync: LastSync::load(store),
        report: Synced { remote: printable(url), ..Synced::default() },
    };
    let outcome = Git::open(folder.join("repository.git"), request.unattended).and_then(|git| {
        match run.until_pushed(&git, url) {
            Err(error) if Git::is_hash_mismatch(&error) => {
                git.start_over_with_other_hash()?;
                run.until_pushed(&git, url)
            }
            outcome => outcome,
        }
    });
    run.last_sync.save(store, &outcome)?;
    outcome.map(|()| run.report)
}

/// One sync in progress, with what it has done so far.
struct SyncRun<'a> {
    store: &'a Store,
    request: &'a Syncing,
    last_sync: LastSync,
    report: Synced,
}

impl SyncRun<'_> {
    /// Fetches, merges and pushes, and starts again whenever another machine has pushed first.
    fn until_pushed(&mut self, git: &Git, url: &str) -> Result<()> {
        let mut remote = Remote::fetch(git, url, self.request.rejoin)?;
        let mut rounds = 1;
        loop {
            let versions = remote.versions()?;
            let (ours, unsent) = self.receive(git, &remote, &versions)?;
            remote.mark_merged()?;
            self.last_sync.set_remote_files(&versions.theirs);
            if unsent.is_empty() {
                return Ok(());
            }
            if !self.request.allow_secrets {
                check::no_new_secret(&ours, &versions.theirs, &unsent)?;
            }
            let Err(refusal) = remote.push(&versions, &ours, &unsent, self.store.clock.now())?
            else {
                self.last_sync.set_remote_files(&ours);
                self.report.sent = unsent;
                return Ok(());
            };
            // If the remote has moved, another machine pushed first, and merging again will help.
            // If it has not, the remote refuses the push itself.
            let refetched = Remote::fetch(git, url, false)?;
            if refetched.head == remote.head || rounds == ROUNDS {
                return Err(refusal);
            }
            remote = refetched;
            rounds += 1;
        }
    }

    /// Merges the remote's files into the vault. Returns the merged files, and the paths at which
    /// the remote differs from them.
    fn receive(
        &mut self,
        git: &Git,
        remote: &Remote,
        versions: &RemoteFiles,
    ) -> Result<(Files, Vec<String>)> {
        let (merged, received, unsent) = self.store.write("sync", |plan| {
            let listing = Listing::for_remote(&self.store.vault, remote.url)?;
            let ours = listing.read_all()?;
            let (base, theirs) = versions.without_blocked(&listing);
            let base = match base {
                Some(base) => base,
                None => base_from_history(git, remote, &ours, &theirs)?,
            };
            let mut merged = merge::merge(&base, &ours, &theirs, plan.now());
            for twin in
                twins::separate(&self.store.vault, &ours, &mut merged.files, &mut merged.moves)
            {
                plan.notice(twin.to_string());
            }
            if !self.request.allow_deletions {
                check::no_mass_deletion(merged.deleted_here, theirs.len())?;
            }
            for change in listing.changes(&ours, &merged.files, &merged.moves)? {
                plan.add(change);
            }
            for path in &merged.returned {
                plan.notice(format!(
                    "{path} was deleted here, and is back as another machine changed it"
                ));
            }
            for warning in listing.warnings() {
                plan.notice(warning);
            }
            for path in &versions.refused {
                plan.notice(format!(
                    "the remote's {path} is left out, as it is a link or over the size limit"
                ));
            }
            let received = differences(&ours, &merged.files);
            let unsent = differences(&theirs, &merged.files);
            Ok((merged, received, unsent))
        })?;
        self.report.received.extend(received);
        self.report.received.sort();
        self.report.received.dedup();
        self.report.clashes.extend(merged.clashes);
        self.report.unconfirmed.extend(merged.unconfirmed);
        Ok((merged.files, unsent))
    }
}

/// Makes a merge base for a vault that has none, from those of its files that are only an earlier
/// version of the remote's. They are then brought up to date, where any other difference would be a
/// clash.
fn base_from_history(git: &Git, remote: &Remote, ours: &Files, theirs: &Files) -> Result<Files> {
    let mut differing: Vec<VaultFile> = Vec::new();
    for sides in pair([ours, theirs]) {
        if let [Some(ours), Some(theirs)] = sides
            && ours.bytes != theirs.bytes
        {
            differing.push(ours);
        }
    }
    let Some(head) = &remote.head else { return Ok(Files::new()) };
    if differing.is_empty() {
        return Ok(Files::new());
    }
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

/// Returns the paths that were added, changed or deleted between two copies, in order.
fn differences(before: &Files, after: &Files) -> Vec<String> {
    let paths: BTreeSet<&String> = before.keys().chain(after.keys()).collect();
    paths.into_iter().filter(|path| before.get(*path) != after.get(*path)).cloned().collect()
}
