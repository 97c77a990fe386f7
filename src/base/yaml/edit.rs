//! Sets or removes one key of a mapping inside a file.
//!
//! Invariant: only that key's lines change. The result is read again, and refused unless the key
//! has its new value and every other key its old one.

use std::ops::Range;

use super::{
    quote::{NewValue, format_entry, scalar},
    tree::{Entry, Node, Value},
};
use crate::base::text::{Source, line_end, line_start};

/// A key and its new value; `None` removes it.
pub type Assignment = (&'static str, Option<NewValue>);

/// The mapping in a file.
pub struct Region {
    pub entries: Vec<Entry>,
    /// Where a new key goes.
    pub end: usize,
}

/// Returns `bytes` with the assignment made, or `None` if the file's style does not allow it or it
/// is not valid text. `locate` finds the mapping in the file's text.
pub fn assign(
    bytes: &[u8],
    (key, value): &Assignment,
    locate: &dyn Fn(&str) -> Option<Region>,
) -> Option<Vec<u8>> {
    let before = locate(&Source::decode(bytes).text)?;
    let count = before.entries.iter().filter(|entry| entry.is(key)).count();
    let mut bytes = bytes.to_vec();
    // A key that is set keeps its first entry, and one that is removed keeps none.
    for _ in usize::from(value.is_some())..count {
        let source = Source::decode(&bytes);
        let last = locate(&source.text)?.entries.into_iter().rfind(|entry| entry.is(key))?;
        let (range, comments) = removal(&source.text, &last);
        bytes = source.replace(range, &comments)?;
    }
    if let Some(value) = value {
        let source = Source::decode(&bytes);
        let region = locate(&source.text)?;
        let (range, new) = match region.entries.iter().find(|entry| entry.is(key)) {
            Some(entry) if holds(&entry.node, value) => return Some(bytes),
            Some(entry) => replacement(&source.text, entry, value),
            None => addition(&source.text, &region, &format_entry(key, value)),
        };
        bytes = source.replace(range, &new)?;
    }
    let after = locate(&Source::decode(&bytes).text)?;
    if !verify(&before, &after, key, value.as_ref()) {
        return None;
    }
    Some(bytes)
}

/// Tells whether `node` says `value` already.
fn holds(node: &Node, value: &NewValue) -> bool {
    match value {
        NewValue::Text(text) | NewValue::Literal(text) => {
            node.text().unwrap_or_default() == text.trim()
        }
        NewValue::List(items) => node.texts().into_iter().eq(items.iter().map(|item| item.trim())),
    }
}

/// Tells whether `key` has its new value in `after`, and every other key the value that it had.
fn verify(before: &Region, after: &Region, key: &str, value: Option<&NewValue>) -> bool {
    let (ours, others): (Vec<&Entry>, Vec<&Entry>) = after.entries.iter().partition(|e| e.is(key));
    let old: Vec<&Entry> = before.entries.iter().filter(|entry| !entry.is(key)).collect();
    let is_set = match (ours.as_slice(), value) {
        ([entry], Some(value)) => holds(&entry.node, value),
        (ours, value) => ours.is_empty() && value.is_none(),
    };
    is_set
        && old.len() == others.len()
        && old
            .iter()
            .zip(others)
            .all(|(old, new)| old.key == new.key && old.node.says_same(&new.node))
}

/// Returns the range from the key to the end of its value, or to its colon if it has none.
fn extent(text: &str, entry: &Entry) -> Range<usize> {
    let colon = text[entry.key_span.end..]
        .find(':')
        .map_or(entry.key_span.end, |at| entry.key_span.end + at + 1);
    let end = if entry.node.span.is_empty() { colon } else { entry.node.span.end.max(colon) };
    entry.key_span.start..end
}

/// Collects the comments on an entry's lines before `end`, each on a line of its own.
fn comments(text: &str, entry: &Entry, end: usize) -> String {
    let mut values: Vec<Range<usize>> = match &entry.node.value {
        Value::List(items) => items.iter().map(|item| item.span.clone()).collect(),
        _ => vec![entry.node.span.clone()],
    };
    values.retain(|span| !span.is_empty() && span.start >= entry.key_span.end && span.end <= end);
    values.push(end..end);
    let mut from = entry.key_span.end;
    let mut found = String::new();
    for value in values {
        for line in text.get(from..value.start).unwrap_or_default().lines() {
            if let Some(at) = line.find('#') {
                found = found + &line[at..] + "\n";
            }
        }
        from = value.end;
    }
    found
}

/// Returns the lines to take out for an entry, and the comments that stay in their place.
fn removal(text: &str, entry: &Entry) -> (Range<usize>, String) {
    let extent = extent(text, entry);
    let end = line_end(text, extent.end);
    (line_start(text, extent.start)..text.len().min(end + 1), comments(text, entry, end))
}

/// Returns the place for a new entry, and its text indented like the others.
fn addition(text: &str, region: &Region, entry: &str) -> (Range<usize>, String) {
    let indent = region.entries.first().map_or("", |first| indent_of(text, first));
    let open_line = if line_start(text, region.end) == region.end { "" } else { "\n" };
    let entry = entry.replace('\n', &format!("\n{indent}"));
    (region.end..region.end, format!("{open_line}{indent}{entry}\n"))
}

fn indent_of<'a>(text: &'a str, entry: &Entry) -> &'a str {
    let before = &text[line_start(text, entry.key_span.start)..entry.key_span.start];
    &before[..before.len() - before.trim_start().len()]
}

/// Returns the smallest change that gives `entry` the new value: the value alone, new items after
/// the old ones, or else the whole entry.
fn replacement(text: &str, entry: &Entry, value: &NewValue) -> (Range<usize>, String) {
    let extent = extent(text, entry);
    let old = entry.node.single();
    let is_block =
        text[entry.key_span.end..extent.end].trim_start_matches([':', ' ']).starts_with(['|', '>']);
    let is_simple =
        matches!(old.value, Value::Text(_) | Value::Null(_)) && !old.span.is_empty() && !is_block;
    match (value, &entry.node.value) {
        (NewValue::Text(new), _) if is_simple => {
            return (old.span.clone(), scalar(new));
        }
        (NewValue::Literal(new), _) if is_simple => return (old.span.clone(), new.clone()),
        (NewValue::List(new), Value::List(items)) => {
            let is_extension = items.len() < new.len()
                && items.iter().zip(new).all(|(item, new)| item.text() == Some(new));
            if let Some(last) = items.last()
                && is_extension
            {
                let added = new[items.len()..].iter().map(|item| scalar(item));
                let lead = &text[line_start(text, last.span.start)..last.span.start];
                let (at, separator) = if lead.trim() == "-" {
                    (line_end(text, last.span.end), format!("\n{lead}"))
                } else {
                    (last.span.end, ", ".to_owned())
                };
                return (at..at, added.map(|item| separator.clone() + &item).collect());
            }
        }
        _ => {}
    }
    let new =
        comments(text, entry, extent.end) + &format_entry(&text[entry.key_span.clone()], value);
    (extent, new.replace('\n', &format!("\n{}", indent_of(text, entry))))
}
