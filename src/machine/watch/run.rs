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
    coverage::{Coverage, Meaning, identity},
    news::{News, Sign},
    presence::{self, STOP, Serving},
};
use crate::{
    base::error::{Error, ErrorKind, Result},
    domain::note::NotePath,
    semantic::vectors::Background,
    services::{
        transfer::SyncTimer,
        write::{self, STILL_FOR},
    },
    storage::{
        index::{Synced, WATCH_LOCK, WORKING},
        store::Store,
        vault::Directory,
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

pub enum Message {
    /// An event, and the number of the coverage that it is from.
    Event(usize, notify::Result<Event>),
    #[cfg_attr(not(target_os = "linux"), expect(dead_code))]
    Request(Request),
}

/// Dropping a request tells its reader to walk.
pub struct Request {
    pub generation: i64,
    /// Whether the reader has been told to wait for changed files.
    pub is_waiting: bool,
    pub reader: Box<dyn Write + Send>,
}

impl Request {
    pub fn ask_to_wait(&mut self) {
        if !std::mem::replace(&mut self.is_waiting, true) {
            let _ = self.reader.write_all(format!("{WORKING}\n").as_bytes());
        }
    }
}

type ChangedFile = (PathBuf, String, OsString);

struct Watch<'a> {
    store: &'a Store,
    tell: &'a dyn Fn(Sign),
    news: News,
    sender: Sender<Message>,
    coverage: Option<Coverage>,
    coverage_number: usize,
    /// The generation of the index that is right but for `changed`. `None` calls for a walk.
    generation: Option<i64>,
    changed: BTreeSet<ChangedFile>,
    /// From a file's event until it is read. The socket's thread then tells readers to wait, as
    /// each one that gave up and updated the index itself would send all the others on a walk.
    is_reading: Arc<AtomicBool>,
    unsettled: BTreeSet<ChangedFile>,
    waiting: FxHashMap<OsString, Request>,
    cookies: usize,
    sync_at: Option<Instant>,
    settle_at: Vec<Instant>,
    file_at: Vec<Instant>,
    last_failure: String,
    vectors: Background,
}

/// Watches until `mam stop`, and returns the lock for which that command waits. `server` is the one
/// that this watcher runs in.
pub fn run(store: &Store, server: Option<&Serving>, tell: &dyn Fn(Sign)) -> Result<fs::File> {
    store.vault.check()?;
    let lock = presence::claim(store)?;
    let folder = &store.index.watch_folder;
    let own_lock = identity(&folder.join(WATCH_LOCK));
    let (sender, messages) = mpsc::channel();
    let is_reading = Arc::new(AtomicBool::new(false));
    #[cfg(target_os = "linux")]
    super::socket::listen(&store.index, sender.clone(), Arc::clone(&is_reading))?;
    let mut watch = Watch {
        store,
        tell,
        news: News::default(),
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
    server.map_or(Ok(()), |server| presence::announce(store, server))?;
    let _syncing = SyncTimer::start(store);
    tell(Sign::Ready);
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
                Message::Event(number, event) if number == watch.coverage_number => {
                    watch.take_event(event)
                }
                Message::Event(..) => {}
                Message::Request(request) => watch.take_request(request),
            }
        }
        watch.do_what_is_due();
    }
    Ok(lock)
}

impl Watch<'_> {
    /// Gives up on the events: readers walk until the watcher has too.
    fn lose_track(&mut self) {
        (self.generation, self.sync_at) = (None, self.sync_at.or(Some(Instant::now() + GATHER)));
        self.changed.clear();
        self.is_reading.store(false, Ordering::Relaxed);
        self.waiting.clear();
    }

    fn take_event(&mut self, event: notify::Result<Event>) {
        let Some(event) = event.ok().filter(|event| !event.need_rescan()) else {
            self.news.add_gap();
            return self.lose_track();
        };
        for path in &event.paths {
            if path.parent() == Some(&self.store.index.watch_folder) {
                path.file_name()
                    .and_then(|name| self.waiting.remove(name))
                    .into_iter()
                    .for_each(|request| self.answer(request));
                continue;
            }
            match self.coverage.as_ref().map(|coverage| coverage.meaning(path, &self.store.vault)) {
                Some(Meaning::Nothing) => {}
                Some(Meaning::File(folder, label, name)) if self.changed.len() < MOST_FILES => {
                    self.news.add(NotePath::join(&label, &name.to_string_lossy()).to_string());
                    self.is_reading.store(true, Ordering::Relaxed);
                    self.changed.insert((folder, label, name));
                    self.sync_at.get_or_insert(Instant::now() + GATHER);
                }
                _ => {
                    self.news.add_gap();
                    self.lose_track();
                }
            }
        }
    }

    fn take_request(&mut self, request: Request) {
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

    fn answer(&mut self, mut request: Request) {
        let is_on_track = |watch: &Self| {
            watch.coverage.as_ref().is_some_and(|coverage| {
                coverage.gap.is_none() && coverage.has_same_roots(&watch.store.vault)
            })
        };
        // Another process has changed or replaced the index, or the reader saw it a moment ago.
        let is_ours = |generation| {
            generation == request.generation || self.store.index.generation() == Some(generation)
        };
        if !is_on_track(self) || !self.generation.is_some_and(is_ours) {
            return self.lose_track();
        }
        if !self.changed.is_empty() {
            request.ask_to_wait();
            self.sync();
        }
        let _ = self
            .generation
            .map(|generation| request.reader.write_all(format!("{generation}\n").as_bytes()));
    }

    fn do_what_is_due(&mut self) {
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

    fn sync(&mut self) {
        self.sync_at = None;
        let changed = std::mem::take(&mut self.changed);
        self.is_reading.store(self.generation.is_some(), Ordering::Relaxed);
        let synced = match self.generation.take() {
            Some(generation) => self.read_files(&changed, generation),
            None => self.start_afresh(),
        };
        self.is_reading.store(false, Ordering::Relaxed);
        let Some(synced) = synced else { return };
        if let Some(changes) = self.news.take() {
            (self.tell)(Sign::Changed(changes));
        }
        self.vectors.nudge();
        self.generation = Some(synced.generation)
            .filter(|_| self.coverage.as_ref().is_some_and(|coverage| !coverage.is_partial));
        let from_now = |delay: &Duration| Instant::now() + *delay;
        if !self.unsettled.is_empty() {
            self.settle_at = SETTLE.iter().rev().map(from_now).collect();
        }
        if synced.has_unfiled {
            // Once for a note that is still already, and once for one that has only now been saved.
            self.file_at = [STILL_FOR + RETRY, GATHER].iter().map(from_now).collect();
        }
    }

    fn read_files(&mut self, changed: &BTreeSet<ChangedFile>, generation: i64) -> Option<Synced> {
        let listing = self.store.vault.look_at(changed);
        let is_linked = listing
            .iter()
            .flat_map(|(directory, _)| &directory.files)
            .any(|file| file.has_other_names);
        let known_gap = self.coverage.as_ref().is_some_and(|coverage| coverage.gap.is_some());
        let synced = (known_gap || !is_linked)
            .then(|| self.store.index.sync_files(&listing, generation))
            .flatten();
        self.unsettled.retain(|file| !changed.contains(file));
        self.note_unsettled(listing.iter().map(|(directory, _)| directory));
        synced.is_none().then(|| self.lose_track());
        synced
    }

    fn start_afresh(&mut self) -> Option<Synced> {
        // While a folder has no watch, its changes have no events.
        if self.coverage.as_ref().is_some_and(|coverage| coverage.is_partial) {
            self.news.add_gap();
        }
        self.waiting.clear();
        self.unsettled.clear();
        (self.coverage, self.coverage_number) = (None, self.coverage_number + 1);
        let (sender, number) = (self.sender.clone(), self.coverage_number);
        let forward = move |event| drop(sender.send(Message::Event(number, event)));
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
        self.sync_at = (synced.is_err() || coverage.is_partial).then(|| Instant::now() + RETRY);
        self.coverage = Some(coverage);
        self.note_unsettled(listing.iter());
        synced.ok()
    }

    fn note_unsettled<'a>(&mut self, listing: impl Iterator<Item = &'a Directory>) {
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
