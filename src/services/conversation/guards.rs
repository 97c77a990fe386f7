//! The answer before a tool runs: nothing, or a refusal by the guards that the person confirmed.
//!
//! Invariant: a call is never allowed from here, so the host's own permissions stand, and whatever
//! goes wrong lets it go ahead.

use super::{
    Fate, HookReply, Turn,
    record::{Conversation, Logged},
};
use crate::{
    base::error::Result,
    domain::{
        note::{NoteId, Parsed},
        trigger::{Action, Guard},
    },
    services::recall,
    storage::{
        store::{QueryResult, Store, View},
        usage::Use,
    },
};

/// The most bytes of notes in a refusal. It does not depend on `context_budget`, which would
/// otherwise be able to leave a refusal without its reason.
const MOST_BYTES: usize = 6000;
const OPENING: &str = "mam stopped this call before it ran, for a rule that the user confirmed.\n";
const OPENING_FOR_REPOSITORY: &str =
    "mam stopped this call before it ran, for a rule of this repository, which the user trusts.\n";
const AFTER_ONCE: &str =
    "\nThis guard stops a call only once. If the call is still right, you may make it again.\n";

/// Stops a tool call that a guard in force covers.
pub fn answer(store: &Store, turn: &Turn, action: &Action) -> Result<HookReply> {
    if action.is_empty() {
        return Ok(HookReply::default());
    }
    store.read_as_last_refreshed(|view| {
        let guards = guards_against(view, action)?;
        if guards.is_empty() {
            return Ok(HookReply::default());
        }
        let lock = Conversation::lock(store, turn.subagent).ok().flatten();
        let conversation = Conversation::load(store, turn.subagent);
        // Unless that is on record first, a `once` would stop the second try as well.
        let may_stop_once = |conversation: &mut Conversation, id: &NoteId| {
            lock.is_some() && conversation.record_first_stop(id)
        };
        let mut reply = refuse(view, conversation, &guards, may_stop_once);
        reply.conversation = reply.conversation.filter(|_| lock.is_some());
        Ok(HookReply { _lock: lock, ..reply })
    })
}

/// Returns the refusal that a new conversation would get, if any, and records nothing.
pub(super) fn first_refusal(view: &View, action: &Action) -> QueryResult<Option<HookReply>> {
    let reply = refuse(view, Conversation::default(), &guards_against(view, action)?, |_, _| true);
    Ok(reply.is_refusal.then_some(reply))
}

/// Returns the notes whose guards are in force and cover `action`, the strictest first.
fn guards_against(view: &View, action: &Action) -> QueryResult<Vec<Parsed>> {
    let mut guards = Vec::new();
    for matched in recall::matched_guards(view, action)? {
        if let Some(parsed) = recall::read_again(view, &matched)
            && parsed.note.triggers.stops(action)
            && view.store.lifted_until(&parsed.note).is_none()
        {
            guards.push(parsed);
        }
    }
    guards.sort_by_key(|parsed| parsed.note.triggers.guard != Guard::Always);
    Ok(guards)
}

/// Writes the refusal for these guards. There is none if each is a `once` that may not stop this
/// call.
fn refuse(
    view: &View,
    mut conversation: Conversation,
    guards: &[Parsed],
    may_stop_once: impl Fn(&mut Conversation, &NoteId) -> bool,
) -> HookReply {
    let mut stopping = Vec::new();
    let mut bytes = 0;
    for parsed in guards {
        let is_once = parsed.note.triggers.guard == Guard::Once;
        let (entry, sections) = recall::action_entry(view, parsed, MOST_BYTES);
        if !stopping.is_empty() && bytes + entry.len() > MOST_BYTES {
            continue;
        }
        if is_once && !may_stop_once(&mut conversation, &parsed.note.id) {
            continue;
        }
        bytes += entry.len();
        stopping.push((parsed, entry, sections));
    }
    let Some((strictest, ..)) = stopping.first() else { return HookReply::default() };
    let closing = match strictest.note.triggers.guard {
        Guard::Always => format!(
            "\nThis guard stops every such call, and only the user can lift it (`mam lift {}`). Do \
             not work around it: do something else, or ask them.\n",
            strictest.note.short_id()
        ),
        _ => AFTER_ONCE.to_owned(),
    };
    let is_from_repository = strictest.note.repository.is_some();
    let mut reason = if is_from_repository { OPENING_FOR_REPOSITORY } else { OPENING }.to_owned();
    let mut notes = Vec::new();
    let mut used = Use::default();
    for (parsed, entry, sections) in stopping {
        reason += &entry;
        conversation.record_given_from_file(parsed, sections);
        used.stopped.push(parsed.note.id.to_string());
        notes.push((parsed.note.id.clone(), Fate::Stopped));
    }
    reason += &closing;
    conversation.log_hook(Logged::of_action(view.store, &conversation, reason.len(), notes));
    used.ids = used.stopped.clone();
    HookReply {
        context: reason,
        is_refusal: true,
        conversation: Some(conversation),
        used,
        ..HookReply::default()
    }
}
