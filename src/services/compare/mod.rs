//! How two notes relate: whether one repeats, updates or contradicts the other.
//!
//! Invariant: proposals, imports, `mam conflicts` and `mam tidy` all ask [`compare`], and differ
//! only in its [`Strictness`]. [`related_pairs`] applies it to all the notes of a scope.

mod note_text;
mod pairs;
mod relation;

pub use self::{
    note_text::NoteText,
    pairs::{Pair, by_scope, pairs_among, read_texts, related_pairs},
    relation::{Comparison, Strictness, compare},
};
use crate::{
    base::text::Relation,
    domain::note::{StoredNote, default_title, link_key},
};

/// Whether a new note is a duplicate of an old one, as a proposal is judged. Each is given as its
/// title and its body.
pub fn says_same(new: (&str, &str), old: (&str, &str)) -> bool {
    let comparison = compare(&read_titled(old), &read_titled(new), Strictness::Incoming);
    comparison.relation == Relation::Same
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
/// other files and commands.
pub fn are_told_apart(one: &StoredNote, other: &StoredNote) -> bool {
    points_to(&one.distinct_from, other)
        || points_to(&other.distinct_from, one)
        || one.triggers.are_apart_from(&other.triggers)
}
