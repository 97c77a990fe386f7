//! Chooses how much of one note goes into a block.

use std::ops::Range;

use super::{
    Found,
    block::RenderedNote,
    render::{self, Heading},
};
use crate::{
    base::clock::Moment,
    domain::note::NoteType,
    storage::store::{QueryResult, View},
};

/// The least that a note takes in a block, which bounds how many are worth loading.
pub const SMALLEST_ENTRY: usize = 40;
/// A note is long if it would take more than the budget divided by this. The hand-off gets as much.
pub const NOTE_SHARE: usize = 3;

/// What sort of block the notes are written for.
pub struct Style {
    pub budget: usize,
    pub is_brief: bool,
    pub heading: Heading,
    pub today: Moment,
}

pub fn entries(view: &View, found: &[Found], style: &Style) -> QueryResult<Vec<RenderedNote>> {
    found.iter().map(|found| entry(view, found, style)).collect()
}

/// Renders a short note whole. Of a long one it renders the section that answers the query or, in
/// the brief, its start.
pub fn entry(view: &View, found: &Found, style: &Style) -> QueryResult<RenderedNote> {
    let mut note = found.record.note.clone();
    note.status = note.status_on(style.today);
    note.path = view.store.path_to_show(&note.path).to_owned();
    let all_sections = 0..found.record.sections;
    let first_sections = view.snapshot.sections(&found.record, 0, style.budget)?;
    let is_title_in_text =
        render::is_title_in_text(&note, &first_sections, found.record.sections as usize);
    let heading = render::heading(&note, style.heading, is_title_in_text, view.store.clock)
        + &render::staleness(&view.stale_citations(&note));

    let mut whole = None;
    if first_sections.len() as i64 == all_sections.end {
        whole = Some(render::entry(&heading, &note, &first_sections.concat(), true));
    }
    let part = |text: &str| render::entry(&heading, &note, text, false);
    let start_of =
        |text: &str, room: usize| part(render::start_of(text, room.saturating_sub(part("").len())));
    let best_section = || -> QueryResult<String> {
        Ok(view.snapshot.sections(&found.record, found.section, 0)?.concat())
    };
    let share = style.budget / NOTE_SHARE;
    let is_hand_off = style.is_brief && note.note_type == NoteType::Session;

    let (mut short, sections) = if let Some(text) = &whole
        && (text.len() <= share || (all_sections.end == 1 && !is_hand_off))
    {
        (text.clone(), all_sections.clone())
    } else if is_hand_off {
        (start_of(&first_sections.concat(), share), 0..1)
    } else if style.is_brief {
        let count = sections_within(&first_sections, share).max(1);
        (part(&first_sections[..count].concat()), 0..count as i64)
    } else {
        (part(&best_section()?), found.section..found.section + 1)
    };
    // Under a small budget even one section can be too much, and its start is better than nothing.
    if short.len() > style.budget * 3 / 4 && style.budget / 2 >= part("").len() + SMALLEST_ENTRY {
        short = start_of(&best_section()?, style.budget / 2);
    }
    let longer: Option<(String, Range<i64>)> = match whole {
        Some(text) if style.is_brief && text != short => Some((text, all_sections)),
        _ => None,
    };
    Ok(RenderedNote { short, sections, longer, pointer: render::pointer(&note) })
}

/// How many of the first sections fit in `room` bytes.
pub fn sections_within(sections: &[String], room: usize) -> usize {
    let mut bytes = 0;
    for (count, section) in sections.iter().enumerate() {
        bytes += section.len();
        if bytes > room {
            return count;
        }
    }
    sections.len()
}
