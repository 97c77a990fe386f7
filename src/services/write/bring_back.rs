//! Puts a note that was replaced or has expired in force again.

use super::{
    Saved, change_each, decide::check_confirmable, forget::forget_note, lifecycle::activate,
};
use crate::{
    base::error::Result,
    domain::note::Status,
    storage::{
        index::Record,
        store::{Plan, QueryResult, Store, View},
    },
};

/// Activates the note, and takes off a date that has passed. The note that stands in its place is
/// forgotten, so any others that were merged into that come back too.
pub fn bring_back(store: &Store, name: &str) -> Result<Vec<Saved>> {
    store.require_consent()?;
    change_each(store, "confirm", &[name], |plan, record| {
        let versions = later_versions(plan.view, record)?;
        if let Some(latest) = versions.last().filter(|it| it.own_status == Status::Active) {
            store.check_rights(latest)?;
            forget_note(plan, latest)?;
            plan.notice(format!("{}, which had replaced it, is forgotten", latest.note.id));
            bring_back_merged(plan, record, &versions)?;
        } else {
            check_confirmable(plan.view, record)?;
        }
        if record.note.has_expired(store.clock.today()) {
            plan.set_keys(record, &[("expires", None)])?;
        }
        let status = activate(plan, record, Some(plan.now()), &[])?;
        plan.touch(record)?;
        Ok(status)
    })
}

/// Lists the note that replaced this one, the note that replaced that, and so on.
fn later_versions(view: &View, record: &Record) -> QueryResult<Vec<Record>> {
    let mut versions: Vec<Record> = Vec::new();
    loop {
        let last = versions.last().unwrap_or(record);
        match view.next_version(last)? {
            Some(next) if !is_among(&next, record, &versions) => versions.push(next),
            _ => return Ok(versions),
        }
    }
}

/// Activates the other notes that the later versions of `record` had replaced.
fn bring_back_merged(plan: &mut Plan, record: &Record, versions: &[Record]) -> QueryResult<()> {
    for version in versions {
        for (other, _) in plan.view.snapshot.replaced_by(&version.note)? {
            if other.own_status == Status::Superseded && !is_among(&other, record, versions) {
                plan.view.store.check_rights(&other)?;
                activate(plan, &other, Some(plan.now()), &[])?;
            }
        }
    }
    Ok(())
}

fn is_among(note: &Record, first: &Record, later: &[Record]) -> bool {
    note.key == first.key || later.iter().any(|version| version.key == note.key)
}
