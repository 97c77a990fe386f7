//! Lets the language model word a plan's drafts. What it writes only ever becomes a candidate.

use serde::Deserialize;

use super::{
    ItemKind,
    assist::grounded,
    item::{Action, Heading, Step},
    survey::Survey,
};
use crate::{
    base::{
        error::{Error, ErrorKind, Result},
        text::{first_chars, one_line},
    },
    config::settings::Endpoint,
    domain::note::default_title,
    semantic::providers,
};

/// The most notes that one plan suggests cues for, and the most requests that it makes.
const MOST_UNCUED: usize = 10;
const MOST_REQUESTS: usize = 40;
const MOST_CUES: usize = 10;
/// How much of each note is sent. A longer one is not reworded, as the rest would be lost.
const SENT_CHARACTERS: usize = 2000;

#[derive(Deserialize)]
struct Worded {
    text: String,
}

#[derive(Deserialize)]
struct Cued {
    cues: Vec<String>,
}

pub fn find_uncued(survey: &mut Survey) {
    let limit = survey.steps.len() + MOST_UNCUED;
    for loaded in survey.scopes.clone().iter().flat_map(|scope| scope.iter().rev()) {
        let note = loaded.note();
        if survey.steps.len() < limit
            && loaded.is_memory()
            && note.cues.is_empty()
            && note.derived_from.is_empty()
        {
            let title =
                Some(note.title.clone()).filter(|title| *title != default_title(&loaded.body));
            let heading = Heading { replaces: true, ..Heading::candidate(note.note_type, title) };
            survey.add(
                ItemKind::Cues,
                &note.id,
                &[loaded],
                String::new(),
                Some(loaded.body.trim().to_owned()),
                Action::Write(heading),
            );
        }
    }
}

/// Returns why any step keeps its plain wording. Each request holds the notes of one item, and so
/// of one scope.
pub fn word(model: &Endpoint, steps: &mut Vec<Step>) -> Vec<String> {
    let is_wordable = |step: &&mut Step| {
        matches!(
            step.item.kind,
            ItemKind::Duplicate | ItemKind::Topic | ItemKind::Digest | ItemKind::Cues
        )
    };
    let (mut reasons, mut failures) = (Vec::new(), 0);
    for step in steps.iter_mut().filter(is_wordable).take(MOST_REQUESTS) {
        let Err(error) = reword(model, step) else {
            failures = 0;
            continue;
        };
        reasons.push(format!(
            "the {} item for \"{}\" keeps its plain wording: {error}",
            step.item.kind, step.item.titles[0]
        ));
        failures += usize::from(error.kind() == ErrorKind::Io);
        if failures > 1 {
            reasons.push(format!("the rest was not tried; {}", error.hint().unwrap_or_default()));
            break;
        }
    }
    steps.retain(|step| !step.item.reason.is_empty());
    reasons
}

fn reword(model: &Endpoint, step: &mut Step) -> Result<()> {
    let texts: Vec<&str> =
        step.texts.iter().map(|text| first_chars(text, SENT_CHARACTERS)).collect();
    let worded = |task: &str| {
        grounded(
            providers::ask::<Worded>(
                model,
                &format!("{task} The object is {{\"text\": \"…\"}}."),
                &texts,
            )?
            .text,
            &texts,
        )
    };
    let draft = &mut step.item.draft;
    match (step.item.kind, &mut step.action) {
        (ItemKind::Cues, Action::Write(heading)) => {
            let task = "Give 5 to 10 cues: short words, in English and in Chinese, that a later \
                        task would use when this note matters. Name the task or the symptom, not \
                        the fix. The object is {\"cues\": [\"…\"]}.";
            let cues = providers::ask::<Cued>(model, task, &texts)?.cues;
            heading.cues = cues
                .iter()
                .map(|cue| one_line(cue))
                .filter(|cue| (1..=60).contains(&cue.chars().count()))
                .take(MOST_CUES)
                .collect();
            if heading.cues.is_empty() {
                return Err(Error::invalid("the model suggested no cues"));
            }
            step.item.reason =
                format!("it has no cues; the model suggests {}", heading.cues.join(", "));
        }
        (ItemKind::Topic, _) => {
            let opening =
                worded("Say in two or three sentences what these notes have to tell together.")?;
            *draft = draft.take().map(|plain| format!("{opening}\n\n{plain}"));
        }
        (ItemKind::Digest, Action::Write(heading)) => {
            *draft = Some(worded(
                "These are one month's session summaries. Write one digest of the outcomes, \
                 decisions and lessons.",
            )?);
            heading.active_since = None;
        }
        _ if texts.iter().zip(&step.texts).any(|(sent, whole)| sent.len() < whole.len()) => {}
        (_, action) => {
            *draft = Some(worded(
                "These notes say nearly the same. Write one short note that keeps every fact.",
            )?);
            *action = Action::Write(Heading {
                replaces: true,
                ..Heading::candidate(step.note_type, None)
            });
            "they say nearly the same; the draft becomes a candidate that supersedes them"
                .clone_into(&mut step.item.reason);
        }
    }
    Ok(())
}
