//! Whether a watcher is running. Its lock says so, and the system drops that however it ends.

use std::{
    fs::{self, File},
    path::PathBuf,
    process::Command,
    thread,
    time::{Duration, Instant},
};

use serde::{Deserialize, Serialize};

use crate::{
    base::{
        error::{Error, ErrorKind, IoContext, Result},
        fs::{open_private, read_file, replace_file},
    },
    storage::{index::WATCH_LOCK, store::Store},
};

/// The file whose presence tells the watcher to end.
pub const STOP: &str = "stop";
const STATE: &str = "state.json";
const SERVER: &str = "server.json";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
pub struct WatcherState {
    pub running: bool,
    pub pid: Option<u32>,
    /// Whether this caller can skip its walk.
    pub barrier: bool,
    /// Why not, although a watcher is running.
    pub reason: Option<String>,
    /// The server that the watcher runs in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub server: Option<Serving>,
}

/// A server that is ready for requests.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
pub struct Serving {
    pub pid: u32,
    pub url: String,
    /// Its log, if it is detached.
    pub log: Option<PathBuf>,
}

/// What a watcher writes about itself for other processes.
#[derive(Serialize, Deserialize)]
struct StateFile {
    pid: u32,
    identity: String,
    reason: Option<String>,
}

/// Takes the lock that makes this process the vault's one watcher.
pub fn claim(store: &Store) -> Result<File> {
    let path = store.index.watch_folder.join(WATCH_LOCK);
    let lock = open_private(&path).or_cannot("open", &path)?;
    // A dead server's file goes before the lock is ours, which would make it count again.
    if !store.index.is_watched() {
        let _ = fs::remove_file(path.with_file_name(SERVER));
    }
    // `status` takes the lock for an instant to see whether it is free.
    if !wait_until(Duration::from_millis(200), || lock.try_lock().is_ok()) {
        let pid = state(store).pid.map(|pid| format!(", as process {pid}")).unwrap_or_default();
        return Err(Error::new(
            ErrorKind::Busy,
            format!("a watcher is already running for this vault{pid}"),
        )
        .with_hint("`mam stop` ends it"));
    }
    let _ = fs::remove_file(path.with_file_name(STOP));
    publish(store, Some("it is starting"));
    Ok(lock)
}

/// Writes the watcher's state file, with the reason why readers must still walk, if they must.
pub fn publish(store: &Store, reason: Option<&str>) {
    let published = StateFile {
        pid: std::process::id(),
        identity: store.index.identity.clone(),
        reason: reason.map(str::to_owned),
    };
    let path = store.index.watch_folder.join(STATE);
    let bytes = serde_json::to_vec(&published).unwrap_or_default();
    if read_file(&path).ok().as_ref() != Some(&bytes) && store.index.watch_folder.is_dir() {
        let _ = replace_file(&path, &bytes);
    }
}

/// Records the server that this watcher runs in, once it is ready for requests.
pub fn announce(store: &Store, server: &Serving) -> Result<()> {
    let bytes = serde_json::to_vec(server).map_err(Error::invalid)?;
    replace_file(&store.index.watch_folder.join(SERVER), &bytes)
}

/// Returns the running server, if there is one. A killed server leaves its file behind, so that
/// counts only while the watcher's lock is held.
pub fn server(store: &Store) -> Option<Serving> {
    if !store.index.is_watched() {
        return None;
    }
    let path = store.index.watch_folder.join(SERVER);
    serde_json::from_slice(&read_file(&path).ok()?).ok()
}

/// Finds out whether a watcher is running, and whether this caller can rely on it.
pub fn state(store: &Store) -> WatcherState {
    let folder = &store.index.watch_folder;
    if !store.index.is_watched() {
        return WatcherState::default();
    }
    let published: Option<StateFile> =
        read_file(&folder.join(STATE)).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
    let reason = match &published {
        Some(published) if published.identity != store.index.identity => {
            Some("it has other settings, or is another version".to_owned())
        }
        Some(StateFile { reason: Some(reason), .. }) => Some(reason.clone()),
        _ if (0..3).any(|_| store.index.is_vouched_for()) => None,
        _ => Some("it is not answering".to_owned()),
    };
    WatcherState {
        running: true,
        pid: published.map(|published| published.pid),
        barrier: reason.is_none(),
        reason,
        server: server(store),
    }
}

/// Asks the watcher to end and waits until it has. Returns its process id, if one was running.
pub fn stop(store: &Store) -> Result<Option<u32>> {
    let WatcherState { running: true, pid, .. } = state(store) else { return Ok(None) };
    let folder = &store.index.watch_folder;
    let pid = pid.unwrap_or_default();
    fs::write(folder.join(STOP), "").or_cannot("write in", folder)?;
    let lock = File::open(folder.join(WATCH_LOCK)).or_cannot("open", folder)?;
    if wait_until(Duration::from_secs(10), || lock.try_lock_shared().is_ok()) {
        return Ok(Some(pid));
    }
    Err(Error::new(ErrorKind::Busy, "the watcher was asked to stop and has not yet")
        .with_hint(format!("it may be building the index; ending process {pid} yourself is safe")))
}

/// Starts `command`, which runs a watcher, unless one is running. Returns the watcher's process id.
pub fn start(store: &Store, mut command: Command) -> Result<Option<u32>> {
    store.vault.check()?;
    if !store.index.is_watched() {
        let child = command.spawn().or_cannot("start", command.get_program().as_ref())?;
        if !wait_until(Duration::from_secs(10), || state(store).pid == Some(child.id())) {
            return Err(Error::new(ErrorKind::Io, "the watcher did not start")
                .with_hint("run `mam watch` to see why"));
        }
    }
    Ok(state(store).pid)
}

/// Polls `is_done` for at most `time`, and returns whether it came true.
fn wait_until(time: Duration, mut is_done: impl FnMut() -> bool) -> bool {
    let started = Instant::now();
    while !is_done() {
        if started.elapsed() > time {
            return false;
        }
        thread::sleep(Duration::from_millis(5));
    }
    true
}
