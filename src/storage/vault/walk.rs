//! Lists the vault's notes with a stamp for each, without opening any. Without a watcher, every
//! call pays for this, so other threads stamp the files while this one is still listing them.

use std::{
    collections::BTreeSet,
    ffi::{OsStr, OsString},
    io::{
        self,
        ErrorKind::{NotADirectory, NotFound},
    },
    path::{Path, PathBuf},
    sync::{Arc, mpsc::Sender},
    thread,
    time::SystemTime,
};

use walkdir::cursor::{Dir, ReadDirBuffer};

use super::{
    Vault, names_in,
    stamp::{Chunk, ListedFile, Obstacle, Stamping, stamp_file},
    template,
};
use crate::{
    base::clock::Moment,
    domain::note::{Folder, Repository},
};

/// How many files are stamped at a time. A vault with fewer needs no other thread.
const CHUNK: usize = 256;
/// The most threads that stamp files.
const MOST_THREADS: usize = 4;

/// One folder's notes.
pub struct Directory {
    /// The folder as the index spells it.
    pub label: String,
    pub path: PathBuf,
    pub files: Vec<ListedFile>,
    /// The repository whose notes they are, if they are not the vault's.
    pub repository: Option<Arc<Repository>>,
}

impl Directory {
    fn new(label: String, path: PathBuf, files: Vec<ListedFile>) -> Self {
        Self { label, path, files, repository: None }
    }

    /// Adds up the files' stamps. The sum changes whenever a file is added, removed or changed, and
    /// does not depend on the order in which they are listed.
    pub fn digest(&self) -> i64 {
        self.files.iter().fold(0, |sum, file| sum.wrapping_add(file.stamp))
    }
}

impl Vault {
    /// Lists every folder of memory or reference that holds a note.
    pub fn walk(&self) -> Vec<Directory> {
        self.walk_with(&mut |_, _| {})
    }

    /// Does what [`walk`](Self::walk) does, and calls `before_listing` with each folder and its
    /// label, so that a watcher can start to watch it first.
    pub fn walk_with(&self, before_listing: &mut dyn FnMut(&Path, &str)) -> Vec<Directory> {
        list_and_stamp(before_listing, |walk| walk.list_vault(self))
    }

    /// Walks on another thread while this one does `work`. This one then helps with what is left.
    pub fn walk_while<T>(&self, work: impl FnOnce() -> T) -> (Vec<Directory>, T) {
        let (stamping, sender) = Stamping::start();
        let list = || {
            list_with_helpers(&stamping, sender, 2, &mut |_, _| {}, |walk| walk.list_vault(self))
        };
        let (listing, result) = thread::scope(|scope| {
            let walker = thread::Builder::new().spawn_scoped(scope, list);
            let result = work();
            stamping.help();
            (walker.ok().and_then(|walker| walker.join().ok()), result)
        });
        match listing {
            Some(listing) => (stamping.finish(listing), result),
            None => (self.walk(), result),
        }
    }
}

/// Lists a folder outside the vault, and every folder below it, under their absolute paths.
pub fn walk_folder(folder: &Path) -> Vec<Directory> {
    if folder.is_symlink() {
        let link = vec![ListedFile::blocked(OsString::new(), Obstacle::Link)];
        return vec![Directory::new(label(folder), folder.to_owned(), link)];
    }
    list_and_stamp(&mut |_, _| {}, |walk| walk.descend(folder.to_owned(), label(folder), None))
}

/// Lists only these files, each given by its folder, the folder's label and its name. Each
/// folder of the result comes with the names of those that are no longer notes.
pub fn look_at(files: &BTreeSet<(PathBuf, String, OsString)>) -> Vec<(Directory, Vec<String>)> {
    let started = Moment::of(SystemTime::now());
    let files = Vec::from_iter(files);
    let mut folders = Vec::new();
    for in_folder in files.chunk_by(|a, b| a.1 == b.1) {
        let (path, label, _) = in_folder[0];
        let mut notes = Vec::new();
        let mut gone = Vec::new();
        for (.., name) in in_folder {
            let is_template = label.is_empty() && template::owns(&name.to_string_lossy());
            match walkdir::symlink_metadata(&path.join(name)) {
                Ok(metadata) if metadata.is_file() && is_markdown(name) && !is_template => {
                    notes.push(stamp_file(name.clone(), &metadata, started));
                }
                _ => gone.push(self::label(Path::new(name))),
            }
        }
        folders.push((Directory::new(label.clone(), path.clone(), notes), gone));
    }
    folders
}

/// Returns the folders that `list` visits and that hold a note, with their files stamped.
fn list_and_stamp(
    before_listing: &mut dyn FnMut(&Path, &str),
    list: impl FnOnce(&mut Walk),
) -> Vec<Directory> {
    let (stamping, sender) = Stamping::start();
    let listing = list_with_helpers(&stamping, sender, 1, before_listing, list);
    stamping.finish(listing)
}

/// Returns the folders that `list` visits, and has their notes stamped. Beyond the `threads` that
/// are at work already, more are started once there is a whole chunk for them.
fn list_with_helpers(
    stamping: &Stamping,
    sender: Sender<Chunk>,
    threads: usize,
    before_listing: &mut dyn FnMut(&Path, &str),
    list: impl FnOnce(&mut Walk),
) -> Vec<Directory> {
    thread::scope(|scope| {
        let mut files = 0;
        let mut hand_over = move |chunk: Chunk| {
            if files < CHUNK && files + chunk.names.len() >= CHUNK {
                let cores = thread::available_parallelism().map_or(1, usize::from);
                for _ in threads..cores.min(MOST_THREADS) {
                    let _ = thread::Builder::new().spawn_scoped(scope, || stamping.help());
                }
            }
            files += chunk.names.len();
            let _ = sender.send(chunk);
        };
        let mut walk =
            Walk { before_listing, hand_over: &mut hand_over, found: Vec::new(), seen: Vec::new() };
        list(&mut walk);
        let found = walk.found;
        // This drops the sender, which tells the helpers that no more chunks will come.
        drop(hand_over);
        stamping.help();
        found
    })
}

/// A walk of the vault's folders that is under way.
struct Walk<'a> {
    before_listing: &'a mut dyn FnMut(&Path, &str),
    /// Passes on notes to be stamped.
    hand_over: &'a mut dyn FnMut(Chunk),
    /// Each folder, so far with only the files that need no stamp.
    found: Vec<Directory>,
    /// The folders that an `include` must not cover again.
    seen: Vec<PathBuf>,
}

impl Walk<'_> {
    /// Lists the memory folders, then the folders under `include`.
    fn list_vault(&mut self, vault: &Vault) {
        let names = names_in(&vault.root);
        for folder in Folder::ALL {
            for name in names.iter().filter(|name| Folder::named(name) == Some(folder)) {
                self.descend(vault.root.join(name), name.clone(), None);
            }
        }
        if !vault.include.is_empty() {
            let memory = names.iter().filter(|name| Folder::named(name).is_some());
            self.seen = memory.map(|name| super::resolve(&vault.root.join(name))).collect();
            let mut included: Vec<PathBuf> =
                vault.include.iter().filter_map(|path| dunce::canonicalize(path).ok()).collect();
            included.sort();
            for path in included {
                self.descend(path.clone(), vault.label(&path), Some(vault));
                self.seen.push(path);
            }
        }
    }

    /// Lists a folder and every folder below it. A folder of reference comes with its vault.
    fn descend(&mut self, path: PathBuf, label: String, reference_of: Option<&Vault>) {
        let mut waiting = vec![(path, label)];
        while let Some((path, label)) = waiting.pop() {
            if reference_of.is_some()
                && (self.seen.iter().any(|seen| path.starts_with(seen)) || template::owns(&label))
            {
                continue;
            }
            (self.before_listing)(&path, &label);
            let (files, folders) = match self.list(&path, label.is_empty()) {
                Ok(listed) => listed,
                Err(cause) if matches!(cause.kind(), NotFound | NotADirectory) => {
                    // A folder that has gone since it was listed is no problem.
                    let is_there = path.symlink_metadata().is_ok() && reference_of.is_none();
                    let blocked = ListedFile::blocked(OsString::new(), Obstacle::NoFolder);
                    (Vec::from_iter(is_there.then_some(blocked)), Vec::new())
                }
                Err(_) => {
                    (vec![ListedFile::blocked(OsString::new(), Obstacle::Inaccessible)], Vec::new())
                }
            };
            for name in folders {
                let child = path.join(&name);
                let child_label = if let Some(vault) = reference_of {
                    vault.label(&child)
                } else {
                    format!("{label}/{}", self::label(Path::new(&name)))
                };
                waiting.push((child, child_label));
            }
            self.found.push(Directory::new(label, path, files));
        }
    }

    /// Lists one folder. Its notes are handed over to be stamped; the result is what cannot be
    /// opened there, and its subfolders.
    fn list(&mut self, path: &Path, is_root: bool) -> io::Result<(Vec<ListedFile>, Vec<OsString>)> {
        let mut notes = Vec::new();
        let mut blocked = Vec::new();
        let mut folders = Vec::new();
        let mut hand_over = |names| {
            (self.hand_over)(Chunk { directory: self.found.len(), path: path.to_owned(), names })
        };
        let mut buffer = ReadDirBuffer::new();
        let mut entries = Dir::open(path)?.read_dir(&mut buffer)?;
        while let Some(entry) = entries.next() {
            let entry = entry?;
            let name = entry.file_name();
            let kind = entry.file_type();
            if name.as_encoded_bytes().starts_with(b".") {
                if let Some(note) = evicted_note(path, name) {
                    blocked.push(ListedFile::blocked(note.to_owned(), Obstacle::Evicted));
                }
            } else if is_root && template::owns(&name.to_string_lossy()) {
                continue;
            } else if kind.is_dir() {
                folders.push(name.to_owned());
            } else if kind.is_symlink() && (is_markdown(name) || !path.join(name).is_file()) {
                blocked.push(ListedFile::blocked(name.to_owned(), Obstacle::Link));
            } else if is_markdown(name) && kind.is_file() {
                notes.push(name.to_owned());
            } else if is_markdown(name) {
                blocked.push(ListedFile::blocked(name.to_owned(), Obstacle::Special));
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

/// Returns the name of the note that iCloud has replaced with this stub, `.NAME.icloud`.
fn evicted_note<'a>(folder: &Path, stub: &'a OsStr) -> Option<&'a OsStr> {
    let note = OsStr::new(stub.to_str()?.strip_prefix('.')?.strip_suffix(".icloud")?);
    if is_markdown(note) && !folder.join(note).exists() { Some(note) } else { None }
}

/// Whether a file's name ends in `.md`, in any letter case.
pub fn is_markdown(name: &OsStr) -> bool {
    name.as_encoded_bytes()
        .last_chunk::<3>()
        .is_some_and(|ending| ending.eq_ignore_ascii_case(b".md"))
}

/// Writes a path as text, with `/` between its parts. Bytes that are not UTF-8 are written as
/// `%XX`, so that two such paths stay apart.
pub fn label(path: &Path) -> String {
    let mut label = String::new();
    for chunk in path.as_os_str().as_encoded_bytes().utf8_chunks() {
        label.push_str(chunk.valid());
        label.extend(chunk.invalid().iter().map(|byte| format!("%{byte:02X}")));
    }
    if cfg!(windows) { label.replace('\\', "/") } else { label }
}
