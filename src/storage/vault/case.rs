//! Disks that ignore letter case or Unicode form, on which two paths can name one file.

use std::{ffi::OsStr, fs, io, path::Path};

use super::Vault;
use crate::{
    base::{fs::atomic, text::name_key},
    domain::note::NotePath,
};

impl Vault {
    /// Whether two different paths lead to one existing file.
    pub fn is_one_file(&self, one: &NotePath, other: &NotePath) -> bool {
        if one == other || name_key(one.as_str()) != name_key(other.as_str()) {
            return false;
        }
        let files = [one, other].map(|path| self.absolute(path));
        files.iter().all(|file| file.symlink_metadata().is_ok())
            && !files.iter().all(|file| self.is_spelled_so(file))
    }

    /// Whether the disk would take these two paths for one. It tries them in a hidden folder.
    pub fn would_be_one_file(&self, one: &str, other: &str) -> bool {
        let Ok(trial) = tempfile::Builder::new().prefix(".mam-").tempdir_in(&self.root) else {
            return false;
        };
        fs::create_dir_all(trial.path().join(one)).is_ok() && trial.path().join(other).exists()
    }

    /// Gives a file, and the folders above it, the spelling of `new`, which leads to it already.
    pub(super) fn respell(&self, old: &NotePath, new: &NotePath) -> io::Result<()> {
        let (old, new) = (self.absolute(old), self.absolute(new));
        for (from, to) in old.ancestors().zip(new.ancestors()) {
            if from.file_name() != to.file_name() && !is_listed(to) {
                atomic::rename(&to.with_file_name(from.file_name().unwrap_or_default()), to)?;
                atomic::sync_parent(to);
            }
        }
        Ok(())
    }

    /// Whether each name on the way from the vault to a file is written just as it is on disk.
    fn is_spelled_so(&self, file: &Path) -> bool {
        let mut steps = file.ancestors().take_while(|step| *step != self.root);
        steps.all(|step| step.parent().is_none() || is_listed(step))
    }
}

/// Whether a folder lists the last name of `path` in just that spelling.
fn is_listed(path: &Path) -> bool {
    let entries = path.parent().and_then(|folder| fs::read_dir(folder).ok());
    let name: &OsStr = path.file_name().unwrap_or_default();
    entries.into_iter().flatten().flatten().any(|entry| entry.file_name() == name)
}
