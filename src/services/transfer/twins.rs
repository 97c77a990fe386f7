//! Keeps apart the files whose names differ only in letter case or Unicode form, on a disk that
//! would take them for one.

use std::{collections::BTreeMap, fmt};

use super::{files::Files, paths::with_suffix};
use crate::{
    base::text::{name_key, short_hash},
    domain::note::NotePath,
    storage::vault::Vault,
};

/// A file that was given another name.
pub struct RenamedTwin {
    pub old: String,
    pub new: String,
    /// The file that keeps its name.
    twin: String,
}

impl fmt::Display for RenamedTwin {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { old, new, twin } = self;
        write!(formatter, "{old} is now {new}, as this disk cannot tell its name from {twin}")
    }
}

/// Renames each file of `after` that would overwrite another. A file that the vault has `before`
/// keeps its name. `moves` has each moved note's old path under its new one.
pub fn separate(
    vault: &Vault,
    before: &Files,
    after: &mut Files,
    moves: &mut BTreeMap<String, String>,
) -> Vec<RenamedTwin> {
    if before.keys().eq(after.keys()) {
        return Vec::new();
    }
    let mut paths: Vec<String> = after.keys().cloned().collect();
    paths.sort_by_key(|path| !before.contains_key(path));
    let mut kept: BTreeMap<String, Vec<String>> = BTreeMap::new();
    let mut renamed = Vec::new();
    for old in paths {
        let alike = kept.entry(name_key(&old)).or_default();
        let Some(twin) = alike.iter().find(|other| vault.would_be_one_file(other, &old)) else {
            alike.push(old);
            continue;
        };
        let Some(bytes) = after.remove(&old) else { continue };
        let hash = short_hash(&[old.as_bytes(), &bytes].concat(), 8);
        // The two are in one folder here, which is spelled as the twin has it.
        let beside = NotePath::join(NotePath::new(twin).directory(), NotePath::new(&old).name());
        let mut new = with_suffix(beside.as_str(), &format!("-{hash}"));
        while after.get(&new).is_some_and(|other| *other != bytes) {
            new = with_suffix(beside.as_str(), &format!("-{}", short_hash(new.as_bytes(), 8)));
        }
        after.insert(new.clone(), bytes);
        if let Some(from) = moves.remove(&old) {
            moves.insert(new.clone(), from);
        }
        renamed.push(RenamedTwin { twin: twin.clone(), old, new });
    }
    renamed
}
