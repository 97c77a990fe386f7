//! Draws a whole note as messages, with buttons for the decisions on its card.

use super::message::ChatMessage;
use crate::{
    base::text::{first_chars, short_hash},
    domain::note::Note,
    memory::{QueueItem, Reading, ReviewAction, ReviewChoice, Verdict, Warning, WarningKind},
};

/// The most messages that a note is split into. A longer one is for a larger screen.
const MOST_MESSAGES: usize = 4;

/// Draws a note under an `introduction`. `item` is its card, if it waits for review.
pub fn draw(
    introduction: &str,
    reading: &Reading,
    warnings: &[Warning],
    item: Option<&QueueItem>,
) -> Vec<ChatMessage> {
    let note = &reading.note;
    let text = format!("{}\n\n{}", facts(note, warnings, item), reading.body);
    let mut first = ChatMessage::plain(introduction);
    push_heading(&mut first, note);
    let mut rest = first.push(None, text.trim_end());
    let mut messages = vec![first];
    while !rest.is_empty() && messages.len() < MOST_MESSAGES {
        let mut next = ChatMessage::default();
        rest = next.push(None, rest.trim_start());
        messages.push(next);
    }
    let is_whole = rest.is_empty();
    if !is_whole {
        let advice = "The rest is too long for a chat. Read it with `mam show`.";
        messages.push(ChatMessage::plain(advice));
    }
    if let Some(item) = item
        && let Some(last) = messages.last_mut()
    {
        last.buttons = buttons(note, item, is_whole);
    }
    messages
}

/// Adds a note's title, status, type, scope and id to a message.
pub fn push_heading(message: &mut ChatMessage, note: &Note) {
    let scope = match note.scope_name() {
        Some(name) => format!("{} {}", note.scope, first_chars(name, 80)),
        None => note.scope.to_string(),
    };
    message.push(Some("b"), first_chars(&note.title, 300));
    message.push(None, &format!("\n{} {}, {scope}, ", note.status, note.note_type));
    message.push(Some("code"), first_chars(note.short_id(), 100));
}

/// Returns a short name for one version of one file. A button carries it, so that it cannot confirm
/// text that was never shown.
pub fn version_mark(note: &Note) -> String {
    short_hash(format!("{}\0{}", note.path, note.revision).as_bytes(), 32)
}

/// Writes the lines between a note's heading and its text, each after a line break.
fn facts(note: &Note, warnings: &[Warning], item: Option<&QueueItem>) -> String {
    let mut lines = note.triggers_to_review().review_lines();
    for (name, values) in [
        ("Replaces", &note.supersedes),
        ("Retires", &note.retires),
        ("Tags", &note.tags),
        ("Cues", &note.cues),
    ] {
        if !values.is_empty() {
            lines.push(format!("{name}: {}", values.join(", ")));
        }
    }
    if note.pinned {
        lines.push("Pinned".to_owned());
    }
    for other in item.iter().flat_map(|item| &item.similar) {
        if other.relation != Verdict::New {
            lines.push(format!("Possible {}: {}", other.relation, other.note.title));
        }
    }
    for warning in warnings {
        // A contradiction has its line among the similar notes.
        if warning.kind != WarningKind::Contradiction {
            lines.push(format!("Take care: {}", warning.text));
        }
    }
    lines.iter().map(|line| format!("\n{line}")).collect()
}

/// Returns the label and the data of each button. The bot decides only on candidates, and offers to
/// confirm one only if all of it was shown.
fn buttons(note: &Note, item: &QueueItem, is_whole: bool) -> Vec<(&'static str, String)> {
    let allows = |action| item.actions.contains(&ReviewChoice::new(action));
    let mark = version_mark(note);
    let mut buttons = Vec::new();
    if is_whole && allows(ReviewAction::Confirm) {
        buttons.push(("Confirm", format!("{}:{mark}", ReviewAction::Confirm)));
    }
    if allows(ReviewAction::Reject) {
        buttons.push(("Reject", format!("{}:{mark}", ReviewAction::Reject)));
        buttons.push(("Skip", format!("skip:{mark}")));
    }
    buttons
}
