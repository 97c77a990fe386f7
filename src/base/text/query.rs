//! Turns what someone typed into terms. A query is words, never syntax: only balanced quotes (a
//! phrase) and a trailing `*` (a prefix) mean anything, and no input is an error.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::{
    dates,
    fold::letters,
    stop_words::{QUESTION_WORDS, is_stop_word},
    strings::is_acronym,
    strip_invisible,
    tokens::{Role, Token, is_unspaced, tokens},
};
use crate::base::clock::Moment;

/// What a search asks for.
#[derive(Debug, Default)]
pub struct Query {
    pub terms: Vec<Term>,
    /// The times that the query names.
    pub periods: Vec<Range<Moment>>,
    /// Whether it has anything but stop words.
    pub has_content: bool,
}

/// One thing that a query looks for, and how much finding it counts.
#[derive(Debug)]
pub struct Term {
    pub target: Match,
    pub weight: f64,
    /// A fragment, such as one character of a Chinese word: it adds to a score, but one fragment
    /// alone does not make a note a match.
    pub is_fragment: bool,
}

/// How a term is matched against the tokens of a text.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Match {
    Exact(String),
    Prefix(String),
    /// The words in a row; the last may be only the start of one.
    Phrase {
        words: Vec<String>,
        is_open: bool,
    },
}

/// Takes the quotes and stars out of a text in which they are punctuation, and no request for a phrase
/// or a prefix.
pub fn without_query_syntax(text: &str) -> String {
    text.replace(['"', '*'], " ")
}

impl Term {
    /// Returns how much of a word the term is. Pairs of Chinese characters overlap, so each counts
    /// half.
    pub fn share(&self) -> f64 {
        match &self.target {
            _ if self.is_fragment => 0.0,
            Match::Exact(term) if term.starts_with(is_unspaced) => 0.5,
            _ => 1.0,
        }
    }
}

impl Query {
    /// Reads a query. A term that is repeated is kept once, with its greatest weight.
    pub fn parse(text: &str) -> Self {
        let text = strip_invisible(text);
        let pieces: Vec<&str> = text.split('"').collect();
        let is_balanced = pieces.len() % 2 == 1;
        let mut content_terms = Vec::new();
        let mut stop_terms = Vec::new();
        for (position, piece) in pieces.iter().enumerate() {
            if is_balanced && position % 2 == 1 {
                content_terms.extend(phrase(piece, pieces[position + 1].starts_with('*')));
            } else {
                add_unquoted_terms(piece, &mut content_terms, &mut stop_terms);
            }
        }
        // A query of nothing but stop words still searches for them.
        let mut terms: Vec<Term> = Vec::new();
        let mut seen: FxHashMap<Match, usize> = FxHashMap::default();
        let has_content = !content_terms.is_empty();
        for term in if has_content { content_terms } else { stop_terms } {
            let place = *seen.entry(term.target.clone()).or_insert(terms.len());
            match terms.get_mut(place) {
                Some(known) => {
                    known.weight = known.weight.max(term.weight);
                    known.is_fragment &= term.is_fragment;
                }
                None => terms.push(term),
            }
        }
        Self { terms, periods: dates::periods(&text), has_content }
    }

    /// Finds where the query's terms occur in `text`, in order, each with the number of its term.
    pub fn find(&self, text: &str) -> Vec<(Range<usize>, usize)> {
        let tokens = if self.terms.is_empty() { Vec::new() } else { tokens(text) };
        let sequence: Vec<&Token> = tokens.iter().filter(|t| t.role.is_sequential()).collect();
        let mut exact: FxHashMap<&str, usize> = FxHashMap::default();
        let mut found = Vec::new();
        for (number, term) in self.terms.iter().enumerate() {
            match &term.target {
                Match::Exact(term) => {
                    exact.insert(term, number);
                }
                Match::Prefix(prefix) => {
                    let matches =
                        tokens.iter().filter(|token| token.spelling().starts_with(prefix));
                    found.extend(matches.map(|token| (token.span.clone(), number)));
                }
                Match::Phrase { words, is_open } => {
                    let fits = |(at, token): (usize, &&Token)| {
                        token.term == words[at]
                            || (*is_open
                                && at + 1 == words.len()
                                && token.term.starts_with(&words[at]))
                    };
                    let runs = sequence
                        .windows(words.len())
                        .filter(|run| run.iter().enumerate().all(fits));
                    found.extend(
                        runs.map(|run| (run[0].span.start..run[run.len() - 1].span.end, number)),
                    );
                }
            }
        }
        found.extend(
            tokens.iter().filter_map(|token| Some((token.span.clone(), *exact.get(&*token.term)?))),
        );
        found.sort_by_key(|(span, _)| (span.start, span.end));
        found
    }
}

/// Makes the term for text in quotes. `is_open` says that a `*` follows them.
fn phrase(text: &str, is_open: bool) -> Option<Term> {
    let sequence = tokens(text).into_iter().filter(|token| token.role.is_sequential());
    let mut words: Vec<String> = sequence.map(|token| token.term.into()).collect();
    let weight = words.len().min(3) as f64;
    let target = match words.len() {
        2.. => Match::Phrase { words, is_open },
        _ if is_open => Match::Prefix(words.pop()?),
        _ => Match::Exact(words.pop()?),
    };
    Some(Term { target, weight, is_fragment: false })
}

/// Sorts the terms of unquoted text into those that tell notes apart and those that do not.
fn add_unquoted_terms(text: &str, content_terms: &mut Vec<Term>, stop_terms: &mut Vec<Term>) {
    let tokens = tokens(text);
    let mut in_question = vec![false; text.len()];
    for span in question_words(text) {
        in_question[span].fill(true);
    }
    let is_question = |token: &Token| in_question[token.span.clone()].contains(&true);
    let mut in_larger_term = vec![false; text.len()];
    for token in &tokens {
        let has_particle = || token.term.chars().any(|c| is_stop_word(&c.to_string()));
        let is_word_pair = token.role == Role::Pair && !is_question(token) && !has_particle();
        if is_word_pair || token.role == Role::Compound {
            in_larger_term[token.span.clone()].fill(true);
        }
    }
    for token in &tokens {
        let typed = &text[token.span.clone()];
        let is_starred = text[token.span.end..]
            .strip_prefix('*')
            .is_some_and(|rest| rest.is_empty() || rest.starts_with(char::is_whitespace));
        let is_prefix = is_starred && matches!(token.role, Role::Word | Role::Compound);
        let is_fragment = match token.role {
            Role::Part => true,
            Role::Character => in_larger_term[token.span.start],
            Role::Word => in_larger_term[token.span.start] && typed.chars().all(char::is_numeric),
            Role::Pair | Role::Compound => false,
        };
        let target = if is_prefix {
            Match::Prefix(token.spelling().to_owned())
        } else {
            Match::Exact(token.term.to_string())
        };
        let weight = if token.role == Role::Part { 0.5 } else { 1.0 };
        // `IT`, `US` and `CAN` are names.
        let is_common = is_stop_word(token.spelling()) && !is_acronym(typed) && !is_prefix;
        let list =
            if is_common || is_question(token) { &mut *stop_terms } else { &mut *content_terms };
        list.push(Term { target, weight, is_fragment });
    }
}

/// Finds the Chinese question words in `text`.
fn question_words(text: &str) -> Vec<Range<usize>> {
    let letters = letters(text);
    let starts_with = |at: usize, word: &str| {
        let length = word.chars().count();
        let run = letters.get(at..at + length)?;
        let is_word = run.iter().map(|letter| letter.char).eq(word.chars());
        if is_word { Some(run[0].start..run[length - 1].end) } else { None }
    };
    (0..letters.len())
        .filter(|&at| !letters[at].char.is_ascii())
        .filter_map(|at| QUESTION_WORDS.iter().find_map(|word| starts_with(at, word)))
        .collect()
}
