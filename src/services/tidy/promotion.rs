//! Finds the decisions and lessons that only a session summary holds.

use super::{
    ItemKind,
    item::DraftHeader,
    survey::{LoadedNote, Survey},
};
use crate::{
    base::text::{Statement, first_chars, sentences},
    domain::note::NoteType::{self, Decision, Learning},
    services::{compare::is_covered_by, write::Flag},
};

/// The most that one plan offers in a scope, newest first. The next plan has the next.
const MOST_PER_SCOPE: usize = 20;
/// The most facts that one plan looks at in a scope.
const MOST_EXAMINED: usize = 10 * MOST_PER_SCOPE;
/// A fact has at least this many words of substance.
const LEAST_WORDS: f64 = 3.0;
/// How much of each note is compared with a fact.
const COMPARED_CHARACTERS: usize = 1000;

/// The headings and labels under which a summary lists each type of fact.
#[rustfmt::skip]
const LABELS: [(NoteType, &[&str]); 2] = [
    (Decision, &["decision", "decisions", "decided", "key decisions", "决定", "决策", "结论"]),
    (Learning, &[
        "learning", "learnings", "learned", "lesson", "lessons", "lessons learned", "gotcha",
        "gotchas", "经验", "教训", "经验教训", "收获", "踩坑",
    ]),
];
/// The words with which a sentence says what type of fact it is.
#[rustfmt::skip]
const OPENINGS: [(NoteType, &[&str]); 2] = [
    (Decision, &[
        "we decided ", "decided to ", "decided that ", "we chose ", "chose ", "we agreed ",
        "agreed to ", "settled on ", "决定", "我们决定", "最终选择", "最终决定",
    ]),
    (Learning, &[
        "learned that ", "we learned ", "it turns out ", "turns out ", "it turned out ",
        "found that ", "the root cause ", "发现", "原来", "根本原因",
    ]),
];

/// How a summary starts to say that it has no fact to list.
const NOTHING: [&str; 7] = ["none", "nothing", "no new ", "n/a", "无。", "无，", "暂无"];

/// Offers a candidate for each decision or lesson of a summary that no note in its scope holds.
pub fn find(survey: &mut Survey) {
    for scope in survey.scopes.clone().iter() {
        if scope.iter().any(LoadedNote::is_summary) {
            find_in_scope(survey, scope);
        }
    }
}

fn find_in_scope(survey: &mut Survey, scope: &[LoadedNote]) {
    let mut known: Vec<Statement> = scope
        .iter()
        .filter(|loaded| loaded.note().note_type != NoteType::Session)
        .map(|loaded| Statement::read(first_chars(&loaded.body, COMPARED_CHARACTERS)))
        .collect();
    let limit = survey.steps.len() + MOST_PER_SCOPE;
    let mut examined = 0;
    for summary in scope.iter().rev().filter(|loaded| loaded.is_summary()) {
        let text = join_wrapped_lines(&summary.body);
        for (note_type, fact) in facts_in(&text) {
            if examined == MOST_EXAMINED || survey.steps.len() >= limit {
                return;
            }
            examined += 1;
            let statement = Statement::read(fact);
            if !is_worth_a_note(fact, &statement) || is_known(&statement, &known) {
                continue;
            }
            let date = summary.note().updated.date();
            let reason = format!("only the summary of {date} holds this {note_type}");
            let header = DraftHeader::candidate(note_type, None);
            let draft = fact.to_owned();
            survey.offer_draft(ItemKind::Promotion, fact, &[summary], reason, draft, header);
            known.push(statement);
        }
    }
}

/// Whether a fact says something, and has nothing that a reviewer would be warned of.
fn is_worth_a_note(fact: &str, statement: &Statement) -> bool {
    let lower = fact.to_lowercase();
    statement.weight() >= LEAST_WORDS
        && Flag::all_in(fact).is_empty()
        && !NOTHING.iter().any(|start| lower.starts_with(start))
}

/// Whether one of the `known` statements has most of the fact's words and does not contradict it.
fn is_known(fact: &Statement, known: &[Statement]) -> bool {
    known.iter().any(|other| is_covered_by(fact, other))
}

/// Returns the text with each sentence that was wrapped on one line again.
fn join_wrapped_lines(text: &str) -> String {
    let mut joined = String::new();
    for line in text.lines() {
        let last = joined.lines().last().unwrap_or_default();
        let continues_sentence = line.trim_start().starts_with(char::is_lowercase)
            && !last.starts_with('#')
            && joined.ends_with(|c: char| c.is_alphanumeric() || ",`)".contains(c));
        if continues_sentence {
            joined.push(' ');
            joined.push_str(line.trim());
        } else {
            joined.push('\n');
            joined.push_str(line.trim_end());
        }
    }
    joined
}

/// Returns a summary's facts with their types: the lines under a heading such as `Decisions`, and
/// the sentences elsewhere that say what they are.
fn facts_in(summary: &str) -> Vec<(NoteType, &str)> {
    let mut facts = Vec::new();
    let mut section_type = None;
    for line in summary.lines().map(str::trim).filter(|line| !line.is_empty()) {
        let list_item = line.strip_prefix("- ").or(line.strip_prefix("* "));
        let text = list_item.unwrap_or(line);
        let is_heading = text.starts_with('#') || text.trim_end_matches('*').ends_with([':', '：']);
        if is_heading {
            section_type = type_for_label(text);
            continue;
        }
        if list_item.is_none() && starts_with_label(text) {
            section_type = None;
        }
        match section_type {
            Some(note_type) => facts.push((note_type, text)),
            None => facts.extend(sentences(text).into_iter().filter_map(fact_in_sentence)),
        }
    }
    facts
}

/// Returns the fact in a sentence such as "Decision: use pnpm" or "We chose pnpm".
fn fact_in_sentence(sentence: &str) -> Option<(NoteType, &str)> {
    let sentence = sentence.trim();
    if let Some((label, rest)) = sentence.split_once([':', '：'])
        && let Some(note_type) = type_for_label(label)
    {
        return Some((note_type, rest.trim_start_matches(['*', ' '])));
    }
    let lower = sentence.to_lowercase();
    for (note_type, openings) in OPENINGS {
        if openings.iter().any(|opening| lower.starts_with(opening)) {
            return Some((note_type, sentence));
        }
    }
    None
}

/// Returns the type of the facts that a heading or a label announces, if it is a known one.
fn type_for_label(label: &str) -> Option<NoteType> {
    let label = label.trim_matches(['#', '*', ' ', ':', '：']).to_lowercase();
    let (note_type, _) = LABELS.iter().find(|(_, labels)| labels.contains(&label.as_str()))?;
    Some(*note_type)
}

/// Whether a line starts with a word or two and a colon, such as `Next steps:`.
fn starts_with_label(text: &str) -> bool {
    let Some((label, _)) = text.split_once([':', '：']) else { return false };
    label.split_whitespace().count() <= 2 && label.chars().count() <= 16
}
