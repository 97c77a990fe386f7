//! Divides what a person says in a prompt into clauses, and finds phrases in them.

use crate::{base::text::is_unspaced, domain::instructions::word_count};

/// Words that come before what a clause is about.
#[rustfmt::skip]
const OPENINGS: &[&str] = &[
    "hey ", "ok ", "okay ", "no ", "also ", "and ", "but ", "so ", "just ", "please ", "pls ", "now ",
    "then ", "oh ", "can you ", "could you ", "would you ", "i want you to ", "请你", "请", "請", "麻烦",
    "帮我", "给我", "还有", "另外", "而且", "但是", "那", "你要", "你得", "一定要",
];

/// What is put after a statement to ask for assent, and makes no question of it.
const TAGS: &[&str] = &[
    "ok",
    "okay",
    "got it",
    "understood",
    "will you",
    "please",
    "好吗",
    "行吗",
    "好不好",
    "可以吗",
    "知道吗",
    "明白吗",
];

/// A run of a person's words between two punctuation marks.
pub struct Clause {
    /// Its words in lower case, without apostrophes and with one space between them.
    words: String,
    /// Whether its sentence ends with a question mark.
    pub is_question: bool,
}

impl Clause {
    /// Whether it has one of these phrases. A `^` ties one to the clause's start and a `$` to its
    /// end, `*` stands for a few words, and `(a|b)` for either.
    pub fn has_any(&self, phrases: &[&str]) -> bool {
        phrases.iter().any(|phrase| self.has(phrase))
    }

    /// Counts its words. Two Chinese characters make one.
    pub fn word_count(&self) -> usize {
        word_count(&self.words)
    }

    fn has(&self, phrase: &str) -> bool {
        let words = &self.words;
        if let Some(from_start) = phrase.strip_prefix('^') {
            let mut rest = words.as_str();
            while !starts_with(rest, from_start) {
                match OPENINGS.iter().find_map(|opening| rest.strip_prefix(opening)) {
                    Some(after) => rest = after.trim_start(),
                    None => return false,
                }
            }
            return true;
        }
        if !words.contains(split_literal(phrase).0) {
            return false;
        }
        let mut is_in_word = false;
        for (at, c) in words.char_indices() {
            if (!is_in_word || !c.is_ascii()) && starts_with(&words[at..], phrase) {
                return true;
            }
            is_in_word = c.is_ascii_alphanumeric();
        }
        false
    }
}

/// Splits a phrase into the plain text at its start, and the rest.
fn split_literal(phrase: &str) -> (&str, &str) {
    phrase.split_at(phrase.find(['(', '*', '$']).unwrap_or(phrase.len()))
}

/// Whether `text` starts with a phrase, which ends where a word does.
fn starts_with(text: &str, phrase: &str) -> bool {
    const GAP_BYTES: usize = 30;
    let (literal, rest) = split_literal(phrase);
    let Some(after) = text.strip_prefix(literal) else { return false };
    let ends_word = |word: &str, after: &str| {
        let is_letter = |c: char| c.is_ascii_alphanumeric();
        !(word.ends_with(is_letter) && after.starts_with(is_letter))
    };
    if let Some((choices, rest)) = rest.strip_prefix('(').and_then(|rest| rest.split_once(')')) {
        return choices.split('|').any(|choice| {
            after
                .strip_prefix(choice)
                .is_some_and(|after| ends_word(choice, after) && starts_with(after, rest))
        });
    }
    if let Some(rest) = rest.strip_prefix('*') {
        let mut starts = after.char_indices().map(|(at, _)| at).take_while(|at| *at <= GAP_BYTES);
        return starts
            .any(|at| ends_word(&after[..at], &after[at..]) && starts_with(&after[at..], rest));
    }
    if rest == "$" { after.is_empty() } else { ends_word(literal, after) }
}

/// Returns the clauses of a prompt, without its code, its quotations and what was pasted into it.
pub fn clauses(typed: &str) -> Vec<Clause> {
    let mut found = Vec::new();
    let mut is_in_fence = false;
    for line in typed.lines() {
        if line.matches("```").count() % 2 == 1 {
            is_in_fence = !is_in_fence;
        } else if !is_in_fence && !is_pasted(line) {
            add_clauses(&without_quotations(line), &mut found);
        }
    }
    found
}

fn add_clauses(line: &str, found: &mut Vec<Clause>) {
    let mut sentence_start = found.len();
    let mut words = String::new();
    let mut chars = line.chars().chain(['\n']).peekable();
    while let Some(c) = chars.next() {
        let is_before_gap =
            chars.peek().is_none_or(|next| next.is_whitespace() || !next.is_ascii());
        let ends_sentence = "。！？!?\n".contains(c) || (c == '.' && is_before_gap);
        let is_between_unspaced = c == ' '
            && words.ends_with(is_unspaced)
            && chars.peek().is_some_and(|next| is_unspaced(*next));
        if ends_sentence
            || is_between_unspaced
            || "，；：、—".contains(c)
            || (",;:".contains(c) && is_before_gap)
        {
            if !words.is_empty() {
                found.push(Clause { words: words.trim_end().to_owned(), is_question: false });
                words.clear();
            }
            if ends_sentence {
                let sentence = &mut found[sentence_start..];
                let ends_in_tag =
                    sentence.last().is_some_and(|last| TAGS.contains(&last.words.as_str()));
                for clause in sentence.iter_mut().filter(|_| !ends_in_tag) {
                    clause.is_question = "?？".contains(c) || clause.words.ends_with(['吗', '嗎']);
                }
                sentence_start = found.len();
            }
        } else if c.is_alphanumeric() {
            words.extend(c.to_lowercase());
        } else if !"'’".contains(c) && !words.is_empty() && !words.ends_with(' ') {
            words.push(' ');
        }
    }
}

/// Whether a line looks like code, a log or a quotation, and not like something that was said.
fn is_pasted(line: &str) -> bool {
    #[rustfmt::skip]
    const STARTS: &[&str] = &[
        ">", "//", "/*", "{", "<", "[", "$ ", "|", "hint:", "note:  ", "traceback (", "npm err", "npm warn",
    ];
    const LEVELS: &[&str] =
        &["error", "warning", "warn", "fatal", "panic", "info", "debug", "fail"];
    let trimmed = line.trim_start();
    let is_indented = line.len() - trimmed.len() >= 2 && !trimmed.starts_with(['-', '*']);
    let start = trimmed[..trimmed.floor_char_boundary(12)].to_lowercase();
    let signs = line.chars().filter(|c| "{}[]<>=;\\|".contains(*c)).count();
    // A log's line opens with its level, its place or its exception, as in `a.rs:3: error: …`.
    let mut words = trimmed.split_whitespace();
    let first = words.next().unwrap_or_default();
    let is_label = |word: &str| {
        let name = word.split([':', '[']).next().unwrap_or_default();
        let is_level = LEVELS.contains(&name.to_lowercase().as_str());
        let is_exception = ["Error", "Exception", "Warning"].iter().any(|end| name.ends_with(end));
        (name != word && (is_level || is_exception)) || (is_level && name == name.to_uppercase())
    };
    is_indented
        || STARTS.iter().any(|mark| start.starts_with(mark))
        || is_label(first)
        || (first.contains(char::is_numeric) && words.take(2).any(is_label))
        || signs * 12 > line.len()
}

/// Puts the one word `it` in the place of each quotation and each span of code.
fn without_quotations(line: &str) -> String {
    const QUOTES: [(char, char); 5] =
        [('"', '"'), ('`', '`'), ('“', '”'), ('「', '」'), ('‘', '’')];
    let mut kept = String::new();
    let mut rest = line;
    while let Some(c) = rest.chars().next() {
        rest = &rest[c.len_utf8()..];
        let closing = QUOTES.iter().find(|(opening, _)| *opening == c).map(|(_, closing)| *closing);
        match closing.and_then(|closing| rest.split_once(closing)) {
            Some((_, after)) => {
                kept += " it ";
                rest = after;
            }
            None => kept.push(c),
        }
    }
    kept
}
