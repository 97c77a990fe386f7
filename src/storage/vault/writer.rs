//! The one way in which a note is changed: lock, check, record, replace.
//!
//! Invariant: a file is replaced only while it has the bytes that the change was planned on, and a
//! kill at any point leaves each file whole, either as it was or as it was meant to be. Editors do
//! not take our lock, so the check, made again just before each rename, narrows that race to
//! microseconds without closing it.

use std::{
    borrow::Cow,
    fs::{self, File, TryLockError},
    io,
    path::Path,
    thread,
    time::{Duration, Instant},
};

use super::{
    Vault,
    change::{Change, ChangeSet, Loader, Version},
    history::{History, HistoryEntry},
    is_markdown,
};
use crate::{
    base::{
        clock::Moment,
        error::{Error, ErrorKind, IoContext, Result},
        fs::{atomic, resolve},
        limits,
    },
    domain::note::NotePath,
};

/// How many new files of a large change set are written together, by eight threads.
const BATCH_FILES: usize = 256;
const BATCH_BYTES: usize = 4 << 20;

/// The right to change the vault, held until it is dropped or the process ends.
pub struct Writer<'a> {
    vault: &'a Vault,
    pub history: History,
    _lock: File,
}

impl<'a> Writer<'a> {
    /// Takes the lock, and finishes any change set that an earlier writer was stopped in. Returns
    /// a line for each part of it that had to be left undone.
    pub fn lock(vault: &'a Vault, timeout: Duration) -> Result<(Self, Vec<String>)> {
        let path = vault.state.join("lock");
        let lock = atomic::open_private(&path).or_cannot("open", &path)?;
        let started = Instant::now();
        loop {
            match lock.try_lock() {
                Ok(()) => break,
                Err(TryLockError::Error(cause)) => return Err(Error::io("lock", &path, &cause)),
                Err(TryLockError::WouldBlock) if started.elapsed() >= timeout => {
                    return Err(Error::new(
                        ErrorKind::Busy,
                        "another mam is changing the vault and has not finished",
                    )
                    .with_hint("try again; if it goes on, look for a suspended mam process"));
                }
                Err(TryLockError::WouldBlock) => thread::sleep(Duration::from_millis(3)),
            }
        }
        let writer = Self { vault, history: History::of(vault), _lock: lock };
        let left_undone = writer.finish_interrupted()?;
        Ok((writer, left_undone))
    }

    /// Checks a change set, records it and makes it. Returns the id of its record, or `None` if it
    /// changes nothing. With a `loader`, only a few of its files are in memory at a time.
    pub fn commit(
        &self,
        set: &ChangeSet,
        loader: Option<Loader>,
        now: Moment,
        progress: &dyn Fn(usize),
    ) -> Result<Option<String>> {
        if set.changes.is_empty() {
            return Ok(None);
        }
        if set.changes_a_checkout() && !self.vault.may_change_checkouts {
            return Err(Error::new(ErrorKind::Forbidden, "that would change a checkout's notes")
                .with_hint("run the command yourself, in that checkout"));
        }
        for change in &set.changes {
            self.check(&*change.loaded(loader)?)?;
        }
        // A first change that is all outside the vault would leave it empty and with a history,
        // which is how a disk that is not mounted looks.
        if self.vault.is_empty() && !self.vault.has_history() {
            self.vault.create()?;
        }
        let id = self.history.begin(set, loader, now)?;
        let mut done = 0;
        while done < set.changes.len() {
            // The first change is made alone, so that the set can still be abandoned if it fails.
            let count = if done == 0 { 1 } else { BATCH_FILES };
            let next = load_some(&set.changes[done..], count, loader);
            let next = next.map_err(|error| self.stop(error, done == 0))?;
            self.create_ahead(&next);
            for change in &next {
                progress(done + 1);
                let applied = self.apply(change);
                // In a vault that has gone, every file looks as if it had been changed or removed.
                self.vault.require_root()?;
                if let Err(error) = applied {
                    let is_untouched = done == 0
                        && (error.kind() == ErrorKind::Changed || self.check(change).is_ok());
                    return Err(self.stop(error, is_untouched));
                }
                done += 1;
            }
        }
        self.history.finish(&id, &[])?;
        if let Some(undone) = &set.undoes {
            self.history.drop_warning(undone);
        }
        Ok(Some(id))
    }

    /// Deals with a change set in which one change has failed, and returns the error to report.
    fn stop(&self, error: Error, is_untouched: bool) -> Error {
        if is_untouched {
            self.history.abandon();
            return error;
        }
        // Someone else's save concerns only that file, and waiting would not mend it.
        if error.kind() == ErrorKind::Changed && self.finish_interrupted().is_ok() {
            return error.with_hint(
                "the rest of the change was made, and `mam undo` takes that back; look at this \
                 note, then repeat the command for it",
            );
        }
        error.with_hint(
            "part of the change was made; once the cause is gone, `mam recover` makes the rest",
        )
    }

    /// Creates the next new files at once, as the disk can flush many in the time that it takes for
    /// one. They depend on nothing, and a failure is met again when that change's turn comes.
    fn create_ahead(&self, changes: &[Cow<Change>]) {
        let is_independent = |change: &&Cow<Change>| change.before.is_none() && !change.follows;
        let count = changes.iter().take_while(is_independent).count();
        thread::scope(|scope| {
            for share in changes[..count].chunks_exact(BATCH_FILES / 8) {
                let create = move || {
                    for change in share {
                        if self.apply(change).is_err() {
                            break;
                        }
                    }
                };
                let _ = thread::Builder::new().spawn_scoped(scope, create);
            }
        });
    }

    /// Makes the rest of a change set that a writer was stopped in. Returns a line for each change
    /// that had to be left undone.
    fn finish_interrupted(&self) -> Result<Vec<String>> {
        let Some(HistoryEntry { id, time, mut set }) = self.history.pending()? else {
            return Ok(Vec::new());
        };
        if set.changes_a_checkout() && !self.vault.may_change_checkouts {
            return Err(Error::new(
                ErrorKind::Busy,
                "a change to a checkout's notes was interrupted",
            )
            .with_hint("run `mam recover` to finish it"));
        }
        let mut left_undone = Vec::new();
        if set.action.is_empty() {
            left_undone.push(
                "the record of an interrupted change is damaged, so the change was not finished"
                    .to_owned(),
            );
        }
        // Changes are made in order, so all before the last one that shows were made too, even if
        // their files have been edited since.
        let shows = |change: &Change| change.before.is_some() && self.is_made(change);
        let made_count = set.changes.iter().rposition(shows).map_or(0, |last| last + 1);
        let mut previous_failed = false;
        let mut really_made = Vec::new();
        for (position, change) in std::mem::take(&mut set.changes).into_iter().enumerate() {
            let failure = match change.versions().next() {
                Some(version) if change.follows && previous_failed => {
                    Some(format!("{} was left as it is", version.path))
                }
                _ => self.apply_again(&change)?,
            };
            let was_reached = position < made_count;
            let failure = failure.filter(|_| !(was_reached && self.has_left_its_place(&change)));
            previous_failed = failure.is_some();
            if let Some(why) = failure {
                left_undone
                    .push(format!("an interrupted `{}` was not finished: {why}", set.action));
                really_made.extend(self.part_that_was_made(change, was_reached));
            } else {
                really_made.push(change);
            }
        }
        if !left_undone.is_empty() && !set.action.is_empty() {
            set.changes = really_made;
            self.history.correct_pending(&id, &time, &set)?;
        }
        self.history.finish(&id, &left_undone)?;
        Ok(left_undone)
    }

    /// Whether the disk is as a change was meant to leave it.
    fn is_made(&self, change: &Change) -> bool {
        match (&change.before, &change.after) {
            (_, Some(new)) => self.vault.holds(&new.path, &new.bytes),
            (Some(old), None) => !self.exists(&old.path),
            (None, None) => false,
        }
    }

    /// Whether a change moves a file, and that file is now only at its new path.
    fn has_left_its_place(&self, change: &Change) -> bool {
        let (Some(old), Some(new)) = (&change.before, &change.after) else { return false };
        !self.exists(&old.path) && self.exists(&new.path)
    }

    /// Returns what the history is to keep of a change that could not be finished. `was_reached`
    /// says that the writer had got past it.
    fn part_that_was_made(&self, change: Change, was_reached: bool) -> Option<Change> {
        if let (Some(old), Some(new)) = (&change.before, &change.after)
            && old.path != new.path
        {
            if self.vault.holds(&old.path, &new.bytes) {
                return Some(Change::replace(
                    old.path.clone(),
                    old.bytes.clone(),
                    new.bytes.clone(),
                ));
            }
            return self.exists(&new.path).then_some(change);
        }
        (was_reached || self.is_made(&change)).then_some(change)
    }

    /// Makes one change of an interrupted set, and returns the reason if it has to be given up.
    /// Trouble with the whole disk is an error instead, so that the record stays for another try.
    fn apply_again(&self, change: &Change) -> Result<Option<String>> {
        let applied = self.apply(change);
        self.vault.require_root()?;
        match applied {
            Ok(()) => Ok(None),
            Err(error) if error.is_disk_trouble() => Err(error),
            Err(error) => Ok(Some(error.to_string())),
        }
    }

    /// Refuses a change unless its file is as it was read and its new name is free.
    fn check(&self, change: &Change) -> Result<()> {
        for Version { path, .. } in change.versions() {
            let file = self.vault.absolute(path);
            if path.in_team_folder().is_some() && resolve(&file) != file {
                return Err(Error::invalid(format!("{path} is behind a symbolic link"))
                    .with_hint("put a real folder in the link's place"));
            }
        }
        if let Some(before) = &change.before
            && !self.vault.holds(&before.path, &before.bytes)
        {
            return Err(changed(&before.path));
        }
        let Some(after) = &change.after else { return Ok(()) };
        if after.bytes.len() > limits::NOTE_BYTES && is_markdown(after.path.name().as_ref()) {
            return Err(Error::invalid(format!(
                "the note would be over the limit of {} MiB",
                limits::NOTE_BYTES >> 20
            ))
            .with_hint("split it into several notes"));
        }
        let is_new_name = change.before.as_ref().is_none_or(|before| {
            before.path != after.path && !self.vault.is_one_file(&before.path, &after.path)
        });
        if is_new_name && self.exists(&after.path) { Err(changed(&after.path)) } else { Ok(()) }
    }

    /// Makes one change, or the part of it that an earlier try left.
    fn apply(&self, change: &Change) -> Result<()> {
        for version in change.versions() {
            let _ = fs::remove_file(atomic::staging_path(&self.vault.absolute(&version.path)));
        }
        match (&change.before, &change.after) {
            (None, Some(new)) if self.vault.holds(&new.path, &new.bytes) => Ok(()),
            (None, Some(new)) => self.create(new),
            (Some(old), None) if self.exists(&old.path) => self.remove(&old.path, &old.bytes),
            (Some(old), Some(new)) if self.vault.is_one_file(&old.path, &new.path) => {
                self.rewrite(old, &new.bytes)?;
                let respelled = self.vault.respell(&old.path, &new.path);
                respelled.map_err(|cause| self.write_error(&new.path, &cause))
            }
            (Some(old), Some(new)) if self.vault.holds(&new.path, &new.bytes) => {
                if old.path != new.path && self.exists(&old.path) {
                    // A rename made of a link and an unlink was stopped between the two.
                    self.remove(&old.path, &new.bytes)?;
                }
                Ok(())
            }
            (Some(old), Some(new)) => self.replace(old, new),
            (_, None) => Ok(()),
        }
    }

    /// Creates a file, unless something has taken its name.
    fn create(&self, new: &Version) -> Result<()> {
        let path = self.vault.absolute(&new.path);
        let created = self.create_folders(&new.path).and_then(|()| {
            atomic::stage(&path, &new.bytes, |staged| atomic::rename_new(staged, &path))
        });
        created.map_err(|cause| self.write_error(&new.path, &cause))
    }

    /// Replaces the file where it is, then moves it, so that there is never a second copy.
    fn replace(&self, old: &Version, new: &Version) -> Result<()> {
        let from = self.vault.absolute(&old.path);
        let to = self.vault.absolute(&new.path);
        self.rewrite(old, &new.bytes)?;
        if from != to {
            self.create_folders(&new.path)
                .and_then(|()| atomic::rename_new(&from, &to))
                .and_then(|()| atomic::checkpoint())
                .map_err(|cause| self.write_error(&new.path, &cause))?;
            atomic::sync_parent(&to);
            atomic::sync_parent(&from);
        }
        Ok(())
    }

    /// Gives a file these bytes where it is, if it is still as it was read.
    fn rewrite(&self, old: &Version, bytes: &[u8]) -> Result<()> {
        if self.vault.holds(&old.path, bytes) {
            return Ok(());
        }
        let file = self.vault.absolute(&old.path);
        let publish = |staged: &Path| {
            if !self.vault.holds(&old.path, &old.bytes) {
                return Err(io::ErrorKind::AlreadyExists.into());
            }
            atomic::rename(staged, &file)
        };
        atomic::stage(&file, bytes, publish).map_err(|cause| self.write_error(&old.path, &cause))
    }

    /// Makes the folders that a file needs, but never the vault: if that has gone, as with a disk
    /// that was pulled out, a new one in its place would hide it.
    fn create_folders(&self, path: &NotePath) -> io::Result<()> {
        let file = self.vault.absolute(path);
        let folders = file
            .ancestors()
            .skip(1)
            .take_while(|folder| *folder != self.vault.root && !folder.is_dir());
        for folder in Vec::from_iter(folders).into_iter().rev() {
            if let Err(cause) = fs::create_dir(folder)
                && !folder.is_dir()
            {
                return Err(cause);
            }
        }
        Ok(())
    }

    /// Deletes a file, if it still has these bytes.
    fn remove(&self, path: &NotePath, bytes: &[u8]) -> Result<()> {
        if !self.vault.holds(path, bytes) {
            return Err(changed(path));
        }
        let file = self.vault.absolute(path);
        fs::remove_file(&file).and_then(|()| atomic::checkpoint()).or_cannot("remove", &file)?;
        atomic::sync_parent(&file);
        if path.in_team_folder().is_some() {
            // That fails unless the folder is empty.
            let _ = fs::remove_dir(path.directory());
        }
        Ok(())
    }

    fn exists(&self, path: &NotePath) -> bool {
        fs::symlink_metadata(self.vault.absolute(path)).is_ok()
    }

    /// Describes a failure to write `path`. `AlreadyExists` means that someone else wrote it first.
    fn write_error(&self, path: &NotePath, cause: &io::Error) -> Error {
        let file = self.vault.absolute(path);
        if cause.kind() == io::ErrorKind::AlreadyExists && file.parent().is_some_and(Path::is_dir) {
            return changed(path);
        }
        Error::io("write", &file, cause)
    }
}

/// Returns the first of the changes with their bytes: `count` of them, or fewer if they are large.
fn load_some<'a>(
    changes: &'a [Change],
    count: usize,
    loader: Option<Loader>,
) -> Result<Vec<Cow<'a, Change>>> {
    let mut loaded = Vec::new();
    let mut bytes = 0;
    for change in changes.iter().take(count) {
        let change = change.loaded(loader)?;
        bytes += change.versions().map(|version| version.bytes.len()).sum::<usize>();
        loaded.push(change);
        if bytes > BATCH_BYTES {
            break;
        }
    }
    Ok(loaded)
}

/// Makes the error for a file that is no longer as it was read.
pub fn changed(path: &NotePath) -> Error {
    Error::new(
        ErrorKind::Changed,
        format!("{path} changed after it was read, and was left as it is"),
    )
    .with_hint("look at it with `mam show`, then make the change again")
}
