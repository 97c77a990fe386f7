//! What the vault holds already, and what this import has added so far.

use rustc_hash::{FxHashMap, FxHashSet};

use super::pipeline::CheckedRecord;
use crate::{
    base::text::{Source, Statement, name_key, short_hash},
    domain::{
        note::{Header, IMPORTED_FROM, NotePath, Status, StoredNote, id_ending},
        scope::Audience,
    },
    services::compare::says_same,
    storage::{
        index::Selection,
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
    /// Each note with its title and its text, under the hash of its words.
    by_words: FxHashMap<u64, Vec<NoteWording>>,
}

/// A note with what it says.
struct NoteWording {
    note: KnownNote,
    title: String,
    text: String,
}

/// A note that a record may turn out to be.
#[derive(Clone)]
pub struct KnownNote {
    pub id: String,
    pub path: NotePath,
    status: Status,
    pub audience: Audience,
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
    bag: u64,
}

impl ComparableText {
    pub fn of(text: String) -> Self {
        Self { bag: Statement::read(&text).bag(), text }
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
            known.add(&record.note, ComparableText::of(body.clone()));
            if let Ok(Some(bytes)) = view.store.vault.read(&path)
                && let Some(origin) = origin_in(&bytes)
            {
                known
                    .by_origin
                    .entry(origin)
                    .or_default()
                    .push((KnownNote::of(&record.note), body));
            }
        }
        Ok(known)
    }

    /// Indexes one more note, and returns the reference to it.
    pub fn add(&mut self, note: &StoredNote, words: ComparableText) -> KnownNote {
        self.ids.insert(note.id.to_string());
        self.endings.insert(id_ending(&note.id).to_owned());
        self.stems.insert(name_key(note.note_path().stem()));
        self.paths.insert(name_key(&note.path));
        self.by_words.entry(words.bag).or_default().push(NoteWording {
            note: KnownNote::of(note),
            title: note.title.clone(),
            text: words.text,
        });
        KnownNote::of(note)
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

    /// Returns the first of a record's id endings that no note has yet.
    pub fn free_ending<'a>(&self, identity: &'a RecordIdentity) -> &'a str {
        identity
            .endings
            .iter()
            .find(|ending| !self.endings.contains(*ending))
            .unwrap_or(&identity.endings[0])
    }

    /// Finds the note that this very record became, whatever has been done to it since.
    pub fn made_from(&self, identity: &RecordIdentity) -> Option<&KnownNote> {
        let is_match =
            |note: &&KnownNote| identity.endings.iter().any(|ending| note.id.ends_with(ending));
        self.by_origin.get(&identity.origin)?.iter().map(|(note, _)| note).find(is_match)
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

    /// Finds a note that says the same, by the test that a proposal gets. A retired note does not
    /// keep out a record that is in force.
    pub fn duplicate_of(
        &self,
        title: &str,
        words: &ComparableText,
        audience: &Audience,
        is_retired: bool,
    ) -> Option<&KnownNote> {
        for old in self.by_words.get(&words.bag)? {
            let counts = is_retired
                || matches!(old.note.status, Status::Active | Status::Candidate | Status::Rejected);
            if counts
                && old.note.audience.is_same(audience)
                && says_same((title, &words.text), (&old.title, &old.text))
            {
                return Some(&old.note);
            }
        }
        None
    }
}

impl KnownNote {
    fn of(note: &StoredNote) -> Self {
        Self {
            id: note.id.to_string(),
            path: note.note_path(),
            status: note.status,
            audience: note.audience(),
        }
    }
}

/// Returns the `imported_from` value of a note's file.
fn origin_in(bytes: &[u8]) -> Option<String> {
    let text = Source::decode(bytes).text;
    if !text.contains(IMPORTED_FROM) {
        return None;
    }
    Some(Header::read(&text).ok()?.get(IMPORTED_FROM)?.node.text()?.to_owned())
}
