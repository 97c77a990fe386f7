//! A note's text, read once so that it can be compared with many others.

use std::collections::BTreeSet;

use crate::{base::text::Statement, domain::note::StoredNote};

/// A body with fewer words of substance than this needs its title to mean anything.
const SELF_CONTAINED_WORDS: f64 = 3.0;

/// What a note says, in the form that [`compare`](super::compare) takes.
pub struct NoteText<'a> {
    pub(super) body: &'a str,
    /// Whether somebody gave it a title other than its first line.
    pub(super) has_own_title: bool,
    /// What the body says by itself.
    pub(super) body_statement: Statement,
    /// What its own title and the body say together, if the body is too short to stand alone.
    titled_statement: Option<Statement>,
}

impl<'a> NoteText<'a> {
    /// Reads a body, with the note's title unless that was derived from the body.
    pub fn read(own_title: Option<&str>, body: &'a str) -> Self {
        let body_statement = Statement::read(body);
        let titled_statement = match own_title {
            Some(title) if body_statement.weight() < SELF_CONTAINED_WORDS => {
                Some(Statement::read(&format!("{title}\n{body}")))
            }
            _ => None,
        };
        Self { body, has_own_title: own_title.is_some(), body_statement, titled_statement }
    }

    /// Reads the text of a note that has this body.
    pub fn of(note: &StoredNote, body: &'a str) -> Self {
        let own_title = if note.is_title_derived { None } else { Some(note.title.as_str()) };
        Self::read(own_title, body)
    }

    /// Whether keeping only this text would lose nothing of `other` but its wording: no sentence,
    /// not how strongly it binds, and not the order of its names, which tells who does what to whom.
    pub fn can_stand_for(&self, other: &Self) -> bool {
        let (ours, theirs) = (self.particulars(), other.particulars());
        shared_in_order(&ours, &theirs) == shared_in_order(&theirs, &ours)
            && !self.body_statement.binds_otherwise_than(&other.body_statement)
            && self.body_statement.covers_each_sentence_of(other.body)
    }

    /// Returns what the note says: its body, after its title if the body cannot stand alone.
    pub(super) fn statement(&self) -> &Statement {
        self.titled_statement.as_ref().unwrap_or(&self.body_statement)
    }

    pub(super) fn has_number(&self) -> bool {
        self.body.contains(|c: char| c.is_ascii_digit())
    }

    /// Returns the runs of digits in the body, sorted.
    pub(super) fn numbers(&self) -> BTreeSet<&'a str> {
        self.body.split(|c: char| !c.is_ascii_digit()).filter(|run| !run.is_empty()).collect()
    }

    /// Returns the names, numbers and identifiers of the body, in the order in which they first
    /// occur.
    pub(super) fn particulars(&self) -> Vec<&'a str> {
        let is_separator = |c: char| c.is_whitespace() || !c.is_ascii() || ",;()'\"".contains(c);
        let mut found = Vec::new();
        for word in self.body.split(is_separator) {
            let word = word.trim_end_matches(['.', ':', '!', '?']);
            if word.contains(|c: char| !c.is_ascii_lowercase()) && !found.contains(&word) {
                found.push(word);
            }
        }
        found
    }
}

/// Returns those of `words` that `others` has too, in lower case and in the order of `words`.
fn shared_in_order(words: &[&str], others: &[&str]) -> Vec<String> {
    words.iter().filter(|word| others.contains(word)).map(|word| word.to_lowercase()).collect()
}
