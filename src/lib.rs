//! One memory for all your coding agents: Markdown notes in an Obsidian vault.
//!
//! Agents propose, a person confirms, and [`Memory::context`] gives any agent the right notes.
//! [`Memory`] has one method for each thing that a user can do.
//!
//! ```
//! use multi_agent_memory::{Caller, Clock, Draft, Memory, Search, Settings};
//!
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let home = tempfile::tempdir()?;
//! let settings = Settings::new(home.path().join("vault"), home.path().join("state"));
//! let memory = Memory::new(settings, Caller::default(), Clock::System);
//!
//! let candidate = memory.propose(&Draft::new("Use pnpm, not npm."))?;
//! assert!(memory.search(&Search::new("pnpm"))?.results.is_empty());
//!
//! memory.confirm(&[&candidate.id])?;
//! assert!(memory.context(&Search::new("pnpm"))?.text.contains("Use pnpm, not npm."));
//! # Ok(())
//! # }
//! ```

mod base;
mod config;
mod domain;
mod doors;
#[cfg(any(test, fuzzing))]
#[doc(hidden)]
pub mod fuzzing;
mod machine;
mod memory;
mod semantic;
mod services;
mod storage;

pub use self::{
    base::{
        clock::Clock,
        error::{Error, ErrorKind, Result},
    },
    config::{
        environment::Environment,
        settings::{ConfirmBy, Settings},
    },
    domain::{
        note::{Kind, Note, NoteType, Problem, Severity, Status},
        scope::{Caller, Project, Rights, Scope},
        trigger::{Guard, Triggers},
    },
    memory::{
        ActionCounts, Activity, Applied, BackedUp, Checked, Cited, Clash, Compression, Concerned,
        Confirmation, Conflict, ConflictKind, Context, Decision, Draft, Edit, Event, Explanation,
        Exported, Fate, FileChange, Flag, Forecast, Format, Help, Hit, HookRun, HookTimes, Import,
        Imported, ImportedNote, Inherited, Item, ItemKind, Language, Lifted, Link, Links, Memory,
        Mode, ModelStatus, NoteName, NoteUse, OfferedNote, Operation, OutsideEdit, Overview, Parts,
        Passage, Past, Preview, ProjectCount, Purged, Queue, QueueItem, Reading,
        RecentConversation, Related, Replaced, Restore, Restored, Results, ReviewAction,
        ReviewChoice, Revision, Saved, Search, Skill, Stats, Summary, SyncState, Synced, Syncing,
        TidyPlan, Tier, Topic, TrustOffer, UnmatchedGlob, Verdict, Waiting, Warning, WarningKind,
        Week,
    },
};
#[doc(hidden)]
pub use self::{doors::cli::main as run_program, semantic::encoder as model};
