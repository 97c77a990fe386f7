//! Finds notes that say nearly the same, and notes that cannot both be true.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::{
    ItemKind,
    item::Action,
    survey::{LoadedNote, Survey},
};
use crate::{
    base::text::{Relation, Statement, first_chars, is_chinese, keywords, tokens},
    services::compare::{Pair, related_pairs},
};

/// A note repeats another that has this much of its words, and is not very much longer.
const COVERED: f64 = 0.85;
const COMPARABLE: f64 = 0.6;
/// In a note with no more words of substance than this, each one counts.
const SHORT: f64 = 4.0;

pub fn find(survey: &mut Survey) {
    for scope in survey.scopes.clone().iter() {
        let notes: Vec<&LoadedNote> = scope.iter().filter(|loaded| loaded.is_memory()).collect();
        let pairs = related_pairs(
            &notes.iter().map(|loaded| (loaded.note(), loaded.body.as_str())).collect::<Vec<_>>(),
        );
        for (kept, repeats) in repeats(&pairs, &notes) {
            let group: Vec<&LoadedNote> =
                [kept].into_iter().chain(repeats).map(|position| notes[position]).collect();
            let mut reason = "they say nearly the same; the first stays, and takes the others' \
                              labels"
                .to_owned();
            let lost = words_beyond(&group[1..], group[0]);
            if !lost.is_empty() {
                reason += &format!("; it lacks their words {}", lost.join(", "));
            }
            survey.offer(ItemKind::Duplicate, &group, reason, Action::KeepFirst);
        }
        let is_contradiction = |pair: &&Pair| {
            (pair.relation == Relation::Contradicts
                && !may_be_a_rewording(notes[pair.older], notes[pair.newer]))
                || (pair.is_change && pair.kept >= 0.7 && pair.known >= 0.5)
        };
        for pair in
            pairs.iter().filter(is_contradiction).filter(|pair| !is_one_of_a_series(pair, &pairs))
        {
            let (older, newer) = (notes[pair.older], notes[pair.newer]);
            let [then, now] = [older, newer].map(|loaded| first_chars(&loaded.note().updated, 10));
            // Two notes of one day were meant to stand side by side, or else nothing says which is
            // right.
            if then != now {
                survey.offer(
                    ItemKind::Contradiction,
                    &[newer, older],
                    format!(
                        "they disagree; the one of {now} supersedes the one of {then}{}",
                        if older.note().pinned { ", and takes its pin" } else { "" }
                    ),
                    Action::KeepFirst,
                );
            }
        }
    }
}

/// For each note that stays, the notes that it covers.
fn repeats(pairs: &[Pair], notes: &[&LoadedNote]) -> BTreeMap<usize, Vec<usize>> {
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
            let (kept, other) = match can_stand_for(notes[fuller], notes[other]) {
                true => (fuller, other),
                false
                    if can_stand_for(notes[other], notes[fuller])
                        && pair.kept.min(pair.known) >= COVERED =>
                {
                    (other, fuller)
                }
                false => continue,
            };
            if notes[kept].note().triggers.can_merge_with(&notes[other].note().triggers) {
                covered_by.entry(other).or_insert(kept);
            }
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

/// Whether nothing would be lost but wording: no sentence, no time, and not who does what to whom.
fn can_stand_for(kept: &LoadedNote, other: &LoadedNote) -> bool {
    let (ours, theirs) = (particulars(&kept.body), particulars(&other.body));
    let shared = |one: &[&str], two: &[&str]| {
        one.iter()
            .filter(|word| two.contains(word))
            .map(|word| word.to_lowercase())
            .collect::<Vec<_>>()
    };
    let lasts = |ends: &String| other.note().expires.as_ref().is_some_and(|theirs| theirs <= ends);
    kept.note().expires.as_ref().is_none_or(lasts)
        && shared(&ours, &theirs) == shared(&theirs, &ours)
        && Statement::read(&kept.body).covers_each_sentence_of(&other.body)
}

/// In a long sentence, another plain word is more often a synonym than another fact.
fn may_be_a_rewording(older: &LoadedNote, newer: &LoadedNote) -> bool {
    let (old, new) = (Statement::read(&older.body), Statement::read(&newer.body));
    !is_chinese(&older.body)
        && old.weight().min(new.weight()) > SHORT
        && (old.denies() == new.denies() || old.share_in(&new).max(new.share_in(&old)) < COVERED)
        && particulars(&older.body) == particulars(&newer.body)
}

/// The names, numbers and identifiers of a text, in the order in which it first has them.
fn particulars(text: &str) -> Vec<&str> {
    let words = text.split(|c: char| c.is_whitespace() || !c.is_ascii() || ",;()'\"".contains(c));
    let mut found = Vec::new();
    for word in words.map(|word| word.trim_end_matches(['.', ':', '!', '?'])) {
        if word.contains(|c: char| !c.is_ascii_lowercase()) && !found.contains(&word) {
            found.push(word);
        }
    }
    found
}

/// The first few keywords that only `others` have.
fn words_beyond<'a>(others: &[&'a LoadedNote], kept: &LoadedNote) -> Vec<&'a str> {
    let mut known: FxHashSet<String> =
        tokens(&kept.body).into_iter().map(|token| token.term).collect();
    let words = others.iter().flat_map(|other| keywords(&other.body));
    let lost = words.filter(|(key, typed)| !kept.body.contains(typed) && known.insert(key.clone()));
    lost.map(|(_, typed)| typed).take(5).collect()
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
