//! The folders under watch, and what an event in one of them means.

use std::{
    ffi::OsString,
    path::{Path, PathBuf},
};

use notify::{Config, EventHandler, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{
    domain::note::Folder,
    storage::vault::{Directory, Vault, is_markdown},
};

/// With more notes, making their watches would hold up each walk for too long.
const MOST_WATCHED_NOTES: usize = 20_000;

/// One set of watches. When folders come or go it is dropped and made anew, each watch before its
/// folder is listed, so no file can fall between the two.
pub struct Coverage {
    watcher: Option<RecommendedWatcher>,
    /// Whether each note has a watch of its own, which shows a new hard link and a change through it.
    watches_notes: bool,
    /// The label of each folder of notes.
    folders: FxHashMap<PathBuf, String>,
    /// The links and special files that the index lists, whatever their names.
    obstacles: FxHashSet<PathBuf>,
    roots: Vec<Option<PathIdentity>>,
    /// Why events cannot be relied on, if they cannot.
    pub gap: Option<String>,
    /// Whether some folder has no watch, so that only polling shows its changes.
    pub is_partial: bool,
}

/// What an event at some path means for the index.
pub enum EventEffect {
    /// No note is affected.
    Nothing,
    /// A note may have changed. These are its folder, that folder's label, and its name.
    File(PathBuf, String, OsString),
    /// Only a walk can tell.
    Unknown,
}

impl Coverage {
    /// Watches the watcher's own folder and every folder of notes, and returns the listing that it
    /// made on the way.
    pub fn establish(
        vault: &Vault,
        own_folder: &Path,
        handler: impl EventHandler,
    ) -> (Self, Vec<Directory>) {
        let roots = roots(vault);
        // Opening a file is an event by default, and reading the notes would then never end.
        // Closing one after writing is the only sign of a change made through a memory map.
        let config =
            Config::default().with_event_kinds(EventKindMask::CORE | EventKindMask::ACCESS_CLOSE);
        let (mut watcher, mut refusal) = match RecommendedWatcher::new(handler, config) {
            Ok(watcher) => (Some(watcher), None),
            Err(error) => (None, Some(error.to_string())),
        };
        let mut folders = FxHashMap::default();
        let mut unreliable = None;
        // Windows refuses to rename a folder while one inside it is watched, so there a single watch
        // covers each tree.
        let mode =
            if cfg!(windows) { RecursiveMode::Recursive } else { RecursiveMode::NonRecursive };
        let mut trees: Vec<PathBuf> = Vec::new();
        let mut watch = |folder: &Path| {
            if cfg!(windows) {
                if trees.iter().any(|tree| folder.starts_with(tree)) {
                    return;
                }
                trees.push(folder.to_owned());
            }
            if let Some(watcher) = &mut watcher
                && let Err(error) = watcher.watch(folder, mode)
                && refusal.is_none()
                && folder.is_dir()
            {
                refusal = Some(error.to_string());
            }
            if unreliable.is_none() {
                unreliable = unreliable_events(folder);
            }
        };
        watch(own_folder);
        watch(&vault.root);
        let mut listing = vault.walk_with(&mut |folder, label| {
            if !label.is_empty() {
                watch(folder);
            }
            // The root has its watch already, under the name that the settings give it.
            folders.insert(
                if label.is_empty() { vault.root.clone() } else { folder.to_owned() },
                label.to_owned(),
            );
        });
        let note_count: usize = listing.iter().map(|directory| directory.files.len()).sum();
        let watches_notes = note_count <= most_watched_notes();
        if watches_notes && let Some(watcher) = &mut watcher {
            for directory in &listing {
                for file in directory.files.iter().filter(|file| file.obstacle.is_none()) {
                    let _ = watcher.watch(&directory.path.join(&file.name), mode);
                }
            }
            // A link that was made before its note had a watch shows only in a later stamp.
            listing = vault.walk();
        }
        let mut obstacles = FxHashSet::default();
        let mut has_hard_link = false;
        for directory in &listing {
            for file in &directory.files {
                if file.obstacle.is_some() {
                    obstacles.insert(directory.path.join(&file.name));
                }
                has_hard_link |= file.has_other_names;
            }
        }
        let is_partial = refusal.is_some();
        let gap = if let Some(why) = refusal {
            Some(format!("not every folder can be watched: {why}"))
        } else if unreliable.is_some() {
            unreliable
        } else if has_hard_link {
            Some("a note has a hard link, and a change made through that gives no event".to_owned())
        } else {
            None
        };
        (Self { watcher, watches_notes, folders, obstacles, roots, gap, is_partial }, listing)
    }

    /// Watches a note that is new, or that a save has replaced by another file.
    pub fn watch_note(&mut self, file: &Path) {
        if self.watches_notes
            && let Some(watcher) = &mut self.watcher
        {
            let _ = watcher.watch(file, RecursiveMode::NonRecursive);
        }
    }

    /// Whether the settings' paths still lead to the folders under watch. Renaming a folder above
    /// them, or pointing a link elsewhere, gives no event.
    pub fn has_same_roots(&self, vault: &Vault) -> bool {
        self.roots == roots(vault)
    }

    /// Says what an event at `path` means for the index.
    pub fn effect_of(&self, path: &Path, vault: &Vault) -> EventEffect {
        let (Some(parent), Some(name)) = (path.parent(), path.file_name()) else {
            return EventEffect::Unknown;
        };
        let is_memory_folder =
            parent == vault.root && name.to_str().and_then(Folder::named).is_some();
        if path == vault.root
            || is_memory_folder
            || self.folders.contains_key(path)
            || self.obstacles.contains(path)
        {
            return EventEffect::Unknown;
        }
        let Some(label) = self.folders.get(parent) else { return EventEffect::Nothing };
        let bytes = name.as_encoded_bytes();
        if bytes.starts_with(b".") {
            // iCloud leaves such a file in place of a note that it has taken off the disk.
            let is_placeholder = bytes.ends_with(b".icloud");
            return if is_placeholder { EventEffect::Unknown } else { EventEffect::Nothing };
        }
        if path.symlink_metadata().is_ok_and(|metadata| !metadata.is_file()) {
            return EventEffect::Unknown;
        }
        if !is_markdown(name) {
            return EventEffect::Nothing;
        }
        EventEffect::File(parent.to_owned(), label.clone(), name.to_owned())
    }
}

/// Returns how many notes may have a watch each. The user's other programs draw on the same limit,
/// and only Linux needs them.
fn most_watched_notes() -> usize {
    let limit = std::fs::read_to_string("/proc/sys/fs/inotify/max_user_watches").ok();
    let limit: usize = limit.and_then(|text| text.trim().parse().ok()).unwrap_or(0);
    (limit / 4).min(MOST_WATCHED_NOTES)
}

/// Where a path really leads: the place, and the device and inode that are there.
pub type PathIdentity = (PathBuf, u64, u64);

/// Returns where the vault, its memory folders and the `include` folders lead now.
fn roots(vault: &Vault) -> Vec<Option<PathIdentity>> {
    let memory = std::fs::read_dir(&vault.root)
        .into_iter()
        .flatten()
        .flatten()
        .filter(|entry| entry.file_name().to_str().and_then(Folder::named).is_some());
    let mut paths: Vec<PathBuf> = memory.map(|entry| entry.path()).collect();
    paths.sort();
    paths.iter().chain([&vault.root]).chain(&vault.include).map(|path| identity(path)).collect()
}

/// Returns where `path` leads now, if it leads anywhere.
pub fn identity(path: &Path) -> Option<PathIdentity> {
    #[cfg(unix)]
    let (device, inode) = {
        use std::os::unix::fs::MetadataExt;
        path.metadata().ok().map(|metadata| (metadata.dev(), metadata.ino()))?
    };
    #[cfg(not(unix))]
    let (device, inode) = (0, 0);
    Some((path.canonicalize().ok()?, device, inode))
}

/// Says why events from this folder may come late or not at all, if they may. Network and FUSE file
/// systems change without the kernel's knowledge.
#[cfg(target_os = "linux")]
fn unreliable_events(folder: &Path) -> Option<String> {
    const EXT: u32 = 0xef53;
    const XFS: u32 = 0x5846_5342;
    const BTRFS: u32 = 0x9123_683e;
    const F2FS: u32 = 0xf2f5_2010;
    const ZFS: u32 = 0x2fc1_2fc1;
    const BCACHEFS: u32 = 0xca45_1a4e;
    const TMPFS: u32 = 0x0102_1994;
    const OVERLAY: u32 = 0x794c_7630;
    let kind = rustix::fs::statfs(folder).ok()?.f_type as u32;
    let is_local = [EXT, XFS, BTRFS, F2FS, ZFS, BCACHEFS, TMPFS, OVERLAY].contains(&kind);
    if is_local {
        return None;
    }
    Some(format!("{} is on a file system that may change without an event", folder.display()))
}

#[cfg(not(target_os = "linux"))]
fn unreliable_events(_folder: &Path) -> Option<String> {
    Some("only Linux reports changes in order".to_owned())
}
