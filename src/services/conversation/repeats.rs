//! Answers a prompt that teaches: with a nudge to propose it or, if a note has it already, with that
//! note and what it lacked.

use super::news::PromptItem;
use crate::{
    domain::note::{NoteId, NoteType, Status, StoredNote},
    services::recall::{self, Judged, Question},
    storage::{
        index::Selection,
        store::{QueryResult, View},
    },
};

/// From this estimate of the gate's, a teaching is taken to repeat a note, and not only to be about
/// the same subject.
const REPEATS: f64 = 0.75;
const NUDGE: &str = "- If this message corrects you or states a rule or fact that outlasts this \
    task, run `mam propose --type TYPE --text 'the rule, in their words' --cue 'word'` (5 to 10 \
    cues, and `--path` or `--command` if it is about one), say so in one line, and carry on. \
    Otherwise ignore this line.";

/// Returns what to tell of a teaching, and the id of the note that it repeats, if it does. `judged`
/// are the notes in force for the prompt, best first.
pub fn answer(
    view: &View,
    question: &Question,
    judged: &[Judged],
) -> QueryResult<(PromptItem, Option<NoteId>)> {
    if let Some(active) = best_match(judged) {
        let note = &active.found.record.note;
        let item =
            PromptItem { line: Some(line_for(note)), ..PromptItem::note(active.found.clone()) };
        return Ok((item, Some(note.id.clone())));
    }
    let candidates = Selection { statuses: vec![Status::Candidate], ..recall::confirmed(view)? };
    // Ranking asks for the vectors that it lacks, and those of candidates are not missed.
    let wanted = question.wants.take();
    let judged = recall::judge(view, &candidates, question, super::prompt::JUDGED)?;
    question.wants.replace(wanted);
    match best_match(&judged).map(|candidate| &candidate.found.record.note) {
        Some(note) => Ok((PromptItem::line(line_for_candidate(note)), Some(note.id.clone()))),
        None => Ok((PromptItem::line(NUDGE.to_owned()), None)),
    }
}

fn best_match(judged: &[Judged]) -> Option<&Judged> {
    let is_rule =
        |note: &StoredNote| note.note_type != NoteType::Session && note.retires.is_empty();
    judged.first().filter(|best| best.confidence >= REPEATS && is_rule(&best.found.record.note))
}

/// Says what to offer for a note in force that the person has had to repeat.
fn line_for(note: &StoredNote) -> String {
    let id = note.short_id();
    let offer = if !note.triggers.can_guard() || note.has_offered_triggers() {
        format!(
            "offer in one line to give it a trigger, so that it comes when it applies: `mam edit \
             {id} --path 'GLOB'` or `--command 'WORDS'`"
        )
    } else if !note.is_guarding() {
        format!(
            "offer in one line to make it a guard, which stops such a call: `mam edit {id} --guard once`"
        )
    } else {
        format!("if its guard missed this case, offer to widen its triggers with `mam edit {id}`")
    };
    format!(
        "- The user seems to repeat note {id}, below. If so, follow it, propose no copy, and {offer}. \
         If they say something new, `mam propose` it, with `--supersedes {id}` if it replaces the note."
    )
}

/// Names a candidate without its text, which is not memory yet.
fn line_for_candidate(note: &StoredNote) -> String {
    let id = note.short_id();
    format!(
        "- The user seems to repeat the unconfirmed candidate {id} (`mam show {id}`), which no agent \
         is given. If so, propose no copy: quote it, and offer to `mam confirm {id}`. If they say \
         something new, `mam propose` it."
    )
}
