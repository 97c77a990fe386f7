//! Lists what was changed, by `mam` or by other programs, as far as the caller may see it.

use std::path::Path;

use rustc_hash::FxHashSet;
use serde::Serialize;

use crate::{
    base::{
        clock::Moment,
        error::{ErrorKind, Result, printable},
        text::{Source, diff, one_line},
    },
    domain::{
        note::{self, Parsed, Status, StoredNote, id_ending},
        scope::{Audience, Reach, Scope},
    },
    services::recall::NoteName,
    storage::{
        index::Record,
        store::{QueryError, QueryResult, Store, View},
        team::Agreement,
        vault::{Change, History, HistoryEntry, Version},
    },
};

/// The changes after which a person stands behind a note's text. Pinning or moving it is none.
const APPROVALS: [&str; 11] = [
    "confirm", "remember", "edit", "file", "merge", "resolve", "reaffirm", "undo", "tidy",
    "import", "restore",
];

/// The history of a vault, or of one note.
#[derive(Clone, Debug, Serialize, schemars::JsonSchema)]
#[non_exhaustive]
pub struct Past {
    /// Newest first.
    pub operations: Vec<Operation>,
    /// The active notes whose text was changed by something else since they were confirmed.
    pub edited_outside: Vec<OutsideEdit>,
}

/// One change set.
#[derive(Clone, Debug, Serialize, schemars::JsonSchema)]
#[non_exhaustive]
pub struct Operation {
    /// What [`Memory::undo`](crate::Memory::undo) takes. Its last eight characters will do.
    pub id: String,
    /// When it was made.
    pub time: String,
    /// The command.
    pub action: String,
    /// The agent or the host; `None` for a person.
    pub by: Option<String>,
    /// The operation that this one reversed.
    pub undoes: Option<String>,
    /// Whether a later one has reversed it.
    pub undone: bool,
    /// Its files.
    pub changes: Vec<FileChange>,
}

/// What an operation did to one file.
#[derive(Clone, Debug, Serialize, schemars::JsonSchema)]
#[non_exhaustive]
pub struct FileChange {
    /// The note's id; `None` for a file that is no note.
    pub id: Option<String>,
    /// The note's title.
    pub title: Option<String>,
    /// The file's path before; `None` if it was created.
    pub before: Option<String>,
    /// Its path after; `None` if it was removed.
    pub after: Option<String>,
    /// A unified diff, with secrets masked.
    pub diff: String,
}

/// An edit that `mam` did not make.
#[derive(Clone, Debug, Serialize, schemars::JsonSchema)]
#[non_exhaustive]
pub struct OutsideEdit {
    /// The note.
    #[serde(flatten)]
    pub note: NoteName,
    /// From the text that was confirmed to today's, as a unified diff.
    pub diff: String,
}

/// A change to one file, with the note that the file held before and after it, where it held one.
pub(super) struct ParsedChange<'a> {
    change: &'a Change,
    before: Option<Parsed>,
    after: Option<Parsed>,
}

/// Reads a stored version of a file as a note. Returns `None` if the file is no note.
pub(super) fn parse_version(version: &Version) -> Option<Parsed> {
    let path = &version.path;
    let is_note = path.is_memory() && path.stem() != path.name();
    if !is_note {
        return None;
    }
    note::parse(path, &version.bytes, Moment::default()).ok()
}

impl<'a> ParsedChange<'a> {
    pub fn of(change: &'a Change) -> Self {
        Self {
            change,
            before: change.before.as_ref().and_then(parse_version),
            after: change.after.as_ref().and_then(parse_version),
        }
    }

    /// Returns the note as the change left it, or as it was if the change removed it.
    fn latest(&self) -> Option<&StoredNote> {
        self.after.as_ref().or(self.before.as_ref()).map(|parsed| &parsed.note)
    }

    /// Whether it changed the note with this id, which may be the short one.
    fn is_of_note(&self, id: &str) -> bool {
        self.latest().is_some_and(|note| note.id.as_str() == id || note.short_id() == id)
    }

    fn is_of_agreement(&self) -> bool {
        self.change.versions().any(|version| Agreement::is_file(&version.path))
    }

    /// Returns whom the file was for, before and after. A file that is no note might belong to any
    /// scope, so its scope counts as unknown.
    pub fn audiences(&self, view: &View) -> Vec<Audience> {
        let path = self.change.versions().next().map(|version| &version.path);
        if let Some(project) = path.and_then(|path| view.audience_of_file(path)) {
            return vec![project.clone()];
        }
        let mut audiences = Vec::new();
        let versions = [(&self.change.before, &self.before), (&self.change.after, &self.after)];
        for (version, parsed) in versions {
            match (version, parsed) {
                (None, _) => {}
                (Some(_), Some(parsed)) => audiences.push(parsed.note.audience()),
                (Some(_), None) => audiences.push(Audience::of(Scope::Unknown)),
            }
        }
        audiences
    }

    /// Whether the caller may see the note as it was, as it became and as it is today.
    pub fn is_visible(&self, view: &View) -> QueryResult<bool> {
        let today = match self.latest() {
            Some(note) => view.snapshot.with_id(&note.id)?,
            None => Vec::new(),
        };
        let caller = &view.store.caller;
        Ok(self.audiences(view).iter().all(|audience| caller.sees(audience, Reach::Widest))
            && today.iter().all(|record| view.sees(record)))
    }

    /// Describes the change for the caller.
    fn describe(&self, view: &View) -> FileChange {
        let (before, after) = (self.change.before.as_ref(), self.change.after.as_ref());
        FileChange {
            id: self.latest().map(|note| note.id.to_string()),
            title: self.latest().map(|note| note.title.clone()),
            before: before.map(|version| printable(&version.path)),
            after: after.map(|version| printable(&version.path)),
            diff: diff(
                &shown_text(view, before, self.before.as_ref()),
                &shown_text(view, after, self.after.as_ref()),
            ),
        }
    }
}

/// Returns what the caller is shown of one version of a file. An agent gets only a note's status
/// and body, because the header holds the cues.
fn shown_text(view: &View, version: Option<&Version>, parsed: Option<&Parsed>) -> String {
    let Some(version) = version else { return String::new() };
    if let Some(parsed) = parsed
        && !view.store.caller.reads_cues()
    {
        let status = parsed.note.status;
        let label = if status == Status::Candidate { " (unconfirmed, not memory)" } else { "" };
        return format!("status: {status}{label}\n{}\n", parsed.sections.concat().trim());
    }
    // Any other file outside the vault is our own record, or the settings, which hold keys.
    if Path::new(version.path.as_str()).is_absolute() && !version.path.is_memory() {
        return String::new();
    }
    let source = Source::decode(&version.bytes);
    if source.is_binary() { String::new() } else { printable(source.text) }
}

impl Operation {
    /// Describes a history entry, with those of its `changes` that the caller is shown.
    pub(super) fn of(
        view: &View,
        entry: &HistoryEntry,
        undone: bool,
        changes: &[ParsedChange],
    ) -> Self {
        // The record of trust goes without saying beside the notes that it is about.
        let shown = changes.iter().filter(|it| changes.len() == 1 || !it.is_of_agreement());
        Self {
            id: entry.id.clone(),
            time: entry.time.clone(),
            action: entry.set.action.clone(),
            by: entry.set.by.clone(),
            undoes: entry.set.undoes.clone(),
            undone,
            changes: shown.map(|change| change.describe(view)).collect(),
        }
    }
}

/// Returns each entry, newest first, with whether it has been undone. An undo can be undone in its
/// turn, and then counts no more.
pub(super) fn entries(history: &History) -> impl Iterator<Item = (HistoryEntry, bool)> {
    let mut undone = FxHashSet::default();
    history.entries().map(move |entry| {
        let is_undone = undone.contains(&entry.id);
        if !is_undone && let Some(reversed) = &entry.set.undoes {
            undone.insert(reversed.clone());
        }
        (entry, is_undone)
    })
}

/// Whether `name` is the entry's id, or a long enough part of the id's ending.
pub(super) fn is_called(entry: &HistoryEntry, name: &str) -> bool {
    entry.id == name
        || (name.len() >= 4 && id_ending(&entry.id).starts_with(name))
        || (name.len() >= 8 && entry.id.ends_with(name))
}

/// Returns up to `limit` operations, and the notes that were edited outside `mam`. A `name`, which
/// is a note's or an operation's, narrows both.
pub fn history(store: &Store, name: Option<&str>, limit: usize) -> Result<Past> {
    store.read(|view| {
        let Some(name) = name else { return read_past(view, None, limit, true) };
        match view.find(name) {
            Ok(record) => read_past(view, Some(record.note.id.as_str()), limit, true),
            // The name may be an operation's, or the note may be gone and its history still here.
            Err(QueryError::Refused(not_found)) if not_found.kind() == ErrorKind::NotFound => {
                let past = read_past(view, Some(name), limit, false)?;
                if past.operations.is_empty() { Err(not_found.into()) } else { Ok(past) }
            }
            Err(other) => Err(other),
        }
    })
}

/// Reads the history of the note or operation with this `id`, or else all of it.
fn read_past(
    view: &View,
    id: Option<&str>,
    limit: usize,
    with_outside_edits: bool,
) -> QueryResult<Past> {
    let mut past = Past { operations: Vec::new(), edited_outside: Vec::new() };
    let mut compared = FxHashSet::default();
    for (entry, undone) in entries(&History::of(&view.store.vault)) {
        let mut changes = Vec::new();
        for change in entry.set.changes.iter().map(ParsedChange::of) {
            let is_wanted = id.is_none_or(|id| is_called(&entry, id) || change.is_of_note(id));
            if is_wanted && change.is_visible(view)? {
                changes.push(change);
            }
        }
        if with_outside_edits && APPROVALS.contains(&entry.set.action.as_str()) {
            for approved in changes.iter().filter_map(|change| change.after.as_ref()) {
                // Only a note's latest approval counts, and that comes first.
                if compared.insert(approved.note.id.clone()) {
                    past.edited_outside.extend(outside_edit(view, approved)?);
                }
            }
        }
        // An entry with no files, such as a purge, belongs to no scope.
        let is_shown = !changes.is_empty()
            || (entry.set.changes.is_empty() && id.is_none() && view.sees_everything());
        if is_shown && past.operations.len() < limit {
            past.operations.push(Operation::of(view, &entry, undone, &changes));
        }
    }
    Ok(past)
}

/// Returns how an active note's text differs from the version that a person `approved`, if it
/// does. A change of layout, or of the header alone, is no edit.
fn outside_edit(view: &View, approved: &Parsed) -> QueryResult<Option<OutsideEdit>> {
    let today = view.snapshot.with_id(&approved.note.id)?;
    // What the team does to a repository's note is in Git's history.
    let is_ours = |it: &&Record| it.note.status == Status::Active && it.note.repository.is_none();
    let Some(record) =
        today.iter().find(is_ours).filter(|_| approved.note.note_path().folder().is_some())
    else {
        return Ok(None);
    };
    if approved.note.status != Status::Active || record.note.revision == approved.note.revision {
        return Ok(None);
    }
    let then = approved.sections.concat();
    let now = view.snapshot.body(record)?;
    if one_line(&then) == one_line(&now) {
        return Ok(None);
    }
    Ok(Some(OutsideEdit {
        note: NoteName::of(view, record),
        diff: diff(&format!("{}\n", then.trim()), &format!("{}\n", now.trim())),
    }))
}
