//! The summaries with which one conversation hands its work over to the next.

use super::{brief::project_audiences, render};
use crate::{
    domain::note::NoteType,
    storage::{
        index::{Record, Selection},
        store::{QueryResult, View},
    },
};

/// A summary is recent if it is among so many of the latest, and so many days older than the
/// newest at most.
const MOST_RECENT: usize = 5;
const RECENT_DAYS: f64 = 7.0;
const OTHERS_LINE: &str = "\nOther recent work here (`mam show ID` if the task is about it):\n";

/// Selects the summaries of the selection's projects.
fn summaries(view: &View, selection: &Selection) -> QueryResult<Option<Selection>> {
    let audiences = project_audiences(view, selection)?;
    let is_for_other_type = selection.note_type.is_some_and(|it| it != NoteType::Session);
    if audiences.is_empty() || selection.without_sessions || is_for_other_type {
        return Ok(None);
    }
    let note_type = Some(NoteType::Session);
    Ok(Some(Selection { audiences, note_type, ..selection.clone() }))
}

/// The project's latest summary on the caller's branch, else its latest on any.
pub fn latest(view: &View, selection: &Selection) -> QueryResult<Option<Record>> {
    let Some(summaries) = summaries(view, selection)? else { return Ok(None) };
    let on_branch =
        Selection { branch: view.store.caller.project.branch.clone(), ..summaries.clone() };
    match view.snapshot.newest(&on_branch, 1)?.pop() {
        None if on_branch.branch.is_some() => Ok(view.snapshot.newest(&summaries, 1)?.pop()),
        found => Ok(found),
    }
}

/// The project's recent summaries, newest first. A digest of several is none of them.
pub fn recent(view: &View, selection: &Selection) -> QueryResult<Vec<Record>> {
    let Some(summaries) = summaries(view, selection)? else { return Ok(Vec::new()) };
    let mut records = view.snapshot.newest(&summaries, MOST_RECENT)?;
    records.retain(|record| record.note.derived_from.is_empty());
    if let Some(newest) = records.first().map(|record| record.note.updated) {
        records.retain(|record| newest.days_since(record.note.updated) <= RECENT_DAYS);
    }
    Ok(records)
}

/// Names the recent summaries other than the [`latest`], within `room` bytes.
pub fn other_work(view: &View, selection: &Selection, room: usize) -> QueryResult<String> {
    let given = latest(view, selection)?.map(|record| record.key);
    let mut lines = String::new();
    for record in recent(view, selection)?.iter().filter(|record| Some(record.key) != given) {
        let line = render::summary_pointer(
            &record.note,
            &view.snapshot.section(record.key)?.1,
            view.store.clock,
        );
        if OTHERS_LINE.len() + lines.len() + line.len() <= room {
            lines += &line;
        }
    }
    Ok(if lines.is_empty() { lines } else { format!("{OTHERS_LINE}{lines}") })
}
