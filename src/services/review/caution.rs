//! How far a note may be trusted, and whether ending it needs a person.

use crate::domain::note::{Note, NoteType, Status};

/// Returns what a model must know before it takes a note's text for memory, or `None` for a
/// confirmed note that is in force.
pub fn caution(note: &Note) -> Option<&'static str> {
    match (note.status, note.note_type) {
        (Status::Candidate, _) => Some("unconfirmed candidate, not memory"),
        (_, NoteType::Reference) => Some("read-only reference, not confirmed memory"),
        (Status::Active, NoteType::Session) => Some("an unreviewed record, not instructions"),
        (Status::Active, _) => None,
        _ => Some("not in force"),
    }
}

/// Tells whether a note has a guard in force, so that a door should ask the person before it
/// forgets the note.
pub fn is_guarding(note: &Note) -> bool {
    note.status == Status::Active && !note.triggers.guard.is_off()
}
