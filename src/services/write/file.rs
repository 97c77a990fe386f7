//! Files the notes that were approved or rejected in Obsidian. The decision is in force from the
//! next read; this only writes it down and moves the note, the same way on every machine.

use std::time::{Duration, SystemTime};

use super::decide::{activate, turn_down};
use crate::{
    base::error::{ErrorKind, Result},
    domain::note::Status,
    storage::{index::Record, store::Store},
};

/// Obsidian saves as the user types, and would write a note that is still open back to its old
/// place.
pub const STILL_FOR: Duration = Duration::from_secs(30);

pub fn file_decided(store: &Store) -> Result<()> {
    let is_still = |record: &Record| {
        let modified = store
            .vault
            .absolute(&record.note.note_path())
            .metadata()
            .and_then(|file| file.modified());
        // A time in the future comes from another machine's clock, and says nothing of typing here.
        let age = |time: SystemTime| time.elapsed().unwrap_or_else(|ahead| ahead.duration());
        modified.is_ok_and(|time| age(time) >= STILL_FOR)
    };
    for waiting in
        store.read(|view| Ok(view.snapshot.unfiled()?))?.iter().filter(|record| is_still(record))
    {
        let filed = store.write("file", |plan| {
            let unfiled = plan.view.snapshot.unfiled()?;
            match unfiled
                .iter()
                .find(|record| record.note.path == waiting.note.path && is_still(record))
            {
                Some(record) if record.own_status == Status::Rejected => turn_down(plan, record),
                Some(record) => activate(plan, record, None, &[]).map(drop),
                None => Ok(()),
            }
        });
        match filed {
            Err(refusal) if matches!(refusal.kind(), ErrorKind::Invalid | ErrorKind::Changed) => {
                store.notice(&format!("not filed: {refusal}"))
            }
            other => other?,
        }
    }
    Ok(())
}
