//! Answers a prompt that teaches: with a nudge to propose it or, if a note has it already, with that
//! note and what it lacked.

use super::news::PromptItem;
use crate::{
    base::text::Statement,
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
pub const NUDGE: &str = "- If this message corrects you or states a rule or fact that outlasts this \
    task, run `mam propose --type TYPE --text 'the rule, in their words' --cue 'word'` (5 to 10 \
    cues, and `--path` or `--command` if it is about one), say so in one line, and carry on. \
    Otherwise ignore this line.";

/// Finds the note that a teaching repeats, and returns what to tell of it, with its id. `judged` are
/// the notes in force for the prompt, best first.
pub fn find(
    view: &View,
    question: &Question,
    judged: &[Judged],
) -> QueryResult<Option<(PromptItem, NoteId)>> {
    if let Some(active) = best_match(view, question, judged)? {
        let note = &active.found.record.note;
        let item =
            PromptItem { line: Some(line_for(note)), ..PromptItem::note(active.found.clone()) };
        return Ok(Some((item, note.id.clone())));
    }
    let candidates = Selection { statuses: vec![Status::Candidate], ..recall::confirmed(view)? };
    // Ranking asks for the vectors that it lacks, and those of candidates are not missed.
    let wanted = question.wants.take();
    let judged = recall::judge(view, &candidates, question, super::prompt::JUDGED)?;
    question.wants.replace(wanted);
    let note = best_match(view, question, &judged)?.map(|candidate| &candidate.found.record.note);
    Ok(note.map(|note| (PromptItem::line(line_for_candidate(note)), note.id.clone())))
}

/// Returns the best note if it is a rule that the prompt matches well, and does not turn round.
fn best_match<'a>(
    view: &View,
    question: &Question,
    judged: &'a [Judged],
) -> QueryResult<Option<&'a Judged>> {
    let Some(best) = judged.first().filter(|best| best.confidence >= REPEATS) else {
        return Ok(None);
    };
    let note = &best.found.record.note;
    if note.note_type == NoteType::Session || !note.retires.is_empty() || note.is_untrusted() {
        return Ok(None);
    }
    let (_, text) = view.snapshot.section(best.found.record.key + best.found.section)?;
    let is_reversal = Statement::read(&question.text).swaps_denial_of(&Statement::read(&text));
    Ok(if is_reversal { None } else { Some(best) })
}

/// Says what to offer for a note in force that the person has had to repeat.
fn line_for(note: &StoredNote) -> String {
    let id = note.short_id();
    let offer = if !note.triggers.can_guard() || note.has_offered_triggers() {
        format!(
            "offer in one line to make it arrive in time: `mam edit {id} --path 'GLOB'` or \
             `--command 'WORDS'` if it is about one, and else `mam pin {id}`"
        )
    } else if note.is_guarding() {
        format!("if its guard missed this case, offer to widen its triggers with `mam edit {id}`")
    } else {
        format!(
            "offer in one line to make it a guard, which shows it before such a call and not after: \
             `mam edit {id} --guard once`"
        )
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
