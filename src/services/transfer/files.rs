//! The memory folders as plain files, notes and attachments alike, for backup and sync.
//!
//! A path here spells its memory folder in lower case, as two machines may not spell it alike.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    sync::Arc,
};

use super::paths::is_plain_name;
use crate::{
    base::{
        clock::Moment,
        error::{Error, IoContext, Result},
        limits,
        text::name_key,
    },
    domain::{
        note::{Folder, NotePath},
        scope::normalize_origin,
    },
    storage::vault::{Change, Vault, Version, is_markdown},
};

const GITHUB_FILE_BYTES: u64 = 100 << 20;

/// The contents of a file, shared between the copies of a vault that have it.
pub type Bytes = Arc<[u8]>;
/// One copy of a vault: the contents of each file, by its path.
pub type Files = BTreeMap<String, Bytes>;

/// The files that the memory folders hold on disk.
pub struct Listing<'a> {
    vault: &'a Vault,
    pub files: BTreeMap<String, FileOnDisk>,
    /// What is there and cannot be carried, with the reason. It must not be taken for deleted.
    pub left_out: BTreeMap<String, &'static str>,
    /// How this vault spells each of [`Folder::ALL`].
    spellings: [String; 6],
}

/// A file of a [`Listing`], not yet read.
pub struct FileOnDisk {
    on_disk: NotePath,
    pub size: u64,
    pub modified: Moment,
}

/// Returns the most bytes that the file at `path` may have.
pub fn size_limit(path: &str) -> u64 {
    if is_markdown(path.as_ref()) { limits::NOTE_BYTES as u64 } else { limits::ATTACHMENT_BYTES }
}

impl<'a> Listing<'a> {
    /// Lists the visible files. A folder that cannot be listed is an error, and not an empty one.
    pub fn of(vault: &'a Vault) -> Result<Self> {
        let spellings = Folder::ALL.map(|folder| vault.directory(folder));
        let mut listing =
            Self { vault, files: BTreeMap::new(), left_out: BTreeMap::new(), spellings };
        let mut waiting = Vec::new();
        for entry in fs::read_dir(&vault.root).or_cannot("list", &vault.root)? {
            let entry = entry.or_cannot("list", &vault.root)?;
            let name = entry.file_name().to_string_lossy().into_owned();
            if let Some(folder) = Folder::named(&name) {
                waiting.push((folder.name().to_owned(), NotePath::new(&name)));
            }
        }
        waiting.sort();
        while let Some((path, on_disk)) = waiting.pop() {
            waiting.extend(listing.add_folder(&path, &on_disk)?);
        }
        Ok(listing)
    }

    /// Does the same, without the files that would make the Git remote at `url` refuse every push.
    pub fn for_remote(vault: &'a Vault, url: &str) -> Result<Self> {
        let mut listing = Self::of(vault)?;
        if normalize_origin(url).starts_with("github.com/") {
            let too_large = listing.files.extract_if(.., |_, file| file.size > GITHUB_FILE_BYTES);
            let reason = "GitHub takes no file over 100 MiB";
            listing.left_out.extend(too_large.map(|(path, _)| (path, reason)));
        }
        Ok(listing)
    }

    /// Lists the files of one folder, and returns its subfolders.
    fn add_folder(
        &mut self,
        directory: &str,
        on_disk: &NotePath,
    ) -> Result<Vec<(String, NotePath)>> {
        let absolute = self.vault.absolute(on_disk);
        let mut subfolders = Vec::new();
        for entry in fs::read_dir(&absolute).or_cannot("list", &absolute)? {
            let entry = entry.or_cannot("list", &absolute)?;
            let name = entry.file_name().to_string_lossy().into_owned();
            if let Some(hidden) = name.strip_prefix('.') {
                if let Some(evicted) = hidden.strip_suffix(".icloud")
                    && !absolute.join(evicted).exists()
                {
                    self.left_out
                        .insert(format!("{directory}/{evicted}"), "iCloud has not downloaded it");
                }
                continue;
            }
            let path = format!("{directory}/{name}");
            let on_disk = NotePath::join(on_disk.as_str(), &name);
            let metadata = entry.metadata().or_cannot("read", &entry.path())?;
            if !is_plain_name(&name) || entry.file_name().to_str().is_none() {
                self.left_out.insert(path, "its name would not do on another system");
            } else if metadata.is_dir() {
                subfolders.push((path, on_disk));
            } else if let Some(reason) = self.reason_to_leave_out(&path, &metadata) {
                self.left_out.insert(path, reason);
            } else {
                let modified = metadata.modified().map(Moment::of).unwrap_or_default();
                self.files.insert(path, FileOnDisk { on_disk, size: metadata.len(), modified });
            }
        }
        Ok(subfolders)
    }

    /// Says why the file at `path` cannot be backed up or synced, if it cannot.
    fn reason_to_leave_out(&self, path: &str, metadata: &fs::Metadata) -> Option<&'static str> {
        if !metadata.is_file() {
            Some("it is a link, or not a regular file")
        } else if metadata.len() > size_limit(path) {
            Some("it is over the size limit")
        } else if self.files.contains_key(path) {
            Some("it is in two spellings of one folder")
        } else {
            None
        }
    }

    /// Whether `path` is, or lies under, something that was left out.
    pub fn is_blocked(&self, path: &str) -> bool {
        !self.files.contains_key(path)
            && with_ancestors(path).any(|above| self.left_out.contains_key(above))
    }

    /// Returns a message for each file that was left out.
    pub fn warnings(&self) -> impl Iterator<Item = String> {
        self.left_out.iter().map(|(path, reason)| format!("{path} is left out, as {reason}"))
    }

    /// Returns where the file is, or would be, with its folder spelled as this vault spells it.
    pub fn local(&self, path: &str) -> NotePath {
        if let Some(file) = self.files.get(path) {
            return file.on_disk.clone();
        }
        if let Some((folder, rest)) = path.split_once('/')
            && let Some(position) = Folder::ALL.iter().position(|ours| ours.name() == folder)
        {
            return NotePath::join(&self.spellings[position], rest);
        }
        NotePath::new(path)
    }

    pub fn read(&self, path: &str) -> Result<Bytes> {
        let file = self.vault.absolute(&self.local(path));
        Ok(fs::read(&file).or_cannot("read", &file)?.into())
    }

    /// Reads every listed file, unless together they are over the limit.
    pub fn read_all(&self) -> Result<Files> {
        self.read_all_as(|_, bytes| bytes)
    }

    /// Does the same, and keeps of each file only what `keep` makes of its path and bytes.
    pub fn read_all_as(&self, keep: impl Fn(&str, Bytes) -> Bytes) -> Result<Files> {
        self.check_total()?;
        self.files.keys().map(|path| Ok((path.clone(), keep(path, self.read(path)?)))).collect()
    }

    /// Refuses a listing with more than one change set can hold.
    pub fn check_total(&self) -> Result<()> {
        check_total(self.files.len(), self.files.values().map(|file| file.size).sum())
    }

    /// Returns the changes that turn `before`, which is this listing's files, into `after`. `moves`
    /// has each moved note's old path under its new one. Removals come after all the writes.
    pub fn changes(
        &self,
        before: &Files,
        after: &Files,
        moves: &BTreeMap<String, String>,
    ) -> Result<Vec<Change>> {
        let version = |files: &Files, path: &str| {
            Some(Version { path: self.local(path), bytes: files.get(path)?.to_vec() })
        };
        let mut gone: BTreeSet<&str> =
            before.keys().filter(|path| !after.contains_key(*path)).map(String::as_str).collect();
        let respelled = self.take_respelled(&mut gone, before, after);
        let mut changes = Vec::new();
        for path in after.keys().filter(|path| before.get(*path) != after.get(*path)) {
            let mut from = path.as_str();
            if let Some(old) = respelled.get(from) {
                from = old;
            } else if !before.contains_key(path) {
                self.check_free(path, after)?;
                if let Some(old) = moves.get(path)
                    && gone.remove(old.as_str())
                {
                    from = old;
                }
            }
            changes.push(Change {
                before: version(before, from),
                after: version(after, path),
                follows: false,
            });
        }
        for path in gone {
            changes.push(Change { before: version(before, path), after: None, follows: false });
        }
        Ok(changes)
    }

    /// Takes out of `gone` each file that this disk cannot tell from a new one, and returns it under
    /// the new path. Writing the one and removing the other would leave neither.
    fn take_respelled<'p>(
        &self,
        gone: &mut BTreeSet<&'p str>,
        before: &Files,
        after: &'p Files,
    ) -> BTreeMap<&'p str, &'p str> {
        let by_key: BTreeMap<String, &str> = gone.iter().map(|old| (name_key(old), *old)).collect();
        let mut respelled = BTreeMap::new();
        for new in after.keys().filter(|path| !before.contains_key(*path)) {
            if let Some(old) = by_key.get(&name_key(new))
                && self.vault.is_one_file(&self.local(old), &self.local(new))
                && gone.remove(old)
            {
                respelled.insert(new.as_str(), *old);
            }
        }
        respelled
    }

    /// Refuses a new file whose path would be both a file and a folder. Writing would find that out
    /// only after other files had changed.
    fn check_free(&self, path: &str, after: &Files) -> Result<()> {
        let is_file = |above: &&str| after.contains_key(*above) || self.files.contains_key(*above);
        let obstacle = match with_ancestors(path).skip(1).find(is_file) {
            Some(file_above) => file_above,
            None if self.vault.absolute(&self.local(path)).is_dir() => path,
            None => return Ok(()),
        };
        Err(Error::invalid(format!(
            "{obstacle} would be both a file and a folder, so nothing was changed"
        ))
        .with_hint("rename the one that is here, and try again"))
    }
}

/// Refuses more than one change set can hold.
pub fn check_total(files: usize, bytes: u64) -> Result<()> {
    if files > limits::CARRIED_FILES || bytes > limits::CARRIED_BYTES {
        return Err(Error::invalid(format!(
            "the memory is over the limit of {} files or {} MiB",
            limits::CARRIED_FILES,
            limits::CARRIED_BYTES >> 20
        ))
        .with_hint("keep large attachments outside the memory folders"));
    }
    Ok(())
}

/// Yields `path`, and then each folder above it.
fn with_ancestors(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |path| Some(path.rsplit_once('/')?.0))
}
