//! Reads a file in whatever encoding it was saved, and changes part of it in that encoding.
//!
//! Invariant: [`Source::replace`] copies every line that the change does not touch byte for byte.

use std::{
    borrow::Cow,
    ops::Range,
    time::{Duration, Instant},
};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use similar::{Algorithm, DiffTag, capture_diff_slices_deadline};

use super::{line_end, line_number, line_start};

/// A file's bytes together with their text.
pub struct Source<'a> {
    bytes: &'a [u8],
    encoding: &'static Encoding,
    /// The length of the byte-order mark.
    mark: usize,
    /// The text, without the mark and with `\n` for every kind of line end.
    pub text: Cow<'a, str>,
}

impl<'a> Source<'a> {
    pub fn decode(bytes: &'a [u8]) -> Self {
        let (encoding, width) = Encoding::for_bom(bytes).unwrap_or_else(|| (guess(bytes), 0));
        // A program that adds a mark without looking leaves two.
        let mut mark = width;
        while width > 0 && bytes[mark..].starts_with(&bytes[..width]) {
            mark += width;
        }
        let (mut text, _) = encoding.decode_without_bom_handling(&bytes[mark..]);
        if text.contains('\r') {
            text = text.replace("\r\n", "\n").replace('\r', "\n").into();
        }
        Self { bytes, encoding, mark, text }
    }

    /// The encoding's name, if it is a legacy one and therefore a guess.
    pub fn guessed_encoding(&self) -> Option<&'static str> {
        (![UTF_8, UTF_16LE, UTF_16BE].contains(&self.encoding)).then(|| self.encoding.name())
    }

    /// Whether this is not text at all. A crash can pad a text file's end with zeros.
    pub fn is_binary(&self) -> bool {
        self.text.trim_end_matches('\0').contains('\0')
    }

    /// The file with `range` of its text replaced, or `None` if its encoding cannot hold `new`.
    pub fn replace(&self, range: Range<usize>, new: &str) -> Option<Vec<u8>> {
        let text = &*self.text;
        let start = line_start(text, range.start);
        let end = match line_start(text, range.end) == range.end {
            true => range.end,
            false => text.len().min(line_end(text, range.end) + 1),
        };
        let lines = self.raw_lines();
        let raw_offset = |offset: usize| match offset == text.len() {
            true => self.bytes.len(),
            false => lines[line_number(text, offset) - 1].0,
        };
        let first = line_number(text, start) - 1;
        let ending = lines[..=first].iter().rev().find_map(|line| line.1).unwrap_or("\n");
        let middle = format!("{}{new}{}", &text[start..range.start], &text[range.end..end]);
        let middle = self.encode(&middle.replace('\n', ending))?;
        self.if_read_alike(
            [&self.bytes[..raw_offset(start)], &middle, &self.bytes[raw_offset(end)..]].concat(),
        )
    }

    /// `changed`, unless it would be taken for another encoding, which would garble its text.
    fn if_read_alike(&self, changed: Vec<u8>) -> Option<Vec<u8>> {
        let as_meant = self.encoding.decode_without_bom_handling(&changed).0;
        let is_alike =
            self.mark > 0 || guess(&changed).decode_without_bom_handling(&changed).0 == as_meant;
        is_alike.then_some(changed)
    }

    /// The file with `new` as its whole text, or `None` if its encoding cannot hold that. The lines
    /// that are the same keep their bytes.
    pub fn with_text(&self, new: &str) -> Option<Vec<u8>> {
        let new = new.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        let [old, new] =
            [&*self.text, &new].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
        let lines = self.raw_lines();
        let start = |line: usize| lines.get(line).map_or(self.bytes.len(), |line| line.0);
        let ending = lines[0].1.unwrap_or("\n");
        let deadline = Some(Instant::now() + Duration::from_secs(1));
        let mut bytes = self.bytes[..self.mark].to_vec();
        for step in capture_diff_slices_deadline(Algorithm::Myers, &old, &new, deadline) {
            match step.as_tag_tuple() {
                (DiffTag::Equal, kept, _) => {
                    bytes.extend(&self.bytes[start(kept.start)..start(kept.end)])
                }
                (_, _, added) => {
                    bytes.extend(self.encode(&new[added].concat().replace('\n', ending))?)
                }
            }
        }
        self.if_read_alike(bytes)
    }

    /// Where each line starts in the file, and how it ends. No supported encoding uses the code
    /// of a line end inside another character, so these are the lines of the text.
    fn raw_lines(&self) -> Vec<(usize, Option<&'static str>)> {
        let width = if [UTF_16LE, UTF_16BE].contains(&self.encoding) { 2 } else { 1 };
        let unit = |at: usize| match *self.bytes.get(at..at + width)? {
            [first, second] if self.encoding == UTF_16LE => {
                Some(u16::from_le_bytes([first, second]))
            }
            [first, second] => Some(u16::from_be_bytes([first, second])),
            _ => Some(u16::from(self.bytes[at])),
        };
        let (mut lines, mut start, mut at) = (Vec::new(), self.mark, self.mark);
        while let Some(code) = unit(at) {
            let ending = match code {
                13 if unit(at + width) == Some(10) => "\r\n",
                13 => "\r",
                10 => "\n",
                _ => "",
            };
            at += width * ending.len().max(1);
            if !ending.is_empty() {
                lines.push((std::mem::replace(&mut start, at), Some(ending)));
            }
        }
        lines.push((start, None));
        lines
    }

    fn encode(&self, text: &str) -> Option<Vec<u8>> {
        if self.encoding == UTF_16LE {
            return Some(text.encode_utf16().flat_map(u16::to_le_bytes).collect());
        }
        if self.encoding == UTF_16BE {
            return Some(text.encode_utf16().flat_map(u16::to_be_bytes).collect());
        }
        let (bytes, _, unmappable) = self.encoding.encode(text);
        (!unmappable).then(|| bytes.into_owned())
    }
}

/// The encoding of a file that has no byte-order mark.
fn guess(bytes: &[u8]) -> &'static Encoding {
    if let Some(utf16) = guess_utf16(bytes) {
        return utf16;
    }
    if str::from_utf8(bytes).is_ok() {
        return UTF_8;
    }
    // One stray byte in a UTF-8 file must not garble all the rest.
    let (good, bad) = bytes.utf8_chunks().fold((0, 0), |(good, bad), chunk| {
        let wide = chunk.valid().chars().filter(|c| !c.is_ascii()).count();
        (good + wide, bad + usize::from(!chunk.invalid().is_empty()))
    });
    if good >= 3 * bad {
        return UTF_8;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    // Plain lines say nothing, and changing one must not change how the others are read.
    for line in bytes.split(|byte| b"\r\n".contains(byte)).filter(|line| !line.is_ascii()) {
        detector.feed(line, false);
        detector.feed(b"\n", false);
    }
    detector.guess(None, Utf8Detection::Deny)
}

/// UTF-16 shows in its ASCII characters, which have a zero on one side only.
fn guess_utf16(bytes: &[u8]) -> Option<&'static Encoding> {
    let sample = &bytes[..bytes.len().min(4096)];
    if !bytes.len().is_multiple_of(2) || !sample.contains(&0) {
        return None;
    }
    let count = |zero: usize| {
        let is_ascii =
            |pair: &&[u8]| pair[zero] == 0 && matches!(pair[1 - zero], 9..=13 | 32..=126);
        sample.chunks_exact(2).filter(is_ascii).count()
    };
    let (little, big) = (count(1), count(0));
    let enough = |ours: usize, theirs: usize| ours > 1 && ours > 2 * theirs;
    enough(little, big).then_some(UTF_16LE).or(enough(big, little).then_some(UTF_16BE))
}
