//! What a write reports about each note that it has touched.

use std::path::PathBuf;

use serde::Serialize;

use super::{Flag, NextStep, Related, Verdict, verdict::Alike};
use crate::{
    base::clock::Moment,
    domain::{
        note::{self, NotePath, Status},
        trigger::Triggers,
    },
    storage::{
        index::Record,
        store::{Plan, View},
    },
};

/// A note as a change left it.
#[derive(Clone, Debug, Serialize, schemars::JsonSchema)]
#[non_exhaustive]
pub struct Saved {
    /// Its id.
    pub id: String,
    /// Its status.
    pub status: Status,
    /// Its file, relative to the vault.
    pub path: String,
    /// Its file.
    pub file: PathBuf,
    /// Its triggers and its guard.
    #[serde(flatten)]
    pub triggers: Triggers,
    /// For a note that was proposed or confirmed, how it stands to the others of its scope.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub verdict: Option<Verdict>,
    /// The notes that it updates or contradicts.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub related: Vec<Related>,
    /// What a reviewer is warned of.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub flags: Vec<Flag>,
    /// The candidates that the language model split it into.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub parts: Vec<String>,
    /// The verdict as a sentence, with the command that comes next.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next: Option<String>,
    /// The same as a value, for a door that words it differently.
    #[serde(skip)]
    #[schemars(skip)]
    pub(crate) next_step: Option<NextStep>,
}

impl Saved {
    /// Describes the note at `path`, with no triggers and no verdict yet.
    pub(crate) fn at(view: &View, id: &str, path: &NotePath, status: Status) -> Self {
        Self {
            id: id.to_owned(),
            status,
            file: view.store.file_to_show(path),
            path: path.to_string(),
            triggers: Triggers::default(),
            verdict: None,
            related: Vec::new(),
            flags: Vec::new(),
            parts: Vec::new(),
            next: None,
            next_step: None,
        }
    }

    /// Describes an existing note with the path and the triggers that `plan` gives it.
    pub(crate) fn of(plan: &Plan, record: &Record, status: Status) -> Self {
        let path = plan.path(record);
        let planned = plan
            .planned_bytes(record)
            .and_then(|bytes| note::parse(&path, bytes, Moment::default()).ok());
        let triggers = match planned {
            Some(parsed) => parsed.note.triggers,
            None => record.note.triggers.clone(),
        };
        Self { triggers, ..Self::at(plan.view, &record.note.id, &path, status) }
    }

    /// Adds a verdict, the notes that it is about, and the next step that follows from it.
    pub(crate) fn judged(self, verdict: Verdict, related: Vec<Related>) -> Self {
        let next_step = NextStep::after(verdict, &self.id, self.status, &related);
        let next = next_step.as_ref().map(NextStep::command_line_words);
        Self { verdict: Some(verdict), related, next, next_step, ..self }
    }

    /// Replaces the next step, both as a value and in the command line's words.
    pub(crate) fn with_next_step(self, step: NextStep) -> Self {
        Self { next: Some(step.command_line_words()), next_step: Some(step), ..self }
    }

    /// Adds the verdict that follows from those of the `alike` notes that it updates,
    /// contradicts or paraphrases.
    pub(super) fn judged_against(self, view: &View, alike: &[Alike]) -> Self {
        let related: Vec<Related> = alike
            .iter()
            .filter(|other| {
                matches!(other.verdict, Verdict::Update | Verdict::Conflict | Verdict::Paraphrase)
            })
            .map(|other| other.related(view))
            .collect();
        let verdict = related.first().map_or(Verdict::New, |closest| closest.relation);
        self.judged(verdict, related)
    }
}
