//! The text that an agent is given when it asks: the answer to a query, or the brief.

use serde::Serialize;

use super::{
    Found, Hit, Question, Search, answer,
    block::{Block, without_command_line_advice},
    brief::{Shortlist, TriggeredNotes, beside_brief},
    budget::checked_budget,
    degraded,
    entry::{Style, entries},
    find, matched_notes,
    render::Heading,
};
use crate::{
    base::error::Result,
    domain::{scope::Reach, trigger::Action},
    storage::{
        index::Selection,
        store::{QueryResult, Store, View},
    },
};

/// A block of memory for a prompt.
#[derive(Clone, Debug, Serialize, schemars::JsonSchema)]
#[non_exhaustive]
pub struct Context {
    /// The notes that are in the text, in its order.
    pub results: Vec<Hit>,
    /// Why the results may be worse than they could be.
    pub degraded: Vec<String>,
    /// How many notes did not fit.
    pub omitted: usize,
    /// Markdown within the budget. The same vault gives the same bytes.
    pub text: String,
}

impl Context {
    /// The same for a door that has no command line, so that its advice names no flag.
    pub(crate) fn in_plain_words(self) -> Self {
        Self { text: without_command_line_advice(self.text), ..self }
    }
}

/// Writes the block for a search. With no query and no activity, that is the brief.
pub fn context(store: &Store, search: &Search, reach: Reach) -> Result<Context> {
    let budget = checked_budget(store, search)?;
    let reach = if search.has_query() { reach } else { Reach::Own };
    let is_brief = !search.has_query() && search.activity.is_empty();
    let action = search.activity.action(store);
    answer(store, search, reach, |view, question| {
        let mut selection = search.selection(view, reach)?;
        // Whatever was asked for, a note that is in doubt never goes into a prompt.
        selection.statuses.retain(|status| !status.is_in_doubt());
        if selection.statuses.is_empty() {
            selection.audiences.clear();
        }
        selection.without = search.withheld(view)?;
        if is_brief {
            selection.without.extend(view.loaded_by_host()?);
        }
        let Shortlist { found, total, waiting } = if is_brief {
            let limit = search.limit.unwrap_or(usize::MAX);
            Shortlist::for_brief(view, &selection, limit, budget, TriggeredNotes::Last)?
        } else {
            let found = asked_for(view, search, &selection, &action, question)?;
            Shortlist { total: found.len(), found, waiting: 0 }
        };
        let heading = if reach == Reach::Widest { Heading::WithScopeName } else { Heading::Plain };
        let style = Style { budget, is_brief, heading, today: selection.today };
        let beside = if is_brief { beside_brief(view, &selection, budget)? } else { String::new() };
        let block = Block::fit(&entries(view, &found, &style)?, total, waiting, &beside, budget);

        let mut results = Vec::new();
        for (found, sections) in found.into_iter().zip(&block.given) {
            if sections.is_some() {
                results.push(found.into_hit(view, search, question)?);
            }
        }
        Ok(Context {
            omitted: total - results.len(),
            results,
            degraded: degraded(view, question)?,
            text: block.text,
        })
    })
}

/// The notes that the action brings, and then the best others for the question.
fn asked_for(
    view: &View,
    search: &Search,
    selection: &Selection,
    action: &Action,
    question: Option<&Question>,
) -> QueryResult<Vec<Found>> {
    let mut found = Vec::new();
    if !action.is_empty() {
        for matched in matched_notes(view, action, |_| Ok(selection.clone()))? {
            found.push(Found::unranked(view.snapshot.record(matched.key)?));
        }
    }
    if question.is_some() {
        let limit = search.limit.unwrap_or(view.store.settings.recall_limit);
        for ranked in find(view, selection, question, limit)? {
            if found.iter().all(|earlier| earlier.record.key != ranked.record.key) {
                found.push(ranked);
            }
        }
    }
    found.truncate(search.limit.unwrap_or(usize::MAX));
    Ok(found)
}
