//! What a person is asked to decide: the queue with its cards, merges, and conflicts.
//!
//! Invariant: a door only draws a card. Its warnings and its choices are worked out here, and a
//! decision is checked against them under the write lock.

mod card;
mod caution;
mod check;
mod choices;
mod conflicts;
mod decide;
mod merge;
mod preview;
mod queue;
mod resolve;
mod warnings;

pub use self::{
    card::{QueueItem, Replaced},
    check::{Checked, Concerned, check},
    choices::{ReviewAction, ReviewChoice},
    conflicts::{Conflict, ConflictKind},
    queue::{Queue, Waiting},
    warnings::{Warning, WarningKind},
};
pub(crate) use self::{
    caution::{caution, is_guarding},
    conflicts::conflicts,
    decide::{ShownNote, decide, forget_as_shown},
    merge::{merge, take_labels, take_standing},
    preview::as_confirmed,
    queue::{all_waiting, queue, queue_item, waiting_candidates},
    resolve::resolve,
};
