//! Recall for hooks, which give what nobody asked for and so must mostly stay quiet.

use std::ops::Range;

use super::{
    Found,
    block::Block,
    context::{Style, brief, entry},
    on_day,
    render::{self, Heading},
};
use crate::{
    index::{Record, Selection},
    note::Status,
    scope::Reach,
    store::{Attempt, View},
};

pub struct HookBrief {
    pub text: String,
    /// The notes in it, and which of their sections.
    pub given: Vec<(Record, Range<i64>)>,
    /// How many notes did not fit.
    pub left_out: usize,
    pub waiting: usize,
}

/// What a hook may give: the caller's own confirmed notes, without summaries and reference.
pub fn memories(view: &View) -> Attempt<Selection> {
    Ok(Selection {
        statuses: vec![Status::Active],
        only_memories: true,
        without_sessions: true,
        ..view.selection(Reach::Own)?
    })
}

/// Whether a note is in force for this caller.
pub fn is_memory(view: &View, record: &Record) -> bool {
    let note = &record.note;
    let has_expired = || {
        note.expires.is_some()
            && on_day(note.clone(), view.store.clock.today()).status == Status::Expired
    };
    note.status == Status::Active
        && note.retires.is_empty()
        && !has_expired()
        && view.store.caller.sees(&note.audience(), Reach::Own)
}

pub fn hook_brief(view: &View, budget: usize) -> Attempt<HookBrief> {
    let (found, total, waiting) =
        brief(view, &Selection { without_sessions: false, ..memories(view)? }, usize::MAX, budget)?;
    let style = Style { budget, is_brief: true, heading: Heading::Hook, today: view.today()? };
    let entries =
        found.iter().map(|found| entry(view, found, &style)).collect::<Attempt<Vec<_>>>()?;
    let Block { text, given } = Block::fit(&entries, total, waiting, budget);
    let given = found
        .into_iter()
        .zip(given)
        .filter_map(|(found, sections)| Some((found.record, sections?)));
    let given: Vec<_> = given.collect();
    Ok(HookBrief { text, left_out: total - given.len(), given, waiting })
}

/// One note as a prompt's hook gives it, and which of its sections that is.
pub fn hook_entry(view: &View, found: &Found, budget: usize) -> Attempt<(String, Range<i64>)> {
    let entry = entry(
        view,
        found,
        &Style { budget, is_brief: false, heading: Heading::Hook, today: view.today()? },
    )?;
    Ok((entry.short, entry.sections))
}

/// One line for a note that may or may not bear on the prompt.
pub fn hook_pointer(view: &View, found: &Found) -> Attempt<String> {
    Ok(render::suggestion(&found.record.note, &view.snapshot.section(found.record.key)?.1))
}
