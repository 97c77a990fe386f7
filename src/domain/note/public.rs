//! A note as callers of the library get it.

use serde::{Deserialize, Serialize};

use super::{Kind, NoteType, Status, StoredNote, short_id};
use crate::{
    base::clock::Moment,
    domain::{
        scope::Scope,
        trigger::{Guard, Triggers},
    },
};

/// A note's front matter as `mam` reads it, with defaults filled in and secrets masked.
///
/// `docs/reference/note-format.md` describes each key. Times are RFC 3339 and dates are `YYYY-MM-DD`.
#[derive(Clone, Debug, Serialize, Deserialize, schemars::JsonSchema)]
#[non_exhaustive]
pub struct Note {
    /// The id in the header, or one derived from the path.
    pub id: String,
    /// One line.
    pub title: String,
    /// What sort of thing the note records.
    #[serde(rename = "type")]
    pub note_type: NoteType,
    /// The status in force, which other notes and the date can change.
    pub status: Status,
    /// How far the note reaches.
    pub scope: Scope,
    /// The project's name.
    pub project: Option<String>,
    /// The file, relative to the vault. A repository's note, or a reference outside the vault, has
    /// an absolute path.
    pub path: String,
    /// Changes whenever the file's bytes do.
    pub revision: String,
    /// When the note last changed.
    pub updated: String,
    /// What sort of memory it is.
    pub kind: Kind,
    /// Whether the note leads the brief.
    pub pinned: bool,
    /// From 0 to 1.
    pub importance: f64,
    /// The workspace's name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub workspace: Option<String>,
    /// The user's name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub user: Option<String>,
    /// The tenant's name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tenant: Option<String>,
    /// The project's origins.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub repo: Vec<String>,
    /// The agent that owns the note.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub agent: Option<String>,
    /// `inferred`, `confirmed`, or a number from 0 to 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub confidence: Option<String>,
    /// Where the note came from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
    /// The conversation that wrote it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source_session: Option<String>,
    /// The host that wrote it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub proposed_by: Option<String>,
    /// The Git branch of a session summary.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub branch: Option<String>,
    /// When the note was written.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub created: Option<String>,
    /// When it became active.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub confirmed: Option<String>,
    /// When it stopped being active.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub retired: Option<String>,
    /// The day from which it is due for review.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub review_after: Option<String>,
    /// The day from which it is no longer recalled.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub expires: Option<String>,
    /// The tags of the header, then those of the text.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tags: Vec<String>,
    /// Other names for the note.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub aliases: Vec<String>,
    /// Words that a later task would use. Only [`Memory::show`](crate::Memory::show) fills this
    /// in, and only for a person.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub cues: Vec<String>,
    /// The notes that this one replaces.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub supersedes: Vec<String>,
    /// The notes that replaced this one.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub superseded_by: Vec<String>,
    /// The notes that this one was made from.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub derived_from: Vec<String>,
    /// The notes that confirming this one retires.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub retires: Vec<String>,
    /// The notes that a person has said it neither repeats nor contradicts.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub distinct_from: Vec<String>,
    /// The places in the repository that the note is about.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub cites: Vec<String>,
    /// The files, commands and errors that bring it to an agent, and its guard.
    #[serde(flatten)]
    pub triggers: Triggers,
    /// A guard that came with an import, and guards nothing until a person has reviewed it.
    #[serde(default, skip_serializing_if = "Guard::is_off")]
    pub unconfirmed_guard: Guard,
    /// The targets of the wikilinks in the text.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub links: Vec<String>,
    /// The root of the checkout, if the note is in a repository's `.mam` folder and not in the vault.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub repository: Option<String>,
    /// Whether it is the vault's copy of a note that was shared with its project's repository.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub shared: bool,
}

impl Note {
    /// Spells out a stored note, cues included. `Store::present` decides what a caller may have.
    pub(crate) fn from_stored(note: StoredNote) -> Self {
        Self {
            id: note.id.to_string(),
            title: note.title,
            note_type: note.note_type,
            status: note.status,
            scope: note.scope,
            project: note.project,
            path: note.path,
            revision: note.revision.to_string(),
            updated: note.updated.date_time(),
            kind: note.kind,
            pinned: note.pinned,
            importance: note.importance,
            workspace: note.workspace,
            user: note.user,
            tenant: note.tenant,
            repo: note.repo,
            agent: note.agent,
            confidence: note.confidence,
            source: note.source,
            source_session: note.source_session,
            proposed_by: note.proposed_by,
            branch: note.branch,
            created: note.created.map(Moment::date_time),
            confirmed: note.confirmed.map(Moment::date_time),
            retired: note.retired.map(Moment::date_time),
            review_after: note.review_after.map(|day| day.to_string()),
            expires: note.expires.map(|day| day.to_string()),
            tags: note.tags,
            aliases: note.aliases,
            cues: note.cues,
            supersedes: note.supersedes,
            superseded_by: note.superseded_by,
            derived_from: note.derived_from,
            retires: note.retires,
            distinct_from: note.distinct_from,
            cites: note.cites,
            triggers: note.triggers,
            unconfirmed_guard: note.unconfirmed_guard,
            links: note.links,
            repository: note.repository.map(|place| place.root),
            shared: note.is_shared,
        }
    }

    /// The name of the note's project, workspace, user or tenant, whichever is its scope.
    pub fn scope_name(&self) -> Option<&str> {
        self.scope.name_among([&self.project, &self.workspace, &self.user, &self.tenant])
    }

    /// Writes the note's scope, as `global` or `project:NAME`, or as `repository:NAME` for a
    /// repository's note.
    pub(crate) fn place(&self) -> String {
        if self.repository.is_some() {
            return format!("repository:{}", self.scope_name().unwrap_or_default());
        }
        self.scope.label(self.scope_name())
    }

    pub(crate) fn short_id(&self) -> &str {
        short_id(&self.id)
    }

    /// Returns its triggers with the guard that a reviewer agrees to, which may not be in force
    /// yet.
    pub(crate) fn triggers_to_review(&self) -> Triggers {
        self.triggers.with_guard_at_least(self.unconfirmed_guard)
    }
}
