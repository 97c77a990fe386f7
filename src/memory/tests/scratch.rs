//! A vault in a temporary folder, and a person's `Memory` of it.

use std::{
    fs::{self, File},
    time::{Duration, SystemTime},
};

use tempfile::TempDir;

use crate::{Caller, Clock, Hit, Memory, Search, Settings};

pub struct ScratchVault {
    folder: TempDir,
    pub memory: Memory,
}

impl ScratchVault {
    /// A vault with these files, each given as its path and its text.
    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let settings = Settings::new(folder.path().join("vault"), folder.path().join("state"));
        let vault =
            Self { folder, memory: Memory::new(settings, Caller::default(), Clock::System) };
        for (path, text) in files {
            vault.write(path, text);
        }
        vault
    }

    pub fn write(&self, path: &str, text: impl AsRef<[u8]>) {
        let file = self.folder.path().join("vault").join(path);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, text).unwrap();
    }

    /// Makes a note look as if it had been left alone for an hour.
    pub fn age(&self, path: &str) {
        let file = File::options().write(true).open(self.folder.path().join("vault").join(path));
        file.unwrap().set_modified(SystemTime::now() - Duration::from_secs(3600)).unwrap();
    }

    fn hits(&self, search: &Search) -> Vec<Hit> {
        self.memory.search(search).unwrap().results
    }

    /// The titles of the results, best first.
    pub fn titles(&self, search: &Search) -> Vec<String> {
        self.hits(search).into_iter().map(|hit| hit.note.title).collect()
    }

    pub fn excerpts(&self, query: &str) -> Vec<String> {
        self.hits(&Search::new(query)).into_iter().map(|hit| hit.excerpt).collect()
    }
}
