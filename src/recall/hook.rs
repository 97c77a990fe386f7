//! Recall for hooks, which give what nobody asked for and so must mostly stay quiet.

use std::ops::Range;

use super::{
    Found,
    block::Block,
    context::{Style, brief, entry},
    on_day, rank,
    render::Heading,
};
use crate::{
    index::{Record, Selection},
    note::Status,
    scope::Reach,
    store::{Attempt, View},
    text::Query,
};

/// How many of the best notes are put to the gate.
const CONSIDERED: usize = 5;
/// A note must share this many terms with the prompt.
const LEAST_TERMS: usize = 2;
/// And they must be this share of the prompt, by rarity. No note covers much of a long prompt, so
/// this much of the square root of its mass will do instead.
const LEAST_COVERAGE: f64 = 0.2;
const LEAST_STRENGTH: f64 = 0.65;

pub struct HookBrief {
    pub text: String,
    /// The notes in it, and which of their sections.
    pub given: Vec<(Record, Range<i64>)>,
    pub waiting: usize,
}

/// What a hook may give: the caller's own confirmed notes, without summaries and reference.
pub fn memories(view: &View) -> Attempt<Selection> {
    Ok(Selection {
        statuses: vec![Status::Active],
        only_memories: true,
        without_sessions: true,
        ..view.selection(Reach::Own)?
    })
}

/// Whether a note is in force for this caller.
pub fn is_memory(view: &View, record: &Record) -> bool {
    let note = &record.note;
    let has_expired = || {
        note.expires.is_some()
            && on_day(note.clone(), view.store.clock.today()).status == Status::Expired
    };
    note.status == Status::Active
        && note.retires.is_empty()
        && !has_expired()
        && view.store.caller.sees(&note.audience(), Reach::Own)
}

pub fn hook_brief(view: &View, budget: usize) -> Attempt<HookBrief> {
    let (found, total, waiting) =
        brief(view, &Selection { without_sessions: false, ..memories(view)? }, usize::MAX, budget)?;
    let style = Style { budget, is_brief: true, heading: Heading::Hook, today: view.today()? };
    let entries =
        found.iter().map(|found| entry(view, found, &style)).collect::<Attempt<Vec<_>>>()?;
    let Block { text, given } = Block::fit(&entries, total, waiting, budget);
    let given = found
        .into_iter()
        .zip(given)
        .filter_map(|(found, sections)| Some((found.record, sections?)));
    Ok(HookBrief { text, given: given.collect(), waiting })
}

/// One note as a prompt's hook gives it, and which of its sections that is.
pub fn hook_entry(view: &View, found: &Found, budget: usize) -> Attempt<(String, Range<i64>)> {
    let entry = entry(
        view,
        found,
        &Style { budget, is_brief: false, heading: Heading::Hook, today: view.today()? },
    )?;
    Ok((entry.short, entry.sections))
}

/// The notes that bear on a prompt, best first. A score cannot decide that, as the best note
/// always scores high; what it shares with the prompt can.
pub fn bearing_on(view: &View, prompt: &str) -> Attempt<Vec<Found>> {
    // Quotes and stars in a prompt are punctuation, not requests for a phrase or a prefix.
    let query = Query::parse(&prompt.replace(['"', '*'], " "));
    let mut found = Vec::new();
    for ranked in rank::rank(view.snapshot, &memories(view)?, &query, CONSIDERED)? {
        let rank::Overlap { terms, mass, query_mass } = ranked.overlap;
        if terms >= LEAST_TERMS
            && (mass >= LEAST_COVERAGE * query_mass || mass >= LEAST_STRENGTH * query_mass.sqrt())
        {
            found.push(Found {
                record: view.snapshot.record(ranked.key)?,
                score: ranked.score,
                section: ranked.section,
            });
        }
    }
    Ok(found)
}
