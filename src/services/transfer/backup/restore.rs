//! Puts a backup's files back, in one change set. What the vault has gained since then stays.

use std::{
    cell::RefCell,
    collections::BTreeMap,
    fs::{self, File},
    io::{Read, Seek},
    path::PathBuf,
    time::{Duration, SystemTime},
};

use serde::Serialize;

use super::{
    archive::{BackupContents, read_entry, verify},
    settings,
    stand_in::stand_in,
};
use crate::{
    base::{
        error::{Error, IoContext, Result},
        fs::{open_private, read_if_present, resolve},
        text::sha256,
    },
    domain::note::NotePath,
    services::transfer::{
        files::{Bytes, Listing},
        pairs::pair,
        require_whole_vault, twins,
    },
    storage::{
        store::Store,
        vault::{Change, Version, changed},
    },
};

/// How to restore.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Restore {
    /// Whether to check the backup and report what would happen, and write nothing.
    pub dry_run: bool,
    /// Whether to leave this machine's settings as they are.
    pub without_settings: bool,
}

/// What a restore did, or would do.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Restored {
    /// When the backup was made.
    pub backup_created: String,
    /// Whether nothing was written.
    pub dry_run: bool,
    /// The files that the vault lacked.
    pub added: Vec<String>,
    /// The files that were put back as they were.
    pub replaced: Vec<String>,
    /// How many were the same already.
    pub unchanged: usize,
    /// How many files of the vault are not in the backup, and stay.
    pub kept: usize,
    /// The settings that this machine lacked.
    pub settings: Vec<String>,
}

/// Checks the backup in `input`, and puts its files and the settings that this machine lacks back.
pub fn restore(store: &Store, input: impl Read + Seek, request: Restore) -> Result<Restored> {
    require_whole_vault(store)?;
    if !request.dry_run {
        store.require_consent()?;
    }
    let (contents, zip) = verify(input)?;
    let zip = RefCell::new(zip);
    let load = |version: &Version| {
        if let Some((name, size)) = contents.entries.get(version.bytes.as_slice()) {
            return read_entry(&mut zip.borrow_mut(), name, *size);
        }
        bytes_in_vault(store, version)
    };
    let settings = NewSettings::of(store, &contents, request)?;
    let mut report = if request.dry_run {
        store.read(|_| Ok(plan_restore(store, &contents)?.0))?
    } else {
        let report = store.write_loading("restore", Some(&load), |plan| {
            let (report, mut changes) = plan_restore(store, &contents)?;
            if let Some(settings) = &settings {
                changes.push(settings.change()?);
            }
            for change in changes {
                plan.add(change);
            }
            Ok(report)
        })?;
        restore_times(store, &contents, &report)?;
        report
    };
    report.dry_run = request.dry_run;
    report.settings = settings.map(|new| new.names).unwrap_or_default();
    Ok(report)
}

/// Returns the bytes of a version that is not from the backup: the vault's file for a stand-in, and
/// otherwise its own.
fn bytes_in_vault(store: &Store, version: &Version) -> Result<Vec<u8>> {
    if version.path.folder().is_none() {
        return Ok(version.bytes.clone());
    }
    let file = store.vault.absolute(&version.path);
    let bytes: Bytes = fs::read(&file).or_cannot("read", &file)?.into();
    if !version.bytes.trim_ascii_end().ends_with(sha256(&bytes).as_bytes()) {
        return Err(changed(&version.path));
    }
    Ok(bytes.to_vec())
}

/// Compares the backup with the vault, and returns the report and the changes to make.
fn plan_restore(store: &Store, contents: &BackupContents) -> Result<(Restored, Vec<Change>)> {
    let listing = Listing::of(&store.vault)?;
    if let Some(path) = contents.files.keys().find(|path| listing.is_blocked(path)) {
        return Err(Error::invalid(format!(
            "a link or a file that cannot be replaced is in the way of {path}, so nothing was \
             changed"
        ))
        .with_hint("move it away, and restore again"));
    }
    let before = listing.read_all_as(|path, bytes| stand_in(path, &bytes))?;
    let mut after = before.clone();
    let mut moves = BTreeMap::new();
    let mut report = Restored { backup_created: contents.created.clone(), ..Restored::default() };
    for files in pair([&before, &contents.files]) {
        match files {
            [Some(ours), Some(theirs)] if ours == theirs => report.unchanged += 1,
            // A note that was confirmed or moved since goes back, and does not get a twin.
            [Some(ours), Some(theirs)] => {
                after.remove(&ours.path);
                moves.insert(theirs.path.clone(), ours.path);
                report.replaced.push(theirs.path);
            }
            [None, Some(theirs)] if before.contains_key(&theirs.path) => {
                report.replaced.push(theirs.path)
            }
            [None, Some(theirs)] => report.added.push(theirs.path),
            [Some(ours), None] if !contents.files.contains_key(&ours.path) => report.kept += 1,
            [_, None] => {}
        }
    }
    after.extend(contents.files.clone());
    for twin in twins::separate(&store.vault, &before, &mut after, &mut moves) {
        store.notice(&twin.to_string());
        let mut reported = report.added.iter_mut().chain(&mut report.replaced);
        if let Some(path) = reported.find(|path| **path == twin.old) {
            *path = twin.new;
        }
    }
    let mut changes = listing.changes(&before, &after, &moves)?;
    for (path, bytes) in &contents.receipts {
        if store.vault.read(&NotePath::new(path))?.is_none() {
            changes.push(Change::create(NotePath::new(path), bytes.to_vec()));
            report.added.push(path.clone());
        }
    }
    changes.extend(store.vault.add_to_declined(contents.declined.iter())?);
    report.added.sort();
    report.replaced.sort();
    Ok((report, changes))
}

/// Gives each added file the time that it had. A note with no `updated` key is as old as its file.
fn restore_times(store: &Store, contents: &BackupContents, report: &Restored) -> Result<()> {
    let listing = Listing::of(&store.vault)?;
    for path in &report.added {
        let Some(time) = contents.modified.get(path) else { continue };
        let Ok(milliseconds) = u64::try_from(time.0) else { continue };
        let absolute = store.vault.absolute(&listing.local(path));
        if let Ok(file) = File::options().write(true).open(absolute) {
            // Some file systems keep no times.
            let _ = file.set_modified(SystemTime::UNIX_EPOCH + Duration::from_millis(milliseconds));
        }
    }
    Ok(())
}

/// The change that a restore makes to this machine's settings file.
struct NewSettings {
    file: PathBuf,
    before: Vec<u8>,
    after: Vec<u8>,
    /// The settings that are added.
    names: Vec<String>,
}

impl NewSettings {
    /// Works out the change, or returns `None` if the settings stay as they are.
    fn of(store: &Store, contents: &BackupContents, request: Restore) -> Result<Option<Self>> {
        if request.without_settings {
            return Ok(None);
        }
        let (Some(file), Some(theirs)) = (&store.settings.file, &contents.settings) else {
            return Ok(None);
        };
        // The file may be a link into the user's dotfiles.
        let file = resolve(file);
        let before = read_if_present(&file)?.unwrap_or_default();
        let (after, names) = settings::merged(&before, theirs)?;
        if after == before {
            return Ok(None);
        }
        Ok(Some(Self { file, before, after, names }))
    }

    /// Returns the change for the restore's change set, so that it is undone with the rest. A
    /// missing file is first created private.
    fn change(&self) -> Result<Change> {
        open_private(&self.file).or_cannot("write", &self.file)?;
        Ok(Change::replace(
            NotePath::new(&self.file.to_string_lossy()),
            self.before.clone(),
            self.after.clone(),
        ))
    }
}
