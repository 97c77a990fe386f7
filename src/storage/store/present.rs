//! The one way in which a note leaves the library, so that no read path can leak its cues.

use super::Store;
use crate::domain::note::{Note, StoredNote};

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
        Note::from_stored(note)
    }
}
