//! What a file's metadata says of it, and gathering that on several threads.

use std::{
    ffi::OsString,
    hash::{DefaultHasher, Hash, Hasher},
    io,
    path::{Path, PathBuf},
    sync::{
        Mutex, PoisonError,
        mpsc::{self, Receiver, Sender},
    },
    time::SystemTime,
};

use rustc_hash::FxHashMap;
use walkdir::{Metadata, cursor::Dir};

use super::walk::{Directory, label};
use crate::base::clock::Moment;

/// A file as a walk of the vault found it, without opening it.
pub struct ListedFile {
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
    /// A file, or a link that leads to no folder, has a folder's name.
    NoFolder,
}

impl ListedFile {
    /// Returns the name as the index spells it.
    pub fn label(&self) -> String {
        label(Path::new(&self.name))
    }

    /// Lists something that will not be opened.
    pub(super) fn blocked(name: OsString, obstacle: Obstacle) -> Self {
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

/// Some of the notes of one folder, to be stamped by whichever thread is free.
pub struct Chunk {
    /// The folder's place in the listing.
    pub directory: usize,
    pub path: PathBuf,
    pub names: Vec<OsString>,
}

/// The chunks of one walk, which any number of threads stamp.
pub struct Stamping {
    /// When the walk began.
    started: Moment,
    waiting: Mutex<Receiver<Chunk>>,
    /// The stamped files of each folder, by its place in the listing.
    done: Mutex<FxHashMap<usize, Vec<ListedFile>>>,
}

impl Stamping {
    /// Also returns the sender for the chunks, which is to be dropped after the last.
    pub fn start() -> (Self, Sender<Chunk>) {
        let (sender, waiting) = mpsc::channel();
        let started = Moment::of(SystemTime::now());
        (Self { started, waiting: Mutex::new(waiting), done: Mutex::default() }, sender)
    }

    /// Stamps chunks until there are no more.
    pub fn help(&self) {
        // The lock is held only while a chunk is taken, and not while it is stamped.
        let next_chunk = || self.waiting.lock().ok()?.recv().ok();
        while let Some(chunk) = next_chunk() {
            let directory = chunk.directory;
            let files = stamp_chunk(chunk, self.started);
            let mut done = self.done.lock().unwrap_or_else(PoisonError::into_inner);
            done.entry(directory).or_default().extend(files);
        }
    }

    /// Puts the stamped files into their folders, and returns the folders that have any.
    pub fn finish(self, mut listing: Vec<Directory>) -> Vec<Directory> {
        let done = self.done.into_inner().unwrap_or_else(PoisonError::into_inner);
        for (directory, stamped) in done {
            let blocked = std::mem::replace(&mut listing[directory].files, stamped);
            listing[directory].files.extend(blocked);
        }
        listing.retain(|directory| !directory.files.is_empty());
        listing
    }
}

/// Stamps the files of one chunk, and leaves out those that have gone since they were listed.
fn stamp_chunk(chunk: Chunk, started: Moment) -> Vec<ListedFile> {
    let folder = Dir::open(chunk.path);
    let mut files = Vec::with_capacity(chunk.names.len());
    for name in chunk.names {
        let metadata = match &folder {
            Ok(folder) => folder.symlink_metadata(&name).map_err(|cause| cause.kind()),
            Err(cause) => Err(cause.kind()),
        };
        match metadata {
            Ok(metadata) => files.push(stamp_file(name, &metadata, started)),
            Err(io::ErrorKind::NotFound) => {}
            Err(_) => files.push(ListedFile::blocked(name, Obstacle::Inaccessible)),
        }
    }
    files
}

/// Makes a file's entry from its metadata. `started` is when the walk began.
pub fn stamp_file(name: OsString, metadata: &Metadata, started: Moment) -> ListedFile {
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
    #[cfg(windows)]
    let (identity, changed, has_other_names) = {
        use walkdir::os::windows::MetadataExt;
        /// Windows counts tenths of a microsecond from 1601.
        const MILLISECONDS_TO_1970: i64 = 11_644_473_600_000;
        let ticks = metadata.change_time().unwrap_or_default();
        let changed = Moment((ticks / 10_000).cast_signed() - MILLISECONDS_TO_1970);
        ((metadata.created().ok(), ticks), changed.max(Moment::of(modified)), false)
    };
    let stamp = hash((&name, identity, metadata.len(), modified));
    ListedFile {
        name,
        stamp,
        is_settled: is_settled(changed, started),
        modified: Moment::of(modified),
        has_other_names,
        obstacle: None,
    }
}

/// Whether the file system's clock had ticked between a file's last change and the start of the
/// walk. A time in whole seconds suggests a file system that counts in steps of up to two.
fn is_settled(changed: Moment, started: Moment) -> bool {
    let tick = if changed.0 % 1000 == 0 { 2500 } else { 50 };
    changed.0.saturating_add(tick) < started.0
}

fn hash(value: impl Hash) -> i64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish().cast_signed()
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
