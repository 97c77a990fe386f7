//! The public API: one method for each thing that a user can do, and a file for each group of them.

mod hook;
mod maintenance;
mod model;
mod projects;
mod reading;
mod reasons;
pub(crate) mod rehearsal;

mod review;
mod serving;
mod summaries;
mod team;
#[cfg(test)]
mod tests;
mod tidy;
mod transfer;
mod watcher;
mod writing;

pub(crate) use self::hook::{HookArguments, HookCall};
use crate::{
    base::{clock::Clock, error::Result},
    config::settings::Settings,
    domain::scope::Caller,
    storage::store::Store,
};
pub(crate) use crate::{
    semantic::encoder::Origin,
    services::{
        review::ShownNote,
        transfer::OpenProject,
        write::{NextStep, TypedFile},
    },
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
        review::{
            Checked, Concerned, Conflict, ConflictKind, Queue, QueueItem, Replaced, ReviewAction,
            ReviewChoice, Waiting, Warning, WarningKind,
        },
        tidy::{
            Applied, Compression, Forecast, HookTimes, Item, ItemKind, NoteUse, Skill, Stats,
            TidyPlan, Tier, Topic, UnmatchedGlob, Week,
        },
        transfer::{
            BackedUp, Clash, Exported, Format, Import, Imported, ImportedNote, Restore, Restored,
            SyncState, Synced, Syncing,
        },
        write::{
            Confirmation, Draft, Edit, FileChange, Flag, Inherited, Lifted, OfferedNote, Operation,
            OutsideEdit, Past, ProjectCount, Purged, Related, Revision, Saved, Summary, TrustOffer,
            Verdict,
        },
    },
    storage::{
        store::Event,
        usage::{ActionCounts, Help},
        vault::Language,
    },
};

/// One caller's access to one vault.
///
/// It keeps nothing between calls, so each sees every edit that finished before it began. It never
/// prints and never reads the environment. Wherever a method takes a note's name, that is its id,
/// the id's unique ending, its path or a wikilink. A method that takes several changes all or none.
pub struct Memory {
    store: Store,
}

impl Memory {
    /// Makes a memory without touching any file. The first call on it creates the vault if that has
    /// never existed.
    pub fn new(settings: Settings, caller: Caller, clock: Clock) -> Self {
        Self { store: Store::new(settings, caller, clock) }
    }

    /// Tells `observer` of progress and of anything else that the user should know.
    #[must_use]
    pub fn with_observer(mut self, observer: impl Fn(Event<'_>) + Send + Sync + 'static) -> Self {
        self.store.observer = std::sync::Arc::new(observer);
        self
    }

    /// Tells `listener` of each notice, and of no progress.
    pub(crate) fn with_notices(self, listener: impl Fn(&str) + Send + Sync + 'static) -> Self {
        self.with_observer(move |event| {
            if let Event::Notice(notice) = event {
                listener(notice);
            }
        })
    }

    /// States that a person has agreed to what follows, as `confirm_by: human` requires.
    #[must_use]
    pub fn with_human_consent(mut self) -> Self {
        self.store.has_consent = true;
        self
    }

    /// Returns the settings in use.
    pub fn settings(&self) -> &Settings {
        &self.store.settings
    }

    /// Returns the store for work on the vault alone, in which no repository's note has a part.
    fn vault_only(&self) -> Store {
        self.store.without_repositories()
    }

    /// Says which scopes this caller's listings keep to, unless they cover every scope.
    pub(crate) fn narrowing(&self) -> Option<String> {
        self.store.caller.narrowing()
    }

    /// Fails if `confirm_by` asks for the consent of a person, and none has been given.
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

/// Borrows each name as a `&str`, which is what the services take.
fn strings(names: &[impl AsRef<str>]) -> Vec<&str> {
    names.iter().map(AsRef::as_ref).collect()
}
