//! The read path: select what the caller may see, rank it, fit the budget, render.

mod block;
mod context;
mod evidence;
mod export;
mod gate;
mod hook;
mod keywords;
mod lesson;
mod links;
mod nearness;
mod parts;
mod passage;
mod question;
mod rank;
mod render;
mod request;
mod signals;
mod tool_call;
mod triggered;

use std::{ops::Range, path::PathBuf};

use serde::Serialize;

pub(crate) use self::{
    block::{PROTOCOL, TITLE},
    context::{TriggeredNotes, context},
    export::export_context,
    gate::{Judged, Relevance, judge},
    hook::{action_entry, hook_brief, hook_entry, hook_pointer, is_in_force, memories},
    keywords::most_alike,
    links::links,
    parts::rounded,
    passage::passage,
    question::Question,
    request::since,
    tool_call::ToolCall,
    triggered::{Matched, cause_for, matched_guards, matched_notes, read_again},
};
pub use self::{
    context::Context,
    links::{Cited, Link, Links, NoteName},
    parts::Parts,
    passage::Passage,
    request::{Mode, Search},
    tool_call::Activity,
};
use crate::{
    base::{
        clock::Moment,
        error::Result,
        text::{Query, counted, excerpt},
    },
    domain::{
        note::{Note, Status},
        scope::Reach,
    },
    storage::{
        index::{Record, Selection},
        store::{QueryResult, Store, View},
    },
};

/// What a search found.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Results {
    /// Best first.
    pub results: Vec<Hit>,
    /// Why the results may be worse than they could be.
    pub degraded: Vec<String>,
}

/// One note that was found.
#[derive(Clone, Debug, Serialize, schemars::JsonSchema)]
#[non_exhaustive]
pub struct Hit {
    /// Its front matter.
    #[serde(flatten)]
    pub note: Note,
    /// About 1 for the best match; 0 when there was no query. It compares only within one search.
    pub score: f64,
    /// Up to 180 characters of the original text, around the match.
    pub excerpt: String,
    /// Whether code that it cites has changed or is gone in the caller's worktree.
    pub stale: bool,
    /// When its guard holds again, if that is lifted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lifted_until: Option<String>,
    /// The byte ranges of the matches in the excerpt.
    #[serde(skip)]
    pub highlights: Vec<Range<usize>>,
    /// What the score is made of, if the search asked to [`explain`](Search::explain).
    #[serde(skip_serializing_if = "Option::is_none")]
    pub parts: Option<Parts>,
}

/// One whole note.
#[derive(Clone, Debug, Serialize, schemars::JsonSchema)]
#[non_exhaustive]
pub struct Reading {
    /// Its front matter.
    #[serde(flatten)]
    pub note: Note,
    /// Its file.
    pub file: PathBuf,
    /// Its text, as a reader in Obsidian sees it.
    pub body: String,
    /// Whether code that it cites has changed or is gone in the caller's worktree.
    pub stale: bool,
    /// When its guard holds again, if that is lifted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lifted_until: Option<String>,
}

/// A note, and the section of it that answers best.
#[derive(Clone)]
pub(crate) struct Found {
    pub record: Record,
    pub parts: Parts,
    pub section: i64,
}

impl Found {
    pub fn unranked(record: Record) -> Self {
        Self { record, parts: Parts::default(), section: 0 }
    }

    fn of(view: &View, ranked: &rank::Ranked) -> QueryResult<Self> {
        Ok(Self {
            record: view.snapshot.record(ranked.key())?,
            parts: ranked.parts,
            section: ranked.section,
        })
    }

    fn into_hit(
        self,
        view: &View,
        search: &Search,
        question: Option<&Question>,
        today: Moment,
    ) -> QueryResult<Hit> {
        let text = view.snapshot.sections(&self.record, self.section, 0)?.concat();
        let shown = excerpt(&text, question.map_or(&Query::default(), |question| &question.query));
        Ok(Hit {
            stale: !view.stale_citations(&self.record.note).is_empty(),
            lifted_until: view.store.lifted_until(&self.record.note).map(Moment::date_time),
            note: Note { cues: Vec::new(), ..on_day(self.record.note, today) },
            score: rounded(self.parts.sum()),
            excerpt: shown.text,
            highlights: shown.highlights,
            parts: search.explain.then(|| self.parts.rounded()),
        })
    }
}

pub(crate) fn search(store: &Store, search: &Search, default_limit: usize) -> Result<Results> {
    answer(store, search, Reach::Widest, |view, question| {
        let selection = search.selection(view, Reach::Widest)?;
        let found = find(view, &selection, question, search.limit.unwrap_or(default_limit))?;
        let hits =
            found.into_iter().map(|found| found.into_hit(view, search, question, selection.today));
        Ok(Results {
            results: hits.collect::<QueryResult<_>>()?,
            degraded: degraded(view, question)?,
        })
    })
}

/// Reads the vault with the search's question, if it has one.
fn answer<T>(
    store: &Store,
    search: &Search,
    reach: Reach,
    answer: impl Fn(&View, Option<&Question>) -> QueryResult<T>,
) -> Result<T> {
    match Question::of_search(store, search)? {
        Some(mut question) => question.consult(
            store,
            |view| search.selection(view, reach),
            |view, question| answer(view, Some(question)),
        ),
        None => store.read(|view| answer(view, None)),
    }
}

pub(crate) fn show(store: &Store, name: &str) -> Result<Reading> {
    store.read(|view| {
        let record = view.find(name)?;
        let body = view.snapshot.body(&record)?;
        let mut note = on_day(record.note, store.clock.today());
        if !store.caller.reads_cues() {
            note.cues.clear();
        }
        Ok(Reading {
            stale: !view.stale_citations(&note).is_empty(),
            lifted_until: store.lifted_until(&note).map(Moment::date_time),
            file: store.vault.absolute(&note.note_path()),
            note,
            body,
        })
    })
}

fn find(
    view: &View,
    selection: &Selection,
    question: Option<&Question>,
    limit: usize,
) -> QueryResult<Vec<Found>> {
    let Some(question) = question else {
        return Ok(view
            .snapshot
            .newest(selection, limit)?
            .into_iter()
            .map(Found::unranked)
            .collect());
    };
    let ranking = rank::rank(view.snapshot, selection, question, limit)?;
    ranking.notes.iter().map(|ranked| Found::of(view, ranked)).collect()
}

/// The note with the status that it has on `today`.
pub(crate) fn on_day(note: Note, today: Moment) -> Note {
    let has_expired =
        note.expires.as_deref().and_then(Moment::parse_day).is_some_and(|day| day <= today);
    if has_expired && note.status == Status::Active {
        Note { status: Status::Expired, ..note }
    } else {
        note
    }
}

fn degraded(view: &View, question: Option<&Question>) -> QueryResult<Vec<String>> {
    let skipped = view.snapshot.totals()?.skipped;
    let warning =
        format!("{} could not be searched; `mam doctor` says why", counted(skipped, "file"));
    Ok((skipped > 0)
        .then_some(warning)
        .into_iter()
        .chain(question.into_iter().flat_map(Question::degraded))
        .collect())
}
