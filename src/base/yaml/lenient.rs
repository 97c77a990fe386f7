//! Reads a mapping that is not quite YAML, one key at a time, so that a bad line costs only itself.

use std::ops::Range;

use super::tree::{Entry, Node, ParseError, Value, parse};
use crate::base::text::{line_end, lines_with_offsets};

/// Lines that YAML rejects.
#[derive(Debug)]
pub struct Fault {
    pub span: Range<usize>,
    pub kind: FaultKind,
}

/// How surely the meaning of such lines is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FaultKind {
    /// Plain text that only lacks quotes, as in `title: a: b`. It is read as typed.
    Unquoted,
    /// Bad quoting, a stray line or bad indentation: what was meant is a guess.
    Unclear,
}

/// Reads each key in `text[range]` on its own, and returns the entries with the faults among them.
pub fn read_line_by_line(
    text: &str,
    range: Range<usize>,
) -> Result<(Vec<Entry>, Vec<Fault>), ParseError> {
    let mut starts: Vec<usize> = lines_with_offsets(&text[range.clone()])
        .filter(|(offset, line)| *offset == 0 || !continues_a_key(line))
        .map(|(offset, _)| range.start + offset)
        .collect();
    starts.push(range.end);
    let (mut entries, mut faults) = (Vec::new(), Vec::new());
    for span in starts.windows(2).map(|pair| pair[0]..pair[1]) {
        match parse(text, span.clone()) {
            Ok(found) => entries.extend(found),
            Err(ParseError::TooComplex) => return Err(ParseError::TooComplex),
            Err(ParseError::Syntax { .. }) => {
                let (entry, kind) = as_typed(text, span.clone());
                entries.extend(entry);
                faults.push(Fault { span, kind });
            }
        }
    }
    Ok((entries, faults))
}

/// Tells whether a line belongs to the key above it.
fn continues_a_key(line: &str) -> bool {
    line.is_empty()
        || line == "-"
        || line.starts_with([' ', '\t', '#', ']', '}'])
        || line.starts_with("- ")
}

/// Takes whatever follows `key:` as its text, or the `- item` lines below it as its list.
fn as_typed(text: &str, span: Range<usize>) -> (Option<Entry>, FaultKind) {
    let first_end = line_end(text, span.start).min(span.end);
    let is_key = |key: &str| !key.is_empty() && !continues_a_key(key);
    let Some((key, rest)) = text[span.start..first_end].split_once(':').filter(|(key, rest)| {
        is_key(key) && (rest.is_empty() || rest.starts_with(char::is_whitespace))
    }) else {
        return (None, FaultKind::Unclear);
    };
    let typed = |value: &str, line_end: usize| {
        let start = line_end - value.trim_start().len();
        Node {
            value: Value::Text(value.trim().to_owned()),
            span: start..start + value.trim().len(),
        }
    };
    let below: Vec<(usize, &str)> = lines_with_offsets(&text[first_end..span.end])
        .filter(|(_, line)| !line.trim().is_empty() && !line.trim_start().starts_with('#'))
        .collect();
    let items: Vec<Node> = below
        .iter()
        .filter_map(|(offset, line)| {
            Some(typed(line.trim_start().strip_prefix("- ")?, first_end + offset + line.len()))
        })
        .collect();
    let (is_clear, node) = if let Some(last) = items.last()
        && rest.trim().is_empty()
    {
        let span = items[0].span.start..last.span.end;
        (items.len() == below.len(), Node { value: Value::List(items), span })
    } else {
        (below.is_empty(), typed(rest, first_end))
    };
    let is_plain = node.texts().iter().all(|value| is_self_contained(value));
    let key_span = span.start..span.start + key.trim_end().len();
    let entry = Entry { key: key.trim_end().to_owned(), key_span, node };
    (Some(entry), if is_clear && is_plain { FaultKind::Unquoted } else { FaultKind::Unclear })
}

/// Tells whether a value opens no quote or bracket that might have been meant to end elsewhere.
fn is_self_contained(value: &str) -> bool {
    match value.chars().next() {
        Some('"' | '\'') => false,
        Some('[') => value.matches('[').count() == value.matches(']').count(),
        Some('{') => value.matches('{').count() == value.matches('}').count(),
        _ => true,
    }
}
