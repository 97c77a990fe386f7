//! Reverses a change set, as a change set of its own.
//!
//! Invariant: it gives back the exact bytes, or it changes nothing.

use super::{
    Operation,
    history::{Seen, entries, is_called},
};
use crate::{
    base::error::{Error, ErrorKind, Result},
    domain::note::id_ending,
    storage::{
        store::{QueryResult, Store, View},
        vault::{Change, Entry, History, Version},
    },
};

/// The operation that [`undo`] would reverse.
pub fn to_undo(store: &Store, name: Option<&str>) -> Result<Operation> {
    store.read(|view| chosen(view, name).map(|(_, operation)| operation))
}

pub fn undo(store: &Store, name: Option<&str>) -> Result<Operation> {
    store.require_consent()?;
    store.write("undo", |plan| {
        let (entry, operation) = chosen(plan.view, name)?;
        plan.undoes(&entry.id);
        let holds = |version: &Version| store.vault.holds(&version.path, &version.bytes);
        let is_free =
            |version: &Version| store.vault.absolute(&version.path).symlink_metadata().is_err();
        for Change { before, after, .. } in entry.set.changes.into_iter().rev() {
            let is_in_place = before
                .as_ref()
                .zip(after.as_ref())
                .is_some_and(|(before, after)| before.path == after.path);
            // A change that was cut short, or put back by hand, needs nothing.
            if before.as_ref().is_none_or(holds)
                && (is_in_place || after.as_ref().is_none_or(is_free))
                && before.is_some()
            {
                continue;
            }
            let edited = after.as_ref().filter(|after| !holds(after));
            if let Some(version) =
                edited.or(before.as_ref().filter(|before| !is_in_place && !is_free(before)))
            {
                return Err(Error::new(
                    ErrorKind::Changed,
                    format!(
                        "{} has changed since that {}, and undoing it would lose the change; \
                         nothing was undone",
                        version.path, operation.action
                    ),
                )
                .with_hint(
                    "undo the later operations first; `mam history` shows them, and what was \
                     edited elsewhere",
                )
                .into());
            }
            plan.add(Change { before: after, after: before, follows: false });
        }
        Ok(Operation { undone: true, ..operation })
    })
}

/// The named operation, or else the latest that is neither an undo nor undone. For an agent
/// that is the latest of its own.
fn chosen(view: &View, name: Option<&str>) -> QueryResult<(Entry, Operation)> {
    for (entry, undone) in entries(&History::of(&view.store.vault)) {
        let caller = &view.store.caller;
        let is_own = caller.is_person()
            || entry.set.by == caller.agent.clone().or_else(|| caller.host.clone());
        if !name.map_or(is_own && !undone && entry.set.undoes.is_none(), |name| {
            is_called(&entry, name.trim())
        }) {
            continue;
        }
        let seen: Vec<Seen> = entry.set.changes.iter().map(Seen::of).collect();
        let visible =
            seen.iter().map(|seen| seen.is_visible(view)).collect::<QueryResult<Vec<_>>>()?;
        if visible.contains(&false) || (seen.is_empty() && !view.sees_everything()) {
            continue;
        }
        let (id, action) = (id_ending(&entry.id), &entry.set.action);
        let refusal = match () {
            () if seen.is_empty() => Error::invalid(format!("the {action} {id} cannot be undone"))
                .with_hint("to undo something earlier, give its id from `mam history`"),
            () if undone => Error::invalid(format!("the {action} {id} is undone already"))
                .with_hint("to make it again, undo that undo; `mam history` shows its id"),
            () if !seen
                .iter()
                .flat_map(Seen::audiences)
                .all(|audience| view.store.caller.may_change(&audience)) =>
            {
                Error::new(
                    ErrorKind::Forbidden,
                    "a named agent can undo only changes to its own notes",
                )
                .with_hint("ask the person or the orchestrator")
            }
            () => {
                let operation = Operation::of(view, &entry, false, seen.iter());
                drop(seen);
                return Ok((entry, operation));
            }
        };
        return Err(refusal.into());
    }
    let message = name.map_or("there is nothing to undo".to_owned(), |name| {
        format!("no operation is called {name}")
    });
    Err(Error::new(ErrorKind::NotFound, message)
        .with_hint("`mam history` shows what is kept, for `history_days` days")
        .into())
}
