//! The watcher's loop. It sleeps until there is an event, a request or something left to do.
//!
//! For each request it creates a cookie file under the same watch as the vault. Events come in
//! order, so when the cookie's comes, every change made before the request is known.

use std::{
    collections::BTreeSet,
    ffi::OsString,
    fs,
    io::Write,
    path::PathBuf,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
        mpsc::{self, Sender},
    },
    time::{Duration, Instant},
};

use notify::Event;
use rustc_hash::FxHashMap;

use super::{
    coverage::{Coverage, EventEffect, identity},
    presence::{self, STOP, Serving},
    reports::{PendingChanges, WatchReport},
};
use crate::{
    base::error::{Error, ErrorKind, Result},
    domain::note::NotePath,
    semantic::vectors::Background,
    services::{
        transfer::{CollectTimer, SyncTimer},
        write::{self, STILL_FOR},
    },
    storage::{
        index::{IndexState, WATCH_LOCK, WORKING},
        store::Store,
        vault::{Directory, look_at},
    },
};

/// How long changes gather before they are read, when no reader is waiting.
const GATHER: Duration = Duration::from_millis(60);
/// Past this many changed files, a walk is as quick.
const MOST_FILES: usize = 2000;
/// How soon to try again when the vault is missing or cannot all be watched.
const RETRY: Duration = Duration::from_secs(2);
/// A file read just after it was written is read again after each of these, until its stamp holds.
const SETTLE: [Duration; 2] = [Duration::from_millis(300), Duration::from_secs(3)];

/// What wakes the loop.
pub enum WatchMessage {
    /// An event, and the number of the coverage that it is from.
    Event(usize, notify::Result<Event>),
    #[cfg_attr(not(target_os = "linux"), expect(dead_code))]
    Request(ReaderRequest),
}

/// A reader's question whether the index is current. Dropping it unanswered tells the reader to
/// walk.
pub struct ReaderRequest {
    /// The generation of the index that the reader sees.
    pub generation: i64,
    /// Whether the reader has been told to wait for changed files.
    pub is_waiting: bool,
    pub reader: Box<dyn Write + Send>,
}

impl ReaderRequest {
    /// Tells the reader, once, that changed files are being read and that an answer will follow.
    pub fn ask_to_wait(&mut self) {
        if !self.is_waiting {
            self.is_waiting = true;
            let _ = self.reader.write_all(format!("{WORKING}\n").as_bytes());
        }
    }
}

/// A note's folder, that folder's label, and the note's name.
type ChangedFile = (PathBuf, String, OsString);

/// The state of the watcher's loop.
struct WatchLoop<'a> {
    store: &'a Store,
    tell: &'a dyn Fn(WatchReport),
    unreported: PendingChanges,
    sender: Sender<WatchMessage>,
    coverage: Option<Coverage>,
    /// Counts the sets of watches, so that events from an earlier one are ignored.
    coverage_number: usize,
    /// The generation of the index that is right but for `changed`. `None` calls for a walk.
    generation: Option<i64>,
    changed: BTreeSet<ChangedFile>,
    /// From a file's event until it is read. The socket's thread then tells readers to wait, as
    /// each one that gave up and updated the index itself would send all the others on a walk.
    is_reading: Arc<AtomicBool>,
    /// The files that were read so soon after a write that their stamps cannot be trusted yet.
    unsettled: BTreeSet<ChangedFile>,
    /// The requests that wait for their cookie's event, by the cookie's name.
    waiting: FxHashMap<OsString, ReaderRequest>,
    /// How many cookies have been made.
    cookies: usize,
    /// When to bring the index up to date.
    sync_at: Option<Instant>,
    /// When to read the unsettled files again, with the soonest time last.
    settle_at: Vec<Instant>,
    /// When to file the notes that were decided in an editor, with the soonest time last.
    file_at: Vec<Instant>,
    /// The reason for walking that the user was last told, which is not repeated.
    last_failure: String,
    vectors: Background,
}

/// Watches until `mam stop`, and returns the lock for which that command waits. `server` is the one
/// that this watcher runs in.
pub fn run(
    store: &Store,
    server: Option<&Serving>,
    tell: &dyn Fn(WatchReport),
) -> Result<fs::File> {
    store.vault.check()?;
    let lock = presence::claim(store)?;
    let folder = &store.index.watch_folder;
    let own_lock = identity(&folder.join(WATCH_LOCK));
    let (sender, messages) = mpsc::channel();
    let is_reading = Arc::new(AtomicBool::new(false));
    #[cfg(target_os = "linux")]
    super::socket::listen(&store.index, sender.clone(), Arc::clone(&is_reading))?;
    let mut watch = WatchLoop {
        store,
        tell,
        unreported: PendingChanges::default(),
        sender,
        coverage: None,
        coverage_number: 0,
        generation: None,
        changed: BTreeSet::new(),
        is_reading,
        unsettled: BTreeSet::new(),
        waiting: FxHashMap::default(),
        cookies: 0,
        sync_at: None,
        settle_at: Vec::new(),
        file_at: Vec::new(),
        last_failure: String::new(),
        vectors: Background::start(store),
    };
    watch.sync();
    if let Some(server) = server {
        presence::announce(store, server)?;
    }
    let _syncing = SyncTimer::start(store);
    let _collecting = CollectTimer::start(store);
    tell(WatchReport::Ready);
    while !folder.join(STOP).exists() {
        if identity(&folder.join(WATCH_LOCK)) != own_lock {
            return Err(Error::new(
                ErrorKind::NotFound,
                format!("{} was moved or deleted", folder.display()),
            )
            .with_hint("start the watcher again"));
        }
        let due = watch.sync_at.iter().chain(&watch.settle_at).chain(&watch.file_at).min();
        let first = match due {
            Some(due) => messages.recv_timeout(due.saturating_duration_since(Instant::now())).ok(),
            None => messages.recv().ok(),
        };
        for message in first.into_iter().chain(messages.try_iter().take(MOST_FILES)) {
            match message {
                WatchMessage::Event(number, event) if number == watch.coverage_number => {
                    watch.handle_event(event)
                }
                WatchMessage::Event(..) => {}
                WatchMessage::Request(request) => watch.handle_request(request),
            }
        }
        watch.run_due_work();
    }
    Ok(lock)
}

impl WatchLoop<'_> {
    /// Stops relying on the events so far, and schedules a walk. Until then, readers walk too.
    fn require_walk(&mut self) {
        self.generation = None;
        self.sync_at.get_or_insert(Instant::now() + GATHER);
        self.changed.clear();
        self.is_reading.store(false, Ordering::Relaxed);
        self.waiting.clear();
    }

    /// Answers the request whose cookie this event is, or records which note has changed.
    fn handle_event(&mut self, event: notify::Result<Event>) {
        let Some(event) = event.ok().filter(|event| !event.need_rescan()) else {
            self.unreported.add_gap();
            self.require_walk();
            return;
        };
        for path in &event.paths {
            if path.parent() == Some(&self.store.index.watch_folder) {
                if let Some(name) = path.file_name()
                    && let Some(request) = self.waiting.remove(name)
                {
                    self.answer(request);
                }
                continue;
            }
            match self.coverage.as_ref().map(|coverage| coverage.effect_of(path, &self.store.vault))
            {
                Some(EventEffect::Nothing) => {}
                Some(EventEffect::File(folder, label, name)) if self.changed.len() < MOST_FILES => {
                    self.unreported
                        .add(NotePath::join(&label, &name.to_string_lossy()).to_string());
                    self.is_reading.store(true, Ordering::Relaxed);
                    self.changed.insert((folder, label, name));
                    self.sync_at.get_or_insert(Instant::now() + GATHER);
                }
                _ => {
                    self.unreported.add_gap();
                    self.require_walk();
                }
            }
        }
    }

    /// Makes a cookie for a request, or drops the request if events cannot be relied on.
    fn handle_request(&mut self, request: ReaderRequest) {
        if self.generation.is_none()
            || self.coverage.as_ref().is_none_or(|coverage| coverage.gap.is_some())
        {
            return;
        }
        self.cookies += 1;
        let name = OsString::from(format!("cookie-{}", self.cookies));
        let cookie = self.store.index.watch_folder.join(&name);
        if fs::File::create(&cookie).and_then(|_| fs::remove_file(&cookie)).is_ok() {
            self.waiting.insert(name, request);
        }
    }

    /// Reads the files that have changed, and tells the reader which generation is current.
    fn answer(&mut self, mut request: ReaderRequest) {
        let is_covered = self.coverage.as_ref().is_some_and(|coverage| {
            coverage.gap.is_none() && coverage.has_same_roots(&self.store.vault)
        });
        // Another process has changed or replaced the index, or the reader saw it a moment ago.
        let is_ours = |generation| {
            generation == request.generation || self.store.index.generation() == Some(generation)
        };
        if !is_covered || !self.generation.is_some_and(is_ours) {
            self.require_walk();
            return;
        }
        if !self.changed.is_empty() {
            request.ask_to_wait();
            self.sync();
        }
        if let Some(generation) = self.generation {
            let _ = request.reader.write_all(format!("{generation}\n").as_bytes());
        }
    }

    /// Does whatever was scheduled for now or earlier.
    fn run_due_work(&mut self) {
        let now = Instant::now();
        if self.settle_at.pop_if(|due| *due <= now).is_some() {
            self.changed.extend(self.unsettled.iter().cloned());
            let later = std::mem::take(&mut self.settle_at);
            self.sync();
            self.settle_at = if self.unsettled.is_empty() { Vec::new() } else { later };
        }
        if self.sync_at.is_some_and(|due| due <= now) {
            self.sync();
        }
        if self.file_at.pop_if(|due| *due <= now).is_some()
            && let Err(error) = write::file_decided(self.store)
        {
            self.store.notice(&error.to_string());
        }
    }

    /// Brings the index up to date, reports the changes, and schedules the work that follows.
    fn sync(&mut self) {
        self.sync_at = None;
        let changed = std::mem::take(&mut self.changed);
        self.is_reading.store(self.generation.is_some(), Ordering::Relaxed);
        let synced = match self.generation.take() {
            Some(generation) => self.read_files(&changed, generation),
            None => self.rewatch_and_walk(),
        };
        self.is_reading.store(false, Ordering::Relaxed);
        let Some(synced) = synced else { return };
        if let Some(changes) = self.unreported.take() {
            (self.tell)(WatchReport::Changed(changes));
        }
        self.vectors.nudge();
        let watches_all = self.coverage.as_ref().is_some_and(|coverage| !coverage.is_partial);
        self.generation = if watches_all { Some(synced.generation) } else { None };
        let from_now = |delay: &Duration| Instant::now() + *delay;
        if !self.unsettled.is_empty() {
            self.settle_at = SETTLE.iter().rev().map(from_now).collect();
        }
        if synced.has_unfiled {
            // Filing waits until a note has gone unchanged for a while. So try soon, for one that
            // has, and again later, for one that has only now been saved.
            self.file_at = [STILL_FOR + RETRY, GATHER].iter().map(from_now).collect();
        }
    }

    /// Reads only the changed files into the index. Returns `None` if a walk is needed instead.
    fn read_files(
        &mut self,
        changed: &BTreeSet<ChangedFile>,
        generation: i64,
    ) -> Option<IndexState> {
        if let Some(coverage) = &mut self.coverage {
            for (folder, _, name) in changed {
                coverage.watch_note(&folder.join(name));
            }
        }
        let listing = look_at(changed);
        let is_linked = listing
            .iter()
            .flat_map(|(directory, _)| &directory.files)
            .any(|file| file.has_other_names);
        let known_gap = self.coverage.as_ref().is_some_and(|coverage| coverage.gap.is_some());
        let synced = if is_linked && !known_gap {
            // A new hard link makes events unreliable, which only a walk records.
            None
        } else {
            self.store.index.sync_files(&listing, generation)
        };
        self.unsettled.retain(|file| !changed.contains(file));
        self.record_unsettled(listing.iter().map(|(directory, _)| directory));
        if synced.is_none() {
            self.require_walk();
        }
        synced
    }

    /// Makes every watch anew, and updates the index from a walk of the whole vault.
    fn rewatch_and_walk(&mut self) -> Option<IndexState> {
        // While a folder has no watch, its changes have no events.
        if self.coverage.as_ref().is_some_and(|coverage| coverage.is_partial) {
            self.unreported.add_gap();
        }
        self.waiting.clear();
        self.unsettled.clear();
        self.coverage = None;
        self.coverage_number += 1;
        let sender = self.sender.clone();
        let number = self.coverage_number;
        let forward = move |event| {
            let _ = sender.send(WatchMessage::Event(number, event));
        };
        let (coverage, listing) =
            Coverage::establish(&self.store.vault, &self.store.index.watch_folder, forward);
        let synced = self.store.vault.check().and_then(|()| self.store.sync_index(&listing));
        let failure = synced.as_ref().err().map(Error::to_string);
        let reason = failure.or_else(|| coverage.gap.clone());
        presence::publish(self.store, reason.as_deref());
        if let Some(reason) = reason.filter(|reason| *reason != self.last_failure) {
            self.store.notice(&format!("each call still checks the vault itself: {reason}"));
            self.last_failure = reason;
        }
        let must_retry = synced.is_err() || coverage.is_partial;
        self.sync_at = if must_retry { Some(Instant::now() + RETRY) } else { None };
        self.coverage = Some(coverage);
        self.record_unsettled(listing.iter());
        synced.ok()
    }

    /// Remembers the listed files that were written too recently for their stamps to be trusted.
    fn record_unsettled<'a>(&mut self, listing: impl Iterator<Item = &'a Directory>) {
        for directory in listing {
            let fresh = directory.files.iter().filter(|file| !file.is_settled).take(MOST_FILES);
            self.unsettled.extend(
                fresh.map(|file| {
                    (directory.path.clone(), directory.label.clone(), file.name.clone())
                }),
            );
        }
    }
}
