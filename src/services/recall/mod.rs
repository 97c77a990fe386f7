//! The read path: select what the caller may see, rank it, fit the budget, render.

mod block;
mod brief;
mod budget;
mod context;
mod entry;
mod evidence;
mod export;
mod gate;
mod hand_off;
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
mod strays;
mod tool_call;
mod triggered;

use std::{ops::Range, path::PathBuf};

use serde::Serialize;

pub(crate) use self::{
    block::{MORE_PROTOCOL, PROTOCOL, TITLE, whole_protocol},
    brief::TriggeredNotes,
    budget::{Opening, brief_budget, hook_budget},
    context::context,
    export::export_context,
    gate::{Features, Judged, Relevance, judge},
    hook::{
        action_entry, confirmed, current_status, hook_brief, hook_entry, hook_pointer, is_in_force,
        memories, memories_for_brief, memories_for_prompt,
    },
    keywords::most_alike,
    links::links,
    parts::rounded,
    passage::passage,
    question::Question,
    request::since,
    tool_call::{Attempt, ToolCall},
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
    domain::{note::Note, scope::Reach},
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

    /// The note as a caller is shown it, with an excerpt around the match.
    fn into_hit(
        self,
        view: &View,
        search: &Search,
        question: Option<&Question>,
    ) -> QueryResult<Hit> {
        let text = view.snapshot.sections(&self.record, self.section, 0)?.concat();
        let shown = excerpt(&text, question.map_or(&Query::default(), |question| &question.query));
        Ok(Hit {
            stale: !view.stale_citations(&self.record.note).is_empty(),
            lifted_until: view.store.lifted_until(&self.record.note).map(Moment::date_time),
            note: view.store.present(self.record.note),
            score: rounded(self.parts.sum()),
            excerpt: shown.text,
            highlights: shown.highlights,
            parts: search.explain.then(|| self.parts.rounded()),
        })
    }
}

/// Finds notes in every scope that the caller may see.
pub(crate) fn search(store: &Store, search: &Search, default_limit: usize) -> Result<Results> {
    answer(store, search, Reach::Widest, |view, question| {
        let mut selection = search.selection(view, Reach::Widest)?;
        // A person is shown every note, so that they can find it and change it.
        if !store.caller.is_person() {
            selection.without = search.withheld(view)?;
        }
        let found = find(view, &selection, question, search.limit.unwrap_or(default_limit))?;
        let mut results = Vec::new();
        for found in found {
            results.push(found.into_hit(view, search, question)?);
        }
        Ok(Results { results, degraded: degraded(view, question)? })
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
        None => store.read_quickly(usize::MAX, |view| answer(view, None)),
    }
}

/// Reads the whole note that `name` stands for.
pub(crate) fn show(store: &Store, name: &str) -> Result<Reading> {
    store.read(|view| {
        let record = view.find(name)?;
        let body = view.snapshot.body(&record)?;
        let note = record.note;
        Ok(Reading {
            stale: !view.stale_citations(&note).is_empty(),
            lifted_until: store.lifted_until(&note).map(Moment::date_time),
            file: store.file_to_show(&note.note_path()),
            note: store.present_for_review(note),
            body,
        })
    })
}

/// The best notes for the question or, if there is none, the newest.
fn find(
    view: &View,
    selection: &Selection,
    question: Option<&Question>,
    limit: usize,
) -> QueryResult<Vec<Found>> {
    let Some(question) = question else {
        let newest = view.snapshot.newest(selection, limit)?;
        return Ok(newest.into_iter().map(Found::unranked).collect());
    };
    let ranking = rank::rank(view.snapshot, selection, question, limit)?;
    ranking.notes.iter().map(|ranked| Found::of(view, ranked)).collect()
}

/// Why the results may be worse than they could be.
fn degraded(view: &View, question: Option<&Question>) -> QueryResult<Vec<String>> {
    let skipped = view.snapshot.totals()?.skipped;
    let mut reasons = Vec::new();
    if skipped > 0 {
        let files = counted(skipped, "file");
        reasons.push(format!("{files} could not be searched; `mam doctor` says why"));
    }
    if let Some(question) = question {
        reasons.extend(question.degraded());
    }
    Ok(reasons)
}
