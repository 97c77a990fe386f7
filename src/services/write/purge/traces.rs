//! Erases what `mam` keeps of a purged note outside the note's own file.

use std::{
    fs,
    path::{Path, PathBuf},
};

use super::{ACTION, target::PurgeTarget};
use crate::{
    base::{
        error::{IoContext, Result},
        fs::read_file,
        text::Source,
    },
    config::state_folders,
    domain::note::{NotePath, StoredNote, is_generated},
    storage::{
        store::Store,
        vault::{ChangeSet, Version},
    },
};

/// Takes the notes out of the history, and records that a purge took place. Returns how many
/// changes to them were taken out.
pub(super) fn erase_from_history(store: &Store, targets: &[PurgeTarget]) -> Result<usize> {
    let mut removed = 0;
    store.with_history(|history| {
        history.rewrite(|set| erase_from_change_set(set, targets, &mut removed))?;
        let marker = ChangeSet {
            action: ACTION.to_owned(),
            by: store.caller.host.clone(),
            ..ChangeSet::default()
        };
        history.mark(&marker, store.clock.now())
    })?;
    Ok(removed)
}

/// Takes the notes out of one change set, counting them in `removed`, and their names out of the
/// other files in it. Returns whether that changed anything.
pub(super) fn erase_from_change_set(
    set: &mut ChangeSet,
    targets: &[PurgeTarget],
    removed: &mut usize,
) -> bool {
    let count = set.changes.len();
    if set.action == ACTION {
        // A purge's own record holds the very files and links that it removed.
        set.changes.clear();
        return count > 0;
    }
    let is_purged = |version: &Version| targets.iter().any(|target| target.matches(version));
    set.changes.retain(|change| !change.versions().any(is_purged));
    *removed += count - set.changes.len();

    let mut is_revised = set.changes.len() != count;
    let names =
        targets.iter().flat_map(|target| target.paths.iter().map(move |path| (target, path)));
    for (PurgeTarget { note, .. }, path) in names {
        let name = name_in_links(path, note);
        for change in &mut set.changes {
            for version in change.before.iter_mut().chain(&mut change.after) {
                if let Ok(text) = str::from_utf8(&version.bytes)
                    && text.contains(&name)
                {
                    version.bytes = text.replace(&name, &note.id).into_bytes();
                    is_revised = true;
                }
            }
        }
    }
    is_revised
}

/// Returns the text that gives a note's file name away in another file. A name that a person chose
/// may be an ordinary word, and counts only in a link.
fn name_in_links(path: &NotePath, note: &StoredNote) -> String {
    if is_generated(path.stem(), &note.id) {
        path.stem().to_owned()
    } else {
        format!("[[{}]]", path.stem())
    }
}

/// Removes the index of the Python `mam`, which holds every note's text, the editor's copies of the
/// notes, and the plans of `tidy`.
pub(super) fn remove_leftovers(store: &Store, targets: &[PurgeTarget]) -> Result<()> {
    let state = &store.settings.state_dir;
    let usual_index = state.join("memory.sqlite3");
    for index in store.settings.index_path.iter().chain([&usual_index]) {
        for ending in ["", "-wal", "-shm", "-journal"] {
            let file = PathBuf::from(format!("{}{ending}", index.display()));
            if file.is_file() {
                remove(&file)?;
            }
        }
    }
    for draft in files_in(&state.join(state_folders::DRAFTS)) {
        let Ok(bytes) = read_file(&draft) else { continue };
        let text = Source::decode(&bytes).text;
        if targets.iter().any(|target| text.contains(target.note.id.as_str())) {
            remove(&draft)?;
        }
    }
    for plan in files_in(&store.vault.plans()) {
        remove(&plan)?;
    }
    Ok(())
}

/// Lists a folder. One that cannot be read counts as empty.
pub(super) fn files_in(folder: &Path) -> Vec<PathBuf> {
    let Ok(entries) = fs::read_dir(folder) else { return Vec::new() };
    entries.flatten().map(|entry| entry.path()).collect()
}

fn remove(file: &Path) -> Result<()> {
    fs::remove_file(file).or_cannot("remove", file)
}
