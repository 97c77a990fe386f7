//! Plans and makes one host's installation or removal.
//!
//! Invariant: a host's files are all planned before any is written, so a refusal touches nothing.

use std::{
    fs::{self, File},
    path::{Path, PathBuf},
};

use super::{
    adapter::{Adapter, MARK, settings_path},
    apply::{Action, FileChange},
    json::{Leaf, leaves},
    manifest::{Installation, Installed, Manifest, hash},
    merge::{has_all, merge, unmerge, value_in},
    python,
    server::{Launch, Registration},
};
use crate::{
    base::{
        clock::Clock,
        error::{Error, IoContext, Result},
        fs::{lock_file, read_if_present},
    },
    config::environment::Environment,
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
    /// Connects a host, to the MCP server too if that is wanted or is all that the host has.
    /// A server that was installed earlier stays.
    pub fn install(
        &self,
        adapter: &Adapter,
        launch: &Launch,
        with_mcp: bool,
    ) -> Result<Vec<FileChange>> {
        let folder = adapter.folder(self.environment);
        self.carry_out(adapter, &folder, true, |known| {
            let server = match with_mcp || !adapter.has_hooks() {
                true => Some(self.registration(adapter, &folder, launch)),
                false => known.server.clone(),
            };
            self.plan_install(adapter, &Installation { server, ..known.clone() })
        })
    }

    pub fn uninstall(&self, adapter: &Adapter, launch: &Launch) -> Result<Vec<FileChange>> {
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
            changes.extend(self.carry_out(adapter, &folder, true, |known| {
                // With the manifest lost, the server is known by its entry.
                let usual = self.registration(adapter, &folder, launch);
                let is_there =
                    known.files.is_empty() && value_in(&usual.file, &adapter.mcp.path()).is_some();
                let server = known.server.clone().or(is_there.then_some(usual));
                plan_removal(adapter, &Installation { server, ..known.clone() })
            })?);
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
                read_if_present(&file.path).ok().flatten().is_some_and(|bytes| {
                    hash(&bytes) == file.hash || has_all(&file.path, &bytes, &file.added)
                })
            };
            if let Some(adapter) =
                Adapter::named(&known.host).ok().filter(|_| known.files.iter().all(is_unedited))
            {
                changes.extend(self.carry_out(&adapter, &known.folder, false, |known| {
                    self.plan_install(&adapter, known)
                })?);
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
        plan: impl FnOnce(&Installation) -> Result<Work>,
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
        let Work { mut changes, mut installation } = plan(&known)?;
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

    fn registration(&self, adapter: &Adapter, folder: &Path, launch: &Launch) -> Registration {
        Registration {
            file: adapter.servers_file(folder, self.environment),
            launch: launch.clone(),
        }
    }

    fn lock(&self) -> Result<File> {
        let path = self.state_dir.join("hosts.lock");
        lock_file(&path).and_then(|file| file.lock().map(|()| file)).or_cannot("lock", &path)
    }

    pub(super) fn plan_install(&self, adapter: &Adapter, known: &Installation) -> Result<Work> {
        let (mut changes, mut files) = (Vec::new(), Vec::new());
        let settings = shared_files(adapter, known)
            .into_iter()
            .map(|(path, wanted)| merge(&path, &wanted, known.file(&path), self.force));
        let owned = adapter
            .files(known.server.is_some())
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
}

fn plan_removal(adapter: &Adapter, known: &Installation) -> Result<Work> {
    let mut changes = Vec::new();
    for (path, wanted) in shared_files(adapter, known) {
        changes.extend(unmerge(&path, &wanted, known.file(&path))?);
    }
    for (name, text) in adapter.files(true) {
        let path = below(&known.folder, name);
        let Some(before) = read_if_present(&path)?.filter(|bytes| has_mark(bytes)) else {
            continue;
        };
        let record = known.file(&path);
        let is_as_left =
            before == text.as_bytes() || record.is_some_and(|record| record.hash == hash(&before));
        let original = record.and_then(|record| record.original.clone()).map(String::into_bytes);
        changes.push(FileChange::new(&path, Some(before), original).backed_up(!is_as_left));
    }
    Ok(Work { changes, installation: Installation { files: Vec::new(), ..known.clone() } })
}

/// Each settings file of an installation, and the leaves that belong in it.
fn shared_files(adapter: &Adapter, known: &Installation) -> Vec<(PathBuf, Vec<Leaf>)> {
    let settings = adapter
        .settings(known.server.is_some())
        .map(|(name, wanted)| (settings_path(&known.folder, name), leaves(&wanted)));
    let entry = known
        .server
        .iter()
        .map(|server| (server.file.clone(), vec![adapter.mcp.leaf(&server.launch)]));
    let mut files: Vec<(PathBuf, Vec<Leaf>)> = Vec::new();
    for (path, wanted) in settings.chain(entry) {
        match files.iter_mut().find(|(planned, _)| *planned == path) {
            Some((_, planned)) => planned.extend(wanted),
            None => files.push((path, wanted)),
        }
    }
    files
}

fn below(folder: &Path, name: &str) -> PathBuf {
    folder.join(name).components().collect()
}

fn has_mark(bytes: &[u8]) -> bool {
    let start = String::from_utf8_lossy(&bytes[..bytes.len().min(1024)]);
    start.contains(MARK) || start.contains(python::MARK)
}
