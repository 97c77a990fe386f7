//! Explaining what agents are given, and why.

use super::Memory;
use crate::{
    base::error::Result,
    services::{
        conversation::{self, ActionPreview, Explanation, Preview, RecentConversation},
        recall::{self, Activity},
    },
    storage::usage::Help,
};

impl Memory {
    /// Explains why an agent here is, or is not, given a note: for `prompt`, or else at the start.
    pub fn why(&self, name: &str, prompt: Option<&str>) -> Result<Explanation> {
        conversation::why(&self.store, name, prompt)
    }

    /// Explains why an agent here that does `activity` is, or is not, given a note or stopped by
    /// it.
    pub fn why_at(&self, name: &str, activity: &Activity) -> Result<Explanation> {
        conversation::why_at(&self.store, name, activity)
    }

    /// Lists the paths of the notes whose triggers match `activity`, the most specific first.
    pub(crate) fn paths_brought_by(&self, activity: &Activity) -> Result<Vec<String>> {
        let action = activity.action(&self.store);
        let matched =
            self.store.read(|view| recall::matched_notes(view, &action, recall::memories))?;
        Ok(matched.into_iter().map(|note| note.path).collect())
    }

    /// Shows what hooks would give a new conversation here, at its start and for `prompt`.
    pub fn preview(&self, prompt: &str) -> Result<Preview> {
        conversation::preview(&self.store, prompt)
    }

    /// Shows what an agent here that does `activity` would be told.
    pub(crate) fn preview_action(&self, activity: &Activity) -> Result<ActionPreview> {
        conversation::preview_action(&self.store, activity)
    }

    /// Returns the memory that a hook has in this caller's project.
    pub(crate) fn as_hook_in_project(&self) -> Self {
        let caller = conversation::workplace::hook_caller(&self.store);
        Self::new(self.settings().clone(), caller, self.store.clock)
    }

    /// Counts how often a note has helped.
    pub(crate) fn help_of(&self, name: &str) -> Result<Help> {
        let record = self.store.read(|view| view.find(name))?;
        Ok(Help::of_note(&self.store, &record.note.id))
    }

    /// Lists what hooks gave the latest conversations here, newest first.
    pub fn recent_conversations(&self) -> Result<Vec<RecentConversation>> {
        conversation::recent(&self.store)
    }
}
