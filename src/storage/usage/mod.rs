//! When notes were given to an agent or read, counted on this machine and outside the vault.
//!
//! Invariant: it holds ids, sizes and times, never a prompt, a command, a path or an output.
//! Recording takes one append, waits for nothing and cannot fail. Losing the record makes no note
//! look unused.

mod counts;
mod vitality;

use std::{fs, io::Write, path::PathBuf};

use serde::{Deserialize, Serialize};

pub use self::{
    counts::{ActionCounts, Help},
    vitality::Usage,
};
use crate::{
    base::{clock::Moment, fs::create_private_dir, text::name_key},
    domain::scope::{Audience, Caller, Scope},
    storage::store::Store,
};

/// How many days of the record are kept. Each month has a file of its own.
const KEPT_DAYS: i64 = 400;

/// One call that gave or showed notes.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Use {
    time: i64,
    /// The scopes that an agent was at work in.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    places: Vec<String>,
    /// The notes that were asked for or that matched. Those of the brief are not among them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub ids: Vec<String>,
    /// Those of them that were given in full at a prompt.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub at_prompt: Vec<String>,
    /// Those of them that were given at a tool call.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub at_action: Vec<String>,
    /// Those that answered an error in the call's output.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub answered: Vec<String>,
    /// Those whose guards stopped the call.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub stopped: Vec<String>,
    /// The note that a prompt taught once more.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub repeated: Vec<String>,
    /// How many characters an agent was given.
    pub characters: usize,
    /// How long a hook took.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub microseconds: Option<u64>,
}

impl Use {
    /// Describes a call that gave an agent this text, which holds the notes with these ids.
    pub fn of_text(text: &str, ids: Vec<String>) -> Self {
        Self { ids, characters: text.chars().count(), ..Self::default() }
    }

    /// Appends this use to the month's file, unless `track_usage` is off. Failures are ignored.
    pub fn record(mut self, store: &Store) {
        if !store.settings.track_usage {
            return;
        }
        let now = store.clock.now();
        self.time = now.0;
        if self.characters > 0 || self.microseconds.is_some() {
            self.places = places_of(&store.caller);
        }
        let path = folder(store).join(file_name(now));
        if !path.is_file() {
            let _ = create_private_dir(&folder(store));
            delete_old_files(store, now);
            // This fails if something else has the name. Opening a FIFO would never return.
            let _ = fs::File::create_new(&path);
        }
        let line = format!("{}\n", serde_json::to_string(&self).unwrap_or_default());
        if path.is_file()
            && let Ok(mut file) = fs::File::options().append(true).open(&path)
        {
            let _ = file.write_all(line.as_bytes());
        }
    }
}

/// Deletes the files of the months that are no longer kept.
fn delete_old_files(store: &Store, now: Moment) {
    let oldest_kept = file_name(now.plus_days(-KEPT_DAYS));
    for file in files(store) {
        if file.file_name().is_some_and(|name| *name.to_string_lossy() < *oldest_kept) {
            let _ = fs::remove_file(file);
        }
    }
}

fn folder(store: &Store) -> PathBuf {
    store.vault.state.join("usage")
}

/// Returns the name of the file for the month of `time`. The names sort by date.
fn file_name(time: Moment) -> String {
    let (year, month, _) = time.civil();
    format!("{year}-{month:02}.jsonl")
}

fn files(store: &Store) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder(store)).into_iter().flatten().flatten();
    entries.map(|entry| entry.path()).filter(|path| path.is_file()).collect()
}

/// Reads every use on record, oldest first. A line that cannot be read is passed over.
fn all(store: &Store) -> Vec<Use> {
    let mut uses: Vec<Use> = Vec::new();
    if !store.settings.track_usage {
        return uses;
    }
    for path in files(store) {
        let Ok(bytes) = fs::read(path) else { continue };
        uses.extend(
            bytes.split(|byte| *byte == b'\n').filter_map(|line| serde_json::from_slice(line).ok()),
        );
    }
    uses.sort_by_key(|used| used.time);
    uses
}

/// Names the caller's scopes, narrowest first. A project is there under its origin and under its
/// name.
fn places_of(caller: &Caller) -> Vec<String> {
    let mut places: Vec<String> = caller.project.repo.iter().cloned().collect();
    for scope in Scope::NAMED {
        if let Some(name) = caller.name_of(scope) {
            places.push(format!("{scope}:{}", name_key(name)));
        }
    }
    places.push(Scope::Global.to_string());
    places
}

/// Returns the names under which work in a note's scope is recorded.
fn places_for(audience: &Audience) -> Vec<String> {
    if !audience.repos.is_empty() {
        return audience.repos.clone();
    }
    match &audience.name {
        Some(name) => vec![format!("{}:{}", audience.scope, name_key(name))],
        None => vec![audience.scope.to_string()],
    }
}
