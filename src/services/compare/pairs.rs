//! Finds the notes that repeat or contradict each other, without comparing each with each.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Comparison, NoteText, Strictness, are_told_apart, compare, points_to};
use crate::{
    base::{parallel, text::Relation},
    domain::{note::StoredNote, scope::Audience},
};

/// Two notes are compared if they share one of this many rarest words of the later one.
const RAREST_WORDS: usize = 4;
/// How many earlier notes are looked at for each of those words, which keeps the work linear.
const MOST_PER_WORD: usize = 8;
/// Longer notes are not one statement, and are not compared.
const MOST_BYTES: usize = 4000;
/// How many pairs are searched for a further member of a series.
const SERIES_WINDOW: usize = 64;

/// Two related notes, by their positions among the notes that were compared.
pub struct Pair {
    pub older: usize,
    pub newer: usize,
    /// How the newer note stands to the older one. It is never `Unrelated`.
    pub relation: Relation,
    /// What comparing just these two found, before the other notes were considered.
    pub comparison: Comparison,
}

/// Groups items by the scope and owner of their notes, and keeps their order.
pub fn by_scope<T>(items: Vec<T>, note: impl Fn(&T) -> &StoredNote) -> Vec<Vec<T>> {
    let mut scopes: Vec<(Audience, Vec<T>)> = Vec::new();
    for item in items {
        let audience = note(&item).audience();
        match scopes.iter_mut().find(|(known, _)| *known == audience || known.is_same(&audience)) {
            // A project that is known by its name alone takes the first origin, and not a second
            // one.
            Some((known, items)) => {
                if known.repos.is_empty() {
                    known.repos = audience.repos;
                }
                items.push(item);
            }
            None => scopes.push((audience, vec![item])),
        }
    }
    scopes.into_iter().map(|(_, items)| items).collect()
}

/// Finds the related pairs among the notes of one scope, which come with their bodies and oldest
/// first.
pub fn related_pairs(notes: &[(&StoredNote, &str)]) -> Vec<Pair> {
    pairs_among(notes, &read_texts(notes))
}

/// Reads the text of each note. A long note or a request to retire one states no single fact, so
/// it is read as empty and is related to nothing.
pub fn read_texts<'a>(notes: &[(&StoredNote, &'a str)]) -> Vec<NoteText<'a>> {
    parallel::map(notes, |(note, body)| {
        if body.len() <= MOST_BYTES && note.retires.is_empty() {
            NoteText::of(note, body)
        } else {
            NoteText::read(None, "")
        }
    })
}

/// Does the same as [`related_pairs`] for a caller that has the `texts` from [`read_texts`].
pub fn pairs_among(notes: &[(&StoredNote, &str)], texts: &[NoteText]) -> Vec<Pair> {
    let words = NotesByWord::of(texts);
    let pairs_with_older = |&newer: &usize| {
        let mut pairs = Vec::new();
        for older in words.earlier_notes_like(newer) {
            let comparison = compare(&texts[older], &texts[newer], Strictness::Stored);
            // A clash that is only a rewording still counts towards a series.
            let is_of_interest = comparison.relation != Relation::Unrelated || comparison.has_clash;
            if is_of_interest && !are_settled(notes[older].0, notes[newer].0) {
                pairs.push(Pair { older, newer, relation: comparison.relation, comparison });
            }
        }
        pairs
    };
    let positions: Vec<usize> = (0..texts.len()).collect();
    let mut pairs: Vec<Pair> =
        parallel::map(&positions, pairs_with_older).into_iter().flatten().collect();
    for position in 0..pairs.len() {
        let pair = &pairs[position];
        if pair.relation == Relation::Contradicts && is_one_of_a_series(pair, &pairs) {
            pairs[position].relation = Relation::Unrelated;
        }
    }
    pairs.retain(|pair| pair.relation != Relation::Unrelated);
    pairs
}

/// Whether the headers of two notes already say how they relate.
pub fn are_settled(one: &StoredNote, other: &StoredNote) -> bool {
    let is_linked = |from: &StoredNote, to: &StoredNote| {
        points_to(&from.supersedes, to) || points_to(&from.derived_from, to)
    };
    are_told_apart(one, other) || is_linked(one, other) || is_linked(other, one)
}

/// Whether a note of the pair clashes with a further note. Many notes that differ in one word each
/// are a list, such as the ports of several services. `pairs` is in the order of the newer notes.
fn is_one_of_a_series(pair: &Pair, pairs: &[Pair]) -> bool {
    let from_here = &pairs[pairs.partition_point(|other| other.newer < pair.newer)..];
    let of_newer = from_here.iter().take_while(|other| other.newer == pair.newer);
    if of_newer.filter(|other| other.comparison.has_clash).count() > 1 {
        return true;
    }
    from_here.iter().take(SERIES_WINDOW).any(|other| {
        other.newer != pair.newer && other.older == pair.older && other.comparison.has_clash
    })
}

/// An index of the notes' words, which picks the few pairs that are worth comparing.
struct NotesByWord {
    /// For each note, the sorted hashes of its words.
    words_of: Vec<Vec<u64>>,
    /// For each hash, the positions of the notes that have the word, in ascending order.
    notes_with: FxHashMap<u64, Vec<usize>>,
}

impl NotesByWord {
    fn of(texts: &[NoteText]) -> Self {
        let words_of: Vec<Vec<u64>> = parallel::map(texts, |text| text.statement().keys());
        let mut notes_with: FxHashMap<u64, Vec<usize>> = FxHashMap::default();
        for (position, words) in words_of.iter().enumerate() {
            for word in words {
                notes_with.entry(*word).or_default().push(position);
            }
        }
        Self { words_of, notes_with }
    }

    /// Returns the latest notes before `position` that have one of its rarest words, and enough of
    /// its other words.
    fn earlier_notes_like(&self, position: usize) -> Vec<usize> {
        let mut lists: Vec<&[usize]> = Vec::new();
        for word in &self.words_of[position] {
            let notes = &self.notes_with[word];
            let earlier = &notes[..notes.partition_point(|other| *other < position)];
            if !earlier.is_empty() {
                lists.push(earlier);
            }
        }
        lists.sort_by_key(|list| list.len());

        let mut seen = FxHashSet::default();
        let mut found = Vec::new();
        for list in lists.into_iter().take(RAREST_WORDS) {
            for &other in list.iter().rev().take(MOST_PER_WORD) {
                if seen.insert(other) && self.share_a_third(position, other) {
                    found.push(other);
                }
            }
        }
        found
    }

    /// Whether two notes share at least a third of the words of the shorter one.
    fn share_a_third(&self, one: usize, other: usize) -> bool {
        let (ours, theirs) = (&self.words_of[one], &self.words_of[other]);
        let shared = ours.iter().filter(|word| theirs.binary_search(word).is_ok()).count();
        shared * 3 >= ours.len().min(theirs.len())
    }
}
