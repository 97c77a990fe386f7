//! Files the notes that were approved or rejected in Obsidian. The decision is in force from the
//! next read; this only writes it down and moves the note, the same way on every machine.

use std::time::{Duration, Instant};

use rustc_hash::FxHashSet;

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

/// Files each decided note that is no longer being typed in. A note that cannot be filed gets a
/// notice, and does not stop the others.
pub fn file_decided(store: &Store) -> Result<()> {
    file_some_decided(store, usize::MAX, None).map(drop)
}

/// Does the same in change sets of up to `count` notes, and begins none after `deadline`. Returns
/// whether it got through them all.
pub fn file_some_decided(store: &Store, count: usize, deadline: Option<Instant>) -> Result<bool> {
    let store = &store.without_repositories();
    let mut waiting = store.read(|view| Ok(view.snapshot.unfiled()?))?;
    waiting.retain(|record| is_left_alone(store, record));
    // A note that replaces others may change one that is waiting too, so those come afterwards.
    let (plain, replacing): (Vec<Record>, Vec<Record>) = waiting
        .into_iter()
        .partition(|record| record.note.supersedes.is_empty() && record.note.retires.is_empty());
    let batches = plain.chunks(count).chain(independent_runs(store, &replacing, count)?);
    for (number, batch) in batches.enumerate() {
        if number > 0 && deadline.is_some_and(|deadline| Instant::now() > deadline) {
            return Ok(false);
        }
        file_batch(store, batch)?;
    }
    Ok(true)
}

/// Cuts notes into runs of up to `count`, in which no two touch the same note.
fn independent_runs<'a>(
    store: &Store,
    notes: &'a [Record],
    count: usize,
) -> Result<Vec<&'a [Record]>> {
    if notes.is_empty() {
        return Ok(Vec::new());
    }
    store.read(|view| {
        let mut runs = Vec::new();
        let mut start = 0;
        let mut touched = FxHashSet::default();
        for (position, record) in notes.iter().enumerate() {
            let mut paths = vec![record.note.path.clone()];
            paths.extend(
                view.snapshot.replaced_by(&record.note)?.into_iter().map(|(old, _)| old.note.path),
            );
            if position - start == count || paths.iter().any(|path| touched.contains(path)) {
                runs.push(&notes[start..position]);
                start = position;
                touched.clear();
            }
            touched.extend(paths);
        }
        runs.push(&notes[start..]);
        Ok(runs)
    })
}

/// Files notes in one change set. If that is refused, it tries each half, and so finds the note at
/// fault.
fn file_batch(store: &Store, batch: &[Record]) -> Result<()> {
    match store.write("file", |plan| file_notes(plan, batch)) {
        Err(refusal) if matches!(refusal.kind(), ErrorKind::Invalid | ErrorKind::Changed) => {
            if batch.len() == 1 {
                store.notice(&format!("not filed: {refusal}"));
                return Ok(());
            }
            let (first, second) = batch.split_at(batch.len() / 2);
            file_batch(store, first).and_then(|()| file_batch(store, second))
        }
        outcome => outcome,
    }
}

/// Plans the filing of those of the notes that still wait for it, now that the vault is locked.
fn file_notes(plan: &mut Plan, batch: &[Record]) -> QueryResult<()> {
    for waiting in batch {
        let Some(record) = plan.view.snapshot.unfiled_at(&waiting.note.note_path())? else {
            continue;
        };
        if !is_left_alone(plan.view.store, &record) {
            continue;
        }
        if record.own_status == Status::Rejected {
            turn_down(plan, &record)?;
        } else {
            activate(plan, &record, None, &[])?;
        }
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
