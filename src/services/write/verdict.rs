//! How a proposal stands to the notes of its scope.

use serde::Serialize;

use super::{Inherited, Saved};
use crate::{
    base::{
        text::{Relation, first_chars},
        words::word_enum,
    },
    domain::{
        note::{Status, StoredNote},
        scope::Audience,
        trigger::Triggers,
    },
    semantic::vectors::VectorStore,
    services::{
        compare::{
            Comparison, NoteText, Strictness, are_rules_of_one_file, are_told_apart, compare,
            may_be_paraphrase, near_in_meaning,
        },
        recall::{self, NoteName},
    },
    storage::{
        index::{Record, Selection},
        store::{QueryResult, Store, View},
    },
};

/// How many notes are compared with a proposal.
const MOST_COMPARED: usize = 10;
/// How many of them are named to its author or its reviewer.
const MOST_NAMED: usize = 3;
/// How much of a related note's text is quoted.
const QUOTED_CHARS: usize = 600;
/// The order in which related notes are named.
const CLOSEST_FIRST: [Verdict; 6] = [
    Verdict::Duplicate,
    Verdict::Rejected,
    Verdict::Conflict,
    Verdict::Update,
    Verdict::Paraphrase,
    Verdict::New,
];

word_enum! {
    /// How a proposal stands to the notes of its scope.
    pub enum Verdict ("verdict") {
        /// No note says anything like it.
        New = "new",
        /// A note says the same, so nothing was written.
        Duplicate = "duplicate",
        /// The same was turned down before, so nothing was written.
        Rejected = "rejected",
        /// It adds to a note, or changes it.
        Update = "update",
        /// It contradicts a note.
        Conflict = "conflict",
        /// It seems to say what a note says, in other words. It was written all the same.
        Paraphrase = "paraphrase",
    }
}

/// A note that is like another.
#[derive(Clone, Debug, Serialize, schemars::JsonSchema)]
#[non_exhaustive]
pub struct Related {
    /// The note.
    #[serde(flatten)]
    pub note: NoteName,
    /// How the other stands to it. `new` means that they only share words.
    pub relation: Verdict,
    /// The start of its text.
    pub text: String,
    /// Its triggers and its guard.
    #[serde(flatten)]
    pub triggers: Triggers,
    /// In the review queue, what the candidate would take over from it by replacing it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub inherited: Vec<Inherited>,
}

/// An existing note that is like a new one, with its body and the verdict between the two.
pub struct Alike {
    pub record: Record,
    pub body: String,
    pub verdict: Verdict,
}

impl Alike {
    /// Whether it says the same as the new note, which then need not be written.
    pub fn is_same(&self) -> bool {
        matches!(self.verdict, Verdict::Duplicate | Verdict::Rejected)
    }

    /// Describes the note for a caller.
    pub fn related(&self, view: &View) -> Related {
        Related {
            note: NoteName::of(view, &self.record),
            relation: self.verdict,
            text: first_chars(self.body.trim(), QUOTED_CHARS).to_owned(),
            triggers: self.record.note.triggers.clone(),
            inherited: Vec::new(),
        }
    }
}

/// Finds the notes of the same scope and owner that are like `note` with this `body`, the closest
/// first.
pub fn alike(view: &View, note: &StoredNote, body: &str) -> QueryResult<Vec<Alike>> {
    let audience = note.audience();
    let selection = Selection {
        audiences: view.snapshot.audiences(|other: &Audience| other.is_same(&audience))?,
        statuses: vec![Status::Active, Status::Candidate, Status::Rejected],
        without_sessions: true,
        only_memories: true,
        today: view.today()?,
        ..Selection::default()
    };
    let new_text = NoteText::of(note, body);
    let mut found = Vec::new();
    let mut keys = recall::most_alike(view.snapshot, &selection, body, MOST_COMPARED)?;
    // Only a note that is stored has a vector.
    let stored = view.snapshot.with_id(&note.id)?.into_iter().find(|it| it.note.path == note.path);
    let near = match stored {
        Some(stored) => near_in_meaning(view, &selection, stored.key)?,
        None => Vec::new(),
    };
    keys.retain(|key| !near.contains(key));
    for key in near.iter().copied().chain(keys) {
        let record = view.snapshot.record(key)?;
        if record.note.path == note.path
            || !view.sees(&record)
            || record.note.is_untrusted()
            || record.note.retires != note.retires
            || are_rules_of_one_file(&record.note, note)
        {
            continue;
        }
        let old_body = view.snapshot.body(&record)?;
        let old_text = NoteText::of(&record.note, &old_body);
        let comparison = compare(&old_text, &new_text, Strictness::Incoming);
        let is_paraphrase = near.contains(&key)
            && record.note.status != Status::Rejected
            && !are_told_apart(note, &record.note)
            && may_be_paraphrase(&old_text, &new_text);
        let by_words = verdict_on(note, &record.note, &comparison);
        if let Some(verdict) = if is_paraphrase { Some(Verdict::Paraphrase) } else { by_words } {
            found.push(Alike { record, body: old_body, verdict });
        }
    }
    found.sort_by_key(|alike| {
        let rank = CLOSEST_FIRST.iter().position(|verdict| *verdict == alike.verdict);
        (rank, alike.record.note.status != Status::Active)
    });
    found.truncate(MOST_NAMED);
    Ok(found)
}

/// Judges a note that was just saved again, now that it has a vector, and returns it with the new
/// verdict if it is a paraphrase.
pub fn with_paraphrases(store: &Store, saved: Saved) -> Saved {
    let was_written = matches!(saved.verdict, Some(Verdict::New | Verdict::Conflict));
    if !was_written || !saved.parts.is_empty() || VectorStore::local(store).is_none() {
        return saved;
    }
    let judged = store.read(|view| {
        let record = view.find(&saved.path)?;
        let replaced = view.snapshot.replaced_by(&record.note)?;
        let mut found = alike(view, &record.note, &view.snapshot.body(&record)?)?;
        found.retain(|other| replaced.iter().all(|(old, _)| old.key != other.record.key));
        let has_paraphrase = found.iter().any(|other| other.verdict == Verdict::Paraphrase);
        Ok(if has_paraphrase { Some(saved.clone().judged_against(view, &found)) } else { None })
    });
    // The note is saved, and its card in the queue shows the paraphrase even if this fails.
    judged.ok().flatten().unwrap_or(saved)
}

/// Turns a comparison of two texts into a verdict, which also depends on the old note's status and
/// on the triggers of both. Returns `None` if the old note is not worth naming.
fn verdict_on(new: &StoredNote, old: &StoredNote, comparison: &Comparison) -> Option<Verdict> {
    let is_same_text = comparison.relation == Relation::Same;
    if old.status == Status::Rejected {
        // A rule may have been rejected for its triggers alone.
        let was_rejected_as_is = old.triggers.is_empty() || old.triggers == new.triggers;
        return if is_same_text && was_rejected_as_is { Some(Verdict::Rejected) } else { None };
    }
    if is_same_text && old.triggers.cover(&new.triggers) {
        return Some(Verdict::Duplicate);
    }
    if are_told_apart(new, old) {
        return Some(Verdict::New);
    }
    match comparison.relation {
        Relation::Contradicts => Some(Verdict::Conflict),
        Relation::Same | Relation::Updates => Some(Verdict::Update),
        Relation::Unrelated if comparison.is_similar() => Some(Verdict::New),
        Relation::Unrelated => None,
    }
}
