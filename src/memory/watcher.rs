//! Running, finding and stopping the watcher, or the server that has it inside.

use super::Memory;
use crate::{
    base::error::Result,
    machine::watch::{self, Serving},
};

impl Memory {
    /// Keeps the index current until another process stops it. That process waits until the
    /// returned file is closed.
    pub(crate) fn watch(
        mut self,
        server: Option<&Serving>,
        tell: &dyn Fn(watch::WatchReport),
    ) -> Result<std::fs::File> {
        self.store.index.asks_watcher = false;
        watch::run(&self.vault_only(), server, tell)
    }

    /// Starts `command` in the background unless a watcher is running, and returns the watcher's
    /// process id.
    pub(crate) fn start_watcher(&self, command: std::process::Command) -> Result<Option<u32>> {
        watch::start(&self.store, command)
    }

    /// Ends the watcher or the server, and returns its process id; `None` if neither was running.
    pub(crate) fn stop_watcher(&self) -> Result<Option<u32>> {
        watch::stop(&self.store)
    }

    /// Finds the server that is running for this vault.
    pub(crate) fn server(&self) -> Result<Option<Serving>> {
        self.store.vault.check()?;
        Ok(watch::server(&self.store))
    }
}
