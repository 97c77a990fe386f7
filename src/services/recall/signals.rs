//! What counts besides a note's text. But for a date or a path that the query names, each signal is
//! a small share of the note's own score, so it orders near equals and makes no match of its own.

use super::{Question, question::Intent, rank::Ranked};
use crate::{
    domain::note::{NoteType, USUAL_IMPORTANCE, link_key},
    storage::index::Candidate,
};

/// What a note gets for being from a time that the query names.
const DATE: f64 = 0.5;
/// What a note gets that has nothing but the date.
const DATE_ALONE: f64 = 0.2;
/// What a note gets for citing a path that the query names.
const CITATION: f64 = 0.5;
const INTENT: f64 = 0.15;
const PINNED: f64 = 0.06;
/// The difference between an importance of 0 and one of 1.
const IMPORTANCE: f64 = 0.12;
/// The most that age takes, and after how many days it has taken half of that.
const AGE: f64 = 0.03;
const HALF_LIFE: f64 = 365.0;
/// The share that a note gets for a link with one of the best few.
const LINK: f64 = 0.15;
const LINKED: usize = 3;

/// Adds the signals to the scores of `notes`, which are best first.
pub fn add(question: &Question, notes: &mut [Ranked]) {
    let newest = notes.iter().map(|ranked| ranked.note.updated).max().unwrap_or_default();
    let links = link_strengths(notes);
    for (ranked, link) in notes.iter_mut().zip(links) {
        let score = ranked.score();
        let Ranked { note, parts, .. } = ranked;
        if is_from_named_time(question, note) {
            parts.date = if score > 0.0 { DATE } else { DATE_ALONE };
        }
        if cites_named_path(question, note) {
            parts.citation = CITATION;
        }
        if question.intent.is_some_and(|intent| answers(intent, note)) {
            parts.intent = score * INTENT;
        }
        parts.links = score * LINK * link;
        parts.importance = score
            * (f64::from(note.pinned) * PINNED + (note.importance - USUAL_IMPORTANCE) * IMPORTANCE);
        parts.age =
            score * AGE * ((-newest.days_since(note.updated).floor() / HALF_LIFE).exp2() - 1.0);
    }
}

fn is_from_named_time(question: &Question, note: &Candidate) -> bool {
    let periods = &question.query.periods;
    periods.iter().any(|period| period.contains(&note.updated) || period.contains(&note.began))
}

fn cites_named_path(question: &Question, note: &Candidate) -> bool {
    note.cites.lines().any(|cited| question.paths.iter().any(|path| is_same_place(cited, path)))
}

/// Whether a note is of the sort that answers a "why" or a "how".
fn answers(intent: Intent, note: &Candidate) -> bool {
    match intent {
        Intent::Why => {
            matches!(note.note_type, NoteType::Decision | NoteType::Learning) && !note.is_procedure
        }
        Intent::How => note.is_procedure,
    }
}

/// Whether one path ends with the other, or the named one lies in the cited folder.
fn is_same_place(cited: &str, named: &str) -> bool {
    let cited = cited.trim_end_matches('/');
    let ends_with = |long: &str, short: &str| {
        long.strip_suffix(short).is_some_and(|start| start.is_empty() || start.ends_with('/'))
    };
    !cited.is_empty()
        && (ends_with(cited, named)
            || ends_with(named, cited)
            || named.strip_prefix(cited).is_some_and(|rest| rest.starts_with('/')))
}

/// For each note, the score of the best better one that it has a link with, in either direction.
fn link_strengths(notes: &[Ranked]) -> Vec<f64> {
    let links_to = |from: &Ranked, to: &Ranked| {
        !from.note.links.is_empty()
            && from.note.links.contains(&format!("\n{}\n", link_key(&to.note.path)))
    };
    let mut strengths = Vec::new();
    for (place, ranked) in notes.iter().enumerate() {
        let better = &notes[..place.min(LINKED)];
        let linked = better.iter().find(|other| links_to(other, ranked) || links_to(ranked, other));
        strengths.push(match linked {
            // It gains up to the other's score, and does not pass it for that alone.
            Some(other) => other.score().min((other.score() / ranked.score() - 1.0) / LINK * 0.9),
            None => 0.0,
        });
    }
    strengths
}
