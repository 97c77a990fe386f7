//! Finds a note's front matter, and judges how far it can be trusted.
//!
//! Invariant: a header that cannot be read is never taken for no header, as that would make a
//! candidate active.

use std::ops::Range;

use super::Problem;
use crate::base::{
    limits,
    text::{line_number, lines_with_offsets, strip_invisible},
    yaml::{self, Entry, Fault, FaultKind, ParseError, Value},
};

/// The keys that decide whether a note is recalled, and for whom.
const DECIDING_KEYS: [&str; 12] = [
    "status",
    "approve",
    "reject",
    "type",
    "scope",
    "project",
    "repo",
    "workspace",
    "user",
    "tenant",
    "agent",
    "<<",
];

/// A note's front matter: where it is, its entries, and what is wrong with it.
#[derive(Default)]
pub struct Header {
    /// The text between the fences, if there is a header.
    pub yaml: Option<Range<usize>>,
    pub body_start: usize,
    pub entries: Vec<Entry>,
    pub warnings: Vec<Problem>,
    /// Why the status, scope or owner cannot be told.
    pub doubt: Option<Problem>,
    /// Why the header is not safe to change, although it can be read.
    pub unclear: Option<Problem>,
    /// Whether two `status` lines disagree, as after a sync tool has merged two versions.
    pub is_merged: bool,
}

impl Header {
    /// Reads the header of `text`. One past the limits is an error, and is not loaded.
    pub fn read(text: &str) -> Result<Self, Problem> {
        let mut header = Self::read_fenced(text)?;
        if header.doubt.is_none()
            && header.get("status").is_none()
            && let Some(offset) = stray_deciding_key(&text[header.body_start..])
        {
            let problem = Problem::error(
                "this key is outside the front matter, so the note is not recalled",
                "keep all keys between one pair of `---` lines at the top",
            );
            header.doubt = Some(problem.at_line(line_number(text, header.body_start + offset)));
        }
        Ok(header)
    }

    /// Reads what stands between the `---` lines. A text that has none gets an empty header.
    fn read_fenced(text: &str) -> Result<Self, Problem> {
        let mut lines = lines_with_offsets(text).skip_while(|(_, line)| line.trim().is_empty());
        let Some((opening, line)) = lines.next().filter(|(_, line)| line.trim() == "---") else {
            return Ok(Self::default());
        };
        let opening_line = line_number(text, opening);
        let start = opening + line.len() + 1;
        // YAML's `...` closes a header too, unless more keys follow it.
        let is_closing = |(offset, line): &(usize, &str)| match line.trim_end() {
            "..." => !text[*offset..].lines().nth(1).is_some_and(|next| next.contains(':')),
            other => other == "---",
        };
        let Some((closing, line)) = lines.find(is_closing) else {
            let problem = Problem::error(
                "the front matter is never closed, so the note is not recalled",
                "add a `---` line after the last key",
            );
            return Ok(Self { doubt: Some(problem.at_line(opening_line)), ..Self::default() });
        };
        let too_large = |what: String| {
            Problem::error(
                format!("the front matter {what}, so the note is skipped"),
                "move that data below the closing `---`",
            )
            .at_line(opening_line)
        };
        if closing - start > limits::HEADER_BYTES {
            return Err(too_large(format!("is over {} KiB", limits::HEADER_BYTES >> 10)));
        }
        let (entries, faults) = match yaml::parse(text, start..closing) {
            Err(ParseError::Syntax { .. }) => yaml::read_line_by_line(text, start..closing),
            whole => whole.map(|entries| (entries, Vec::new())),
        }
        .map_err(|_| too_large("nests too deeply or expands to too many values".to_owned()))?;

        let is_prose = entries.is_empty() && !faults.is_empty();
        if is_prose && !text[start..closing].lines().any(looks_like_key) {
            return Ok(Self::default());
        }
        let body_start = text.len().min(closing + line.len() + 1);
        let mut header =
            Self { yaml: Some(start..closing), body_start, entries, ..Self::default() };
        for fault in &faults {
            header.report_fault(text, fault);
        }
        header.report_repeated_keys(text);
        header.report_hidden_keys(text, start..closing);
        Ok(header)
    }

    /// Finds the first entry with this key, in any letter case.
    pub fn get(&self, key: &str) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.is(key))
    }

    /// Returns the whole lines of each key, under its name in lower case, after whatever precedes
    /// the first key. The result is `None` unless each key starts a line and is there once.
    pub fn lines_by_key<'a>(&self, text: &'a str) -> Option<Vec<(String, &'a str)>> {
        let yaml = self.yaml.clone()?;
        let mut starts = vec![(String::new(), yaml.start)];
        for entry in &self.entries {
            let (key, start) = (entry.key.trim().to_ascii_lowercase(), entry.key_span.start);
            if !text[..start].ends_with('\n') || starts.iter().any(|(other, _)| *other == key) {
                return None;
            }
            starts.push((key, start));
        }
        let ends: Vec<usize> =
            starts.iter().skip(1).map(|(_, start)| *start).chain([yaml.end]).collect();
        Some(
            starts
                .into_iter()
                .zip(ends)
                .map(|((key, start), end)| (key, &text[start..end]))
                .collect(),
        )
    }

    /// Reads a list, which older notes write as one text, `a, b`, or under its singular key.
    pub fn loose_list(&self, key: &str, singular: &str) -> Vec<String> {
        let Some(entry) = self.get(key).or(self.get(singular)) else { return Vec::new() };
        let separators: &[char] = match (&entry.node.value, key) {
            (Value::List(_), _) => &[],
            (_, "tags") => &[',', '，', '、', ' '],
            _ => &[',', '，', '、'],
        };
        let pieces = entry.node.texts().into_iter().flat_map(|text| text.split(separators));
        pieces.map(str::trim).filter(|piece| !piece.is_empty()).map(str::to_owned).collect()
    }

    /// Records lines that are not YAML: as a doubt if they hold a deciding key, or else as a
    /// warning.
    fn report_fault(&mut self, text: &str, fault: &Fault) {
        let line = line_number(text, fault.span.start);
        let fix = "write it as `key: value`, with the whole value in one pair of quotes";
        let deciding = lines_with_offsets(&text[fault.span.clone()])
            .find_map(|(offset, line)| Some((fault.span.start + offset, deciding_key(line)?)));
        if let Some((offset, key)) = deciding {
            let message =
                format!("`{key}` cannot be read for certain, so the note is not recalled");
            self.doubt
                .get_or_insert(Problem::error(message, fix).at_line(line_number(text, offset)));
            return;
        }
        let problem =
            Problem::warning("this line is not valid YAML, so Obsidian shows no properties", fix)
                .at_line(line);
        if fault.kind == FaultKind::Unclear {
            self.unclear.get_or_insert(problem.clone());
        }
        self.warnings.push(problem);
    }

    /// Records each repeated key: as a doubt if it is a deciding key whose values disagree, or else
    /// as a warning.
    fn report_repeated_keys(&mut self, text: &str) {
        let mut by_key: Vec<(String, &Entry)> =
            self.entries.iter().map(|entry| (entry.key.to_ascii_lowercase(), entry)).collect();
        by_key.sort_by(|a, b| a.0.cmp(&b.0));
        for pair in by_key.windows(2).filter(|pair| pair[0].0 == pair[1].0) {
            let (key, line) = (&pair[1].0, line_number(text, pair[1].1.key_span.start));
            let fix = "keep the right line and delete the other";
            if DECIDING_KEYS.contains(&key.as_str()) && !pair[0].1.node.says_same(&pair[1].1.node) {
                let message = format!("two `{key}` lines disagree, so the note is not recalled");
                self.is_merged |= key == "status";
                self.doubt.get_or_insert(Problem::error(message, fix).at_line(line));
            } else {
                self.warnings.push(
                    Problem::warning(format!("`{key}` is set twice; the first counts"), fix)
                        .at_line(line),
                );
            }
        }
    }

    /// Records a doubt if YAML took a deciding key as part of something else.
    fn report_hidden_keys(&mut self, text: &str, yaml: Range<usize>) {
        for (offset, line) in lines_with_offsets(&text[yaml.clone()]) {
            if line.starts_with([' ', '\t', '-']) {
                continue;
            }
            let Some(key) = deciding_key(line) else { continue };
            let line_span = yaml.start + offset..yaml.start + offset + line.len();
            let is_a_key =
                |entry: &Entry| line_span.contains(&entry.key_span.start) && entry.is(key);
            if self.doubt.is_none() && (key == "<<" || !self.entries.iter().any(is_a_key)) {
                let message =
                    format!("`{key}` hides what the header says, so the note is not recalled");
                let fix = "give each key a line of its own, as `key: value`, and close any open \
                           quote above it";
                self.doubt =
                    Some(Problem::error(message, fix).at_line(line_number(text, line_span.start)));
            }
        }
    }
}

/// Finds a deciding key in a block at the start of `body` that looks like a header. That is a
/// mistyped fence, or a second header under a first that some tool has added.
fn stray_deciding_key(body: &str) -> Option<usize> {
    let mut lines = lines_with_offsets(body).skip_while(|(_, line)| line.trim().is_empty());
    let (_, first) = lines.next()?;
    if !strip_invisible(first).trim_start().starts_with("--") {
        return None;
    }
    for (offset, line) in lines.take(100) {
        if line.trim().is_empty() || line.starts_with("--") {
            break;
        }
        if line.contains(':') && names_deciding_key(line) {
            return Some(offset);
        }
    }
    None
}

/// Returns the deciding key that a line starts with, however it is mistyped.
fn deciding_key(line: &str) -> Option<&'static str> {
    let line = line.trim_start_matches(|c: char| {
        c.is_whitespace() || "-{\"'\u{200b}\u{2060}\u{feff}".contains(c)
    });
    let end = line.find(|c: char| c.is_whitespace() || ":：=\"'".contains(c)).unwrap_or(line.len());
    let key = DECIDING_KEYS.into_iter().find(|key| line[..end].eq_ignore_ascii_case(key))?;
    let rest = line[end..].trim_start_matches(['"', '\'']).trim();
    // `status candidate` lacks only its colon; a sentence that starts with "User" is prose.
    (rest.starts_with([':', '：', '=']) || !rest.contains(' ')).then_some(key)
}

/// Tells whether a line starts with a key that decides whether a note is recalled, or for whom.
pub(super) fn names_deciding_key(line: &str) -> bool {
    deciding_key(line).is_some()
}

/// Tells whether a line between two `---` shows them to be a header, and not rules around prose.
fn looks_like_key(line: &str) -> bool {
    names_deciding_key(line) || line.trim_start().starts_with('{')
}
