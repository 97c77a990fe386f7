//! What the vault holds already, and what this import has added so far.

use rustc_hash::{FxHashMap, FxHashSet};

use super::pipeline::CheckedRecord;
use crate::{
    base::text::{Statement, name_key, short_hash},
    domain::{
        note::{NotePath, Status, StoredNote, id_ending},
        scope::Audience,
    },
    services::compare::says_same,
    storage::{
        index::{Record, Selection},
        store::{QueryResult, View},
    },
};

/// How many endings a record's id can choose from. Eight digits collide once in a hundred imports
/// of 10,000 records.
const ENDINGS: usize = 4;

/// The share of its words that a changed file must keep, to count as a new version of a note.
const MIN_KEPT_SHARE: f64 = 1.0 / 3.0;

/// The notes that an import checks its records against, indexed for each check.
#[derive(Default)]
pub struct KnownNotes {
    ids: FxHashSet<String>,
    endings: FxHashSet<String>,
    stems: FxHashSet<String>,
    paths: FxHashSet<String>,
    /// Each imported note with its text, under its `imported_from` value.
    by_origin: FxHashMap<String, Vec<(KnownNote, String)>>,
    /// Each note that was made from a rule, under that rule's fingerprint.
    by_rule: FxHashMap<String, Vec<KnownNote>>,
    /// The notes that version 0.3.0 imported, which do not say from which file.
    pub without_file: Vec<(Record, String)>,
    /// Each note with its title and its text, under the hash of its words.
    by_words: FxHashMap<u64, Vec<NoteWording>>,
}

/// A note with what it says.
struct NoteWording {
    note: KnownNote,
    title: String,
    text: String,
    /// The paths to which it is limited.
    paths: Vec<String>,
}

/// A note that a record may turn out to be.
#[derive(Clone)]
pub struct KnownNote {
    pub id: String,
    pub path: NotePath,
    pub status: Status,
    pub audience: Audience,
    /// Its key in the index, unless this import adds it.
    pub key: Option<i64>,
}

/// What makes a record the same one in a later run.
pub struct RecordIdentity {
    /// The format, and the record's key in it.
    pub origin: String,
    /// The endings that its id may have, which depend on its scope and its text as well.
    endings: [String; ENDINGS],
}

/// A note's visible text, and the key under which its duplicates are found.
pub struct ComparableText {
    text: String,
    unordered_hash: u64,
}

impl ComparableText {
    pub fn of(text: String) -> Self {
        Self { unordered_hash: Statement::read(&text).unordered_hash(), text }
    }
}

impl RecordIdentity {
    pub fn new(origin: String, audience: &Audience, text: &str) -> Self {
        let name = audience.name.as_deref().map(name_key).unwrap_or_default();
        let hash = short_hash(
            [&origin, audience.scope.as_str(), &name, text].join("\0").as_bytes(),
            8 * ENDINGS,
        );
        Self { origin, endings: std::array::from_fn(|number| hash[8 * number..][..8].to_owned()) }
    }

    pub fn endings(&self) -> &[String] {
        &self.endings
    }

    /// Whether the note with this id was made from the record.
    pub fn gave(&self, id: &str) -> bool {
        self.endings.iter().any(|ending| id.ends_with(ending))
    }
}

impl KnownNotes {
    /// Indexes every note of the memory folders, whoever may see it.
    pub fn read(view: &View) -> QueryResult<Self> {
        let everything =
            Selection { audiences: view.snapshot.audiences(|_| true)?, ..Selection::default() };
        let mut known = Self::default();
        for record in view.snapshot.newest(&everything, usize::MAX)? {
            let path = record.note.note_path();
            if path.folder().is_none() {
                continue;
            }
            let body = view.snapshot.body(&record)?;
            let note = known.add(&record.note, Some(record.key), ComparableText::of(body.clone()));
            let Some(from) = &record.note.provenance else { continue };
            known.by_origin.entry(from.origin.clone()).or_default().push((note, body.clone()));
            if from.file.is_none() {
                known.without_file.push((record, body));
            }
        }
        Ok(known)
    }

    /// Indexes one more note, and returns the reference to it.
    pub fn add(&mut self, note: &StoredNote, key: Option<i64>, words: ComparableText) -> KnownNote {
        let known = KnownNote { key, ..KnownNote::of(note) };
        if let Some(from) = note.provenance.as_ref().filter(|from| from.is_rule) {
            // A note that no longer follows its rule still has it in its origin.
            let first_rule = from.origin.rsplit('/').next().unwrap_or_default();
            let rule = from.rule.as_deref().unwrap_or(first_rule);
            self.by_rule.entry(rule.to_owned()).or_default().push(known.clone());
        }
        self.ids.insert(note.id.to_string());
        self.endings.insert(id_ending(&note.id).to_owned());
        self.stems.insert(name_key(note.note_path().stem()));
        self.paths.insert(name_key(&note.path));
        self.by_words.entry(words.unordered_hash).or_default().push(NoteWording {
            note: known.clone(),
            title: note.title.clone(),
            text: words.text,
            paths: if note.has_offered_triggers() {
                Vec::new()
            } else {
                note.triggers.paths.clone()
            },
        });
        known
    }

    pub fn has_id(&self, id: &str) -> bool {
        self.ids.contains(id)
    }

    pub fn has_stem(&self, stem: &str) -> bool {
        self.stems.contains(&name_key(stem))
    }

    pub fn has_path(&self, path: &NotePath) -> bool {
        self.paths.contains(&name_key(path.as_str()))
    }

    pub fn has_ending(&self, ending: &str) -> bool {
        self.endings.contains(ending)
    }

    /// Finds the note that this very record became, whatever has been done to it since. Of several,
    /// it is one that is active or waiting.
    pub fn made_from(&self, checked: &CheckedRecord) -> Option<&KnownNote> {
        let CheckedRecord { record, identity, audience, .. } = checked;
        if let Some(rule) = &record.rule {
            let notes = self.by_rule.get(&rule.in_file().fingerprint)?.iter();
            let notes = notes.filter(|note| note.audience.is_same(audience));
            return notes
                .min_by_key(|note| !matches!(note.status, Status::Active | Status::Candidate));
        }
        let mut notes = self.by_origin.get(&identity.origin)?.iter().map(|(note, _)| note);
        notes.find(|note| identity.gave(&note.id))
    }

    /// Finds the active note that this record became when it had another text. Files of other
    /// folders share names such as `README.md`, so a file must also keep some of its words.
    pub fn outdated_by(
        &self,
        CheckedRecord { record, identity, audience, .. }: &CheckedRecord,
    ) -> Option<&KnownNote> {
        let is_match = |(note, text): &&(KnownNote, String)| {
            note.status == Status::Active
                && note.audience.is_same(audience)
                && (record.file_stem.is_none()
                    || Statement::read(text).share_in(&Statement::read(&record.text))
                        >= MIN_KEPT_SHARE)
        };
        self.by_origin.get(&identity.origin)?.iter().find(is_match).map(|(note, _)| note)
    }

    /// Finds a note that says the same for the same paths, by the test that a proposal gets. A
    /// retired note does not keep out a record that is in force.
    pub fn duplicate_of(
        &self,
        title: &str,
        words: &ComparableText,
        CheckedRecord { record, audience, .. }: &CheckedRecord,
    ) -> Option<&KnownNote> {
        let is_retired = record.status.is_some_and(|status| status != Status::Candidate);
        for old in self.by_words.get(&words.unordered_hash)? {
            let counts = is_retired
                || matches!(old.note.status, Status::Active | Status::Candidate | Status::Rejected);
            if counts
                && old.note.audience.is_same(audience)
                && old.paths == record.stated_paths()
                && says_same((title, &words.text), (&old.title, &old.text))
            {
                return Some(&old.note);
            }
        }
        None
    }
}

impl KnownNote {
    pub fn of(note: &StoredNote) -> Self {
        Self {
            id: note.id.to_string(),
            path: note.note_path(),
            status: note.status,
            audience: note.audience(),
            key: None,
        }
    }
}
