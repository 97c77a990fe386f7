//! Decides which records are new, and each one's id, status and path.

use rustc_hash::FxHashMap;

use super::{
    Import, Imported, ImportedNote,
    compose::PlannedNote,
    known::{ComparableText, KnownNote, KnownNotes},
    pipeline::CheckedRecord,
    record::{SourceRecord, refusal},
};
use crate::{
    base::{
        error::Result,
        secrets,
        text::{first_chars, one_line},
        yaml::{Assignment, NewValue},
    },
    domain::{
        note::{
            self, Folder, IMPORTED_FROM, NotePath, NoteType, Status, default_title, file_stem,
            id_ending, link_to, list_value, slug, text_value, visible,
        },
        scope::Scope,
    },
    services::{
        transfer::paths::{is_memory_path, is_portable_stem},
        write::new_id,
    },
    storage::{
        store::{QueryResult, View},
        vault::Change,
    },
};

/// Plans the notes of one import against one view of the vault.
pub struct Planner<'a> {
    view: &'a View<'a>,
    /// Whether the records that are in force at the source become active at once.
    confirms: bool,
    known: KnownNotes,
    report: Imported,
    /// The note that each key of the source has become.
    by_key: FxHashMap<&'a str, KnownNote>,
    /// The new notes, each with its record, its path and its bytes.
    files: Vec<(&'a CheckedRecord, NotePath, Vec<u8>)>,
    /// Those of their records that are one rule of a file, by the note's id.
    rules: FxHashMap<String, &'a CheckedRecord>,
    /// The vault's spelling of each folder.
    directories: [String; 6],
}

impl<'a> Planner<'a> {
    pub fn new(view: &'a View<'a>, request: &Import, report: Imported) -> QueryResult<Self> {
        let directories = Folder::ALL.map(|folder| view.store.vault.directory(folder));
        Ok(Self {
            view,
            confirms: request.confirm,
            known: KnownNotes::read(view)?,
            report,
            by_key: FxHashMap::default(),
            files: Vec::new(),
            rules: FxHashMap::default(),
            directories,
        })
    }

    /// Returns the report, and the changes that create the new notes.
    pub fn plan(mut self, records: &'a [CheckedRecord]) -> QueryResult<(Imported, Vec<Change>)> {
        for checked in records {
            match self.plan_record(checked) {
                Ok(note) => {
                    if let (Some(key), Some(note)) = (&checked.record.key, note) {
                        self.by_key.insert(key, note);
                    }
                }
                Err(error) => self.report.problems.push(refusal(&checked.place, &error)),
            }
        }
        // A record may name one that comes after it, so links are written last.
        let mut changes = Vec::new();
        for (checked, path, mut bytes) in std::mem::take(&mut self.files) {
            let links = self.version_links(checked);
            if !links.is_empty() {
                bytes = note::set_keys(&path, &bytes, &links)?;
            }
            changes.push(Change::create(path, bytes));
        }
        Ok((self.report, changes))
    }

    /// Returns the keys that link a record's note to its other versions in the same scope.
    fn version_links(
        &self,
        CheckedRecord { record, audience, .. }: &CheckedRecord,
    ) -> Vec<Assignment> {
        let mut links = Vec::new();
        for (name, key) in
            [("supersedes", &record.supersedes), ("superseded_by", &record.superseded_by)]
        {
            if let Some(key) = key
                && let Some(note) = self.by_key.get(key.as_str())
                && note.audience.is_same(audience)
            {
                links.push((name, link(note)));
            }
        }
        links
    }

    /// Plans the record's note, unless the vault has one for it. Returns the note that stands for
    /// the record, if that is known.
    fn plan_record(&mut self, checked: &'a CheckedRecord) -> Result<Option<KnownNote>> {
        let CheckedRecord { record, audience, identity, .. } = checked;
        let is_retired = record.status.is_some_and(|status| status != Status::Candidate);
        let earlier = self.known.made_from(identity);
        if earlier.is_some() || record.own.as_ref().is_some_and(|(id, _)| self.known.has_id(id)) {
            self.report.already_imported += 1;
            return Ok(earlier.cloned());
        }
        let planned = self.decide(checked);
        let words = ComparableText::of(visible(&record.text));
        if let Some(same) = self.known.duplicate_of(&planned.title, &words, audience, is_retired)
            && record.own.is_none()
            && !self.is_under_another_heading(checked, same)
        {
            self.report.duplicates += 1;
            return Ok(Some(same.clone()));
        }
        let path = self.free_path(&planned);
        let (bytes, parsed) = planned.file(&path)?;
        let note = self.known.add(&parsed.note, words);
        self.report.problems.extend(checked.warnings.iter().cloned());
        self.report.added.push(ImportedNote {
            id: planned.id,
            status: planned.status,
            title: parsed.note.title,
            path: path.to_string(),
        });
        if record.key.is_none() {
            self.rules.insert(note.id.clone(), checked);
        }
        self.files.push((checked, path, bytes));
        Ok(Some(note))
    }

    /// Whether `same` came from the same rule of the same file, under another heading. One file may
    /// well give the same rule for two things.
    fn is_under_another_heading(&self, checked: &CheckedRecord, same: &KnownNote) -> bool {
        self.rules.get(&same.id).is_some_and(|first| {
            first.place.is_in_file_of(&checked.place)
                && first.record.text == checked.record.text
                && first.record.title != checked.record.title
        })
    }

    /// Decides the id, title, type and status of a record's note.
    fn decide(&self, checked: &'a CheckedRecord) -> PlannedNote<'a> {
        let CheckedRecord { record, audience, identity, .. } = checked;
        let now = self.view.store.clock.now();
        let created = record.created.or(record.updated).unwrap_or(now);
        let note_type = match record.note_type {
            Some(NoteType::Project) if audience.scope == Scope::Global => NoteType::Learning,
            Some(NoteType::Reference) | None => NoteType::Learning,
            Some(stated) => stated,
        };
        // The earlier note may have been edited here, so a person decides whether it is replaced.
        let outdated = if record.status.is_none() { self.known.outdated_by(checked) } else { None };
        let in_force =
            if self.confirms && outdated.is_none() { Status::Active } else { Status::Candidate };
        let status = record.status.unwrap_or(in_force);
        let confirmed = if status == Status::Active { text_value(now.date_time()) } else { None };
        let (id, keys) = match &record.own {
            Some((id, _)) => (id.clone(), Vec::new()),
            None => (
                new_id(note_type, created, self.known.free_ending(identity)),
                vec![
                    (IMPORTED_FROM, text_value(&identity.origin)),
                    ("supersedes", outdated.and_then(link)),
                    ("confirmed", confirmed),
                ],
            ),
        };
        let title = title_of(record);
        PlannedNote { record, id, title, note_type, audience, status, created, keys }
    }

    /// Chooses the note's path. It keeps its own path or name if that is free, so that links to it
    /// hold, and otherwise gets a new one.
    fn free_path(&self, planned: &PlannedNote) -> NotePath {
        let record = planned.record;
        let exported = exported_path(record);
        let needs_review = record.status.is_none() && !self.confirms;
        if !needs_review
            && let Some(path) = exported.as_ref().and_then(|path| self.respelled(path))
            && self.is_free(&path)
        {
            return path;
        }

        let directory = match planned.status {
            Status::Candidate => self.directory(Folder::Inbox).to_owned(),
            Status::Rejected => self.view.store.vault.rejected_directory(),
            _ => self.directory(Folder::of(planned.note_type)).to_owned(),
        };
        let path_of = |stem: &str| NotePath::join(&directory, &format!("{stem}.md"));
        if let Some(stem) = exported.as_ref().map(NotePath::stem).or(record.file_stem.as_deref())
            && is_portable_stem(stem)
            && !self.known.has_stem(stem)
            && secrets::find(stem).is_empty()
            && self.is_free(&path_of(stem))
        {
            return path_of(stem);
        }

        let stem =
            file_stem(&planned.created.date(), &planned.title, &slug(id_ending(&planned.id)));
        let mut path = path_of(&stem);
        let mut number = 1;
        while !self.is_free(&path) {
            number += 1;
            path = path_of(&format!("{stem}-{number}"));
        }
        path
    }

    /// Whether neither a file nor a planned note has this path.
    fn is_free(&self, path: &NotePath) -> bool {
        !self.known.has_path(path)
            && self.view.store.vault.absolute(path).symlink_metadata().is_err()
    }

    /// Returns this vault's spelling of a memory folder.
    fn directory(&self, folder: Folder) -> &str {
        let position = Folder::ALL.iter().position(|ours| *ours == folder);
        position.map_or("", |position| &self.directories[position])
    }

    /// Returns `path` with its memory folder spelled as this vault spells it.
    fn respelled(&self, path: &NotePath) -> Option<NotePath> {
        let (_, inside) = path.as_str().split_once('/')?;
        Some(NotePath::join(self.directory(path.folder()?), inside))
    }
}

/// Returns the record's title, on one line and without secrets, or else its first line.
fn title_of(record: &SourceRecord) -> String {
    let stated = one_line(&secrets::redact(record.title.as_deref().unwrap_or_default()));
    if stated.is_empty() {
        default_title(&record.text)
    } else {
        first_chars(&stated, 1000).to_owned()
    }
}

/// Returns the path that a note had when `mam` exported it, if that is safe to use here.
fn exported_path(record: &SourceRecord) -> Option<NotePath> {
    let (_, path) = record.own.as_ref()?;
    if !is_memory_path(path) || !secrets::find(path).is_empty() {
        return None;
    }
    Some(NotePath::new(path)).filter(|path| path.stem() != path.name())
}

/// Makes a list of one link to `note`. A file name that holds the id's ending is unique, and any
/// other may not stay so.
fn link(note: &KnownNote) -> Option<NewValue> {
    list_value([link_to(&note.path, &note.id, note.path.stem().ends_with(id_ending(&note.id)))])
}
