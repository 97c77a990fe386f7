//! Finds steps that recur in session summaries, and drafts them as a procedure.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
    ops::RangeInclusive,
};

use super::{
    ItemKind,
    item::DraftHeader,
    survey::{LoadedNote, Survey},
};
use crate::{
    base::text::{first_chars, name_key, sentences},
    domain::note::{Kind, NoteType, numbered_step},
};

/// How many summaries must go through the same steps.
const LEAST_SUMMARIES: usize = 3;
/// How many steps a procedure may have.
const PROCEDURE_LENGTHS: RangeInclusive<usize> = 2..=8;
/// The most steps that are read from one summary.
const MOST_STEPS: usize = 40;
/// The most summaries that a draft names as its sources.
const MOST_SOURCES: usize = 10;
const TITLE_CHARACTERS: usize = 80;
/// What stands between two steps in a sentence.
const THEN_WORDS: [&str; 8] =
    [", then ", " and then ", " then ", "，然后", "，再", "，最后", "→", " -> "];

/// Consecutive steps that one or more summaries go through.
struct StepSequence<'a> {
    /// The steps as the newest of those summaries words them.
    steps: &'a [String],
    /// The positions of the summaries.
    found_in: BTreeSet<usize>,
}

/// Offers a procedure for each sequence of steps that recurs in the summaries of one scope.
pub fn find(survey: &mut Survey) {
    for scope in survey.scopes.clone().iter() {
        let summaries: Vec<&LoadedNote> =
            scope.iter().rev().filter(|loaded| loaded.is_summary()).collect();
        let steps: Vec<Vec<String>> =
            summaries.iter().map(|loaded| steps_in(&loaded.body)).collect();
        let mut used_keys: BTreeSet<String> = BTreeSet::new();
        for (keys, sequence) in recurring_sequences(&steps) {
            // A part of a longer sequence, or mostly so, is no procedure of its own.
            let used = keys.iter().filter(|key| used_keys.contains(*key)).count();
            if 2 * used >= keys.len() || keys[0] == keys[1] {
                continue;
            }
            let subject = keys.join("\n");
            used_keys.extend(keys);
            if !scope.iter().any(|loaded| already_describes(loaded, sequence.steps)) {
                offer_procedure(survey, &subject, &sequence, &summaries);
            }
        }
    }
}

/// Returns the sequences that enough summaries share, each under the keys of its steps. The longest
/// and commonest come first.
fn recurring_sequences(steps_by_summary: &[Vec<String>]) -> Vec<(Vec<String>, StepSequence<'_>)> {
    let mut sequences: BTreeMap<Vec<String>, StepSequence> = BTreeMap::new();
    for (position, all_steps) in steps_by_summary.iter().enumerate() {
        for steps in PROCEDURE_LENGTHS.flat_map(|length| all_steps.windows(length)) {
            let keys = steps.iter().map(|step| name_key(step)).collect();
            let sequence =
                sequences.entry(keys).or_insert(StepSequence { steps, found_in: BTreeSet::new() });
            sequence.found_in.insert(position);
        }
    }
    let mut recurring: Vec<_> = sequences
        .into_iter()
        .filter(|(_, sequence)| sequence.found_in.len() >= LEAST_SUMMARIES)
        .collect();
    recurring.sort_by_key(|(keys, sequence)| Reverse(keys.len().pow(2) * sequence.found_in.len()));
    recurring
}

/// Whether a note other than a summary has all these steps in its text.
fn already_describes(loaded: &LoadedNote, steps: &[String]) -> bool {
    loaded.note().note_type != NoteType::Session
        && steps.iter().all(|step| loaded.body.contains(step.trim_matches('`')))
}

/// Offers the sequence as a numbered list, with the summaries that have it as its sources.
fn offer_procedure(
    survey: &mut Survey,
    subject: &str,
    sequence: &StepSequence,
    summaries: &[&LoadedNote],
) {
    let StepSequence { steps, found_in } = sequence;
    let sources: Vec<&LoadedNote> =
        found_in.iter().take(MOST_SOURCES).map(|position| summaries[*position]).collect();
    let title = first_chars(&steps.join(" → ").replace('`', ""), TITLE_CHARACTERS).to_owned();
    let lines: Vec<String> =
        (1..).zip(*steps).map(|(number, step)| format!("{number}. {step}")).collect();
    let header = DraftHeader {
        kind: Some(Kind::Procedural),
        ..DraftHeader::candidate(NoteType::Learning, Some(title))
    };
    let reason = format!("{} summaries go through these steps", found_in.len());
    survey.offer_draft(ItemKind::Procedure, subject, &sources, reason, lines.join("\n"), header);
}

/// Returns a summary's steps: the items of a numbered list, else the commands in backticks, else
/// the parts of sentences that say "then".
fn steps_in(summary: &str) -> Vec<String> {
    for read_steps in [numbered_steps, quoted_commands, steps_joined_by_then] {
        let mut steps = read_steps(summary);
        if steps.len() > 1 {
            steps.retain(|step| !step.is_empty());
            steps.truncate(MOST_STEPS);
            return steps;
        }
    }
    Vec::new()
}

fn numbered_steps(summary: &str) -> Vec<String> {
    summary.lines().filter_map(numbered_step).map(|(_, text)| trimmed_step(text)).collect()
}

/// Returns the code spans that look like commands, with their backticks.
fn quoted_commands(summary: &str) -> Vec<String> {
    let spans = summary.split('`').skip(1).step_by(2);
    spans
        .filter(|code| (code.contains(' ') || code.starts_with("./")) && !code.contains('\n'))
        .map(|code| format!("`{code}`"))
        .collect()
}

/// Returns the parts of sentences such as "Released: built it, then tagged it", without the label.
fn steps_joined_by_then(summary: &str) -> Vec<String> {
    let mut steps = Vec::new();
    for sentence in sentences(summary) {
        let mut parts = sentence.to_owned();
        for word in THEN_WORDS {
            parts = parts.replace(word, "\n");
        }
        if parts.lines().count() > 1 {
            steps.extend(parts.lines().map(|part| trimmed_step(after_label(part))));
        }
    }
    steps
}

/// Returns what follows the last colon, or all of `text` if it has none.
fn after_label(text: &str) -> &str {
    let text = text.rsplit_once('：').map_or(text, |(_, rest)| rest);
    text.rsplit_once(": ").map_or(text, |(_, rest)| rest)
}

fn trimmed_step(step: &str) -> String {
    step.trim().trim_end_matches(['.', '。', ',', '，', ';']).to_owned()
}
