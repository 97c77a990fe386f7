//! What the last sync left, so that `status` needs neither Git nor the network.

use std::{collections::BTreeMap, fs, path::PathBuf};

use serde::{Deserialize, Serialize};

use crate::{
    base::{
        error::{Error, Result, printable},
        fs::replace_file,
        text::short_hash,
    },
    config::state_folders,
    services::transfer::files::{Files, Listing},
    storage::store::Store,
};

/// A file of more bytes than this is compared by its size alone.
const MAX_HASHED_BYTES: u64 = 1 << 20;

/// How many of the unpushed files are named.
const MAX_NAMED_FILES: usize = 20;

/// Where syncing stands.
#[derive(Clone, Debug, Serialize, schemars::JsonSchema)]
#[non_exhaustive]
pub struct SyncState {
    /// The remote's address, without credentials.
    pub remote: String,
    /// When a sync last went through.
    pub last: Option<String>,
    /// Why the latest one did not.
    pub error: Option<String>,
    /// How many files have been added, changed or deleted here and not pushed.
    pub unpushed: usize,
    /// The first of them. An agent is not told, as they may be of any scope.
    pub unpushed_files: Vec<String>,
}

/// What the last sync stored in `last.json`: when it ran, how it ended, and what the remote has.
#[derive(Default, Serialize, Deserialize)]
pub struct LastSync {
    last: Option<String>,
    error: Option<String>,
    /// The size and the hash of each file that the remote has.
    files: BTreeMap<String, (u64, String)>,
}

/// Returns the folder in which sync keeps its repository, its lock and `last.json`.
pub fn folder(store: &Store) -> PathBuf {
    store.vault.state.join(state_folders::SYNC)
}

fn last_sync_file(store: &Store) -> PathBuf {
    folder(store).join("last.json")
}

impl LastSync {
    /// Reads `last.json`. A missing or damaged one counts as no sync yet.
    pub fn load(store: &Store) -> Self {
        fs::read(last_sync_file(store))
            .ok()
            .and_then(|bytes| serde_json::from_slice(&bytes).ok())
            .unwrap_or_default()
    }

    /// Notes that the remote now has exactly these files.
    pub fn set_remote_files(&mut self, files: &Files) {
        self.files = files
            .iter()
            .map(|(path, bytes)| (path.clone(), (bytes.len() as u64, short_hash(bytes, 16))))
            .collect();
    }

    /// Writes `last.json`, with the outcome of the sync that has just ended.
    pub fn save(&mut self, store: &Store, outcome: &Result<()>) -> Result<()> {
        self.error = outcome.as_ref().err().map(Error::to_string);
        if outcome.is_ok() {
            self.last = Some(store.clock.now().date_time());
        }
        replace_file(&last_sync_file(store), &serde_json::to_vec(self).map_err(Error::invalid)?)
    }
}

/// Reports where syncing stands, or returns `None` if no remote is set.
pub fn state(store: &Store) -> Option<SyncState> {
    let url = store.settings.sync_remote.as_ref()?;
    let remote = printable(url);
    let last_sync = LastSync::load(store);
    let mut paths = Listing::for_remote(&store.vault, url)
        .map(|listing| unpushed(&last_sync, &listing))
        .unwrap_or_default();
    let unpushed = paths.len();
    let mut error = last_sync.error;
    if store.caller.is_person() && store.caller.owner().is_none() {
        paths.truncate(MAX_NAMED_FILES);
    } else {
        // Paths and error messages may be about notes of any scope.
        paths.clear();
        if error.is_some() {
            error = Some("the last sync failed; `mam sync` says why".to_owned());
        }
    }
    Some(SyncState {
        remote,
        last: last_sync.last,
        error,
        unpushed,
        unpushed_files: paths.into_iter().map(printable).collect(),
    })
}

/// Returns the paths that were added, changed or deleted here since the last sync.
fn unpushed(last_sync: &LastSync, listing: &Listing) -> Vec<String> {
    let is_pushed = |path: &str, size: u64| {
        last_sync.files.get(path).is_some_and(|(their_size, hash)| {
            *their_size == size
                && (size > MAX_HASHED_BYTES
                    || listing.read(path).is_ok_and(|bytes| short_hash(&bytes, 16) == *hash))
        })
    };
    let changed = listing
        .files
        .iter()
        .filter(|(path, file)| !is_pushed(path, file.size))
        .map(|(path, _)| path);
    let deleted = last_sync
        .files
        .keys()
        .filter(|path| !listing.files.contains_key(*path) && !listing.is_blocked(path));
    changed.chain(deleted).cloned().collect()
}
