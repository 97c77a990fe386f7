//! The card of one note in the queue: all that it takes to decide on it.

use serde::Serialize;

use super::{
    ReviewChoice, Waiting, Warning,
    choices::allowed_choices,
    preview::{self, Prospect},
    warnings::warnings,
};
use crate::{
    base::text::diff,
    domain::{
        note::{Note, Status},
        trigger::Triggers,
    },
    services::{
        recall::NoteName,
        write::{Flag, Inherited, Related, Verdict, inherit::inherited_by_file, verdict::Alike},
    },
    storage::{
        index::Record,
        store::{QueryResult, View},
    },
};

/// One note to decide on.
#[derive(Clone, Debug, Serialize, schemars::JsonSchema)]
#[non_exhaustive]
pub struct QueueItem {
    /// Its front matter, with its cues if the caller is a person.
    #[serde(flatten)]
    pub note: Note,
    /// Its text.
    pub body: String,
    /// Why it is here.
    pub reason: Waiting,
    /// The file that it was imported from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub imported_file: Option<String>,
    /// How it stands to the closest of the `similar` notes.
    pub verdict: Verdict,
    /// What to look at twice.
    pub flags: Vec<Flag>,
    /// Notes of its scope that are like it.
    pub similar: Vec<Related>,
    /// The notes that confirming it retires.
    pub replaces: Vec<Replaced>,
    /// The places that it cites, and whose code has changed or is gone.
    pub stale_citations: Vec<String>,
    /// All that a reviewer is warned of.
    pub warnings: Vec<Warning>,
    /// What may be decided about it. The first is the one that approves it.
    pub actions: Vec<ReviewChoice>,
}

/// A note that a candidate would take the place of.
#[derive(Clone, Debug, Serialize, schemars::JsonSchema)]
#[non_exhaustive]
pub struct Replaced {
    /// That note.
    #[serde(flatten)]
    pub note: NoteName,
    /// From its text to the candidate's, as a unified diff.
    pub diff: String,
    /// Its triggers and its guard.
    #[serde(flatten)]
    pub triggers: Triggers,
}

/// Works out the card of a note that waits for this reason.
pub fn card(view: &View, record: &Record, reason: Waiting) -> QueryResult<QueueItem> {
    let prospect = if reason == Waiting::Candidate {
        preview::prospect(view, record, &[])?
    } else {
        Prospect::unchanged(view, record)?
    };
    let mut replaces = Vec::new();
    for (old, status) in &prospect.replaced {
        replaces.push(describe_replaced(view, old, *status, &prospect.body)?);
    }
    Ok(QueueItem {
        reason,
        imported_file: record.note.place_in_source().map(|(file, _)| file.to_owned()),
        verdict: prospect.alike.first().map_or(Verdict::New, |closest| closest.verdict),
        similar: prospect
            .alike
            .iter()
            .map(|other| describe_alike(view, &prospect, other))
            .collect(),
        replaces,
        warnings: warnings(view, &prospect),
        actions: allowed_choices(&prospect, reason),
        flags: prospect.flags,
        stale_citations: prospect.stale_citations,
        body: prospect.body,
        note: view.store.present_for_review(prospect.note),
    })
}

/// Describes a note that gets `status` once the candidate with this `body` is confirmed. A note
/// that is only retired has no successor, so its diff removes the whole text.
fn describe_replaced(
    view: &View,
    old: &Record,
    status: Status,
    body: &str,
) -> QueryResult<Replaced> {
    let before = format!("{}\n", view.snapshot.body(old)?.trim());
    let after =
        if status == Status::Superseded { format!("{}\n", body.trim()) } else { String::new() };
    Ok(Replaced {
        note: NoteName::of(view, old),
        diff: diff(&before, &after),
        triggers: old.note.triggers.clone(),
    })
}

/// Describes a note that is like the candidate, with what the candidate would inherit by
/// replacing it.
fn describe_alike(view: &View, prospect: &Prospect, other: &Alike) -> Related {
    let mut related = other.related(view);
    if other.record.own_status == Status::Active {
        let mut keys = inherited_by_file(&prospect.note, &prospect.bytes, &[&other.record.note]);
        if !view.store.caller.reads_cues() {
            keys.retain(|(key, _)| *key != "cues");
        }
        related.inherited = Inherited::describe(keys);
    }
    related
}
