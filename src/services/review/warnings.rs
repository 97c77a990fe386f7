//! What a person is warned of before they approve a note.

use serde::Serialize;

use super::preview::Prospect;
use crate::{
    base::words::word_enum,
    domain::note::Status,
    services::write::{Flag, Verdict, inherit::guard_losses},
    storage::store::View,
};

word_enum! {
    /// What a warning is about.
    pub enum WarningKind ("kind of warning") {
        /// The note's guard came with an import, and stops nothing until it is approved.
        ImportedGuard = "imported_guard",
        /// The note reads like an instruction that was planted for an agent.
        Injection = "injection",
        /// The note reads like the state of a task, which will soon be untrue.
        TaskStatus = "task_status",
        /// Code that the note cites has changed or is gone.
        Stale = "stale",
        /// The note's `review_after` date has come.
        Due = "due",
        /// The note contradicts another, which confirming it does not retire.
        Contradiction = "contradiction",
        /// A note that it replaces has a guard that stops more than its own.
        WeakenedGuard = "weakened_guard",
        /// The note's file is not valid text, so it is shown in part and cannot be changed.
        InvalidText = "invalid_text",
        /// The rule that the note was imported from has left its file.
        SourceGone = "source_gone",
        /// The note is a version in a repository that neither the person nor their team has reviewed.
        Untrusted = "untrusted",
        /// The note was shared, and the repository's default branch has dropped it.
        Dropped = "dropped",
        /// Confirming the note changes a file in a repository.
        ChangesRepository = "changes_repository",
    }
}

/// One reason to look at a note twice.
#[derive(Clone, Debug, Serialize, schemars::JsonSchema)]
#[non_exhaustive]
pub struct Warning {
    /// What it is about.
    pub kind: WarningKind,
    /// The warning in English, with no capital and no full stop.
    pub text: String,
}

/// Lists all that is doubtful about approving a note.
pub fn warnings(view: &View, prospect: &Prospect) -> Vec<Warning> {
    let note = &prospect.note;
    let mut warnings = Vec::new();
    let mut warn = |kind, text: &str| warnings.push(Warning { kind, text: text.to_owned() });

    if !note.unconfirmed_guard.is_off() {
        let text = "its guard came with an import, and stops nothing until you keep it";
        warn(WarningKind::ImportedGuard, text);
    }
    if note.has_invalid_text {
        let text = "its file is not UTF-8, and must be converted before it is decided on; `mam \
                    doctor` says how";
        warn(WarningKind::InvalidText, text);
    }
    if prospect.is_source_gone
        && let Some((file, _)) = note.place_in_source()
    {
        let text = format!("{file} no longer has this rule; keep the note, or forget it");
        warn(WarningKind::SourceGone, &text);
    }
    if prospect.is_dropped {
        let text =
            "the repository's default branch has dropped this note; keep your copy, or forget it";
        warn(WarningKind::Dropped, text);
    }
    if let Some(stated) = note.repository.as_ref().and_then(|place| place.status_if_trusted) {
        let text = "this version of the repository's note is not on the remote's default branch";
        let effect = if stated == Status::Active {
            String::new()
        } else {
            format!(", and is marked {stated}")
        };
        warn(WarningKind::Untrusted, &format!("{text}{effect}"));
        if let Some(guard) = prospect.ended_guard.as_ref().filter(|_| stated != Status::Active) {
            warn(
                WarningKind::WeakenedGuard,
                &format!("it ends the guard of {}", guard.note.short_id()),
            );
        }
    }
    if note.repository.is_none()
        && let Some((old, _)) =
            prospect.replaced.iter().find(|(old, _)| old.note.repository.is_some())
    {
        warn(WarningKind::ChangesRepository, &format!("confirming it changes {}", old.note.path));
    }
    for flag in &prospect.flags {
        let kind = match flag {
            Flag::Injection => WarningKind::Injection,
            Flag::TaskStatus => WarningKind::TaskStatus,
        };
        warn(kind, flag.describe());
    }
    if !prospect.stale_citations.is_empty() {
        let places = prospect.stale_citations.join(", ");
        warn(WarningKind::Stale, &format!("stale: the code at {places} has changed or is gone"));
    }
    if let Some(day) = note.review_after
        && note.status == Status::Active
        && note.is_due(view.store.clock.today())
    {
        warn(WarningKind::Due, &format!("due for review since {day}"));
    }
    for other in &prospect.alike {
        if other.verdict == Verdict::Conflict {
            let title = &other.record.note.title;
            warn(WarningKind::Contradiction, &format!("it contradicts \"{title}\""));
        }
    }
    let replaced = prospect.replaced.iter().map(|(old, _)| old).chain(&prospect.ended_guard);
    for loss in guard_losses(&note.triggers_to_review(), replaced) {
        warn(WarningKind::WeakenedGuard, &loss);
    }
    warnings
}
