//! Makes candidates of what hosts write into their own memory files, if `follow` is on.
//!
//! Invariant: an entry is offered once. One that was purged or undone does not come back.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
    sync::mpsc::{self, RecvTimeoutError, Sender},
    thread,
    time::Duration,
};

use serde::{Deserialize, Serialize};

use super::{
    Import, Imported,
    discover::host_memories,
    follow,
    pipeline::{CheckedRecord, ReadSource, import_sources},
    record::Belongs,
    source::files_under,
};
use crate::{
    base::{
        error::{Error, Result},
        fs::replace_file,
        text::short_hash,
    },
    config::{environment::Environment, settings::Settings},
    domain::scope::Caller,
    services::write::FOLLOW,
    storage::store::Store,
};

/// How often the watcher looks at the sizes and times of the hosts' files.
const PAUSE: Duration = Duration::from_secs(3);

/// What has been collected on this machine. Without it, the vault's own notes still keep out all
/// that is in them.
#[derive(Default, Serialize, Deserialize)]
struct Collected {
    /// A hash of the names, sizes and times of each source's files, as they were last read.
    stamps: BTreeMap<String, String>,
    /// The first id ending of each entry that has been offered.
    entries: BTreeSet<String>,
}

/// Makes a candidate of each entry that is new in the hosts' memory files, and returns a report for
/// each source that has changed. What cannot be read, or is not certain of its project, is left for
/// an import to name.
pub fn collect(store: &Store) -> Result<Vec<Imported>> {
    let Some(hosts) = &store.settings.host_folders else { return Ok(Vec::new()) };
    let state_file = store.vault.state.join("collected.json");
    let saved = std::fs::read(&state_file).ok();
    let mut collected: Collected =
        saved.and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default();
    let mut has_changed = false;
    let mut sources = Vec::new();
    for request in host_memories(hosts) {
        let stamp = stamp_of(&request.path);
        let name = request.path.to_string_lossy().into_owned();
        if collected.stamps.insert(name, stamp.clone()) != Some(stamp) {
            has_changed = true;
            sources.extend(new_entries(store, &request, &mut collected.entries));
        }
    }
    if !has_changed {
        return Ok(Vec::new());
    }
    let reports = import_sources(store, sources, FOLLOW)?;
    replace_file(&state_file, &serde_json::to_vec(&collected).map_err(Error::invalid)?)?;
    follow(store)?;
    Ok(reports)
}

/// Reads one source, and keeps the records that are not among the `offered` ones. They are added
/// there.
fn new_entries(
    store: &Store,
    request: &Import,
    offered: &mut BTreeSet<String>,
) -> Option<ReadSource> {
    let mut source = ReadSource::read(store, request, &mut Vec::new()).ok()?;
    source.records.retain(|checked| {
        !offered.contains(&checked.identity.endings()[0])
            && may_collect(checked, &store.settings)
            && offered.insert(checked.identity.endings()[0].clone())
    });
    if source.records.is_empty() { None } else { Some(source) }
}

/// Whether a record's project is certain, and is not one in which memory is switched off.
fn may_collect(checked: &CheckedRecord, settings: &Settings) -> bool {
    match &checked.record.belongs {
        Belongs::Guessed(_) | Belongs::OneOf(_) => false,
        Belongs::ToFolder(folder) | Belongs::Near(folder) => {
            !Caller::identify(&Environment::bare(folder), settings).off
        }
        Belongs::Unsaid | Belongs::To(_) => true,
    }
}

fn stamp_of(source: &Path) -> String {
    let describe = |path: PathBuf| {
        let stamp = path.metadata().map(|file| (file.len(), file.modified().ok())).ok();
        format!("{path:?} {stamp:?}\n")
    };
    let files: String = files_under(source, &["md"]).flatten().map(describe).collect();
    short_hash(files.as_bytes(), 16)
}

/// A background thread that collects for as long as the watcher runs.
pub struct CollectTimer {
    _alive: Sender<()>,
}

impl CollectTimer {
    /// Starts the timer, if `follow` is on.
    pub fn start(watcher: &Store) -> Option<Self> {
        if !watcher.settings.follow {
            return None;
        }
        let store = Store::new(watcher.settings.clone(), Caller::default(), watcher.clock);
        let (alive, ended) = mpsc::channel();
        let at_start = follow_in_file(&store.settings);
        let collect_until_ended = move || {
            loop {
                // The person may have switched it off since. A failure is tried again next time.
                if follow_in_file(&store.settings) == at_start {
                    let _ = collect(&store);
                }
                if ended.recv_timeout(PAUSE) != Err(RecvTimeoutError::Timeout) {
                    return;
                }
            }
        };
        thread::Builder::new().spawn(collect_until_ended).ok()?;
        Some(Self { _alive: alive })
    }
}

fn follow_in_file(settings: &Settings) -> Option<bool> {
    settings.as_written_now().ok().map(|written| written.follow)
}
