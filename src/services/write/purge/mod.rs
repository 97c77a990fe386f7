//! Erases a note from the vault and from everything that `mam` keeps beside it.
//!
//! The note goes first, as an ordinary change. If the rest is cut short, its id is still in the
//! history, and purging it again finishes the work.

mod earlier_state;
mod links;
mod target;
mod traces;

use std::path::PathBuf;

use rustc_hash::FxHashSet;
use serde::Serialize;

use self::target::PurgeTarget;
use crate::{
    base::error::{Error, ErrorKind, Result, printable},
    config::state_folders,
    domain::note::{Parsed, StoredNote},
    semantic::vectors,
    storage::{
        index::{Record, Selection},
        store::{Plan, QueryResult, Store, View},
        vault::{Change, History, Version},
    },
};

/// What a purge is called in the history.
const ACTION: &str = "purge";

/// What a purge did, and what it could not.
#[derive(Clone, Debug, Serialize, schemars::JsonSchema)]
#[non_exhaustive]
pub struct Purged {
    /// The ids of the notes.
    pub ids: Vec<String>,
    /// How many changes to them were taken out of the history.
    pub versions: usize,
    /// Where they may live on.
    pub out_of_reach: Vec<String>,
}

/// Erases the named notes, with their history, receipts, vectors and index entries. It cannot be
/// undone.
pub fn purge(store: &Store, names: &[&str]) -> Result<Purged> {
    store.require_consent()?;
    let in_repositories = store.read(|view| in_repositories(view, names))?;
    let store = &store.without_repositories();
    let Removal { targets, earlier, remaining: mut out_of_reach } =
        match store.write(ACTION, |plan| plan_removal(plan, names)) {
            // A file that was written and deleted by hand was only ever in the index.
            Err(error) if error.kind() == ErrorKind::NotFound => {
                let _ = erase_from_index(store);
                return Err(error);
            }
            outcome => outcome?,
        };
    out_of_reach.extend(in_repositories);
    // The vault's own history goes last, as a purge that is cut short finds the note there again.
    let versions = earlier_state::erase(store, &earlier, &targets)?
        + traces::erase_from_history(store, &targets)?;
    traces::remove_leftovers(store, &targets)?;
    erase_from_index(store)?;
    out_of_reach.extend(earlier_state::places_left(store, &earlier, &targets));
    out_of_reach.extend(copies_elsewhere(store));
    let ids = targets.iter().map(|target| target.note.id.to_string()).collect();
    Ok(Purged { ids, versions, out_of_reach })
}

/// Leaves nothing in the index and among the vectors but what the vault has now.
fn erase_from_index(store: &Store) -> Result<()> {
    // FTS5 keeps the words of a deleted row, even after a VACUUM.
    store.rebuild_index()?;
    vectors::erase_unused(store)
}

/// Names the repositories' files that are copies of these notes. A note that only a repository has is
/// refused.
fn in_repositories(view: &View, names: &[&str]) -> QueryResult<Vec<String>> {
    let mut places = Vec::new();
    for record in names.iter().filter_map(|name| view.find(name).ok()) {
        let note = &record.note;
        let twins = view.snapshot.with_id(&note.id)?;
        if twins.iter().all(|twin| twin.note.repository.is_some()) {
            return Err(Error::invalid(format!(
                "{} is in a repository, and not in your vault",
                note.path
            ))
            .with_hint("delete its file and commit that; Git's history keeps its own copy")
            .into());
        }
        if twins.iter().any(|twin| twin.note.is_shared) {
            places.push(format!("{} was shared, so its project's repository has it", note.id));
        }
    }
    Ok(places)
}

/// What the first step of a purge has found.
struct Removal {
    targets: Vec<PurgeTarget>,
    /// The state folders from before the vault was moved.
    earlier: Vec<PathBuf>,
    /// A line for each other note that still speaks of a target.
    remaining: Vec<String>,
}

/// Plans the removal of the notes' files and receipts, and of the links to them.
fn plan_removal(plan: &mut Plan, names: &[&str]) -> QueryResult<Removal> {
    let store = plan.view.store;
    let mut targets = Vec::new();
    let mut files: Vec<Record> = Vec::new();
    let mut past = target::versions_in(&History::of(&store.vault));
    let earlier = earlier_state::find(plan.view, names, &mut past)?;
    for name in names {
        targets.push(PurgeTarget::find(plan.view, name, &past, &mut files)?);
    }
    let all_notes = Selection { statuses: Vec::new(), ..vectors::everything(plan.view)? };
    let notes = plan.view.snapshot.newest(&all_notes, usize::MAX)?;
    add_rewordings(plan.view, &mut targets, &mut files, &notes, &past)?;
    files.sort_by_key(|record| record.key);
    files.dedup_by_key(|record| record.key);
    for record in &files {
        store.check_rights(record)?;
        plan.add(Change::remove(record.note.note_path(), plan.bytes(record)?));
    }
    for path in store.vault.receipts() {
        let Some(bytes) = store.vault.read(&path)? else { continue };
        let receipt = Version { path, bytes };
        if targets.iter().any(|target| target.matches(&receipt)) {
            plan.add(Change::remove(receipt.path, receipt.bytes));
        }
    }
    let remaining = links::unlink(plan, &targets, &files, &notes)?;
    Ok(Removal { targets, earlier, remaining })
}

/// Adds the rewordings of each target that were never confirmed, and theirs in turn, whether they are
/// among the vault's `notes` or only in its `past`.
fn add_rewordings(
    view: &View,
    targets: &mut Vec<PurgeTarget>,
    files: &mut Vec<Record>,
    notes: &[Record],
    past: &[Parsed],
) -> QueryResult<()> {
    let mut known: FxHashSet<&str> = notes.iter().map(|record| record.note.id.as_str()).collect();
    let deleted: Vec<&Parsed> =
        past.iter().filter(|it| known.insert(it.note.id.as_str())).collect();
    let mut position = 0;
    while position < targets.len() {
        let is_new_rewording = |note: &StoredNote| {
            targets[position].has_as_rewording(note)
                && target::may_purge(view, note)
                && targets.iter().all(|target| target.note.id != note.id)
        };
        let mut rewordings: Vec<StoredNote> = Vec::new();
        for record in notes.iter().filter(|record| is_new_rewording(&record.note)) {
            files.push(record.clone());
            rewordings.push(record.note.clone());
        }
        rewordings
            .extend(deleted.iter().map(|it| &it.note).filter(|it| is_new_rewording(it)).cloned());
        for rewording in rewordings {
            targets.push(PurgeTarget::of(view, rewording, past, files)?);
        }
        position += 1;
    }
    Ok(())
}

/// Names the places outside `mam` that may keep a copy of any note.
fn copies_elsewhere(store: &Store) -> Vec<String> {
    let mut places = Vec::new();
    if let Some(folder) = store.vault.root.ancestors().find(|folder| folder.join(".git").exists()) {
        places.push(format!("the Git history in {}, and its remotes", folder.display()));
    }
    if let Some(remote) = &store.settings.sync_remote {
        places.push(format!(
            "the history of the remote {}, and this machine's copy of that in {}",
            printable(remote),
            store.vault.state.join(state_folders::SYNC).display()
        ));
        places.push(
            "your other machines: the next sync deletes it there, and each keeps it in its own \
             history until you purge it there too"
                .to_owned(),
        );
    }
    places.push(
        "Git, sync services, Obsidian's file recovery and backups keep their own copies".to_owned(),
    );
    places.push(
        "so do the conversations and instruction files of agents that were given it, and any \
         provider that it was sent to"
            .to_owned(),
    );
    places
}
