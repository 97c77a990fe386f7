//! Recall for hooks, which give what nobody asked for and so must mostly stay quiet.

use std::ops::Range;

use super::{
    Found,
    block::Block,
    brief::{Shortlist, TriggeredNotes, beside_brief, project_audiences},
    entry::{Style, entries, entry, sections_within},
    hand_off,
    render::{self, Heading},
};
use crate::{
    base::text::counted,
    domain::{
        note::{Parsed, Status, StoredNote},
        scope::Reach,
    },
    storage::{
        index::{BriefTier, Record, Selection},
        store::{QueryResult, View},
    },
};

/// The titles of notes about commands may take this share of the budget, and whatever the other
/// notes leave of it.
const TITLES_SHARE: usize = 4;
const MOST_TITLES: usize = 100;
const BEFORE_COMMANDS: &str =
    "Those for a command come only after it has run, so read them first (`mam show ID`):\n";

/// The brief for the start of a conversation.
pub struct HookBrief {
    pub text: String,
    /// The notes in it, and which of their sections.
    pub given: Vec<(Record, Range<i64>)>,
    /// How many notes did not fit.
    pub left_out: usize,
    /// How many candidates wait for review.
    pub waiting: usize,
}

/// What a hook may give: the [`confirmed`] notes, but none whose rule has a new wording here.
pub fn memories(view: &View) -> QueryResult<Selection> {
    Ok(Selection { without: view.source_changes()?.withheld.clone(), ..confirmed(view)? })
}

/// What a brief may hold: the [`memories`] that the host has not loaded by itself.
pub fn memories_for_brief(view: &View) -> QueryResult<Selection> {
    let mut selection = memories(view)?;
    selection.without.extend(view.loaded_by_host()?);
    Ok(selection)
}

/// What a prompt may bring: the [`memories`], and the recent summaries of other conversations.
pub fn memories_for_prompt(view: &View) -> QueryResult<Selection> {
    let mut selection = memories(view)?;
    let session = &view.store.caller.session;
    let with_summaries = Selection { without_sessions: false, ..selection.clone() };
    for summary in hand_off::recent(view, &with_summaries)? {
        if session.is_none() || summary.note.source_session != *session {
            selection.but_sessions.push(summary.key);
        }
    }
    Ok(selection)
}

/// The caller's own confirmed notes, without summaries and reference. No source file is read.
pub fn confirmed(view: &View) -> QueryResult<Selection> {
    Ok(Selection {
        statuses: vec![Status::Active],
        only_memories: true,
        without_sessions: true,
        ..view.selection(Reach::Own)?
    })
}

/// The status that a note has today. Finding the time zone takes a millisecond, so that is done only
/// for a note that expires.
pub fn current_status(view: &View, note: &StoredNote) -> Status {
    if note.expires.is_some() { note.status_on(view.store.clock.today()) } else { note.status }
}

/// Whether a note is in force for this caller.
pub fn is_in_force(view: &View, note: &StoredNote) -> bool {
    current_status(view, note) == Status::Active
        && note.retires.is_empty()
        && view.store.caller.sees(&note.audience(), Reach::Own)
}

/// Writes the brief within `budget` bytes.
pub fn hook_brief(view: &View, budget: usize, triggered: TriggeredNotes) -> QueryResult<HookBrief> {
    let memories = memories_for_brief(view)?;
    let with_summaries = Selection { without_sessions: false, ..memories.clone() };
    let Shortlist { found, mut total, waiting } =
        Shortlist::for_brief(view, &with_summaries, usize::MAX, budget, triggered)?;
    let style = Style { budget, is_brief: true, heading: Heading::Hook, today: view.today()? };
    let entries = entries(view, &found, &style)?;
    let mut to_come = String::new();
    if triggered == TriggeredNotes::LeftOut {
        let count = view.snapshot.count_triggered(&memories)?;
        total -= count;
        let needed: usize = entries.iter().map(|entry| entry.short.len()).sum();
        let spare = budget.saturating_sub(needed + budget / TITLES_SHARE);
        to_come = notes_to_come(view, &memories, count, budget / TITLES_SHARE + spare / 2)?;
    }
    to_come += &beside_brief(view, &with_summaries, budget)?;
    let block = Block::fit(&entries, total, waiting, &to_come, budget);
    let mut given = Vec::new();
    for (found, sections) in found.into_iter().zip(block.given) {
        if let Some(sections) = sections {
            given.push((found.record, sections));
        }
    }
    Ok(HookBrief { text: block.text, left_out: total - given.len(), given, waiting })
}

/// A line that says that `count` notes will come when they apply, and the titles of those that are
/// about commands, within `room` bytes.
fn notes_to_come(
    view: &View,
    memories: &Selection,
    count: usize,
    room: usize,
) -> QueryResult<String> {
    let mut text = format!(
        "\n{} about files, commands or errors will come when they apply.\n",
        counted(count, "more note")
    );
    if count == 0 || text.len() > room {
        return Ok(String::new());
    }
    let project = project_audiences(view, memories)?;
    let mut titles = String::new();
    for note in view.snapshot.in_brief_order(
        memories,
        &project,
        MOST_TITLES,
        &[&[BriefTier::ForCommands]],
    )? {
        let line = render::pointer(&view.snapshot.record(note.key)?.note);
        if text.len() + BEFORE_COMMANDS.len() + titles.len() + line.len() <= room {
            titles += &line;
        }
    }
    if !titles.is_empty() {
        text += BEFORE_COMMANDS;
        text += &titles;
    }
    Ok(text)
}

/// One note as a tool call is given it, and which of its sections that is: all of them, or as many
/// from its start as fit in `room` bytes.
pub fn action_entry(view: &View, parsed: &Parsed, room: usize) -> (String, Range<i64>) {
    let Parsed { note, sections, .. } = parsed;
    let is_title_in_text = render::is_title_in_text(note, sections, sections.len());
    let heading = render::heading(note, Heading::Hook, is_title_in_text, view.store.clock)
        + &render::staleness(&view.stale_citations(note));
    // No more sections can fit than fit without the heading.
    for count in (1..=sections_within(sections, room)).rev() {
        let entry =
            render::entry(&heading, note, &sections[..count].concat(), count == sections.len());
        if entry.len() <= room {
            return (entry, 0..count as i64);
        }
    }
    let first = sections.first().map_or("", String::as_str);
    let room_for_text = room.saturating_sub(render::entry(&heading, note, "", false).len()) * 3 / 4;
    (render::entry(&heading, note, render::start_of(first, room_for_text), false), 0..1)
}

/// One note as a prompt's hook gives it, and which of its sections that is.
pub fn hook_entry(view: &View, found: &Found, budget: usize) -> QueryResult<(String, Range<i64>)> {
    let style = Style { budget, is_brief: false, heading: Heading::Hook, today: view.today()? };
    let entry = entry(view, found, &style)?;
    Ok((entry.short, entry.sections))
}

/// One line for a note that may or may not bear on the prompt.
pub fn hook_pointer(view: &View, found: &Found) -> QueryResult<String> {
    Ok(render::suggestion(&found.record.note, &view.snapshot.section(found.record.key)?.1))
}
