//! The two paths that every service takes: [`Store::read`] and [`Store::write`].

mod lifts;
mod plan;
mod present;
mod view;
mod worktree;

use std::{
    sync::Mutex,
    time::{Duration, Instant},
};

pub(crate) use self::{plan::Plan, view::View, worktree::Worktree};
use crate::{
    base::{
        clock::{Clock, Moment},
        error::{Error, ErrorKind, IoContext, Result, printable},
        fs::resolve,
    },
    config::settings::{ConfirmBy, Settings},
    domain::{
        note::{self, NotePath, Status},
        scope::{Caller, Rights},
    },
    storage::{
        index::{Failure, Index, Outcome, Snapshot, Synced},
        vault::{Change, Directory, History, Vault, Writer},
    },
};

/// Something that a [`Memory`](crate::Memory) has to tell while it works.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// Changed files are being read into the index.
    #[non_exhaustive]
    Indexing {
        /// How many have been read.
        done: usize,
        /// How many there are.
        total: usize,
    },
    /// The files of a change are being written.
    #[non_exhaustive]
    Writing {
        /// How many have been written.
        done: usize,
        /// How many there are.
        total: usize,
    },
    /// Notes are being given their vectors.
    #[non_exhaustive]
    Embedding {
        /// How many sections have been embedded.
        done: usize,
        /// How many there are.
        total: usize,
    },
    /// The model is being downloaded.
    #[non_exhaustive]
    Downloading {
        /// How many bytes have come.
        done: u64,
        /// How many there are.
        total: u64,
    },
    /// The call went on, but the user should know this.
    Notice(&'a str),
}

pub(crate) type Observer = Box<dyn Fn(Event<'_>) + Send + Sync>;

/// A vault and its index, as one caller uses them.
pub(crate) struct Store {
    pub settings: Settings,
    pub caller: Caller,
    pub clock: Clock,
    pub vault: Vault,
    pub index: Index,
    pub observer: Observer,
    /// Whether a person has agreed to what this caller does.
    pub has_consent: bool,
    /// In a hook, the time after which it waits for no model and no provider.
    pub deadline: Option<Instant>,
    /// The id of the latest change set that was made through this store.
    pub latest_operation: Mutex<Option<String>>,
    lock_timeout: Duration,
}

/// Why a service stopped: the index failed, which is retried, or the request was refused.
pub(crate) enum QueryError {
    Index(Failure),
    Refused(Error),
}

pub(crate) type QueryResult<T> = std::result::Result<T, QueryError>;

impl From<Failure> for QueryError {
    fn from(failure: Failure) -> Self {
        Self::Index(failure)
    }
}

impl From<Error> for QueryError {
    fn from(error: Error) -> Self {
        Self::Refused(error)
    }
}

impl Store {
    pub fn new(settings: Settings, caller: Caller, clock: Clock) -> Self {
        let vault = Vault::new(&settings);
        let index = Index::new(&settings, &vault);
        Self {
            settings,
            caller,
            clock,
            vault,
            index,
            observer: Box::new(|_| {}),
            has_consent: false,
            deadline: None,
            latest_operation: Mutex::default(),
            lock_timeout: Duration::from_secs(30),
        }
    }

    /// Makes this store give up on other processes at once, as a hook must.
    pub fn use_hook_timeouts(&mut self) {
        self.deadline = Some(Instant::now() + Duration::from_millis(450));
        (self.lock_timeout, self.index.timeout) =
            (Duration::from_millis(50), Duration::from_millis(120));
    }

    /// Whether this store serves a hook, which must answer in time and so waits for nothing slow.
    pub fn is_in_hook(&self) -> bool {
        self.deadline.is_some()
    }

    /// Deletes what is kept beside the vaults. Whatever else `state_dir` holds stays, as it could
    /// be a vault.
    pub fn purge_state(&self) -> Result<()> {
        self.index.delete();
        for path in ["vaults", "hooks", "model"].map(|name| self.settings.state_dir.join(name)) {
            if path.exists() && !resolve(&self.vault.root).starts_with(resolve(&path)) {
                std::fs::remove_dir_all(&path).or_cannot("remove", &path)?;
            }
        }
        Ok(())
    }

    /// Answers from the vault as it is now. `question` may run more than once.
    pub fn read<T>(&self, question: impl Fn(&View) -> QueryResult<T>) -> Result<T> {
        self.caller.require_own_scopes()?;
        self.vault.check()?;
        self.index.read(&self.vault, &|done, total| self.progress(done, total), |snapshot| {
            self.ask(snapshot, &question)
        })?
    }

    /// Answers from the index as the last call left it, which takes no longer in a large vault.
    /// Only if there is no usable index is the vault read.
    pub fn read_as_last_refreshed<T>(
        &self,
        question: impl Fn(&View) -> QueryResult<T>,
    ) -> Result<T> {
        self.caller.require_own_scopes()?;
        match self.index.read_as_last_refreshed(|snapshot| self.ask(snapshot, &question))? {
            Some(answer) => answer,
            None => self.read(question),
        }
    }

    /// Runs `question` on a snapshot. A failure of the index is kept apart from a refusal.
    fn ask<T>(
        &self,
        snapshot: &Snapshot,
        question: impl Fn(&View) -> QueryResult<T>,
    ) -> Outcome<Result<T>> {
        let root = if self.caller.is_visiting { None } else { self.caller.project.root.clone() };
        match question(&View { store: self, snapshot, worktree: Worktree::new(root) }) {
            Ok(answer) => Ok(Ok(answer)),
            Err(QueryError::Refused(error)) => Ok(Err(error)),
            Err(QueryError::Index(failure)) => Err(failure),
        }
    }

    /// Makes one change set. It is planned under the lock, so writers queue up instead of refusing
    /// each other, and an interrupted change is finished before this one looks at the vault.
    pub fn write<T>(
        &self,
        action: &str,
        planner: impl Fn(&mut Plan) -> QueryResult<T>,
    ) -> Result<T> {
        self.caller.require(Rights::Propose)?;
        let writer = self.lock_for_write()?;
        let (answer, (set, notices)) = self.read(|view| {
            let mut plan = Plan::new(view, action);
            Ok((planner(&mut plan)?, plan.finish()))
        })?;
        if self.caller.rights < Rights::All && !set.changes.iter().all(adds_a_candidate) {
            self.caller.require(Rights::All)?;
        }

        let total = set.changes.len();
        let progress = |done| (self.observer)(Event::Writing { done, total });
        if let Some(id) = writer.commit(&set, self.clock.now(), &progress)? {
            writer.history.prune(self.clock.now(), &self.settings);
            let _ = self.latest_operation.lock().map(|mut latest| latest.replace(id));
        }
        drop(writer);
        notices.iter().for_each(|line| self.notice(line));
        let notes = set
            .changes
            .iter()
            .flat_map(Change::versions)
            .map(|version| &version.path)
            .filter(|path| path.folder().is_some());
        let file = |path: &NotePath| {
            (
                self.vault.absolute(&NotePath::new(path.directory())),
                path.directory().to_owned(),
                path.name().into(),
            )
        };
        self.index.follow(&self.vault.look_at(&notes.map(file).collect()));
        Ok(answer)
    }

    /// Keeps other writers out for as long as the result lives.
    pub fn lock_for_write(&self) -> Result<Writer<'_>> {
        self.vault.check()?;
        let (writer, left_undone) = Writer::lock(&self.vault, self.lock_timeout)?;
        left_undone.iter().for_each(|line| self.notice(line));
        Ok(writer)
    }

    /// Works on the history while no change can be made.
    pub fn with_history<T>(&self, work: impl FnOnce(&History) -> Result<T>) -> Result<T> {
        work(&Writer::lock(&self.vault, self.lock_timeout)?.0.history)
    }

    pub fn sync_index(&self, listing: &[Directory]) -> Result<Synced> {
        self.index.sync(listing, &|done, total| self.progress(done, total))
    }

    pub fn rebuild_index(&self) -> Result<()> {
        self.vault.check()?;
        self.index.rebuild(&self.vault, &|done, total| self.progress(done, total))
    }

    /// Refuses to put anything into memory without a person, if the settings ask for one.
    pub fn require_consent(&self) -> Result<()> {
        self.caller.require(Rights::All)?;
        if self.settings.confirm_by == ConfirmBy::Human && !self.has_consent {
            return Err(Error::new(
                ErrorKind::NeedsHuman,
                "`confirm_by` is `human`, so a person has to do this",
            )
            .with_hint(
                "run `mam review` or the command yourself in a terminal, or tick `approve` in \
                 Obsidian",
            ));
        }
        Ok(())
    }

    pub fn notice(&self, message: &str) {
        (self.observer)(Event::Notice(&printable(message)));
    }

    fn progress(&self, done: usize, total: usize) {
        (self.observer)(Event::Indexing { done, total });
    }
}

/// Rights are judged by what a change does to the files, so no new command can get round them.
fn adds_a_candidate(change: &Change) -> bool {
    let (None, Some(new)) = (&change.before, &change.after) else { return false };
    note::parse(&new.path, &new.bytes, Moment::default())
        .is_ok_and(|parsed| parsed.note.status == Status::Candidate)
}
