//! One item of `cites`: a place in the repository, and what it takes to find it again.

use std::{fmt, ops::RangeInclusive};

/// A cited place, written as `PATH`, `PATH:LINE` or `PATH:FIRST-LAST`, then perhaps `@` and an
/// anchor.
#[derive(Clone, Debug, PartialEq)]
pub struct Citation {
    pub path: String,
    pub lines: Option<RangeInclusive<usize>>,
    pub anchor: Option<Anchor>,
}

/// A hash by which cited code is found again, and which holds none of that code.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Anchor {
    /// How many units the code has, once its layout is taken away.
    pub length: usize,
    pub hash: u32,
}

/// Source code as the hash of each word and operator. What formatters add, drop and change is left
/// out.
pub struct Code {
    units: Vec<u32>,
    /// For each unit and for the end, whether a line could be broken before it.
    breaks: Vec<bool>,
}

/// The base of the rolling hash. Anchors are stored, so neither it nor the units may ever change.
const BASE: u32 = 0x0100_0193;
/// The value from which each unit's hash starts.
const UNIT_SEED: u32 = 0x811c_9dc5;

impl Code {
    /// Cuts source code into its units.
    pub fn read(text: &str) -> Self {
        let is_word = |c: char| c.is_alphanumeric() || c == '_';
        let mut units: Vec<u32> = Vec::new();
        let mut breaks = Vec::new();
        let mut is_in_word = false;
        let mut is_broken = true;
        for (at, c) in text.char_indices() {
            let mix = |hash: u32| (hash ^ u32::from(c)).wrapping_mul(BASE).rotate_left(5);
            is_broken |= "\n\r,;(){}[]#".contains(c) || text[at..].starts_with("//");
            match units.last_mut() {
                Some(last) if is_in_word && is_word(c) => *last = mix(*last),
                _ if c.is_whitespace() || ",;(){}\\'\"`".contains(c) => {}
                _ => {
                    units.push(mix(UNIT_SEED));
                    breaks.push(is_broken);
                    is_broken = c == '[';
                }
            }
            is_in_word = is_word(c);
        }
        breaks.push(true);
        Self { units, breaks }
    }

    /// Makes the anchor for this code, or returns `None` if there is nothing but layout.
    pub fn anchor(&self) -> Option<Anchor> {
        if self.units.is_empty() {
            return None;
        }
        Some(Anchor { length: self.units.len(), hash: rolling_hash(&self.units) })
    }

    /// Tells whether the anchored code is here, and not just as a part of a longer expression or of
    /// a comment.
    pub fn holds(&self, anchor: Anchor) -> bool {
        let Some(first) = self.units.get(..anchor.length) else { return false };
        let leaving_factor = first.iter().fold(1_u32, |power, _| power.wrapping_mul(BASE));
        let mut hash = rolling_hash(first);
        for start in 0..=self.units.len() - anchor.length {
            let end = start + anchor.length;
            if hash == anchor.hash && self.breaks[start] && self.breaks[end] {
                return true;
            }
            if let Some(entering) = self.units.get(end) {
                let leaving = self.units[start].wrapping_mul(leaving_factor);
                hash = hash.wrapping_mul(BASE).wrapping_add(*entering).wrapping_sub(leaving);
            }
        }
        false
    }
}

fn rolling_hash(units: &[u32]) -> u32 {
    units.iter().fold(0, |hash: u32, unit| hash.wrapping_mul(BASE).wrapping_add(*unit))
}

impl Citation {
    /// Reads a citation. Whatever is not a line number or an anchor is part of the path.
    pub fn read(text: &str) -> Self {
        let text = text.trim().replace('\\', "/");
        let anchored = text.rsplit_once('@').and_then(|(place, anchor)| {
            let (length, hash) = anchor.split_once('~').filter(|(_, hash)| hash.len() == 8)?;
            let hash = u32::from_str_radix(hash, 16).ok()?;
            Some((place, Some(Anchor { length: length.parse().ok()?, hash })))
        });
        let (place, anchor) = anchored.unwrap_or((&text, None));
        let numbered = place.rsplit_once(':').and_then(|(path, lines)| {
            let (first, last) = lines.split_once('-').unwrap_or((lines, lines));
            Some((path, Some(first.parse().ok()?..=last.parse().ok()?)))
        });
        let (path, lines) = numbered.unwrap_or((place, None));
        Self { path: path.trim_start_matches("./").to_owned(), lines, anchor }
    }

    /// Writes the citation as it was typed, without its anchor.
    pub fn place(&self) -> String {
        match &self.lines {
            Some(lines) if lines.start() == lines.end() => {
                format!("{}:{}", self.path, lines.start())
            }
            Some(lines) => format!("{}:{}-{}", self.path, lines.start(), lines.end()),
            None => self.path.clone(),
        }
    }
}

impl fmt::Display for Citation {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.place())?;
        if let Some(Anchor { length, hash }) = self.anchor {
            write!(formatter, "@{length}~{hash:08x}")?;
        }
        Ok(())
    }
}
