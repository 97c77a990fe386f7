//! The read path: select what the caller may see, rank it, fit the budget, render.

mod block;
mod context;
mod evidence;
mod export;
mod hook;
mod rank;
mod render;
mod request;

use std::{ops::Range, path::PathBuf};

use serde::Serialize;

pub(crate) use self::{
    block::TITLE,
    context::context,
    export::export_context,
    hook::{bearing_on, hook_brief, hook_entry, is_memory, memories},
    request::since,
};
pub use self::{context::Context, request::Search};
use crate::{
    clock::Moment,
    error::Result,
    index::{Record, Selection},
    note::{Note, Status},
    scope::Reach,
    store::{Attempt, Store, View},
    text::{Query, counted, excerpt},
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
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Hit {
    /// Its front matter.
    #[serde(flatten)]
    pub note: Note,
    /// About 1 for the best match; 0 when there was no query. It compares only within one search.
    pub score: f64,
    /// Up to 180 characters of the original text, around the match.
    pub excerpt: String,
    /// The byte ranges of the matches in the excerpt.
    #[serde(skip)]
    pub highlights: Vec<Range<usize>>,
}

/// One whole note.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Reading {
    /// Its front matter.
    #[serde(flatten)]
    pub note: Note,
    /// Its file.
    pub file: PathBuf,
    /// Its text, as a reader in Obsidian sees it.
    pub body: String,
}

/// A note, and the section of it that answers best.
pub(crate) struct Found {
    pub record: Record,
    pub score: f64,
    pub section: i64,
}

impl Found {
    pub fn unranked(record: Record) -> Self {
        Self { record, score: 0.0, section: 0 }
    }

    fn into_hit(self, view: &View, query: &Query, today: Moment) -> Attempt<Hit> {
        let shown =
            excerpt(&view.snapshot.sections(&self.record, self.section, 0)?.concat(), query);
        let note = Note { cues: Vec::new(), ..on_day(self.record.note, today) };
        Ok(Hit {
            note,
            score: (self.score * 1e4).round() / 1e4,
            excerpt: shown.text,
            highlights: shown.highlights,
        })
    }
}

pub(crate) fn search(store: &Store, search: &Search, default_limit: usize) -> Result<Results> {
    let query = search.parsed_query()?;
    store.read(|view| {
        let selection = search.selection(view, Reach::Widest)?;
        let found = find(view, &selection, query.as_ref(), search.limit.unwrap_or(default_limit))?;
        let no_query = Query::default();
        let hits = found.into_iter().map(|found| {
            found.into_hit(view, query.as_ref().unwrap_or(&no_query), selection.today)
        });
        Ok(Results { results: hits.collect::<Attempt<_>>()?, degraded: degraded(view)? })
    })
}

pub(crate) fn show(store: &Store, name: &str) -> Result<Reading> {
    store.read(|view| {
        let record = view.find(name)?;
        let body = view.snapshot.body(&record)?;
        let mut note = on_day(record.note, store.clock.today());
        if !store.caller.is_person() || store.caller.agent.is_some() {
            note.cues.clear();
        }
        Ok(Reading { file: store.vault.absolute(&note.note_path()), note, body })
    })
}

fn find(
    view: &View,
    selection: &Selection,
    query: Option<&Query>,
    limit: usize,
) -> Attempt<Vec<Found>> {
    let Some(query) = query else {
        return Ok(view
            .snapshot
            .newest(selection, limit)?
            .into_iter()
            .map(Found::unranked)
            .collect());
    };
    let ranked = rank::rank(view.snapshot, selection, query, limit)?.into_iter();
    ranked
        .map(|ranked| {
            Ok(Found {
                record: view.snapshot.record(ranked.key)?,
                score: ranked.score,
                section: ranked.section,
            })
        })
        .collect()
}

/// The note with the status that it has on `today`.
fn on_day(note: Note, today: Moment) -> Note {
    let has_expired =
        note.expires.as_deref().and_then(Moment::parse_day).is_some_and(|day| day <= today);
    if has_expired && note.status == Status::Active {
        Note { status: Status::Expired, ..note }
    } else {
        note
    }
}

fn degraded(view: &View) -> Attempt<Vec<String>> {
    let skipped = view.snapshot.totals()?.skipped;
    let warning =
        format!("{} could not be searched; `mam doctor` says why", counted(skipped, "file"));
    Ok((skipped > 0).then_some(warning).into_iter().collect())
}
