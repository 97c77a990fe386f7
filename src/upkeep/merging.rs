//! Finds notes that say nearly the same, and notes that cannot both be true.

use std::collections::BTreeMap;

use super::{
    ItemKind,
    item::Action,
    survey::{Held, Survey},
};
use crate::{
    review::{Pair, related_pairs},
    text::{Relation, first_chars},
};

/// A note repeats another that has this much of its words, and is not very much longer.
const COVERED: f64 = 0.85;
const COMPARABLE: f64 = 0.6;

pub fn find(survey: &mut Survey) {
    for scope in survey.scopes.clone().iter() {
        let notes: Vec<&Held> = scope.iter().filter(|held| held.is_memory()).collect();
        let pairs = related_pairs(
            &notes.iter().map(|held| (held.note(), held.body.as_str())).collect::<Vec<_>>(),
        );
        for (kept, repeats) in repeats(&pairs) {
            let group: Vec<&Held> =
                [kept].into_iter().chain(repeats).map(|position| notes[position]).collect();
            survey.offer(
                ItemKind::Duplicate,
                &group,
                "they say nearly the same; the first stays, and takes the others' labels"
                    .to_owned(),
                Action::KeepFirst,
            );
        }
        let is_contradiction = |pair: &&Pair| {
            pair.relation == Relation::Contradicts
                || (pair.is_change && pair.kept >= 0.7 && pair.known >= 0.5)
        };
        for pair in
            pairs.iter().filter(is_contradiction).filter(|pair| !is_one_of_a_series(pair, &pairs))
        {
            let (older, newer) = (notes[pair.older], notes[pair.newer]);
            let [then, now] = [older, newer].map(|held| first_chars(&held.note().updated, 10));
            // Two notes of one day were meant to stand side by side, or else nothing says which is right.
            if then != now {
                survey.offer(
                    ItemKind::Contradiction,
                    &[newer, older],
                    format!("they disagree; the one of {now} supersedes the one of {then}"),
                    Action::KeepFirst,
                );
            }
        }
    }
}

/// For each note that stays, the notes that it covers.
fn repeats(pairs: &[Pair]) -> BTreeMap<usize, Vec<usize>> {
    let mut covered_by: BTreeMap<usize, usize> = BTreeMap::new();
    for pair in pairs.iter().filter(|pair| {
        pair.relation == Relation::Same || (pair.relation == Relation::Updates && !pair.is_change)
    }) {
        if pair.kept.max(pair.known) >= COVERED && pair.kept.min(pair.known) >= COMPARABLE
            || pair.relation == Relation::Same
        {
            let (fuller, other) = if pair.kept >= pair.known {
                (pair.newer, pair.older)
            } else {
                (pair.older, pair.newer)
            };
            covered_by.entry(other).or_insert(fuller);
        }
    }
    let mut groups: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    for note in covered_by.keys() {
        let chain = std::iter::successors(Some(note), |note| covered_by.get(note))
            .take(covered_by.len() + 1);
        chain
            .last()
            .filter(|kept| !covered_by.contains_key(kept))
            .into_iter()
            .for_each(|kept| groups.entry(*kept).or_default().push(*note));
    }
    groups
}

/// Many notes that differ in one word each are a list, such as the ports of several services.
fn is_one_of_a_series(pair: &Pair, pairs: &[Pair]) -> bool {
    let from = pairs.partition_point(|other| other.newer < pair.newer);
    let own = pairs[from..].iter().take_while(|other| other.newer == pair.newer);
    own.filter(|other| other.relation == Relation::Contradicts).count() > 1
        || pairs[from..].iter().take(64).any(|other| {
            other.newer != pair.newer
                && other.older == pair.older
                && other.relation == Relation::Contradicts
        })
}
