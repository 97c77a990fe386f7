//! Finds the notes that repeat or contradict each other, without comparing each with each.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{are_told_apart, points_to, statement};
use crate::{
    base::text::{Relation, Statement},
    domain::{note::StoredNote, scope::Audience},
};

/// Two notes are compared if they share one of the rarest words of the later one.
const RAREST: usize = 4;
/// How many earlier notes are looked at for each of those words, which keeps the work linear.
const MOST_PER_WORD: usize = 8;
/// Longer notes are not one statement.
const MOST_BYTES: usize = 4000;
/// Two notes that share less of their words than this may well be about different things.
const SURE: f64 = 0.7;
/// "Staging is on port 80" has only two words besides its number.
const SURE_OF_A_VALUE: f64 = 0.66;

/// Two notes, by their positions.
pub struct Pair {
    pub older: usize,
    pub newer: usize,
    pub relation: Relation,
    /// The share of the older one's words that the newer has, and the other way round.
    pub kept: f64,
    pub known: f64,
    /// Whether the newer says that something has changed.
    pub is_change: bool,
}

/// The items of each scope and owner, in their order.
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

/// The related pairs among the notes of one scope, which come with their bodies and oldest first.
/// Nobody has just written these, so it takes more to call a contradiction than it does for a
/// proposal.
pub fn related_pairs(notes: &[(&StoredNote, &str)]) -> Vec<Pair> {
    let read = |(note, body): &(&StoredNote, &str)| {
        if body.len() <= MOST_BYTES && note.retires.is_empty() {
            statement(&note.title, body)
        } else {
            Statement::read("")
        }
    };
    let statements: Vec<Statement> = notes.iter().map(read).collect();
    let keys: Vec<Vec<u64>> = statements.iter().map(Statement::keys).collect();
    let mut holders: FxHashMap<u64, Vec<usize>> = FxHashMap::default();
    for (position, keys) in keys.iter().enumerate() {
        keys.iter().for_each(|key| holders.entry(*key).or_default().push(position));
    }
    let mut pairs = Vec::new();
    for (position, said) in statements.iter().enumerate() {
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
            let (old, one, two) = (&statements[*other], notes[*other].0, notes[position].0);
            let (kept, known) = (old.share_in(said), said.share_in(old));
            let has_value = |at: usize| notes[at].1.contains(|c: char| c.is_ascii_digit());
            let sure =
                if has_value(*other) && has_value(position) { SURE_OF_A_VALUE } else { SURE };
            let relation = match said.relation_to(old) {
                Relation::Contradicts
                    if kept.min(known) < 0.99
                        && (kept.min(known) < sure || !said.has_subject_of(old)) =>
                {
                    continue;
                }
                Relation::Unrelated => continue,
                relation => relation,
            };
            let is_linked = |from: &StoredNote, to: &StoredNote| {
                points_to(&from.supersedes, to) || points_to(&from.derived_from, to)
            };
            if !are_told_apart(one, two) && !is_linked(one, two) && !is_linked(two, one) {
                pairs.push(Pair {
                    older: *other,
                    newer: position,
                    relation,
                    kept,
                    known,
                    is_change: said.tells_of_change() && !old.tells_of_change(),
                });
            }
        }
    }
    pairs
}
