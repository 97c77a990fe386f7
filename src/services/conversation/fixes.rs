//! Notices a command that passes after it has failed several times, whose fix may be worth keeping.
//!
//! Invariant: only a hash of the command and a count are stored.

use super::{Turn, record::Conversation};
use crate::{services::recall::Attempt, storage::store::Store};

/// After so many failures in a row, a pass was hard-won.
const HARD_WON: usize = 3;
const LINE: &str = "- This command passes after failing several times. If the cause would surprise \
    the next agent, run `mam propose --type learning --text 'the cause and the fix' --error 'words \
    of the error' --command 'first words of the command'`, say so in one line, and carry on.\n";

/// Counts an attempt, and returns the line for the agent if it is the first hard-won pass of its
/// command. With no record of the conversation, nothing is counted.
pub fn after(store: &Store, turn: &Turn, attempt: &Attempt) -> Option<&'static str> {
    // Most commands pass at once, and need neither the lock nor a write.
    if !attempt.has_failed && !Conversation::load(store, turn.subagent).has_failed(&attempt.task) {
        return None;
    }
    let _lock = Conversation::lock(store, turn.subagent).ok()??;
    let mut conversation = Conversation::load(store, turn.subagent);
    let failures = conversation.failures_of(&attempt.task)?;
    let is_hard_won = !attempt.has_failed && failures.in_a_row >= HARD_WON && !failures.was_told;
    failures.in_a_row = if attempt.has_failed { failures.in_a_row + 1 } else { 0 };
    failures.was_told |= is_hard_won;
    if conversation.save() && is_hard_won { Some(LINE) } else { None }
}
