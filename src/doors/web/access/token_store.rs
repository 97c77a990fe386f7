//! A private folder of records, each found by a secret that is not kept.
//!
//! A record's file is named by its secret's hash. So a look-up is one read, a running server sees a
//! new or revoked record at once, and removing the file uses a secret up exactly once.

use std::{fs, io::Write, path::PathBuf};

use serde::{Serialize, de::DeserializeOwned};

use crate::base::{
    error::{Error, ErrorKind, IoContext, Result},
    fs::{lock_file, read_file},
    text::short_hash,
};

pub struct TokenStore(pub PathBuf);

impl TokenStore {
    /// Stores `record`, and returns the new secret that finds it.
    pub fn issue(&self, record: &impl Serialize) -> Result<String> {
        let secret = new_secret()?;
        let (path, bytes) = (self.path(&secret), serde_json::to_vec(record));
        let bytes = bytes.map_err(Error::invalid)?;
        lock_file(&path).and_then(|mut file| file.write_all(&bytes)).or_cannot("write", &path)?;
        Ok(secret)
    }

    pub fn find<T: DeserializeOwned>(&self, secret: &str) -> Option<T> {
        serde_json::from_slice(&read_file(&self.path(secret)).ok()?).ok()
    }

    /// Finds a record and removes it. Of any number of callers, one gets it.
    pub fn take<T: DeserializeOwned>(&self, secret: &str) -> Option<T> {
        self.find(secret).filter(|_| fs::remove_file(self.path(secret)).is_ok())
    }

    pub fn all<T: DeserializeOwned>(&self) -> Vec<(PathBuf, T)> {
        let paths = fs::read_dir(&self.0).into_iter().flatten().flatten().map(|file| file.path());
        let read = |path: PathBuf| {
            serde_json::from_slice(&read_file(&path).ok()?).ok().map(|record| (path, record))
        };
        paths.filter_map(read).collect()
    }

    fn path(&self, secret: &str) -> PathBuf {
        self.0.join(short_hash(secret.as_bytes(), 64) + ".json")
    }
}

/// 256 random bits, behind a prefix that tells a reader what they are.
pub fn new_secret() -> Result<String> {
    let mut bytes = [0; 32];
    getrandom::fill(&mut bytes).map_err(|cause| {
        Error::new(ErrorKind::Io, format!("the system gave no random numbers: {cause}"))
            .with_hint("a sandbox must allow `getrandom`")
    })?;
    Ok(format!("mam_{}", blake3::Hash::from_bytes(bytes).to_hex()))
}
