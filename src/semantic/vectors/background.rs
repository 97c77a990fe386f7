//! Embeds changed notes on a thread of its own, so that the watcher goes on answering.

use std::{
    sync::mpsc::{self, SyncSender},
    thread,
    time::Duration,
};

use super::{Effort, catch_up, everything};
use crate::storage::store::Store;

/// How long to wait after a change. An editor saves at every few keys, and only the last version is
/// worth a vector.
const PAUSE: Duration = Duration::from_secs(1);

/// A handle to the thread that embeds notes. The thread ends when this is dropped.
pub struct Background(SyncSender<()>);

impl Background {
    /// Starts the thread, with a store of its own for the same vault.
    pub fn start(store: &Store) -> Self {
        let store = Store::new(store.settings.clone(), store.caller.clone(), store.clock);
        let (sender, nudges) = mpsc::sync_channel(1);
        let _ = thread::Builder::new().spawn(move || {
            for () in &nudges {
                thread::sleep(PAUSE);
                let _ = nudges.try_recv();
                // A search tries again, and says what is wrong.
                let _ = catch_up(&store, everything, Effort::UntilDone);
            }
        });
        Self(sender)
    }

    /// Tells the thread that notes have changed.
    pub fn nudge(&self) {
        let _ = self.0.try_send(());
    }
}
