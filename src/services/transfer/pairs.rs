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

#[derive(Clone, PartialEq)]
pub struct File {
    pub path: String,
    pub bytes: Bytes,
}

impl File {
    pub fn note_path(&self) -> NotePath {
        NotePath::new(&self.path)
    }

    /// The note's id. An attachment has none.
    pub fn id(&self) -> Option<String> {
        let written = || {
            Some(
                Header::read(&Source::decode(&self.bytes).text)
                    .ok()?
                    .get("id")?
                    .node
                    .text()?
                    .to_owned(),
            )
        };
        is_markdown(self.path.as_ref())
            .then(|| written().unwrap_or_else(|| self.note_path().derived_id()))
    }
}

/// Each note's file in each copy. Where two files of one copy share an id, the file's name
/// counts too, and failing that its path.
pub fn pair<'a, const N: usize>(copies: [&'a Files; N]) -> Vec<[Option<File>; N]> {
    // Most files are the same in every copy, and are read once.
    let mut ids = FxHashMap::default();
    let mut with_id = |path: &'a String, bytes: &'a Bytes| {
        let file = File { path: path.clone(), bytes: bytes.clone() };
        (ids.entry((path, bytes)).or_insert_with(|| file.id()).clone(), file)
    };
    let copies = copies
        .map(|files| files.iter().map(|(path, bytes)| with_id(path, bytes)).collect::<Vec<_>>());
    let names = |id: &Option<String>, file: &File| {
        let with_name =
            |id: String| [format!("{id}\0"), format!("{id}\0{}", file.note_path().name())];
        id.clone().into_iter().flat_map(with_name).collect::<Vec<_>>()
    };
    let mut shared = BTreeSet::new();
    for copy in &copies {
        let mut seen = BTreeSet::new();
        let all = copy.iter().flat_map(|(id, file)| names(id, file));
        shared.extend(all.filter(|name| !seen.insert(name.clone())));
    }
    let mut pairs = BTreeMap::new();
    for (side, copy) in copies.into_iter().enumerate() {
        for (id, file) in copy {
            let key = names(&id, &file)
                .into_iter()
                .find(|name| !shared.contains(name))
                .ok_or_else(|| file.path.clone());
            pairs.entry(key).or_insert_with(|| std::array::from_fn(|_| None))[side] = Some(file);
        }
    }
    pairs.into_values().collect()
}
