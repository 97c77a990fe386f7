//! Plans and makes one host's installation or removal.
//!
//! Invariant: a host's files are all planned before any is written, so a refusal touches nothing.

use std::{
    fs::{self, File},
    path::{Path, PathBuf},
};

use super::{
    adapter::{Adapter, MARK},
    apply::{Action, FileChange},
    json::{Document, Leaf, leaves},
    manifest::{Installation, Installed, Manifest},
    python,
};
use crate::{
    clock::Clock,
    environment::Environment,
    error::{Error, IoContext, Result},
    text::short_hash,
    vault::{lock_file, read_if_present},
};

pub struct Installer<'a> {
    pub environment: &'a Environment,
    pub state_dir: &'a Path,
    /// Replace files that are not ours, or that were edited, after backing them up.
    pub force: bool,
    /// Only plan.
    pub dry_run: bool,
}

/// The changes for one host, and what the manifest should then say.
pub(super) struct Work {
    pub changes: Vec<FileChange>,
    installation: Installation,
}

impl Installer<'_> {
    pub fn install(&self, adapter: &Adapter) -> Result<Vec<FileChange>> {
        self.carry_out(adapter, &adapter.folder(self.environment), true, Self::plan_install)
    }

    pub fn uninstall(&self, adapter: &Adapter) -> Result<Vec<FileChange>> {
        // The host's variable may have named another folder when it was installed.
        let home = self.environment.home().unwrap_or_default();
        let known = Manifest::load(self.state_dir)?
            .installations
            .into_iter()
            .filter(|known| known.host == adapter.name && known.home == home);
        let folders: std::collections::BTreeSet<PathBuf> =
            known.map(|known| known.folder).chain([adapter.folder(self.environment)]).collect();
        let mut changes = Vec::new();
        for folder in folders {
            changes.extend(self.carry_out(adapter, &folder, true, Self::plan_removal)?);
        }
        changes.retain(|change| change.action != Action::Kept);
        Ok(changes)
    }

    /// Brings up to date each adapter that another version installed and that nobody has edited.
    pub fn refresh(&self) -> Result<Vec<FileChange>> {
        let mut changes = Vec::new();
        for known in Manifest::load(self.state_dir)?
            .installations
            .iter()
            .filter(|known| known.version != env!("CARGO_PKG_VERSION"))
        {
            let is_unedited = |file: &Installed| {
                read_if_present(&file.path)
                    .ok()
                    .flatten()
                    .is_some_and(|bytes| hash(&bytes) == file.hash || has_all(&bytes, &file.added))
            };
            if let Some(adapter) =
                Adapter::named(&known.host).ok().filter(|_| known.files.iter().all(is_unedited))
            {
                changes.extend(self.carry_out(
                    &adapter,
                    &known.folder,
                    false,
                    Self::plan_install,
                )?);
            }
        }
        changes.retain(|change| change.action != Action::Kept);
        Ok(changes)
    }

    fn carry_out(
        &self,
        adapter: &Adapter,
        folder: &Path,
        take_over: bool,
        plan: fn(&Self, &Adapter, &Installation) -> Result<Work>,
    ) -> Result<Vec<FileChange>> {
        let _lock = (!self.dry_run).then(|| self.lock()).transpose()?;
        let mut manifest = Manifest::load(self.state_dir)?;
        let home = self.environment.home().unwrap_or_default();
        let blank = Installation {
            host: adapter.name.to_owned(),
            home: home.clone(),
            folder: folder.to_owned(),
            ..Installation::default()
        };
        let known = manifest.find(adapter.name, folder).cloned().unwrap_or(blank);
        let Work { mut changes, mut installation } = plan(self, adapter, &known)?;
        if take_over {
            changes.extend(python::removal(adapter, folder, &home, self.state_dir, &changes)?);
        }
        if self.dry_run {
            return Ok(changes);
        }
        let mut failure = None;
        for change in &mut changes {
            let missing: Vec<PathBuf> = change
                .path
                .ancestors()
                .skip(1)
                .take_while(|folder| !folder.exists())
                .map(Path::to_owned)
                .collect();
            failure = failure.or_else(|| change.apply(Clock::System.now()).err());
            installation.created.extend(missing.into_iter().filter(|folder| folder.exists()));
            if failure.is_some() {
                installation.files.retain(|file| file.path != change.path);
                installation.files.extend(known.file(&change.path).cloned());
            }
        }
        if installation.files.is_empty() {
            installation.created.sort();
            // A folder that holds anything else stays.
            installation.created.iter().rev().for_each(|folder| drop(fs::remove_dir(folder)));
        }
        manifest.save(self.state_dir, installation)?;
        failure.map_or(Ok(changes), Err)
    }

    fn lock(&self) -> Result<File> {
        let path = self.state_dir.join("hosts.lock");
        lock_file(&path).and_then(|file| file.lock().map(|()| file)).or_cannot("lock", &path)
    }

    pub(super) fn plan_install(&self, adapter: &Adapter, known: &Installation) -> Result<Work> {
        let (mut changes, mut files) = (Vec::new(), Vec::new());
        let settings = adapter.settings().map(|(name, wanted)| {
            merge(&settings_path(&known.folder, name), &leaves(&wanted), known)
        });
        let owned = adapter
            .files()
            .map(|(name, text)| self.place(&below(&known.folder, name), text, known));
        for planned in settings.chain(owned) {
            let (change, file) = planned?;
            changes.push(change);
            files.push(file);
        }
        Ok(Work {
            changes,
            installation: Installation {
                version: env!("CARGO_PKG_VERSION").to_owned(),
                files,
                ..known.clone()
            },
        })
    }

    /// Plans a file that is wholly ours.
    fn place(
        &self,
        path: &Path,
        text: String,
        known: &Installation,
    ) -> Result<(FileChange, Installed)> {
        let (before, record) = (read_if_present(path)?, known.file(path));
        let is_marked = before.as_deref().is_none_or(has_mark);
        let is_as_left = before.as_deref().is_none_or(|bytes| {
            bytes == text.as_bytes() || record.is_some_and(|record| record.hash == hash(bytes))
        });
        let is_pythons = before
            .as_deref()
            .is_some_and(|bytes| bytes.starts_with(format!("// {}", python::MARK).as_bytes()));
        if !self.force && (!is_marked || (!is_as_left && record.is_some() && !is_pythons)) {
            let why = if is_marked { "has been edited" } else { "was not written by mam" };
            return Err(Error::invalid(format!(
                "{} {why}, so nothing was changed",
                path.display()
            ))
            .with_hint("look at it; --force replaces it and keeps a backup"));
        }
        let original = match is_marked {
            true => record.and_then(|record| record.original.clone()),
            false => before.clone().and_then(|bytes| String::from_utf8(bytes).ok()),
        };
        let file = Installed {
            path: path.to_owned(),
            hash: hash(text.as_bytes()),
            original,
            added: Vec::new(),
        };
        Ok((FileChange::new(path, before, Some(text.into_bytes())).backed_up(!is_as_left), file))
    }

    fn plan_removal(&self, adapter: &Adapter, known: &Installation) -> Result<Work> {
        let mut changes = Vec::new();
        for (name, wanted) in adapter.settings() {
            let path = settings_path(&known.folder, name);
            let Some(before) = read_if_present(&path)? else { continue };
            let ours =
                known.file(&path).map_or_else(|| leaves(&wanted), |record| record.added.clone());
            let after = without_us(&path, &before, &ours, known.file(&path))?;
            changes.push(FileChange::new(&path, Some(before), after.map(String::into_bytes)));
        }
        for (name, text) in adapter.files() {
            let path = below(&known.folder, name);
            let Some(before) = read_if_present(&path)?.filter(|bytes| has_mark(bytes)) else {
                continue;
            };
            let record = known.file(&path);
            let is_as_left = before == text.as_bytes()
                || record.is_some_and(|record| record.hash == hash(&before));
            let original =
                record.and_then(|record| record.original.clone()).map(String::into_bytes);
            changes.push(FileChange::new(&path, Some(before), original).backed_up(!is_as_left));
        }
        Ok(Work { changes, installation: Installation { files: Vec::new(), ..known.clone() } })
    }
}

/// Plans a settings file. Entries that are in place do not move, as Codex ties its trust to a hook's position.
fn merge(path: &Path, wanted: &[Leaf], known: &Installation) -> Result<(FileChange, Installed)> {
    let (before, record) = (read_if_present(path)?, known.file(path));
    let document = parse(path, before.as_deref().unwrap_or(b"{}\n"))?;
    let as_found = document.bytes();
    document.remove_hooks(wanted);
    let had_old_hooks = document.bytes() != as_found;
    let earlier = record.map_or(&[][..], |record| &record.added);
    earlier.iter().filter(|leaf| !wanted.contains(leaf)).for_each(|leaf| document.remove(leaf));
    let mut added = Vec::new();
    for leaf in wanted {
        if document.add(leaf).map_err(|why| malformed(path, &why))? || earlier.contains(leaf) {
            added.push(leaf.clone());
        }
    }
    let after = document.bytes();
    let file = match record {
        Some(record) if before.as_ref() == Some(&after) => record.clone(),
        _ => {
            let original = before
                .as_deref()
                .map_or(Ok(None), |bytes| without_us(path, bytes, earlier, record))?;
            Installed { path: path.to_owned(), hash: hash(&after), original, added }
        }
    };
    Ok((FileChange::new(path, before, Some(after)).backed_up(had_old_hooks), file))
}

/// A settings file as it would be had nothing been installed.
fn without_us(
    path: &Path,
    bytes: &[u8],
    ours: &[Leaf],
    record: Option<&Installed>,
) -> Result<Option<String>> {
    if let Some(record) = record.filter(|record| record.hash == hash(bytes)) {
        return Ok(record.original.clone());
    }
    let mut document = parse(path, bytes)?;
    let original =
        record.and_then(|record| Document::parse(record.original.as_ref()?.as_bytes()).ok());
    document.original = original.map(|original| original.value()).unwrap_or_default();
    document.remove_hooks(&[]);
    // With no record and no hook of ours, entries that look like ours may well be the user's.
    if record.is_some() || document.bytes() != bytes {
        ours.iter().for_each(|leaf| document.remove(leaf));
    }
    let was_created = record.is_some_and(|record| record.original.is_none()) && document.is_blank();
    Ok((!was_created).then(|| String::from_utf8_lossy(&document.bytes()).into_owned()))
}

fn has_all(bytes: &[u8], added: &[Leaf]) -> bool {
    !added.is_empty()
        && Document::parse(bytes)
            .is_ok_and(|document| added.iter().all(|leaf| document.add(leaf) == Ok(false)))
}

fn parse(path: &Path, bytes: &[u8]) -> Result<Document> {
    Document::parse(bytes).map_err(|why| malformed(path, &why))
}

fn malformed(path: &Path, why: &str) -> Error {
    Error::invalid(format!("{} cannot be changed safely, so nothing was: {why}", path.display()))
        .with_hint("correct the file, then run the command again")
}

/// The settings file, or its `.jsonc` twin if that is the one that the user has.
fn settings_path(folder: &Path, name: &str) -> PathBuf {
    let (plain, commented) = (folder.join(name), folder.join(format!("{name}c")));
    if !plain.exists() && commented.exists() { commented } else { plain }
}

fn below(folder: &Path, name: &str) -> PathBuf {
    folder.join(name).components().collect()
}

fn has_mark(bytes: &[u8]) -> bool {
    let start = String::from_utf8_lossy(&bytes[..bytes.len().min(1024)]);
    start.contains(MARK) || start.contains(python::MARK)
}

fn hash(bytes: &[u8]) -> String {
    short_hash(bytes, 32)
}
