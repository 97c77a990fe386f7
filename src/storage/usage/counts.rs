//! Counts what notes did at tool calls.

use serde::Serialize;

use super::{Use, all};
use crate::storage::store::Store;

/// How often notes helped at a tool call, as far back as the record of use goes.
#[derive(Clone, Copy, Debug, Default, Serialize, schemars::JsonSchema)]
#[non_exhaustive]
pub struct ActionCounts {
    /// How many times a file, a command or an error brought a note.
    pub given_at_actions: usize,
    /// How many calls a guard stopped.
    pub calls_stopped: usize,
    /// How many errors in a command's output were answered with a note.
    pub failures_answered: usize,
}

impl ActionCounts {
    /// Adds up the counts for all notes in these uses.
    pub(crate) fn of_uses<'a>(uses: impl IntoIterator<Item = &'a Use>) -> Self {
        let mut counts = Self::default();
        for used in uses {
            counts.given_at_actions += used.at_action.len();
            counts.calls_stopped += usize::from(!used.stopped.is_empty());
            counts.failures_answered += usize::from(!used.answered.is_empty());
        }
        counts
    }

    /// Adds up the counts for the note with this id.
    pub(crate) fn of_note(store: &Store, id: &str) -> Self {
        let mut uses = all(store);
        for used in &mut uses {
            for ids in [&mut used.at_action, &mut used.stopped, &mut used.answered] {
                ids.retain(|other| other == id);
            }
        }
        Self::of_uses(&uses)
    }
}
