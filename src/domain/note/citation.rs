//! One item of `cites`: a place in the repository, and what it takes to find it again.

use std::{fmt, ops::RangeInclusive};

/// `PATH`, `PATH:LINE` or `PATH:FIRST-LAST`, then perhaps `@` and an anchor.
#[derive(Clone, Debug, PartialEq)]
pub struct Citation {
    pub path: String,
    pub lines: Option<RangeInclusive<usize>>,
    pub anchor: Option<Anchor>,
}

/// Stands for the cited code without holding any of it.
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

impl Code {
    pub fn read(text: &str) -> Self {
        let is_word = |c: char| c.is_alphanumeric() || c == '_';
        let (mut units, mut breaks, mut is_in_word) = (Vec::<u32>::new(), Vec::new(), false);
        let mut is_broken = true;
        for (at, c) in text.char_indices() {
            let mix = |hash: u32| (hash ^ u32::from(c)).wrapping_mul(BASE).rotate_left(5);
            is_broken |= "\n\r,;(){}[]#".contains(c) || text[at..].starts_with("//");
            match units.last_mut() {
                Some(last) if is_in_word && is_word(c) => *last = mix(*last),
                _ if c.is_whitespace() || ",;(){}\\'\"`".contains(c) => {}
                _ => {
                    units.push(mix(0x811c_9dc5));
                    breaks.push(std::mem::replace(&mut is_broken, c == '['));
                }
            }
            is_in_word = is_word(c);
        }
        breaks.push(true);
        Self { units, breaks }
    }

    /// `None` if there is nothing but layout.
    pub fn anchor(&self) -> Option<Anchor> {
        (!self.units.is_empty())
            .then(|| Anchor { length: self.units.len(), hash: rolled(&self.units) })
    }

    /// Whether the anchored code is here, and not just as a part of a longer expression or of a
    /// comment.
    pub fn holds(&self, anchor: Anchor) -> bool {
        let Some((first, rest)) = self.units.split_at_checked(anchor.length) else { return false };
        let dropped = first.iter().fold(1_u32, |power, _| power.wrapping_mul(BASE));
        let later =
            rest.iter().zip(&self.units).scan(rolled(first), |hash, (entering, leaving)| {
                *hash = hash
                    .wrapping_mul(BASE)
                    .wrapping_add(*entering)
                    .wrapping_sub(leaving.wrapping_mul(dropped));
                Some(*hash)
            });
        let mut hashes = [rolled(first)].into_iter().chain(later).enumerate();
        hashes.any(|(start, hash)| {
            hash == anchor.hash && self.breaks[start] && self.breaks[start + anchor.length]
        })
    }
}

fn rolled(units: &[u32]) -> u32 {
    units.iter().fold(0, |hash: u32, unit| hash.wrapping_mul(BASE).wrapping_add(*unit))
}

impl Citation {
    /// Whatever is not a line number or an anchor is part of the path.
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

    /// The citation as it was typed, without its anchor.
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
        self.anchor
            .map_or(Ok(()), |Anchor { length, hash }| write!(formatter, "@{length}~{hash:08x}"))
    }
}
