//! Lets a hook index only the start of a very large note, which it could not read whole in time.
//!
//! Invariant: outside a hook, an index with such a note does not count as current.

use rusqlite::Connection;

use super::Outcome;
use crate::{
    base::{limits, text::Source},
    domain::note::{ContentHash, Parsed, Problem},
};

/// A larger note is abridged.
const LARGE_BYTES: usize = 256 << 10;
/// How much of its text is then read.
const START_BYTES: usize = 32 << 10;
/// What the index has in place of the hash of such a note's bytes.
pub const CONTENT: &str = "";

/// How much of a large note is read.
#[derive(Clone, Copy, PartialEq)]
pub enum Depth {
    Whole,
    Abridged,
}

impl Depth {
    /// Gives `parse` all of a file's bytes, or its header and its first lines.
    pub fn parse(
        self,
        bytes: &[u8],
        parse: impl FnOnce(&[u8]) -> Result<Parsed, Problem>,
    ) -> Result<Parsed, Problem> {
        if !self.cuts(bytes) {
            return parse(bytes);
        }
        let text = Source::decode(bytes).text;
        let start = &text[..text.floor_char_boundary(limits::HEADER_BYTES + START_BYTES)];
        // A cut inside a word could leave a part of a secret that no rule knows.
        let end = start.rfind('\n').filter(|end| *end > START_BYTES);
        let end = end.or_else(|| start.rfind(|c: char| !c.is_ascii_graphic())).unwrap_or(0);
        let mut parsed = parse(&start.as_bytes()[..end])?;
        parsed.note.revision = ContentHash::of(bytes);
        // Filing it would take as long as reading it.
        parsed.is_unfiled = false;
        Ok(parsed)
    }

    /// Whether only a part of a file with these bytes is read.
    pub fn cuts(self, bytes: &[u8]) -> bool {
        self == Self::Abridged && bytes.len() > LARGE_BYTES
    }
}

/// Whether the index has only the start of some note.
pub fn exists(connection: &Connection) -> Outcome<bool> {
    connection.prepare("SELECT 1 FROM files WHERE content = ''")?.exists([])
}

/// Lists the folders that hold such a note.
pub fn folders(connection: &Connection) -> Outcome<Vec<String>> {
    connection
        .prepare("SELECT folder FROM files WHERE content = ''")?
        .query_map([], |row| row.get(0))?
        .collect()
}
