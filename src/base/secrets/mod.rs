//! Finds secrets in text and replaces them.
//!
//! A secret is known by its shape (a vendor's prefix, a key block) or by its place (after a label,
//! in a URL). Randomness alone never counts, so hashes and UUIDs survive. The scan is one pass with
//! no pattern to compile, because it runs on every note that is indexed.

mod labelled;
mod logins;
mod scan;
mod shapes;
mod values;
mod words;

use std::{borrow::Cow, ops::Range};

use rustc_hash::FxHashSet;

use self::scan::run;
use crate::base::text::{line_end, line_start};

/// What stands where a secret was.
pub const MASK: &str = "[REDACTED]";
/// The mark by which a person says that a line holds no secret.
pub const ALLOW: &str = "mam:allow";
/// How often secrets are masked one by one. Real text needs two passes at most, and a line that
/// needs more than this is masked whole.
const MOST_PASSES: usize = 16;

/// Replaces every secret in `text` by [`MASK`]. Doing it twice changes nothing more.
pub fn redact(text: &str) -> Cow<'_, str> {
    redact_found(text, find)
}

/// Does the same on the lines that have [`ALLOW`] too.
pub fn redact_despite_marks(text: &str) -> Cow<'_, str> {
    redact_found(text, find_despite_marks)
}

/// Redacts `shown`, which is `written` without its comments, and so perhaps without its marks.
pub fn redact_shown<'a>(shown: &'a str, written: &str) -> Cow<'a, str> {
    if !written.contains(ALLOW) {
        return redact_despite_marks(shown);
    }
    let mut allowed = FxHashSet::default();
    for line in written.lines().filter(|line| line.contains(ALLOW)) {
        allowed.extend(find_despite_marks(line).into_iter().map(|secret| &line[secret]));
    }
    redact_found(shown, |text| {
        let mut secrets = find_despite_marks(text);
        secrets.retain(|secret| !allowed.contains(&text[secret.clone()]));
        secrets
    })
}

fn redact_found(text: &str, find: impl Fn(&str) -> Vec<Range<usize>>) -> Cow<'_, str> {
    let mut text = Cow::from(text);
    // A mask is shorter than most secrets, and so can bring another within reach of its label.
    for _ in 0..MOST_PASSES {
        let secrets = find(&text);
        if secrets.is_empty() {
            return text;
        }
        text = mask(&text, secrets, |secret, _| secret).into();
    }
    let whole_lines = |secret: Range<usize>, from: usize| {
        from + line_start(&text[from..], secret.start - from)..line_end(&text, secret.end)
    };
    mask(&text, find(&text), whole_lines).into()
}

/// Puts a mask in place of each secret. `extent` is given the secret and the end of the last mask,
/// and says how much to cover.
fn mask(
    text: &str,
    secrets: Vec<Range<usize>>,
    extent: impl Fn(Range<usize>, usize) -> Range<usize>,
) -> String {
    let mut masked = String::with_capacity(text.len());
    let mut from = 0;
    for secret in secrets {
        if secret.start < from {
            from = from.max(secret.end);
            continue;
        }
        let covered = extent(secret, from);
        masked.extend([&text[from..covered.start], MASK]);
        from = covered.end;
    }
    masked + &text[from..]
}

/// Finds the secrets in `text`, except within a line that has [`ALLOW`]. The ranges are in order and
/// do not overlap.
pub fn find(text: &str) -> Vec<Range<usize>> {
    let mut secrets = find_despite_marks(text);
    if !secrets.is_empty() && text.contains(ALLOW) {
        let (mut end, mut is_marked) = (0, false);
        secrets.retain(|secret| {
            if secret.start >= end {
                end = line_end(text, secret.start);
                is_marked = text[line_start(text, secret.start)..end].contains(ALLOW);
            }
            !is_marked || secret.end > end
        });
    }
    secrets
}

fn find_despite_marks(text: &str) -> Vec<Range<usize>> {
    let mut secrets = Vec::new();
    let mut at = 0;
    while let Some(c) = text[at..].chars().next() {
        let word_end = run(text, at, |byte| byte.is_ascii_alphanumeric());
        let secret = match c {
            '-' => shapes::private_key(text, at),
            ':' => logins::in_url(text, at),
            _ if word_end > at && is_plain_word(text, at..word_end) => None,
            _ if word_end > at => shapes::vendor_token(text, at)
                .or_else(|| logins::after_word(text, at..word_end))
                .or_else(|| labelled::after_word(text, at..word_end))
                .or_else(|| labelled::after_undecoded(text, at..word_end)),
            '密' | '口' | '秘' | '私' | '金' | '令' | '權' | '凭' => {
                labelled::after_chinese(text, at)
            }
            _ => None,
        };
        at = word_end.max(at + c.len_utf8());
        if let Some(secret) = secret {
            // A clause between a label and its value may hold a secret of its own.
            let between = text.get(at..secret.start).map(find_despite_marks).unwrap_or_default();
            secrets.extend(between.into_iter().map(|inner| at + inner.start..at + inner.end));
            at = secret.end;
            secrets.push(secret);
        }
    }
    secrets
}

/// Tells whether a word is lower-case prose that no rule could start with. Most words are, so this
/// quick test saves trying the rules.
fn is_plain_word(text: &str, word: Range<usize>) -> bool {
    let bytes = &text.as_bytes()[word.clone()];
    // These are the last three letters of `password`, `secret`, `bearer` and the other labels.
    let may_be_a_label = matches!(
        bytes.last_chunk(),
        Some(
            b"ord"
                | b"swd"
                | b"ase"
                | b"pwd"
                | b"ass"
                | b"ret"
                | b"ken"
                | b"ial"
                | b"als"
                | b"kie"
                | b"key"
                | b"rer"
                | b"ion"
        )
    );
    !may_be_a_label
        && bytes.iter().all(u8::is_ascii_lowercase)
        && text[word.end..].starts_with([' ', ',', '\n'])
        && !text[..word.start].ends_with('-')
}

#[cfg(test)]
mod tests;
