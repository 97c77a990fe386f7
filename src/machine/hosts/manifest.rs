//! What was installed where, and what each file was before.

use std::{
    io,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};

use super::{json::Leaf, server::Registration};
use crate::base::{
    error::{Error, IoContext, Result},
    fs::{lock_file, read_file, replace_file},
    text::short_hash,
};

/// It is private, as a host's settings may hold keys.
#[derive(Default, Serialize, Deserialize)]
pub struct Manifest {
    pub installations: Vec<Installation>,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Installation {
    pub host: String,
    /// The home folder that it was made for, which `--home` can change.
    pub home: PathBuf,
    pub folder: PathBuf,
    pub version: String,
    pub files: Vec<Installed>,
    /// The folders that had to be created, which go again if they are left empty.
    pub created: Vec<PathBuf>,
    /// The MCP server, if that was installed too.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub server: Option<Registration>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Installed {
    pub path: PathBuf,
    /// Of the file as it was left. While that holds, `original` can simply be put back.
    pub hash: String,
    /// The file without us; `None` if there would be no file.
    pub original: Option<String>,
    /// In a settings file, the entries that were not there already.
    pub added: Vec<Leaf>,
}

impl Installation {
    pub fn file(&self, path: &Path) -> Option<&Installed> {
        self.files.iter().find(|file| file.path == path)
    }
}

impl Manifest {
    pub fn path(state_dir: &Path) -> PathBuf {
        state_dir.join("hosts.json")
    }

    /// A manifest that is missing or damaged is empty: our entries are then known by their shape.
    pub fn load(state_dir: &Path) -> Result<Self> {
        let path = Self::path(state_dir);
        match read_file(&path) {
            Err(cause)
                if matches!(
                    cause.kind(),
                    io::ErrorKind::NotFound | io::ErrorKind::NotADirectory
                ) =>
            {
                Ok(Self::default())
            }
            bytes => {
                Ok(serde_json::from_slice(&bytes.or_cannot("read", &path)?).unwrap_or_default())
            }
        }
    }

    pub fn find(&self, host: &str, folder: &Path) -> Option<&Installation> {
        self.installations.iter().find(|known| known.host == host && known.folder == folder)
    }

    /// Records an installation in place of any earlier one; one with no files is gone.
    pub fn save(&mut self, state_dir: &Path, installation: Installation) -> Result<()> {
        match self.find(&installation.host, &installation.folder) {
            Some(known) if *known == installation => return Ok(()),
            None if installation.files.is_empty() => return Ok(()),
            _ => {}
        }
        self.installations
            .retain(|known| known.host != installation.host || known.folder != installation.folder);
        self.installations
            .extend(Some(installation).filter(|installation| !installation.files.is_empty()));
        let path = Self::path(state_dir);
        lock_file(&path).or_cannot("write", &path)?;
        replace_file(&path, &serde_json::to_vec_pretty(self).map_err(Error::invalid)?)
    }
}

pub fn hash(bytes: &[u8]) -> String {
    short_hash(bytes, 32)
}
