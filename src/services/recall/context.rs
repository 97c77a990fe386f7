//! The text that an agent is given: the answer to a query, or the brief.

use serde::Serialize;

use super::{
    Found, Hit, Question, Search, answer,
    block::{Block, Entry},
    degraded, find, matched_notes, on_day,
    render::{self, Heading},
};
use crate::{
    base::{
        clock::Moment,
        error::{Error, Result},
        limits,
    },
    domain::{
        note::{NoteType, Status, default_title},
        scope::{Reach, Scope},
        trigger::Action,
    },
    storage::{
        index::{Record, Selection, Tier},
        store::{QueryResult, Store, View},
    },
};

/// The least that a note takes in a block, which bounds how many are worth loading.
const SMALLEST_ENTRY: usize = 40;
/// How many more notes are loaded once the budget is spent, for their titles.
const MOST_TITLES: usize = 20;
/// A note is long if it would take more than this share of the budget; the hand-off gets as much.
const SHARE: usize = 3;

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

/// Where a brief puts the notes that have triggers, other than pins and preferences.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum TriggeredNotes {
    /// They are left out, as the host gives each when it applies.
    #[default]
    LeftOut,
    /// They follow the other notes.
    Last,
    /// They stand where they would with no triggers.
    InPlace,
}

impl TriggeredNotes {
    /// The parts of the brief, in order.
    fn groups(self) -> &'static [&'static [Tier]] {
        use Tier::{ForCommands, Pinned, Plain, Preference, Triggered};
        match self {
            Self::LeftOut => &[&[Pinned], &[Preference], &[Plain]],
            Self::Last => &[&[Pinned], &[Preference], &[Plain], &[ForCommands, Triggered]],
            Self::InPlace => &[&[Pinned], &[Preference], &[Plain, ForCommands, Triggered]],
        }
    }
}

pub(super) struct Style {
    pub budget: usize,
    pub is_brief: bool,
    pub heading: Heading,
    pub today: Moment,
}

pub fn context(store: &Store, search: &Search, reach: Reach) -> Result<Context> {
    let budget = checked_budget(store, search)?;
    let reach = if search.has_query() { reach } else { Reach::Own };
    let is_brief = !search.has_query() && search.activity.is_empty();
    let action = search.activity.action(store);
    answer(store, search, reach, |view, question| {
        let mut selection = search.selection(view, reach)?;
        // Whatever was asked for, a note that is in doubt never goes into a prompt.
        selection.statuses.retain(|status| !matches!(status, Status::Conflict | Status::Unknown));
        if selection.statuses.is_empty() {
            selection.audiences.clear();
        }
        let (found, total, waiting) = if is_brief {
            brief(
                view,
                &selection,
                search.limit.unwrap_or(usize::MAX),
                budget,
                TriggeredNotes::Last,
            )?
        } else {
            let found = asked_for(view, search, &selection, &action, question)?;
            let total = found.len();
            (found, total, 0)
        };
        let heading = if reach == Reach::Widest { Heading::WithScopeName } else { Heading::Plain };
        let style = Style { budget, is_brief, heading, today: selection.today };
        let entries = found
            .iter()
            .map(|found| entry(view, found, &style))
            .collect::<QueryResult<Vec<_>>>()?;
        let block = Block::fit(&entries, total, waiting, "", budget);

        let given = found.into_iter().zip(&block.given).filter(|(_, sections)| sections.is_some());
        let hits = given.map(|(found, _)| found.into_hit(view, search, question, selection.today));
        let results: Vec<Hit> = hits.collect::<QueryResult<_>>()?;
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

pub(super) fn checked_budget(store: &Store, search: &Search) -> Result<usize> {
    let (least, most) = limits::BUDGET_BYTES.into_inner();
    Some(search.budget.unwrap_or(store.settings.context_budget))
        .filter(|budget| limits::BUDGET_BYTES.contains(budget))
        .ok_or_else(|| {
            Error::invalid(format!("the budget must be between {least} and {most} bytes"))
                .with_hint("leave it out to use `context_budget`")
        })
}

/// The first notes of the brief, how many it has in all, and how many candidates wait.
pub(super) fn brief(
    view: &View,
    selection: &Selection,
    limit: usize,
    budget: usize,
    triggered: TriggeredNotes,
) -> QueryResult<(Vec<Found>, usize, usize)> {
    let project = project_audiences(view, selection)?;
    let mut records: Vec<Record> = hand_off(view, selection, &project)?.into_iter().collect();

    let notes = Selection { without_sessions: true, ..selection.clone() };
    let total = records.len() + view.snapshot.count(&notes)?;
    let limit = limit.min(budget / SMALLEST_ENTRY + 1).saturating_sub(records.len());
    let (mut bytes, mut beyond) = (0, 0);
    for note in view.snapshot.in_brief_order(&notes, &project, limit, triggered.groups())? {
        bytes += view.snapshot.first_section_bytes(note.key)?.min(budget / SHARE);
        beyond += usize::from(bytes > budget);
        if beyond > MOST_TITLES {
            break;
        }
        records.push(view.snapshot.record(note.key)?);
    }

    let candidates = Selection { statuses: vec![Status::Candidate], ..view.selection(Reach::Own)? };
    Ok((
        records.into_iter().map(Found::unranked).collect(),
        total,
        view.snapshot.count(&candidates)?,
    ))
}

/// Those of the selection's audiences that are a project.
pub(super) fn project_audiences(view: &View, selection: &Selection) -> QueryResult<Vec<i64>> {
    let mut project = view.snapshot.audiences(|audience| audience.scope == Scope::Project)?;
    project.retain(|key| selection.audiences.contains(key));
    Ok(project)
}

/// The project's latest summary on the caller's branch, else its latest on any.
fn hand_off(view: &View, selection: &Selection, project: &[i64]) -> QueryResult<Option<Record>> {
    if project.is_empty() || selection.note_type.is_some_and(|wanted| wanted != NoteType::Session) {
        return Ok(None);
    }
    let summaries = Selection {
        audiences: project.to_vec(),
        note_type: Some(NoteType::Session),
        ..selection.clone()
    };
    let on_branch =
        Selection { branch: view.store.caller.project.branch.clone(), ..summaries.clone() };
    match view.snapshot.newest(&on_branch, 1)?.pop() {
        None if on_branch.branch.is_some() => Ok(view.snapshot.newest(&summaries, 1)?.pop()),
        found => Ok(found),
    }
}

/// A short note whole. Of a long one, the section that answers the query or, in the brief, its
/// start.
pub(super) fn entry(view: &View, found: &Found, style: &Style) -> QueryResult<Entry> {
    let (note, count) = (on_day(found.record.note.clone(), style.today), found.record.sections);
    let first = view.snapshot.sections(&found.record, 0, style.budget)?;
    let heading = render::heading(
        &note,
        style.heading,
        first.first().is_some_and(|text| default_title(text) == note.title),
    ) + &render::staleness(&view.stale_citations(&note));
    let part = |text: &str| render::entry(&heading, &note, text, false);
    let whole = (first.len() as i64 == count)
        .then(|| render::entry(&heading, &note, &first.concat(), true));
    let share = style.budget / SHARE;
    let is_hand_off = style.is_brief && note.note_type == NoteType::Session;
    let best = || {
        view.snapshot.sections(&found.record, found.section, 0).map(|sections| sections.concat())
    };
    let start_of =
        |text: &str, room: usize| part(render::start_of(text, room.saturating_sub(part("").len())));

    let (short, sections) = match &whole {
        Some(text) if text.len() <= share || (count == 1 && !is_hand_off) => {
            (text.clone(), 0..count)
        }
        _ if is_hand_off => (start_of(&first.concat(), share), 0..1),
        _ if style.is_brief => {
            let sizes = first.iter().scan(0, |size, section| {
                *size += section.len();
                Some(*size)
            });
            let fitting = sizes.take_while(|size| *size <= share).count().max(1);
            (part(&first[..fitting].concat()), 0..fitting as i64)
        }
        _ => (part(&best()?), found.section..found.section + 1),
    };
    // Under a small budget even one section can be too much, and its start is better than nothing.
    let is_too_much =
        short.len() > style.budget * 3 / 4 && style.budget / 2 >= part("").len() + SMALLEST_ENTRY;
    let short = if is_too_much { start_of(&best()?, style.budget / 2) } else { short };
    let longer = whole.filter(|text| style.is_brief && *text != short).map(|text| (text, 0..count));
    Ok(Entry { short, sections, longer, pointer: render::pointer(&note) })
}
