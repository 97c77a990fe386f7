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
    Outcome, Progress, relations,
    rows::{Prepared, Rows},
};
use crate::{
    base::fs::read_file,
    domain::note::{self, ContentHash, NotePath, Problem},
    storage::vault::{Directory, Listed, Obstacle},
};

/// The most files in one transaction, and the most time, so that even a hook gets some of it done.
const BATCH: usize = 2000;
const BATCH_TIME: Duration = Duration::from_millis(250);
/// How many files a reading thread takes at a time.
const CHUNK: usize = 50;

pub fn is_current(connection: &Connection, listing: &[Directory]) -> Outcome<bool> {
    let digests = digests(connection)?;
    let matches =
        |directory: &Directory| digests.get(&directory.label) == Some(&Some(directory.digest()));
    Ok(digests.len() == listing.len() && listing.iter().all(matches))
}

fn digests(connection: &Connection) -> Outcome<FxHashMap<String, Option<i64>>> {
    connection
        .prepare("SELECT path, digest FROM folders")?
        .query_map([], |row| Ok((row.get(0)?, row.get(1)?)))?
        .collect()
}

/// A file whose stamp is not the stored one.
struct Job<'a> {
    directory: &'a Directory,
    file: &'a Listed,
    /// What the index holds for it.
    content: Option<String>,
}

enum Found {
    Same,
    Gone,
    Note(String, Box<Prepared>),
    Skipped { problem: Problem, may_pass: bool },
}

pub fn refresh(
    connection: &mut Connection,
    listing: &[Directory],
    progress: Progress,
) -> Outcome<()> {
    let mut vanished = digests(connection)?;
    let stale: Vec<&Directory> = listing
        .iter()
        .filter(|directory| vanished.remove(&directory.label) != Some(Some(directory.digest())))
        .collect();
    if stale.is_empty() && vanished.is_empty() {
        return Ok(());
    }
    connection.execute_batch("BEGIN IMMEDIATE")?;
    let mut rows = Rows::new(connection)?;
    let mut jobs = Vec::new();
    for label in vanished.keys() {
        compare(&mut rows, label, None)?;
    }
    for directory in &stale {
        jobs.extend(compare(&mut rows, &directory.label, Some(directory))?);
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

/// The same for a few files whose folders are otherwise as the index has them. Each folder comes
/// with the names of its files that are gone.
pub fn refresh_files(connection: &Connection, changes: &[(Directory, Vec<String>)]) -> Outcome<()> {
    connection.execute_batch("BEGIN IMMEDIATE")?;
    let (mut rows, mut jobs) = (Rows::new(connection)?, Vec::new());
    let mut stored =
        connection.prepare("SELECT content FROM files WHERE folder = ? AND name = ?")?;
    for (directory, gone) in changes {
        connection
            .execute("INSERT OR REPLACE INTO folders VALUES (?, NULL)", [&directory.label])?;
        gone.iter().try_for_each(|name| rows.remove(&directory.label, name))?;
        for file in &directory.files {
            let content = stored
                .query_row([&directory.label, &file.label()], |row| row.get(0))
                .optional()?
                .flatten();
            jobs.push(Job { directory, file, content });
        }
    }
    let unsettled = read_and_store(&mut rows, &jobs, &|_, _| {})?;
    // Readers that walk compare digests, so each is worked out again from the stored stamps.
    let mut stamps = connection.prepare("SELECT stamp FROM files WHERE folder = ?")?;
    for label in changes
        .iter()
        .map(|(directory, _)| &directory.label)
        .filter(|label| !unsettled.contains(label.as_str()))
    {
        let stamps: Vec<Option<i64>> =
            stamps.query_map([label], |row| row.get(0))?.collect::<Outcome<_>>()?;
        let digest = stamps.iter().try_fold(0_i64, |sum, stamp| Some(sum.wrapping_add((*stamp)?)));
        match stamps.is_empty() {
            true => connection.execute("DELETE FROM folders WHERE path = ?", [label])?,
            false => connection
                .execute("UPDATE folders SET digest = ? WHERE path = ?", params![digest, label])?,
        };
    }
    connection.execute_batch("COMMIT")
}

/// Does the jobs, and returns the folders in which a file must be read again.
fn read_and_store<'a>(
    rows: &mut Rows,
    jobs: &'a [Job<'a>],
    progress: Progress,
) -> Outcome<FxHashSet<&'a str>> {
    let (connection, mut unsettled) = (rows.connection, FxHashSet::default());
    let (mut done, mut committed) = (0, Instant::now());
    read_all(jobs, |job, found| {
        if !store(rows, job, found)? {
            unsettled.insert(job.directory.label.as_str());
        }
        done += 1;
        progress(done, jobs.len());
        if done % BATCH == 0 || committed.elapsed() > BATCH_TIME {
            rows.save_totals()?;
            connection.execute_batch("COMMIT; BEGIN IMMEDIATE")?;
            committed = Instant::now();
        }
        Ok(())
    })?;
    rows.save_totals()?;
    relations::work_out(connection)?;
    Ok(unsettled)
}

/// Drops a folder's files that are gone, and returns those that must be read.
fn compare<'a>(
    rows: &mut Rows,
    label: &str,
    directory: Option<&'a Directory>,
) -> Outcome<Vec<Job<'a>>> {
    let connection = rows.connection;
    connection
        .prepare_cached("INSERT OR REPLACE INTO folders VALUES (?, NULL)")?
        .execute([label])?;
    // A stamp covers the file's name, so only rows with an unknown stamp need a closer look.
    let files = directory.map_or(&[][..], |directory| &directory.files);
    let mut unknown: FxHashSet<i64> = files.iter().map(|file| file.stamp).collect();
    let mut outdated: FxHashMap<String, Option<String>> = FxHashMap::default();
    let mut statement =
        connection.prepare_cached("SELECT stamp, name, content FROM files WHERE folder = ?")?;
    let mut stored = statement.query([label])?;
    while let Some(row) = stored.next()? {
        if !row.get::<_, Option<i64>>(0)?.is_some_and(|stamp| unknown.remove(&stamp)) {
            outdated.insert(row.get(1)?, row.get(2)?);
        }
    }
    let changed = files.iter().filter(|file| unknown.contains(&file.stamp));
    let jobs = changed
        .filter_map(|file| {
            Some(Job {
                directory: directory?,
                file,
                content: outdated.remove(&file.label()).flatten(),
            })
        })
        .collect();
    outdated.keys().try_for_each(|name| rows.remove(label, name))?;
    Ok(jobs)
}

/// Stores what was found, and returns whether the file's stamp can be trusted from now on.
fn store(rows: &mut Rows, job: &Job, found: &Found) -> Outcome<bool> {
    let (folder, name) = (&job.directory.label, &job.file.label());
    let is_settled = job.file.is_settled
        && !matches!(found, Found::Gone | Found::Skipped { may_pass: true, .. });
    let stamp = is_settled.then_some(job.file.stamp);
    match found {
        Found::Same => rows.restamp(folder, name, stamp)?,
        Found::Gone => rows.remove(folder, name)?,
        Found::Note(content, prepared) => rows.put_note(folder, name, stamp, content, prepared)?,
        Found::Skipped { problem, .. } => rows.put_skipped(folder, name, stamp, problem)?,
    }
    Ok(is_settled)
}

/// Reads and parses on other threads while this one stores, when there is enough to share.
fn read_all<'a>(
    jobs: &'a [Job<'a>],
    mut store: impl FnMut(&'a Job<'a>, &Found) -> Outcome<()>,
) -> Outcome<()> {
    if jobs.len() <= CHUNK {
        return jobs.iter().try_for_each(|job| store(job, &read(job)));
    }
    let threads =
        thread::available_parallelism().map_or(1, |threads| threads.get() - 1).clamp(1, 4);
    thread::scope(|scope| {
        let (sender, receiver) = mpsc::sync_channel(8);
        for first in 0..threads {
            let sender = sender.clone();
            let mut share = jobs.chunks(CHUNK).skip(first).step_by(threads);
            // Each chunk goes back to the thread that allocated it. Freed by another, it would
            // make the two contend for the allocator's lock and run no faster than one.
            let (give_back, stored) = mpsc::channel();
            scope.spawn(move || {
                share.try_for_each(|chunk| {
                    stored.try_iter().for_each(drop);
                    let found: Vec<_> = chunk.iter().map(|job| (job, read(job))).collect();
                    sender.send((found, give_back.clone())).ok()
                })
            });
        }
        drop(sender);
        receiver.into_iter().try_for_each(|(found, give_back)| {
            found.iter().try_for_each(|(job, found)| store(job, found))?;
            let _ = give_back.send(found);
            Ok(())
        })
    })
}

fn read(job: &Job) -> Found {
    let skipped = |problem: Problem| Found::Skipped { problem, may_pass: false };
    if let Some(obstacle) = job.file.obstacle {
        return skipped(explain(obstacle));
    }
    let bytes = match read_file(&job.directory.path.join(&job.file.name)) {
        Ok(bytes) => bytes,
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Found::Gone,
        Err(cause) if cause.kind() == io::ErrorKind::FileTooLarge => {
            return skipped(Problem::error(
                format!("the file is skipped: {cause}"),
                "split it, or move it out of the memory folders",
            ));
        }
        Err(cause) => {
            let problem = Problem::error(
                format!("the file is unavailable: {cause}"),
                "check its permissions, and that it is downloaded",
            );
            return Found::Skipped { problem, may_pass: true };
        }
    };
    let content = format!("{}{:x}", ContentHash::of(&bytes), job.file.modified.0);
    if job.content.as_ref() == Some(&content) {
        return Found::Same;
    }
    let path = NotePath::join(&job.directory.label, &job.file.label());
    note::parse(&path, &bytes, job.file.modified)
        .map_or_else(skipped, |parsed| Found::Note(content, Box::new(Prepared::new(parsed))))
}

fn explain(obstacle: Obstacle) -> Problem {
    match obstacle {
        Obstacle::Link => Problem::error(
            "this is a symbolic link, and links are not followed",
            "move the notes here, or list their folder under `include`",
        ),
        Obstacle::Special => Problem::error(
            "this is not a regular file, so it is skipped",
            "move it out of the memory folders",
        ),
        Obstacle::Evicted => Problem::error(
            "the note is unavailable: iCloud has not downloaded it",
            "in Finder, choose Keep Downloaded for the vault",
        ),
        Obstacle::Inaccessible => Problem::error(
            "this is unavailable: it cannot be looked at",
            "check its permissions and those of its folder",
        ),
    }
}
