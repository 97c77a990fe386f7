//! Tells which files of several copies of a vault are the same note.
//!
//! A confirm moves a short file and rewrites half of it, which Git takes for a deletion and an
//! addition. So notes are paired by id, and only attachments by path.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::files::{Bytes, Files};
use crate::{
    base::text::Source,
    domain::note::{Header, NotePath},
    storage::vault::is_markdown,
};

/// A note or an attachment in one copy of a vault.
#[derive(Clone, PartialEq)]
pub struct VaultFile {
    pub path: String,
    pub bytes: Bytes,
}

impl VaultFile {
    pub fn note_path(&self) -> NotePath {
        NotePath::new(&self.path)
    }

    /// Returns the note's id, from its header or else its path. An attachment has none.
    pub fn id(&self) -> Option<String> {
        if !is_markdown(self.path.as_ref()) {
            return None;
        }
        Some(self.id_in_header().unwrap_or_else(|| self.note_path().derived_id()))
    }

    pub fn id_in_header(&self) -> Option<String> {
        if !is_markdown(self.path.as_ref()) {
            return None;
        }
        let header = Header::read(&Source::decode(&self.bytes).text).ok()?;
        Some(header.get("id")?.node.text()?.to_owned())
    }
}

/// Returns, for each note or attachment, its file in each of the copies.
///
/// Where two files of one copy share an id, the file's name counts too, and failing that its path.
pub fn pair<const N: usize>(copies: [&Files; N]) -> Vec<[Option<VaultFile>; N]> {
    // Most files are the same in every copy, and are read once.
    let mut ids = FxHashMap::default();
    let mut ambiguous = BTreeSet::new();
    let mut keyed_files = Vec::new();
    for (side, copy) in copies.into_iter().enumerate() {
        let mut seen = BTreeSet::new();
        for (path, bytes) in copy {
            let file = VaultFile { path: path.clone(), bytes: bytes.clone() };
            let id = ids.entry((path, bytes)).or_insert_with(|| file.id());
            let keys = pairing_keys(id.as_deref(), &file);
            for key in &keys {
                if !seen.insert(key.clone()) {
                    ambiguous.insert(key.clone());
                }
            }
            keyed_files.push((side, keys, file));
        }
    }
    let mut pairs = BTreeMap::new();
    for (side, keys, file) in keyed_files {
        let key = match keys.into_iter().find(|key| !ambiguous.contains(key)) {
            Some(key) => PairedBy::Id(key),
            None => PairedBy::Path(file.path.clone()),
        };
        pairs.entry(key).or_insert_with(|| std::array::from_fn(|_| None))[side] = Some(file);
    }
    pairs.into_values().collect()
}

/// What the files of one pair have in common.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum PairedBy {
    Id(String),
    Path(String),
}

/// Returns the keys by which a note can be paired, best first: its id, then its id and file name.
fn pairing_keys(id: Option<&str>, file: &VaultFile) -> Vec<String> {
    let Some(id) = id else { return Vec::new() };
    vec![format!("{id}\0"), format!("{id}\0{}", file.note_path().name())]
}
