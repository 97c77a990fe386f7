//! Offers to merge notes that say nearly the same, and to settle notes that cannot both be true.
//!
//! The `compare` module decides how notes relate. This file decides only which note stays.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::{
    ItemKind,
    item::TidyAction,
    survey::{LoadedNote, Survey},
};
use crate::{
    base::text::{Relation, keywords, one_line, tokens},
    services::compare::{
        NoteText, Pair, are_settled, may_be_paraphrase, pairs_among, pairs_near_in_meaning,
        read_texts,
    },
    storage::{index::Record, store::QueryResult},
};

/// How many of the words that a merge would lose are named in its reason.
const MOST_LOST_WORDS: usize = 5;

/// Adds the duplicates and the contradictions of each scope to the survey.
pub fn find(survey: &mut Survey) -> QueryResult<()> {
    for scope in survey.scopes.clone().iter() {
        let notes: Vec<&LoadedNote> = scope.iter().filter(|loaded| loaded.is_memory()).collect();
        let with_bodies: Vec<_> =
            notes.iter().map(|loaded| (loaded.note(), loaded.body.as_str())).collect();
        let texts = read_texts(&with_bodies);
        let pairs = pairs_among(&with_bodies, &texts);
        for (survivor, duplicates) in duplicate_groups(&pairs, &notes, &texts) {
            let mut group = vec![notes[survivor]];
            group.extend(duplicates.into_iter().map(|position| notes[position]));
            offer_merge(survey, &group);
        }
        for pair in &pairs {
            if pair.relation == Relation::Contradicts {
                offer_replacement(survey, notes[pair.older], notes[pair.newer]);
            }
        }
        let records: Vec<&Record> = notes.iter().map(|loaded| &loaded.record).collect();
        for (older, newer) in pairs_near_in_meaning(survey.view, &records)? {
            if may_be_paraphrase(&texts[older], &texts[newer]) {
                offer_paraphrase(survey, notes[older], notes[newer]);
            }
        }
    }
    Ok(())
}

/// Offers to keep the longer of two notes that may say the same in other words. Only the person can
/// tell, so the reason quotes both.
fn offer_paraphrase(survey: &mut Survey, older: &LoadedNote, newer: &LoadedNote) {
    let (kept, other) =
        if older.body.len() > newer.body.len() { (older, newer) } else { (newer, older) };
    let can_merge = kept.note().triggers.can_merge_with(&other.note().triggers);
    if !can_merge || !lasts_as_long(kept, other) || are_settled(kept.note(), other.note()) {
        return;
    }
    let reason = format!(
        "they may say the same in other words; \"{}\" stays, and \"{}\" goes",
        one_line(&kept.body),
        one_line(&other.body)
    );
    survey.offer(ItemKind::Duplicate, &[kept, other], reason, TidyAction::KeepFirst);
}

/// Offers to keep the first note of `group` in place of the others.
fn offer_merge(survey: &mut Survey, group: &[&LoadedNote]) {
    let mut reason =
        "they say nearly the same; the first stays, and takes the others' labels".to_owned();
    let lost = lost_words(group[0], &group[1..]);
    if !lost.is_empty() {
        reason += &format!("; it lacks their words {}", lost.join(", "));
    }
    survey.offer(ItemKind::Duplicate, group, reason, TidyAction::KeepFirst);
}

/// Offers to let the newer of two notes that contradict each other supersede the older.
fn offer_replacement(survey: &mut Survey, older: &LoadedNote, newer: &LoadedNote) {
    let (then, now) = (older.note().updated.date(), newer.note().updated.date());
    // Two notes of one day were meant to stand side by side, or else nothing says which is right.
    // They are left to `mam conflicts`.
    if then == now {
        return;
    }
    let pin = if older.note().pinned { ", and takes its pin" } else { "" };
    let reason = format!("they disagree; the one of {now} supersedes the one of {then}{pin}");
    survey.offer(ItemKind::Contradiction, &[newer, older], reason, TidyAction::KeepFirst);
}

/// Returns, for each note that stays, the notes that it makes needless. All are positions in
/// `notes`.
fn duplicate_groups(
    pairs: &[Pair],
    notes: &[&LoadedNote],
    texts: &[NoteText],
) -> BTreeMap<usize, Vec<usize>> {
    let mut covered_by: BTreeMap<usize, usize> = BTreeMap::new();
    for pair in pairs.iter().filter(|pair| pair.comparison.is_repeat()) {
        let Some((survivor, duplicate)) = choose_survivor(pair, notes, texts) else { continue };
        if notes[survivor].note().triggers.can_merge_with(&notes[duplicate].note().triggers) {
            covered_by.entry(duplicate).or_insert(survivor);
        }
    }
    let mut groups: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    for &duplicate in covered_by.keys() {
        if let Some(survivor) = end_of_chain(&covered_by, duplicate) {
            groups.entry(survivor).or_default().push(duplicate);
        }
    }
    groups
}

/// Returns the note of a pair that stays and the one that goes, or `None` if either choice would
/// lose something. The one with more of the other's words is preferred.
fn choose_survivor(
    pair: &Pair,
    notes: &[&LoadedNote],
    texts: &[NoteText],
) -> Option<(usize, usize)> {
    let can_stand_for = |survivor: usize, duplicate: usize| {
        lasts_as_long(notes[survivor], notes[duplicate])
            && texts[survivor].can_stand_for(&texts[duplicate])
    };
    let comparison = &pair.comparison;
    let (fuller, other) = if comparison.old_covered >= comparison.new_covered {
        (pair.newer, pair.older)
    } else {
        (pair.older, pair.newer)
    };
    if can_stand_for(fuller, other) {
        Some((fuller, other))
    } else if comparison.is_covered_both_ways() && can_stand_for(other, fuller) {
        Some((other, fuller))
    } else {
        None
    }
}

/// Whether `survivor` expires no sooner than `duplicate`.
fn lasts_as_long(survivor: &LoadedNote, duplicate: &LoadedNote) -> bool {
    match (survivor.note().expires, duplicate.note().expires) {
        (None, _) => true,
        (Some(_), None) => false,
        (Some(ours), Some(theirs)) => theirs <= ours,
    }
}

/// Follows `covered_by` from `start` to the note that nothing covers. Returns `None` if the notes
/// cover each other in a cycle.
fn end_of_chain(covered_by: &BTreeMap<usize, usize>, start: usize) -> Option<usize> {
    let mut note = start;
    for _ in 0..=covered_by.len() {
        match covered_by.get(&note) {
            Some(&next) => note = next,
            None => return Some(note),
        }
    }
    None
}

/// Returns the first few keywords that the `duplicates` have and `survivor` lacks.
fn lost_words<'a>(survivor: &LoadedNote, duplicates: &[&'a LoadedNote]) -> Vec<&'a str> {
    let mut known: FxHashSet<_> =
        tokens(&survivor.body).into_iter().map(|token| token.term).collect();
    let mut lost = Vec::new();
    for (term, typed) in duplicates.iter().flat_map(|duplicate| keywords(&duplicate.body)) {
        if !survivor.body.contains(typed) && known.insert(term) {
            lost.push(typed);
        }
        if lost.len() == MOST_LOST_WORDS {
            break;
        }
    }
    lost
}
