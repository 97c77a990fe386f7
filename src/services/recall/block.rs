//! Fits rendered notes into a budget.
//!
//! Invariant: the block is never larger than the budget, cuts fall between notes, and it says how
//! many were left out.

use std::ops::Range;

use crate::base::text::counted;

pub const TITLE: &str = "# Shared memory context\n";
/// The instructions that go before the first block of a conversation.
pub const PROTOCOL: &str = include_str!("../../../adapters/protocol.md");
const NOTHING: &str = "No relevant confirmed shared memories were found.\n";
/// When notes are left out, this share of the budget is kept for their titles.
const POINTER_SHARE: usize = 8;

pub struct Entry {
    pub short: String,
    /// Which of the note's sections that is.
    pub sections: Range<i64>,
    /// The whole of a long note, given if there is room when all else is in.
    pub longer: Option<(String, Range<i64>)>,
    /// One line that names the note.
    pub pointer: String,
}

pub struct Block {
    pub text: String,
    /// For each entry, the sections that are in the text, if any are.
    pub given: Vec<Option<Range<i64>>>,
}

impl Block {
    /// `entries` are the first of `total` notes, most important first; `waiting` candidates exist.
    /// `to_come` tells of the notes that triggers will bring, and follows the notes that are given.
    pub fn fit(
        entries: &[Entry],
        total: usize,
        waiting: usize,
        to_come: &str,
        budget: usize,
    ) -> Self {
        let waiting = match waiting {
            0 => String::new(),
            _ => format!(
                "\nWaiting for review: {} (`mam list --status candidate`).\n",
                counted(waiting, "candidate")
            ),
        };
        let left_out = |count: usize| {
            format!(
                "\nLeft out: {}; use `mam show ID` or `mam search`.\n",
                counted(count, "more note")
            )
        };
        let room = budget.saturating_sub(TITLE.len() + waiting.len() + to_come.len());
        let needed: usize = entries.iter().map(|entry| entry.short.len()).sum();
        let mut text = TITLE.to_owned();
        let mut given = vec![None; entries.len()];

        if total == 0 && to_come.is_empty() {
            text.push_str(NOTHING);
        } else if total == entries.len() && needed <= room {
            let mut spare = room - needed;
            for (entry, given) in entries.iter().zip(&mut given) {
                let longer = entry
                    .longer
                    .as_ref()
                    .filter(|(longer, _)| longer.len() <= entry.short.len() + spare);
                let (chosen, sections) = longer
                    .map_or((&entry.short, &entry.sections), |(text, sections)| (text, sections));
                spare = spare + entry.short.len() - chosen.len();
                text.push_str(chosen);
                *given = Some(sections.clone());
            }
            text.push_str(to_come);
        } else {
            let mut room = room.saturating_sub(left_out(total).len());
            for (position, entry) in entries.iter().enumerate() {
                // The most important note may use the titles' share too.
                let kept = if position == 0 { 0 } else { budget / POINTER_SHARE };
                if entry.short.len() + kept <= room {
                    room -= entry.short.len();
                    text.push_str(&entry.short);
                    given[position] = Some(entry.sections.clone());
                }
            }
            text.push_str(to_come);
            text.push_str(&left_out(total - given.iter().flatten().count()));
            for (entry, _) in entries.iter().zip(&given).filter(|(_, sections)| sections.is_none())
            {
                let Some(rest) = room.checked_sub(entry.pointer.len()) else { break };
                room = rest;
                text.push_str(&entry.pointer);
            }
        }
        if text.len() + waiting.len() <= budget {
            text.push_str(&waiting);
        }
        Self { text, given }
    }
}
