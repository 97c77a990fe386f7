//! The public API: one method for each thing that a user can do.

mod meaning;
mod passage;
pub(crate) mod rehearsal;
mod serving;
#[cfg(test)]
mod tests;
mod transfer;
mod trust;
mod upkeep;

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use crate::{
    base::{clock::Clock, error::Result},
    config::settings::Settings,
    domain::{
        note::Problem,
        scope::{Caller, Reach, Rights},
    },
    machine::{health, watch},
    services::{conversation, recall, tidy::refine, write},
    storage::{store::Store, usage::Use},
};
// What the methods take and return, which is all that a door sees of the layers below.
pub use crate::{
    machine::health::Overview,
    semantic::vectors::ModelStatus,
    services::{
        conversation::{Decision, Explanation, Fate, HookRun, Preview, RecentConversation},
        recall::{
            Activity, Cited, Context, Hit, Link, Links, Mode, NoteName, Parts, Passage, Reading,
            Results, Search,
        },
        review::{Conflict, ConflictKind, Queue, QueueItem, Replaced, Waiting},
        tidy::{
            Applied, Compression, Forecast, HookTimes, Item, ItemKind, NoteUse, Skill, Stats,
            TidyPlan, Tier, Topic, UnmatchedGlob,
        },
        transfer::{
            BackedUp, Clash, Exported, Format, Import, Imported, ImportedNote, Restore, Restored,
            SyncState, Synced, Syncing,
        },
        write::{
            Confirmation, Draft, Edit, FileChange, Flag, Inherited, Lifted, Operation, OutsideEdit,
            Past, ProjectCount, Purged, Related, Revision, Saved, Summary, Verdict,
        },
    },
    storage::{store::Event, usage::ActionCounts, vault::Language},
};
pub(crate) use crate::{
    semantic::encoder::{self, Origin},
    services::{
        conversation::{HostEvent, Occasion, Reply, Turn},
        recall::PROTOCOL,
        transfer::discover,
    },
    storage::vault::{Vault, changed, is_markdown},
};

/// How many of the results of an agent's search count as used.
const USED_HITS: usize = 3;

/// One caller's access to one vault.
///
/// It keeps nothing between calls, so each sees every edit that finished before it began. It never
/// prints and never reads the environment. Wherever a method takes a note's name, that is its id,
/// the id's unique ending, its path or a wikilink. A method that takes several changes all or none.
pub struct Memory {
    store: Store,
}

impl Memory {
    /// Touches nothing yet. The first call creates the vault if it has never existed.
    pub fn new(settings: Settings, caller: Caller, clock: Clock) -> Self {
        Self { store: Store::new(settings, caller, clock) }
    }

    /// Tells `observer` of progress and of anything else that the user should know.
    #[must_use]
    pub fn with_observer(mut self, observer: impl Fn(Event<'_>) + Send + Sync + 'static) -> Self {
        self.store.observer = Box::new(observer);
        self
    }

    /// States that a person has agreed to what follows, as `confirm_by: human` requires.
    #[must_use]
    pub fn with_human_consent(mut self) -> Self {
        self.store.has_consent = true;
        self
    }

    /// The settings in use.
    pub fn settings(&self) -> &Settings {
        &self.store.settings
    }

    /// Creates what the vault lacks, adds the template once, and returns the number of notes.
    pub fn init(&self, language: Language) -> Result<usize> {
        self.store.caller.require(Rights::All)?;
        self.store.vault.init(language)?;
        Ok(self.status()?.documents)
    }

    /// Makes the index anew, embeds the notes that have no vector, and returns the number of notes.
    pub fn rebuild_index(&self) -> Result<usize> {
        self.store.rebuild_index()?;
        self.embed_everything();
        Ok(self.status()?.documents)
    }

    /// Where things are, who the caller is, and how many notes they can see.
    pub fn status(&self) -> Result<Overview> {
        health::overview(&self.store)
    }

    /// Everything that is wrong with the vault or the set-up, errors first.
    pub fn doctor(&self) -> Vec<Problem> {
        health::diagnose(&self.store)
    }

    /// The best matches, or the newest notes if there is no query. A person who has named no scope
    /// searches them all.
    pub fn search(&self, search: &Search) -> Result<Results> {
        recall::search(&self.store, search, self.store.settings.recall_limit).inspect(|found| {
            // An agent seldom reads a short note again once a search has shown it.
            if !self.store.caller.is_person() && !search.query.trim().is_empty() {
                let shown: String = found.results.iter().map(|hit| hit.excerpt.as_str()).collect();
                let best = found.results.iter().take(USED_HITS).map(|hit| hit.note.id.clone());
                Use::of_text(&shown, best.collect()).record(&self.store);
            }
        })
    }

    /// The same as [`search`](Self::search), with no limit unless one is given.
    pub fn list(&self, search: &Search) -> Result<Results> {
        recall::search(&self.store, search, usize::MAX)
    }

    /// The text to give an agent: the best matches in the caller's own scopes or, if there is no
    /// query and no [`activity`](Search::activity), the brief.
    pub fn context(&self, search: &Search) -> Result<Context> {
        recall::context(&self.store, search, Reach::Own)
            .inspect(|context| self.count_use(search, context))
    }

    /// The same as [`context`](Self::context), but a query covers what [`search`](Self::search)
    /// does.
    pub fn recall(&self, search: &Search) -> Result<Context> {
        recall::context(&self.store, search, Reach::Widest)
            .inspect(|context| self.count_use(search, context))
    }

    /// One whole note.
    pub fn show(&self, name: &str) -> Result<Reading> {
        recall::show(&self.store, name).inspect(|reading| {
            Use::of_text(
                if self.store.caller.is_person() { "" } else { &reading.body },
                vec![reading.note.id.clone()],
            )
            .record(&self.store)
        })
    }

    /// The same for a look on the way to something else, which does not count as use.
    pub(crate) fn show_untracked(&self, name: &str) -> Result<Reading> {
        recall::show(&self.store, name)
    }

    /// Saves a candidate, which no agent is given until it is confirmed. If its
    /// [`Verdict`](crate::Verdict) is that it is there already, or was rejected, nothing is written
    /// and that note is returned.
    pub fn propose(&self, draft: &Draft) -> Result<Saved> {
        write::propose(&self.store, draft)
            .map(|saved| refine(&self.store, saved))
            .inspect(|saved| self.embed_one(saved))
    }

    /// Proposes and confirms in one step.
    pub fn remember(&self, draft: &Draft) -> Result<Saved> {
        write::remember(&self.store, draft).inspect(|saved| self.embed_one(saved))
    }

    /// Makes notes active, files them, and retires the notes that they supersede.
    pub fn confirm(&self, names: &[impl AsRef<str>]) -> Result<Vec<Saved>> {
        self.confirm_with(names, &Confirmation::default())
    }

    /// The path of this conversation's newest candidate or, if no conversation is known, of the
    /// only candidate in the caller's scopes.
    pub fn last_candidate(&self) -> Result<String> {
        write::last_candidate(&self.store)
    }

    /// Turns candidates down, and moves them to `inbox/rejected`.
    pub fn reject(&self, names: &[impl AsRef<str>]) -> Result<Vec<Saved>> {
        write::reject(&self.store, &strings(names))
    }

    /// Stops notes from being recalled. Their files stay, and confirming brings them back.
    pub fn forget(&self, names: &[impl AsRef<str>]) -> Result<Vec<Saved>> {
        write::forget(&self.store, &strings(names))
    }

    /// Puts notes at the head of the brief, or takes them off it.
    pub fn pin(&self, names: &[impl AsRef<str>], pinned: bool) -> Result<Vec<Saved>> {
        write::pin(&self.store, &strings(names), pinned)
    }

    /// Changes the text or the keys of notes.
    pub fn edit(&self, names: &[impl AsRef<str>], edit: &Edit) -> Result<Vec<Saved>> {
        write::edit(&self.store, &strings(names), edit).inspect(|saved| self.embed(saved))
    }

    /// Passes a note's file to `editor` and saves what comes back, unless the note has changed
    /// meanwhile. No lock is held while `editor` runs.
    pub fn edit_file(
        &self,
        name: &str,
        editor: impl FnOnce(&[u8]) -> Result<Vec<u8>>,
    ) -> Result<Saved> {
        write::edit_file(&self.store, name, editor).inspect(|saved| self.embed_one(saved))
    }

    /// Saves a session summary for the caller's project. It is active at once.
    pub fn save_summary(&self, summary: &Summary) -> Result<Saved> {
        write::save_summary(&self.store, summary).inspect(|saved| self.embed_one(saved))
    }

    /// Leaves a summary as a receipt for [`recover`](Self::recover), and returns the receipt's
    /// path. A blank summary saves nothing.
    pub fn save_receipt(&self, summary: &Summary) -> Result<Option<PathBuf>> {
        write::save_receipt(&self.store, summary)
    }

    /// Finishes an interrupted change, files the notes that were decided in Obsidian, and turns
    /// each receipt into a session summary. Returns the number of receipts.
    pub fn recover(&self) -> Result<usize> {
        write::file_decided(&self.store)?;
        write::recover_receipts(&self.store)
    }

    /// The projects that have notes.
    pub fn projects(&self) -> Result<Vec<ProjectCount>> {
        write::projects(&self.store)
    }

    /// Joins the caller's checkout with the project that has this name or origin or, with none
    /// given, with those that [`doctor`](Self::doctor) takes for the same project.
    pub fn link_project(&self, other: Option<&str>) -> Result<Vec<Saved>> {
        write::link_project(&self.store, other)
    }

    /// Gives the project that has this name or origin a new name in all its notes.
    pub fn rename_project(&self, project: &str, new_name: &str) -> Result<Vec<Saved>> {
        write::rename_project(&self.store, project, new_name)
    }

    /// Keeps the brief as one managed block in an instruction file, and returns how many notes it
    /// holds. In a repository that is only the project's, unless `all_scopes` or the search names a
    /// scope.
    pub fn export_context(&self, search: &Search, file: &Path, all_scopes: bool) -> Result<usize> {
        self.store.caller.require(Rights::All)?;
        recall::export_context(&self.store, search, file, all_scopes)
    }

    /// Records that the notes of `context` were used, unless it is the brief.
    fn count_use(&self, search: &Search, context: &Context) {
        let mut ids = Vec::new();
        if !search.query.trim().is_empty() || !search.activity.is_empty() {
            ids.extend(context.results.iter().map(|hit| hit.note.id.clone()));
        }
        Use::of_text(&context.text, ids).record(&self.store);
    }

    /// Remembers what a hook gave, once the host has it.
    pub(crate) fn delivered(&self, reply: Reply, took: Duration) {
        reply.delivered(&self.store, took);
    }

    /// The same memory for a hook, which waits for no other process.
    pub(crate) fn with_hook_timeouts(mut self) -> Self {
        self.store.use_hook_timeouts();
        self
    }

    /// Whether the answer to this turn will hold the brief.
    pub(crate) fn gives_brief(&self, turn: &Turn) -> bool {
        conversation::gives_brief(&self.store, turn)
    }

    pub(crate) fn answer(&self, turn: &Turn) -> Result<Reply> {
        conversation::answer(&self.store, turn)
    }

    /// Keeps the index current until another process stops it. That process waits until the file
    /// that is returned is closed.
    pub(crate) fn watch(
        mut self,
        server: Option<&watch::Serving>,
        tell: &dyn Fn(watch::Sign),
    ) -> Result<std::fs::File> {
        self.store.index.asks_watcher = false;
        watch::run(&self.store, server, tell)
    }

    pub(crate) fn stop_watcher(&self) -> Result<Option<u32>> {
        watch::stop(&self.store)
    }

    pub(crate) fn take_summary_file(&self, path: &Path) -> Result<()> {
        conversation::take_summary_file(&self.store, path)
    }

    pub(crate) fn notes_to_adopt(&self) -> usize {
        self.store.vault.notes_to_adopt()
    }

    pub(crate) fn purge_state(&self) -> Result<()> {
        self.stop_watcher()?;
        self.store.purge_state()
    }

    pub(crate) fn require_consent(&self) -> Result<()> {
        self.store.require_consent()
    }
}

impl std::fmt::Debug for Memory {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter
            .debug_struct("Memory")
            .field("settings", &self.store.settings)
            .field("caller", &self.store.caller)
            .finish_non_exhaustive()
    }
}

fn strings(names: &[impl AsRef<str>]) -> Vec<&str> {
    names.iter().map(AsRef::as_ref).collect()
}
