//! Decides which records are new, and each one's id and status.

use rustc_hash::FxHashMap;

use super::{
    Imported, ImportedNote,
    compose::PlannedNote,
    known::{ComparableText, KnownNote, KnownNotes, RecordIdentity},
    pipeline::{CheckedRecord, ReadSource},
    placing::Placer,
    record::{SourceRecord, refusal},
    versions::{Standing, as_replacement, standings},
};
use crate::{
    base::{
        clock::Moment,
        secrets,
        text::{first_chars, one_line},
        yaml::{Assignment, NewValue},
    },
    domain::{
        note::{
            self, IMPORTED_FROM, NoteType, Provenance, Status, default_title, list_value,
            text_value, visible,
        },
        scope::Scope,
    },
    services::{transfer::paths::lasting_link, write::new_id},
    storage::{
        index::Record,
        store::{QueryError, QueryResult, View},
        vault::Change,
    },
};

/// Plans the notes of one import against one view of the vault.
pub struct Planner<'a> {
    view: &'a View<'a>,
    known: KnownNotes,
    placer: Placer<'a>,
}

/// What is done with one record.
enum RecordOutcome {
    /// An earlier import made a note of it, which is given if it is known.
    AlreadyImported(Option<KnownNote>),
    Duplicate(KnownNote),
    /// An existing note gets the keys with which it follows the rule.
    NowFollowed(Change),
    Added(Box<NewFile>),
}

/// A record that becomes a note, and what has been decided about it so far.
struct NoteToAdd<'a> {
    record: &'a SourceRecord,
    status: Status,
    identity: &'a RecordIdentity,
    provenance: Provenance,
    replaced: Vec<KnownNote>,
}

/// The file of a new note.
pub struct NewFile {
    note: KnownNote,
    summary: ImportedNote,
    bytes: Vec<u8>,
}

impl NewFile {
    pub fn into_change(self) -> Change {
        Change::create(self.note.path, self.bytes)
    }
}

impl<'a> Planner<'a> {
    pub fn new(view: &'a View<'a>, known: KnownNotes) -> Self {
        Self { view, known, placer: Placer::new(&view.store.vault) }
    }

    /// Returns each source's report, and the changes to the vault.
    pub fn plan(mut self, sources: &[ReadSource]) -> QueryResult<(Vec<Imported>, Vec<Change>)> {
        let records: Vec<&CheckedRecord> = sources.iter().flat_map(|it| &it.records).collect();
        let mut standings = standings(self.view, &self.known, &records)?;
        let mut positions = 0..;
        let mut reports = Vec::new();
        let mut changes = Vec::new();
        for source in sources {
            let standings =
                source.records.iter().zip(&mut positions).map(|(_, at)| standings.remove(&at));
            reports.push(self.plan_source(source, standings.collect(), &mut changes)?);
        }
        Ok((reports, changes))
    }

    /// Adds the changes for one source, whose records have these `standings`, and returns its report.
    fn plan_source(
        &mut self,
        source: &ReadSource,
        standings: Vec<Option<Standing>>,
        changes: &mut Vec<Change>,
    ) -> QueryResult<Imported> {
        let mut report = source.report.clone();
        // The note that each key of the source has become.
        let mut by_key: FxHashMap<&str, KnownNote> = FxHashMap::default();
        let mut files = Vec::new();
        for (checked, standing) in source.records.iter().zip(standings) {
            let mut note = None;
            match self.plan_record(checked, standing, source.confirms) {
                Ok(RecordOutcome::AlreadyImported(earlier)) => {
                    report.already_imported += 1;
                    note = earlier;
                }
                Ok(RecordOutcome::Duplicate(same)) => {
                    report.duplicates += 1;
                    note = Some(same);
                }
                Ok(RecordOutcome::NowFollowed(change)) => {
                    report.already_imported += 1;
                    let is_for_same_note = |other: &Change| other.before == change.before;
                    if !changes.iter().any(is_for_same_note) {
                        report.now_followed += 1;
                        changes.push(change);
                    }
                }
                Ok(RecordOutcome::Added(file)) => {
                    report.problems.extend(checked.warnings.iter().cloned());
                    report.added.push(file.summary.clone());
                    note = Some(file.note.clone());
                    files.push((checked, file));
                }
                Err(QueryError::Refused(error)) => {
                    report.problems.push(refusal(&checked.place, &error));
                }
                Err(failure) => return Err(failure),
            }
            if let (Some(key), Some(note)) = (&checked.record.key, note) {
                by_key.insert(key, note);
            }
        }
        // A record may name one that comes after it, so links are written last.
        for (checked, mut file) in files {
            let links = version_links(checked, &by_key);
            if !links.is_empty() {
                file.bytes = note::set_keys(&file.note.path, &file.bytes, &links)?;
            }
            changes.push(file.into_change());
        }
        Ok(report)
    }

    /// Plans the record's note, unless the vault has one for it.
    fn plan_record(
        &mut self,
        checked: &CheckedRecord,
        standing: Option<Standing>,
        confirms: bool,
    ) -> QueryResult<RecordOutcome> {
        let record = &checked.record;
        let earlier = self.known.made_from(checked);
        // The same rule may stand twice, and what this import has added has no key yet.
        if let Some(same) = earlier.filter(|note| note.key.is_none()) {
            return Ok(RecordOutcome::Duplicate(same.clone()));
        }
        match standing {
            Some(Standing::Settled) => return Ok(RecordOutcome::AlreadyImported(None)),
            Some(Standing::FollowedBy(note)) => {
                return Ok(RecordOutcome::NowFollowed(self.make_follow(&note, checked)?));
            }
            Some(Standing::Replaces(old)) => {
                return Ok(RecordOutcome::Added(self.plan_replacement(checked, &old)?));
            }
            None => {}
        }
        if earlier.is_some()
            || record.exported_as.as_ref().is_some_and(|(id, _)| self.known.has_id(id))
        {
            return Ok(RecordOutcome::AlreadyImported(earlier.cloned()));
        }
        let words = ComparableText::of(visible(&record.text));
        if let Some(same) = self.known.duplicate_of(&title_of(record), &words, checked)
            && record.exported_as.is_none()
        {
            return Ok(RecordOutcome::Duplicate(same.clone()));
        }
        // The earlier note may have been edited here, so a person decides whether it is replaced.
        let outdated = if record.status.is_none() { self.known.outdated_by(checked) } else { None };
        let replaced = Vec::from_iter(outdated.cloned());
        let in_force =
            if confirms && replaced.is_empty() { Status::Active } else { Status::Candidate };
        let new = NoteToAdd {
            record,
            status: record.status.unwrap_or(in_force),
            identity: &checked.identity,
            provenance: checked.provenance(),
            replaced,
        };
        Ok(RecordOutcome::Added(self.add(checked, new, words)?))
    }

    /// Plans the candidate with which a rule's new wording replaces the `old` notes. Its id and its
    /// date come from them, so that each machine makes the same note.
    pub fn plan_replacement(
        &mut self,
        checked: &CheckedRecord,
        old: &[Record],
    ) -> QueryResult<Box<NewFile>> {
        let record = as_replacement(self.view, &checked.record, old)?;
        let replaced: Vec<KnownNote> = old.iter().map(|old| KnownNote::of(&old.note)).collect();
        let ids: String = replaced.iter().map(|note| note.id.as_str()).collect();
        let fingerprint = record.key.clone().unwrap_or_default();
        let rule = record.rule.as_ref();
        let new = NoteToAdd {
            record: &record,
            status: Status::Candidate,
            identity: &RecordIdentity::new(fingerprint, &checked.audience, &ids),
            provenance: Provenance {
                has_offered_triggers: rule.is_some_and(|rule| rule.has_offered_triggers),
                checkout: rule.map(|rule| rule.file.place_hash()),
                ..checked.provenance()
            },
            replaced,
        };
        self.add(checked, new, ComparableText::of(visible(&record.text)))
    }

    /// Makes the change with which an existing note follows the rule of `checked`.
    fn make_follow(&self, note: &Record, checked: &CheckedRecord) -> QueryResult<Change> {
        let provenance = Provenance { has_offered_triggers: false, ..checked.provenance() };
        let mut keys = provenance.keys(&self.view.snapshot.body(note)?, &note.note.triggers);
        keys.retain(|(key, _)| *key != IMPORTED_FROM);
        let path = note.note.note_path();
        let before = self.view.store.file_of(note)?;
        let after = note::set_keys(&path, &before, &keys)?;
        Ok(Change::replace(path, before, after))
    }

    /// Decides the id, title, type and path of a new note, and composes its file.
    fn add(
        &mut self,
        checked: &CheckedRecord,
        NoteToAdd { record, status, identity, provenance, replaced }: NoteToAdd,
        words: ComparableText,
    ) -> QueryResult<Box<NewFile>> {
        let audience = &checked.audience;
        let now = self.view.store.clock.now();
        let created = record.created.or(record.updated).unwrap_or(now);
        let note_type = match record.note_type {
            Some(NoteType::Project) if audience.scope == Scope::Global => NoteType::Learning,
            Some(NoteType::Reference) | None => NoteType::Learning,
            Some(stated) => stated,
        };
        let mut keys = Vec::new();
        let id = if let Some((id, _)) = &record.exported_as {
            id.clone()
        } else {
            keys = provenance.keys(&record.text, &record.triggers);
            keys.push(("supersedes", links(&replaced)));
            if status == Status::Active {
                keys.push(("confirmed", text_value(now.date_time())));
            }
            self.free_id(note_type, created, identity)?
        };
        let title = title_of(record);
        let planned = PlannedNote { record, id, title, note_type, audience, status, created, keys };
        let path = self.placer.free_path(&planned, &self.known);
        let (bytes, parsed) = planned.file(&path)?;
        let note = self.known.add(&parsed.note, None, words);
        let summary = ImportedNote {
            id: planned.id,
            status,
            title: parsed.note.title,
            path: path.to_string(),
            replaces: replaced.into_iter().map(|old| old.id).collect(),
        };
        Ok(Box::new(NewFile { note, summary, bytes }))
    }

    /// Returns an id with the first of a record's endings that no note has yet.
    fn free_id(
        &self,
        note_type: NoteType,
        created: Moment,
        identity: &RecordIdentity,
    ) -> QueryResult<String> {
        for ending in identity.endings() {
            let id = new_id(note_type, created, ending);
            if !self.known.has_ending(ending) && self.view.snapshot.with_id(&id)?.is_empty() {
                return Ok(id);
            }
        }
        Ok(new_id(note_type, created, &identity.endings()[0]))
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

/// Returns the keys that link a record's note to its other versions in the same scope. `by_key` has
/// the note of each record.
fn version_links(
    CheckedRecord { record, audience, .. }: &CheckedRecord,
    by_key: &FxHashMap<&str, KnownNote>,
) -> Vec<Assignment> {
    let mut keys = Vec::new();
    for (name, key) in
        [("supersedes", &record.supersedes), ("superseded_by", &record.superseded_by)]
    {
        if let Some(key) = key
            && let Some(note) = by_key.get(key.as_str())
            && note.audience.is_same(audience)
        {
            keys.push((name, links(std::slice::from_ref(note))));
        }
    }
    keys
}

/// Makes a list of links to `notes`.
fn links(notes: &[KnownNote]) -> Option<NewValue> {
    list_value(notes.iter().map(|note| lasting_link(&note.path, &note.id)))
}
