//! Finding notes: search, the list, and the text that an agent is given.

use std::{num::NonZeroU16, ops::Range};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Answer, Api, Call, Reply};
use crate::{
    base::{error::Result, limits},
    domain::{
        note::{NoteType, Status},
        scope::Scope,
    },
    doors::web::failure::{HttpError, HttpResult},
    memory::{Activity, Context, Hit, Memory, Mode, Results, Search},
};

/// How many notes a page of the list has.
const PAGE: usize = 100;

pub fn routes(api: &mut Api) {
    api.route("GET /search", "Find notes, best first", search);
    api.route("GET /notes", "List notes, newest first", list);
    api.route("GET /context", "The text for an agent: for a query, or else the brief", context);
    api.route("GET /recall", "Like context, but a query covers what search does", recall);
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Filters {
    /// Plain words in any language. Quotes ask for a phrase, and a trailing `*` for a prefix.
    #[serde(default, alias = "query")]
    q: String,
    /// The most notes to give.
    limit: Option<NonZeroU16>,
    /// How many notes to skip. The `Link` header has the address of the next page.
    #[serde(default)]
    offset: u32,
    /// Only notes with one of these statuses, or `all`. By default, active ones.
    #[serde(default)]
    #[schemars(extend("examples" = [["candidate"], ["all"]]))]
    status: Vec<String>,
    /// Candidates too.
    #[serde(default)]
    include_candidates: bool,
    /// Only notes of this type.
    #[serde(rename = "type")]
    note_type: Option<NoteType>,
    /// Only notes of this scope.
    scope: Option<Scope>,
    /// Only notes with all of these tags.
    #[serde(default)]
    tag: Vec<String>,
    /// Only notes that this host or token wrote.
    proposed_by: Option<String>,
    /// Only notes updated since a date, or within a span.
    #[schemars(example = &"7d")]
    since: Option<String>,
    /// What held on this date, in place of what holds now.
    as_of: Option<String>,
    /// For context and recall, the most bytes of text.
    #[schemars(range(min = *limits::BUDGET_BYTES.start(), max = *limits::BUDGET_BYTES.end()))]
    budget: Option<usize>,
    /// Only notes that have a guard.
    #[serde(default)]
    guards: bool,
    /// For context and recall, a file that is edited, from the repository's root.
    #[serde(default)]
    path: Vec<String>,
    /// For context and recall, a shell line that is run.
    #[serde(default)]
    command: Vec<String>,
    /// For context and recall, the output of a failed command.
    #[serde(default)]
    error: Vec<String>,
    /// By default hybrid if there is a model, else keyword.
    mode: Option<Mode>,
    /// Give the parts of each score.
    #[serde(default)]
    explain: bool,
    /// Say where each excerpt matches.
    #[serde(default)]
    highlights: bool,
}

impl Filters {
    /// Returns the search, and the range of its results that is asked for. It refuses the fields
    /// that only context and recall take.
    pub fn paged(&self, usual_limit: usize) -> HttpResult<(Search, Range<usize>)> {
        if self.budget.is_some() {
            return Err(HttpError::malformed("only context and recall take `budget`"));
        }
        let search = self.search()?;
        let start = self.offset as usize;
        if !search.activity.is_empty() {
            return Err(HttpError::malformed(
                "only context and recall take `path`, `command` and `error`",
            ));
        }
        let end = start.saturating_add(search.limit.unwrap_or(usual_limit));
        Ok((search, start..end))
    }

    /// Returns the search for context or recall, and refuses the fields that only pages take.
    fn unpaged(&self) -> HttpResult<Search> {
        if self.offset > 0 || self.highlights {
            return Err(HttpError::malformed(
                "only search and the list take `offset` and `highlights`",
            ));
        }
        Ok(self.search()?)
    }

    /// Turns the fields into the library's search.
    fn search(&self) -> Result<Search> {
        let mut statuses = Vec::new();
        for word in self.status.iter().flat_map(|words| words.split(',')) {
            statuses.extend(Status::meant_by(word)?);
        }
        Ok(Search {
            limit: self.limit.map(|limit| limit.get().into()),
            budget: self.budget,
            statuses,
            mode: self.mode,
            explain: self.explain,
            include_candidates: self.include_candidates,
            note_type: self.note_type,
            scope: self.scope,
            tags: self.tag.clone(),
            proposed_by: self.proposed_by.clone(),
            as_of: self.as_of.clone(),
            since: self.since.clone(),
            only_guards: self.guards,
            activity: Activity {
                paths: self.path.clone(),
                commands: self.command.clone(),
                errors: self.error.clone(),
                folder: None,
            },
            ..Search::new(&self.q)
        })
    }
}

/// One page of notes.
#[derive(Serialize, JsonSchema)]
struct Page {
    results: Vec<PageHit>,
    /// Why the results may be worse than they could be.
    degraded: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Found")]
struct PageHit {
    #[serde(flatten)]
    hit: Hit,
    /// The start and the end of each match in the excerpt, in UTF-16 units as JavaScript counts.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    highlights: Option<Vec<[usize; 2]>>,
}

fn search(call: &Call, filters: Filters) -> Answer<Page> {
    let memory = call.memory();
    page(&memory, &filters, memory.settings().recall_limit)
}

fn list(call: &Call, filters: Filters) -> Answer<Page> {
    page(&call.memory(), &filters, PAGE)
}

/// Searches, and answers with the page that `filters` ask for.
fn page(memory: &Memory, filters: &Filters, usual_limit: usize) -> Answer<Page> {
    let (search, Range { start, end }) = filters.paged(usual_limit)?;
    // A ranking depends on its limit and must be the CLI's, so only a list looks one note ahead.
    let limit = end.saturating_add(usize::from(filters.q.trim().is_empty()));
    let Results { results, degraded, .. } =
        memory.search(&Search { limit: Some(limit), ..search })?;
    let next = if results.len() == limit { Some(end) } else { None };
    let mut hits = Vec::new();
    for hit in results.into_iter().take(end).skip(start) {
        let highlights = if filters.highlights { Some(utf16_highlights(&hit)) } else { None };
        hits.push(PageHit { hit, highlights });
    }
    Ok(Reply::new(Page { results: hits, degraded }).with_next(next))
}

/// Returns where an excerpt matches, in UTF-16 units.
fn utf16_highlights(hit: &Hit) -> Vec<[usize; 2]> {
    let units = |offset: usize| hit.excerpt[..offset].encode_utf16().count();
    hit.highlights.iter().map(|span| [units(span.start), units(span.end)]).collect()
}

fn context(call: &Call, filters: Filters) -> Answer<Context> {
    Ok(Reply::new(call.memory().context(&filters.unpaged()?)?))
}

fn recall(call: &Call, filters: Filters) -> Answer<Context> {
    Ok(Reply::new(call.memory().recall(&filters.unpaged()?)?))
}
