//! The memory folders as plain files, notes and attachments alike, for backup and sync.
//!
//! A path here spells its memory folder in lower case, as two machines may not spell it alike.

use std::{collections::BTreeMap, fs, sync::Arc};

use super::paths::is_plain_name;
use crate::{
    base::{
        clock::Moment,
        error::{Error, IoContext, Result},
        limits,
    },
    domain::note::{Folder, NotePath},
    storage::vault::{Change, Vault, Version, is_markdown},
};

pub type Bytes = Arc<[u8]>;
pub type Files = BTreeMap<String, Bytes>;

pub struct Listing<'a> {
    vault: &'a Vault,
    pub files: BTreeMap<String, Listed>,
    /// What is there and cannot be carried, with the reason. It must not be taken for deleted.
    pub left_out: BTreeMap<String, &'static str>,
    spellings: [String; 6],
}

pub struct Listed {
    on_disk: NotePath,
    pub size: u64,
    pub modified: Moment,
}

/// The most bytes that the file at `path` may have.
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
            let name =
                entry.or_cannot("list", &vault.root)?.file_name().to_string_lossy().into_owned();
            waiting.extend(
                Folder::named(&name).map(|folder| (folder.name().to_owned(), NotePath::new(&name))),
            );
        }
        waiting.sort();
        while let Some((path, on_disk)) = waiting.pop() {
            waiting.extend(listing.list(&path, &on_disk)?);
        }
        Ok(listing)
    }

    /// Takes in one folder's files, and returns its subfolders.
    fn list(&mut self, directory: &str, on_disk: &NotePath) -> Result<Vec<(String, NotePath)>> {
        let (absolute, mut folders) = (self.vault.absolute(on_disk), Vec::new());
        for entry in fs::read_dir(&absolute).or_cannot("list", &absolute)? {
            let entry = entry.or_cannot("list", &absolute)?;
            let name = entry.file_name().to_string_lossy().into_owned();
            if let Some(hidden) = name.strip_prefix('.') {
                let evicted =
                    hidden.strip_suffix(".icloud").filter(|name| !absolute.join(name).exists());
                self.left_out.extend(
                    evicted.map(|name| {
                        (format!("{directory}/{name}"), "iCloud has not downloaded it")
                    }),
                );
                continue;
            }
            let (path, on_disk) =
                (format!("{directory}/{name}"), NotePath::join(on_disk.as_str(), &name));
            let metadata = entry.metadata().or_cannot("read", &entry.path())?;
            let obstacle = match () {
                () if !is_plain_name(&name) || entry.file_name().to_str().is_none() => {
                    "its name would not do on another system"
                }
                () if metadata.is_dir() => {
                    folders.push((path, on_disk));
                    continue;
                }
                () if !metadata.is_file() => "it is a link, or not a regular file",
                () if metadata.len() > size_limit(&path) => "it is over the size limit",
                () if self.files.contains_key(&path) => "it is in two spellings of one folder",
                () => {
                    let modified = metadata.modified().map(Moment::of).unwrap_or_default();
                    self.files.insert(path, Listed { on_disk, size: metadata.len(), modified });
                    continue;
                }
            };
            self.left_out.insert(path, obstacle);
        }
        Ok(folders)
    }

    /// Whether `path` is, or lies under, something that was left out.
    pub fn is_blocked(&self, path: &str) -> bool {
        !self.files.contains_key(path)
            && with_ancestors(path).any(|above| self.left_out.contains_key(above))
    }

    pub fn warnings(&self) -> impl Iterator<Item = String> {
        self.left_out.iter().map(|(path, reason)| format!("{path} is left out, as {reason}"))
    }

    /// Where the file is, or would be, in this vault.
    pub fn local(&self, path: &str) -> NotePath {
        let respelled = || {
            let (folder, rest) = path.split_once('/')?;
            Some(NotePath::join(
                &self.spellings[Folder::ALL.iter().position(|ours| ours.name() == folder)?],
                rest,
            ))
        };
        self.files
            .get(path)
            .map(|file| file.on_disk.clone())
            .or_else(respelled)
            .unwrap_or_else(|| NotePath::new(path))
    }

    pub fn read(&self, path: &str) -> Result<Bytes> {
        let file = self.vault.absolute(&self.local(path));
        Ok(fs::read(&file).or_cannot("read", &file)?.into())
    }

    pub fn read_all(&self) -> Result<Files> {
        self.check_total()?;
        self.files.keys().map(|path| Ok((path.clone(), self.read(path)?))).collect()
    }

    pub fn check_total(&self) -> Result<()> {
        check_total(self.files.len(), self.files.values().map(|file| file.size).sum())
    }

    /// The changes that turn `before`, which is this listing's files, into `after`. `moves` has
    /// each moved note's old path under its new one. Nothing is removed until everything is
    /// written.
    pub fn changes(
        &self,
        before: &Files,
        after: &Files,
        moves: &BTreeMap<String, String>,
    ) -> Result<Vec<Change>> {
        let version = |files: &Files, path: &str| {
            Some(Version { path: self.local(path), bytes: files.get(path)?.to_vec() })
        };
        let mut gone: std::collections::BTreeSet<&str> =
            before.keys().filter(|path| !after.contains_key(*path)).map(String::as_str).collect();
        let mut changes = Vec::new();
        for path in after.keys().filter(|path| before.get(*path) != after.get(*path)) {
            let from = match before.contains_key(path) {
                true => path,
                false => {
                    self.check_free(path, after)?;
                    moves.get(path).filter(|old| gone.remove(old.as_str())).unwrap_or(path)
                }
            };
            changes.push(Change {
                before: version(before, from),
                after: version(after, path),
                follows: false,
            });
        }
        changes.extend(gone.into_iter().map(|path| Change {
            before: version(before, path),
            after: None,
            follows: false,
        }));
        Ok(changes)
    }

    /// Refuses a new file that could be found to be in the way only after others were written.
    fn check_free(&self, path: &str, after: &Files) -> Result<()> {
        let is_file = |above: &&str| after.contains_key(*above) || self.files.contains_key(*above);
        let is_folder = self.vault.absolute(&self.local(path)).is_dir();
        match with_ancestors(path).skip(1).find(is_file).or(is_folder.then_some(path)) {
            Some(obstacle) => Err(Error::invalid(format!(
                "{obstacle} would be both a file and a folder, so nothing was changed"
            ))
            .with_hint("rename the one that is here, and try again")),
            None => Ok(()),
        }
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

fn with_ancestors(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |path| Some(path.rsplit_once('/')?.0))
}
