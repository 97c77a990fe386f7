//! The folder of Markdown files, which is the truth.
//!
//! Invariant: nothing here writes to an existing vault except a [`Writer`] and [`Vault::init`].

mod case;
mod change;
mod history;
mod record;
mod stamp;
mod surroundings;
mod template;
mod unread;
mod walk;
mod writer;

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use rustc_hash::FxHashSet;

pub use self::template::Language;
pub(crate) use self::{
    change::{Change, ChangeSet, Loader, Version},
    history::{History, HistoryEntry},
    stamp::ListedFile,
    unread::Unread,
    walk::{Directory, is_markdown, label, look_at, walk_folder},
    writer::{Writer, changed},
};
use crate::{
    base::{
        error::{Error, ErrorKind, IoContext, Result},
        fs::{atomic, create_private_dir, read_file, read_if_present, resolve},
        text::{Source, one_line, short_hash},
    },
    config::{settings::Settings, state_folders},
    domain::note::{Folder, NotePath, REJECTED_FOLDER},
};

/// The version of the vault's layout. A vault that states none is version 1.
const FORMAT: u32 = 1;
const FORMAT_FILE: &str = ".memory/format";
/// The file in a vault's state folder that shows it was in use, and says where.
const IN_USE_FILE: &str = "vault-path";
/// The folder for receipts: session summaries that are saved as JSON and are not yet notes.
pub(crate) const RECEIPTS: &str = ".memory/pending";

/// The keys of the items of `tidy` that were declined, one on each line. It is in the vault, so that
/// another machine does not ask again.
const DECLINED: &str = ".memory/declined";

/// The places of a vault and of its state. It holds no file open.
#[derive(Clone)]
pub(crate) struct Vault {
    /// The root as the settings spell it.
    pub root: PathBuf,
    /// The root without links, which is the vault's identity.
    real_root: PathBuf,
    /// A hash of the real root, which tells this vault's state from any other's.
    pub key: String,
    /// Where this vault's index, lock and history are kept.
    pub state: PathBuf,
    /// The folders whose Markdown files are searched as read-only reference.
    pub include: Vec<PathBuf>,
    /// Whether a [`Writer`] may also change the notes in a checkout.
    pub may_change_checkouts: bool,
}

impl Vault {
    /// Names the vault without touching it.
    pub fn new(settings: &Settings) -> Self {
        let real_root = resolve(&settings.vault);
        let key = short_hash(real_root.as_os_str().as_encoded_bytes(), 12);
        Self {
            state: settings.state_dir.join("vaults").join(&key),
            include: settings.include.iter().map(|folder| settings.vault.join(folder)).collect(),
            root: settings.vault.clone(),
            may_change_checkouts: true,
            real_root,
            key,
        }
    }

    /// Returns where the vault was that a state folder was made for.
    pub fn root_of_state(state: &Path) -> Option<PathBuf> {
        fs::read_to_string(state.join(IN_USE_FILE)).ok().map(PathBuf::from)
    }

    /// Makes sure that the vault can be used, and creates it on first use.
    pub fn check(&self) -> Result<()> {
        let was_in_use = self.state.join(IN_USE_FILE).exists();
        match fs::metadata(&self.root) {
            // An empty folder where notes were written is a disk that is not mounted.
            Ok(root) if root.is_dir() && self.is_empty() && self.has_history() => {
                return Err(self.missing_error());
            }
            Ok(root) if root.is_dir() => self.check_format()?,
            Ok(_) => {
                return Err(Error::invalid(format!(
                    "the vault {} is not a folder",
                    self.root.display()
                ))
                .with_hint("name a folder with `mam config set vault PATH`"));
            }
            Err(cause) if cause.kind() != io::ErrorKind::NotFound => {
                return Err(Error::io("open", &self.root, &cause));
            }
            Err(_) if was_in_use || self.root.is_symlink() => return Err(self.missing_error()),
            Err(_) => self.create()?,
        }
        if !was_in_use {
            // A reader must work where nothing is writable; the next one that can write will.
            let _ = create_private_dir(&self.state).and_then(|()| {
                fs::write(self.state.join(IN_USE_FILE), self.root.as_os_str().as_encoded_bytes())
            });
        }
        Ok(())
    }

    /// Creates whatever the vault lacks, and adds the template's files once for each language.
    pub fn init(&self, language: Language) -> Result<()> {
        if self.root.exists() && !self.is_empty() {
            self.check()?;
        }
        self.create()?;
        template::add_files(self, language)
    }

    /// Refuses if the vault's folder has gone.
    fn require_root(&self) -> Result<()> {
        if self.root.is_dir() { Ok(()) } else { Err(self.missing_error()) }
    }

    fn is_empty(&self) -> bool {
        fs::read_dir(&self.root).is_ok_and(|mut entries| entries.next().is_none())
    }

    fn missing_error(&self) -> Error {
        Error::new(ErrorKind::NotFound, format!("the vault {} is missing", self.root.display()))
            .with_hint(
                "bring it back, name its new place with `mam config set vault PATH`, or start an \
                 empty one with `mam init`",
            )
    }

    /// Creates the memory folders and the format file, where they are missing.
    fn create(&self) -> Result<()> {
        let folders = Folder::ALL.map(|folder| self.directory(folder));
        for folder in folders.iter().map(String::as_str).chain([RECEIPTS]) {
            let path = self.root.join(folder);
            fs::create_dir_all(&path).or_cannot("create", &path)?;
        }
        atomic::create_if_absent(&self.root.join(FORMAT_FILE), format!("{FORMAT}\n").as_bytes())
    }

    /// Refuses a vault whose layout is newer than this program knows.
    fn check_format(&self) -> Result<()> {
        if let Some(format) = self.stated_format()
            && format > FORMAT
        {
            let message =
                format!("the vault has format {format}, and this mam reads up to {FORMAT}");
            return Err(Error::invalid(message).with_hint("upgrade mam"));
        }
        Ok(())
    }

    fn stated_format(&self) -> Option<u32> {
        let bytes = read_file(&self.root.join(FORMAT_FILE)).ok()?;
        str::from_utf8(&bytes).ok()?.trim().parse().ok()
    }

    /// Returns where a note's file is on disk.
    pub fn absolute(&self, path: &NotePath) -> PathBuf {
        if Path::new(path.as_str()).is_absolute() {
            return PathBuf::from(path.as_str());
        }
        let mut absolute = self.root.clone();
        absolute.extend(path.as_str().split('/'));
        absolute
    }

    /// Spells a path that someone typed, which may be absolute, as the index does.
    pub fn relative(&self, typed: &str) -> String {
        let path = Path::new(typed);
        match path.strip_prefix(&self.root) {
            Ok(inside) => walk::label(inside),
            Err(_) if path.is_absolute() => self.label(&resolve(path)),
            Err(_) => walk::label(path.strip_prefix(".").unwrap_or(path)),
        }
    }

    /// Spells a path that has no links in it as the index does.
    fn label(&self, real_path: &Path) -> String {
        walk::label(real_path.strip_prefix(&self.real_root).unwrap_or(real_path))
    }

    /// Returns a memory folder's name as it is spelled on disk, so that `inbox` is never made
    /// beside `Inbox`.
    pub fn directory(&self, folder: Folder) -> String {
        spelling(&self.root, folder.name())
    }

    /// Returns the folder for rejected candidates, as it is spelled on disk.
    pub fn rejected_directory(&self) -> String {
        let inbox = self.directory(Folder::Inbox);
        format!("{inbox}/{}", spelling(&self.root.join(&inbox), REJECTED_FOLDER))
    }

    /// Reads a file, or returns `None` if there is no such file.
    pub fn read(&self, path: &NotePath) -> Result<Option<Vec<u8>>> {
        read_if_present(&self.absolute(path))
    }

    /// Whether the file has exactly these bytes.
    pub fn holds(&self, path: &NotePath, bytes: &[u8]) -> bool {
        let path = self.absolute(path);
        // The size comes first, as an attachment may be far larger than a note.
        fs::metadata(&path).is_ok_and(|file| file.is_file() && file.len() == bytes.len() as u64)
            && fs::read(&path).is_ok_and(|found| found == bytes)
    }

    /// Counts the notes in the memory folders of a vault that no `mam` has used yet.
    pub fn notes_to_adopt(&self) -> usize {
        let is_memory = |directory: &Directory| NotePath::new(&directory.label).folder().is_some();
        if self.root.join(".memory").exists() {
            return 0;
        }
        self.walk().into_iter().filter(is_memory).map(|directory| directory.files.len()).sum()
    }

    /// Returns the folder in which the plans of `tidy` wait to be applied.
    pub fn plans(&self) -> PathBuf {
        self.state.join(state_folders::PLANS)
    }

    /// Lists the keys of the items of `tidy` that were declined.
    pub fn declined(&self) -> Result<Vec<String>> {
        let bytes = self.read(&NotePath::new(DECLINED))?.unwrap_or_default();
        Ok(Source::decode(&bytes).text.split_whitespace().map(str::to_owned).collect())
    }

    /// Returns the change that adds to those keys, or `None` if it has them all.
    pub fn add_to_declined<'a>(
        &self,
        keys: impl Iterator<Item = &'a String>,
    ) -> Result<Option<Change>> {
        let known = FxHashSet::from_iter(self.declined()?);
        let lines: String =
            keys.filter(|key| !known.contains(*key)).map(|key| one_line(key) + "\n").collect();
        if lines.is_empty() {
            return Ok(None);
        }
        let path = NotePath::new(DECLINED);
        let Some(old) = self.read(&path)? else {
            return Ok(Some(Change::create(path, lines.into_bytes())));
        };
        let text = format!("{}\n{lines}", Source::decode(&old).text.trim_end());
        Ok(Some(Change::replace(path, old, text.into_bytes())))
    }

    /// Lists, by name, the receipts that `recover` has yet to turn into notes.
    pub fn receipts(&self) -> Vec<NotePath> {
        let mut names = names_in(&self.root.join(RECEIPTS));
        names.retain(|name| name.ends_with(".json") && !name.starts_with('.'));
        names.iter().map(|name| NotePath::join(RECEIPTS, name)).collect()
    }
}

/// Lists the names in a folder, sorted. A folder that cannot be listed has none.
fn names_in(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut names: Vec<String> =
        entries.filter_map(|entry| entry.file_name().into_string().ok()).collect();
    names.sort();
    names
}

/// Returns the name of a subfolder in the letter case that it has on disk, or as given if there is
/// none.
fn spelling(parent: &Path, lower_case: &str) -> String {
    let is_it = |name: &String| name.eq_ignore_ascii_case(lower_case) && parent.join(name).is_dir();
    names_in(parent).into_iter().rfind(is_it).unwrap_or_else(|| lower_case.to_owned())
}

#[cfg(test)]
mod tests;
