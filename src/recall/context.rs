//! The text that an agent is given: the answer to a query, or the brief.

use serde::Serialize;

use super::{
    Found, Hit, Search,
    block::{Block, Entry},
    degraded, find, on_day, render,
};
use crate::{
    error::{Error, Result},
    index::{Order, Selection},
    limits,
    note::{NoteType, Status},
    scope::{Reach, Scope},
    store::{Attempt, Store, View},
    text::Query,
};

/// The least that a note takes in a block, which bounds how many are worth loading.
const SMALLEST_ENTRY: usize = 40;
/// A note is long if it would take more than this share of the budget; the hand-off gets as much.
const SHARE: usize = 3;

/// A block of memory for a prompt.
#[derive(Clone, Debug, Serialize)]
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

pub fn context(store: &Store, search: &Search, reach: Reach) -> Result<Context> {
    let budget = search.budget.unwrap_or(store.settings.context_budget);
    if !limits::BUDGET_BYTES.contains(&budget) {
        let (least, most) = limits::BUDGET_BYTES.into_inner();
        return Err(Error::invalid(format!("the budget must be between {least} and {most} bytes"))
            .with_hint("leave it out to use `context_budget`"));
    }
    let query = search.parsed_query()?;
    store.read(|view| {
        let reach = if query.is_some() { reach } else { Reach::Own };
        let mut selection = search.selection(view, reach)?;
        // Whatever was asked for, a note that is in doubt never goes into a prompt.
        selection.statuses.retain(|status| !matches!(status, Status::Conflict | Status::Unknown));
        if selection.statuses.is_empty() {
            selection.audiences.clear();
        }
        let (found, total, waiting) = match &query {
            Some(query) => {
                let found = find(
                    view,
                    &selection,
                    Some(query),
                    search.limit.unwrap_or(store.settings.recall_limit),
                )?;
                let total = found.len();
                (found, total, 0)
            }
            None => brief(
                view,
                &selection,
                search.limit.unwrap_or(usize::MAX).min(budget / SMALLEST_ENTRY + 1),
            )?,
        };
        let style =
            Style { budget, is_brief: query.is_none(), names_scopes: reach == Reach::Widest };
        let entries = found
            .iter()
            .map(|found| entry(view, found, &selection, &style))
            .collect::<Attempt<Vec<_>>>()?;
        let block = Block::fit(&entries, total, waiting, budget);

        let no_query = Query::default();
        let given = found.into_iter().zip(&block.given).filter(|(_, is_given)| **is_given);
        let hits = given.map(|(found, _)| {
            found.into_hit(view, query.as_ref().unwrap_or(&no_query), selection.today)
        });
        let results: Vec<Hit> = hits.collect::<Attempt<_>>()?;
        Ok(Context {
            omitted: total - results.len(),
            results,
            degraded: degraded(view)?,
            text: block.text,
        })
    })
}

/// The first notes of the brief, how many it has in all, and how many candidates wait.
fn brief(view: &View, selection: &Selection, limit: usize) -> Attempt<(Vec<Found>, usize, usize)> {
    let mut project = view.snapshot.audiences(|audience| audience.scope == Scope::Project)?;
    project.retain(|key| selection.audiences.contains(key));

    let summaries = Selection {
        audiences: project.clone(),
        note_type: Some(NoteType::Session),
        ..selection.clone()
    };
    let wants_hand_off =
        !project.is_empty() && selection.note_type.is_none_or(|wanted| wanted == NoteType::Session);
    let mut records = if wants_hand_off {
        view.snapshot.list(&summaries, &Order::Newest, 1)?
    } else {
        Vec::new()
    };

    let notes = Selection { without_sessions: true, ..selection.clone() };
    let total = records.len() + view.snapshot.count(&notes)?;
    records.extend(view.snapshot.list(
        &notes,
        &Order::Brief { project: &project },
        limit.saturating_sub(records.len()),
    )?);

    let candidates = Selection { statuses: vec![Status::Candidate], ..view.selection(Reach::Own)? };
    Ok((
        records.into_iter().map(Found::unranked).collect(),
        total,
        view.snapshot.count(&candidates)?,
    ))
}

struct Style {
    budget: usize,
    is_brief: bool,
    /// Whether the notes may come from any scope, so that each must say which.
    names_scopes: bool,
}

/// A short note whole. Of a long one, the section that answers the query or, in the brief, its start.
fn entry(view: &View, found: &Found, selection: &Selection, style: &Style) -> Attempt<Entry> {
    let note = on_day(found.record.note.clone(), selection.today);
    let heading = render::heading(&note, style.names_scopes);
    let whole = |text: &str| render::entry(&heading, &note, text, true);
    let part = |text: &str| render::entry(&heading, &note, text, false);
    let share = style.budget / SHARE;
    let sections = view.snapshot.sections(&found.record, 0, style.budget)?;
    let complete =
        (sections.len() as i64 == found.record.sections).then(|| whole(&sections.concat()));
    let is_hand_off = style.is_brief && note.note_type == NoteType::Session;

    let short = match &complete {
        Some(text) if text.len() <= share || (sections.len() == 1 && !is_hand_off) => text.clone(),
        _ if is_hand_off => {
            part(render::start_of(&sections.concat(), share.saturating_sub(part("").len())))
        }
        _ if style.is_brief => {
            let mut size = 0;
            let fitting = sections.iter().take_while(|section| {
                size += section.len();
                size <= share
            });
            part(&sections[..fitting.count().max(1)].concat())
        }
        _ => part(&view.snapshot.sections(&found.record, found.section, 0)?.concat()),
    };
    // Under a small budget even one section can be too much, and its start is better than nothing.
    let room = (style.budget / 2).saturating_sub(part("").len());
    let short = match short.len() > style.budget * 3 / 4 && room >= SMALLEST_ENTRY {
        true => part(render::start_of(
            &view.snapshot.sections(&found.record, found.section, 0)?.concat(),
            room,
        )),
        false => short,
    };
    let longer = complete.filter(|text| style.is_brief && *text != short);
    Ok(Entry { short, longer, pointer: render::pointer(&note) })
}
