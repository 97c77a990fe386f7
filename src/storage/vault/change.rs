//! A change set: everything that one command does to the vault, decided before any of it is done.

use std::borrow::Cow;

use crate::{base::error::Result, domain::note::NotePath};

/// Fetches the bytes of a version that has only a stand-in for them, in a change set that is too
/// large to hold in memory.
pub type Loader<'a> = &'a dyn Fn(&Version) -> Result<Vec<u8>>;

/// The changes of one command, which are recorded, made and undone together.
#[derive(Debug, Default)]
pub struct ChangeSet {
    /// The command, as history names it.
    pub action: String,
    /// The changes, in the order in which they are made. The vault must read correctly after each.
    pub changes: Vec<Change>,
    /// The agent or the host that asked for it; `None` for a person.
    pub by: Option<String>,
    /// The id of the change set that it reverses.
    pub undoes: Option<String>,
}

impl ChangeSet {
    /// Whether it touches a note in a repository's `.mam` folder.
    pub fn changes_a_checkout(&self) -> bool {
        let mut versions = self.changes.iter().flat_map(Change::versions);
        versions.any(|version| version.path.in_team_folder().is_some())
    }
}

/// What happens to one file: it is created, changed, moved, or removed.
#[derive(Clone, Debug)]
pub struct Change {
    pub before: Option<Version>,
    pub after: Option<Version>,
    /// Whether it is left undone if the change before it is, as when an old note is retired for a
    /// new one.
    pub follows: bool,
}

/// A file's path and bytes, before or after a change.
#[derive(Clone, Debug, PartialEq)]
pub struct Version {
    pub path: NotePath,
    pub bytes: Vec<u8>,
}

impl Change {
    pub fn create(path: NotePath, bytes: Vec<u8>) -> Self {
        Self { before: None, after: Some(Version { path, bytes }), follows: false }
    }

    pub fn replace(path: NotePath, before: Vec<u8>, after: Vec<u8>) -> Self {
        Self {
            before: Some(Version { path: path.clone(), bytes: before }),
            ..Self::create(path, after)
        }
    }

    pub fn remove(path: NotePath, bytes: Vec<u8>) -> Self {
        Self { before: Some(Version { path, bytes }), after: None, follows: false }
    }

    /// Marks this change as one to leave undone if the change before it fails.
    pub fn following(self) -> Self {
        Self { follows: true, ..self }
    }

    /// Returns the change with its real bytes. Without a `loader` it has those already.
    pub fn loaded(&self, loader: Option<Loader>) -> Result<Cow<'_, Self>> {
        let Some(load) = loader else { return Ok(Cow::Borrowed(self)) };
        let mut change = self.clone();
        for version in change.before.iter_mut().chain(&mut change.after) {
            version.bytes = load(version)?;
        }
        Ok(Cow::Owned(change))
    }

    /// Returns the file as it was and as it will be, leaving out whichever does not exist.
    pub fn versions(&self) -> impl Iterator<Item = &Version> {
        self.before.iter().chain(&self.after)
    }
}
