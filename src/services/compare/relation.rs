//! The one rule for how a newer note stands to an older one, with all of its thresholds.
//!
//! [`Statement::relation_to`] compares the words. This file decides how far to believe it. Every
//! threshold between 0 and 1 is a share of one note's words that the other note has too.

use super::NoteText;
use crate::base::text::{Relation, Statement, is_chinese};

/// An old note with this share of a new one's words is similar enough to show to a reviewer.
const SIMILAR: f64 = 0.4;
/// Two stored notes that share less than this may well be about different things.
const SAME_TOPIC: f64 = 0.7;
/// The same for two notes that both have a number, since "Staging is on port 80" has only two
/// words besides it.
const SAME_TOPIC_WITH_NUMBERS: f64 = 0.66;
/// Two notes that share this much have the same words, whichever of them comes first.
const SAME_WORDS: f64 = 0.99;
/// A note that tells of a change overrules an old one if it has this share of the old one's words.
const CHANGE_COVERS_OLD: f64 = 0.7;
/// The old one must also have this share of the new one's words.
const CHANGE_COVERED_BY_OLD: f64 = 0.5;
/// A note repeats another that has this share of its words.
const COVERED: f64 = 0.85;
/// It must also have this share of the other's words, so that the other is not very much longer.
const COMPARABLE: f64 = 0.6;
/// In a note with no more words of substance than this, a different word is a different fact.
const SHORT_NOTE_WORDS: f64 = 4.0;

/// How much evidence it takes to call two notes a contradiction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strictness {
    /// The new note is being proposed or imported. Somebody is about to read it, so a false alarm
    /// costs little, and a clash of words is enough.
    Incoming,
    /// Both notes are in the vault. Nobody has just written them and many pairs are compared, so
    /// a clash must be about the same thing and be more than a rewording.
    Stored,
}

/// How a new note stands to an old one.
#[derive(Clone, Copy, Debug)]
pub struct Comparison {
    pub relation: Relation,
    /// The share of the old note's words that the new one has.
    pub old_covered: f64,
    /// The share of the new note's words that the old one has.
    pub new_covered: f64,
    /// Whether the new note, unlike the old one, says that something has changed.
    pub is_change: bool,
    /// Whether their words clash, even if that turned out to be only a rewording.
    pub(super) has_clash: bool,
}

impl Comparison {
    /// Whether the notes share enough words for a reviewer to want to see both.
    pub fn is_similar(&self) -> bool {
        self.new_covered >= SIMILAR
    }

    /// Whether one of the notes says nearly all that the other says, and little else.
    pub fn is_repeat(&self) -> bool {
        match self.relation {
            Relation::Same => true,
            Relation::Updates => {
                !self.is_change
                    && self.most_covered() >= COVERED
                    && self.least_covered() >= COMPARABLE
            }
            Relation::Contradicts | Relation::Unrelated => false,
        }
    }

    /// Whether each of the notes has nearly all the words of the other.
    pub fn is_covered_both_ways(&self) -> bool {
        self.least_covered() >= COVERED
    }

    fn least_covered(&self) -> f64 {
        self.old_covered.min(self.new_covered)
    }

    fn most_covered(&self) -> f64 {
        self.old_covered.max(self.new_covered)
    }
}

/// Decides whether the `new` note repeats, updates or contradicts the `old` one.
pub fn compare(old: &NoteText, new: &NoteText, strictness: Strictness) -> Comparison {
    // If an incoming note has no title of its own, the old note's title tells no difference.
    let (old_says, new_says) = if strictness == Strictness::Incoming && !new.has_own_title {
        (&old.body_statement, &new.body_statement)
    } else {
        (old.statement(), new.statement())
    };
    let relation = new_says.relation_to(old_says);
    let mut comparison = Comparison {
        relation,
        old_covered: old_says.share_in(new_says),
        new_covered: new_says.share_in(old_says),
        is_change: new_says.tells_of_change() && !old_says.tells_of_change(),
        has_clash: relation == Relation::Contradicts,
    };
    if strictness == Strictness::Incoming {
        return comparison;
    }

    match relation {
        Relation::Same | Relation::Unrelated => {}
        Relation::Contradicts if !is_about_the_same_thing(old, new, &comparison) => {
            comparison.relation = Relation::Unrelated;
            comparison.has_clash = false;
        }
        Relation::Contradicts | Relation::Updates if overrules_by_change(&comparison) => {
            comparison.relation = Relation::Contradicts;
        }
        Relation::Contradicts if may_be_a_rewording(old, new) => {
            comparison.relation = Relation::Unrelated;
        }
        Relation::Contradicts | Relation::Updates => {}
    }
    comparison
}

/// Whether two notes have the same words, or else most of them and the same subject.
fn is_about_the_same_thing(old: &NoteText, new: &NoteText, comparison: &Comparison) -> bool {
    let needed =
        if old.has_number() && new.has_number() { SAME_TOPIC_WITH_NUMBERS } else { SAME_TOPIC };
    let shared = comparison.least_covered();
    shared >= SAME_WORDS || (shared >= needed && new.statement().has_subject_of(old.statement()))
}

/// Whether the new note says that what the old one states has changed, as "The API now listens on
/// port 4000" does.
fn overrules_by_change(comparison: &Comparison) -> bool {
    comparison.is_change
        && comparison.old_covered >= CHANGE_COVERS_OLD
        && comparison.new_covered >= CHANGE_COVERED_BY_OLD
}

/// Whether two notes whose words clash may still mean the same. In a long sentence with the same
/// names and numbers, another plain word is more often a synonym than another fact.
fn may_be_a_rewording(old: &NoteText, new: &NoteText) -> bool {
    let (old_says, new_says) = (&old.body_statement, &new.body_statement);
    !is_chinese(old.body)
        && old_says.weight().min(new_says.weight()) > SHORT_NOTE_WORDS
        && !is_plain_denial(old_says, new_says)
        && old.particulars() == new.particulars()
}

/// Whether one statement has nearly the words of the other, and only one of them denies.
fn is_plain_denial(old: &Statement, new: &Statement) -> bool {
    old.denies() != new.denies() && old.share_in(new).max(new.share_in(old)) >= COVERED
}

#[cfg(test)]
mod tests {
    use super::{Relation::*, *};

    #[test]
    fn stored_notes_are_judged_by_their_own_standard() {
        for (old, new, incoming, stored) in [
            ("Use pnpm, not npm", "Use npm, not pnpm", Contradicts, Contradicts),
            ("Staging is on port 8080", "Staging is on port 8443", Contradicts, Contradicts),
            (
                "The billing service listens on port 3000",
                "The billing service now listens on port 4000",
                Updates,
                Contradicts,
            ),
            (
                "Workers retry failed uploads with a growing delay",
                "Workers retry failed uploads with a rising delay",
                Contradicts,
                Unrelated,
            ),
        ] {
            let (old_text, new_text) = (NoteText::read(None, old), NoteText::read(None, new));
            let relations = [Strictness::Incoming, Strictness::Stored]
                .map(|strictness| compare(&old_text, &new_text, strictness).relation);
            assert_eq!(relations, [incoming, stored], "{old} / {new}");
        }
    }
}
