//! The answer to one prompt: what is new since the last one, and the few notes that bear on it.

use super::{
    Fate, Turn,
    news::{self, PromptItem},
    protocol,
    record::{Conversation, Logged},
    repeats,
};
use crate::{
    domain::{
        note::NoteId,
        prompt::{Request, looks_like_teaching, requests_in},
    },
    services::recall::{self, Judged, Question, Relevance},
    storage::store::{QueryResult, View},
};

/// How many of the best notes are judged. The gate lets fewer through, and the rest are for `mam
/// why`.
pub const JUDGED: usize = 5;
/// A prompt's block is smaller than the brief: it stays in the conversation from then on.
const MOST_BYTES: usize = 6000;

/// The block for a prompt, and how it came about.
pub struct PromptAnswer {
    pub text: String,
    /// The conversation once it has the block.
    pub conversation: Conversation,
    /// The best notes for the prompt, and what became of each.
    pub judged: Vec<(Judged, Fate)>,
    /// The note that the prompt teaches once more.
    pub repeated: Option<NoteId>,
}

/// Writes the block for a prompt within `budget` bytes. `typed` is what the person wrote in it, and
/// `depth` is how many notes are judged.
pub fn answer(
    view: &View,
    question: &Question,
    typed: &str,
    turn: &Turn,
    mut conversation: Conversation,
    budget: usize,
    depth: usize,
) -> QueryResult<PromptAnswer> {
    conversation.prompts += 1;
    let mut items = Vec::new();
    let requests = requests_in(typed);
    for line in requests.iter().map(|request| protocol::line_for(*request)) {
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

    let ranked = recall::judge(view, &recall::memories_for_prompt(view)?, question, depth)?;
    let mut repeated = None;
    // A subagent's prompt is another agent's.
    let asks_to_remember = requests == [Request::Remember];
    if turn.subagent.is_none()
        && (asks_to_remember || (requests.is_empty() && looks_like_teaching(typed)))
    {
        match repeats::find(view, question, &ranked)? {
            Some((item, id)) => {
                items.push(item);
                repeated = Some(id);
            }
            None if asks_to_remember => {}
            None => items.push(PromptItem::line(repeats::NUDGE.to_owned())),
        }
    }

    // A note that is to be told counts as over the budget until `fit` has found room for it.
    let mut judged = Vec::new();
    for note in ranked {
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
    conversation.log_hook(Logged {
        time: view.store.clock.now().date_time(),
        prompt: Some(conversation.prompts),
        bytes: text.len(),
        notes: logged,
        degraded: question.degraded(),
        ..Logged::default()
    });
    Ok(PromptAnswer { text, conversation, judged, repeated })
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
