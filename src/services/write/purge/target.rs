//! Finds the notes to purge, and recognises their copies in the history and among the receipts.

use crate::{
    base::{
        error::ErrorKind,
        text::{name_key, one_line},
    },
    domain::{
        note::{
            NotePath, NoteType, Parsed, Status, StoredNote, id_ending, is_generated, link_key,
            link_target,
        },
        scope::Reach,
    },
    services::write::{CLASH_SOURCE, Receipt, history::parse_version},
    storage::{
        index::Record,
        store::{QueryError, QueryResult, View},
        vault::{History, Version},
    },
};

/// A note that is being erased, with what it takes to recognise its other versions.
pub(super) struct PurgeTarget {
    pub note: StoredNote,
    /// Every path that it is known to have had. Other notes' links may still hold an old one.
    pub paths: Vec<NotePath>,
    /// Every text that it is known to have had, on one line.
    pub texts: Vec<String>,
    /// Whether a note that stays has the same id, so that only its path tells this one apart.
    shares_its_id: bool,
}

impl PurgeTarget {
    /// Finds the note that `name` names, in the vault or else in the history, and adds its file and
    /// its conflict copies to `files`.
    pub fn find(
        view: &View,
        name: &str,
        past: &[Parsed],
        files: &mut Vec<Record>,
    ) -> QueryResult<Self> {
        let note = match view.find(name) {
            Ok(record) => {
                files.extend(conflict_copies(view, &record)?);
                files.push(record.clone());
                record.note
            }
            Err(QueryError::Refused(not_found)) if not_found.kind() == ErrorKind::NotFound => {
                find_in_history(view, name, past)?.ok_or(not_found)?
            }
            Err(other) => return Err(other),
        };
        Self::of(view, note, past, files)
    }

    /// Gathers what is known of a note from its `files` and from the `past` versions of all notes.
    pub fn of(
        view: &View,
        note: StoredNote,
        past: &[Parsed],
        files: &[Record],
    ) -> QueryResult<Self> {
        let with_same_id = view.snapshot.with_id(&note.id)?;
        let shares_its_id = with_same_id.iter().any(|other| !is_among(files, other));
        let mut paths = vec![note.note_path()];
        let mut texts = Vec::new();
        for version in past.iter().filter(|version| !shares_its_id && version.note.id == note.id) {
            paths.push(version.note.note_path());
            texts.push(one_line(&version.sections.concat()));
        }
        for record in files.iter().filter(|record| record.note.id == note.id) {
            texts.push(one_line(&view.snapshot.body(record)?));
        }
        paths.sort();
        paths.dedup();
        // A name that another note has now is that note's.
        let mut own_paths = Vec::new();
        for path in paths {
            if view.snapshot.with_stem(path.stem())?.iter().all(|other| is_among(files, other))
                || files.iter().any(|file| file.note.path == path.as_str())
            {
                own_paths.push(path);
            }
        }
        texts.sort();
        texts.dedup();
        Ok(Self { note, paths: own_paths, texts, shares_its_id })
    }

    /// Whether a link names this note, by its id or by any name that it has had.
    pub fn is_named_by(&self, link: &str) -> bool {
        let stem = link_key(link);
        let id = self.note.id.as_str();
        let is_by_id = link_target(link).eq_ignore_ascii_case(id)
            || (is_generated(&stem, id) && stem.ends_with(id_ending(id)));
        (is_by_id && !self.shares_its_id) || self.paths.iter().any(|path| is_link_to(link, path))
    }

    /// Whether `other` is a rewording of this note that never became a note of its own: a candidate
    /// that would replace it, or the version that lost a clash with it.
    pub fn has_as_rewording(&self, other: &StoredNote) -> bool {
        let is_from_clash = other.source.as_deref() == Some(CLASH_SOURCE);
        let names_it = |links: &[String]| links.iter().any(|link| self.is_named_by(link));
        other.id != self.note.id
            && matches!(other.status, Status::Candidate | Status::Rejected)
            && (names_it(&other.supersedes) || (is_from_clash && names_it(&other.derived_from)))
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
        self.note.note_type == NoteType::Session
            && Receipt::summary_in(bytes).is_some_and(|text| self.texts.contains(&one_line(&text)))
    }
}

/// Whether a link has the name of the file at `path` and, if it names folders, its folders.
fn is_link_to(link: &str, path: &NotePath) -> bool {
    let [target, own] = [link, path.as_str()].map(|it| format!("/{}", name_key(&link_target(it))));
    own.ends_with(&target) || target.ends_with(&own)
}

/// Whether the caller may both see and change a note, which may be only in the history.
pub(super) fn may_purge(view: &View, note: &StoredNote) -> bool {
    let (caller, audience) = (&view.store.caller, note.audience());
    caller.sees(&audience, Reach::Widest) && caller.may_change(&audience)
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
fn find_in_history(view: &View, id: &str, past: &[Parsed]) -> QueryResult<Option<StoredNote>> {
    let is_wanted = |note: &&StoredNote| {
        (note.id.as_str() == id || note.short_id() == id) && may_purge(view, note)
    };
    match past.iter().map(|parsed| &parsed.note).find(is_wanted) {
        Some(note) if view.snapshot.with_id(&note.id)?.is_empty() => Ok(Some(note.clone())),
        _ => Ok(None),
    }
}

/// Returns every version of every note that a history holds, newest first.
pub(super) fn versions_in(history: &History) -> Vec<Parsed> {
    let mut versions = Vec::new();
    for change in history.entries().flat_map(|entry| entry.set.changes) {
        versions.extend(change.after.iter().chain(&change.before).filter_map(parse_version));
    }
    versions
}
