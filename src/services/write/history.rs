//! What was changed, by `mam` and behind its back, as far as the caller may know.

use rustc_hash::FxHashSet;
use serde::Serialize;

use crate::{
    base::{
        clock::Moment,
        error::{ErrorKind, Result, printable},
        text::{Source, diff, one_line},
    },
    domain::{
        note::{self, Parsed, Status, id_ending},
        scope::{Audience, Reach, Scope},
    },
    services::recall::NoteName,
    storage::{
        store::{QueryError, QueryResult, Store, View},
        vault::{Change, Entry, History, Version},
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

/// A change, with the note in each of its versions, where it is one.
pub struct Seen<'a> {
    pub change: &'a Change,
    before: Option<Parsed>,
    after: Option<Parsed>,
}

pub fn parsed(version: &Version) -> Option<Parsed> {
    let is_note = version.path.folder().is_some() && version.path.stem() != version.path.name();
    is_note.then(|| note::parse(&version.path, &version.bytes, Moment::default()).ok()).flatten()
}

impl<'a> Seen<'a> {
    pub fn of(change: &'a Change) -> Self {
        Self {
            change,
            before: change.before.as_ref().and_then(parsed),
            after: change.after.as_ref().and_then(parsed),
        }
    }

    fn latest(&self) -> Option<&Parsed> {
        self.after.as_ref().or(self.before.as_ref())
    }

    /// A file that is no note might belong to any scope.
    pub fn audiences(&self) -> impl Iterator<Item = Audience> {
        let versions = [(&self.change.before, &self.before), (&self.change.after, &self.after)]
            .into_iter()
            .filter(|(version, _)| version.is_some());
        versions.map(|(_, parsed)| {
            parsed.as_ref().map_or(Audience::of(Scope::Unknown), |parsed| parsed.note.audience())
        })
    }

    /// Whether the caller may see the note as it was, as it became and as it is today.
    pub fn is_visible(&self, view: &View) -> QueryResult<bool> {
        let today = self
            .latest()
            .map(|parsed| view.snapshot.with_id(&parsed.note.id))
            .transpose()?
            .unwrap_or_default();
        Ok(self.audiences().all(|audience| view.store.caller.sees(&audience, Reach::Widest))
            && today.iter().all(|record| view.sees(record)))
    }

    fn describe(&self, view: &View) -> FileChange {
        let text = |version: &Option<Version>, parsed: &Option<Parsed>| match (version, parsed) {
            (Some(_), Some(parsed)) if !view.store.caller.reads_cues() => {
                let label = if parsed.note.status == Status::Candidate {
                    " (unconfirmed, not memory)"
                } else {
                    ""
                };
                format!(
                    "status: {}{label}\n{}\n",
                    parsed.note.status,
                    parsed.sections.concat().trim()
                )
            }
            // Outside the vault there is only the settings file, which holds keys.
            (Some(version), _) if std::path::Path::new(version.path.as_str()).is_absolute() => {
                String::new()
            }
            (Some(version), _) => Some(Source::decode(&version.bytes))
                .filter(|source| !source.is_binary())
                .map(|source| printable(source.text))
                .unwrap_or_default(),
            (None, _) => String::new(),
        };
        let path =
            |version: &Option<Version>| version.as_ref().map(|version| printable(&version.path));
        FileChange {
            id: self.latest().map(|parsed| parsed.note.id.clone()),
            title: self.latest().map(|parsed| parsed.note.title.clone()),
            before: path(&self.change.before),
            after: path(&self.change.after),
            diff: diff(
                &text(&self.change.before, &self.before),
                &text(&self.change.after, &self.after),
            ),
        }
    }
}

impl Operation {
    pub(super) fn of<'a>(
        view: &View,
        entry: &Entry,
        undone: bool,
        changes: impl Iterator<Item = &'a Seen<'a>>,
    ) -> Self {
        let (id, time, set) = (entry.id.clone(), entry.time.clone(), &entry.set);
        Self {
            id,
            time,
            action: set.action.clone(),
            by: set.by.clone(),
            undoes: set.undoes.clone(),
            undone,
            changes: changes.map(|seen| seen.describe(view)).collect(),
        }
    }
}

/// Each record, newest first, with whether it has been undone. An undo can be undone in its turn.
pub fn entries(history: &History) -> impl Iterator<Item = (Entry, bool)> {
    let mut undone = FxHashSet::default();
    history.entries().map(move |entry| {
        let is_undone = undone.contains(&entry.id);
        undone.extend(entry.set.undoes.clone().filter(|_| !is_undone));
        (entry, is_undone)
    })
}

pub fn is_called(entry: &Entry, name: &str) -> bool {
    entry.id == name
        || (name.len() >= 4 && id_ending(&entry.id).starts_with(name))
        || (name.len() >= 8 && entry.id.ends_with(name))
}

/// `name` is a note's or an operation's.
pub fn history(store: &Store, name: Option<&str>, limit: usize) -> Result<Past> {
    store.read(|view| {
        let (id, missing) = match name.map(|name| view.find(name)).transpose() {
            Ok(record) => (record.map(|record| record.note.id), None),
            // The note may be gone, and its history still here.
            Err(QueryError::Refused(error)) if error.kind() == ErrorKind::NotFound => {
                (name.map(str::to_owned), Some(error))
            }
            Err(other) => return Err(other),
        };
        let (mut past, mut compared) =
            (Past { operations: Vec::new(), edited_outside: Vec::new() }, FxHashSet::default());
        for (entry, undone) in entries(&History::of(&store.vault)) {
            let is_wanted = |seen: &Seen| {
                id.as_ref().is_none_or(|id| {
                    is_called(&entry, id)
                        || seen.latest().is_some_and(|parsed| {
                            parsed.note.id == *id || parsed.note.short_id() == id
                        })
                })
            };
            let mut changes = Vec::new();
            for seen in entry.set.changes.iter().map(Seen::of) {
                if is_wanted(&seen) && seen.is_visible(view)? {
                    changes.push(seen);
                }
            }
            let approved = changes
                .iter()
                .filter(|_| missing.is_none() && APPROVALS.contains(&entry.set.action.as_str()))
                .filter_map(|seen| seen.after.as_ref());
            for version in approved.filter(|version| compared.insert(version.note.id.clone())) {
                past.edited_outside.extend(outside_edit(view, version)?);
            }
            let is_shown = !changes.is_empty()
                || (entry.set.changes.is_empty() && id.is_none() && view.sees_everything());
            if is_shown && past.operations.len() < limit {
                past.operations.push(Operation::of(view, &entry, undone, changes.iter()));
            }
        }
        missing.filter(|_| past.operations.is_empty()).map_or(Ok(past), |error| Err(error.into()))
    })
}

/// A change of layout, or of the header alone, is no edit.
fn outside_edit(view: &View, approved: &Parsed) -> QueryResult<Option<OutsideEdit>> {
    let today = view
        .snapshot
        .with_id(&approved.note.id)?
        .into_iter()
        .find(|record| record.note.status == Status::Active);
    let Some(record) = today.filter(|record| {
        record.note.revision != approved.note.revision && approved.note.status == Status::Active
    }) else {
        return Ok(None);
    };
    let (then, now) = (approved.sections.concat(), view.snapshot.body(&record)?);
    Ok((one_line(&then) != one_line(&now)).then(|| OutsideEdit {
        note: NoteName::of(view, &record),
        diff: diff(&format!("{}\n", then.trim()), &format!("{}\n", now.trim())),
    }))
}
