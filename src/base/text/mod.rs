//! Text in any encoding and any language: decoding, folding, terms, queries and excerpts.

mod dates;
mod encoding;
mod excerpt;
mod fingerprint;
mod fold;
mod grounding;
mod invisible;
mod keywords;
mod query;
mod relative;
mod sentences;
mod statement;
mod stem;
mod stop_words;
mod tokens;

pub use encoding::Source;
pub use excerpt::excerpt;
pub use fingerprint::Fingerprint;
pub use fold::name_key;
pub use grounding::{invention, reversal};
pub use invisible::{one_line, strip_invisible};
pub use keywords::keywords;
pub use query::{Match, Query};
pub use relative::RelativeTime;
pub use sentences::sentences;
pub use statement::{Relation, Statement};
pub use stop_words::{is_everyday, is_stop_word};
pub use tokens::{Role, tokens};

/// The number of the line that holds the byte at `offset`, counting from 1.
pub fn line_number(text: &str, offset: usize) -> usize {
    1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
}

/// Each line with the offset at which it starts, and without its line end.
pub fn lines_with_offsets(text: &str) -> impl Iterator<Item = (usize, &str)> {
    text.split_inclusive('\n').scan(0, |next, line| {
        let start = std::mem::replace(next, *next + line.len());
        Some((start, line.strip_suffix('\n').unwrap_or(line)))
    })
}

/// Where the line that holds `offset` starts.
pub fn line_start(text: &str, offset: usize) -> usize {
    text[..offset].rfind('\n').map_or(0, |at| at + 1)
}

/// Where the line that holds `offset` ends, before its line end.
pub fn line_end(text: &str, offset: usize) -> usize {
    text[offset..].find('\n').map_or(text.len(), |at| offset + at)
}

/// The first `count` characters.
pub fn first_chars(text: &str, count: usize) -> &str {
    text.char_indices().nth(count).map_or(text, |(end, _)| &text[..end])
}

/// The first `digits` hexadecimal digits of the BLAKE3 hash of `bytes`.
pub fn short_hash(bytes: &[u8], digits: usize) -> String {
    blake3::hash(bytes).to_hex()[..digits].to_owned()
}

/// `1 note`, `2 notes`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Eight random hexadecimal digits.
pub fn random_hex() -> String {
    use std::hash::{BuildHasher, RandomState};
    format!("{:08x}", RandomState::new().hash_one(std::process::id()) >> 32)
}

/// Whether a good part of the text is in Chinese, or in another script that has no spaces.
pub fn is_chinese(text: &str) -> bool {
    let letters = text.chars().filter(|c| c.is_alphabetic());
    letters.clone().filter(|c| tokens::is_unspaced(*c)).count() * 10 > letters.count()
}

/// The lines that differ, each with `-` or `+` before it, and a little of what surrounds them.
pub fn diff(before: &str, after: &str) -> String {
    let mut config = similar::TextDiff::configure();
    let changes = config.timeout(std::time::Duration::from_millis(500)).diff_lines(before, after);
    changes.unified_diff().context_radius(2).missing_newline_hint(false).to_string()
}

/// `text` without the space around it, but with the indentation of code that it starts with.
pub fn trim_block(text: &str) -> &str {
    let from_its_line = text[line_start(text, text.len() - text.trim_start().len())..].trim_end();
    let is_code = from_its_line.contains('\n')
        && from_its_line
            .lines()
            .take(2)
            .all(|line| line.starts_with("    ") || line.starts_with('\t'));
    if is_code { from_its_line } else { text.trim() }
}
