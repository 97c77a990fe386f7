//! The answer to one prompt: corrections, new preferences and pins, and the few notes that bear on
//! it.

use super::{
    Fate, Turn, protocol,
    record::{Conversation, LONG_AGO, Logged, content_hashes},
};
use crate::{
    base::text::counted,
    domain::{
        note::{NoteType, Status, short_id},
        scope::Reach,
    },
    services::recall::{self, Found, Judged, Question, Relevance},
    storage::{
        index::{Record, Selection},
        store::{QueryResult, View},
    },
};

/// How many of the best notes are judged. The gate lets fewer through, and the rest are for `mam
/// why`.
pub const JUDGED: usize = 5;
/// The most new preferences and pins that a prompt is given.
const MOST_NEW: usize = 5;
/// A prompt's block is smaller than the brief: it stays in the conversation from then on.
const MOST_BYTES: usize = 6000;
/// How much of a long prompt's start and end is searched for.
const HEAD_BYTES: usize = 4000;
const TAIL_BYTES: usize = 2000;

/// Something to tell: a line, a note, or a line about a note.
struct Item {
    line: Option<String>,
    found: Option<Found>,
    /// The id of a note that the conversation no longer has, once it is told.
    withdraws: Option<String>,
    /// The id of the note that the line only names.
    names: Option<String>,
}

pub struct Answer {
    pub text: String,
    pub conversation: Conversation,
    /// The best notes for the prompt, and what became of each.
    pub judged: Vec<(Judged, Fate)>,
}

impl Item {
    fn note(found: Found) -> Self {
        Self { line: None, found: Some(found), withdraws: None, names: None }
    }

    fn line(line: String) -> Self {
        Self { line: Some(line), found: None, withdraws: None, names: None }
    }
}

/// `depth` is how many notes are judged.
pub fn answer(
    view: &View,
    question: &Question,
    turn: &Turn,
    mut conversation: Conversation,
    budget: usize,
    depth: usize,
) -> QueryResult<Answer> {
    conversation.prompts += 1;
    let mut items: Vec<Item> = protocol::lines_for(&question.text)
        .into_iter()
        .map(|line| Item::line(format!("{line} Use `mam` for this, not your own memory.")))
        .collect();
    if conversation.is_recorded() {
        items.extend(corrections(view, &mut conversation)?);
        items.extend(new_standing(view, &mut conversation)?);
        items
            .extend(summary_reminder(view, &mut conversation)?.filter(|_| turn.subagent.is_none()));
    }
    let has_had =
        |found: &Found| conversation.has_section(&found.record.note.id, found.section, turn.habits);
    let mut judged = Vec::new();
    for note in recall::judge(view, question, depth)? {
        let id = &note.found.record.note.id;
        let fate = match note.relevance {
            Relevance::Slight => Fate::BelowGate,
            _ if has_had(&note.found) => Fate::AlreadyGiven,
            Relevance::Doubtful
                if conversation.pointed.contains(id) || conversation.given.contains_key(id) =>
            {
                Fate::AlreadyGiven
            }
            Relevance::Doubtful => {
                items.push(Item {
                    names: Some(id.clone()),
                    ..Item::line(recall::hook_pointer(view, &note.found)?)
                });
                Fate::OverBudget
            }
            Relevance::Sure => {
                items.push(Item::note(note.found.clone()));
                Fate::OverBudget
            }
        };
        judged.push((note, fate));
    }
    let (text, mut fates) = fit(view, items, &mut conversation, budget.min(MOST_BYTES))?;
    for (place, (note, fate)) in judged.iter_mut().enumerate() {
        let id = &note.found.record.note.id;
        match fates.iter().find(|(told, _)| told == id) {
            Some((_, told)) => *fate = *told,
            None if *fate != Fate::BelowGate || place == 0 => fates.push((id.clone(), *fate)),
            None => {}
        }
    }
    let (time, prompt) = (view.store.clock.now().date_time(), Some(conversation.prompts));
    conversation.record(Logged {
        time,
        prompt,
        is_action: false,
        bytes: text.len(),
        notes: fates,
        left_out: 0,
        degraded: question.degraded(),
    });
    Ok(Answer { text, conversation, judged })
}

/// The block, and the notes in it.
fn fit(
    view: &View,
    items: Vec<Item>,
    conversation: &mut Conversation,
    budget: usize,
) -> QueryResult<(String, Vec<(String, Fate)>)> {
    // What does not fit is not recorded, so a correction that is left over comes with the next
    // prompt.
    let mut fates = Vec::new();
    let (mut lines, mut notes, mut keys) = (String::new(), String::new(), Vec::new());
    for item in items {
        if item.names.as_ref().is_some_and(|id| conversation.given.contains_key(id)) {
            continue;
        }
        let found = item.found.filter(|found| !keys.contains(&found.record.key));
        let entry =
            found.as_ref().map(|found| recall::hook_entry(view, found, budget)).transpose()?;
        let line = item.line.map(|line| line + "\n").unwrap_or_default();
        let size = line.len() + entry.as_ref().map_or(0, |(text, _)| text.len());
        if recall::TITLE.len() + lines.len() + notes.len() + size > budget {
            continue;
        }
        lines += &line;
        if let Some(id) = item.names {
            conversation.pointed.insert(id.clone());
            fates.push((id, Fate::Pointer));
        }
        item.withdraws.map(|id| conversation.given.remove(&id));
        if let Some((found, (text, sections))) = found.zip(entry) {
            notes += &text;
            keys.push(found.record.key);
            fates.push((found.record.note.id.clone(), Fate::Given));
            conversation.note_given(view, &found.record, sections)?;
        }
    }
    let text = if lines.is_empty() && notes.is_empty() {
        String::new()
    } else {
        format!("{}{lines}{notes}", recall::TITLE)
    };
    Ok((text, fates))
}

/// The prompt without the hook context that Gemini CLI puts before it, and without a long middle.
pub fn essence(prompt: &str) -> String {
    // Claude Code passes on the result of a background task as if it were a prompt.
    if prompt.starts_with("<task-notification>") {
        return String::new();
    }
    let own = prompt
        .trim_start()
        .strip_prefix("<hook_context>")
        .and_then(|rest| rest.rsplit_once("</hook_context>"))
        .map_or(prompt, |(_, own)| own);
    let head = own.floor_char_boundary(HEAD_BYTES);
    match own.ceil_char_boundary(own.len().saturating_sub(TAIL_BYTES)) {
        tail if tail > head => format!("{}\n{}", &own[..head], &own[tail..]),
        _ => own.to_owned(),
    }
}

/// The notes with this id that are still memory for this caller.
fn in_force(view: &View, id: &str) -> QueryResult<Vec<Record>> {
    let mut records = view.snapshot.with_id(id)?;
    records.retain(|record| recall::is_in_force(view, &record.note));
    Ok(records)
}

fn corrections(view: &View, conversation: &mut Conversation) -> QueryResult<Vec<Item>> {
    let mut items = Vec::new();
    for (id, given) in &mut conversation.given {
        let records = in_force(view, id)?;
        if records.iter().any(|record| record.note.revision == given.revision) {
            continue;
        }
        let (line, record) = match records.into_iter().next() {
            Some(record) if content_hashes(view, &record)? == given.content => {
                given.revision = record.note.revision;
                continue;
            }
            Some(record) => ("was edited; use the version below".to_owned(), Some(record)),
            None => match successor(view, id)? {
                // A conversation's own later summary is no news to it.
                Some(newer) if newer.note.note_type == NoteType::Session => continue,
                Some(newer) => (
                    format!("no longer holds; it is superseded by {}", newer.note.short_id()),
                    Some(newer),
                ),
                None => (
                    "no longer holds; it was forgotten, has expired or was moved away, so \
                     disregard it"
                        .to_owned(),
                    None,
                ),
            },
        };
        let line = Some(format!("- Correction: note {}, given earlier, {line}.", short_id(id)));
        let mut found = record.map(Found::unranked);
        if let Some(found) = found.as_mut().filter(|found| found.record.note.id == *id) {
            // Of a long note, a changed section that the conversation had, else the first changed
            // one.
            let now = content_hashes(view, &found.record)?;
            let changed: Vec<i64> = (0..)
                .zip(&now[1..])
                .filter(|(_, hash)| !given.content.contains(hash))
                .map(|(section, _)| section)
                .collect();
            found.section = changed
                .iter()
                .find(|section| given.sections.contains(section))
                .or(changed.first())
                .copied()
                .unwrap_or(0);
        }
        items.push(Item { line, found, withdraws: Some(id.clone()), names: None });
    }
    Ok(items)
}

/// The note in force that has taken the place of the one with this id, through however many
/// versions.
fn successor(view: &View, id: &str) -> QueryResult<Option<Record>> {
    let mut current = view
        .snapshot
        .with_id(id)?
        .into_iter()
        .find(|record| record.note.status == Status::Superseded);
    for _ in 0..LONG_AGO {
        let Some(old) = current.take_if(|record| record.note.status == Status::Superseded) else {
            break;
        };
        let written =
            old.note.superseded_by.last().map(|link| view.snapshot.linked(link)).transpose()?;
        current = view.snapshot.replacement_of(&old)?.or(written.and_then(|mut found| found.pop()));
    }
    Ok(current.filter(|record| recall::is_in_force(view, &record.note)))
}

fn new_standing(view: &View, conversation: &mut Conversation) -> QueryResult<Vec<Item>> {
    let ids = view.snapshot.standing_ids(&recall::memories(view)?)?;
    let mut new = conversation.note_standing(&ids);
    new.retain(|id| !conversation.given.contains_key(*id));
    let mut items = Vec::new();
    for id in new.iter().take(MOST_NEW) {
        items.extend(
            in_force(view, id)?.into_iter().map(|record| Item::note(Found::unranked(record))),
        );
    }
    let more = new.len().checked_sub(MOST_NEW).filter(|more| *more > 0);
    items.extend(more.map(|more| {
        Item::line(format!(
            "- There are {} among the preferences and pins; `mam context` gives them.",
            counted(more, "more new note")
        ))
    }));
    Ok(items)
}

fn summary_reminder(view: &View, conversation: &mut Conversation) -> QueryResult<Option<Item>> {
    let caller = &view.store.caller;
    if caller.project.name.is_none() {
        return Ok(None);
    }
    let summaries = Selection {
        note_type: Some(NoteType::Session),
        proposed_by: caller.host.clone(),
        ..view.selection(Reach::Own)?
    };
    let latest = view.snapshot.newest(&summaries, 1)?.pop().map(|record| record.note.id);
    if latest != conversation.summary.0 {
        conversation.summary = (latest, conversation.prompts - 1);
    }
    let is_due = conversation.prompts >= conversation.summary.1 + LONG_AGO;
    conversation.summary.1 = if is_due { conversation.prompts } else { conversation.summary.1 };
    Ok(is_due.then(|| {
        Item::line(format!(
            "- No summary has been saved for {LONG_AGO} prompts. Save one at the next natural \
             pause.\n{}",
            protocol::summary_line()
        ))
    }))
}
