//! The state folders of other vaults. A vault that was moved or copied has left one behind.

use std::{
    fs,
    path::{Path, PathBuf},
};

use super::{
    target::{PurgeTarget, versions_in},
    traces::{erase_from_change_set, files_in},
};
use crate::{
    base::{
        error::{IoContext, Result},
        fs::resolve,
    },
    config::state_folders,
    domain::note::Parsed,
    storage::{
        store::{QueryResult, Store, View},
        vault::{History, Vault},
    },
};

/// Lists the state folders that this vault had before it was moved, and adds the versions in their
/// histories to `past`. A vault that is only unplugged is told from those by sharing no note with this
/// one, and none with the `names` that are to be purged.
pub(super) fn find(
    view: &View,
    names: &[&str],
    past: &mut Vec<Parsed>,
) -> QueryResult<Vec<PathBuf>> {
    let mut found = Vec::new();
    for folder in of_missing_vaults(view.store) {
        let versions = versions_in(&History::in_state(&folder));
        let mut is_ours = false;
        for Parsed { note, .. } in &versions {
            // Two vaults may well have a file of one name, and its id then comes from that.
            let has_own_id = note.id.as_str() != note.note_path().derived_id();
            let now = view.snapshot.with_id(&note.id)?;
            is_ours = now.iter().any(|record| has_own_id || record.note.revision == note.revision)
                || (has_own_id
                    && (names.contains(&note.id.as_str()) || names.contains(&note.short_id())));
            if is_ours {
                break;
            }
        }
        if is_ours {
            past.extend(versions);
            found.push(folder);
        }
    }
    Ok(found)
}

/// Takes the notes out of the history in each of the `earlier` folders, and returns how many changes
/// that removed. It also deletes the index of every missing vault, which is made again if that returns.
pub(super) fn erase(store: &Store, earlier: &[PathBuf], targets: &[PurgeTarget]) -> Result<usize> {
    for folder in of_missing_vaults(store) {
        let key = folder.file_name().unwrap_or_default().to_string_lossy();
        store.index.of_other_vault(&store.vault.key, &key).delete();
    }
    let mut removed = 0;
    for folder in earlier {
        History::in_state(folder)
            .rewrite(|set| erase_from_change_set(set, targets, &mut removed))?;
        for cache in [state_folders::VECTORS, state_folders::PLANS].map(|name| folder.join(name)) {
            if cache.is_dir() {
                fs::remove_dir_all(&cache).or_cannot("remove", &cache)?;
            }
        }
    }
    Ok(removed)
}

/// Names what other state folders still have of the notes: a copy of this vault, or the Git objects of
/// a sync from before a move.
pub(super) fn places_left(
    store: &Store,
    earlier: &[PathBuf],
    targets: &[PurgeTarget],
) -> Vec<String> {
    let mut places = Vec::new();
    for sync in
        earlier.iter().map(|folder| folder.join(state_folders::SYNC)).filter(|sync| sync.is_dir())
    {
        places.push(format!(
            "{}, from before the vault was moved; you can delete it",
            sync.display()
        ));
    }
    for folder in others(store) {
        let Some(root) = vault_of(store, &folder) else { continue };
        let is_target = |version: &Parsed| targets.iter().any(|it| it.note.id == version.note.id);
        let mut paths = targets.iter().flat_map(|target| &target.paths);
        if paths.any(|path| root.join(path.as_str()).exists())
            || versions_in(&History::in_state(&folder)).iter().any(is_target)
        {
            places.push(format!("the vault {} has had it too; purge it there", root.display()));
        }
    }
    places
}

fn others(store: &Store) -> Vec<PathBuf> {
    let mut folders = store.vault.state.parent().map(files_in).unwrap_or_default();
    folders.retain(|folder| *folder != store.vault.state && folder.is_dir());
    folders
}

fn of_missing_vaults(store: &Store) -> Vec<PathBuf> {
    others(store).into_iter().filter(|folder| vault_of(store, folder).is_none()).collect()
}

/// Returns the other vault that a state folder serves, if that is still there.
fn vault_of(store: &Store, folder: &Path) -> Option<PathBuf> {
    let root = Vault::root_of_state(folder)?;
    let is_in_use = root.join(".memory").is_dir() && resolve(&root) != resolve(&store.vault.root);
    is_in_use.then_some(root)
}
