//! Small functions that cut, count, hash and compare strings.

use sha2::{Digest, Sha256};

use super::{lines::line_start, tokens};

/// Returns the first `count` characters.
pub fn first_chars(text: &str, count: usize) -> &str {
    text.char_indices().nth(count).map_or(text, |(end, _)| &text[..end])
}

/// Returns the first `digits` hexadecimal digits of the BLAKE3 hash of `bytes`.
pub fn short_hash(bytes: &[u8], digits: usize) -> String {
    blake3::hash(bytes).to_hex()[..digits].to_owned()
}

/// Returns the SHA-256 hash of `bytes` in hexadecimal digits.
pub fn sha256(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

/// Puts a count before its noun, as in `1 note` and `2 notes`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Returns eight random hexadecimal digits.
pub fn random_hex() -> String {
    format!("{:08x}", getrandom::u32().expect("the system should have random numbers"))
}

/// Tells whether over a tenth of the letters are Chinese, or in another script that has no spaces.
pub fn is_chinese(text: &str) -> bool {
    let letters = text.chars().filter(|c| c.is_alphabetic());
    letters.clone().filter(|c| tokens::is_unspaced(*c)).count() * 10 > letters.count()
}

/// Tells whether a word is two or more ASCII capitals, as `IT` and `US` are.
pub(super) fn is_acronym(word: &str) -> bool {
    word.len() > 1 && word.bytes().all(|byte| byte.is_ascii_uppercase())
}

/// Shows the lines that differ, each with `-` or `+` before it, and a little of what surrounds
/// them.
pub fn diff(before: &str, after: &str) -> String {
    let mut config = similar::TextDiff::configure();
    let changes = config.timeout(std::time::Duration::from_millis(500)).diff_lines(before, after);
    changes.unified_diff().context_radius(2).missing_newline_hint(false).to_string()
}

/// Trims the space around `text`, but keeps the indentation of code that it starts with.
pub fn trim_block(text: &str) -> &str {
    let from_its_line = text[line_start(text, text.len() - text.trim_start().len())..].trim_end();
    let is_code = from_its_line.contains('\n')
        && from_its_line
            .lines()
            .take(2)
            .all(|line| line.starts_with("    ") || line.starts_with('\t'));
    if is_code { from_its_line } else { text.trim() }
}

/// Cuts each absolute path in a message down to its last name.
pub fn without_folders(message: &str) -> String {
    let mut words: Vec<&str> = Vec::new();
    let mut is_in_path = false;
    for word in message.split(' ') {
        let bare = word.trim_start_matches(['`', '"', '\'', '(']);
        let is_absolute =
            bare.starts_with(['/', '\\']) || matches!(bare.get(1..3), Some(":/" | ":\\"));
        // A folder's name may have a space in it.
        let goes_on = is_in_path && !is_absolute && word.contains(['/', '\\']);
        if goes_on {
            words.pop();
        }
        is_in_path = is_absolute || goes_on;
        words.push(if is_in_path { word.rsplit(['/', '\\']).next().unwrap_or(word) } else { word });
    }
    words.join(" ")
}

#[test]
fn a_message_loses_its_folders() {
    let message = r"cannot read /home/ann/My Notes/a.md: no; see 00-inbox/b.md and C:\Users\ann\c";
    assert_eq!(without_folders(message), "cannot read a.md: no; see 00-inbox/b.md and c");
}
