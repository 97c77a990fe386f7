//! Erases a note from the vault and from everything that `mam` keeps beside it.
//!
//! The note goes first, as an ordinary change. If the rest is cut short, its id is still in the
//! history, and purging it again finishes the work.

mod links;
mod target;
mod traces;

use serde::Serialize;

use self::target::PurgeTarget;
use crate::{
    base::error::{Error, Result},
    semantic::vectors,
    storage::{
        index::Record,
        store::{Plan, QueryResult, Store, View},
        vault::{Change, Version},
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
    let (targets, mut out_of_reach) = store.write(ACTION, |plan| plan_removal(plan, names))?;
    out_of_reach.extend(in_repositories);
    let versions = traces::erase_from_history(store, &targets)?;
    traces::remove_leftovers(store, &targets)?;
    // FTS5 keeps the words of a deleted row, even after a VACUUM.
    store.rebuild_index()?;
    vectors::erase_unused(store)?;
    out_of_reach.extend(copies_elsewhere(store));
    let ids = targets.iter().map(|target| target.note.id.to_string()).collect();
    Ok(Purged { ids, versions, out_of_reach })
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

/// Plans the removal of the notes' files and receipts, and of the links to them. Returns the notes,
/// and a line for each other note that still speaks of one.
fn plan_removal(plan: &mut Plan, names: &[&str]) -> QueryResult<(Vec<PurgeTarget>, Vec<String>)> {
    let store = plan.view.store;
    let mut targets = Vec::new();
    let mut files: Vec<Record> = Vec::new();
    for name in names {
        targets.push(PurgeTarget::find(plan.view, name, &mut files)?);
    }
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
    let remaining = links::unlink(plan, &files)?;
    Ok((targets, remaining))
}

/// Names the places outside `mam` that may keep a copy of any note.
fn copies_elsewhere(store: &Store) -> Vec<String> {
    let mut places = Vec::new();
    if let Some(folder) = store.vault.root.ancestors().find(|folder| folder.join(".git").exists()) {
        places.push(format!("the Git history in {}, and its remotes", folder.display()));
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
