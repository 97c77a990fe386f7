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
