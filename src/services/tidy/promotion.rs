//! Finds the decisions and lessons that only a session summary holds.

use super::{
    ItemKind,
    item::{Action, Heading},
    survey::{LoadedNote, Survey},
};
use crate::{
    base::text::{Relation, Statement, first_chars, sentences},
    domain::note::NoteType::{self, Decision, Learning},
    services::write::Flag,
};

/// The most that one plan offers in a scope, newest first. The next plan has the next.
const MOST_PER_SCOPE: usize = 20;
/// A fact has at least this many words of substance, and a note that has this share of them says it
/// already.
const LEAST_WORDS: f64 = 3.0;
const KNOWN: f64 = 0.8;

#[rustfmt::skip]
const LABELS: [(NoteType, &[&str]); 2] = [
    (Decision, &["decision", "decisions", "decided", "key decisions", "决定", "决策", "结论"]),
    (Learning, &[
        "learning", "learnings", "learned", "lesson", "lessons", "lessons learned", "gotcha",
        "gotchas", "经验", "教训", "经验教训", "收获", "踩坑",
    ]),
];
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

const NOTHING: [&str; 7] = ["none", "nothing", "no new ", "n/a", "无。", "无，", "暂无"];

pub fn find(survey: &mut Survey) {
    for scope in
        survey.scopes.clone().iter().filter(|scope| scope.iter().any(LoadedNote::is_summary))
    {
        let notes = scope.iter().filter(|loaded| loaded.note().note_type != NoteType::Session);
        let mut known: Vec<Statement> =
            notes.map(|loaded| Statement::read(first_chars(&loaded.body, 1000))).collect();
        let limit = survey.steps.len() + MOST_PER_SCOPE;
        let facts = scope.iter().rev().filter(|loaded| loaded.is_summary()).flat_map(|loaded| {
            let text = unwrapped(&loaded.body);
            let owned =
                |(note_type, fact): (NoteType, &str)| (loaded, (note_type, fact.to_owned()));
            facts_in(&text).into_iter().map(owned).collect::<Vec<_>>()
        });
        for (summary, (note_type, fact)) in facts.take(10 * MOST_PER_SCOPE) {
            let fact = fact.as_str();
            let said = Statement::read(fact);
            let is_known = || {
                known.iter().any(|other| {
                    said.share_in(other) >= KNOWN
                        && said.relation_to(other) != Relation::Contradicts
                })
            };
            if survey.steps.len() < limit
                && said.weight() >= LEAST_WORDS
                && Flag::all_in(fact).is_empty()
                && !NOTHING.iter().any(|start| fact.to_lowercase().starts_with(start))
                && !is_known()
            {
                let reason = format!(
                    "only the summary of {} holds this {note_type}",
                    first_chars(&summary.note().updated, 10)
                );
                survey.add(
                    ItemKind::Promotion,
                    fact,
                    &[summary],
                    reason,
                    Some(fact.to_owned()),
                    Action::Write(Heading::candidate(note_type, None)),
                );
                known.push(said);
            }
        }
    }
}

/// The text with each sentence that was wrapped on one line again.
fn unwrapped(text: &str) -> String {
    let mut joined = String::new();
    for line in text.lines() {
        let last = joined.lines().last().unwrap_or_default();
        let goes_on = line.trim_start().starts_with(char::is_lowercase)
            && !last.starts_with('#')
            && joined.ends_with(|c: char| c.is_alphanumeric() || ",`)".contains(c));
        joined +=
            &if goes_on { format!(" {}", line.trim()) } else { format!("\n{}", line.trim_end()) };
    }
    joined
}

/// What stands under a heading or after a label such as `Decisions:`, and sentences that say what
/// they are.
fn facts_in(summary: &str) -> Vec<(NoteType, &str)> {
    let named = |label: &str| {
        let label = label.trim_matches(['#', '*', ' ', ':', '：']).to_lowercase();
        LABELS
            .iter()
            .find(|(_, labels)| labels.contains(&label.as_str()))
            .map(|(note_type, _)| *note_type)
    };
    let (mut facts, mut section) = (Vec::new(), None);
    for line in summary.lines().map(str::trim).filter(|line| !line.is_empty()) {
        let (is_listed, text) = line
            .strip_prefix("- ")
            .or(line.strip_prefix("* "))
            .map_or((false, line), |text| (true, text));
        if text.starts_with('#') || text.trim_end_matches('*').ends_with([':', '：']) {
            section = named(text);
            continue;
        }
        let is_labelled = |text: &str| {
            text.split_once([':', '：']).is_some_and(|(label, _)| {
                label.split_whitespace().count() <= 2 && label.chars().count() <= 16
            })
        };
        section = section.filter(|_| is_listed || !is_labelled(text));
        if let Some(note_type) = section {
            facts.push((note_type, text));
            continue;
        }
        for sentence in sentences(text).into_iter().map(str::trim) {
            let labelled = sentence.split_once([':', '：']).and_then(|(label, rest)| {
                Some((named(label)?, rest.trim_start_matches(['*', ' '])))
            });
            let lower = sentence.to_lowercase();
            let opened = OPENINGS
                .iter()
                .find(|(_, openings)| openings.iter().any(|opening| lower.starts_with(opening)));
            facts.extend(labelled.or(opened.map(|(note_type, _)| (*note_type, sentence))));
        }
    }
    facts
}
