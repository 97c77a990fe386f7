//! Finds which of a file's new rules is the new wording of which of its old ones.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::{LABEL_SEPARATOR, phrases::ends_with_colon};
use crate::base::text::is_unspaced;

/// How alike two texts must be, from 0 to 1, under the same labels and anywhere else in the file.
const ALIKE_IN_PLACE: f64 = 0.3;
const ALIKE_ELSEWHERE: f64 = 0.5;
/// The most pairs of texts that are compared word by word, since a hook may wait for it.
const MOST_COMPARISONS: usize = 100_000;
/// Words that any two rules may share.
const FILLERS: [&str; 14] =
    ["the", "a", "an", "of", "to", "in", "on", "for", "and", "or", "is", "with", "的", "了"];

/// A rule's text, read for comparing.
pub struct Wording {
    /// `None` if its place in its file is not known.
    labels: Option<String>,
    words: BTreeSet<String>,
}

impl Wording {
    /// Reads the text of a rule, whose first line may be its labels.
    pub fn of(text: &str) -> Self {
        let (labels, own_text) = match text.split_once('\n') {
            Some((first, rest)) if first.contains(LABEL_SEPARATOR) || ends_with_colon(first) => {
                (first, rest)
            }
            _ => ("", text),
        };
        let own_text = own_text.to_lowercase();
        let spaced = own_text.split(|c: char| !c.is_alphanumeric() || is_unspaced(c));
        let words = spaced.chain(own_text.matches(is_unspaced));
        let words = words.filter(|word| !word.is_empty() && !FILLERS.contains(word));
        Self { labels: Some(labels.to_owned()), words: words.map(str::to_owned).collect() }
    }

    /// Reads a text that may have stood anywhere in its file.
    pub fn anywhere(text: &str) -> Self {
        Self { labels: None, ..Self::of(text) }
    }

    /// Returns twice the number of words that both have, over the number that each has.
    fn likeness(&self, other: &Self) -> f64 {
        let shared = self.words.intersection(&other.words).count();
        (2 * shared) as f64 / (self.words.len() + other.words.len()).max(1) as f64
    }
}

/// Pairs the rules that have left a file with those that have come, the most alike first. Each is in
/// one pair at most. The result has the positions in `old` and in `new`.
pub fn pair_rewordings(old: &[Wording], new: &[Wording]) -> Vec<(usize, usize)> {
    // A rule that has only moved, or whose heading has changed, is found without a search.
    let mut by_words: FxHashMap<&BTreeSet<String>, Vec<usize>> = FxHashMap::default();
    for (position, wording) in new.iter().enumerate().rev() {
        by_words.entry(&wording.words).or_default().push(position);
    }
    let mut pairs = Vec::new();
    let mut is_old_paired = vec![false; old.len()];
    let mut is_new_paired = vec![false; new.len()];
    for (old_position, wording) in old.iter().enumerate() {
        if let Some(new_position) = by_words.get_mut(&wording.words).and_then(Vec::pop) {
            pairs.push((old_position, new_position));
            is_old_paired[old_position] = true;
            is_new_paired[new_position] = true;
        }
    }

    let unpaired_new: Vec<usize> = (0..new.len()).filter(|at| !is_new_paired[*at]).collect();
    let unpaired_old = (0..old.len()).filter(|at| !is_old_paired[*at]);
    let mut scored = Vec::new();
    for old_position in unpaired_old.take(MOST_COMPARISONS / unpaired_new.len().max(1)) {
        for &new_position in &unpaired_new {
            let (before, after) = (&old[old_position], &new[new_position]);
            let needed =
                if before.labels == after.labels { ALIKE_IN_PLACE } else { ALIKE_ELSEWHERE };
            let likeness = before.likeness(after);
            if likeness >= needed {
                scored.push((likeness - needed, old_position, new_position));
            }
        }
    }
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    for (_, old_position, new_position) in scored {
        if !is_old_paired[old_position] && !is_new_paired[new_position] {
            pairs.push((old_position, new_position));
            is_old_paired[old_position] = true;
            is_new_paired[new_position] = true;
        }
    }
    pairs
}
