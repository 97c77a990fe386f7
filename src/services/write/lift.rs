//! A person's decision to lift a guard for an hour, or to end that early.

use serde::Serialize;

use crate::{
    base::error::{Error, Result},
    domain::scope::Rights,
    storage::store::Store,
};

/// A guard after it was lifted, or put back.
#[derive(Clone, Debug, Serialize, schemars::JsonSchema)]
#[non_exhaustive]
pub struct Lifted {
    /// The note's id.
    pub id: String,
    /// When it guards again; `None` if it does now.
    pub lifted_until: Option<String>,
}

/// Lifts the guard of the note that `name` names, or with `is_lifted` false puts it back.
pub fn lift(store: &Store, name: &str, is_lifted: bool) -> Result<Lifted> {
    set_lifted(store, name, is_lifted, None)
}

/// Lifts the guard of the named note, unless it is no longer the `revision` that the person read.
pub fn lift_revision(store: &Store, name: &str, revision: &str) -> Result<Lifted> {
    set_lifted(store, name, true, Some(revision))
}

fn set_lifted(
    store: &Store,
    name: &str,
    is_lifted: bool,
    revision: Option<&str>,
) -> Result<Lifted> {
    if is_lifted {
        store.require_consent()?;
    } else {
        store.caller.require(Rights::All)?;
    }
    let record = store.read(|view| view.find(name))?;
    store.check_rights(&record)?;
    if let Some(revision) = revision {
        record.check_revision(revision)?;
    }
    let note = record.note;
    if !is_lifted {
        store.end_lift(&note)?;
        return Ok(Lifted { id: note.id.to_string(), lifted_until: None });
    }
    if !note.is_guarding() {
        return Err(Error::invalid(format!("{} is not a guard that is in force", note.id))
            .with_hint("name an active note that has a guard")
            .with_command_line_hint("`mam list --guards` shows those that are"));
    }
    let until = store.lift(&note)?;
    Ok(Lifted { id: note.id.to_string(), lifted_until: Some(until.date_time()) })
}
