//! Erases a note from the vault and from everything that `mam` keeps beside it.
//!
//! The note goes first, as an ordinary change. If the rest is cut short, its id is still in the
//! history, and purging it again finishes the work.

use std::{fs, path::PathBuf};

use serde::Serialize;

use super::{Receipt, history::parsed};
use crate::{
    base::{
        error::{ErrorKind, IoContext, Result},
        fs::read_file,
        text::{Source, one_line},
    },
    domain::{
        note::{self, NotePath, NoteType, Status, StoredNote, is_generated, link_key, list_value},
        scope::Reach,
    },
    semantic::vectors,
    services::compare::points_to,
    storage::{
        index::{Record, Selection},
        store::{Plan, QueryError, QueryResult, Store, View},
        vault::{Change, ChangeSet, History, Version},
    },
};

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

/// A note that is being erased, and each text that it has had.
struct Doomed {
    note: StoredNote,
    bodies: Vec<String>,
    /// Whether a note that stays has the same id, so that only its path tells this one apart.
    has_twin: bool,
}

impl Doomed {
    fn is(&self, version: &Version) -> bool {
        match parsed(version) {
            Some(_) if self.has_twin => version.path.as_str() == self.note.path,
            Some(parsed) => parsed.note.id.eq_ignore_ascii_case(&self.note.id),
            None => {
                version.path.as_str() == self.note.path
                    || Receipt::summary_in(&version.bytes).is_some_and(|summary| {
                        self.note.note_type == NoteType::Session
                            && self.bodies.contains(&one_line(&summary))
                    })
            }
        }
    }
}

pub fn purge(store: &Store, names: &[&str]) -> Result<Purged> {
    store.require_consent()?;
    let (doomed, mut out_of_reach) = store.write("purge", |plan| {
        let (mut doomed, mut files) = (Vec::<Doomed>::new(), Vec::<Record>::new());
        for name in names {
            let note = find(plan.view, name, &mut files)?;
            let has_twin = plan
                .view
                .snapshot
                .with_id(&note.id)?
                .iter()
                .any(|other| files.iter().all(|file| file.key != other.key));
            doomed.push(Doomed { has_twin, bodies: bodies(plan.view, &note, &files)?, note });
        }
        files.sort_by_key(|record| record.key);
        files.dedup_by_key(|record| record.key);
        for record in &files {
            store.check_rights(record)?;
            plan.add(Change::remove(record.note.note_path(), plan.bytes(record)?));
        }
        for path in store.vault.receipts() {
            let receipt = store.vault.read(&path)?.map(|bytes| Version { path, bytes });
            receipt
                .filter(|receipt| doomed.iter().any(|doomed| doomed.is(receipt)))
                .into_iter()
                .for_each(|Version { path, bytes }| plan.add(Change::remove(path, bytes)));
        }
        let remaining = unlink(plan, &files)?;
        Ok((doomed, remaining))
    })?;
    let mut versions = 0;
    store.with_history(|history| {
        history.rewrite(|set| scrub(set, &doomed, &mut versions))?;
        history.mark(
            &ChangeSet {
                action: "purge".to_owned(),
                by: store.caller.host.clone(),
                ..ChangeSet::default()
            },
            store.clock.now(),
        )
    })?;
    remove_leftovers(store, &doomed)?;
    // FTS5 keeps the words of a deleted row, even after a VACUUM.
    store.rebuild_index()?;
    vectors::erase_unused(store)?;
    if let Some(folder) = store.vault.root.ancestors().find(|folder| folder.join(".git").exists()) {
        out_of_reach.push(format!("the Git history in {}, and its remotes", folder.display()));
    }
    out_of_reach.push(
        "Git, sync services, Obsidian's file recovery and backups keep their own copies".to_owned(),
    );
    out_of_reach.push(
        "so do the conversations and instruction files of agents that were given it, and any \
         provider that it was sent to"
            .to_owned(),
    );
    Ok(Purged {
        ids: doomed.into_iter().map(|doomed| doomed.note.id).collect(),
        versions,
        out_of_reach,
    })
}

/// The note that `name` names, in the vault or else in the history. Adds its file and its copies to
/// `files`.
fn find(view: &View, name: &str, files: &mut Vec<Record>) -> QueryResult<StoredNote> {
    let missing = match view.find(name) {
        Ok(record) => {
            let copies = view.snapshot.with_id(&record.note.id)?.into_iter();
            files.extend(copies.filter(|copy| {
                copy.note.status == Status::Conflict
                    && record.note.status != Status::Conflict
                    && view.sees(copy)
            }));
            files.push(record.clone());
            return Ok(record.note);
        }
        Err(QueryError::Refused(error)) if error.kind() == ErrorKind::NotFound => error,
        Err(other) => return Err(other),
    };
    let caller = &view.store.caller;
    let is_it = |note: &StoredNote| {
        (note.id == name || note.short_id() == name)
            && caller.sees(&note.audience(), Reach::Widest)
            && caller.may_change(&note.audience())
    };
    match stored_versions(view).map(|parsed| parsed.note).find(is_it) {
        Some(note) if view.snapshot.with_id(&note.id)?.is_empty() => Ok(note),
        _ => Err(missing.into()),
    }
}

fn stored_versions(view: &View) -> impl Iterator<Item = note::Parsed> {
    let entries: Vec<_> = History::of(&view.store.vault).entries().collect();
    entries
        .into_iter()
        .flat_map(|entry| entry.set.changes)
        .flat_map(|change| [change.after, change.before])
        .flatten()
        .filter_map(|version| parsed(&version))
}

/// Only a summary has a receipt, which is known by its text.
fn bodies(view: &View, note: &StoredNote, files: &[Record]) -> QueryResult<Vec<String>> {
    let mut bodies = Vec::new();
    if note.note_type == NoteType::Session {
        bodies.extend(
            stored_versions(view)
                .filter(|version| version.note.id == note.id)
                .map(|version| one_line(&version.sections.concat())),
        );
        for record in files.iter().filter(|record| record.note.id == note.id) {
            bodies.push(one_line(&view.snapshot.body(record)?));
        }
    }
    Ok(bodies)
}

/// Takes the links that `mam` wrote to these files out of other headers, as a file's name holds its
/// title. Returns a line for each note that still speaks of one.
fn unlink(plan: &mut Plan, files: &[Record]) -> QueryResult<Vec<String>> {
    let (view, mut remaining) = (plan.view, Vec::new());
    let is_doomed =
        |link: &String| files.iter().any(|file| points_to(std::slice::from_ref(link), &file.note));
    let everyone = Selection { statuses: Vec::new(), ..vectors::everything(view)? };
    for file in files {
        let path = file.note.note_path();
        let mut others = view.snapshot.mentioning(&everyone, path.stem())?;
        others.extend(view.snapshot.mentioning(&everyone, &file.note.id)?);
        for other in others.iter().filter(|other| {
            files.iter().all(|file| file.key != other.key) && other.note.status.is_writable()
        }) {
            let note = &other.note;
            let lists = [
                ("supersedes", &note.supersedes),
                ("superseded_by", &note.superseded_by),
                ("derived_from", &note.derived_from),
                ("distinct_from", &note.distinct_from),
                ("retires", &note.retires),
            ];
            let mut keys: Vec<_> = lists
                .into_iter()
                .filter(|(_, links)| links.iter().any(is_doomed))
                .map(|(key, links)| (key, list_value(links.iter().filter(|link| !is_doomed(link)))))
                .collect();
            if !note.retires.is_empty() && note.retires.iter().all(is_doomed) {
                // With nothing to retire, the request would become a note.
                keys.push(("status", note::text_value("deprecated")));
            }
            if plan.set_keys(other, &keys).is_err() && view.sees(other) {
                remaining.push(format!("the header of {} links to it", note.path));
            }
        }
        let linking =
            view.snapshot.linking_to(&view.selection(Reach::Widest)?, &link_key(path.as_str()))?;
        remaining.extend(
            linking
                .iter()
                .filter(|other| other.note.links.iter().any(is_doomed))
                .map(|other| format!("the text of {} links to it", other.note.path)),
        );
        let relatives = [&file.note.supersedes, &file.note.superseded_by]
            .into_iter()
            .flatten()
            .map(|link| view.snapshot.linked(link));
        for relative in relatives.collect::<Result<Vec<_>, _>>()?.into_iter().flatten() {
            if view.sees(&relative) && files.iter().all(|file| file.key != relative.key) {
                remaining.push(format!(
                    "{} is another version of it, and stays as it is ({})",
                    relative.note.id, relative.note.status
                ));
            }
        }
    }
    Ok(remaining)
}

/// Takes the notes out of one record, and their names out of the other files in it.
fn scrub(set: &mut ChangeSet, doomed: &[Doomed], removed: &mut usize) -> bool {
    let count = set.changes.len();
    set.changes.retain(|change| {
        !change.versions().any(|version| doomed.iter().any(|doomed| doomed.is(version)))
    });
    *removed += if set.action == "purge" { 0 } else { count - set.changes.len() };
    set.changes.retain(|_| set.action != "purge");
    let mut is_revised = set.changes.len() != count;
    for Doomed { note, .. } in doomed {
        let path = NotePath::new(&note.path);
        let versions = set
            .changes
            .iter_mut()
            .flat_map(|change| [&mut change.before, &mut change.after])
            .flatten();
        // A name that a person chose may be an ordinary word, and counts only in a link.
        let name = if is_generated(path.stem(), &note.id) {
            path.stem().to_owned()
        } else {
            format!("[[{}]]", path.stem())
        };
        for version in versions {
            if let Some(text) =
                str::from_utf8(&version.bytes).ok().filter(|text| text.contains(&name))
            {
                (version.bytes, is_revised) = (text.replace(&name, &note.id).into_bytes(), true);
            }
        }
    }
    is_revised
}

/// The editor's copies of the notes, the plans of `tidy`, and the index of the Python `mam`, which
/// holds every note's text.
fn remove_leftovers(store: &Store, doomed: &[Doomed]) -> Result<()> {
    let state = &store.settings.state_dir;
    let indexes =
        store.settings.index_path.clone().into_iter().chain([state.join("memory.sqlite3")]);
    let with_journals = indexes.flat_map(|index| {
        ["", "-wal", "-shm", "-journal"]
            .map(|ending| PathBuf::from(format!("{}{ending}", index.display())))
    });
    let is_copy = |draft: &PathBuf| {
        read_file(draft).is_ok_and(|bytes| {
            doomed.iter().any(|doomed| Source::decode(&bytes).text.contains(&doomed.note.id))
        })
    };
    let drafts = fs::read_dir(state.join("drafts"))
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path())
        .filter(is_copy);
    let plans =
        fs::read_dir(store.vault.plans()).into_iter().flatten().flatten().map(|entry| entry.path());
    with_journals
        .filter(|file| file.is_file())
        .chain(drafts)
        .chain(plans)
        .try_for_each(|file| fs::remove_file(&file).or_cannot("remove", &file))
}
