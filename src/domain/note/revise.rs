//! Changes a note that already exists, keeping every byte that the change is not about.

use super::{
    NotePath, Problem, conflict::conflict_markers, header::Header,
    invalid_text::invalid_text_refusal, text_value,
};
use crate::base::{
    error::{Error, Result},
    secrets,
    text::{Source, name_key},
    yaml::{self, Assignment, NewValue, Region},
};

/// Refuses a note that is not valid text, or whose header's meaning a change could alter.
pub fn check_header(path: &NotePath, bytes: &[u8]) -> Result<()> {
    let source = Source::decode(bytes);
    if !source.is_valid() {
        return Err(invalid_text_refusal(path));
    }
    if let Some(line) = conflict_markers(&source.text) {
        let problem = Problem::error(
            "the note has Git conflict markers",
            "keep one version and delete the markers",
        );
        return Err(problem.at_line(line).refusal(path));
    }
    let header = Header::read(&source.text).map_err(|problem| problem.refusal(path))?;
    match header.doubt.or(header.unclear) {
        Some(problem) => Err(problem.refusal(path)),
        None => Ok(()),
    }
}

/// Returns the note with each key set or removed. If that changes anything, a note without an id is
/// given the one that it had by its path.
pub fn set_keys(path: &NotePath, bytes: &[u8], keys: &[Assignment]) -> Result<Vec<u8>> {
    check_header(path, bytes)?;
    let with_id = give_id(path, bytes)?;
    let mut revised = with_id.clone();
    for key in keys {
        revised = assign(path, &revised, key)?;
    }
    check_header(path, &revised)?;
    Ok(if revised == with_id { bytes.to_vec() } else { revised })
}

/// Returns the note with a new body under the same header.
pub fn set_body(path: &NotePath, bytes: &[u8], body: &str) -> Result<Vec<u8>> {
    check_header(path, bytes)?;
    let bytes = give_id(path, bytes)?;
    let source = Source::decode(&bytes);
    let start = Header::read(&source.text).map_err(|problem| problem.refusal(path))?.body_start;
    let (head, old) = source.text.split_at(start);
    let gap = if old.starts_with('\n') || !head.ends_with('\n') { "\n" } else { "" };
    source
        .replace(start..source.text.len(), &format!("{gap}{body}\n"))
        .ok_or_else(|| invalid_text_refusal(path))
}

/// Returns the note with one more paragraph at its end.
pub fn append(path: &NotePath, bytes: &[u8], paragraph: &str) -> Result<Vec<u8>> {
    check_header(path, bytes)?;
    let source = Source::decode(bytes);
    let end = source.text.len();
    let gap = if source.text.ends_with('\n') { "\n" } else { "\n\n" };
    source
        .replace(end..end, &format!("{gap}{paragraph}\n"))
        .ok_or_else(|| invalid_text_refusal(path))
}

/// Masks the secrets in `edited` that were not in `original` already.
pub fn redact_new_secrets(path: &NotePath, original: &[u8], edited: &[u8]) -> Result<Vec<u8>> {
    let old = Source::decode(original);
    let new = Source::decode(edited);
    let mut bytes = edited.to_vec();
    // Going backwards leaves the earlier spans where they are.
    for span in secrets::find(&new.text).into_iter().rev() {
        if !old.text.contains(&new.text[span.clone()]) {
            let masked = Source::decode(&bytes).replace(span, secrets::MASK);
            bytes = masked.ok_or_else(|| invalid_text_refusal(path))?;
        }
    }
    Ok(bytes)
}

/// Writes down the id that the note has by its path, unless its header has one.
pub fn give_id(path: &NotePath, bytes: &[u8]) -> Result<Vec<u8>> {
    let source = Source::decode(bytes);
    if !source.is_valid() {
        return Err(invalid_text_refusal(path));
    }
    let header = Header::read(&source.text).map_err(|problem| problem.refusal(path))?;
    if header.get("id").is_some_and(|entry| entry.node.text().is_some()) {
        return Ok(bytes.to_vec());
    }
    let with_header = match header.yaml {
        Some(_) => bytes.to_vec(),
        None => source.replace(0..0, "---\n---\n").ok_or_else(|| invalid_text_refusal(path))?,
    };
    assign(path, &with_header, &("id", text_value(path.derived_id())))
}

/// Sets or removes one key in a note that has a header.
fn assign(path: &NotePath, bytes: &[u8], assignment: &Assignment) -> Result<Vec<u8>> {
    let locate = |text: &str| {
        let header = Header::read(text).ok()?;
        Some(Region { end: header.yaml?.end, entries: header.entries })
    };
    yaml::assign(bytes, assignment, &locate).ok_or_else(|| {
        Error::invalid(format!(
            "{path}: `{}` cannot be set without disturbing the rest of the front matter",
            assignment.0
        ))
        .with_hint(
            "write the front matter as plain `key: value` lines, under 64 KiB, or make this \
             change by hand",
        )
    })
}

/// Reads a list as the header has it, to be added to: not masked, and without what the body adds.
pub fn written_list(bytes: &[u8], key: &str, singular: &str) -> Vec<String> {
    let source = Source::decode(bytes);
    Header::read(&source.text).map(|header| header.loose_list(key, singular)).unwrap_or_default()
}

/// Makes a list of `items`, then those of `more` that are new.
pub fn extended(mut items: Vec<String>, more: Option<NewValue>) -> Option<NewValue> {
    if let Some(NewValue::List(mut more)) = more {
        more.retain(|item| !items.iter().any(|old| name_key(old) == name_key(item)));
        items.append(&mut more);
    }
    (!items.is_empty()).then_some(NewValue::List(items))
}

/// Returns the text after a file's header as it was typed, with its comments and its secrets.
pub fn written_body(bytes: &[u8]) -> String {
    let source = Source::decode(bytes);
    let start = Header::read(&source.text).map_or(0, |header| header.body_start);
    source.text[start..].trim_matches('\n').to_owned()
}
