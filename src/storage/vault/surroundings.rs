//! The rest of the Obsidian vault that the memory lies in, which `mam` does not read.

use std::path::PathBuf;

use walkdir::WalkDir;

use super::{Vault, label};
use crate::base::text::name_key;

/// The most files and folders that are looked at.
const MOST_ENTRIES: usize = 50_000;

impl Vault {
    /// Finds the file that each link's target names there. As in Obsidian, a target is the end of a
    /// path, and needs no `.md`.
    pub fn find_around(&self, targets: &[&str]) -> Vec<Option<PathBuf>> {
        let mut found: Vec<Option<PathBuf>> = vec![None; targets.len()];
        if targets.is_empty() {
            return found;
        }
        let endings: Vec<String> = targets.iter().map(|it| format!("/{}", name_key(it))).collect();
        let obsidian = self.root.ancestors().find(|folder| folder.join(".obsidian").is_dir());
        let walk = WalkDir::new(obsidian.unwrap_or(&self.root)).into_iter().filter_entry(|entry| {
            entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
        });
        for entry in walk.flatten().take(MOST_ENTRIES).filter(|it| it.file_type().is_file()) {
            let path = name_key(&label(entry.path()));
            for (ending, file) in endings.iter().zip(&mut found) {
                let is_named =
                    path.ends_with(ending) || path.trim_end_matches(".md").ends_with(ending);
                let length = entry.path().as_os_str().len();
                if is_named && file.as_ref().is_none_or(|other| length < other.as_os_str().len()) {
                    *file = Some(entry.path().to_owned());
                }
            }
        }
        found
    }
}
