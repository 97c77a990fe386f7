//! Fits rendered notes into a budget.
//!
//! Invariant: the block is never larger than the budget, cuts fall between notes, and it says how
//! many were left out.

use std::ops::Range;

use crate::base::text::counted;

pub const TITLE: &str = "# Shared memory context\n";
/// The instructions that go before the first block of a conversation.
pub const PROTOCOL: &str = include_str!("../../../adapters/protocol.md");
/// The rest of the instructions, which the skill and `mam protocol` give as well.
pub const MORE_PROTOCOL: &str = include_str!("../../../adapters/protocol-more.md");
const NOTHING: &str = "No relevant confirmed shared memories were found.\n";
/// What ends the line about waiting candidates for a reader that has a shell.
const HOW_TO_LIST: &str = " (`mam list --status candidate`)";
/// When notes are left out, this share of the budget is kept for their titles.
const POINTER_SHARE: usize = 8;

/// All of the instructions, without the last line of [`PROTOCOL`], which points to the rest.
pub fn whole_protocol() -> String {
    let start = PROTOCOL.trim_end().rsplit_once("\n\n").map_or(PROTOCOL, |(start, _)| start);
    format!("{start}\n{}", MORE_PROTOCOL.trim_end())
}

/// One note, rendered in each of the sizes that a block may choose from.
pub struct RenderedNote {
    /// The note, or the part of a long one that matters most.
    pub short: String,
    /// Which of the note's sections that is.
    pub sections: Range<i64>,
    /// The whole of a long note, given if there is room when all else is in.
    pub longer: Option<(String, Range<i64>)>,
    /// One line that names the note.
    pub pointer: String,
}

/// The text for a prompt.
pub struct Block {
    pub text: String,
    /// For each entry, the sections that are in the text, if any are.
    pub given: Vec<Option<Range<i64>>>,
}

impl Block {
    /// Fits `entries`, which are the first of `total` notes, most important first. `waiting`
    /// candidates exist. `to_come` tells of the notes that triggers will bring, and follows the
    /// notes that are given.
    pub fn fit(
        entries: &[RenderedNote],
        total: usize,
        waiting: usize,
        to_come: &str,
        budget: usize,
    ) -> Self {
        let waiting = waiting_line(waiting);
        let room = budget.saturating_sub(TITLE.len() + waiting.len() + to_come.len());
        let needed: usize = entries.iter().map(|entry| entry.short.len()).sum();
        let mut block = Self { text: TITLE.to_owned(), given: vec![None; entries.len()] };

        if total == 0 && to_come.is_empty() {
            block.text.push_str(NOTHING);
        } else if total == entries.len() && needed <= room {
            block.add_all(entries, room - needed);
            block.text.push_str(to_come);
        } else {
            let room = room.saturating_sub(left_out_line(total).len());
            let room = block.add_those_that_fit(entries, room, budget / POINTER_SHARE);
            block.text.push_str(to_come);
            block.text.push_str(&left_out_line(total - block.given.iter().flatten().count()));
            block.add_pointers(entries, room);
        }
        if block.text.len() + waiting.len() <= budget {
            block.text.push_str(&waiting);
        }
        block
    }

    /// Adds every entry, and uses the `spare` bytes to give long notes whole.
    fn add_all(&mut self, entries: &[RenderedNote], mut spare: usize) {
        for (entry, given) in entries.iter().zip(&mut self.given) {
            let (text, sections) = match &entry.longer {
                Some((text, sections)) if text.len() <= entry.short.len() + spare => {
                    (text, sections)
                }
                _ => (&entry.short, &entry.sections),
            };
            spare = spare + entry.short.len() - text.len();
            self.text.push_str(text);
            *given = Some(sections.clone());
        }
    }

    /// Adds each entry that leaves `for_pointers` bytes of `room`, and returns the room that is left.
    fn add_those_that_fit(
        &mut self,
        entries: &[RenderedNote],
        mut room: usize,
        for_pointers: usize,
    ) -> usize {
        for (position, entry) in entries.iter().enumerate() {
            // The most important note may use the pointers' share too.
            let kept = if position == 0 { 0 } else { for_pointers };
            if entry.short.len() + kept <= room {
                room -= entry.short.len();
                self.text.push_str(&entry.short);
                self.given[position] = Some(entry.sections.clone());
            }
        }
        room
    }

    /// Names the entries that were left out, for as long as there is room.
    fn add_pointers(&mut self, entries: &[RenderedNote], mut room: usize) {
        for (entry, given) in entries.iter().zip(&self.given) {
            if given.is_some() {
                continue;
            }
            if entry.pointer.len() > room {
                break;
            }
            room -= entry.pointer.len();
            self.text.push_str(&entry.pointer);
        }
    }
}

fn waiting_line(count: usize) -> String {
    if count == 0 {
        return String::new();
    }
    let candidates = counted(count, "candidate");
    format!("\nWaiting for review: {candidates}{HOW_TO_LIST}.\n")
}

/// The text of a block for a reader that has no shell, whose last line then names no command.
pub fn without_command_line_advice(text: String) -> String {
    match text.strip_suffix(&format!("{HOW_TO_LIST}.\n")) {
        Some(start) => format!("{start}.\n"),
        None => text,
    }
}

fn left_out_line(count: usize) -> String {
    format!("\nLeft out: {}; use `mam show ID` or `mam search`.\n", counted(count, "more note"))
}
