//! Finds the note that explains a failed command, although it has no `errors`.
//!
//! The gate alone would pass any note on the same subject as a failing test. So the note must also
//! repeat the failure: its error code, a run of its words, or most of them.

use rustc_hash::FxHashSet;

use super::{Bearing, Question, judge};
use crate::{
    domain::trigger::CommandOutput,
    store::{Attempt, View},
    text::{Role, is_stop_word, tokens},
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
const ORDINARY_CODES: [&str; 20] = [
    "ERROR", "ERRORS", "FAILED", "FAILURE", "FATAL", "WARNING", "BUILD", "ELIFECYCLE", "TypeError",
    "ValueError", "KeyError", "NameError", "IndexError", "SyntaxError", "AttributeError",
    "ReferenceError", "RuntimeError", "RuntimeException", "NullPointerException", "RangeError",
];

/// The key of the one note that explains the failure in `output`, if there is one.
pub fn lesson_for(view: &View, output: &CommandOutput) -> Attempt<Option<i64>> {
    for line in output.failure_lines() {
        let message = without_places(line);
        let question = Question::of_failure(view.store, &message);
        for judged in judge(view, &question, COMPARED)? {
            let record = &judged.found.record;
            let (labels, _) = view.snapshot.section(record.key)?;
            let (_, text) = view.snapshot.section(record.key + judged.found.section)?;
            let likeness = Likeness::between(&message, &format!("{labels}\n{text}"));
            let passes_gate = judged.bearing == Bearing::Sure;
            if likeness.quoted_words >= LONG_QUOTATION_WORDS || (passes_gate && likeness.repeats())
            {
                return Ok(Some(record.key));
            }
        }
    }
    Ok(None)
}

/// The line without the files in it. They say where it failed and not why.
fn without_places(line: &str) -> String {
    let is_place = |word: &str| {
        let has_line_number =
            word.split(':').skip(1).any(|part| part.starts_with(|c: char| c.is_ascii_digit()));
        let is_source_place = has_line_number && word.contains(|c: char| c.is_alphabetic());
        word.contains(['/', '\\']) || (is_source_place && word.contains('.'))
    };
    let words = line.split_whitespace().filter(|word| !word.is_ascii() || !is_place(word));
    words.collect::<Vec<_>>().join(" ")
}

/// How far a note repeats one line of a failure.
struct Likeness {
    has_code: bool,
    /// The length of the longest run of words that both have, if it is a quotation.
    quoted_words: f64,
    /// How many of the line's telling words the note has, and how many there are.
    shared_words: f64,
    telling_words: f64,
}

/// One word of a text, or one character of a script without spaces.
struct Word {
    term: String,
    weight: f64,
    /// Whether it says something about what went wrong.
    is_telling: bool,
}

impl Likeness {
    fn between(message: &str, note: &str) -> Self {
        let (ours, theirs) = (words(message), words(note));
        let in_note: FxHashSet<&str> = theirs.iter().map(|word| word.term.as_str()).collect();
        let (mut shared_words, mut telling_words) = (0.0, 0.0);
        let mut counted = FxHashSet::default();
        for word in ours.iter().filter(|word| word.is_telling) {
            if counted.insert(&word.term) {
                telling_words += word.weight;
                if in_note.contains(word.term.as_str()) {
                    shared_words += word.weight;
                }
            }
        }
        let note_codes: Vec<&str> = codes(note).collect();
        Self {
            has_code: codes(message).any(|code| note_codes.contains(&code)),
            quoted_words: longest_quotation(&ours, &theirs),
            shared_words,
            telling_words,
        }
    }

    fn repeats(&self) -> bool {
        let is_reworded = self.shared_words >= REWORDING_WORDS
            && self.shared_words >= REWORDING_SHARE * self.telling_words;
        let is_whole =
            self.shared_words >= QUOTATION_TELLING_WORDS && self.shared_words >= self.telling_words;
        self.has_code || self.quoted_words >= QUOTATION_WORDS || is_reworded || is_whole
    }
}

fn words(text: &str) -> Vec<Word> {
    let mut words = Vec::new();
    for token in tokens(text).into_iter().filter(|token| token.role.is_sequential()) {
        let spelling = token.spelling();
        let is_small_number =
            spelling.len() < 3 && spelling.bytes().all(|byte| byte.is_ascii_digit());
        let is_telling =
            !is_small_number && !is_stop_word(spelling) && !ORDINARY_WORDS.contains(&spelling);
        let weight = if token.role == Role::Character { 0.5 } else { 1.0 };
        words.push(Word { term: token.term, weight, is_telling });
    }
    words
}

/// The weight of the longest run that both texts have and that holds enough telling words.
fn longest_quotation(ours: &[Word], theirs: &[Word]) -> f64 {
    let mut longest = 0.0_f64;
    for our_start in 0..ours.len() {
        for their_start in 0..theirs.len() {
            let pairs = ours[our_start..].iter().zip(&theirs[their_start..]);
            let (mut weight, mut telling) = (0.0, 0.0);
            for (word, _) in pairs.take_while(|(our, their)| our.term == their.term) {
                weight += word.weight;
                if word.is_telling {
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

/// The words that name one kind of failure: `EMFILE`, `ERR_OSSL_EVP`, `E0502`, `OOMKilled` or
/// `ModuleNotFoundError`.
fn codes(text: &str) -> impl Iterator<Item = &str> {
    let is_code = |word: &&str| {
        let is_capitals = word.len() >= 5 && !word.contains(|c: char| c.is_ascii_lowercase());
        let is_numbered = word.ends_with(|c: char| c.is_ascii_digit());
        let is_class = ["Error", "Exception", "Violation", "Killed"]
            .iter()
            .any(|ending| word.len() > ending.len() && word.ends_with(ending));
        word.starts_with(|c: char| c.is_ascii_uppercase())
            && (is_class || (is_capitals && (word.starts_with('E') || is_numbered)))
            && !ORDINARY_CODES.contains(word)
    };
    text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').filter(is_code)
}
