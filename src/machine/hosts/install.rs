//! Plans and makes one host's installation or removal.
//!
//! Invariant: a host's files are all planned before any is written, so a refusal touches nothing.

use std::{
    collections::BTreeSet,
    fs::{self, File},
    path::{Path, PathBuf},
};

use super::{
    adapter::{Adapter, MARK, below, settings_path},
    apply::{FileAction, HostFileChange},
    json::{Leaf, leaves},
    manifest::{HostManifest, Installation, InstalledFile, hash},
    merge::{has_all, merge, unmerge, value_in},
    python,
    server::{Launch, Registration},
};
use crate::{
    base::{
        clock::Clock,
        error::{Error, IoContext, Result},
        fs::{open_private, read_if_present, resolve},
    },
    config::environment::Environment,
};

/// Installs, updates and removes adapters.
pub struct Installer<'a> {
    pub environment: &'a Environment,
    pub state_dir: &'a Path,
    /// Replace files that are not ours, or that were edited, after backing them up.
    pub force: bool,
    /// Only plan.
    pub dry_run: bool,
}

/// The changes for one host, and what the manifest should then say.
pub(super) struct InstallPlan {
    pub changes: Vec<HostFileChange>,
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
    ) -> Result<Vec<HostFileChange>> {
        let folder = adapter.folder(self.environment);
        self.plan_and_apply(adapter, &folder, true, |known| {
            let server = if adapter.checkout.is_none() && (with_mcp || adapter.is_editor()) {
                Some(self.registration(adapter, &folder, launch))
            } else {
                known.server.clone()
            };
            self.plan_install(adapter, &Installation { server, ..known.clone() })
        })
    }

    /// Removes an adapter from every folder in which it was installed for this home.
    pub fn uninstall(&self, adapter: &Adapter, launch: &Launch) -> Result<Vec<HostFileChange>> {
        // The host's variable may have named another folder when it was installed.
        let home = self.environment.home().unwrap_or_default();
        let known = HostManifest::load(&self.manifest_dir(adapter))?
            .installations
            .into_iter()
            .filter(|known| known.host == adapter.name && known.home == home);
        let folders: BTreeSet<PathBuf> =
            known.map(|known| known.folder).chain([adapter.folder(self.environment)]).collect();
        let mut changes = Vec::new();
        for folder in folders {
            changes.extend(self.plan_and_apply(adapter, &folder, true, |known| {
                // With the manifest lost, the server is known by its entry.
                let usual = self.registration(adapter, &folder, launch);
                let is_there = known.files.is_empty()
                    && adapter.checkout.is_none()
                    && value_in(&usual.file, &adapter.mcp.path()).is_some();
                let server = if is_there && known.server.is_none() {
                    Some(usual)
                } else {
                    known.server.clone()
                };
                plan_removal(adapter, &Installation { server, ..known.clone() })
            })?);
        }
        changes.retain(|change| change.action != FileAction::Kept);
        Ok(changes)
    }

    /// Brings up to date each adapter that another version installed and that nobody has edited.
    pub fn refresh(&self) -> Result<Vec<HostFileChange>> {
        let mut changes = Vec::new();
        for known in HostManifest::load(self.state_dir)?.installations {
            if known.version == env!("CARGO_PKG_VERSION") {
                continue;
            }
            let Ok(adapter) = Adapter::named(&known.host) else { continue };
            if known.files.iter().all(is_unedited) {
                let plan = |known: &Installation| self.plan_install(&adapter, known);
                changes.extend(self.plan_and_apply(&adapter, &known.folder, false, plan)?);
            }
        }
        changes.retain(|change| change.action != FileAction::Kept);
        Ok(changes)
    }

    /// Calls `plan` with what the manifest knows of this folder. Unless this is a dry run, it then
    /// makes the changes and records them, all under the lock.
    fn plan_and_apply(
        &self,
        adapter: &Adapter,
        folder: &Path,
        removes_python: bool,
        plan: impl FnOnce(&Installation) -> Result<InstallPlan>,
    ) -> Result<Vec<HostFileChange>> {
        let _lock = if self.dry_run { None } else { Some(self.lock()?) };
        let manifest_dir = self.manifest_dir(adapter);
        let mut manifest = HostManifest::load(&manifest_dir)?;
        let home = self.environment.home().unwrap_or_default();
        let blank = Installation {
            host: adapter.name.to_owned(),
            home: home.clone(),
            folder: folder.to_owned(),
            ..Installation::default()
        };
        let known = manifest.find(adapter.name, folder).cloned().unwrap_or(blank);
        let InstallPlan { mut changes, mut installation } = plan(&known)?;
        if let Some(root) = &adapter.checkout {
            self.check_stays_in_checkout(adapter, root, &changes)?;
        } else if removes_python {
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
            if failure.is_none() {
                failure = change.apply(Clock::System.now()).err();
            }
            installation.created.extend(missing.into_iter().filter(|folder| folder.exists()));
            // From the first failure on, the manifest keeps what it said of each file.
            if failure.is_some() {
                installation.files.retain(|file| file.path != change.path);
                installation.files.extend(known.file(&change.path).cloned());
            }
        }
        if installation.files.is_empty() {
            installation.created.sort();
            // A folder that holds anything else stays.
            for folder in installation.created.iter().rev() {
                let _ = fs::remove_dir(folder);
            }
        }
        manifest.save(&manifest_dir, installation)?;
        match failure {
            Some(error) => Err(error),
            None => Ok(changes),
        }
    }

    /// Returns the folder of the manifest. Each checkout has its own, since nothing but a command in
    /// that checkout may change its files.
    fn manifest_dir(&self, adapter: &Adapter) -> PathBuf {
        match &adapter.checkout {
            Some(root) => {
                self.state_dir.join("checkouts").join(hash(root.as_os_str().as_encoded_bytes()))
            }
            None => self.state_dir.to_owned(),
        }
    }

    /// Refuses to follow a link out of a checkout, or to take the user's own settings for its.
    fn check_stays_in_checkout(
        &self,
        adapter: &Adapter,
        root: &Path,
        changes: &[HostFileChange],
    ) -> Result<()> {
        let users_own = resolve(&Adapter::named(adapter.name)?.folder(self.environment));
        for change in changes {
            let file = resolve(&change.path);
            if !file.starts_with(root) || resolve(&adapter.folder(self.environment)) == users_own {
                return Err(Error::invalid(format!(
                    "{} is not the checkout's own, so nothing was changed",
                    change.path.display()
                ))
                .with_hint(
                    "it is behind a link, or holds your own settings; leave this agent out",
                ));
            }
        }
        Ok(())
    }

    /// Returns the MCP entry that would be installed for the host in `folder`.
    fn registration(&self, adapter: &Adapter, folder: &Path, launch: &Launch) -> Registration {
        Registration {
            file: adapter.servers_file(folder, self.environment),
            launch: launch.clone(),
        }
    }

    /// Waits until no other process is installing. The lock lasts until the file is closed.
    fn lock(&self) -> Result<File> {
        let path = self.state_dir.join("hosts.lock");
        open_private(&path).and_then(|file| file.lock().map(|()| file)).or_cannot("lock", &path)
    }

    /// Plans every file of an adapter, over the installation that is `known`.
    pub(super) fn plan_install(
        &self,
        adapter: &Adapter,
        known: &Installation,
    ) -> Result<InstallPlan> {
        let mut changes = Vec::new();
        let mut files = Vec::new();
        let settings = shared_files(adapter, known)
            .into_iter()
            .map(|(path, wanted)| merge(&path, &wanted, known.file(&path), self.force));
        let owned = adapter
            .files(known.server.is_some())
            .map(|(name, text)| self.plan_own_file(&below(&known.folder, name), text, known));
        for planned in settings.chain(owned) {
            let (change, file) = planned?;
            changes.push(change);
            files.push(file);
        }
        Ok(InstallPlan {
            changes,
            installation: Installation {
                version: env!("CARGO_PKG_VERSION").to_owned(),
                files,
                ..known.clone()
            },
        })
    }

    /// Plans a file that is wholly ours. Without `force`, it refuses to replace one that is
    /// somebody else's or has been edited.
    fn plan_own_file(
        &self,
        path: &Path,
        text: String,
        known: &Installation,
    ) -> Result<(HostFileChange, InstalledFile)> {
        let before = read_if_present(path)?;
        let record = known.file(path);
        let is_marked = before.as_deref().is_none_or(has_mark);
        let is_as_left = before.as_deref().is_none_or(|bytes| {
            bytes == text.as_bytes() || record.is_some_and(|record| record.hash == hash(bytes))
        });
        let is_pythons = before
            .as_deref()
            .is_some_and(|bytes| bytes.starts_with(format!("// {}", python::MARK).as_bytes()));
        let is_edited = !is_as_left && record.is_some() && !is_pythons;
        if !self.force && (!is_marked || is_edited) {
            let why = if is_marked { "has been edited" } else { "was not written by mam" };
            return Err(Error::invalid(format!(
                "{} {why}, so nothing was changed",
                path.display()
            ))
            .with_hint("look at it, and move it away if it is not needed")
            .with_command_line_hint("look at it; --force replaces it and keeps a backup"));
        }
        let original = if is_marked {
            record.and_then(|record| record.original.clone())
        } else {
            before.clone().and_then(|bytes| String::from_utf8(bytes).ok())
        };
        let file = InstalledFile {
            path: path.to_owned(),
            hash: hash(text.as_bytes()),
            original,
            added: Vec::new(),
        };
        Ok((
            HostFileChange::new(path, before, Some(text.into_bytes())).backed_up(!is_as_left),
            file,
        ))
    }
}

/// Plans to take our entries out of the shared files, and to remove or restore our own files.
fn plan_removal(adapter: &Adapter, known: &Installation) -> Result<InstallPlan> {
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
        changes.push(HostFileChange::new(&path, Some(before), original).backed_up(!is_as_left));
    }
    Ok(InstallPlan { changes, installation: Installation { files: Vec::new(), ..known.clone() } })
}

/// Returns each settings file of an installation, and the leaves that belong in it.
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
    let hooks = adapter.tool_hooks.as_ref();
    if let Some(overriding) = hooks.and_then(|hooks| hooks.overriding_file(&known.folder)) {
        let moved = take_overridden_hooks(&mut files, &overriding);
        files.push((overriding, moved));
    }
    files
}

/// Takes out the hooks of the events that `overriding` has, and returns them as leaves for that
/// file. Adding another event to it would switch off the user's own hooks in the settings.
fn take_overridden_hooks(files: &mut [(PathBuf, Vec<Leaf>)], overriding: &Path) -> Vec<Leaf> {
    let is_overridden = |leaf: &mut Leaf| {
        leaf.path[0] == "hooks" && value_in(overriding, &leaf.path[1..]).is_some()
    };
    let mut moved = Vec::new();
    for (_, wanted) in files {
        for leaf in wanted.extract_if(.., is_overridden) {
            moved.push(Leaf { path: leaf.path[1..].to_vec(), ..leaf });
        }
    }
    moved
}

/// Whether the start of a file says that this program or the Python one wrote it.
fn has_mark(bytes: &[u8]) -> bool {
    let start = String::from_utf8_lossy(&bytes[..bytes.len().min(1024)]);
    start.contains(MARK) || start.contains(python::MARK)
}

/// Whether a file is as we left it, or at least still has all that we added to it.
fn is_unedited(file: &InstalledFile) -> bool {
    let Ok(Some(bytes)) = read_if_present(&file.path) else { return false };
    hash(&bytes) == file.hash || has_all(&file.path, &bytes, &file.added)
}
