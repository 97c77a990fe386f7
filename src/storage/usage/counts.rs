//! Counts what notes did at prompts and at tool calls.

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
        Help::of_note(store, id).actions
    }
}

/// How often notes helped, and how often they should have.
#[derive(Clone, Copy, Debug, Default, Serialize, schemars::JsonSchema)]
#[non_exhaustive]
pub struct Help {
    /// How many times a prompt brought a note.
    pub given_at_prompts: usize,
    /// How many times a person had to teach what a note already said.
    pub repeats: usize,
    /// How often notes helped at a tool call.
    #[serde(flatten)]
    pub actions: ActionCounts,
}

impl Help {
    /// Adds up the counts for all notes in these uses.
    pub(crate) fn of_uses(uses: &[&Use]) -> Self {
        Self {
            given_at_prompts: uses.iter().map(|used| used.at_prompt.len()).sum(),
            repeats: uses.iter().map(|used| used.repeated.len()).sum(),
            actions: ActionCounts::of_uses(uses.iter().copied()),
        }
    }

    /// Adds up the counts for the note with this id.
    pub(crate) fn of_note(store: &Store, id: &str) -> Self {
        let mut uses = all(store);
        for used in &mut uses {
            let Use { at_prompt, at_action, stopped, answered, repeated, .. } = used;
            for ids in [at_prompt, at_action, stopped, answered, repeated] {
                ids.retain(|other| other == id);
            }
        }
        Self::of_uses(&Vec::from_iter(&uses))
    }
}
