//! What a person is asked to decide: the queue with its cards, merges, and conflicts.

mod conflicts;
mod merge;
mod queue;
mod resolve;

pub(crate) use self::{
    conflicts::conflicts,
    merge::{merge, take_labels, take_standing},
    queue::{as_confirmed, queue, queue_item},
    resolve::resolve,
};
pub use self::{
    conflicts::{Conflict, ConflictKind},
    queue::{Queue, QueueItem, Replaced, Waiting},
};
