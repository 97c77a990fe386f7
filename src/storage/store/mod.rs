//! The two paths that every service takes: [`Store::read`] and [`Store::write`].

mod followed;
mod from_source;
mod lifts;
mod plan;
mod present;
mod repositories;
mod view;
mod worktree;

use std::{
    collections::BTreeSet,
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};

use self::followed::SourceCache;
pub(crate) use self::{
    followed::Unproposed, plan::Plan, repositories::Repositories, view::View, worktree::Worktree,
};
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
        index::{Depth, Index, IndexState, Outcome, Snapshot, SqlError},
        team::{TEAMS, TeamFolder},
        vault::{Change, ChangeSet, Directory, History, Loader, Vault, Version, Writer, look_at},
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

/// A callback that is given each [`Event`].
pub(crate) type Observer = Arc<dyn Fn(Event<'_>) + Send + Sync>;

/// A vault and its index, as one caller uses them.
#[derive(Clone)]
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
    pub latest_operation: Arc<Mutex<Option<String>>>,
    /// Whose `.mam` folders are read together with the vault.
    pub repositories: Repositories,
    lock_timeout: Duration,
}

/// Why a service stopped: the index failed, which is retried, or the request was refused.
pub(crate) enum QueryError {
    Index(SqlError),
    Refused(Error),
}

/// The result of a question or a plan that runs on a [`View`].
pub(crate) type QueryResult<T> = std::result::Result<T, QueryError>;

impl From<SqlError> for QueryError {
    fn from(failure: SqlError) -> Self {
        Self::Index(failure)
    }
}

impl From<Error> for QueryError {
    fn from(error: Error) -> Self {
        Self::Refused(error)
    }
}

impl Store {
    /// Makes a store without touching the disk beyond resolving the vault's path.
    pub fn new(settings: Settings, caller: Caller, clock: Clock) -> Self {
        let vault = Vault::new(&settings);
        let index = Index::new(&settings, &vault);
        Self {
            settings,
            caller,
            clock,
            vault,
            index,
            observer: Arc::new(|_| {}),
            has_consent: false,
            deadline: None,
            latest_operation: Arc::default(),
            repositories: Repositories::OfCaller,
            lock_timeout: Duration::from_secs(30),
        }
    }

    /// Shortens every wait for another process, and starts the clock for a hook's deadline.
    pub fn use_hook_timeouts(&mut self) {
        self.deadline = Some(Instant::now() + Duration::from_millis(450));
        self.lock_timeout = Duration::from_millis(50);
        self.index.timeout = Duration::from_millis(120);
        self.index.depth = Depth::Abridged;
        self.vault.may_change_checkouts = false;
    }

    /// Whether this store serves a hook, which must answer in time and so waits for nothing slow.
    pub fn is_in_hook(&self) -> bool {
        self.deadline.is_some()
    }

    /// Deletes the index, history, hook state, trust and model of every vault. Whatever else `state_dir`
    /// holds stays, as it could be a vault.
    pub fn purge_state(&self) -> Result<()> {
        self.index.delete();
        for path in
            ["vaults", "hooks", "model", TEAMS].map(|name| self.settings.state_dir.join(name))
        {
            if path.exists() && !resolve(&self.vault.root).starts_with(resolve(&path)) {
                std::fs::remove_dir_all(&path).or_cannot("remove", &path)?;
            }
        }
        Ok(())
    }

    /// Answers from the vault as it is now. `question` may run more than once.
    pub fn read<T>(&self, question: impl Fn(&View) -> QueryResult<T>) -> Result<T> {
        self.read_quickly(0, question)
    }

    /// Does the same, and sooner, for a question that takes little time in a vault of up to
    /// `most_notes`. It may first be asked of an index that turns out to be out of date, and that
    /// answer is dropped.
    pub fn read_quickly<T>(
        &self,
        most_notes: usize,
        question: impl Fn(&View) -> QueryResult<T>,
    ) -> Result<T> {
        self.caller.require_own_scopes()?;
        self.vault.check()?;
        let teams = self.trusted_folders();
        let progress = |done, total| self.report_indexing(done, total);
        let ask = |snapshot: &Snapshot| self.ask(snapshot, &teams, &question);
        if !teams.is_empty() {
            self.index.with(&teams).read(&self.vault, &progress, ask)?
        } else if most_notes > 0 {
            self.index.read_during_walk(&self.vault, &progress, most_notes, ask)?
        } else {
            self.index.read(&self.vault, &progress, ask)?
        }
    }

    /// Answers from the index as the last call left it, which takes no longer in a large vault.
    /// Only if there is no usable index is the vault read.
    pub fn read_as_last_refreshed<T>(
        &self,
        question: impl Fn(&View) -> QueryResult<T>,
    ) -> Result<T> {
        self.caller.require_own_scopes()?;
        let teams = self.trusted_folders();
        let ask = |snapshot: &Snapshot| self.ask(snapshot, &teams, &question);
        let answer = if teams.is_empty() {
            self.index.read_as_last_refreshed(ask)?
        } else {
            self.index.with(&teams).read_as_last_refreshed(ask)?
        };
        match answer {
            Some(answer) => answer,
            None => self.read(question),
        }
    }

    /// Runs `question` on a snapshot. A failure of the index is kept apart from a refusal.
    fn ask<T>(
        &self,
        snapshot: &Snapshot,
        teams: &[TeamFolder],
        question: impl Fn(&View) -> QueryResult<T>,
    ) -> Outcome<Result<T>> {
        let root = if self.caller.is_visiting { None } else { self.caller.project.root.clone() };
        let worktree = Worktree::new(root);
        let sources = SourceCache::default();
        match question(&View { store: self, snapshot, worktree, teams, sources }) {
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
        self.write_loading(action, None, planner)
    }

    /// Does the same for a plan whose changes may hold stand-ins, whose bytes `loader` fetches.
    pub fn write_loading<T>(
        &self,
        action: &str,
        loader: Option<Loader>,
        planner: impl Fn(&mut Plan) -> QueryResult<T>,
    ) -> Result<T> {
        self.caller.require(Rights::Propose)?;
        let writer = self.lock_for_write()?;
        let (answer, (set, notices)) = self.read(|view| {
            let mut plan = Plan::new(view, action);
            Ok((planner(&mut plan)?, plan.finish()?))
        })?;
        if self.caller.rights < Rights::All && !set.changes.iter().all(adds_a_candidate) {
            self.caller.require(Rights::All)?;
        }

        let total = set.changes.len();
        let progress = |done| (self.observer)(Event::Writing { done, total });
        if let Some(id) = writer.commit(&set, loader, self.clock.now(), &progress)? {
            writer.history.prune(self.clock.now(), &self.settings);
            if let Ok(mut latest) = self.latest_operation.lock() {
                *latest = Some(id);
            }
        }
        drop(writer);
        for line in &notices {
            self.notice(line);
        }
        if set.changes_a_checkout() {
            self.notice("the repository's .mam folder has changed; commit that to share it");
        }
        self.index_changed_notes(&set);
        Ok(answer)
    }

    /// Reads the notes that a change set has just touched into the index.
    fn index_changed_notes(&self, set: &ChangeSet) {
        let mut files = BTreeSet::new();
        for Version { path, .. } in set.changes.iter().flat_map(Change::versions) {
            if path.folder().is_some() {
                let folder = self.vault.absolute(&NotePath::new(path.directory()));
                files.insert((folder, path.directory().to_owned(), path.name().into()));
            }
        }
        self.index.follow(&look_at(&files));
        let teams = self.trusted_folders();
        if !teams.is_empty() && !set.changes.is_empty() {
            // Trust in the default branch counts from now, and not from the next read.
            for team in &teams {
                team.follow_default_branch(0);
            }
            self.index.with(&teams).mark_outdated();
        }
    }

    /// Takes the vault's lock, which keeps other writers out for as long as the result lives. Any
    /// change that was interrupted is finished first.
    pub fn lock_for_write(&self) -> Result<Writer<'_>> {
        self.vault.check()?;
        let (writer, left_undone) = Writer::lock(&self.vault, self.lock_timeout)?;
        for line in &left_undone {
            self.notice(line);
        }
        Ok(writer)
    }

    /// Works on the history while no change can be made.
    pub fn with_history<T>(&self, work: impl FnOnce(&History) -> Result<T>) -> Result<T> {
        let (writer, _) = Writer::lock(&self.vault, self.lock_timeout)?;
        work(&writer.history)
    }

    /// Brings the index into line with a listing that the watcher has made.
    pub fn sync_index(&self, listing: &[Directory]) -> Result<IndexState> {
        self.index.sync(listing, &|done, total| self.report_indexing(done, total))
    }

    /// Deletes the index and makes it anew from every note.
    pub fn rebuild_index(&self) -> Result<()> {
        self.vault.check()?;
        self.index.rebuild(&self.vault, &|done, total| self.report_indexing(done, total))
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

    /// Tells the observer something, without secrets or terminal escapes.
    pub fn notice(&self, message: &str) {
        (self.observer)(Event::Notice(&printable(message)));
    }

    fn report_indexing(&self, done: usize, total: usize) {
        (self.observer)(Event::Indexing { done, total });
    }
}

/// Whether all that a change does is to create a candidate. Rights are judged by what a change does
/// to the files, so that no new command can get round them.
fn adds_a_candidate(change: &Change) -> bool {
    let (None, Some(new)) = (&change.before, &change.after) else { return false };
    note::parse(&new.path, &new.bytes, Moment::default())
        .is_ok_and(|parsed| parsed.note.status == Status::Candidate)
}
