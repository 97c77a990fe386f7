//! How two notes relate: whether one repeats, updates or contradicts the other.

mod pairs;

pub use self::pairs::{Pair, by_scope, related_pairs};
use crate::{
    base::text::{Relation, Statement},
    domain::note::{StoredNote, default_title, link_key},
};

/// A text with fewer words needs its title to mean anything.
const SELF_CONTAINED: f64 = 3.0;

/// What a note says: its body, after its title if the body is too short to stand alone.
pub fn statement(title: &str, body: &str) -> Statement {
    match Statement::read(body) {
        short if short.weight() < SELF_CONTAINED && title != default_title(body) => {
            Statement::read(&format!("{title}\n{body}"))
        }
        whole => whole,
    }
}

/// Whether a new note with this title and body is a duplicate of an old one, as a proposal is judged.
pub fn says_same((title, body): (&str, &str), (old_title, old_body): (&str, &str)) -> bool {
    let (ours, theirs) = match title == default_title(body) {
        true => (Statement::read(body), Statement::read(old_body)),
        false => (statement(title, body), statement(old_title, old_body)),
    };
    ours.relation_to(&theirs) == Relation::Same
}

pub fn points_to(links: &[String], note: &StoredNote) -> bool {
    links.iter().any(|link| *link == note.id || link_key(link) == link_key(&note.path))
}

/// Whether both stand, because a person has said so or because each is for other files and commands.
pub fn are_told_apart(one: &StoredNote, other: &StoredNote) -> bool {
    points_to(&one.distinct_from, other)
        || points_to(&other.distinct_from, one)
        || one.triggers.are_apart_from(&other.triggers)
}
