//! Finds notes that no longer earn their place. They are retired, never deleted.

use schemars::JsonSchema;
use serde::Serialize;

use super::{
    ItemKind,
    item::Action,
    survey::{LoadedNote, Survey},
};
use crate::{base::clock::Moment, domain::note::Status};

/// How long a candidate may wait before it counts as ignored.
const IGNORED_DAYS: f64 = 60.0;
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

pub fn find(survey: &mut Survey) {
    for loaded in survey.scopes.clone().iter().flatten() {
        if let Some((kind, reason)) = judge(survey, loaded) {
            survey.offer(kind, &[loaded], reason, Action::Retire);
        }
    }
}

fn judge(survey: &Survey, loaded: &LoadedNote) -> Option<(ItemKind, String)> {
    let (note, stale) = (loaded.note(), survey.view.stale_citations(loaded.note()));
    let age = survey.view.store.clock.now().days_since(Moment::parse(&note.updated)?);
    Some(match note.status {
        Status::Expired => {
            (ItemKind::Expired, format!("it expired on {}", note.expires.as_deref()?))
        }
        Status::Candidate if age >= IGNORED_DAYS => {
            (ItemKind::Ignored, format!("it has waited for review for {age:.0} days"))
        }
        _ if !loaded.is_memory() || note.pinned || note.is_guarding() => return None,
        _ if !stale.is_empty() && stale.len() == note.cites.len() => {
            (ItemKind::Stale, format!("the code at {} has changed or is gone", stale.join(", ")))
        }
        _ if survey.usage.has_faded(note, 0.0) => (
            ItemKind::Faded,
            format!(
                "in {:.0} days of work in its scope, nothing has matched, read or edited it",
                survey.usage.idle_days(note)?
            ),
        ),
        _ => return None,
    })
}

pub fn forecast(survey: &Survey) -> Vec<Forecast> {
    let notes: Vec<&LoadedNote> =
        survey.scopes.iter().flatten().filter(|loaded| loaded.is_memory()).collect();
    let today = survey.view.store.clock.today();
    let on = |days: usize| {
        let has_expired = |loaded: &LoadedNote| {
            loaded
                .note()
                .expires
                .as_deref()
                .and_then(Moment::parse_day)
                .is_some_and(|day| day <= today.plus_days(days as i64))
        };
        let faded = notes
            .iter()
            .filter(|loaded| {
                survey.usage.has_faded(loaded.note(), days as f64) || has_expired(loaded)
            })
            .count();
        Forecast { days, faded, kept: notes.len() - faded }
    };
    DAYS_AHEAD.map(on).to_vec()
}
