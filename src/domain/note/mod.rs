//! A note: what its file says, and how to say something else with the fewest changed bytes.

mod citation;
mod compose;
mod conflict;
mod fields;
mod foreign;
mod header;
mod link;
mod markdown;
mod name;
mod parse;
mod problem;
mod revise;
mod sections;
mod triggers;
mod values;

use serde::{Deserialize, Serialize};

pub(crate) use self::{
    citation::{Anchor, Citation, Code},
    compose::{compose, default_title, link_values, list_value, literal, scope_keys, text_value},
    conflict::{is_copy_of, original_stem},
    foreign::{foreign_keys, with_lines},
    header::Header,
    link::{link_key, link_target, link_to},
    markdown::{Outline, fence_left_open, first_comment, visible},
    name::{Folder, NotePath, file_stem, id_ending, is_generated, short_id, slug},
    parse::{Parsed, has_steps, parse},
    revise::{
        append, check_header, extended, give_id, redact_new_secrets, set_body, set_keys,
        written_list,
    },
    triggers::{
        GUARD_CONFIRMED, IMPORTED_FROM, guard_keys, stated_triggers, trigger_keys, written_triggers,
    },
};
pub use self::{
    problem::{Problem, Severity},
    values::{Kind, NoteType, Status},
};
use crate::{
    base::clock::Moment,
    domain::{
        scope::{Audience, Scope},
        trigger::{Guard, Triggers},
    },
};

/// The importance of a note that states none.
pub(crate) const USUAL_IMPORTANCE: f64 = 0.5;

/// A note's front matter as `mam` reads it, with defaults filled in and secrets masked.
///
/// `docs/note-format.md` describes each key. Times are RFC 3339 and dates are `YYYY-MM-DD`.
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
    /// The file, relative to the vault. A reference outside the vault has an absolute path.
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
}

impl Note {
    /// The name of the note's project, workspace, user or tenant, whichever is its scope.
    pub fn scope_name(&self) -> Option<&str> {
        match self.scope {
            Scope::Project => self.project.as_deref(),
            Scope::Workspace => self.workspace.as_deref(),
            Scope::User => self.user.as_deref(),
            Scope::Tenant => self.tenant.as_deref(),
            Scope::Global | Scope::Unknown => None,
        }
    }

    /// `global`, or `project:NAME` and the like.
    pub(crate) fn place(&self) -> String {
        self.scope_name()
            .map_or_else(|| self.scope.to_string(), |name| format!("{}:{name}", self.scope))
    }

    /// Its triggers with the guard that a reviewer agrees to, which may not be in force yet.
    pub(crate) fn triggers_to_review(&self) -> Triggers {
        Triggers { guard: self.triggers.guard.max(self.unconfirmed_guard), ..self.triggers.clone() }
    }

    /// Whether it is confirmed and has a guard, so that only a person may retire it.
    pub(crate) fn is_guarding(&self) -> bool {
        self.status == Status::Active && !self.triggers.guard.is_off()
    }

    /// Whether confirming it would fill its missing keys from the notes that it supersedes. A key
    /// that is to stay empty must then be written down.
    pub(crate) fn may_inherit(&self) -> bool {
        let is_unfiled = self.note_path().folder() == Some(Folder::Inbox);
        (self.status == Status::Candidate || is_unfiled) && !self.supersedes.is_empty()
    }

    /// The files and folders that it cites, from the checkout's root.
    pub(crate) fn cited_paths(&self) -> Vec<String> {
        let path = |cite: &String| Citation::read(cite).path.trim_end_matches('/').to_owned();
        self.cites.iter().map(path).collect()
    }

    pub(crate) fn short_id(&self) -> &str {
        short_id(&self.id)
    }

    pub(crate) fn audience(&self) -> Audience {
        Audience {
            scope: self.scope,
            name: self.scope_name().map(str::to_owned),
            repos: if self.scope == Scope::Project { self.repo.clone() } else { Vec::new() },
            agent: self.agent.clone(),
        }
    }

    /// When the note was written. With no `created` of its own, it has its file's time there.
    pub(crate) fn written(&self) -> Moment {
        self.created
            .iter()
            .chain([&self.updated])
            .filter_map(|time| Moment::parse(time))
            .min()
            .unwrap_or_default()
    }

    /// From when the note was confirmed until it was retired, by the best date that its header has.
    pub(crate) fn time_in_force(&self) -> std::ops::Range<Moment> {
        let time = |stated: Option<&String>| {
            Moment::parse(stated.unwrap_or(&self.updated)).unwrap_or_default()
        };
        let written = self.written();
        let start = self.confirmed.as_ref().map_or(written, |confirmed| time(Some(confirmed)));
        match self.status {
            Status::Active | Status::Reference => start..Moment(i64::MAX),
            // A candidate that was forgotten has neither date, and never held.
            Status::Deprecated | Status::Superseded
                if self.confidence.as_deref() != Some("inferred") || self.retired.is_some() =>
            {
                start..time(self.retired.as_ref())
            }
            _ => start..start,
        }
    }

    pub(crate) fn note_path(&self) -> NotePath {
        NotePath::new(&self.path)
    }
}

#[cfg(test)]
mod tests;
