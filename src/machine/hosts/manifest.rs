//! What was installed where, and what each file was before.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{json::Leaf, server::Registration};
use crate::base::{
    error::{Error, Result},
    fs::{read_if_reachable, replace_private_file},
    text::short_hash,
};

/// The record of every installation, in `hosts.json`. The file is private, as a host's settings may
/// hold keys.
#[derive(Default, Serialize, Deserialize)]
pub struct HostManifest {
    pub installations: Vec<Installation>,
}

/// What was installed in one folder of one host.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Installation {
    pub host: String,
    /// The home folder that it was made for, which `--home` can change.
    pub home: PathBuf,
    pub folder: PathBuf,
    pub version: String,
    pub files: Vec<InstalledFile>,
    /// The folders that had to be created, which go again if they are left empty.
    pub created: Vec<PathBuf>,
    /// The MCP server, if that was installed too.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub server: Option<Registration>,
}

/// One file that an installation wrote or changed.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct InstalledFile {
    pub path: PathBuf,
    /// The hash of the file as it was left. While that holds, `original` can simply be put back.
    pub hash: String,
    /// The file without us; `None` if there would be no file.
    pub original: Option<String>,
    /// In a settings file, the entries that were not there already.
    pub added: Vec<Leaf>,
}

impl Installation {
    pub fn file(&self, path: &Path) -> Option<&InstalledFile> {
        self.files.iter().find(|file| file.path == path)
    }
}

impl HostManifest {
    pub fn path(state_dir: &Path) -> PathBuf {
        state_dir.join("hosts.json")
    }

    /// Reads the manifest. One that is missing or damaged counts as empty, and our entries are then
    /// known by their shape.
    pub fn load(state_dir: &Path) -> Result<Self> {
        let bytes = read_if_reachable(&Self::path(state_dir))?.unwrap_or_default();
        Ok(serde_json::from_slice(&bytes).unwrap_or_default())
    }

    pub fn find(&self, host: &str, folder: &Path) -> Option<&Installation> {
        self.installations.iter().find(|known| known.host == host && known.folder == folder)
    }

    /// Records an installation in place of any earlier one, or drops it if it has no files.
    pub fn save(&mut self, state_dir: &Path, installation: Installation) -> Result<()> {
        match self.find(&installation.host, &installation.folder) {
            Some(known) if *known == installation => return Ok(()),
            None if installation.files.is_empty() => return Ok(()),
            _ => {}
        }
        self.installations
            .retain(|known| known.host != installation.host || known.folder != installation.folder);
        if !installation.files.is_empty() {
            self.installations.push(installation);
        }
        let bytes = serde_json::to_vec_pretty(self).map_err(Error::invalid)?;
        replace_private_file(&Self::path(state_dir), &bytes)
    }
}

/// Hashes a host's file, to tell later whether it has been edited.
pub fn hash(bytes: &[u8]) -> String {
    short_hash(bytes, 32)
}
