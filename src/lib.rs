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

mod agent;
mod cli;
mod clock;
mod demo;
mod domain;
mod environment;
mod error;
mod eval;
#[cfg(any(test, fuzzing))]
#[doc(hidden)]
pub mod fuzzing;
mod health;
mod hosts;
mod http;
mod identity;
mod index;
mod limits;
mod mcp;
mod meaning;
mod memory;
#[doc(hidden)]
pub mod model;
mod note;
mod provider;
mod recall;
mod rehearsal;
mod review;
mod scope;
mod secrets;
mod settings;
mod store;
mod telegram;
mod text;
mod transfer;
mod upkeep;
mod usage;
mod vault;
mod watch;
mod web;
mod words;
mod yaml;

#[doc(hidden)]
pub use cli::main as run_program;

pub use self::{
    agent::{Decision, Explanation, Fate, HookRun, Preview, RecentConversation},
    clock::Clock,
    domain::trigger::{Guard, Triggers},
    environment::Environment,
    error::{Error, ErrorKind, Result},
    health::Overview,
    meaning::ModelStatus,
    memory::Memory,
    note::{Kind, Note, NoteType, Problem, Severity, Status},
    recall::{
        Activity, Cited, Context, Hit, Link, Links, Mode, NoteName, Parts, Passage, Reading,
        Results, Search,
    },
    review::{
        Confirmation, Conflict, ConflictKind, Draft, Edit, FileChange, Flag, Inherited, Lifted,
        Operation, OutsideEdit, Past, ProjectCount, Purged, Queue, QueueItem, Related, Replaced,
        Revision, Saved, Summary, Verdict, Waiting,
    },
    scope::{Caller, Project, Rights, Scope},
    settings::{ConfirmBy, Settings},
    store::Event,
    transfer::{
        BackedUp, Clash, Exported, Format, Import, Imported, ImportedNote, Restore, Restored,
        SyncState, Synced, Syncing,
    },
    upkeep::{
        Applied, Compression, Forecast, HookTimes, Item, ItemKind, NoteUse, Skill, Stats, TidyPlan,
        Tier, Topic, UnmatchedGlob,
    },
    usage::ActionCounts,
    vault::Language,
};

/// Property tests run the same cases every time.
#[cfg(test)]
fn seeded(cases: u32) -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    let cases =
        std::env::var("PROPTEST_CASES").ok().and_then(|cases| cases.parse().ok()).unwrap_or(cases);
    Config {
        cases,
        rng_seed: RngSeed::Fixed(20_270_105),
        failure_persistence: None,
        ..Config::default()
    }
}
