//! Bringing memory in, taking it out, and carrying it between machines.

use std::io::{Read, Seek, Write};

use super::Memory;
use crate::{
    base::error::Result,
    services::{
        recall::Search,
        transfer::{
            self, BackedUp, Exported, Import, Imported, Restore, Restored, Synced, Syncing,
        },
    },
};

impl Memory {
    /// Makes a note of each new record in another program's memory, in one change set.
    pub fn import(&self, import: &Import) -> Result<Imported> {
        transfer::import(&self.store, import)
    }

    /// The whole of each note that the search's filters select, in the order of their paths.
    pub fn export(&self, search: &Search) -> Result<Vec<Exported>> {
        transfer::export(&self.store, search)
    }

    /// Writes one zip with the memory folders and the settings. It covers every scope, so it is
    /// for the vault's owner only. API keys are left out unless `with_keys`.
    pub fn backup(&self, output: impl Write + Seek, with_keys: bool) -> Result<BackedUp> {
        transfer::backup(&self.store, output, with_keys)
    }

    /// The usual name of a backup made now.
    pub fn backup_name(&self) -> String {
        let time = self.store.clock.now().date_time();
        format!("mam-backup-{}.zip", time[..19].replace('T', "-").replace(':', ""))
    }

    /// Checks the whole of a backup, then puts its files back in one change set.
    pub fn restore(&self, input: impl Read + Seek, restore: Restore) -> Result<Restored> {
        transfer::restore(&self.store, input, restore)
    }

    /// Merges the remote's memory into the vault in one change set, and pushes the result with Git.
    pub fn sync(&self, syncing: &Syncing) -> Result<Synced> {
        transfer::sync(&self.store, syncing)
    }

    pub(crate) fn require_whole_vault(&self) -> Result<()> {
        transfer::require_whole_vault(&self.store)
    }
}
