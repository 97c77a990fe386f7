//! Fits rendered notes into a budget.
//!
//! Invariant: the block is never larger than the budget, cuts fall between notes, and it says how
//! many were left out.

use crate::text::counted;

pub const TITLE: &str = "# Shared memory context\n";
const NOTHING: &str = "No relevant confirmed shared memories were found.\n";
/// When notes are left out, this share of the budget is kept for their titles.
const POINTER_SHARE: usize = 8;

pub struct Entry {
    pub short: String,
    /// The whole of a long note, given if there is room when all else is in.
    pub longer: Option<String>,
    /// One line that names the note.
    pub pointer: String,
}

pub struct Block {
    pub text: String,
    /// For each entry, whether it is in the text.
    pub given: Vec<bool>,
}

impl Block {
    /// `entries` are the first of `total` notes, most important first; `waiting` candidates exist.
    pub fn fit(entries: &[Entry], total: usize, waiting: usize, budget: usize) -> Self {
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
        let room = budget.saturating_sub(TITLE.len() + waiting.len());
        let needed: usize = entries.iter().map(|entry| entry.short.len()).sum();
        let mut text = TITLE.to_owned();
        let mut given = vec![true; entries.len()];

        if total == 0 {
            text.push_str(NOTHING);
        } else if total == entries.len() && needed <= room {
            let mut spare = room - needed;
            for entry in entries {
                let longer = entry
                    .longer
                    .as_ref()
                    .filter(|longer| longer.len() <= entry.short.len() + spare);
                let chosen = longer.unwrap_or(&entry.short);
                spare = spare + entry.short.len() - chosen.len();
                text.push_str(chosen);
            }
        } else {
            let mut room = room.saturating_sub(left_out(total).len());
            for (position, entry) in entries.iter().enumerate() {
                // The most important note may use the titles' share too.
                let kept = if position == 0 { 0 } else { budget / POINTER_SHARE };
                given[position] = entry.short.len() + kept <= room;
                if given[position] {
                    room -= entry.short.len();
                    text.push_str(&entry.short);
                }
            }
            text.push_str(&left_out(total - given.iter().filter(|is_given| **is_given).count()));
            for (entry, _) in entries.iter().zip(&given).filter(|(_, is_given)| !**is_given) {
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
