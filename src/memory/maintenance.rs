//! Setting the vault up, checking its health and clearing its state.

use super::Memory;
use crate::{
    base::error::Result,
    config::environment::Environment,
    domain::{note::Problem, scope::Rights},
    machine::health::{self, Checkup, Counts, Overview},
    storage::vault::Language,
};

impl Memory {
    /// Creates what the vault lacks, adds the template once, and returns the number of notes.
    pub fn init(&self, language: Language) -> Result<usize> {
        self.store.caller.require(Rights::All)?;
        self.store.vault.init(language)?;
        Ok(self.status()?.documents)
    }

    /// Counts the notes already in the folders that would become memory if the vault were set up
    /// here.
    pub(crate) fn notes_to_adopt(&self) -> usize {
        self.store.vault.notes_to_adopt()
    }

    /// Makes the index anew, embeds the notes that have no vector, and returns the number of notes.
    pub fn rebuild_index(&self) -> Result<usize> {
        self.store.rebuild_index()?;
        self.embed_everything();
        Ok(self.status()?.documents)
    }

    /// Reports where things are, who the caller is, and how many notes they can see.
    pub fn status(&self) -> Result<Overview> {
        health::overview(&self.store)
    }

    /// Finds everything that is wrong with the vault or the set-up, errors first.
    pub fn doctor(&self) -> Vec<Problem> {
        health::diagnose(&self.store)
    }

    /// Returns [`doctor`](Self::doctor)'s findings together with the state of the hosts and the
    /// watcher.
    pub(crate) fn checkup(&self, environment: &Environment) -> Checkup {
        health::checkup(&self.store, environment, self.advice())
    }

    /// Counts the notes that the caller can see.
    pub(crate) fn counts(&self) -> Result<Counts> {
        health::counts(&self.store)
    }

    /// Stops the watcher, and deletes the index, the history and the hooks' records. The vault
    /// stays.
    pub(crate) fn purge_state(&self) -> Result<()> {
        self.stop_watcher()?;
        self.store.purge_state()
    }
}
