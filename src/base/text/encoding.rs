//! Turns a file's bytes into text, and changes part of a file in the encoding that it has.
//!
//! A file is UTF-8, unless a byte-order mark says that it is UTF-16. Nothing is guessed.
//!
//! Invariants: [`Source::replace`] copies every line that the change does not touch byte for byte,
//! and a file that is not valid text is never changed.

use std::{
    borrow::Cow,
    ops::Range,
    time::{Duration, Instant},
};

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use similar::{Algorithm, DiffTag, capture_diff_slices_deadline};

use super::{line_end, line_number, line_start};

const BYTE_ORDER_MARK: char = '\u{feff}';

/// A file's bytes together with their text.
pub struct Source<'a> {
    bytes: &'a [u8],
    encoding: &'static Encoding,
    /// How many bytes the byte-order marks take.
    mark_length: usize,
    /// Whether some bytes did not decode, and stand as U+FFFD in the text.
    has_errors: bool,
    /// The text, without the mark and with `\n` for every kind of line end.
    pub text: Cow<'a, str>,
}

/// One line of a file, as it is on the disk.
struct RawLine {
    /// The offset of its first byte.
    start: usize,
    /// Its line end. The last line has none.
    ending: Option<&'static str>,
}

impl<'a> Source<'a> {
    /// Decodes a file. Ask [`Self::is_valid`] whether all of it was text.
    pub fn decode(bytes: &'a [u8]) -> Self {
        let (mut text, encoding, has_errors) = UTF_8.decode(bytes);
        let mut mark_length = 0;
        if let Some((_, width)) = Encoding::for_bom(bytes) {
            // A program that adds a mark without looking leaves two.
            let more_marks = text.chars().take_while(|c| *c == BYTE_ORDER_MARK).count();
            mark_length = width * (1 + more_marks);
            if more_marks > 0 {
                text = text.trim_start_matches(BYTE_ORDER_MARK).to_owned().into();
            }
        }
        if text.contains('\r') {
            text = with_unix_line_ends(&text).into();
        }
        Self { bytes, encoding, mark_length, has_errors, text }
    }

    /// Tells whether the whole file is text. One in a legacy encoding is not, and neither is UTF-16
    /// without a mark.
    pub fn is_valid(&self) -> bool {
        !self.has_errors && !self.is_binary()
    }

    /// Tells whether there are zeros in the text, as in an image or in UTF-16 without a mark.
    pub fn is_binary(&self) -> bool {
        has_zeros(&self.text)
    }

    /// Returns the file with `range` of its text replaced, or `None` if it is not valid text.
    pub fn replace(&self, range: Range<usize>, new: &str) -> Option<Vec<u8>> {
        if !self.is_valid() {
            return None;
        }
        let text = &*self.text;
        let start = line_start(text, range.start);
        let end = if line_start(text, range.end) == range.end {
            range.end
        } else {
            text.len().min(line_end(text, range.end) + 1)
        };
        let lines = self.raw_lines();
        let raw_offset = |offset: usize| {
            if offset == text.len() {
                self.bytes.len()
            } else {
                lines[line_number(text, offset) - 1].start
            }
        };
        let first = line_number(text, start) - 1;
        let ending = lines[..=first].iter().rev().find_map(|line| line.ending).unwrap_or("\n");
        let middle = format!("{}{new}{}", &text[start..range.start], &text[range.end..end]);
        let middle = self.encode(&middle.replace('\n', ending));
        Some([&self.bytes[..raw_offset(start)], &middle, &self.bytes[raw_offset(end)..]].concat())
    }

    /// Returns the file with `new` as its whole text, or `None` if it is not valid text. The lines
    /// that are the same keep their bytes.
    pub fn with_text(&self, new: &str) -> Option<Vec<u8>> {
        if !self.is_valid() {
            return None;
        }
        let new = with_unix_line_ends(new.trim_start_matches(BYTE_ORDER_MARK));
        let old_lines: Vec<&str> = self.text.split_inclusive('\n').collect();
        let new_lines: Vec<&str> = new.split_inclusive('\n').collect();
        let lines = self.raw_lines();
        let start = |line: usize| lines.get(line).map_or(self.bytes.len(), |line| line.start);
        let ending = lines[0].ending.unwrap_or("\n");
        let deadline = Some(Instant::now() + Duration::from_secs(1));
        let mut bytes = self.bytes[..self.mark_length].to_vec();
        for step in capture_diff_slices_deadline(Algorithm::Myers, &old_lines, &new_lines, deadline)
        {
            let (tag, old, added) = step.as_tag_tuple();
            if tag == DiffTag::Equal {
                bytes.extend(&self.bytes[start(old.start)..start(old.end)]);
            } else {
                bytes.extend(self.encode(&new_lines[added].concat().replace('\n', ending)));
            }
        }
        Some(bytes)
    }

    /// Finds the lines in the bytes. Neither UTF-8 nor UTF-16 uses the code of a line end inside
    /// another character, so these are the lines of the text.
    fn raw_lines(&self) -> Vec<RawLine> {
        const CR: u16 = b'\r' as u16;
        const LF: u16 = b'\n' as u16;
        let width = if self.encoding == UTF_8 { 1 } else { 2 };
        let code_unit = |at: usize| match *self.bytes.get(at..at + width)? {
            [first, second] if self.encoding == UTF_16LE => {
                Some(u16::from_le_bytes([first, second]))
            }
            [first, second] => Some(u16::from_be_bytes([first, second])),
            _ => Some(u16::from(self.bytes[at])),
        };
        let mut lines = Vec::new();
        let mut start = self.mark_length;
        let mut at = start;
        while let Some(code) = code_unit(at) {
            let ending = match code {
                CR if code_unit(at + width) == Some(LF) => "\r\n",
                CR => "\r",
                LF => "\n",
                _ => "",
            };
            at += width * ending.len().max(1);
            if !ending.is_empty() {
                lines.push(RawLine { start, ending: Some(ending) });
                start = at;
            }
        }
        lines.push(RawLine { start, ending: None });
        lines
    }

    fn encode(&self, text: &str) -> Vec<u8> {
        if self.encoding == UTF_16LE {
            text.encode_utf16().flat_map(u16::to_le_bytes).collect()
        } else if self.encoding == UTF_16BE {
            text.encode_utf16().flat_map(u16::to_be_bytes).collect()
        } else {
            text.into()
        }
    }
}

/// Decodes `bytes` from the encoding that `label` names, such as `gbk` or `utf-16le`. The line ends
/// stay as they are. The error says why they cannot be decoded.
pub fn from_encoding(bytes: &[u8], label: &str) -> Result<String, String> {
    let Some(encoding) = Encoding::for_label_no_replacement(label.as_bytes()) else {
        return Err(format!("`{label}` is not a known encoding"));
    };
    let not_valid = || format!("the file is not valid {}", encoding.name());
    if let Some((marked, _)) = Encoding::for_bom(bytes)
        && marked != encoding
    {
        return Err(format!("{}: its byte-order mark says {}", not_valid(), marked.name()));
    }
    let text = encoding
        .decode_without_bom_handling_and_without_replacement(bytes)
        .ok_or_else(not_valid)?;
    // Almost any bytes are valid UTF-16 in either order, and a note that lost its front matter to
    // the wrong one would lose its status and scope with it.
    let printed = bytes.iter().filter(|byte| **byte != 0 && !byte.is_ascii_whitespace());
    let loses_header = printed.take(3).eq(b"---") && !text.contains("---");
    if loses_header || has_zeros(&text) {
        return Err(not_valid());
    }
    Ok(text.trim_start_matches(BYTE_ORDER_MARK).to_owned())
}

/// Tells whether `text` has a zero, other than those with which a crash can pad a file's end.
fn has_zeros(text: &str) -> bool {
    text.trim_end_matches('\0').contains('\0')
}

fn with_unix_line_ends(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}
