//! Syncs every `sync_every`, for as long as the watcher runs.

use std::{
    sync::mpsc::{self, RecvTimeoutError, Sender},
    thread,
};

use super::{Syncing, record::Record, sync};
use crate::{
    base::error::{Error, Result},
    config::{
        environment::Environment,
        settings::{Settings, SettingsFile},
    },
    domain::scope::Caller,
    storage::store::Store,
};

/// No sync starts once this is dropped. One under way is not waited for: to it, the end of the
/// process is a kill, which it survives.
pub struct Timer {
    _alive: Sender<()>,
}

impl Timer {
    /// `None` unless the user has asked for it. `status` shows how each sync went.
    pub fn start(watcher: &Store) -> Option<Self> {
        let pause = watcher.settings.sync_interval()?;
        let store = Store::new(watcher.settings.clone(), Caller::default(), watcher.clock);
        let (alive, ended) = mpsc::channel();
        let at_start = as_written(&store.settings).ok();
        let run = move || {
            loop {
                // The user may have turned away from this remote, and it must get nothing more.
                if as_written(&store.settings).ok() == at_start {
                    let _ = sync(&store, &Syncing { unattended: true, ..Syncing::default() });
                } else {
                    let paused = Error::invalid(
                        "the settings for sync have changed, so the watcher does not sync until \
                         it is restarted",
                    );
                    let _ = Record::load(&store).finish(&store, &Err(paused));
                }
                if ended.recv_timeout(pause) != Err(RecvTimeoutError::Timeout) {
                    return;
                }
            }
        };
        thread::Builder::new().spawn(run).ok().map(|_| Self { _alive: alive })
    }
}

/// The remote that the settings file names now, and whether it asks for a timer.
fn as_written(settings: &Settings) -> Result<(Option<String>, bool)> {
    let (mut written, nowhere) = (Settings::new("", ""), Environment::bare(""));
    if let Some(file) = &settings.file {
        SettingsFile::open(&nowhere, Some(file))?.apply(&mut written, &nowhere)?;
    }
    Ok((written.sync_remote, written.sync_every.is_some()))
}
