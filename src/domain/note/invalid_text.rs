//! Notes whose bytes are not valid text, as when they were saved in a legacy encoding.
//!
//! Invariant: such a note is read as far as it decodes and is never changed. What did not decode
//! can neither make it active nor widen its scope.

use super::{
    header::{Header, names_deciding_key},
    name::NotePath,
    problem::Problem,
};
use crate::base::{
    error::Error,
    text::{Source, line_number},
};

/// What stands in the text for bytes that did not decode.
const UNDECODED: char = char::REPLACEMENT_CHARACTER;

/// Describes the file for `doctor`, with the command that converts it.
pub(super) fn invalid_text_problem(path: &NotePath, source: &Source, header: &Header) -> Problem {
    let message = if source.is_binary() {
        "the file is not text, or is UTF-16 with no byte-order mark, so it is not recalled"
    } else if path.is_memory() && hides_status_or_scope(source, header) {
        "the file is not UTF-8 and its front matter cannot be read, so it is not recalled"
    } else {
        "the file is not UTF-8, so it is read only in part and cannot be changed"
    };
    let id = header.get("id").and_then(|entry| entry.node.text()).filter(|id| is_plain_word(id));
    let fix = if path.is_memory() {
        let likely = if source.is_binary() { "utf-16le" } else { "gbk" };
        conversion_advice(id.unwrap_or(&path.to_string()), likely)
    } else {
        "save it as UTF-8, or move it away".to_owned()
    };
    let problem = Problem::error(message, fix);
    match source.text.find(UNDECODED) {
        Some(offset) => problem.at_line(line_number(&source.text, offset)),
        None => problem,
    }
}

/// Makes the error with which every change to such a note is refused.
pub fn invalid_text_refusal(path: &NotePath) -> Error {
    Error::invalid(format!("{path} is not UTF-8 text; the file was not changed"))
        .with_hint("save the note as UTF-8, then try again")
        .with_command_line_hint(conversion_advice(&path.to_string(), "gbk"))
}

/// Words the command that converts the note which has this id or path.
fn conversion_advice(name: &str, likely_encoding: &str) -> String {
    let argument = if is_plain_word(name) {
        name.to_owned()
    } else if name.contains(['"', '$', '`', '\\', '!']) {
        format!("'{}'", name.replace('\'', r"'\''"))
    } else {
        format!("\"{name}\"")
    };
    format!(
        "run `mam edit {argument} --from-encoding {likely_encoding}` (or the encoding that it is in)"
    )
}

/// Tells whether a shell passes `name` on as it is, and `mam` does not take it for an option.
fn is_plain_word(name: &str) -> bool {
    name.starts_with(char::is_alphanumeric)
        && name.chars().all(|c| c.is_alphanumeric() || "-_./".contains(c))
}

/// Tells whether the bytes that did not decode may say who gets the note, or whether anyone does.
pub(super) fn hides_status_or_scope(source: &Source, header: &Header) -> bool {
    if source.is_binary() {
        return true;
    }
    let Some(yaml) = header.yaml.clone() else {
        return has_damaged_header(&source.text);
    };
    if source.text[yaml].lines().any(has_damaged_key) {
        return true;
    }
    header.entries.iter().any(|entry| {
        let decides = entry.is("expires") || names_deciding_key(&entry.key);
        decides && entry.node.texts().iter().any(|value| value.contains(UNDECODED))
    })
}

/// Tells whether a text in which no header was found may start with one whose fence or keys are
/// damaged.
fn has_damaged_header(text: &str) -> bool {
    let mut lines = text.lines().skip_while(|line| !line.contains(|c: char| c.is_ascii_graphic()));
    let first: String =
        lines.next().unwrap_or_default().matches(|c: char| c.is_ascii_graphic()).collect();
    let is_fence = first.len() >= 2 && first.bytes().all(|byte| byte == b'-');
    is_fence && lines.take(100).any(|line| names_deciding_key(line) || has_damaged_key(line))
}

/// Tells whether a header's line may be one of our keys with a damaged name or colon.
fn has_damaged_key(line: &str) -> bool {
    let key = line.split(':').next().unwrap_or_default();
    if !key.contains(UNDECODED) || key.starts_with('#') {
        return false;
    }
    if key.starts_with([' ', '\t', '-']) {
        // This is usually part of a value, such as a tag in a list.
        return key.split(UNDECODED).any(names_deciding_key)
            || names_deciding_key(&key.replace(UNDECODED, ""));
    }
    key.contains(|c: char| c.is_ascii_alphabetic())
}
