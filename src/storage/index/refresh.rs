//! Brings the index into line with a listing of the disk, reading only what changed.
//!
//! Files are stored in batches, so a build that is cut short keeps what it did. A folder's digest
//! is cleared with the first batch and set with the last, so nobody takes a half-done index for
//! a finished one.

use std::{
    io,
    sync::mpsc,
    thread,
    time::{Duration, Instant},
};

use rusqlite::{Connection, OptionalExtension, params};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Depth, OnProgress, Outcome, abridged, relations,
    rows::{PreparedNote, Rows},
};
use crate::{
    domain::note::{self, ContentHash, NotePath, Problem},
    storage::vault::{Directory, ListedFile, Unread},
};

/// The longest transaction of a hook, which must get some of the work saved before its deadline.
const HOOK_BATCH_TIME: Duration = Duration::from_millis(250);
/// The longest of any other. Those who wait for the index take a longer silence for a stall.
pub(super) const BATCH_TIME: Duration = Duration::from_secs(1);
/// How many files a reading thread takes at a time.
const CHUNK: usize = 50;
/// It hands them on sooner once they have this much text, which bounds what waits in memory.
const CHUNK_BYTES: usize = 256 << 10;

/// The digest of each folder in the index.
pub struct Digests(FxHashMap<String, Option<i64>>);

impl Digests {
    pub fn read(connection: &Connection) -> Outcome<Self> {
        digests(connection, "folders").map(Self)
    }

    /// Whether every folder is wholly indexed, without which no listing can match.
    pub fn are_whole(&self) -> bool {
        self.0.values().all(Option::is_some)
    }

    /// Whether they are of just the folders of the listing, and each is the same as there.
    pub fn match_listing(&self, listing: &[Directory]) -> bool {
        let matches =
            |directory: &Directory| self.0.get(&directory.label) == Some(&Some(directory.digest()));
        self.0.len() == listing.len() && listing.iter().all(matches)
    }
}

/// Whether the index matches the listing.
pub fn is_current(connection: &Connection, listing: &[Directory]) -> Outcome<bool> {
    Ok(Digests::read(connection)?.match_listing(listing))
}

/// Does the same for the folders of repositories alone.
pub fn are_repositories_current(connection: &Connection, listing: &[Directory]) -> Outcome<bool> {
    Ok(Digests(digests(connection, "folders WHERE in_repository")?).match_listing(listing))
}

/// Returns the stored digest of each folder, which is `None` until the folder is wholly indexed.
fn digests(connection: &Connection, folders: &str) -> Outcome<FxHashMap<String, Option<i64>>> {
    connection
        .prepare(&format!("SELECT path, digest FROM {folders}"))?
        .query_map([], |row| Ok((row.get(0)?, row.get(1)?)))?
        .collect()
}

/// A file whose stamp is not the stored one.
struct FileToRead<'a> {
    directory: &'a Directory,
    file: &'a ListedFile,
    /// The hash of its bytes and its time, as the index has it.
    content: Option<String>,
    depth: Depth,
}

/// What a file turned out to be when it was read.
enum ReadResult {
    /// It has the bytes and the time that the index holds for it.
    Same,
    Gone,
    /// It is a note, given with the hash of its bytes and time.
    Note(String, Box<PreparedNote>),
    /// It cannot be loaded. If the cause is temporary, the next refresh tries again.
    Skipped {
        problem: Problem,
        is_temporary: bool,
    },
}

/// Reads the files that differ from the listing into the index, and drops those that are gone.
pub fn refresh(
    connection: &mut Connection,
    listing: &[Directory],
    depth: Depth,
    progress: OnProgress,
) -> Outcome<()> {
    let mut vanished = digests(connection, "folders")?;
    if depth == Depth::Whole {
        vanished.extend(abridged::folders(connection)?.into_iter().map(|label| (label, None)));
    }
    let mut stale = Vec::new();
    for directory in listing {
        if vanished.remove(&directory.label) != Some(Some(directory.digest())) {
            stale.push(directory);
        }
    }
    if stale.is_empty() && vanished.is_empty() {
        return Ok(());
    }
    connection.execute_batch("BEGIN IMMEDIATE")?;
    let mut rows = Rows::new(connection)?;
    let mut jobs = Vec::new();
    for label in vanished.keys() {
        find_changes(&mut rows, label, None, depth)?;
    }
    for directory in &stale {
        jobs.extend(find_changes(&mut rows, &directory.label, Some(directory), depth)?);
    }

    let unsettled = read_and_store(&mut rows, &jobs, progress)?;
    for directory in stale.iter().filter(|directory| !unsettled.contains(directory.label.as_str()))
    {
        connection.execute(
            "UPDATE folders SET digest = ? WHERE path = ?",
            params![directory.digest(), directory.label],
        )?;
    }
    for label in vanished.keys() {
        connection.execute("DELETE FROM folders WHERE path = ?", [label])?;
    }
    connection.execute_batch("COMMIT")
}

/// Refreshes a few files whose folders are otherwise as the index has them. Each folder comes with
/// the names of its files that are gone.
pub fn refresh_files(
    connection: &Connection,
    changes: &[(Directory, Vec<String>)],
    depth: Depth,
) -> Outcome<()> {
    connection.execute_batch("BEGIN IMMEDIATE")?;
    let mut rows = Rows::new(connection)?;
    let mut jobs = Vec::new();
    let mut stored =
        connection.prepare("SELECT content FROM files WHERE folder = ? AND name = ?")?;
    for (directory, gone) in changes {
        connection.execute(
            "INSERT OR REPLACE INTO folders VALUES (?, NULL, FALSE)",
            [&directory.label],
        )?;
        for name in gone {
            rows.remove(&directory.label, name)?;
        }
        for file in &directory.files {
            let content = stored
                .query_row([&directory.label, &file.label()], |row| row.get(0))
                .optional()?
                .flatten();
            jobs.push(FileToRead { directory, file, content, depth });
        }
    }
    let unsettled = read_and_store(&mut rows, &jobs, &|_, _| {})?;
    for (directory, _) in changes {
        if !unsettled.contains(directory.label.as_str()) {
            restore_digest(connection, &directory.label)?;
        }
    }
    connection.execute_batch("COMMIT")
}

/// Works a folder's digest out again from its stored stamps, since readers that walk compare it.
/// A folder that has no files left is dropped.
fn restore_digest(connection: &Connection, label: &str) -> Outcome<()> {
    let stamps: Vec<Option<i64>> = connection
        .prepare_cached("SELECT stamp FROM files WHERE folder = ?")?
        .query_map([label], |row| row.get(0))?
        .collect::<Outcome<_>>()?;
    if stamps.is_empty() {
        connection.execute("DELETE FROM folders WHERE path = ?", [label])?;
    } else {
        // There is no digest while any file lacks its stamp.
        let digest = stamps.iter().try_fold(0_i64, |sum, stamp| Some(sum.wrapping_add((*stamp)?)));
        connection
            .execute("UPDATE folders SET digest = ? WHERE path = ?", params![digest, label])?;
    }
    Ok(())
}

/// Reads the files and stores them in batches. Returns the folders in which a file must be read
/// again next time.
fn read_and_store<'a>(
    rows: &mut Rows,
    jobs: &'a [FileToRead<'a>],
    progress: OnProgress,
) -> Outcome<FxHashSet<&'a str>> {
    let connection = rows.connection;
    let mut unsettled = FxHashSet::default();
    let mut done = 0;
    let mut committed = Instant::now();
    read_all(jobs, |job, found| {
        if !store(rows, job, found)? {
            unsettled.insert(job.directory.label.as_str());
        }
        done += 1;
        progress(done, jobs.len());
        let longest = if job.depth == Depth::Abridged { HOOK_BATCH_TIME } else { BATCH_TIME };
        if committed.elapsed() > longest {
            rows.save_totals()?;
            connection.execute_batch("COMMIT; BEGIN IMMEDIATE")?;
            committed = Instant::now();
        }
        Ok(())
    })?;
    rows.save_totals()?;
    relations::update(connection)?;
    Ok(unsettled)
}

/// Drops a folder's files that are gone, and returns those that must be read.
fn find_changes<'a>(
    rows: &mut Rows,
    label: &str,
    directory: Option<&'a Directory>,
    depth: Depth,
) -> Outcome<Vec<FileToRead<'a>>> {
    let connection = rows.connection;
    connection
        .prepare_cached("INSERT OR REPLACE INTO folders VALUES (?, NULL, ?)")?
        .execute(params![label, directory.is_none_or(|it| it.repository.is_some())])?;
    // A stamp covers the file's name, so only rows with an unknown stamp need a closer look.
    let files = directory.map_or(&[][..], |directory| &directory.files);
    let mut unknown: FxHashSet<i64> = files.iter().map(|file| file.stamp).collect();
    let mut outdated: FxHashMap<String, Option<String>> = FxHashMap::default();
    let mut statement =
        connection.prepare_cached("SELECT stamp, name, content FROM files WHERE folder = ?")?;
    let mut stored = statement.query([label])?;
    while let Some(row) = stored.next()? {
        let stamp: Option<i64> = row.get(0)?;
        let is_short = depth == Depth::Whole && row.get_ref(2)? == abridged::CONTENT.into();
        let is_unchanged = !is_short && stamp.is_some_and(|stamp| unknown.remove(&stamp));
        if !is_unchanged {
            outdated.insert(row.get(1)?, row.get(2)?);
        }
    }
    let mut jobs = Vec::new();
    if let Some(directory) = directory {
        for file in files.iter().filter(|file| unknown.contains(&file.stamp)) {
            let content = outdated.remove(&file.label()).flatten();
            jobs.push(FileToRead { directory, file, content, depth });
        }
    }
    for name in outdated.keys() {
        rows.remove(label, name)?;
    }
    Ok(jobs)
}

/// Stores what was found, and returns whether the file's stamp can be trusted from now on.
fn store(rows: &mut Rows, job: &FileToRead, found: &ReadResult) -> Outcome<bool> {
    let folder = &job.directory.label;
    let name = &job.file.label();
    let is_settled = job.file.is_settled
        && !matches!(found, ReadResult::Gone | ReadResult::Skipped { is_temporary: true, .. });
    let stamp = if is_settled { Some(job.file.stamp) } else { None };
    match found {
        ReadResult::Same => rows.restamp(folder, name, stamp)?,
        ReadResult::Gone => rows.remove(folder, name)?,
        ReadResult::Note(content, prepared) => {
            rows.put_note(folder, name, stamp, content, prepared)?
        }
        ReadResult::Skipped { problem, .. } => rows.put_skipped(folder, name, stamp, problem)?,
    }
    Ok(is_settled)
}

/// Reads and parses on other threads while this one stores, when there is enough to share.
fn read_all<'a>(
    jobs: &'a [FileToRead<'a>],
    mut store: impl FnMut(&'a FileToRead<'a>, &ReadResult) -> Outcome<()>,
) -> Outcome<()> {
    if jobs.len() <= CHUNK {
        for job in jobs {
            store(job, &read(job))?;
        }
        return Ok(());
    }
    let threads =
        thread::available_parallelism().map_or(1, |threads| threads.get() - 1).clamp(1, 4);
    thread::scope(|scope| {
        let (sender, receiver) = mpsc::sync_channel(8);
        for first in 0..threads {
            let sender = sender.clone();
            let share = jobs.chunks(CHUNK).skip(first).step_by(threads);
            let mut share = share.flatten().peekable();
            // Each chunk goes back to the thread that allocated it. Freed by another, it would
            // make the two contend for the allocator's lock and run no faster than one.
            let (give_back, stored) = mpsc::channel();
            scope.spawn(move || {
                while share.peek().is_some() {
                    while let Ok(finished) = stored.try_recv() {
                        drop(finished);
                    }
                    let results = read_chunk(&mut share);
                    if sender.send((results, give_back.clone())).is_err() {
                        break;
                    }
                }
            });
        }
        drop(sender);
        for (results, give_back) in receiver {
            for (job, result) in &results {
                store(job, result)?;
            }
            let _ = give_back.send(results);
        }
        Ok(())
    })
}

/// Reads the next files, up to [`CHUNK`] of them or [`CHUNK_BYTES`].
fn read_chunk<'a>(
    jobs: impl Iterator<Item = &'a FileToRead<'a>>,
) -> Vec<(&'a FileToRead<'a>, ReadResult)> {
    let mut results = Vec::new();
    let mut bytes = 0;
    for job in jobs.take(CHUNK) {
        let result = read(job);
        if let ReadResult::Note(_, prepared) = &result {
            bytes += prepared.text_bytes();
        }
        results.push((job, result));
        if bytes >= CHUNK_BYTES {
            break;
        }
    }
    results
}

/// Reads and parses one file, without touching the database.
fn read(job: &FileToRead) -> ReadResult {
    let skipped = |problem: Problem| ReadResult::Skipped { problem, is_temporary: false };
    let bytes = match job.directory.read(job.file) {
        Ok(bytes) => bytes,
        Err(Unread { cause: Some(io::ErrorKind::NotFound), .. }) => return ReadResult::Gone,
        Err(Unread { problem, cause }) => {
            let is_temporary = cause.is_some_and(|cause| cause != io::ErrorKind::FileTooLarge);
            return ReadResult::Skipped { problem, is_temporary };
        }
    };
    let path = NotePath::join(&job.directory.label, &job.file.label());
    let mut content = format!("{}{:x}", ContentHash::of(&bytes), job.file.modified.0);
    if let Some(repository) = &job.directory.repository {
        content += &format!("{:?}", (repository.standing(&path, &bytes), &repository.audience));
    }
    if job.content.as_ref() == Some(&content) {
        return ReadResult::Same;
    }
    // Trust in a repository's note goes by all of its bytes.
    let depth = if job.directory.repository.is_some() { Depth::Whole } else { job.depth };
    if depth.cuts(&bytes) {
        content = abridged::CONTENT.to_owned();
    }
    let parsed = depth.parse(&bytes, |bytes| match &job.directory.repository {
        Some(repository) => repository.parse(&path, bytes, job.file.modified),
        None if path.folder().is_some() => note::parse(&path, bytes, job.file.modified),
        None => note::parse_reference(&path, bytes, job.file.modified),
    });
    match parsed {
        Ok(parsed) => ReadResult::Note(content, Box::new(PreparedNote::new(parsed))),
        Err(problem) => skipped(problem),
    }
}
