//! Lets the language model word a plan's drafts, and suggest cues for notes that have none.

use std::ops::RangeInclusive;

use serde::Deserialize;

use super::grounding::grounded;
use crate::{
    base::{
        error::{Error, ErrorKind, Result},
        text::{first_chars, one_line},
    },
    config::settings::Endpoint,
    semantic::providers,
    services::tidy::{
        ItemKind,
        item::{DraftHeader, TidyAction, TidyStep},
        survey::Survey,
    },
};

/// The most notes that one plan suggests cues for.
const MOST_NOTES_WITHOUT_CUES: usize = 10;
/// The most requests that one plan makes.
const MOST_REQUESTS: usize = 40;
/// After this many failures of the provider, with no success between them, it is not asked again.
const MOST_FAILURES: usize = 2;
/// The most cues that are taken for one note, and how long each may be.
const MOST_CUES: usize = 10;
const CUE_CHARACTERS: RangeInclusive<usize> = 1..=60;
/// How much of each note is sent.
const SENT_CHARACTERS: usize = 2000;

/// The model's reply when it is asked for a text.
#[derive(Deserialize)]
struct TextReply {
    text: String,
}

/// The model's reply when it is asked for cues.
#[derive(Deserialize)]
struct CuesReply {
    cues: Vec<String>,
}

/// Adds a step for each of the newest notes that have no cues. [`reword_steps`] fills in its cues
/// and its reason, or drops it.
pub fn find_notes_without_cues(survey: &mut Survey) {
    let limit = survey.steps.len() + MOST_NOTES_WITHOUT_CUES;
    for loaded in survey.scopes.clone().iter().flat_map(|scope| scope.iter().rev()) {
        if survey.steps.len() >= limit {
            break;
        }
        let note = loaded.note();
        if !loaded.is_memory() || !note.cues.is_empty() || !note.derived_from.is_empty() {
            continue;
        }
        let title = if note.is_title_derived { None } else { Some(note.title.clone()) };
        let header =
            DraftHeader { replaces: true, ..DraftHeader::candidate(note.note_type, title) };
        let draft = loaded.body.trim().to_owned();
        survey.offer_draft(ItemKind::Cues, &note.id, &[loaded], String::new(), draft, header);
    }
}

/// Has the model word the steps, and returns why any keeps its plain wording. Each request holds
/// the notes of one item, and so of one scope.
pub fn reword_steps(model: &Endpoint, steps: &mut Vec<TidyStep>) -> Vec<String> {
    let mut reasons = Vec::new();
    let mut failures = 0;
    for step in steps.iter_mut().filter(|step| can_be_reworded(step)).take(MOST_REQUESTS) {
        let Err(error) = reword(model, step) else {
            failures = 0;
            continue;
        };
        reasons.push(format!(
            "the {} item for \"{}\" keeps its plain wording: {error}",
            step.item.kind, step.item.titles[0]
        ));
        if error.kind() == ErrorKind::Io {
            failures += 1;
        }
        if failures >= MOST_FAILURES {
            reasons.push(format!("the rest was not tried; {}", error.hint().unwrap_or_default()));
            break;
        }
    }
    steps.retain(|step| !still_lacks_cues(step));
    reasons
}

fn can_be_reworded(step: &TidyStep) -> bool {
    matches!(
        step.item.kind,
        ItemKind::Duplicate | ItemKind::Topic | ItemKind::Digest | ItemKind::Cues
    )
}

/// Whether the step was to add cues and got none, so that applying it would change nothing.
fn still_lacks_cues(step: &TidyStep) -> bool {
    step.item.kind == ItemKind::Cues
        && matches!(&step.action, TidyAction::Write(header) if header.cues.is_empty())
}

/// Has the model word one step. On an error the step is unchanged.
fn reword(model: &Endpoint, step: &mut TidyStep) -> Result<()> {
    let texts: Vec<&str> =
        step.texts.iter().map(|text| first_chars(text, SENT_CHARACTERS)).collect();
    match (step.item.kind, &mut step.action) {
        (ItemKind::Cues, TidyAction::Write(header)) => {
            header.cues = ask_for_cues(model, &texts)?;
            step.item.reason =
                format!("it has no cues; the model suggests {}", header.cues.join(", "));
        }
        (ItemKind::Topic, _) => {
            let task = "Say in two or three sentences what these notes have to tell together.";
            let opening = ask_for_text(model, task, &texts)?;
            if let Some(draft) = &mut step.item.draft {
                *draft = format!("{opening}\n\n{draft}");
            }
        }
        (ItemKind::Digest, TidyAction::Write(header)) => {
            let task = "These are one month's session summaries. Write one digest of the \
                        outcomes, decisions and lessons.";
            step.item.draft = Some(ask_for_text(model, task, &texts)?);
            // A person must review the model's words, so this digest is a candidate.
            header.active_since = None;
        }
        (ItemKind::Duplicate, action) => {
            // What the model has not read would be missing from the merged note.
            if texts.iter().zip(&step.texts).any(|(sent, whole)| sent.len() < whole.len()) {
                return Ok(());
            }
            let task =
                "These notes say nearly the same. Write one short note that keeps every fact.";
            step.item.draft = Some(ask_for_text(model, task, &texts)?);
            let header = DraftHeader::candidate(step.note_type, None);
            *action = TidyAction::Write(DraftHeader { replaces: true, ..header });
            step.item.reason =
                "they say nearly the same; the draft becomes a candidate that supersedes them"
                    .to_owned();
        }
        _ => {}
    }
    Ok(())
}

/// Asks the model for a text, and checks it against the `sources` that it was made from.
fn ask_for_text(model: &Endpoint, task: &str, sources: &[&str]) -> Result<String> {
    let task = format!("{task} The object is {{\"text\": \"…\"}}.");
    let reply: TextReply = providers::ask(model, &task, sources)?;
    grounded(&reply.text, sources)
}

/// Asks the model for a note's cues. It is an error if none of them can be used.
fn ask_for_cues(model: &Endpoint, texts: &[&str]) -> Result<Vec<String>> {
    let task = "Give 5 to 10 cues: short words, in English and in Chinese, that a later task would \
                use when this note matters. Name the task or the symptom, not the fix. The object \
                is {\"cues\": [\"…\"]}.";
    let reply: CuesReply = providers::ask(model, task, texts)?;
    let mut cues: Vec<String> = reply.cues.iter().map(|cue| one_line(cue)).collect();
    cues.retain(|cue| CUE_CHARACTERS.contains(&cue.chars().count()));
    cues.truncate(MOST_CUES);
    if cues.is_empty() {
        return Err(Error::invalid("the model suggested no cues"));
    }
    Ok(cues)
}
