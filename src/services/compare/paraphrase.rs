//! Finds notes that say the same in other words, by the local model's vectors.
//!
//! A model cannot tell a paraphrase from a near miss, so this only ever shows a person the pair.

use super::{NoteText, Strictness, compare};
use crate::{
    base::text::Relation,
    semantic::vectors::VectorStore,
    storage::{
        index::{Record, Selection},
        store::{QueryResult, View},
    },
};

/// From this cosine on the common scale, a new note is shown beside an old one.
const ALIKE: f64 = 0.7;
/// From this one, two stored notes are offered as a pair of which one can go.
const VERY_ALIKE: f64 = 0.78;
/// How many of a scope's newest notes are compared with each other.
const MOST_PAIRED: usize = 2000;
/// How many paraphrases of one note are looked at.
const MOST_FOUND: usize = 3;

/// Returns the keys of the selected notes that are very near in meaning to the stored note with this
/// `key`, the nearest first. There are none without the model.
pub fn near_in_meaning(view: &View, selection: &Selection, key: i64) -> QueryResult<Vec<i64>> {
    let Some(store) = VectorStore::local(view.store) else { return Ok(Vec::new()) };
    let sections = view.snapshot.contents(selection)?;
    let vectors = store.of_short_sections(&sections);
    let own = sections.iter().position(|it| it.section == key).and_then(|at| vectors[at].as_ref());
    let Some(own) = own else { return Ok(Vec::new()) };
    let mut near = Vec::new();
    for (section, vector) in sections.iter().zip(&vectors) {
        let likeness = vector.as_ref().map_or(0.0, |vector| store.likeness(own, vector));
        if section.section != key && likeness >= ALIKE {
            near.push((likeness, section.section));
        }
    }
    near.sort_by(|a, b| b.0.total_cmp(&a.0));
    let keys: Vec<i64> = near.into_iter().take(MOST_FOUND).map(|(_, key)| key).collect();
    // A later section of a long note has no key of a note.
    let notes = view
        .snapshot
        .newest(&Selection { only: Some(keys.clone()), ..selection.clone() }, MOST_FOUND)?;
    Ok(keys.into_iter().filter(|key| notes.iter().any(|note| note.key == *key)).collect())
}

/// Pairs each of `notes`, which are oldest first, with the earlier one that is nearest in meaning, if
/// that is very near. The result has the older and the newer one's position.
pub fn pairs_near_in_meaning(view: &View, notes: &[&Record]) -> QueryResult<Vec<(usize, usize)>> {
    let Some(store) = VectorStore::local(view.store) else { return Ok(Vec::new()) };
    let first = notes.len().saturating_sub(MOST_PAIRED);
    let keys: Vec<i64> = notes[first..].iter().map(|record| record.key).collect();
    let selection = Selection {
        audiences: view.snapshot.audiences(|_| true)?,
        only: Some(keys.clone()),
        ..Selection::default()
    };
    let sections = view.snapshot.contents(&selection)?;
    let by_section = store.of_short_sections(&sections);
    let vector_of =
        |key: &i64| by_section[sections.binary_search_by_key(key, |it| it.section).ok()?].as_ref();
    let vectors: Vec<_> = keys.iter().map(vector_of).collect();
    let mut pairs = Vec::new();
    for (newer, vector) in vectors.iter().enumerate() {
        let Some(vector) = vector else { continue };
        let earlier = vectors[..newer].iter().enumerate();
        let likenesses =
            earlier.filter_map(|(at, other)| Some((store.likeness(vector, (*other)?), at)));
        if let Some((likeness, older)) = likenesses.max_by(|a, b| a.0.total_cmp(&b.0))
            && likeness >= VERY_ALIKE
        {
            pairs.push((first + older, first + newer));
        }
    }
    Ok(pairs)
}

/// Whether the words of two notes that are near in meaning allow that they say the same.
pub fn may_be_paraphrase(old: &NoteText, new: &NoteText) -> bool {
    let comparison = compare(old, new, Strictness::Stored);
    let (old_says, new_says) = (old.statement(), new.statement());
    comparison.relation == Relation::Unrelated
        && !comparison.is_change
        && old_says.denies() == new_says.denies()
        && old.numbers() == new.numbers()
}
