//! Puts a backup's files back, in one change set. What the vault has gained since then stays.

use std::{
    collections::BTreeMap,
    fs::File,
    io::{Read, Seek},
    path::PathBuf,
    time::{Duration, SystemTime},
};

use serde::Serialize;

use super::{
    archive::{Contents, unpack},
    settings,
};
use crate::{
    base::{
        error::{Error, IoContext, Result},
        fs::{lock_file, read_if_present, resolve},
    },
    domain::note::NotePath,
    services::transfer::{files::Listing, pairs::pair, require_whole_vault},
    storage::{store::Store, vault::Change},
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

pub fn restore(store: &Store, input: impl Read + Seek, request: Restore) -> Result<Restored> {
    require_whole_vault(store)?;
    if !request.dry_run {
        store.require_consent()?;
    }
    let contents = unpack(input)?;
    let settings = NewSettings::of(store, &contents, request)?;
    let mut report = match request.dry_run {
        true => store.read(|_| Ok(plan(store, &contents)?.0))?,
        false => store.write("restore", |set| {
            let (report, changes) = plan(store, &contents)?;
            changes
                .into_iter()
                .chain(settings.as_ref().map(NewSettings::change).transpose()?)
                .for_each(|change| set.add(change));
            Ok(report)
        })?,
    };
    if !request.dry_run {
        restore_times(store, &contents, &report)?;
    }
    (report.dry_run, report.settings) =
        (request.dry_run, settings.map(|new| new.names).unwrap_or_default());
    Ok(report)
}

fn plan(store: &Store, contents: &Contents) -> Result<(Restored, Vec<Change>)> {
    let listing = Listing::of(&store.vault)?;
    if let Some(path) = contents.files.keys().find(|path| listing.is_blocked(path)) {
        return Err(Error::invalid(format!(
            "a link or a file that cannot be replaced is in the way of {path}, so nothing was \
             changed"
        ))
        .with_hint("move it away, and restore again"));
    }
    let before = listing.read_all()?;
    let (mut after, mut moves) = (before.clone(), BTreeMap::new());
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
            [ours, None] => {
                report.kept +=
                    usize::from(ours.is_some_and(|ours| !contents.files.contains_key(&ours.path)))
            }
        }
    }
    after.extend(contents.files.clone());
    let mut changes = listing.changes(&before, &after, &moves)?;
    for (path, bytes) in &contents.receipts {
        if store.vault.read(&NotePath::new(path))?.is_none() {
            changes.push(Change::create(NotePath::new(path), bytes.to_vec()));
            report.added.push(path.clone());
        }
    }
    report.added.sort();
    report.replaced.sort();
    Ok((report, changes))
}

/// A note with no `updated` key is as old as its file.
fn restore_times(store: &Store, contents: &Contents, report: &Restored) -> Result<()> {
    let listing = Listing::of(&store.vault)?;
    for path in &report.added {
        if let Some(since) = contents.modified.get(path).and_then(|time| u64::try_from(time.0).ok())
        {
            let file = File::options().write(true).open(store.vault.absolute(&listing.local(path)));
            // Some file systems keep no times.
            let _ = file.and_then(|file| {
                file.set_modified(SystemTime::UNIX_EPOCH + Duration::from_millis(since))
            });
        }
    }
    Ok(())
}

struct NewSettings {
    file: PathBuf,
    before: Vec<u8>,
    after: Vec<u8>,
    names: Vec<String>,
}

impl NewSettings {
    fn of(store: &Store, contents: &Contents, request: Restore) -> Result<Option<Self>> {
        let wanted = store
            .settings
            .file
            .as_ref()
            .zip(contents.settings.as_ref())
            .filter(|_| !request.without_settings);
        let Some((file, theirs)) = wanted else { return Ok(None) };
        // The file may be a link into the user's dotfiles.
        let file = resolve(file);
        let before = read_if_present(&file)?.unwrap_or_default();
        let (after, names) = settings::merged(&before, theirs)?;
        Ok((after != before).then_some(Self { file, before, after, names }))
    }

    /// As part of the change set, it is undone with the rest. A new file is first created private.
    fn change(&self) -> Result<Change> {
        lock_file(&self.file).or_cannot("write", &self.file)?;
        Ok(Change::replace(
            NotePath::new(&self.file.to_string_lossy()),
            self.before.clone(),
            self.after.clone(),
        ))
    }
}
