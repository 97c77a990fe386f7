//! Finds the notes that repeat or contradict each other, without comparing each with each.

use rustc_hash::{FxHashMap, FxHashSet};

use super::verdict::{are_told_apart, points_to, statement};
use crate::{
    index::{Record, Selection},
    scope::Audience,
    store::{Attempt, View},
    text::{Relation, Statement},
};

/// Two notes are compared if they share one of the rarest words of the later one.
const RAREST: usize = 4;
/// How many earlier notes are looked at for each of those words, which keeps the work linear.
const MOST_PER_WORD: usize = 8;
/// Longer notes are not one statement.
const MOST_SECTIONS: i64 = 3;

pub struct Pair {
    pub older: Record,
    pub newer: Record,
    pub relation: Relation,
}

/// The related pairs among the selected notes, each within one scope and owner.
pub fn related_pairs(view: &View, selection: &Selection) -> Attempt<Vec<Pair>> {
    let mut scopes: Vec<(Audience, Vec<(Record, Statement)>)> = Vec::new();
    for record in view.snapshot.newest(selection, usize::MAX)?.into_iter().rev() {
        if record.sections > MOST_SECTIONS || !record.note.retires.is_empty() {
            continue;
        }
        let (audience, said) =
            (record.note.audience(), statement(&record.note.title, &view.snapshot.body(&record)?));
        match scopes.iter_mut().find(|(known, _)| *known == audience || known.is_same(&audience)) {
            Some((_, notes)) => notes.push((record, said)),
            None => scopes.push((audience, vec![(record, said)])),
        }
    }
    Ok(scopes.iter().flat_map(|(_, notes)| within(notes)).collect())
}

/// `notes` are oldest first.
fn within(notes: &[(Record, Statement)]) -> Vec<Pair> {
    let keys: Vec<Vec<u64>> = notes.iter().map(|(_, said)| said.keys()).collect();
    let mut holders: FxHashMap<u64, Vec<usize>> = FxHashMap::default();
    for (position, keys) in keys.iter().enumerate() {
        keys.iter().for_each(|key| holders.entry(*key).or_default().push(position));
    }
    let mut pairs = Vec::new();
    for (position, (newer, said)) in notes.iter().enumerate() {
        let earlier =
            |key: &u64| &holders[key][..holders[key].partition_point(|other| *other < position)];
        let mut lists: Vec<&[usize]> =
            keys[position].iter().map(earlier).filter(|list| !list.is_empty()).collect();
        lists.sort_by_key(|list| list.len());
        let mut seen = FxHashSet::default();
        for other in lists
            .into_iter()
            .take(RAREST)
            .flat_map(|list| list.iter().rev().take(MOST_PER_WORD))
            .filter(|other| seen.insert(**other))
        {
            let shared =
                keys[position].iter().filter(|key| keys[*other].binary_search(key).is_ok()).count();
            if shared * 3 < keys[position].len().min(keys[*other].len()) {
                continue;
            }
            let (older, relation) = (&notes[*other].0, said.relation_to(&notes[*other].1));
            let (one, two) = (&older.note, &newer.note);
            let is_settled = are_told_apart(one, two)
                || points_to(&two.supersedes, one)
                || points_to(&one.supersedes, two)
                || points_to(&two.derived_from, one);
            if relation != Relation::Unrelated
                && !is_settled
                && one.audience().is_same(&two.audience())
            {
                pairs.push(Pair { older: older.clone(), newer: newer.clone(), relation });
            }
        }
    }
    pairs
}
