//! What the vault holds already, and what this import has added so far.

use rustc_hash::{FxHashMap, FxHashSet};

use super::arrive::Checked;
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

/// How many endings one record may have. Eight digits collide once in a hundred imports of 10,000.
const ENDINGS: usize = 4;

#[derive(Default)]
pub struct Known {
    ids: FxHashSet<String>,
    endings: FxHashSet<String>,
    stems: FxHashSet<String>,
    paths: FxHashSet<String>,
    /// Each imported note with its text.
    by_origin: FxHashMap<String, Vec<(Earlier, String)>>,
    /// Each note with its title and its text, under the hash of its words.
    by_words: FxHashMap<u64, Vec<(Earlier, String, String)>>,
}

/// A note that a record may turn out to be.
#[derive(Clone)]
pub struct Earlier {
    pub id: String,
    pub path: NotePath,
    status: Status,
    pub audience: Audience,
}

/// What makes a record the same one in a later run.
pub struct Identity {
    /// The format, and the record's key in it.
    pub origin: String,
    /// The endings that its id may have, which depend on its scope and its text as well.
    endings: [String; ENDINGS],
}

/// A note's visible text, and the key under which its duplicates are found.
pub struct Words {
    text: String,
    bag: u64,
}

impl Words {
    pub fn of(text: String) -> Self {
        Self { bag: Statement::read(&text).bag(), text }
    }
}

impl Identity {
    pub fn new(origin: String, audience: &Audience, text: &str) -> Self {
        let name = audience.name.as_deref().map(name_key).unwrap_or_default();
        let hash = short_hash(
            [&origin, audience.scope.as_str(), &name, text].join("\0").as_bytes(),
            8 * ENDINGS,
        );
        Self { origin, endings: std::array::from_fn(|number| hash[8 * number..][..8].to_owned()) }
    }
}

impl Known {
    pub fn read(view: &View) -> QueryResult<Self> {
        let everything =
            Selection { audiences: view.snapshot.audiences(|_| true)?, ..Selection::default() };
        let mut known = Self::default();
        for record in view.snapshot.newest(&everything, usize::MAX)? {
            let path = record.note.note_path();
            if path.folder().is_some() {
                let body = view.snapshot.body(&record)?;
                known.add(&record.note, Words::of(body.clone()));
                if let Some(origin) =
                    view.store.vault.read(&path).ok().flatten().and_then(|bytes| origin_in(&bytes))
                {
                    known
                        .by_origin
                        .entry(origin)
                        .or_default()
                        .push((Earlier::of(&record.note), body));
                }
            }
        }
        Ok(known)
    }

    pub fn add(&mut self, note: &StoredNote, words: Words) -> Earlier {
        self.ids.insert(note.id.clone());
        self.endings.insert(id_ending(&note.id).to_owned());
        self.stems.insert(name_key(note.note_path().stem()));
        self.paths.insert(name_key(&note.path));
        self.by_words.entry(words.bag).or_default().push((
            Earlier::of(note),
            note.title.clone(),
            words.text,
        ));
        Earlier::of(note)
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

    pub fn free_ending<'a>(&self, identity: &'a Identity) -> &'a str {
        identity
            .endings
            .iter()
            .find(|ending| !self.endings.contains(*ending))
            .unwrap_or(&identity.endings[0])
    }

    /// The note that this very record became, whatever has been done to it since.
    pub fn made_from(&self, identity: &Identity) -> Option<&Earlier> {
        let is_it =
            |note: &&Earlier| identity.endings.iter().any(|ending| note.id.ends_with(ending));
        self.by_origin.get(&identity.origin)?.iter().map(|(note, _)| note).find(is_it)
    }

    /// The active note that this record became when it had another text. Files of other folders
    /// share names such as `README.md`, so a file must also keep some of its words.
    pub fn outdated_by(
        &self,
        Checked { record, identity, audience, .. }: &Checked,
    ) -> Option<&Earlier> {
        let is_it = |(note, text): &&(Earlier, String)| {
            note.status == Status::Active
                && note.audience.is_same(audience)
                && (record.file_stem.is_none()
                    || Statement::read(text).share_in(&Statement::read(&record.text)) >= 1.0 / 3.0)
        };
        self.by_origin.get(&identity.origin)?.iter().find(is_it).map(|(note, _)| note)
    }

    /// A note that says the same, by the test that a proposal gets. A retired one does not keep out
    /// a record that is in force.
    pub fn saying(
        &self,
        title: &str,
        words: &Words,
        audience: &Audience,
        is_retired: bool,
    ) -> Option<&Earlier> {
        let counts = |note: &Earlier| {
            is_retired
                || matches!(note.status, Status::Active | Status::Candidate | Status::Rejected)
        };
        let is_same = |(note, old_title, old_text): &&(Earlier, String, String)| {
            counts(note)
                && note.audience.is_same(audience)
                && says_same((title, &words.text), (old_title, old_text))
        };
        self.by_words.get(&words.bag)?.iter().find(is_same).map(|(note, ..)| note)
    }
}

impl Earlier {
    fn of(note: &StoredNote) -> Self {
        Self {
            id: note.id.clone(),
            path: note.note_path(),
            status: note.status,
            audience: note.audience(),
        }
    }
}

fn origin_in(bytes: &[u8]) -> Option<String> {
    let text = Some(Source::decode(bytes).text).filter(|text| text.contains(IMPORTED_FROM))?;
    Some(Header::read(&text).ok()?.get(IMPORTED_FROM)?.node.text()?.to_owned())
}
