//! A note as the library works with it, with typed ids, revisions and dates.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{
    Citation, ContentHash, Folder, InRepository, Kind, NoteId, NotePath, NoteType, Provenance,
    Status, short_id,
};
use crate::{
    base::{clock::Moment, day::Day},
    domain::{
        scope::{Audience, Scope},
        trigger::{Guard, Triggers},
    },
};

/// A note's front matter, with defaults filled in and secrets masked. [`Note`](super::Note)
/// describes the fields.
///
/// It holds the cues, which no agent may see, so it leaves the library only through
/// `Store::present`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StoredNote {
    pub id: NoteId,
    pub title: String,
    /// Whether the title is the first line of the text, and so follows it.
    pub is_title_derived: bool,
    pub note_type: NoteType,
    pub status: Status,
    pub scope: Scope,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub project: Option<String>,
    pub path: String,
    pub revision: ContentHash,
    pub updated: Moment,
    pub kind: Kind,
    pub pinned: bool,
    pub importance: f64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub workspace: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub user: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tenant: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub repo: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub agent: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub confidence: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source_session: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub proposed_by: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub branch: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub created: Option<Moment>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub confirmed: Option<Moment>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub retired: Option<Moment>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub review_after: Option<Day>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub expires: Option<Day>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tags: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub aliases: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub cues: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub supersedes: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub superseded_by: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub derived_from: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub retires: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub distinct_from: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub cites: Vec<String>,
    #[serde(default, skip_serializing_if = "Triggers::is_empty")]
    pub triggers: Triggers,
    #[serde(default, skip_serializing_if = "Guard::is_off")]
    pub unconfirmed_guard: Guard,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub links: Vec<String>,
    /// Where it came from, if it was imported.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub provenance: Option<Box<Provenance>>,
    /// Whether some of the file's bytes are not text, so that it is read only in part.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_invalid_text: bool,
    /// Where it is, if it is a repository's note and not the vault's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub repository: Option<Box<InRepository>>,
    /// Whether `mam share` has copied it from the vault into its project's repository.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_shared: bool,
}

impl StoredNote {
    /// Returns the root of the checkout that it is in, if it is a repository's note.
    pub fn checkout(&self) -> Option<&str> {
        self.repository.as_ref().map(|place| place.root.as_str())
    }

    /// Tells whether it is a version of a repository's note that the person has not trusted.
    pub fn is_untrusted(&self) -> bool {
        self.repository.as_ref().is_some_and(|place| place.status_if_trusted.is_some())
    }

    /// Tells whether it is the trusted copy of a guard whose file in the checkout is changed or gone.
    pub fn is_kept_guard(&self) -> bool {
        self.repository.as_ref().is_some_and(|place| place.is_kept_guard)
    }

    /// Returns the name of the note's project, workspace, user or tenant, whichever is its scope.
    pub fn scope_name(&self) -> Option<&str> {
        self.scope.name_among([&self.project, &self.workspace, &self.user, &self.tenant])
    }

    /// Writes the note's scope, as `global` or `project:NAME`, wherever the note is kept.
    pub fn place(&self) -> String {
        self.scope.label(self.scope_name())
    }

    /// Returns its triggers with the guard that a reviewer agrees to, which may not be in force
    /// yet.
    pub fn triggers_to_review(&self) -> Triggers {
        self.triggers.with_guard_at_least(self.unconfirmed_guard)
    }

    /// Tells whether its triggers were only drawn from its text, and so do not limit what it is
    /// about.
    pub fn has_offered_triggers(&self) -> bool {
        self.provenance.as_ref().is_some_and(|from| from.has_offered_triggers)
    }

    /// Returns the files and commands that it is limited to, as words to put beside its text.
    pub fn limits(&self) -> Option<String> {
        if self.has_offered_triggers() { None } else { self.triggers.applies_to() }
    }

    /// Returns the file that it was imported from, and its position among that file's records.
    pub fn place_in_source(&self) -> Option<(&str, usize)> {
        let from = self.provenance.as_ref()?;
        Some((from.file.as_deref()?, from.order))
    }

    /// Tells whether it is confirmed and has a guard, so that only a person may retire it.
    pub fn is_guarding(&self) -> bool {
        self.status == Status::Active && !self.triggers.guard.is_off()
    }

    /// Tells whether confirming it would fill its missing keys from the notes that it supersedes. A
    /// key that is to stay empty must then be written down.
    pub fn may_inherit(&self) -> bool {
        let is_unfiled = self.note_path().folder() == Some(Folder::Inbox);
        (self.status == Status::Candidate || is_unfiled) && !self.supersedes.is_empty()
    }

    /// Lists the files and folders that it cites, from the checkout's root.
    pub fn cited_paths(&self) -> Vec<String> {
        let path = |cite: &String| Citation::read(cite).path.trim_end_matches('/').to_owned();
        self.cites.iter().map(path).collect()
    }

    pub fn short_id(&self) -> &str {
        short_id(&self.id)
    }

    /// Returns who the note is for.
    pub fn audience(&self) -> Audience {
        Audience {
            scope: self.scope,
            name: self.scope_name().map(str::to_owned),
            repos: if self.scope == Scope::Project { self.repo.clone() } else { Vec::new() },
            agent: self.agent.clone(),
        }
    }

    /// Returns when the note was written. With no `created` of its own, it has its file's time
    /// there.
    pub fn written(&self) -> Moment {
        self.created.map_or(self.updated, |created| created.min(self.updated))
    }

    /// Returns the time from when the note was confirmed until it was retired, by the best dates
    /// that its header has.
    pub fn time_in_force(&self) -> Range<Moment> {
        let start = self.confirmed.unwrap_or(self.written());
        // A candidate that was forgotten has neither date, and never held.
        let has_held = self.confidence.as_deref() != Some("inferred") || self.retired.is_some();
        match self.status {
            Status::Active | Status::Reference => start..Moment(i64::MAX),
            Status::Deprecated | Status::Superseded if has_held => {
                start..self.retired.unwrap_or(self.updated)
            }
            _ => start..start,
        }
    }

    /// Tells whether its `expires` date has come on `today`.
    pub fn has_expired(&self, today: Moment) -> bool {
        self.expires.is_some_and(|day| day.has_come(today))
    }

    /// Tells whether its `review_after` date has come on `today`.
    pub fn is_due(&self, today: Moment) -> bool {
        self.review_after.is_some_and(|day| day.has_come(today))
    }

    /// Returns its status on `today`, which is `expired` for an active note whose date has come.
    pub fn status_on(&self, today: Moment) -> Status {
        if self.status == Status::Active && self.has_expired(today) {
            Status::Expired
        } else {
            self.status
        }
    }

    pub fn note_path(&self) -> NotePath {
        NotePath::new(&self.path)
    }
}
