//! The enumerated values of front matter.

use crate::base::words::word_enum;

/// The importance of a note that states none.
pub const USUAL_IMPORTANCE: f64 = 0.5;

word_enum! {
    /// What sort of thing a note records. It decides the note's folder.
    pub enum NoteType ("type") {
        /// How the person likes things done.
        Preferences = "preferences" | "preference",
        /// A fact about one project.
        Project = "project",
        /// Something that was decided.
        Decision = "decision",
        /// A lesson or a procedure.
        Learning = "learning",
        /// The summary of a session: an unreviewed record.
        Session = "session",
        /// A read-only file in one of the `include` folders. No note can be given this type.
        Reference = "reference",
    }
}

word_enum! {
    /// Where a note stands. Only active notes are given to agents as memory.
    pub enum Status ("status") {
        /// Proposed, and waiting for a person.
        Candidate = "candidate",
        /// Confirmed.
        Active = "active" | "confirmed",
        /// Forgotten.
        Deprecated = "deprecated",
        /// Replaced by another note.
        Superseded = "superseded",
        /// Turned down in review.
        Rejected = "rejected",
        /// Active, but its `expires` date has come.
        Expired = "expired",
        /// A sync tool's copy, or a file with two versions in it.
        Conflict = "conflict",
        /// The header does not say for certain.
        Unknown = "unknown",
        /// A read-only file in one of the `include` folders.
        Reference = "reference",
        /// The vault's copy of a note that the checkout has too, and whose version there is used.
        Shared = "shared",
    }
}

word_enum! {
    /// What sort of memory a note is.
    pub enum Kind ("kind") {
        /// A fact.
        Semantic = "semantic",
        /// An event.
        Episodic = "episodic",
        /// A way of doing something.
        Procedural = "procedural",
    }
}

impl Status {
    /// Whether nobody can tell if the note holds, so that it never goes into a prompt.
    pub(crate) fn is_in_doubt(self) -> bool {
        matches!(self, Self::Conflict | Self::Unknown)
    }

    /// Returns the statuses that a word in a filter asks for: one, or `all`.
    pub(crate) fn meant_by(word: &str) -> crate::base::error::Result<Vec<Self>> {
        use Status::{
            Active, Candidate, Conflict, Deprecated, Expired, Rejected, Superseded, Unknown,
        };
        if word.eq_ignore_ascii_case("all") {
            return Ok(vec![
                Active, Candidate, Deprecated, Superseded, Rejected, Expired, Conflict, Unknown,
            ]);
        }
        Ok(vec![word.parse()?])
    }

    /// Tells whether a header may state this status. The others are worked out.
    pub(crate) fn is_writable(self) -> bool {
        use Status::{Active, Candidate, Deprecated, Rejected, Superseded};
        matches!(self, Candidate | Active | Deprecated | Superseded | Rejected)
    }
}
