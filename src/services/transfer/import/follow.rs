//! Keeps the queue in step with the files that notes follow: a new wording waits as a candidate for
//! as long as its file has it.

use super::{
    Format,
    known::KnownNotes,
    pipeline::CheckedRecord,
    plan::Planner,
    record::{SourcePlace, SourceRecord},
    rule_files::rule_record,
};
use crate::{
    base::error::Result,
    domain::scope::Rights,
    services::write::FOLLOW,
    storage::{
        index::Record,
        store::{Plan, QueryError, QueryResult, Store, Unproposed},
        vault::Change,
    },
};

/// The most candidates that a hook writes at a time. The next call goes on with the rest.
const MOST_IN_HOOK: usize = 20;

/// Proposes each new wording that the caller's files have, and removes the candidates whose wording
/// has left them again. It does nothing for a caller who may not change shared notes.
pub fn follow(store: &Store) -> Result<()> {
    if store.caller.rights < Rights::All || store.caller.owner().is_some() {
        return Ok(());
    }
    if !store.read(|view| Ok(view.source_changes()?.needs_writing()))? {
        return Ok(());
    }
    let most = if store.is_in_hook() { MOST_IN_HOOK } else { usize::MAX };
    store.write(FOLLOW, |plan| {
        let view = plan.view;
        let changes = view.source_changes()?;
        let mut lapsed = changes.lapsed.clone();
        lapsed.sort_unstable();
        lapsed.dedup();
        for key in lapsed.into_iter().take(most) {
            remove_candidate(plan, &view.snapshot.record(key)?)?;
        }
        let mut planner = Planner::new(view, KnownNotes::default());
        for wording in changes.unproposed.iter().take(most) {
            match propose(&mut planner, wording) {
                Ok(change) => plan.add(change),
                Err(QueryError::Refused(error)) => plan.notice(format!(
                    "the new wording of {} in {} cannot be a note: {error}",
                    wording.old.note.id,
                    wording.file.path.display()
                )),
                Err(failure) => return Err(failure),
            }
        }
        Ok(())
    })
}

/// Plans to remove a candidate that nobody asked for. The history keeps its bytes.
fn remove_candidate(plan: &mut Plan, candidate: &Record) -> Result<()> {
    let bytes = plan.bytes(candidate)?;
    plan.add(Change::remove(candidate.note.note_path(), bytes));
    Ok(())
}

/// Makes the candidate that an import of the file would make for one new wording.
fn propose(planner: &mut Planner, wording: &Unproposed) -> QueryResult<Change> {
    let Unproposed { old, file, rules, position } = wording;
    let from = old.note.provenance.clone().unwrap_or_default();
    let format = from.origin.split('/').next().and_then(|name| name.parse().ok());
    let template = SourceRecord { author: old.note.proposed_by.clone(), ..SourceRecord::default() };
    let checked = CheckedRecord::new(
        format.unwrap_or(Format::Markdown),
        &SourcePlace::file(&file.path),
        rule_record(file, rules, *position, &template),
        old.note.audience(),
        from.file.unwrap_or_default(),
    )?;
    Ok(planner.plan_replacement(&checked, std::slice::from_ref(old))?.into_change())
}
