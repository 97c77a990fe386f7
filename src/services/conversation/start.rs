//! The answer to the start of a conversation: the protocol, the brief, and news for the person.

use std::cell::Cell;

use super::{
    Fate, HookReply, Start, Turn, housekeeping, news,
    notices::{self, InvalidText},
    record::{Conversation, Logged},
};
use crate::{
    base::error::Result,
    services::recall::{self, Opening, TriggeredNotes},
    storage::store::Store,
};

/// A smaller budget has no room for a message that the agent is to pass on.
const LEAST_BUDGET_FOR_MESSAGES: usize = 1000;

/// Gives the protocol and the brief within `budget` bytes, and forgets what was given before.
pub fn answer(
    store: &Store,
    turn: &Turn,
    mut conversation: Conversation,
    kind: Start,
    budget: usize,
) -> Result<HookReply> {
    conversation.start_over(kind == Start::Resumed);
    conversation.save();
    housekeeping::before_brief(store)?;

    let Opening { protocol, room } = Opening::within(budget);
    let is_relayed = !turn.habits.shows_messages && budget >= LEAST_BUDGET_FOR_MESSAGES;
    let can_tell = turn.habits.shows_messages || is_relayed;
    let may_tell = can_tell && kind != Start::Compacted && turn.subagent.is_none();
    let triggered = if turn.habits.lacks_tool_hooks {
        TriggeredNotes::InPlace
    } else {
        TriggeredNotes::LeftOut
    };
    let untrusted = if may_tell { store.untrusted_folder() } else { None };
    let untrusted = untrusted.map(|(team, count)| (team, notices::untrusted_message(count)));
    let has_source_changes = Cell::new(false);
    let has_idle_guards = Cell::new(false);
    let (brief, mut conversation, invalid_text, has_unfiled) =
        store.read_quickly(usize::MAX, |view| {
            let invalid_text = if may_tell { InvalidText::not_yet_named(view)? } else { None };
            has_idle_guards
                .set(may_tell && turn.habits.needs_tool_hooks && notices::has_guards(view)?);
            let mut for_messages = 0;
            if is_relayed && has_idle_guards.get() {
                for_messages += relayed(notices::IDLE_GUARDS).len();
            }
            if is_relayed {
                for_messages += relayed(&notices::waiting_message(usize::MAX)).len();
                for_messages +=
                    invalid_text.as_ref().map_or(0, |notes| relayed(&notes.message).len());
            }
            if is_relayed && let Some((_, message)) = &untrusted {
                for_messages += relayed(message).len();
            }
            let mut reminder = String::new();
            if kind == Start::Compacted
                && turn.subagent.is_none()
                && budget >= LEAST_BUDGET_FOR_MESSAGES
            {
                reminder = news::summary_after_compaction(view)?;
            }
            let room = room.saturating_sub(for_messages + reminder.len());
            let mut brief = recall::hook_brief(view, room, triggered)?;
            brief.text += &reminder;
            let mut conversation = conversation.clone();
            conversation
                .record_standing(&view.snapshot.standing_ids(&recall::memories_for_brief(view)?)?);
            for (record, sections) in &brief.given {
                conversation.record_given(view, record, sections.clone())?;
            }
            has_source_changes.set(view.source_changes()?.needs_writing());
            Ok((brief, conversation, invalid_text, view.snapshot.has_unfiled()?))
        })?;
    conversation.is_owed_the_brief = false;
    let given = brief.given.iter().map(|(record, _)| (record.note.id.clone(), Fate::Given));
    conversation.log_hook(Logged {
        time: store.clock.now().date_time(),
        bytes: protocol.len() + brief.text.len(),
        notes: given.collect(),
        left_out: brief.left_out,
        ..Logged::default()
    });

    let mut messages = Vec::new();
    if may_tell && brief.waiting > 0 && notices::claim_todays_reminder(store) {
        messages.push(notices::waiting_message(brief.waiting));
    }
    if has_idle_guards.get() && notices::claim_todays_guard_warning(store) {
        messages.push(notices::IDLE_GUARDS.to_owned());
    }
    if let Some(notes) = invalid_text
        && notes.record_as_named(store)
    {
        messages.push(notes.message);
    }
    if let Some((team, message)) = untrusted
        && team.claim_notice()
    {
        messages.push(message);
    }
    let mut reply = HookReply {
        context: protocol + &brief.text,
        conversation: Some(conversation),
        has_source_changes: has_source_changes.get(),
        needs_housekeeping: has_unfiled
            || store.vault.has_pending_change()
            || !store.vault.receipts().is_empty(),
        ..HookReply::default()
    };
    if is_relayed {
        for message in &messages {
            reply.context += &relayed(message);
        }
    } else if !messages.is_empty() {
        reply.message = Some(messages.join("\n"));
    }
    Ok(reply)
}

/// A message for the person in a host that cannot show one, so that the agent must say it.
fn relayed(message: &str) -> String {
    format!("\nTell the user once: {message}\n")
}
