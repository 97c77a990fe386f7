//! A planned change to one of a host's files, and making it.

use std::{
    fs,
    path::{Path, PathBuf},
};

use serde::Serialize;

use crate::base::{
    clock::Moment,
    error::{Error, ErrorKind, IoContext, Result, printable},
    fs::{read_if_present, replace_file, replace_private_file, resolve},
    words::word_enum,
};

word_enum! {
    /// What happens to a file.
    pub enum FileAction ("action") {
        /// It is created.
        Installed = "installed",
        /// It is changed.
        Updated = "updated",
        /// It is as it should be.
        Kept = "already installed",
        /// It is deleted.
        Removed = "removed",
    }
}

/// A planned change to one file, with the bytes before and after it.
#[derive(Serialize)]
pub struct HostFileChange {
    pub path: PathBuf,
    pub action: FileAction,
    /// Where the old file is kept, once the change is made.
    pub backup: Option<PathBuf>,
    #[serde(skip)]
    before: Option<Vec<u8>>,
    #[serde(skip)]
    after: Option<Vec<u8>>,
    #[serde(skip)]
    needs_backup: bool,
}

impl HostFileChange {
    /// Plans to turn `before` into `after`, where `None` means that there is no file.
    pub(super) fn new(path: &Path, before: Option<Vec<u8>>, after: Option<Vec<u8>>) -> Self {
        let action = match (&before, &after) {
            _ if before == after => FileAction::Kept,
            (None, _) => FileAction::Installed,
            (_, None) => FileAction::Removed,
            _ => FileAction::Updated,
        };
        Self { path: path.to_owned(), action, backup: None, before, after, needs_backup: false }
    }

    /// Keeps the old file, if `is_needed`, because it holds something that is not ours to drop.
    pub(super) fn backed_up(self, is_needed: bool) -> Self {
        Self { needs_backup: is_needed, ..self }
    }

    /// Returns the change as a unified diff, without the secrets that may stand near it.
    pub fn diff(&self) -> String {
        let [before, after] = [&self.before, &self.after]
            .map(|bytes| String::from_utf8_lossy(bytes.as_deref().unwrap_or_default()));
        let name = self.path.to_string_lossy();
        printable(
            similar::TextDiff::from_lines(&*before, &*after)
                .unified_diff()
                .context_radius(2)
                .header(&name, &name),
        )
    }

    /// Makes the change, unless the file has changed since it was planned. It writes the file that
    /// the path leads to, so that a link stays a link, and keeps its mode.
    pub(super) fn apply(&mut self, now: Moment) -> Result<()> {
        if self.action == FileAction::Kept {
            return Ok(());
        }
        if read_if_present(&self.path)? != self.before {
            return Err(Error::new(
                ErrorKind::Changed,
                format!("{} changed meanwhile", self.path.display()),
            )
            .with_hint("run the command again"));
        }
        if self.before.is_none() && self.path.is_symlink() {
            return Err(Error::invalid(format!("{} is a link to nothing", self.path.display()))
                .with_hint("mend or delete the link"));
        }
        if self.needs_backup
            && let Some(old) = &self.before
        {
            let stamp: String =
                now.date_time().chars().take(23).filter(char::is_ascii_alphanumeric).collect();
            let backup =
                self.path.with_added_extension(format!("multi-agent-memory-backup-{stamp}Z"));
            replace_private_file(&backup, old)?;
            self.backup = Some(backup);
        }
        match &self.after {
            Some(bytes) => replace_file(&resolve(&self.path), bytes),
            None => fs::remove_file(&self.path).or_cannot("remove", &self.path),
        }
    }
}
