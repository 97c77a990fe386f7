//! What tells one note from another, and one version of a note from the next.

use std::{fmt, ops::Deref};

use serde::{Deserialize, Serialize};

use crate::base::text::short_hash;

/// How many hexadecimal digits a revision has.
const REVISION_DIGITS: usize = 16;

/// A note's id: the one in its header, or one derived from its path.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct NoteId(String);

impl NoteId {
    pub fn new(id: impl Into<String>) -> Self {
        Self(id.into())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl Deref for NoteId {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl AsRef<str> for NoteId {
    fn as_ref(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for NoteId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&self.0)
    }
}

/// The hash of a note's file, which callers know as its revision.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ContentHash(String);

impl ContentHash {
    pub fn of(bytes: &[u8]) -> Self {
        Self(short_hash(bytes, REVISION_DIGITS))
    }

    /// Tells whether this is the revision that a caller has named.
    pub fn is(&self, revision: &str) -> bool {
        self.0 == revision
    }
}

impl fmt::Display for ContentHash {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&self.0)
    }
}
