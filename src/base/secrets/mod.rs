//! Finds secrets in text and replaces them.
//!
//! A secret is known by its shape (a vendor's prefix, a key block) or by its place (after a label,
//! in a URL). Randomness alone never counts, so hashes and UUIDs survive. The scan is one pass with
//! no pattern to compile, because it runs on every note that is indexed.

mod labelled;
mod logins;
mod shapes;
mod values;

use std::{borrow::Cow, ops::Range};

use crate::base::text::{line_end, line_start};

/// What stands where a secret was.
pub const MASK: &str = "[REDACTED]";
/// Real text needs two at most. A line that needs more than this is masked whole.
const MOST_PASSES: usize = 16;

/// `text` with every secret replaced by [`MASK`]. Doing it twice changes nothing more.
pub fn redact(text: &str) -> Cow<'_, str> {
    let mut text = Cow::from(text);
    // A mask is shorter than most secrets, and so can bring another within reach of its label.
    for pass in 0..=MOST_PASSES {
        let secrets = find(&text);
        if secrets.is_empty() {
            break;
        }
        let (mut clean, mut from) = (String::with_capacity(text.len()), 0);
        for mut secret in secrets {
            if secret.start < from {
                from = from.max(secret.end);
                continue;
            }
            if pass == MOST_PASSES {
                secret = from + line_start(&text[from..], secret.start - from)
                    ..line_end(&text, secret.end);
            }
            clean.extend([&text[from..secret.start], MASK]);
            from = secret.end;
        }
        text = (clean + &text[from..]).into();
    }
    text
}

/// Where the secrets are, in order and apart.
pub fn find(text: &str) -> Vec<Range<usize>> {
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
                .or_else(|| labelled::after_word(text, at..word_end)),
            '密' | '口' | '秘' | '私' | '金' | '令' | '權' | '凭' => {
                labelled::after_chinese(text, at)
            }
            _ => None,
        };
        at = word_end.max(at + c.len_utf8());
        if let Some(secret) = secret {
            // A clause between a label and its value may hold a secret of its own.
            let between = text.get(at..secret.start).map(find).unwrap_or_default();
            secrets.extend(between.into_iter().map(|inner| at + inner.start..at + inner.end));
            at = secret.end;
            secrets.push(secret);
        }
    }
    secrets
}

/// Whether a word is lower-case prose that no rule could start with. Most are, and this is quick.
fn is_plain_word(text: &str, word: Range<usize>) -> bool {
    let bytes = &text.as_bytes()[word.clone()];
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

/// The end of the run of ASCII bytes from `start` that `belongs` accepts.
fn run(text: &str, start: usize, belongs: impl Fn(u8) -> bool) -> usize {
    let bytes = &text.as_bytes()[start..];
    start + bytes.iter().take_while(|byte| byte.is_ascii() && belongs(**byte)).count()
}

/// The start of `text[start..]`. Looking no further keeps the scan linear on any input.
fn ahead(text: &str, start: usize) -> &str {
    &text[start..text.floor_char_boundary(start + 256)]
}

/// Whether `value` only stands for a secret: a variable, a template or a row of stars.
fn is_placeholder(value: &str) -> bool {
    let is_variable = value.strip_prefix('$').is_some_and(|name| {
        let name = &name[..run(name, 0, |byte| byte.is_ascii_alphanumeric() || byte == b'_')];
        let is_one_case =
            name == name.to_ascii_uppercase() || !name.contains(|c: char| c.is_ascii_digit());
        let ends_there = !value[1 + name.len()..].contains(['!', '#', '%', '^', '&', '*']);
        value[1..].starts_with(['{', '(']) || (!name.is_empty() && is_one_case && ends_there)
    });
    let lower = value.to_ascii_lowercase();
    is_variable
        || value.starts_with(['<', '{', '['])
        || (value.starts_with('%') && value.ends_with('%'))
        || lower.chars().all(|c| "*x.…-_•?".contains(c))
        || ["your_", "your-", "%s", "%("].iter().any(|start| lower.starts_with(start))
}

#[cfg(test)]
mod tests;
