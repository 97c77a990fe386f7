//! Finds the note that explains a failed command, although it has no `errors`.
//!
//! The gate alone would pass any note on the same subject as a failing test. So the note must also
//! repeat the failure: its error code, a run of its words, or most of them.

use rustc_hash::FxHashSet;

use super::{Question, Relevance, judge};
use crate::{
    base::text::{Role, is_stop_word, tokens},
    domain::trigger::{CommandOutput, FailureLine},
    storage::store::{QueryResult, View},
};

/// How many of the best notes for a line are compared with it.
const COMPARED: usize = 3;
/// How much a shared run must hold to be a quotation. A word counts 1, and a character of Chinese
/// half as much.
const QUOTATION_WORDS: f64 = 3.0;
const QUOTATION_TELLING_WORDS: f64 = 2.0;
/// How many of a line's telling words, and what share of them, make a note's rewording of it.
const REWORDING_WORDS: f64 = 3.0;
const REWORDING_SHARE: f64 = 0.6;
/// A quotation of this many words needs no more from the gate than that it ranks the note.
const LONG_QUOTATION_WORDS: f64 = 4.0;

/// Words that any failure has, as the tokenizer spells them before stemming.
#[rustfmt::skip]
const ORDINARY_WORDS: [&str; 40] = [
    "error", "errors", "err", "fatal", "fail", "fails", "failed", "failure", "failures", "failing",
    "exception", "warning", "test", "tests", "exit", "exited", "code", "status", "command",
    "script", "build", "compile", "line", "previous", "due", "run", "npm", "make", "cargo", "log",
    "process", "task", "job", "step", "return", "returned", "finished", "completed", "non", "zero",
];
/// Codes that stand for a slip in the code being written, and so name no cause.
#[rustfmt::skip]
const ORDINARY_CODES: [&str; 23] = [
    "ERROR", "ERRORS", "FAILED", "FAILURE", "FATAL", "WARNING", "BUILD", "ELIFECYCLE", "TypeError",
    "ValueError", "KeyError", "NameError", "IndexError", "SyntaxError", "AttributeError",
    "ReferenceError", "RuntimeError", "RuntimeException", "NullPointerException", "RangeError",
    "OSError", "IOError", "IOException",
];

/// The key of the one note that explains the failure in `output`, if there is one. Of several, it
/// is the one that repeats most of a line.
pub fn lesson_for(view: &View, output: &CommandOutput) -> QueryResult<Option<i64>> {
    let mut best: Option<(f64, i64)> = None;
    for line in output.failure_lines() {
        let selection = super::memories(view)?;
        let message = without_places(line.text);
        let question = Question::of_failure(view.store, &message);
        for judged in judge(view, &selection, &question, COMPARED)? {
            let record = &judged.found.record;
            let (labels, _) = view.snapshot.section(record.key)?;
            let (_, text) = view.snapshot.section(record.key + judged.found.section)?;
            let likeness = Likeness::between(&message, &format!("{labels}\n{text}"));
            let strength = likeness.quoted_words + likeness.shared_words;
            if likeness.explains(&line, judged.relevance)
                && best.is_none_or(|(most, _)| strength > most)
            {
                best = Some((strength, record.key));
            }
        }
    }
    Ok(best.map(|(_, key)| key))
}

/// The line without the files in it, which say where it failed and not why. A program that is
/// named by its path, as in `./deploy.sh: Permission denied`, keeps its name.
fn without_places(line: &str) -> String {
    let mut words = Vec::new();
    for word in line.split_whitespace() {
        let has_line_number =
            word.split(':').skip(1).any(|part| part.starts_with(|c: char| c.is_ascii_digit()));
        let is_source_place =
            has_line_number && word.contains('.') && word.contains(char::is_alphabetic);
        if !word.is_ascii() || !(is_source_place || word.contains(['/', '\\'])) {
            words.push(word);
        } else if !is_source_place && word.ends_with(':') {
            words.extend(word.rsplit(['/', '\\']).next());
        }
    }
    words.join(" ")
}

/// How far a note repeats one line of a failure.
struct Likeness {
    /// Whether both have a code such as `EMFILE`, and whether both name one class of exception.
    has_code: bool,
    has_class: bool,
    /// The length of the longest run of words that both have, if it is a quotation.
    quoted_words: f64,
    /// How many of the line's telling words the note has, and how many there are.
    shared_words: f64,
    telling_words: f64,
}

/// One word of a text, or one character of a script without spaces.
struct WeightedWord {
    term: String,
    weight: f64,
    /// Whether it says something about what went wrong.
    is_specific: bool,
}

impl Likeness {
    fn between(message: &str, note: &str) -> Self {
        let (ours, theirs) = (words(message), words(note));
        let in_note: FxHashSet<&str> = theirs.iter().map(|word| word.term.as_str()).collect();
        let (mut shared_words, mut telling_words) = (0.0, 0.0);
        let mut counted = FxHashSet::default();
        for word in ours.iter().filter(|word| word.is_specific) {
            if counted.insert(&word.term) {
                telling_words += word.weight;
                if in_note.contains(word.term.as_str()) {
                    shared_words += word.weight;
                }
            }
        }
        let shared: Vec<&str> =
            names(message).filter(|name| names(note).any(|other| other == *name)).collect();
        // A note that quotes the class with a message is about that message alone.
        let is_bare_class = |name: &&str| is_class(name) && !note.contains(&format!("{name}: "));
        Self {
            has_code: shared.iter().any(|name| is_code(name)),
            has_class: shared.iter().any(is_bare_class),
            quoted_words: longest_quotation(&ours, &theirs),
            shared_words,
            telling_words,
        }
    }

    /// Whether the note is alike enough to be given for `line`, with what the gate made of it.
    fn explains(&self, line: &FailureLine, relevance: Relevance) -> bool {
        if self.quoted_words >= LONG_QUOTATION_WORDS
            || (self.has_code && relevance != Relevance::Slight)
        {
            return true;
        }
        // The exception in a failing test is most often the one that the code under test raises.
        let names_the_class = self.has_class && !line.is_in_test_report;
        let is_reworded = self.shared_words >= REWORDING_WORDS
            && self.shared_words >= REWORDING_SHARE * self.telling_words;
        let is_whole =
            self.shared_words >= QUOTATION_TELLING_WORDS && self.shared_words >= self.telling_words;
        let is_retold = line.has_sign && (names_the_class || is_reworded || is_whole);
        relevance == Relevance::Sure && (self.quoted_words >= QUOTATION_WORDS || is_retold)
    }
}

fn words(text: &str) -> Vec<WeightedWord> {
    let mut words = Vec::new();
    for token in tokens(text).into_iter().filter(|token| token.role.is_sequential()) {
        let spelling = token.spelling();
        let is_small_number =
            spelling.len() < 3 && spelling.bytes().all(|byte| byte.is_ascii_digit());
        let is_specific =
            !is_small_number && !is_stop_word(spelling) && !ORDINARY_WORDS.contains(&spelling);
        // An identifier counts once, however many words it is made of.
        let weight = match token.role {
            Role::Character => 0.5,
            _ if text[..token.span.start].ends_with('_') => 0.0,
            _ => 1.0,
        };
        words.push(WeightedWord { term: token.term.into(), weight, is_specific });
    }
    words
}

/// The weight of the longest run that both texts have and that holds enough telling words.
fn longest_quotation(ours: &[WeightedWord], theirs: &[WeightedWord]) -> f64 {
    let mut longest = 0.0_f64;
    for our_start in 0..ours.len() {
        for their_start in 0..theirs.len() {
            let pairs = ours[our_start..].iter().zip(&theirs[their_start..]);
            let (mut weight, mut telling) = (0.0, 0.0);
            for (word, _) in pairs.take_while(|(our, their)| our.term == their.term) {
                weight += word.weight;
                if word.is_specific {
                    telling += word.weight;
                }
            }
            if telling >= QUOTATION_TELLING_WORDS {
                longest = longest.max(weight);
            }
        }
    }
    longest
}

/// The words of a text that could name one kind of failure.
fn names(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    words.filter(|word| {
        word.starts_with(|c: char| c.is_ascii_uppercase()) && !ORDINARY_CODES.contains(word)
    })
}

/// Whether a name is an error code, such as `EMFILE`, `ERR_OSSL_EVP` or `TS2322`.
fn is_code(name: &str) -> bool {
    let is_capitals = name.len() >= 5 && !name.contains(|c: char| c.is_ascii_lowercase());
    is_capitals && (name.starts_with('E') || name.ends_with(|c: char| c.is_ascii_digit()))
}

/// Whether a name is that of an exception or its like, such as `ModuleNotFoundError`.
fn is_class(name: &str) -> bool {
    let endings = ["Error", "Exception", "Violation", "Killed"];
    endings.iter().any(|ending| name.len() > ending.len() && name.ends_with(ending))
}
