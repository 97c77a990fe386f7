//! Finds notes that have expired, gone stale or long gone unused. They are retired, never deleted.

use schemars::JsonSchema;
use serde::Serialize;

use super::{
    ItemKind,
    item::TidyAction,
    survey::{LoadedNote, Survey},
};
use crate::domain::note::Status;

/// How long a candidate may wait before it counts as ignored.
const IGNORED_DAYS: f64 = 60.0;
/// The days, counted from today, that the forecast covers.
const DAYS_AHEAD: [usize; 4] = [0, 30, 90, 180];

/// The active notes on a day to come.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Forecast {
    /// How many days from now.
    pub days: usize,
    /// How many will have faded or expired.
    pub faded: usize,
    /// How many will not.
    pub kept: usize,
}

/// Offers to retire each note that has a reason to go.
pub fn find(survey: &mut Survey) {
    for loaded in survey.scopes.clone().iter().flatten() {
        if let Some((kind, reason)) = reason_to_retire(survey, loaded) {
            survey.offer(kind, &[loaded], reason, TidyAction::Retire);
        }
    }
}

/// Returns why the note should be retired, if it should.
fn reason_to_retire(survey: &Survey, loaded: &LoadedNote) -> Option<(ItemKind, String)> {
    let note = loaded.note();
    if note.status == Status::Expired {
        return Some((ItemKind::Expired, format!("it expired on {}", note.expires?)));
    }
    let age = survey.view.store.clock.now().days_since(note.updated);
    if note.status == Status::Candidate && age >= IGNORED_DAYS {
        return Some((ItemKind::Ignored, format!("it has waited for review for {age:.0} days")));
    }
    if !loaded.is_memory() || note.pinned || note.is_guarding() {
        return None;
    }
    let stale = survey.view.stale_citations(note);
    if !stale.is_empty() && stale.len() == note.cites.len() {
        let reason = format!("the code at {} has changed or is gone", stale.join(", "));
        return Some((ItemKind::Stale, reason));
    }
    if survey.usage.has_faded_when_idle(loaded.idle_days, 0.0) {
        let days = loaded.idle_days?;
        let reason = format!(
            "in {days:.0} days of work in its scope, nothing has matched, read or edited it"
        );
        return Some((ItemKind::Faded, reason));
    }
    None
}

/// Counts the notes that will have faded or expired on days to come, if none is used meanwhile.
pub fn forecast(survey: &Survey) -> Vec<Forecast> {
    let notes: Vec<&LoadedNote> =
        survey.scopes.iter().flatten().filter(|loaded| loaded.is_memory()).collect();
    let today = survey.view.store.clock.today();
    let mut forecasts = Vec::new();
    for days in DAYS_AHEAD {
        let day = today.plus_days(days as i64);
        let is_gone = |loaded: &LoadedNote| {
            survey.usage.has_faded_when_idle(loaded.idle_days, days as f64)
                || loaded.note().has_expired(day)
        };
        let faded = notes.iter().filter(|loaded| is_gone(loaded)).count();
        forecasts.push(Forecast { days, faded, kept: notes.len() - faded });
    }
    forecasts
}
