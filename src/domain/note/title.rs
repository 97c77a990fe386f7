//! Titles that are derived from a note's first line.
//!
//! Such a title is written into the header, where Obsidian shows it, together with its hash under
//! `title_hash`. While the two agree, nobody has typed a title, and the note is called by whatever
//! its first line is now.

use super::{default_title, text_value};
use crate::base::{text::short_hash, yaml::Assignment};

/// The title of a session's summary that was given none.
pub const SUMMARY_TITLE: &str = "Session summary";

/// The key that holds the hash of a derived title.
pub const TITLE_HASH: &str = "title_hash";

/// Returns the keys that give a note this title. It is a derived one if it is the first line of
/// `body`.
pub fn title_keys(title: &str, body: &str) -> [Assignment; 2] {
    let hash = if title == default_title(body) { text_value(title_hash(title)) } else { None };
    [("title", text_value(title)), (TITLE_HASH, hash)]
}

pub(super) fn title_hash(title: &str) -> String {
    short_hash(title.as_bytes(), 8)
}
