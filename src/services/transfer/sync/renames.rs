//! Finds the renames among files that have no id, which pairing takes for a deletion and an addition.

use rustc_hash::FxHashMap;

use super::merge::Sides;
use crate::services::transfer::{files::Bytes, pairs::VaultFile};

/// Gives each file that one side has lost the file with the same bytes, or else the same name,
/// that only that side has gained.
pub fn join_renamed(mut files: Vec<Sides>) -> Vec<Sides> {
    // The places of our file and of the remote's among the `Sides`.
    for side in [1, 2] {
        // Among files that are alike, those that kept their names are matched first.
        join_by(&mut files, side, |file| (file.bytes.clone(), file.note_path().name().to_owned()));
        join_by(&mut files, side, |file| (file.bytes.clone(), String::new()));
        // Obsidian changes the links in the notes of a folder that it renames.
        join_by(&mut files, side, |file| (Bytes::from([]), file.note_path().name().to_owned()));
    }
    files.retain(|sides| sides.iter().any(Option::is_some));
    files
}

fn join_by(files: &mut [Sides], side: usize, key_of: impl Fn(&VaultFile) -> (Bytes, String)) {
    let mut gained: FxHashMap<(Bytes, String), Vec<usize>> = FxHashMap::default();
    for (position, sides) in files.iter().enumerate() {
        if let (None, Some(new)) = (&sides[0], &sides[side])
            && new.id_in_header().is_none()
        {
            gained.entry(key_of(new)).or_default().push(position);
        }
    }
    let other_side = 3 - side;
    for lost in 0..files.len() {
        let (Some(old), None) = (&files[lost][0], &files[lost][side]) else { continue };
        if old.id_in_header().is_some() {
            continue;
        }
        let Some(new) = gained.get_mut(&key_of(old)).and_then(Vec::pop) else { continue };
        // The other side may have the new name too, but not beside the old one.
        if files[new][other_side].is_some() && files[lost][other_side].is_some() {
            continue;
        }
        for moved in [side, other_side] {
            if let Some(file) = files[new][moved].take() {
                files[lost][moved] = Some(file);
            }
        }
    }
}
