//! Lists the vault's notes with a stamp for each, without opening any. Without a watcher, every
//! call pays for this, so other threads stamp the files while this one is still listing them.

use std::{
    collections::BTreeSet,
    ffi::{OsStr, OsString},
    io,
    path::{Path, PathBuf},
    sync::{Mutex, mpsc},
    thread,
    time::SystemTime,
};

use walkdir::cursor::{Dir, ReadDirBuffer};

use super::{
    Vault, names_in,
    stamp::{Chunk, Listed, Obstacle, listed, stamp_all},
    template,
};
use crate::{base::clock::Moment, domain::note::Folder};

/// How many files are stamped at a time. A vault with fewer needs no other thread.
const CHUNK: usize = 256;

/// One folder's notes.
pub struct Directory {
    /// The folder as the index spells it.
    pub label: String,
    pub path: PathBuf,
    pub files: Vec<Listed>,
}

impl Directory {
    /// Changes whenever a file is added, removed or changed, in whatever order they are listed.
    pub fn digest(&self) -> i64 {
        self.files.iter().fold(0, |sum, file| sum.wrapping_add(file.stamp))
    }
}

impl Vault {
    /// Every folder of memory or reference that holds a note.
    pub fn walk(&self) -> Vec<Directory> {
        self.walk_with(&mut |_, _| {})
    }

    /// Only these files, each given by its folder, the folder's label and its name. Each folder
    /// comes with the names of those that are no longer notes.
    pub fn look_at(
        &self,
        files: &BTreeSet<(PathBuf, String, OsString)>,
    ) -> Vec<(Directory, Vec<String>)> {
        let (started, files) = (Moment::of(SystemTime::now()), Vec::from_iter(files));
        let folder = |run: &[&(PathBuf, String, OsString)]| {
            let (path, label, _) = run[0];
            let (mut files, mut gone) = (Vec::new(), Vec::new());
            for (.., name) in run {
                let is_note = is_markdown(name)
                    && !(label.is_empty() && template::owns(&name.to_string_lossy()));
                match walkdir::symlink_metadata(&path.join(name))
                    .ok()
                    .filter(|metadata| is_note && metadata.is_file())
                {
                    Some(metadata) => files.push(listed(name.clone(), &metadata, started)),
                    None => gone.push(self::label(Path::new(name))),
                }
            }
            (Directory { label: label.clone(), path: path.clone(), files }, gone)
        };
        files.chunk_by(|a, b| a.1 == b.1).map(folder).collect()
    }

    /// The same as [`walk`](Self::walk), calling `before_listing` with each folder and its label.
    pub fn walk_with(&self, before_listing: &mut dyn FnMut(&Path, &str)) -> Vec<Directory> {
        let (started, (sender, chunks)) = (Moment::of(SystemTime::now()), mpsc::channel());
        let chunks = Mutex::new(chunks);
        let (mut found, stamped) = thread::scope(|scope| {
            let (mut helpers, mut files) = (Vec::new(), 0);
            let mut hand_over = |chunk: Chunk| {
                if files < CHUNK && files + chunk.names.len() >= CHUNK {
                    let spare = thread::available_parallelism()
                        .map_or(0, |threads| threads.get().min(4) - 1);
                    let spawn = |_| {
                        thread::Builder::new()
                            .spawn_scoped(scope, || stamp_all(&chunks, started))
                            .ok()
                    };
                    helpers.extend((0..spare).filter_map(spawn));
                }
                files += chunk.names.len();
                let _ = sender.send(chunk);
            };
            let found = Walk {
                vault: self,
                before_listing,
                hand_over: &mut hand_over,
                found: Vec::new(),
                seen: Vec::new(),
            }
            .everything();
            drop(sender);
            let mut stamped = stamp_all(&chunks, started);
            helpers
                .into_iter()
                .for_each(|helper| stamped.extend(helper.join().unwrap_or_default()));
            (found, stamped)
        });
        stamped.into_iter().for_each(|(directory, files)| found[directory].files.extend(files));
        found.retain(|directory| !directory.files.is_empty());
        found
    }
}

struct Walk<'a> {
    vault: &'a Vault,
    before_listing: &'a mut dyn FnMut(&Path, &str),
    hand_over: &'a mut dyn FnMut(Chunk),
    /// Each folder, so far with only the files that need no stamp.
    found: Vec<Directory>,
    /// The folders that an `include` must not cover again.
    seen: Vec<PathBuf>,
}

impl Walk<'_> {
    fn everything(mut self) -> Vec<Directory> {
        let vault = self.vault;
        let names = names_in(&vault.root);
        for folder in Folder::ALL {
            for name in names.iter().filter(|name| Folder::named(name) == Some(folder)) {
                self.descend(vault.root.join(name), name.clone(), false);
            }
        }
        if !vault.include.is_empty() {
            let memory = names.iter().filter(|name| Folder::named(name).is_some());
            self.seen = memory.map(|name| super::resolve(&vault.root.join(name))).collect();
            let mut included: Vec<PathBuf> =
                vault.include.iter().filter_map(|path| dunce::canonicalize(path).ok()).collect();
            included.sort();
            for path in included {
                self.descend(path.clone(), vault.label(&path), true);
                self.seen.push(path);
            }
        }
        self.found
    }

    fn descend(&mut self, path: PathBuf, label: String, is_reference: bool) {
        let mut waiting = vec![(path, label)];
        while let Some((path, label)) = waiting.pop() {
            if is_reference
                && (self.seen.iter().any(|seen| path.starts_with(seen)) || template::owns(&label))
            {
                continue;
            }
            (self.before_listing)(&path, &label);
            let (files, folders) =
                self.list(&path, label.is_empty()).unwrap_or_else(|cause| match cause.kind() {
                    io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => Default::default(),
                    _ => {
                        (vec![Listed::blocked(OsString::new(), Obstacle::Inaccessible)], Vec::new())
                    }
                });
            for name in folders {
                let child = path.join(&name);
                let child_label = match is_reference {
                    true => self.vault.label(&child),
                    false => format!("{label}/{}", self::label(Path::new(&name))),
                };
                waiting.push((child, child_label));
            }
            self.found.push(Directory { label, path, files });
        }
    }

    /// Hands over the next folder's notes, and returns what cannot be opened there, and its
    /// subfolders.
    fn list(&mut self, path: &Path, is_root: bool) -> io::Result<(Vec<Listed>, Vec<OsString>)> {
        let (mut notes, mut blocked, mut folders) = (Vec::new(), Vec::new(), Vec::new());
        let mut hand_over = |names| {
            (self.hand_over)(Chunk { directory: self.found.len(), path: path.to_owned(), names })
        };
        let mut buffer = ReadDirBuffer::new();
        let mut entries = Dir::open(path)?.read_dir(&mut buffer)?;
        while let Some(entry) = entries.next() {
            let entry = entry?;
            let (name, kind) = (entry.file_name(), entry.file_type());
            if name.as_encoded_bytes().starts_with(b".") {
                let original = name
                    .to_str()
                    .and_then(|name| name[1..].strip_suffix(".icloud"))
                    .map(OsStr::new);
                let evicted =
                    original.filter(|name| is_markdown(name) && !path.join(name).exists());
                blocked.extend(
                    evicted.map(|name| Listed::blocked(name.to_owned(), Obstacle::Evicted)),
                );
            } else if is_root && template::owns(&name.to_string_lossy()) {
                continue;
            } else if kind.is_dir() {
                folders.push(name.to_owned());
            } else if kind.is_symlink() && (is_markdown(name) || !path.join(name).is_file()) {
                blocked.push(Listed::blocked(name.to_owned(), Obstacle::Link));
            } else if is_markdown(name) && kind.is_file() {
                notes.push(name.to_owned());
            } else if is_markdown(name) {
                blocked.push(Listed::blocked(name.to_owned(), Obstacle::Special));
            }
            if notes.len() == CHUNK {
                hand_over(std::mem::take(&mut notes));
            }
        }
        if !notes.is_empty() {
            hand_over(notes);
        }
        Ok((blocked, folders))
    }
}

pub fn is_markdown(name: &OsStr) -> bool {
    name.as_encoded_bytes()
        .last_chunk::<3>()
        .is_some_and(|ending| ending.eq_ignore_ascii_case(b".md"))
}

/// A path as text, with `/`. Bytes that are not UTF-8 are spelled out, so that no two paths meet.
pub(super) fn label(path: &Path) -> String {
    let mut label = String::new();
    for chunk in path.as_os_str().as_encoded_bytes().utf8_chunks() {
        label.push_str(chunk.valid());
        label.extend(chunk.invalid().iter().map(|byte| format!("%{byte:02X}")));
    }
    if cfg!(windows) { label.replace('\\', "/") } else { label }
}
