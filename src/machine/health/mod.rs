//! The state of things: `status` and `doctor`.

mod checkup;
mod counts;
mod doctor;
mod places;

use std::{collections::BTreeMap, path::PathBuf};

use serde::Serialize;
use serde_json::{Map, Value};

pub(crate) use self::{
    checkup::{Checkup, checkup},
    counts::{Counts, counts},
    doctor::diagnose,
};
use crate::{
    base::error::Result,
    domain::scope::{Caller, Reach},
    machine::{
        hosts::adapters_status,
        watch::{self, WatcherState},
    },
    semantic::vectors::{self, ModelStatus},
    services::transfer::{SyncState, sync_state},
    storage::store::Store,
};

/// Where things are, who is calling, and how many notes that caller can see.
#[derive(Clone, Debug, Serialize, schemars::JsonSchema)]
#[non_exhaustive]
pub struct Overview {
    /// The vault's folder.
    pub vault: PathBuf,
    /// The index's file.
    pub index: PathBuf,
    /// The number of notes, reference included.
    pub documents: usize,
    /// The same for each status.
    pub by_status: BTreeMap<String, usize>,
    /// The number of receipts that wait for `recover`.
    pub pending: usize,
    adapters: Map<String, Value>,
    adapter_manifest: PathBuf,
    watcher: WatcherState,
    /// The state of search by meaning.
    pub model: ModelStatus,
    /// Where syncing stands, if a remote is set.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sync: Option<SyncState>,
    /// Who is calling.
    pub caller: Caller,
}

impl Overview {
    pub(crate) fn watcher(&self) -> &WatcherState {
        &self.watcher
    }
}

/// Gathers what `status` shows.
pub(crate) fn overview(store: &Store) -> Result<Overview> {
    let (by_status, model) = store.read(|view| {
        Ok((
            view.snapshot.count_by_status(&view.selection(Reach::Widest)?)?,
            vectors::status(view)?,
        ))
    })?;
    let (adapters, adapter_manifest) = adapters_status(&store.settings.state_dir);
    Ok(Overview {
        vault: store.vault.root.clone(),
        index: store.index.path.clone(),
        documents: by_status.values().sum(),
        by_status,
        pending: store.vault.receipts().len(),
        adapters,
        adapter_manifest,
        watcher: watch::state(store),
        model,
        sync: sync_state(store),
        caller: store.caller.clone(),
    })
}
