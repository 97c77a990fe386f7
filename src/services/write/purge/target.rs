//! Finds the notes to purge, and recognises their copies in the history and among the receipts.

use crate::{
    base::{error::ErrorKind, text::one_line},
    domain::{
        note::{NoteType, Parsed, Status, StoredNote},
        scope::Reach,
    },
    services::write::{Receipt, history::parse_version},
    storage::{
        index::Record,
        store::{QueryError, QueryResult, View},
        vault::{History, Version},
    },
};

/// A note that is being erased, with what it takes to recognise its other versions.
pub(super) struct PurgeTarget {
    pub note: StoredNote,
    /// For a session summary, each text that it has had, by which its receipts are known.
    summary_texts: Vec<String>,
    /// Whether a note that stays has the same id, so that only its path tells this one apart.
    shares_its_id: bool,
}

impl PurgeTarget {
    /// Finds the note that `name` names, in the vault or else in the history, and adds its file and
    /// its conflict copies to `files`.
    pub fn find(view: &View, name: &str, files: &mut Vec<Record>) -> QueryResult<Self> {
        let note = match view.find(name) {
            Ok(record) => {
                files.extend(conflict_copies(view, &record)?);
                files.push(record.clone());
                record.note
            }
            Err(QueryError::Refused(not_found)) if not_found.kind() == ErrorKind::NotFound => {
                find_in_history(view, name)?.ok_or(not_found)?
            }
            Err(other) => return Err(other),
        };
        let with_same_id = view.snapshot.with_id(&note.id)?;
        let shares_its_id = with_same_id.iter().any(|other| !is_among(files, other));
        Ok(Self { summary_texts: summary_texts(view, &note, files)?, shares_its_id, note })
    }

    /// Whether a file is a version of this note, or the receipt that it came from.
    pub fn matches(&self, version: &Version) -> bool {
        let has_same_path = version.path.as_str() == self.note.path;
        match parse_version(version) {
            Some(_) if self.shares_its_id => has_same_path,
            Some(parsed) => parsed.note.id.eq_ignore_ascii_case(&self.note.id),
            None => has_same_path || self.came_from_receipt(&version.bytes),
        }
    }

    fn came_from_receipt(&self, bytes: &[u8]) -> bool {
        Receipt::summary_in(bytes)
            .is_some_and(|summary| self.summary_texts.contains(&one_line(&summary)))
    }
}

/// Whether `record` is one of the `files`.
pub(super) fn is_among(files: &[Record], record: &Record) -> bool {
    files.iter().any(|file| file.key == record.key)
}

/// Returns the copies that a sync tool has left of a note. A note that is itself such a copy has
/// none.
fn conflict_copies(view: &View, record: &Record) -> QueryResult<Vec<Record>> {
    if record.note.status == Status::Conflict {
        return Ok(Vec::new());
    }
    let mut copies = view.snapshot.with_id(&record.note.id)?;
    copies.retain(|copy| copy.note.status == Status::Conflict && view.sees(copy));
    Ok(copies)
}

/// Finds a note that is only in the history, by its id, if the caller may see and change it.
fn find_in_history(view: &View, id: &str) -> QueryResult<Option<StoredNote>> {
    let caller = &view.store.caller;
    let is_wanted = |note: &StoredNote| {
        (note.id.as_str() == id || note.short_id() == id)
            && caller.sees(&note.audience(), Reach::Widest)
            && caller.may_change(&note.audience())
    };
    match versions_in_history(view).map(|parsed| parsed.note).find(is_wanted) {
        Some(note) if view.snapshot.with_id(&note.id)?.is_empty() => Ok(Some(note)),
        _ => Ok(None),
    }
}

/// Returns every version of every note that the history holds, newest first.
fn versions_in_history(view: &View) -> impl Iterator<Item = Parsed> {
    let mut versions = Vec::new();
    for entry in History::of(&view.store.vault).entries() {
        for change in entry.set.changes {
            versions.extend(change.after);
            versions.extend(change.before);
        }
    }
    versions.into_iter().filter_map(|version| parse_version(&version))
}

/// Returns each text that a session summary has had, on one line. Other notes have no receipts, so
/// for them it returns nothing.
fn summary_texts(view: &View, note: &StoredNote, files: &[Record]) -> QueryResult<Vec<String>> {
    let mut texts = Vec::new();
    if note.note_type != NoteType::Session {
        return Ok(texts);
    }
    for version in versions_in_history(view).filter(|version| version.note.id == note.id) {
        texts.push(one_line(&version.sections.concat()));
    }
    for record in files.iter().filter(|record| record.note.id == note.id) {
        texts.push(one_line(&view.snapshot.body(record)?));
    }
    Ok(texts)
}
