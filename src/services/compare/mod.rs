//! How two notes relate: whether one repeats, updates or contradicts the other.
//!
//! Invariant: proposals, imports, `mam conflicts` and `mam tidy` all ask [`compare`], and differ
//! only in its [`Strictness`]. [`related_pairs`] applies it to all the notes of a scope.

mod note_text;
mod pairs;
mod paraphrase;
mod relation;

pub use self::{
    note_text::NoteText,
    pairs::{Pair, are_settled, by_scope, pairs_among, read_texts, related_pairs},
    paraphrase::{may_be_paraphrase, near_in_meaning, pairs_near_in_meaning},
    relation::{Comparison, Strictness, compare},
};
use crate::{
    base::text::{Relation, Statement, sentences},
    domain::note::{StoredNote, default_title, link_key},
};

/// Whether a new note is a duplicate of an old one, as a proposal is judged. Each is given as its
/// title and its body.
pub fn says_same(new: (&str, &str), old: (&str, &str)) -> bool {
    let comparison = compare(&read_titled(old), &read_titled(new), Strictness::Incoming);
    comparison.relation == Relation::Same
}

/// Whether one sentence or clause of a text contradicts one of the other, which comparing them whole
/// can miss.
pub fn has_contradicting_part(one: &str, other: &str) -> bool {
    let other_parts = parts(other);
    parts(one).iter().any(|ours| {
        let contradicts =
            |theirs| compare(ours, theirs, Strictness::Stored).relation == Relation::Contradicts;
        other_parts.iter().any(contradicts)
    })
}

/// Returns a text's first sentences, and each of them as far as each of its commas.
fn parts(text: &str) -> Vec<NoteText<'_>> {
    const MOST_PARTS: usize = 40;
    let mut parts = Vec::new();
    for sentence in sentences(text) {
        let commas = sentence.match_indices([',', '，']).map(|(at, _)| at);
        for end in commas.chain([sentence.len()]) {
            if parts.len() == MOST_PARTS {
                return parts;
            }
            parts.push(NoteText::read(None, &sentence[..end]));
        }
    }
    parts
}

/// Whether `known` has most of the words of `fact` and does not contradict it.
pub fn is_covered_by(fact: &Statement, known: &Statement) -> bool {
    const KNOWN_SHARE: f64 = 0.8;
    fact.share_in(known) >= KNOWN_SHARE && fact.relation_to(known) != Relation::Contradicts
}

/// Reads a title and a body that are not a stored note yet.
fn read_titled<'a>((title, body): (&str, &'a str)) -> NoteText<'a> {
    let own_title = if title == default_title(body) { None } else { Some(title) };
    NoteText::read(own_title, body)
}

/// Whether one of these links from a header names the note, by its id or by its file.
pub fn points_to(links: &[String], note: &StoredNote) -> bool {
    links.iter().any(|link| link == note.id.as_str() || link_key(link) == link_key(&note.path))
}

/// Whether both notes stand whatever they say, because a person has said so or because each is for
/// other files and commands, or because they are two rules of one file.
pub fn are_told_apart(one: &StoredNote, other: &StoredNote) -> bool {
    points_to(&one.distinct_from, other)
        || points_to(&other.distinct_from, one)
        || one.triggers.are_apart_from(&other.triggers)
        || are_rules_of_one_file(one, other)
}

/// Whether two notes are rules that one file holds, or held, side by side.
pub fn are_rules_of_one_file(one: &StoredNote, other: &StoredNote) -> bool {
    let (Some(ours), Some(theirs)) = (&one.provenance, &other.provenance) else { return false };
    let are_both_followed = ours.rule.is_some() && theirs.rule.is_some();
    ours.is_rule
        && theirs.is_rule
        && ours.file == theirs.file
        && (are_both_followed || one.created == other.created)
}
