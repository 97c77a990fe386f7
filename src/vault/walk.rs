//! Lists the vault's notes with a stamp for each, without opening any. Every call pays for this.

use std::{
    collections::BTreeSet,
    ffi::{OsStr, OsString},
    hash::{DefaultHasher, Hash, Hasher},
    io,
    path::{Path, PathBuf},
    thread,
    time::SystemTime,
};

use walkdir::{
    Metadata,
    cursor::{Dir, ReadDirBuffer},
};

use super::{Vault, names_in, template};
use crate::{clock::Moment, note::Folder};

/// A folder with more notes than this is worth a second thread.
const FILES_PER_THREAD: usize = 1000;

/// One folder's notes.
pub struct Directory {
    /// The folder as the index spells it.
    pub label: String,
    pub path: PathBuf,
    pub files: Vec<Listed>,
}

pub struct Listed {
    pub name: OsString,
    /// A hash of the name, inode, size and times.
    pub stamp: i64,
    /// Whether the file is old enough that another write must change its stamp. A write within
    /// the same tick of the file system's clock would not.
    pub is_settled: bool,
    pub modified: Moment,
    /// Whether it has a hard link elsewhere.
    pub has_other_names: bool,
    pub obstacle: Option<Obstacle>,
}

/// Why something that is listed is not opened.
#[derive(Clone, Copy, Debug, Hash, PartialEq, Eq)]
pub enum Obstacle {
    /// A link could lead out of the memory folders, into the inbox, or round in a loop.
    Link,
    /// A FIFO, a socket or a device.
    Special,
    /// iCloud has left only a stub.
    Evicted,
    Inaccessible,
}

impl Directory {
    /// Changes whenever a file is added, removed or changed, in whatever order they are listed.
    pub fn digest(&self) -> i64 {
        self.files.iter().fold(0, |sum, file| sum.wrapping_add(file.stamp))
    }
}

impl Listed {
    /// The name as the index spells it.
    pub fn label(&self) -> String {
        label(Path::new(&self.name))
    }

    fn blocked(name: OsString, obstacle: Obstacle) -> Self {
        let stamp = hash((&name, obstacle));
        Self {
            name,
            stamp,
            is_settled: true,
            modified: Moment::default(),
            has_other_names: false,
            obstacle: Some(obstacle),
        }
    }
}

impl Vault {
    /// Every folder of memory or reference that holds a note.
    pub fn walk(&self) -> Vec<Directory> {
        self.walk_with(&mut |_, _| {})
    }

    /// Only these files, each given by its folder, the folder's label and its name. Each folder comes
    /// with the names of those that are no longer notes.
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
        let mut walk = Walk {
            vault: self,
            before_listing,
            started: Moment::of(SystemTime::now()),
            found: Vec::new(),
            seen: Vec::new(),
        };
        let names = names_in(&self.root);
        for folder in Folder::ALL {
            for name in names.iter().filter(|name| Folder::named(name) == Some(folder)) {
                walk.descend(self.root.join(name), name.clone(), false);
            }
        }
        if !self.include.is_empty() {
            let memory = names.iter().filter(|name| Folder::named(name).is_some());
            walk.seen = memory.map(|name| super::resolve(&self.root.join(name))).collect();
            let mut included: Vec<PathBuf> =
                self.include.iter().filter_map(|path| dunce::canonicalize(path).ok()).collect();
            included.sort();
            for path in included {
                walk.descend(path.clone(), self.label(&path), true);
                walk.seen.push(path);
            }
        }
        walk.found
    }
}

struct Walk<'a> {
    vault: &'a Vault,
    before_listing: &'a mut dyn FnMut(&Path, &str),
    started: Moment,
    found: Vec<Directory>,
    /// The folders that an `include` must not cover again.
    seen: Vec<PathBuf>,
}

impl Walk<'_> {
    fn descend(&mut self, path: PathBuf, label: String, is_reference: bool) {
        let mut waiting = vec![(path, label)];
        while let Some((path, label)) = waiting.pop() {
            if is_reference
                && (self.seen.iter().any(|seen| path.starts_with(seen)) || template::owns(&label))
            {
                continue;
            }
            (self.before_listing)(&path, &label);
            let (mut files, folders) = match list(&path, self.started) {
                Ok(listing) => listing,
                Err(cause)
                    if matches!(
                        cause.kind(),
                        io::ErrorKind::NotFound | io::ErrorKind::NotADirectory
                    ) =>
                {
                    continue;
                }
                Err(_) => {
                    (vec![Listed::blocked(OsString::new(), Obstacle::Inaccessible)], Vec::new())
                }
            };
            if label.is_empty() {
                files.retain(|file| !template::owns(&file.label()));
            }
            for name in folders {
                let child = path.join(&name);
                let child_label = match is_reference {
                    true => self.vault.label(&child),
                    false => format!("{label}/{}", self::label(Path::new(&name))),
                };
                waiting.push((child, child_label));
            }
            if !files.is_empty() {
                self.found.push(Directory { label, path, files });
            }
        }
    }
}

/// The notes and the subfolders of one folder.
fn list(path: &Path, started: Moment) -> io::Result<(Vec<Listed>, Vec<OsString>)> {
    let directory = Dir::open(path)?;
    let (mut notes, mut blocked, mut folders) = (Vec::new(), Vec::new(), Vec::new());
    let mut buffer = ReadDirBuffer::new();
    let mut entries = directory.read_dir(&mut buffer)?;
    while let Some(entry) = entries.next() {
        let entry = entry?;
        let (name, kind) = (entry.file_name(), entry.file_type());
        if name.as_encoded_bytes().starts_with(b".") {
            let original =
                name.to_str().and_then(|name| name[1..].strip_suffix(".icloud")).map(OsStr::new);
            let evicted = original.filter(|name| is_markdown(name) && !path.join(name).exists());
            blocked.extend(evicted.map(|name| Listed::blocked(name.to_owned(), Obstacle::Evicted)));
        } else if kind.is_dir() {
            folders.push(name.to_owned());
        } else if kind.is_symlink() && (is_markdown(name) || !path.join(name).is_file()) {
            blocked.push(Listed::blocked(name.to_owned(), Obstacle::Link));
        } else if is_markdown(name) && kind.is_file() {
            notes.push(name.to_owned());
        } else if is_markdown(name) {
            blocked.push(Listed::blocked(name.to_owned(), Obstacle::Special));
        }
    }
    let mut files = stat_all(entries.dir(), path, notes, started);
    files.append(&mut blocked);
    Ok((files, folders))
}

fn stat_all(
    directory: &Dir,
    path: &Path,
    mut names: Vec<OsString>,
    started: Moment,
) -> Vec<Listed> {
    let stat = |directory: &Dir, names: &mut [OsString]| -> Vec<Listed> {
        let each = names.iter_mut().map(std::mem::take).filter_map(|name| {
            match directory.symlink_metadata(&name) {
                Ok(metadata) => Some(listed(name, &metadata, started)),
                Err(cause) if cause.kind() == io::ErrorKind::NotFound => None,
                Err(_) => Some(Listed::blocked(name, Obstacle::Inaccessible)),
            }
        });
        each.collect()
    };
    if names.len() < FILES_PER_THREAD {
        return stat(directory, &mut names);
    }
    let threads = thread::available_parallelism().map_or(1, usize::from).min(4);
    let share = names.len().div_ceil(threads);
    let mut shares = names.chunks_mut(share);
    let own = shares.next().unwrap_or_default();
    thread::scope(|scope| {
        // Threads that share one handle contend for it in the kernel.
        let others: Vec<_> = shares
            .map(|names| scope.spawn(|| stat(Dir::open(path).as_ref().unwrap_or(directory), names)))
            .collect();
        let mut files = stat(directory, own);
        others.into_iter().for_each(|other| files.extend(other.join().unwrap_or_default()));
        files
    })
}

fn listed(name: OsString, metadata: &Metadata, started: Moment) -> Listed {
    let modified = metadata.modified().unwrap_or(SystemTime::UNIX_EPOCH);
    // No program can set the change time, so it shows an edit that restores size and `mtime`.
    #[cfg(unix)]
    let (identity, changed, has_other_names) = {
        use walkdir::os::unix::MetadataExt;
        let changed = Moment(
            metadata.ctime().saturating_mul(1000).saturating_add(metadata.ctime_nsec() / 1_000_000),
        );
        ((metadata.ino(), metadata.ctime(), metadata.ctime_nsec()), changed, metadata.nlink() > 1)
    };
    #[cfg(not(unix))]
    let (identity, changed, has_other_names) =
        (metadata.created().ok(), Moment::of(modified), false);
    let stamp = hash((&name, identity, metadata.len(), modified));
    Listed {
        name,
        stamp,
        is_settled: is_settled(changed, started),
        modified: Moment::of(modified),
        has_other_names,
        obstacle: None,
    }
}

/// A time in whole seconds suggests a file system that counts in steps of up to two.
fn is_settled(changed: Moment, started: Moment) -> bool {
    let tick = if changed.0 % 1000 == 0 { 2500 } else { 50 };
    changed.0.saturating_add(tick) < started.0
}

fn hash(value: impl Hash) -> i64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish().cast_signed()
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_trusted_only_after_its_clock_has_ticked() {
        assert!(!is_settled(Moment(10_123), Moment(10_150)));
        assert!(is_settled(Moment(10_123), Moment(10_200)));
        assert!(!is_settled(Moment(10_000), Moment(12_000)));
        assert!(!is_settled(Moment(99_123), Moment(10_200)));
    }
}
