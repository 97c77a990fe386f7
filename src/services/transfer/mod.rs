//! Moves notes into and out of the vault: import, export, backup, restore and sync.

mod backup;
mod export;
mod files;
mod import;
mod pairs;
mod paths;
mod sync;
mod twins;

pub use self::{
    backup::{BackedUp, Restore, Restored},
    export::Exported,
    import::{Format, Import, Imported, ImportedNote},
    sync::{Clash, SyncState, Synced, Syncing},
};
pub(crate) use self::{
    backup::{backup, restore},
    export::export,
    import::{
        CollectTimer, Discovered, OpenProject, collect, discover, follow, import, import_all,
        open_projects,
    },
    sync::{SyncTimer, state as sync_state, sync},
};
use crate::{
    base::error::{Error, ErrorKind, Result},
    domain::scope::Rights,
    storage::store::Store,
};

/// Refuses a named agent or an extra token, which may see and change only part of the vault.
pub(crate) fn require_whole_vault(store: &Store) -> Result<()> {
    store.caller.require(Rights::All)?;
    if store.caller.owner().is_some() {
        return Err(Error::new(
            ErrorKind::Forbidden,
            "this covers every note, and a named agent has only its own",
        )
        .with_hint("ask the person or the orchestrator, or run the command without AGENT_NAME"));
    }
    Ok(())
}
