//! Reverses a change set, as a change set of its own.
//!
//! Invariant: it gives back the exact bytes, or it changes nothing.

use super::{
    Operation,
    history::{ParsedChange, entries, is_called},
};
use crate::{
    base::error::{Error, ErrorKind, Result},
    domain::note::id_ending,
    storage::{
        store::{QueryResult, Store, View},
        vault::{Change, History, HistoryEntry, Vault, Version},
    },
};

/// The action of the changes that follow from other programs' files. Nobody asked for one, so it is
/// undone only by name.
pub const FOLLOW: &str = "follow";

/// Returns the operation that [`undo`] would reverse.
pub fn to_undo(store: &Store, name: Option<&str>) -> Result<Operation> {
    store.read(|view| choose_entry(view, name).map(|(_, operation)| operation))
}

/// Reverses the named operation, or else the latest, and returns it.
pub fn undo(store: &Store, name: Option<&str>) -> Result<Operation> {
    store.require_consent()?;
    store.write("undo", |plan| {
        let (entry, operation) = choose_entry(plan.view, name)?;
        plan.undoes(&entry.id);
        for change in entry.set.changes.into_iter().rev() {
            if is_reversed_already(&store.vault, &change) {
                continue;
            }
            if let Some(version) = changed_since(&store.vault, &change) {
                let message = format!(
                    "{} has changed since that {}, and undoing it would lose the change; nothing \
                     was undone",
                    version.path, operation.action
                );
                return Err(Error::new(ErrorKind::Changed, message)
                    .with_hint(
                        "undo the later operations first; `mam history` shows them, and what was \
                         edited elsewhere",
                    )
                    .into());
            }
            plan.add(Change { before: change.after, after: change.before, follows: false });
        }
        Ok(Operation { undone: true, ..operation })
    })
}

/// Whether the files are as they were before a change, because it was cut short or put back by
/// hand.
fn is_reversed_already(vault: &Vault, change: &Change) -> bool {
    let Some(before) = &change.before else { return false };
    if let Some(after) = &change.after
        && !is_in_place(change)
    {
        // A file that never left its place may have been edited there since.
        return is_free(vault, after) && !is_free(vault, before);
    }
    vault.holds(&before.path, &before.bytes)
}

/// Returns the version whose path now holds something that reversing the change would destroy.
fn changed_since<'a>(vault: &Vault, change: &'a Change) -> Option<&'a Version> {
    if let Some(after) = &change.after
        && !vault.holds(&after.path, &after.bytes)
    {
        return Some(after);
    }
    if let Some(before) = &change.before
        && !is_in_place(change)
        && !is_free(vault, before)
        && !change.after.as_ref().is_some_and(|after| vault.is_one_file(&before.path, &after.path))
    {
        return Some(before);
    }
    None
}

/// Whether a change rewrote a file without creating, moving or removing it.
fn is_in_place(change: &Change) -> bool {
    match (&change.before, &change.after) {
        (Some(before), Some(after)) => before.path == after.path,
        _ => false,
    }
}

/// Whether nothing is at the version's path.
fn is_free(vault: &Vault, version: &Version) -> bool {
    vault.absolute(&version.path).symlink_metadata().is_err()
}

/// Finds the named operation, or else the latest that is neither an undo nor undone. For an agent
/// that is the latest of its own.
fn choose_entry(view: &View, name: Option<&str>) -> QueryResult<(HistoryEntry, Operation)> {
    let caller = &view.store.caller;
    let author = caller.agent.as_ref().or(caller.host.as_ref());
    for (entry, undone) in entries(&History::of(&view.store.vault)) {
        let is_own = caller.is_person() || entry.set.by.as_ref() == author;
        let is_wanted = match name {
            Some(name) => is_called(&entry, name.trim()),
            None => is_own && !undone && entry.set.undoes.is_none() && entry.set.action != FOLLOW,
        };
        if !is_wanted {
            continue;
        }
        let changes: Vec<ParsedChange> = entry.set.changes.iter().map(ParsedChange::of).collect();
        if !sees_all(view, &changes)? {
            continue;
        }
        check_undoable(view, &entry, undone, &changes)?;
        let operation = Operation::of(view, &entry, false, &changes);
        return Ok((entry, operation));
    }
    let message = match name {
        Some(name) => format!("no operation is called {name}"),
        None => "there is nothing to undo".to_owned(),
    };
    Err(Error::new(ErrorKind::NotFound, message)
        .with_hint("`mam history` shows what is kept, for `history_days` days")
        .into())
}

/// Whether the caller may see the whole of an operation with these changes.
fn sees_all(view: &View, changes: &[ParsedChange]) -> QueryResult<bool> {
    if changes.is_empty() {
        return Ok(view.sees_everything());
    }
    for change in changes {
        if !change.is_visible(view)? {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Refuses an operation that kept no files, is undone already, or changed notes that the caller may
/// not change.
fn check_undoable(
    view: &View,
    entry: &HistoryEntry,
    undone: bool,
    changes: &[ParsedChange],
) -> Result<()> {
    let (id, action) = (id_ending(&entry.id), &entry.set.action);
    if changes.is_empty() {
        return Err(Error::invalid(format!("the {action} {id} cannot be undone"))
            .with_hint("to undo something earlier, give its id from `mam history`"));
    }
    if undone {
        return Err(Error::invalid(format!("the {action} {id} is undone already"))
            .with_hint("to make it again, undo that undo; `mam history` shows its id"));
    }
    let mut audiences = changes.iter().flat_map(|change| change.audiences(view));
    if !audiences.all(|audience| view.store.caller.may_change(&audience)) {
        return Err(Error::new(
            ErrorKind::Forbidden,
            "a named agent can undo only changes to its own notes",
        )
        .with_hint("ask the person or the orchestrator"));
    }
    Ok(())
}
