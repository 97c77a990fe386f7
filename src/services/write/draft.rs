//! What someone wants remembered, before it is checked and saved.

use crate::domain::{
    note::{Kind, NoteType},
    scope::Scope,
    trigger::Guard,
};

/// A note to be. Nothing in it can set a status or choose a path.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Draft {
    /// The body, in Markdown.
    pub text: String,
    /// By default the first line.
    pub title: Option<String>,
    /// By default that of the note it supersedes, else `learning`.
    pub note_type: Option<NoteType>,
    /// By default the caller's project, but global for preferences and outside a project.
    pub scope: Option<Scope>,
    /// The name of that scope, if not the caller's own.
    pub scope_name: Option<String>,
    /// The conversation, if not the caller's.
    pub source_session: Option<String>,
    /// The notes that this one replaces once it is confirmed. It takes their scope, and
    /// each of their labels and triggers that it does not set itself.
    pub supersedes: Vec<String>,
    /// The notes that confirming this one retires. It is then only a request, and its text the
    /// reason.
    pub retires: Vec<String>,
    /// `PATH`, `PATH:LINE` or `PATH:FIRST-LAST`, from the repository's root.
    pub cites: Vec<String>,
    /// Tags.
    pub tags: Vec<String>,
    /// Other names for the note.
    pub aliases: Vec<String>,
    /// Words that a later task would use.
    pub cues: Vec<String>,
    /// Globs for the files whose reading or editing brings the note.
    pub paths: Vec<String>,
    /// The first words of the commands that bring it.
    pub commands: Vec<String>,
    /// Text in a command's output that brings it.
    pub errors: Vec<String>,
    /// Whether it stops matching commands and edits. By default it has the guard of the note that
    /// it supersedes.
    pub guard: Option<Guard>,
    /// What sort of memory it is.
    pub kind: Option<Kind>,
    /// From 0 to 1.
    pub importance: Option<f64>,
    /// The date from which it is due for review.
    pub review_after: Option<String>,
    /// The date from which it is no longer recalled.
    pub expires: Option<String>,
    pub(super) extras: Extras,
}

/// What only a JSON file, or the library itself, can say about a draft.
#[derive(Clone, Debug, Default)]
pub struct Extras {
    pub id: Option<String>,
    pub confidence: Option<String>,
    pub source: Option<String>,
    pub pinned: Option<bool>,
    pub derived_from: Vec<String>,
    /// The revision that the note which it supersedes must still have.
    pub revision: Option<String>,
    /// The keys that a proposal may not set.
    pub ignored: Vec<String>,
}

impl Draft {
    /// A draft with this body.
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    /// Sets the `source` that the candidate will name, in place of `agent`.
    #[must_use]
    pub(crate) fn with_source(mut self, source: &str) -> Self {
        self.extras.source = Some(source.to_owned());
        self
    }
}
