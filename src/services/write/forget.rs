//! Retires notes, one by one or a whole scope at once. Their files stay, unlike those of a purge.

use super::{
    Saved, change_each,
    lifecycle::{retire, retire_for_good},
    project::check_one_project,
    validate,
};
use crate::{
    base::error::Result,
    domain::{
        note::Status,
        scope::{Audience, Reach, Scope},
    },
    storage::{
        index::{Record, Selection},
        store::{Plan, QueryResult, Store, View},
    },
};

/// Retires the named notes. That needs consent only if it lifts a guard or brings a note back.
pub fn forget(store: &Store, names: &[&str]) -> Result<Vec<Saved>> {
    change_each(store, "forget", names, forget_note)
}

/// Plans [`forget`] for one note, and returns its status.
pub fn forget_note(plan: &mut Plan, record: &Record) -> QueryResult<Status> {
    if record.note.is_guarding() || would_bring_back_a_note(plan.view, record)? {
        plan.view.store.require_consent()?;
    }
    retire(plan, record)?;
    Ok(Status::Deprecated)
}

/// Whether retiring this note would put another back in force: one whose own header says that it
/// is active, and that only this note's link supersedes.
fn would_bring_back_a_note(view: &View, record: &Record) -> QueryResult<bool> {
    let replaced = view.snapshot.replaced_by(&record.note)?;
    Ok(replaced
        .iter()
        .any(|(old, status)| old.note.status == *status && old.own_status == Status::Active))
}

/// Retires every note of a scope. With no `name`, the scope is the caller's own.
pub fn forget_scope(store: &Store, scope: Scope, name: Option<&str>) -> Result<Vec<Saved>> {
    store.require_consent()?;
    store.write("forget", |plan| {
        let mut saved = Vec::new();
        for record in in_scope(plan.view, scope, name)? {
            retire_for_good(plan, &record)?;
            saved.push(Saved::of(plan, &record, Status::Deprecated));
        }
        Ok(saved)
    })
}

/// Returns the notes that [`forget_scope`] would retire.
pub fn in_scope(view: &View, scope: Scope, name: Option<&str>) -> QueryResult<Vec<Record>> {
    let caller = &view.store.caller;
    let wanted = validate::audience(caller, scope, name)?;
    let mut selection = Selection {
        statuses: vec![Status::Active, Status::Expired, Status::Candidate],
        ..view.selection(Reach::Widest)?
    };
    let same_scope = view.snapshot.audiences(|other| {
        caller.may_change(other)
            && Audience { agent: wanted.agent.clone(), ..other.clone() }.is_same(&wanted)
    })?;
    selection.audiences.retain(|key| same_scope.contains(key));
    let records = view.snapshot.newest(&selection, usize::MAX)?;
    if scope == Scope::Project && !records.is_empty() {
        check_one_project(&records, wanted.name.as_deref().unwrap_or_default())?;
    }
    Ok(records)
}
