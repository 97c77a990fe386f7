//! The one way in which a note leaves the library, so that no read path can leak its cues.

use std::path::{Path, PathBuf};

use super::Store;
use crate::domain::note::{Note, NotePath, StoredNote};

impl Store {
    /// Makes the note that any caller may have: with the status that it has today, and without its
    /// cues.
    pub fn present(&self, note: StoredNote) -> Note {
        Note { cues: Vec::new(), ..self.present_for_review(note) }
    }

    /// Makes the note for someone who is to check it. A person gets its cues too; an agent does
    /// not.
    pub fn present_for_review(&self, mut note: StoredNote) -> Note {
        // Finding the time zone takes a millisecond, so it is done only for a note that expires.
        if note.expires.is_some() {
            note.status = note.status_on(self.clock.today());
        }
        if !self.caller.reads_cues() {
            note.cues.clear();
        }
        note.path = self.path_to_show(&note.path).to_owned();
        Note::from_stored(note)
    }

    /// Returns a note's path as the caller may know it. Only one outside the vault is absolute.
    pub fn path_to_show<'a>(&self, path: &'a str) -> &'a str {
        if self.caller.hides_paths && Path::new(path).is_absolute() {
            return path.rsplit(['/', '\\']).next().unwrap_or(path);
        }
        path
    }

    /// Returns where a note's file is: in full or, for a caller that may not know, inside the vault.
    pub fn file_to_show(&self, path: &NotePath) -> PathBuf {
        if self.caller.hides_paths {
            return self.path_to_show(path.as_str()).into();
        }
        self.vault.absolute(path)
    }
}
