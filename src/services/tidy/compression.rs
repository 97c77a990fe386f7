//! Works out which notes a brief that overflows would keep at three degrees of cutting down.

use rustc_hash::FxHashSet;
use schemars::JsonSchema;
use serde::Serialize;

use super::{
    item::TidyAction,
    survey::{LoadedNote, Survey},
};
use crate::{
    domain::{note::NoteType, scope::Reach},
    services::recall::{self, TriggeredNotes},
    storage::{index::BriefTier, store::QueryResult},
};

/// About what a note's heading takes in a brief.
const HEADING_BYTES: usize = 36;

/// The caller's brief against its budget.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Compression {
    /// The bytes that there is room for.
    pub budget: usize,
    /// About how many all the notes would take.
    pub bytes: usize,
    /// Mild, strong and emergency.
    pub tiers: Vec<Tier>,
}

/// One degree of cutting down. It changes nothing by itself.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Tier {
    /// `mild`, `strong` or `emergency`.
    pub name: String,
    /// What it keeps.
    pub rule: String,
    /// Those notes.
    pub ids: Vec<String>,
    /// About how many bytes they take.
    pub bytes: usize,
    /// Whether that is within the budget.
    pub fits: bool,
}

/// Returns the three tiers, or `None` if the caller's brief fits its budget.
pub fn tiers(survey: &Survey) -> QueryResult<Option<Compression>> {
    let budget = recall::brief_budget(survey.view.store);
    if recall::hook_brief(survey.view, budget, TriggeredNotes::LeftOut)?.left_out == 0 {
        return Ok(None);
    }
    let notes = notes_for_brief(survey);
    let retired = ids_to_retire(survey);
    let is_staying = |loaded: &LoadedNote| !retired.contains(loaded.note().id.as_str());
    let best = best_that_fit(survey, &notes, is_staying, budget);
    let is_among_best = |loaded: &LoadedNote| best.contains(&loaded.record.key);

    let tier = |name: &str, rule: &str, keeps: &dyn Fn(&LoadedNote) -> bool| {
        let mut kept = notes.clone();
        kept.retain(|loaded| is_always_kept(loaded) || keeps(loaded));
        let bytes = bytes_in_brief(&kept, budget);
        Tier {
            name: name.to_owned(),
            rule: rule.to_owned(),
            ids: kept.iter().map(|loaded| loaded.note().id.to_string()).collect(),
            bytes,
            fits: bytes <= budget,
        }
    };
    let strong_rule = "pins, preferences, and the most important and most used that fit";
    let tiers = vec![
        tier("mild", "all but what this plan retires", &is_staying),
        tier("strong", strong_rule, &is_among_best),
        tier("emergency", "pins and preferences", &|_| false),
    ];
    Ok(Some(Compression { budget, bytes: bytes_in_brief(&notes, budget), tiers }))
}

/// Returns the notes that the caller's brief would hold if it had no budget.
fn notes_for_brief<'a>(survey: &'a Survey) -> Vec<&'a LoadedNote> {
    let caller = &survey.view.store.caller;
    let mut notes = Vec::new();
    for loaded in survey.scopes.iter().flatten() {
        if loaded.is_memory()
            && BriefTier::of(loaded.note()) <= BriefTier::Plain
            && caller.sees(&loaded.note().audience(), Reach::Own)
        {
            notes.push(loaded);
        }
    }
    notes
}

/// Returns the ids of the notes that the plan retires or supersedes.
fn ids_to_retire<'a>(survey: &'a Survey) -> FxHashSet<&'a str> {
    let mut ids = FxHashSet::default();
    for step in &survey.steps {
        let retired = match step.action {
            TidyAction::Retire => &step.item.ids[..],
            TidyAction::KeepFirst => &step.item.ids[1..],
            TidyAction::Write(_) | TidyAction::AddTriggers(_) => continue,
        };
        ids.extend(retired.iter().map(String::as_str));
    }
    ids
}

/// Returns the index keys of the most valuable notes that fit beside the pins and preferences.
fn best_that_fit(
    survey: &Survey,
    notes: &[&LoadedNote],
    is_staying: impl Fn(&LoadedNote) -> bool,
    budget: usize,
) -> FxHashSet<i64> {
    let (always_kept, mut rest): (Vec<&LoadedNote>, Vec<&LoadedNote>) =
        notes.iter().partition(|loaded| is_always_kept(loaded));
    rest.retain(|loaded| is_staying(loaded));
    rest.sort_by_cached_key(|loaded| (value_of(survey, loaded) * 1e6) as u64);
    let mut bytes = bytes_in_brief(&always_kept, budget);
    let mut best = FxHashSet::default();
    for loaded in rest.into_iter().rev() {
        bytes += bytes_in_brief(&[loaded], budget);
        if bytes > budget {
            break;
        }
        best.insert(loaded.record.key);
    }
    best
}

/// Scores a note by its importance, and by how lately and how often it was used.
fn value_of(survey: &Survey, loaded: &LoadedNote) -> f64 {
    let (uses, _) = survey.usage.of(loaded.note());
    let vitality = survey.usage.vitality_when_idle(loaded.idle_days, 0.0);
    loaded.note().importance * vitality * (2.0 + uses as f64).ln()
}

fn is_always_kept(loaded: &LoadedNote) -> bool {
    loaded.note().pinned || loaded.note().note_type == NoteType::Preferences
}

/// Estimates the room that notes take in a brief, where none gets over a third of the budget.
fn bytes_in_brief(notes: &[&LoadedNote], budget: usize) -> usize {
    notes.iter().map(|loaded| loaded.body.len().min(budget / 3) + HEADING_BYTES).sum()
}
