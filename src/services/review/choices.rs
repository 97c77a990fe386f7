//! What may be decided about a note in the queue.

use serde::Serialize;

use super::{Waiting, merge::check_mergeable, preview::Prospect};
use crate::{base::words::word_enum, domain::note::Status};

word_enum! {
    /// A decision on a note in the queue.
    pub enum ReviewAction ("review action") {
        /// Make the candidate active.
        Confirm = "confirm",
        /// Turn the candidate down.
        Reject = "reject",
        /// Say that the active note still holds.
        Reaffirm = "reaffirm",
        /// Stop the active note from being recalled.
        Forget = "forget",
        /// Confirm the candidate in place of the target.
        Replace = "replace",
        /// Add the candidate to the target.
        Merge = "merge",
        /// Remove a guard that came with an import, and keep the note.
        DropGuard = "drop_guard",
        /// Make the candidate active, and copy it into its project's repository.
        ConfirmAndShare = "confirm_and_share",
    }
}

/// One decision that a card allows.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, schemars::JsonSchema)]
#[non_exhaustive]
pub struct ReviewChoice {
    /// What is done.
    pub action: ReviewAction,
    /// For `replace` and `merge`, the path of the other note, which is one of the `similar` ones.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<String>,
}

impl ReviewChoice {
    /// Makes a choice that involves no other note.
    pub fn new(action: ReviewAction) -> Self {
        Self { action, target: None }
    }

    /// Makes the choice to replace, or to merge into, the note at `path`.
    pub fn with_target(action: ReviewAction, path: impl Into<String>) -> Self {
        Self { action, target: Some(path.into()) }
    }
}

/// Lists the choices for a note that waits for this reason: approving it, turning it down, and
/// then the rest, with the closest note's first.
pub fn allowed_choices(prospect: &Prospect, reason: Waiting) -> Vec<ReviewChoice> {
    let usual = if reason == Waiting::Candidate {
        [ReviewAction::Confirm, ReviewAction::Reject]
    } else {
        [ReviewAction::Reaffirm, ReviewAction::Forget]
    };
    let mut choices = Vec::from(usual.map(ReviewChoice::new));
    if prospect.can_be_shared {
        choices.push(ReviewChoice::new(ReviewAction::ConfirmAndShare));
    }
    if !prospect.note.unconfirmed_guard.is_off() {
        choices.push(ReviewChoice::new(ReviewAction::DropGuard));
    }
    for other in &prospect.alike {
        let target = &other.record.note;
        // A person may see that a note is outdated where the words show only a likeness.
        let may_replace = prospect.note.repository.is_none() || target.repository.is_some();
        if target.status == Status::Active && may_replace {
            choices.push(ReviewChoice::with_target(ReviewAction::Replace, &target.path));
        }
        if check_mergeable((&prospect.note, &prospect.body), (target, &other.body)).is_ok() {
            choices.push(ReviewChoice::with_target(ReviewAction::Merge, &target.path));
        }
    }
    choices
}
