//! The keys of a header that are its owner's, and mean nothing to `mam`.

use super::{GUARD_CONFIRMED, Header, SHARED, TITLE_HASH, triggers::is_readable_trigger};

/// The keys that `mam` reads or writes, other than those of triggers.
#[rustfmt::skip]
const OUR_KEYS: &[&str] = &[
    "id", "title", "type", "scope", "project", "workspace", "user", "tenant",
    "repo", "agent", "status", "approve", "reject", "confidence", "source", "source_session",
    "proposed_by", "branch", "kind", "pinned", "importance", "review_after", "expires", "tags",
    "tag", "aliases", "alias", "cues", "cue", "cites", "supersedes", "superseded_by",
    "derived_from", "retires", "distinct_from", "confirmed", "retired", "created", "updated", "<<",
    GUARD_CONFIRMED, TITLE_HASH, SHARED,
];

/// Collects the lines of a header whose keys `mam` does not write. A key such as `errors` is among
/// them if its value is no trigger.
pub fn foreign_keys(text: &str, header: &Header) -> String {
    foreign_keys_without(text, header, |_| false)
}

/// Does the same, but leaves out the keys for which `is_unwanted` holds.
pub fn foreign_keys_without(text: &str, header: &Header, is_unwanted: fn(&str) -> bool) -> String {
    let is_foreign = |(key, _): &(String, &str)| {
        !key.is_empty()
            && !is_unwanted(key)
            && !OUR_KEYS.contains(&key.as_str())
            && !is_readable_trigger(text, header, key)
    };
    header
        .lines_by_key(text)
        .into_iter()
        .flatten()
        .filter(is_foreign)
        .map(|(_, lines)| lines)
        .collect()
}

/// Adds lines at the end of the header of a note that `mam` has composed.
pub fn with_lines(mut note: String, lines: &str) -> String {
    note.insert_str(note.find("\n---\n").map_or(0, |at| at + 1), lines);
    note
}
