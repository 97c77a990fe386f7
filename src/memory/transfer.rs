//! Bringing memory in, taking it out, and carrying it between machines.

use std::{
    io::{Read, Seek, Write},
    path::Path,
};

use super::Memory;
use crate::{
    base::error::Result,
    config::environment::Environment,
    services::{
        recall::Search,
        transfer::{
            self, BackedUp, Discovered, Exported, Import, Imported, OpenProject, Restore, Restored,
            Synced, Syncing,
        },
    },
    storage::vault::is_markdown,
};

impl Memory {
    /// Finds the places on this machine where other programs keep their memory.
    pub(crate) fn discover_imports(environment: &Environment) -> Discovered {
        transfer::discover(environment)
    }

    /// Whether a file has the name of a note, so that an export must not take its place in a vault.
    pub(crate) fn is_markdown(file: &Path) -> bool {
        is_markdown(file.as_os_str())
    }

    /// Makes a note of each new record in another program's memory, in one change set.
    pub fn import(&self, import: &Import) -> Result<Imported> {
        transfer::import(&self.vault_only(), import)
    }

    /// Imports several sources in one change set. Returns the report of each, or why it could not be
    /// read.
    pub(crate) fn import_all(&self, imports: &[Import]) -> Result<Vec<Result<Imported>>> {
        transfer::import_all(&self.vault_only(), imports)
    }

    /// Returns the memory folders of a source that could be about several projects. A source that
    /// cannot be read has none, and its import says why.
    pub(crate) fn open_projects(&self, import: &Import) -> Vec<OpenProject> {
        transfer::open_projects(&self.vault_only(), import).unwrap_or_default()
    }

    /// Makes candidates of what is new in the hosts' own memory files.
    pub(crate) fn collect(&self) -> Result<Vec<Imported>> {
        transfer::collect(&self.vault_only())
    }

    /// Brings the queue into line with the files that notes follow. A failure is only told, as the
    /// next call tries again.
    pub(super) fn follow_sources(&self) {
        if let Err(error) = transfer::follow(&self.vault_only()) {
            self.store.notice(&format!("changed rules could not be proposed: {error}"));
        }
    }

    /// Returns the whole of each note that the search's filters select, in the order of their
    /// paths.
    pub fn export(&self, search: &Search) -> Result<Vec<Exported>> {
        transfer::export(&self.vault_only(), search)
    }

    /// Writes one zip with the memory folders and the settings. It covers every scope, so it is
    /// for the vault's owner only. API keys are left out unless `with_keys`.
    pub fn backup(&self, output: impl Write + Seek, with_keys: bool) -> Result<BackedUp> {
        transfer::backup(&self.vault_only(), output, with_keys)
    }

    /// Returns the usual name of a backup made now.
    pub fn backup_name(&self) -> String {
        let time = self.store.clock.now().date_time();
        format!("mam-backup-{}.zip", time[..19].replace('T', "-").replace(':', ""))
    }

    /// Checks the whole of a backup, then puts its files back in one change set.
    pub fn restore(&self, input: impl Read + Seek, restore: Restore) -> Result<Restored> {
        transfer::restore(&self.vault_only(), input, restore)
    }

    /// Merges the remote's memory into the vault in one change set, and pushes the result with Git.
    pub fn sync(&self, syncing: &Syncing) -> Result<Synced> {
        transfer::sync(&self.vault_only(), syncing)
    }

    /// Fails unless the caller may act on every scope of the vault.
    pub(crate) fn require_whole_vault(&self) -> Result<()> {
        transfer::require_whole_vault(&self.vault_only())
    }
}
