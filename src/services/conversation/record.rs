//! What one conversation has had: ids and hashes, never a prompt or a note's text.
//!
//! Losing the record only makes a hook repeat itself, so no failure here is an error.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs::{self, File, TryLockError},
    hash::BuildHasher,
    io::{self, Write},
    ops::Range,
    path::{Path, PathBuf},
    thread,
    time::{Duration, Instant, SystemTime},
};

use serde::{Deserialize, Serialize};

use super::{Fate, Habits};
use crate::{
    base::{
        fs::{atomic, create_private_dir, open_private, read_file},
        text::{name_key, short_hash},
    },
    domain::{
        note::{ContentHash, NoteId, Parsed, StoredNote},
        scope::is_conversation_id,
    },
    storage::{
        index::Record,
        store::{QueryResult, Store, View},
    },
};

const KEPT_FOR: Duration = Duration::from_secs(14 * 24 * 3600);
/// How many of the latest hooks are remembered for `mam why`.
const LOGGED: usize = 12;
/// How many commands have their failures counted.
const MOST_FAILING: usize = 200;
/// How long a hook waits for another of the same conversation.
const LOCK_TIMEOUT: Duration = Duration::from_millis(600);
/// After this many prompts a host that compacts silently may have dropped a note.
const PROMPTS_UNTIL_DROPPED: usize = 20;

/// The record of one conversation, or of one of its subagents.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Conversation {
    /// `None` if the host named no conversation.
    #[serde(skip)]
    file: Option<PathBuf>,
    /// Whether its start has failed, so that its next prompt must give the brief.
    pub is_owed_the_brief: bool,
    pub prompts: usize,
    pub given: BTreeMap<NoteId, Given>,
    /// Hashes of the ids of the preferences and pins that there were, given or not.
    standing: Option<BTreeSet<u64>>,
    /// The id of the host's latest summary, and the prompt at which it or a reminder came.
    pub summary: (Option<NoteId>, usize),
    /// The ids of the notes that were named in one line.
    pub pointed: BTreeSet<NoteId>,
    /// The ids of the notes whose `once` guard has stopped a call.
    stopped: BTreeSet<NoteId>,
    /// The commands that have failed, each under a hash.
    failures: BTreeMap<String, Failures>,
    pub host: Option<String>,
    /// A hash of the scopes that it works in.
    place: Option<String>,
    /// Oldest first.
    pub log: Vec<Logged>,
}

/// How one command has fared.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Failures {
    pub in_a_row: usize,
    /// Whether the agent has been asked to keep its fix.
    pub was_told: bool,
}

/// What one hook did.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Logged {
    pub time: String,
    /// Which prompt it was, counting from 1; `None` for a start.
    pub prompt: Option<usize>,
    /// Whether it answered a tool call that followed that prompt.
    pub is_action: bool,
    pub bytes: usize,
    pub notes: Vec<(NoteId, Fate)>,
    /// How many notes did not fit in the brief.
    pub left_out: usize,
    pub degraded: Vec<String>,
}

impl Logged {
    /// The entry for a tool call that was answered with this many bytes.
    pub fn of_action(
        store: &Store,
        conversation: &Conversation,
        bytes: usize,
        notes: Vec<(NoteId, Fate)>,
    ) -> Self {
        let time = store.clock.now().date_time();
        let prompt = Some(conversation.prompts);
        Self { time, prompt, is_action: true, bytes, notes, ..Self::default() }
    }
}

/// One note as the conversation has had it.
#[derive(Clone, Serialize, Deserialize)]
pub struct Given {
    pub revision: ContentHash,
    /// A hash of the title, paths and commands, then one of each section. Pinning or tagging a note
    /// changes none.
    pub content: Vec<u64>,
    pub sections: BTreeSet<i64>,
    pub prompt: usize,
    /// A hash of its scope and its owner.
    #[serde(default)]
    pub audience: u64,
    /// The root of its checkout, if it is a repository's note.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub checkout: Option<String>,
}

impl Conversation {
    /// Reads the record of the caller's conversation, or starts an empty one.
    pub fn load(store: &Store, subagent: Option<&str>) -> Self {
        let file = record_file(store, subagent);
        let stored = file.as_deref().and_then(Self::read).unwrap_or_default();
        Self { file, host: store.caller.host.clone(), place: Some(place(store)), ..stored }
    }

    /// Keeps the conversation's other hooks waiting for as long as the result lives, since a host
    /// runs those of parallel calls at once. It is `None` if the host named no conversation.
    pub fn lock(store: &Store, subagent: Option<&str>) -> io::Result<Option<File>> {
        let Some(file) = record_file(store, subagent) else { return Ok(None) };
        let lock = open_private(&file.with_extension("lock"))?;
        let started = Instant::now();
        loop {
            match lock.try_lock() {
                Ok(()) => return Ok(Some(lock)),
                Err(TryLockError::WouldBlock) if started.elapsed() < LOCK_TIMEOUT => {
                    thread::sleep(Duration::from_millis(1));
                }
                Err(failure) => return Err(failure.into()),
            }
        }
    }

    fn read(file: &Path) -> Option<Self> {
        serde_json::from_slice(&read_file(file).ok()?).ok()
    }

    /// The latest conversations in the caller's project, or outside any if it is in none.
    pub fn latest(store: &Store, count: usize) -> Vec<Self> {
        let mut files = files_with_times(&records_folder(store));
        files.sort_unstable_by(|a, b| b.cmp(a));
        let here = Some(place(store));
        let conversations = files.iter().filter_map(|(_, file)| Self::read(file));
        conversations.filter(|other| other.place == here).take(count).collect()
    }

    /// Remembers what a hook did. The latest start outlasts any number of prompts.
    pub fn log_hook(&mut self, logged: Logged) {
        self.log.push(logged);
        if self.log.len() > LOGGED {
            let start = self.log.iter().rposition(|logged| logged.prompt.is_none());
            let oldest_to_drop = if start == Some(0) { 1 } else { 0 };
            self.log.remove(oldest_to_drop);
        }
    }

    /// Whether the host named the conversation, so that it has a record.
    pub fn is_recorded(&self) -> bool {
        self.file.is_some()
    }

    /// Whether no hook has answered in this conversation yet.
    pub fn is_blank(&self) -> bool {
        self.standing.is_none()
    }

    /// Writes the record, and returns whether it could.
    pub fn save(&self) -> bool {
        let write = |file: &PathBuf| {
            let folder = file.parent().unwrap_or(file);
            create_private_dir(folder)?;
            let mut staged = tempfile::NamedTempFile::new_in(folder)?;
            staged.write_all(&serde_json::to_vec(self)?)?;
            atomic::replace_without_flush(staged, file)
        };
        self.file.as_ref().is_some_and(|file| write(file).is_ok())
    }

    /// Writes down that a `once` guard stops a call. It returns false if the guard has stopped one
    /// before, or if the record cannot be written.
    pub fn record_first_stop(&mut self, id: &NoteId) -> bool {
        self.stopped.insert(id.clone()) && self.save()
    }

    /// Whether the latest run of this command failed.
    pub fn has_failed(&self, command: &str) -> bool {
        self.failures.get(&self.command_hash(command)).is_some_and(|it| it.in_a_row > 0)
    }

    /// Returns how a command has fared, unless it is new and too many have failed already.
    pub fn failures_of(&mut self, command: &str) -> Option<&mut Failures> {
        let hash = self.command_hash(command);
        self.failures.retain(|_, failures| failures.in_a_row > 0 || failures.was_told);
        if self.failures.len() >= MOST_FAILING && !self.failures.contains_key(&hash) {
            return None;
        }
        Some(self.failures.entry(hash).or_default())
    }

    /// A hash that differs from one conversation to the next.
    fn command_hash(&self, command: &str) -> String {
        short_hash(format!("{:?} {command}", self.file).as_bytes(), 8)
    }

    /// Whether the host still has this section of the note with this id.
    pub fn has_section(&self, id: &NoteId, section: i64, habits: Habits) -> bool {
        self.given.get(id).is_some_and(|given| {
            let may_be_dropped =
                habits.compacts_silently && self.prompts > given.prompt + PROMPTS_UNTIL_DROPPED;
            given.sections.contains(&section) && !may_be_dropped
        })
    }

    /// Whether the host still has these sections of the note, as its file has them now.
    pub fn has_had(&self, parsed: &Parsed, sections: &Range<i64>, habits: Habits) -> bool {
        let id = &parsed.note.id;
        sections.clone().all(|section| self.has_section(id, section, habits))
            && self
                .given
                .get(id)
                .is_some_and(|given| given.content == hashes(&parsed.note, &parsed.sections))
    }

    /// Forgets what was given, as the host has, and clears away the records of old conversations.
    /// A conversation that `is_resumed` may be given its notes again, but is still owed
    /// corrections.
    pub fn start_over(&mut self, is_resumed: bool) {
        self.is_owed_the_brief = true;
        self.standing = None;
        self.pointed.clear();
        if is_resumed {
            for given in self.given.values_mut() {
                given.sections.clear();
            }
        } else {
            self.given.clear();
            self.stopped.clear();
        }
        let Some(folder) = self.file.as_deref().and_then(Path::parent) else { return };
        for (modified, file) in files_with_times(folder) {
            if modified.elapsed().is_ok_and(|age| age > KEPT_FOR) {
                let _ = fs::remove_file(file);
            }
        }
    }

    /// Remembers that the host has been given these sections of a note.
    pub fn record_given(
        &mut self,
        view: &View,
        record: &Record,
        sections: Range<i64>,
    ) -> QueryResult<()> {
        self.add_given(&record.note, content_hashes(view, record)?, sections);
        Ok(())
    }

    /// The same for a note that was read from its file.
    pub fn record_given_from_file(&mut self, parsed: &Parsed, sections: Range<i64>) {
        self.add_given(&parsed.note, hashes(&parsed.note, &parsed.sections), sections);
    }

    fn add_given(&mut self, note: &StoredNote, content: Vec<u64>, sections: Range<i64>) {
        let mut sections: BTreeSet<i64> = sections.collect();
        if let Some(earlier) = self.given.remove(&note.id)
            && earlier.content == content
        {
            sections.extend(earlier.sections);
        }
        self.given.insert(
            note.id.clone(),
            Given {
                revision: note.revision.clone(),
                content,
                sections,
                prompt: self.prompts,
                audience: audience_hash(note),
                checkout: note.checkout().map(str::to_owned),
            },
        );
    }

    /// Records which preferences and pins there are, and returns those that are new since last
    /// time.
    pub fn record_standing(&mut self, ids: &[String]) -> Vec<NoteId> {
        let hash = |id: &String| rustc_hash::FxBuildHasher.hash_one(id);
        let Some(known) = self.standing.replace(ids.iter().map(hash).collect()) else {
            return Vec::new();
        };
        ids.iter().filter(|id| !known.contains(&hash(id))).map(NoteId::new).collect()
    }
}

/// The files of a folder with the times when they were last written, as far as they can be read.
fn files_with_times(folder: &Path) -> Vec<(SystemTime, PathBuf)> {
    let Ok(entries) = fs::read_dir(folder) else { return Vec::new() };
    let mut files = Vec::new();
    for entry in entries.flatten() {
        if let Ok(modified) = entry.metadata().and_then(|file| file.modified()) {
            files.push((modified, entry.path()));
        }
    }
    files
}

/// The folder of the records. A start clears away whatever in it is older than [`KEPT_FOR`].
pub fn records_folder(store: &Store) -> PathBuf {
    store.vault.state.join("conversations")
}

/// Where the record of the caller's conversation, or of one of its subagents, is kept.
fn record_file(store: &Store, subagent: Option<&str>) -> Option<PathBuf> {
    let session = store.caller.session.as_deref().filter(|session| is_conversation_id(session))?;
    let name = short_hash(format!("{:?}", (&store.caller.host, session, subagent)).as_bytes(), 24);
    Some(records_folder(store).join(name))
}

/// A hash of the scopes that the caller works in.
fn place(store: &Store) -> String {
    let caller = &store.caller;
    let project = caller.project.repo.as_ref().or(caller.project.name.as_ref());
    let names = [project, caller.workspace.as_ref(), caller.tenant.as_ref()]
        .map(|name| name.map(|name| name_key(name)).unwrap_or_default());
    short_hash(names.join("\n").as_bytes(), 16)
}

/// The hashes of a note as the index has it, to compare with [`Given::content`].
pub fn content_hashes(view: &View, record: &Record) -> QueryResult<Vec<u64>> {
    Ok(hashes(&record.note, &view.snapshot.sections(record, 0, usize::MAX)?))
}

/// The hash to compare with [`Given::audience`].
pub fn audience_hash(note: &StoredNote) -> u64 {
    rustc_hash::FxBuildHasher.hash_one((note.place(), &note.agent))
}

fn hashes(note: &StoredNote, sections: &[String]) -> Vec<u64> {
    let heading = note.title.clone() + &note.triggers.applies_to().unwrap_or_default();
    let texts = [&heading].into_iter().chain(sections);
    texts.map(|text| rustc_hash::FxBuildHasher.hash_one(text)).collect()
}
