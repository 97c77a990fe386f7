//! Searching and reading notes.

use std::path::Path;

use super::Memory;
use crate::{
    base::error::Result,
    domain::{
        note::Status,
        scope::{Reach, Rights},
    },
    services::recall::{self, Context, Passage, Reading, Results, Search},
    storage::usage::Use,
};

/// How many of the results of an agent's search count as used.
const USED_HITS: usize = 3;

impl Memory {
    /// The instructions that tell an agent how to use the memory.
    pub(crate) fn protocol() -> String {
        recall::whole_protocol()
    }

    /// Finds the best matches, or the newest notes if there is no query. A person who has named no
    /// scope searches them all.
    pub fn search(&self, search: &Search) -> Result<Results> {
        let found = recall::search(&self.store, search, self.store.settings.recall_limit)?;
        // An agent seldom reads a short note again once a search has shown it.
        if !self.store.caller.is_person() && !search.query.trim().is_empty() {
            let shown: String = found.results.iter().map(|hit| hit.excerpt.as_str()).collect();
            let best = found.results.iter().take(USED_HITS).map(|hit| hit.note.id.clone());
            Use::of_text(&shown, best.collect()).record(&self.store);
        }
        Ok(found)
    }

    /// Finds notes as [`search`](Self::search) does, with no limit unless one is given.
    pub fn list(&self, search: &Search) -> Result<Results> {
        if search.include_candidates || search.statuses.contains(&Status::Candidate) {
            self.follow_sources();
        }
        recall::search(&self.store, search, usize::MAX)
    }

    /// Returns the text to give an agent: the best matches in the caller's own scopes or, if there
    /// is no query and no [`activity`](Search::activity), the brief.
    pub fn context(&self, search: &Search) -> Result<Context> {
        let context = recall::context(&self.store, search, Reach::Own)?;
        self.count_use(search, &context);
        Ok(context)
    }

    /// Returns the same as [`context`](Self::context), but a query covers what
    /// [`search`](Self::search) does.
    pub fn recall(&self, search: &Search) -> Result<Context> {
        let context = recall::context(&self.store, search, Reach::Widest)?;
        self.count_use(search, &context);
        Ok(context)
    }

    /// Reads one whole note, and counts that as a use of it.
    pub fn show(&self, name: &str) -> Result<Reading> {
        let reading = recall::show(&self.store, name)?;
        let given_to_agent = if self.store.caller.is_person() { "" } else { &reading.body };
        Use::of_text(given_to_agent, vec![reading.note.id.clone()]).record(&self.store);
        Ok(reading)
    }

    /// Reads one whole note without counting that as a use of it.
    pub(crate) fn show_untracked(&self, name: &str) -> Result<Reading> {
        recall::show(&self.store, name)
    }

    /// Reads a note's text from byte `offset` on, or only the `section` under one heading, in a
    /// piece that fits a prompt. Unlike [`show`](Self::show), it takes an alias too, and refuses a
    /// note whose status is in doubt.
    pub fn passage(&self, name: &str, section: Option<&str>, offset: usize) -> Result<Passage> {
        recall::passage(&self.store, name, section, offset)
    }

    /// Keeps the brief as one managed block in an instruction file, and returns how many notes it
    /// holds. In a repository that is only the project's, unless `all_scopes` or the search names a
    /// scope.
    pub fn export_context(&self, search: &Search, file: &Path, all_scopes: bool) -> Result<usize> {
        self.store.caller.require(Rights::All)?;
        recall::export_context(&self.vault_only(), search, file, all_scopes)
    }

    /// Records that the notes of `context` were used, unless it is the brief.
    fn count_use(&self, search: &Search, context: &Context) {
        let mut ids = Vec::new();
        if !search.query.trim().is_empty() || !search.activity.is_empty() {
            ids.extend(context.results.iter().map(|hit| hit.note.id.clone()));
        }
        Use::of_text(&context.text, ids).record(&self.store);
    }
}
