//! The state folders of other vaults. A vault that was moved or copied has left one behind.

use std::{
    fs,
    path::{Path, PathBuf},
};

use super::{
    target::PurgeTarget,
    traces::{erase_from_change_set, files_in},
};
use crate::{
    base::{
        error::{IoContext, Result},
        fs::resolve,
    },
    storage::{
        store::Store,
        vault::{History, Vault},
    },
};

/// What a state folder keeps that holds notes' text, and is made again when it is needed.
const CACHES: [&str; 4] = ["index-", "vectors", "plans", "sync"];

/// Lists the state folders whose vaults are no longer where they were, as this one's would be after
/// a move.
pub(super) fn folders(store: &Store) -> Vec<PathBuf> {
    let mut folders = others(store);
    folders.retain(|folder| vault_of(store, folder).is_none());
    folders
}

/// Takes the notes out of the history in each of the [`folders`], and deletes the caches there.
pub(super) fn erase(store: &Store, targets: &[PurgeTarget]) -> Result<usize> {
    let mut removed = 0;
    for folder in folders(store) {
        History::in_state(&folder)
            .rewrite(|set| erase_from_change_set(set, targets, &mut removed))?;
        if let Some(key) = folder.file_name() {
            store.index.of_other_vault(&store.vault.key, &key.to_string_lossy()).delete();
        }
        for path in files_in(&folder) {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            if CACHES.iter().any(|cache| name.starts_with(cache)) {
                let outcome =
                    if path.is_dir() { fs::remove_dir_all(&path) } else { fs::remove_file(&path) };
                outcome.or_cannot("remove", &path)?;
            }
        }
    }
    Ok(removed)
}

/// Names each other vault on this machine that has had one of the notes, as a copy of this one has.
pub(super) fn vaults_with_copies(store: &Store, targets: &[PurgeTarget]) -> Vec<String> {
    let mut places = Vec::new();
    for folder in others(store) {
        let Some(root) = vault_of(store, &folder) else { continue };
        let mut paths = targets.iter().flat_map(|target| &target.paths);
        if paths.any(|path| root.join(path.as_str()).exists()) {
            places.push(format!("the vault {} has it too; purge it there", root.display()));
        }
    }
    places
}

fn others(store: &Store) -> Vec<PathBuf> {
    let mut folders = store.vault.state.parent().map(files_in).unwrap_or_default();
    folders.retain(|folder| *folder != store.vault.state && folder.is_dir());
    folders
}

/// Returns the other vault that a state folder serves, if that is still there.
fn vault_of(store: &Store, folder: &Path) -> Option<PathBuf> {
    let root = Vault::root_of_state(folder)?;
    let is_in_use = root.join(".memory").is_dir() && resolve(&root) != resolve(&store.vault.root);
    is_in_use.then_some(root)
}
