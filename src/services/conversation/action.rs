//! The answer after a tool has run: the few notes that its files, its command or its output bring.

use super::{
    Fate, HookReply, Turn,
    record::{Conversation, Logged},
};
use crate::{
    base::error::Result,
    domain::{
        note::Parsed,
        trigger::{Action, Cause},
    },
    services::recall::{self, Matched},
    storage::{
        store::{Store, View},
        usage::Use,
    },
};

/// The most notes that one action is given. Those that the conversation has had take no place.
pub const MOST_NOTES: usize = 3;
const MOST_BYTES: usize = 6000;
const FAILURE_LINE: &str = "This error has been met before.\n";

/// Gives the notes that a finished tool call brings and that the conversation does not have, after
/// a `line` if there is room for that.
pub fn answer(store: &Store, turn: &Turn, action: &Action, line: &str) -> Result<HookReply> {
    let budget = recall::hook_budget(store).min(MOST_BYTES);
    if line.is_empty() || recall::TITLE.len() + line.len() > budget {
        return notes_within(store, turn, action, budget);
    }
    let mut reply = notes_within(store, turn, action, budget - line.len())?;
    let notes = reply.context.strip_prefix(recall::TITLE).unwrap_or_default();
    reply.context = format!("{}{line}{notes}", recall::TITLE);
    Ok(reply)
}

fn notes_within(store: &Store, turn: &Turn, action: &Action, budget: usize) -> Result<HookReply> {
    if action.is_empty() {
        return Ok(HookReply::default());
    }
    store.read_as_last_refreshed(|view| {
        let matched = recall::matched_notes(view, action, recall::confirmed)?;
        if matched.is_empty() {
            return Ok(HookReply::default());
        }
        // With no record of what was given, the same notes would come at every call.
        let Ok(lock) = Conversation::lock(store, turn.subagent) else {
            return Ok(HookReply::default());
        };
        Ok(HookReply { _lock: lock, ..give(view, turn, action, &matched, budget) })
    })
}

/// Renders the first of the matched notes that are new and fit the budget.
fn give(
    view: &View,
    turn: &Turn,
    action: &Action,
    matched: &[Matched],
    budget: usize,
) -> HookReply {
    let mut conversation = Conversation::load(view.store, turn.subagent);
    let room = budget.saturating_sub(recall::TITLE.len() + FAILURE_LINE.len());
    let mut entries = String::new();
    let mut notes = Vec::new();
    let mut used = Use::default();
    for matched in matched {
        if notes.len() == MOST_NOTES {
            break;
        }
        let Some((parsed, cause)) = still_matching(view, matched, action) else { continue };
        let (entry, sections) = recall::action_entry(view, &parsed, room);
        // A note that finds no room comes with the next action that matches it.
        if conversation.has_had(&parsed, &sections, turn.habits)
            || entries.len() + entry.len() > room
        {
            continue;
        }
        entries += &entry;
        conversation.record_given_from_file(&parsed, sections);
        if cause.answers_failure() {
            used.answered.push(parsed.note.id.to_string());
        }
        used.at_action.push(parsed.note.id.to_string());
        notes.push((parsed.note.id, Fate::Given));
    }
    if entries.is_empty() {
        return HookReply::default();
    }
    let lead = if used.answered.is_empty() { "" } else { FAILURE_LINE };
    let context = format!("{}{lead}{entries}", recall::TITLE);
    conversation.log_hook(Logged::of_action(view.store, &conversation, context.len(), notes));
    used.ids = used.at_action.clone();
    HookReply { context, conversation: Some(conversation), used, ..HookReply::default() }
}

/// The note as its file is now, if the action still brings it.
fn still_matching(view: &View, matched: &Matched, action: &Action) -> Option<(Parsed, Cause)> {
    let parsed = recall::read_again(view, matched)?;
    if view.is_withheld(matched.key, &parsed.note).ok()? {
        return None;
    }
    let cause = match matched.cause {
        Cause::Lesson => Cause::Lesson,
        _ => recall::cause_for(&parsed.note, action)?,
    };
    Some((parsed, cause))
}
