//! What a search asks for, and which notes that comes to.

use super::Activity;
use crate::{
    base::{
        clock::{Clock, Moment, TypedTime},
        error::{Error, Result},
        words::word_enum,
    },
    domain::{
        note::{NoteType, Status},
        scope::{Reach, Scope},
    },
    storage::{
        index::Selection,
        store::{QueryResult, View},
    },
};

word_enum! {
    /// What a search goes by.
    pub enum Mode ("mode") {
        /// Words alone. No model and no provider is used.
        Keyword = "keyword" | "keywords",
        /// Meaning alone, for the notes that have a vector.
        Semantic = "semantic",
        /// Both.
        Hybrid = "hybrid",
    }
}

/// A query and its filters. The default finds every active note.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Search {
    /// Plain words in any language. Quotes ask for a phrase, and a trailing `*` for a prefix.
    pub query: String,
    /// The most notes to return, if not the usual number.
    pub limit: Option<usize>,
    /// The most bytes of context, if not the `context_budget` setting.
    pub budget: Option<usize>,
    /// Only notes with one of these statuses. Empty means active notes and, for a query, reference.
    pub statuses: Vec<Status>,
    /// Candidates too.
    pub include_candidates: bool,
    /// Only notes of this type.
    pub note_type: Option<NoteType>,
    /// Only notes of this scope.
    pub scope: Option<Scope>,
    /// Only notes with all of these tags, or tags nested under them.
    pub tags: Vec<String>,
    /// Only notes that this host wrote.
    pub proposed_by: Option<String>,
    /// Only notes that were imported from this file or folder, or in this format.
    pub from: Option<String>,
    /// Only notes updated since this date, or within a span such as `7d`, `12h` or `2w`.
    pub since: Option<String>,
    /// What held at the end of this day, or at this time, in place of what holds now.
    pub as_of: Option<String>,
    /// By default hybrid if there is a model or a provider, else keyword.
    pub mode: Option<Mode>,
    /// Gives each result the [`Parts`](crate::Parts) of its score.
    pub explain: bool,
    /// Only notes that have a guard.
    pub only_guards: bool,
    /// For context and recall: files, commands and errors, whose notes come first.
    pub activity: Activity,
}

impl Search {
    /// A search for these words.
    pub fn new(query: impl Into<String>) -> Self {
        Self { query: query.into(), ..Self::default() }
    }

    pub(super) fn has_query(&self) -> bool {
        !self.query.trim().is_empty()
    }

    /// The notes that pass its filters, of those that the caller may see.
    pub(crate) fn selection(&self, view: &View, reach: Reach) -> QueryResult<Selection> {
        let mut selection = view.selection(reach)?;
        if let Some(scope) = self.scope {
            let in_scope = view.snapshot.audiences(|audience| audience.scope == scope)?;
            selection.audiences.retain(|key| in_scope.contains(key));
        }
        if let Some(source) = &self.from {
            selection.only = Some(view.notes_from(source, &selection.audiences)?);
        }
        let clock = view.store.clock;
        Ok(Selection {
            statuses: self.wanted_statuses(),
            note_type: self.note_type,
            tags: self.tags.clone(),
            proposed_by: self.proposed_by.clone(),
            since: self.since.as_deref().map(|text| since(text, clock)).transpose()?,
            only_memories: self.statuses.is_empty(),
            only_guards: self.only_guards,
            held_at: self.as_of.as_deref().map(|text| as_of(text, clock)).transpose()?,
            ..selection
        })
    }

    /// The keys of the notes to leave out because their rule has a new wording here. A search for a
    /// status or for the past leaves out none.
    pub(super) fn withheld(&self, view: &View) -> QueryResult<Vec<i64>> {
        if self.as_of.is_some() || !self.statuses.is_empty() || self.only_guards {
            return Ok(Vec::new());
        }
        Ok(view.source_changes()?.withheld.clone())
    }

    /// The statuses that were asked for, or else the usual ones for such a search.
    fn wanted_statuses(&self) -> Vec<Status> {
        let mut statuses = self.statuses.clone();
        if statuses.is_empty() {
            statuses.push(Status::Active);
            if self.as_of.is_some() {
                statuses.extend([Status::Superseded, Status::Deprecated, Status::Expired]);
            }
            if self.has_query() || self.note_type == Some(NoteType::Reference) {
                statuses.push(Status::Reference);
            }
        }
        if self.include_candidates {
            statuses.push(Status::Candidate);
        }
        statuses
    }
}

/// Reads a date, or a span such as `7d` that reaches back from now.
pub(crate) fn since(text: &str, clock: Clock) -> Result<TypedTime> {
    let span = [('h', 1), ('d', 24), ('w', 168)].into_iter().find_map(|(unit, hours)| {
        let count: u32 = text.trim().strip_suffix(unit)?.parse().ok()?;
        let start = clock.now().0.saturating_sub(i64::from(count) * hours * 3_600_000);
        Some(TypedTime::exactly(Moment(start)))
    });
    span.or_else(|| clock.parse(text)).ok_or_else(|| {
        Error::invalid(format!("`{text}` is not a date or a span"))
            .with_hint("use a date such as 2027-02-03, or 12h, 7d or 2w")
    })
}

/// Reads a time, or a date as the end of that day.
fn as_of(text: &str, clock: Clock) -> Result<TypedTime> {
    let end_of_day = |time: TypedTime| {
        if text.contains(':') {
            return time;
        }
        clock.in_own_zone(time.on_calendar.plus_days(1)).just_before()
    };
    clock.parse(text).map(end_of_day).ok_or_else(|| {
        Error::invalid(format!("`{text}` is not a date")).with_hint("write it as 2027-02-03")
    })
}
