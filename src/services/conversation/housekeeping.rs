//! The writing that hooks do for the vault: turning receipts into notes, and filing ticked notes.
//!
//! Invariant: before its reply a hook does only what that reply needs. The rest comes afterwards, in
//! small change sets and for a bounded time, and later prompts go on where it stopped.

use std::{
    cmp::Reverse,
    fs,
    path::PathBuf,
    time::{Duration, Instant},
};

use crate::{
    base::error::{ErrorKind, Result},
    domain::note::NotePath,
    services::write::{self, Receipt},
    storage::store::Store,
};

/// How many of the latest summaries a brief can hold or name.
const SUMMARIES_IN_BRIEF: usize = 4;
/// The most receipts that are read to find those.
const MOST_READ: usize = 200;
/// How many notes go in one change set.
const NOTES_PER_STEP: usize = 20;
/// For how long after the reply another step is begun.
const TIME_AFTER_REPLY: Duration = Duration::from_millis(200);

/// Turns the receipts that the caller's brief would show into notes.
pub fn before_brief(store: &Store) -> Result<()> {
    // Finishing an interrupted change takes any amount of time.
    if store.vault.has_pending_change() {
        return Ok(());
    }
    let mut paths = store.vault.receipts();
    let written = |path: &NotePath| store.vault.absolute(path).metadata()?.modified();
    paths.sort_by_cached_key(|path| Reverse(written(path).ok()));
    let mut own = Vec::new();
    for path in paths.into_iter().take(MOST_READ) {
        if let Ok(Some((receipt, _))) = Receipt::read(&store.vault, &path)
            && let Some(time) = receipt.time_if_for(&store.caller)
        {
            own.push((Reverse(time), path));
        }
    }
    own.sort();
    let latest: Vec<NotePath> =
        own.into_iter().take(SUMMARIES_IN_BRIEF).map(|(_, path)| path).collect();
    match write::recover_these(&store.without_repositories(), &latest) {
        // The vault is busy or read-only, and the next start tries again.
        Err(error)
            if matches!(error.kind(), ErrorKind::Busy | ErrorKind::Io | ErrorKind::Changed) =>
        {
            Ok(())
        }
        outcome => outcome.map(drop),
    }
}

/// Does some of the rest, if a start has found any (`is_due`) or an earlier hook has left some.
pub fn after_reply(store: &Store, is_due: bool) {
    let marker = unfinished_marker(store);
    if !is_due && !marker.exists() {
        return;
    }
    // It is there first, as the process may be ended at any moment.
    let _ = fs::write(&marker, "");
    // What fails here is met again at the next start, and `doctor` names it.
    if !matches!(take_steps(&store.without_repositories()), Ok(false)) {
        let _ = fs::remove_file(&marker);
    }
}

/// Works until the time is up, and returns whether nothing is left.
fn take_steps(store: &Store) -> Result<bool> {
    let deadline = Instant::now() + TIME_AFTER_REPLY;
    write::recover_these(store, &[])?;
    for paths in store.vault.receipts().chunks(NOTES_PER_STEP) {
        if write::recover_these(store, paths)? > 0 && Instant::now() > deadline {
            return Ok(false);
        }
    }
    write::file_some_decided(store, NOTES_PER_STEP, Some(deadline))
}

fn unfinished_marker(store: &Store) -> PathBuf {
    store.vault.state.join("housekeeping")
}
