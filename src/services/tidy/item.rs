//! One thing that `tidy` proposes, and what applying it does.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    base::words::word_enum,
    domain::{
        note::{ContentHash, Kind, NoteType},
        scope::Audience,
        trigger::Triggers,
    },
};

word_enum! {
    /// What an item is about.
    pub enum ItemKind ("kind of item") {
        /// Retires a note that has long gone unused.
        Faded = "faded",
        /// Retires a note whose `expires` date has come.
        Expired = "expired",
        /// Retires a note whose cited code has changed or is gone.
        Stale = "stale",
        /// Retires a candidate that nobody has decided on.
        Ignored = "ignored",
        /// Keeps the first of several notes that say nearly the same.
        Duplicate = "duplicate",
        /// Keeps the newer of two notes that cannot both be true.
        Contradiction = "contradiction",
        /// Drafts a note that links related ones.
        Topic = "topic",
        /// Rolls a month's summaries into one.
        Digest = "digest",
        /// Drafts a note from a decision or a lesson in a summary.
        Promotion = "promotion",
        /// Drafts a procedure from steps that recur in summaries.
        Procedure = "procedure",
        /// Drafts a note's next version, with cues.
        Cues = "cues",
        /// Gives a note the paths and commands that its text names, as triggers.
        Triggers = "triggers",
    }
}

/// One proposal of a plan.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Item {
    /// Names the item, in this plan and in later ones.
    pub key: String,
    /// What it is about.
    pub kind: ItemKind,
    /// The notes that it is about. Where one is kept, it is the first.
    pub ids: Vec<String>,
    /// Their titles.
    pub titles: Vec<String>,
    /// Their one scope: `global`, or `project:NAME` and the like.
    pub scope: String,
    /// Why.
    pub reason: String,
    /// The text of the note that it would write.
    pub draft: Option<String>,
    /// The triggers that it would add.
    #[serde(flatten)]
    pub triggers: Triggers,
}

/// An item with all that it takes to apply it.
#[derive(Clone, Serialize, Deserialize)]
pub struct TidyStep {
    pub item: Item,
    /// The path and the revision of each of its notes.
    pub sources: Vec<(String, ContentHash)>,
    pub audience: Audience,
    /// The type of the first note.
    pub note_type: NoteType,
    pub action: TidyAction,
    /// What the notes say, for the language model.
    #[serde(skip)]
    pub texts: Vec<String>,
}

/// What applying an item does.
#[derive(Clone, Serialize, Deserialize)]
pub enum TidyAction {
    /// Retires the notes.
    Retire,
    /// The first note supersedes the others, and takes their labels if they say the same.
    KeepFirst,
    /// Writes the item's draft.
    Write(DraftHeader),
    /// Adds triggers to the one note.
    AddTriggers(Triggers),
}

impl TidyAction {
    /// Whether it retires or edits the item's notes. A draft that is only made from them does not.
    pub fn changes_its_notes(&self) -> bool {
        match self {
            Self::Write(header) => header.replaces,
            Self::Retire | Self::KeepFirst | Self::AddTriggers(_) => true,
        }
    }
}

/// The header of a drafted note.
#[derive(Clone, Serialize, Deserialize)]
pub struct DraftHeader {
    pub title: Option<String>,
    pub note_type: NoteType,
    pub kind: Option<Kind>,
    pub cues: Vec<String>,
    /// Whether it takes its sources' place, or is only made from them.
    pub replaces: bool,
    /// When a note that needs no review counts as written. Without it, the note is a candidate.
    pub active_since: Option<String>,
}

impl DraftHeader {
    /// Returns the header of a candidate that is made from its sources and replaces none.
    pub fn candidate(note_type: NoteType, title: Option<String>) -> Self {
        Self { title, note_type, kind: None, cues: Vec::new(), replaces: false, active_since: None }
    }
}
