//! Files the notes that were approved or rejected in Obsidian. The decision is in force from the
//! next read; this only writes it down and moves the note, the same way on every machine.

use std::time::Duration;

use super::lifecycle::{activate, turn_down};
use crate::{
    base::error::{ErrorKind, Result},
    domain::note::Status,
    storage::{
        index::Record,
        store::{Plan, QueryResult, Store},
    },
};

/// How long a note must have been left alone before it is filed. Obsidian saves as the user types,
/// and would write a note that is still open back to its old place.
pub const STILL_FOR: Duration = Duration::from_secs(30);

/// Files each decided note that is no longer being typed in, as a change set of its own. A note
/// that cannot be filed gets a notice, and does not stop the others.
pub fn file_decided(store: &Store) -> Result<()> {
    let store = &store.without_repositories();
    for waiting in store.read(|view| Ok(view.snapshot.unfiled()?))? {
        if !is_left_alone(store, &waiting) {
            continue;
        }
        match store.write("file", |plan| file_note(plan, &waiting.note.path)) {
            Ok(()) => {}
            Err(refusal) if matches!(refusal.kind(), ErrorKind::Invalid | ErrorKind::Changed) => {
                store.notice(&format!("not filed: {refusal}"));
            }
            Err(failure) => return Err(failure),
        }
    }
    Ok(())
}

/// Plans the filing of the note at `path`, if it still waits for that now that the vault is locked.
fn file_note(plan: &mut Plan, path: &str) -> QueryResult<()> {
    let unfiled = plan.view.snapshot.unfiled()?;
    let Some(record) = unfiled.iter().find(|record| record.note.path == path) else {
        return Ok(());
    };
    if !is_left_alone(plan.view.store, record) {
        return Ok(());
    }
    if record.own_status == Status::Rejected {
        turn_down(plan, record)?;
    } else {
        activate(plan, record, None, &[])?;
    }
    Ok(())
}

/// Whether the note's file has not been written for [`STILL_FOR`].
fn is_left_alone(store: &Store, record: &Record) -> bool {
    let file = store.vault.absolute(&record.note.note_path());
    let Ok(modified) = file.metadata().and_then(|metadata| metadata.modified()) else {
        return false;
    };
    // A time in the future comes from another machine's clock, and says nothing of typing here.
    let age = modified.elapsed().unwrap_or_else(|ahead| ahead.duration());
    age >= STILL_FOR
}
