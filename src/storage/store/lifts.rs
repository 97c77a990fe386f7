//! The guards that a person has lifted for an hour. The note stays as it is: the end of the hour
//! is kept in the state folder, on this machine alone.

use std::{fs, io, path::PathBuf};

use super::Store;
use crate::{
    base::{
        clock::Moment,
        error::{IoContext, Result},
        fs::{create_private_dir, read_file, replace_file},
        text::short_hash,
    },
    domain::note::StoredNote,
};

const LIFT_MILLISECONDS: i64 = 3_600_000;

impl Store {
    /// Returns the time at which the note's guard holds again, if it is lifted now.
    pub fn lifted_until(&self, note: &StoredNote) -> Option<Moment> {
        if note.triggers.guard.is_off() {
            return None;
        }
        let bytes = read_file(&self.lift_file(note)).ok()?;
        let until = Moment::parse(str::from_utf8(&bytes).ok()?)?;
        // An end that is over an hour away was written before the clock was set back.
        let remaining = until.0 - self.clock.now().0;
        if (1..=LIFT_MILLISECONDS).contains(&remaining) { Some(until) } else { None }
    }

    /// Lifts the note's guard for an hour, and returns when that ends.
    pub fn lift(&self, note: &StoredNote) -> Result<Moment> {
        let until = Moment(self.clock.now().0 + LIFT_MILLISECONDS);
        create_private_dir(&self.vault.state).or_cannot("create", &self.vault.state)?;
        replace_file(&self.lift_file(note), until.date_time().as_bytes())?;
        Ok(until)
    }

    /// Makes the note's guard hold again at once.
    pub fn end_lift(&self, note: &StoredNote) -> Result<()> {
        let file = self.lift_file(note);
        match fs::remove_file(&file) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(()),
            removed => removed.or_cannot("remove", &file),
        }
    }

    /// Returns the path of the file that holds the end of a note's lift.
    fn lift_file(&self, note: &StoredNote) -> PathBuf {
        // Two repositories can well have the same id.
        let name = match note.repository {
            Some(_) => format!("{:?} {}", note.audience(), note.id),
            None => note.id.to_string(),
        };
        self.vault.state.join("lifted").join(short_hash(name.as_bytes(), 24))
    }
}
