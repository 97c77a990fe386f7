//! Syncs every `sync_every`, for as long as the watcher runs.

use std::{
    sync::mpsc::{self, Receiver, RecvTimeoutError, Sender},
    thread,
    time::Duration,
};

use super::{Syncing, state::LastSync, sync};
use crate::{
    base::error::{Error, Result},
    config::settings::Settings,
    domain::scope::Caller,
    storage::store::Store,
};

/// A background thread that syncs at intervals. No sync starts once this is dropped. One under way
/// is not waited for, as a sync survives being killed.
pub struct SyncTimer {
    _alive: Sender<()>,
}

impl SyncTimer {
    /// Starts the timer, if the settings ask for one. `mam status` shows how each sync went.
    pub fn start(watcher: &Store) -> Option<Self> {
        let pause = watcher.settings.sync_interval()?;
        let store = Store::new(watcher.settings.clone(), Caller::default(), watcher.clock);
        let (alive, ended) = mpsc::channel();
        let at_start = read_sync_settings(&store.settings).ok();
        thread::Builder::new()
            .spawn(move || sync_until_ended(&store, at_start, pause, &ended))
            .ok()?;
        Some(Self { _alive: alive })
    }
}

/// What the settings file says about sync.
#[derive(PartialEq)]
struct SyncSettings {
    remote: Option<String>,
    has_timer: bool,
}

/// Syncs after every `pause`, until the sender of `ended` is dropped.
fn sync_until_ended(
    store: &Store,
    at_start: Option<SyncSettings>,
    pause: Duration,
    ended: &Receiver<()>,
) {
    loop {
        // The user may have turned away from this remote, and it must get nothing more.
        if read_sync_settings(&store.settings).ok() == at_start {
            let _ = sync(store, &Syncing { unattended: true, ..Syncing::default() });
        } else {
            let paused = Error::invalid(
                "the settings for sync have changed, so the watcher does not sync until it is \
                 restarted",
            );
            let _ = LastSync::load(store).save(store, &Err(paused));
        }
        if ended.recv_timeout(pause) != Err(RecvTimeoutError::Timeout) {
            return;
        }
    }
}

/// Reads the settings file again, as it may have changed since `settings` were loaded.
fn read_sync_settings(settings: &Settings) -> Result<SyncSettings> {
    let written = settings.as_written_now()?;
    Ok(SyncSettings { has_timer: written.sync_every.is_some(), remote: written.sync_remote })
}
