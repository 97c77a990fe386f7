//! The answer to one prompt: what is new since the last one, and the few notes that bear on it.

use super::{
    Fate, Turn,
    news::{self, PromptItem},
    protocol,
    record::{Conversation, Logged},
};
use crate::{
    domain::note::NoteId,
    services::recall::{self, Judged, Question, Relevance},
    storage::store::{QueryResult, View},
};

/// How many of the best notes are judged. The gate lets fewer through, and the rest are for `mam
/// why`.
pub const JUDGED: usize = 5;
/// A prompt's block is smaller than the brief: it stays in the conversation from then on.
const MOST_BYTES: usize = 6000;
/// How much of a long prompt's start and end is searched for.
const HEAD_BYTES: usize = 4000;
const TAIL_BYTES: usize = 2000;

/// The block for a prompt, and how it came about.
pub struct PromptAnswer {
    pub text: String,
    /// The conversation once it has the block.
    pub conversation: Conversation,
    /// The best notes for the prompt, and what became of each.
    pub judged: Vec<(Judged, Fate)>,
}

/// Writes the block for a prompt within `budget` bytes. `depth` is how many notes are judged.
pub fn answer(
    view: &View,
    question: &Question,
    turn: &Turn,
    mut conversation: Conversation,
    budget: usize,
    depth: usize,
) -> QueryResult<PromptAnswer> {
    conversation.prompts += 1;
    let mut items = Vec::new();
    for line in protocol::lines_for(&question.text) {
        items.push(PromptItem::line(format!("{line} Use `mam` for this, not your own memory.")));
    }
    if conversation.is_recorded() {
        items.extend(news::corrections(view, &mut conversation)?);
        items.extend(news::new_pins_and_preferences(view, &mut conversation)?);
        let reminder = news::summary_reminder(view, &mut conversation)?;
        if turn.subagent.is_none() {
            items.extend(reminder);
        }
    }

    // A note that is to be told counts as over the budget until `fit` has found room for it.
    let mut judged = Vec::new();
    for note in recall::judge(view, question, depth)? {
        let id = &note.found.record.note.id;
        let has_had = conversation.has_section(id, note.found.section, turn.habits);
        let has_heard_of = conversation.pointed.contains(id) || conversation.given.contains_key(id);
        let fate = match note.relevance {
            Relevance::Slight => Fate::BelowGate,
            _ if has_had => Fate::AlreadyGiven,
            Relevance::Doubtful if has_heard_of => Fate::AlreadyGiven,
            Relevance::Doubtful => {
                let line = recall::hook_pointer(view, &note.found)?;
                items.push(PromptItem { names: Some(id.clone()), ..PromptItem::line(line) });
                Fate::OverBudget
            }
            Relevance::Sure => {
                items.push(PromptItem::note(note.found.clone()));
                Fate::OverBudget
            }
        };
        judged.push((note, fate));
    }

    let (text, mut logged) = fit(view, items, &mut conversation, budget.min(MOST_BYTES))?;
    for (place, (note, fate)) in judged.iter_mut().enumerate() {
        let id = &note.found.record.note.id;
        if let Some((_, told)) = logged.iter().find(|(other, _)| other == id) {
            *fate = *told;
        } else if *fate != Fate::BelowGate || place == 0 {
            logged.push((id.clone(), *fate));
        }
    }
    conversation.record(Logged {
        time: view.store.clock.now().date_time(),
        prompt: Some(conversation.prompts),
        bytes: text.len(),
        notes: logged,
        degraded: question.degraded(),
        ..Logged::default()
    });
    Ok(PromptAnswer { text, conversation, judged })
}

/// Writes the items that fit in the budget, and returns the block and the notes in it. What does not
/// fit is not recorded, so a correction that is left over comes with the next prompt.
fn fit(
    view: &View,
    items: Vec<PromptItem>,
    conversation: &mut Conversation,
    budget: usize,
) -> QueryResult<(String, Vec<(NoteId, Fate)>)> {
    let mut lines = String::new();
    let mut notes = String::new();
    let mut keys_in_block = Vec::new();
    let mut fates = Vec::new();
    for item in items {
        if item.names.as_ref().is_some_and(|id| conversation.given.contains_key(id)) {
            continue;
        }
        let line = item.line.map(|line| line + "\n").unwrap_or_default();
        let mut size = line.len();
        let mut entry = None;
        if let Some(found) = item.found
            && !keys_in_block.contains(&found.record.key)
        {
            let (text, sections) = recall::hook_entry(view, &found, budget)?;
            size += text.len();
            entry = Some((found.record, text, sections));
        }
        if recall::TITLE.len() + lines.len() + notes.len() + size > budget {
            continue;
        }

        lines += &line;
        if let Some(id) = item.names {
            conversation.pointed.insert(id.clone());
            fates.push((id, Fate::Pointer));
        }
        if let Some(id) = item.withdraws {
            conversation.given.remove(&id);
        }
        if let Some((record, text, sections)) = entry {
            notes += &text;
            keys_in_block.push(record.key);
            fates.push((record.note.id.clone(), Fate::Given));
            conversation.record_given(view, &record, sections)?;
        }
    }
    if lines.is_empty() && notes.is_empty() {
        return Ok((String::new(), fates));
    }
    Ok((format!("{}{lines}{notes}", recall::TITLE), fates))
}

/// The prompt without the hook context that Gemini CLI puts before it, and without a long middle.
pub fn searchable_part(prompt: &str) -> String {
    // Claude Code passes on the result of a background task as if it were a prompt.
    if prompt.starts_with("<task-notification>") {
        return String::new();
    }
    let mut typed = prompt;
    if let Some(rest) = prompt.trim_start().strip_prefix("<hook_context>")
        && let Some((_, after)) = rest.rsplit_once("</hook_context>")
    {
        typed = after;
    }
    let head_end = typed.floor_char_boundary(HEAD_BYTES);
    let tail_start = typed.ceil_char_boundary(typed.len().saturating_sub(TAIL_BYTES));
    if tail_start <= head_end {
        return typed.to_owned();
    }
    format!("{}\n{}", &typed[..head_end], &typed[tail_start..])
}
