//! A private folder of records, each found by a secret that is not kept.
//!
//! A record's file is named by its secret's hash. So a look-up is one read, a running server sees a
//! new or revoked record at once, and removing the file uses a secret up exactly once.

use std::{
    fs,
    io::Write,
    path::{Path, PathBuf},
};

use serde::{Serialize, de::DeserializeOwned};

use crate::base::{
    error::{Error, ErrorKind, IoContext, Result},
    fs::{open_private, read_file},
    text::short_hash,
};

/// The records in one folder.
pub struct TokenStore(pub PathBuf);

impl TokenStore {
    /// Stores `record`, and returns the new secret that finds it.
    pub fn issue(&self, record: &impl Serialize) -> Result<String> {
        let secret = new_secret()?;
        let path = self.path(&secret);
        let bytes = serde_json::to_vec(record).map_err(Error::invalid)?;
        open_private(&path)
            .and_then(|mut file| file.write_all(&bytes))
            .or_cannot("write", &path)?;
        Ok(secret)
    }

    /// Returns the record that `secret` stands for.
    pub fn find<T: DeserializeOwned>(&self, secret: &str) -> Option<T> {
        read_record(&self.path(secret))
    }

    /// Finds a record and removes it. Of any number of callers, one gets it.
    pub fn take<T: DeserializeOwned>(&self, secret: &str) -> Option<T> {
        let record = self.find(secret)?;
        fs::remove_file(self.path(secret)).ok()?;
        Some(record)
    }

    /// Returns every record that can be read, with the path of its file.
    pub fn all<T: DeserializeOwned>(&self) -> Vec<(PathBuf, T)> {
        let Ok(entries) = fs::read_dir(&self.0) else { return Vec::new() };
        let mut records = Vec::new();
        for entry in entries.flatten() {
            let path = entry.path();
            if let Some(record) = read_record(&path) {
                records.push((path, record));
            }
        }
        records
    }

    fn path(&self, secret: &str) -> PathBuf {
        self.0.join(short_hash(secret.as_bytes(), 64) + ".json")
    }
}

/// Makes a secret of 256 random bits, with a prefix that tells a reader what it is.
pub fn new_secret() -> Result<String> {
    let mut bytes = [0; 32];
    getrandom::fill(&mut bytes).map_err(|cause| {
        Error::new(ErrorKind::Io, format!("the system gave no random numbers: {cause}"))
            .with_hint("a sandbox must allow `getrandom`")
    })?;
    Ok(format!("mam_{}", blake3::Hash::from_bytes(bytes).to_hex()))
}

fn read_record<T: DeserializeOwned>(path: &Path) -> Option<T> {
    serde_json::from_slice(&read_file(path).ok()?).ok()
}
