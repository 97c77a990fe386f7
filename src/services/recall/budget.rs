//! How many bytes a block may have, and how the start of a conversation divides them.

use super::{Search, block::PROTOCOL};
use crate::{
    base::{
        error::{Error, Result},
        limits,
    },
    storage::store::Store,
};

/// Below every host's cap on a hook's output, the least of which is 10,000 bytes.
const MOST_BYTES: usize = 9_500;
const SHORT_PROTOCOL: &str = "Run `mam protocol` to learn how to use this memory.\n";

/// What a conversation is given before its brief.
pub struct Opening {
    /// The instructions, in the longest form that takes less than half of the budget.
    pub protocol: String,
    /// How many bytes are left for the brief.
    pub room: usize,
}

impl Opening {
    pub fn within(budget: usize) -> Self {
        for text in [PROTOCOL, SHORT_PROTOCOL] {
            if text.len() * 2 + 100 <= budget {
                let protocol = format!("{text}\n");
                return Self { room: budget - protocol.len(), protocol };
            }
        }
        Self { protocol: String::new(), room: budget }
    }
}

/// The most bytes in a hook's reply.
pub fn hook_budget(store: &Store) -> usize {
    store.settings.context_budget.min(MOST_BYTES)
}

/// How many bytes the start of a conversation has for the brief.
pub fn brief_budget(store: &Store) -> usize {
    Opening::within(hook_budget(store)).room
}

/// The budget that a search asks for, or else the setting. One outside the limits is refused.
pub fn checked_budget(store: &Store, search: &Search) -> Result<usize> {
    let budget = search.budget.unwrap_or(store.settings.context_budget);
    if !limits::BUDGET_BYTES.contains(&budget) {
        let (least, most) = limits::BUDGET_BYTES.into_inner();
        return Err(Error::invalid(format!("the budget must be between {least} and {most} bytes"))
            .with_hint("leave it out to use `context_budget`"));
    }
    Ok(budget)
}
