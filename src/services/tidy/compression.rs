//! What a brief that overflows would keep, if it were cut down in earnest.

use rustc_hash::FxHashSet;
use schemars::JsonSchema;
use serde::Serialize;

use super::{
    item::Action,
    survey::{LoadedNote, Survey},
};
use crate::{
    domain::{note::NoteType, scope::Reach},
    services::{
        conversation,
        recall::{self, TriggeredNotes},
    },
    storage::{index::Tier as BriefTier, store::QueryResult},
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

pub fn tiers(survey: &Survey) -> QueryResult<Option<Compression>> {
    let (view, budget) = (survey.view, conversation::brief_budget(survey.view.store));
    if recall::hook_brief(view, budget, TriggeredNotes::LeftOut)?.left_out == 0 {
        return Ok(None);
    }
    let notes: Vec<&LoadedNote> = survey
        .scopes
        .iter()
        .flatten()
        .filter(|loaded| {
            loaded.is_memory()
                && BriefTier::of(loaded.note()) <= BriefTier::Plain
                && view.store.caller.sees(&loaded.note().audience(), Reach::Own)
        })
        .collect();
    let size = |notes: &[&LoadedNote]| {
        notes.iter().map(|loaded| loaded.body.len().min(budget / 3) + HEADING_BYTES).sum::<usize>()
    };
    let is_standing = |loaded: &LoadedNote| {
        loaded.note().pinned || loaded.note().note_type == NoteType::Preferences
    };
    let tier = |name: &str, rule: &str, keeps: &dyn Fn(&LoadedNote) -> bool| {
        let kept: Vec<&LoadedNote> =
            notes.iter().copied().filter(|loaded| is_standing(loaded) || keeps(loaded)).collect();
        Tier {
            name: name.to_owned(),
            rule: rule.to_owned(),
            ids: kept.iter().map(|loaded| loaded.note().id.clone()).collect(),
            bytes: size(&kept),
            fits: size(&kept) <= budget,
        }
    };
    let retired = survey.steps.iter().flat_map(|step| match step.action {
        Action::Retire => &step.item.ids[..],
        Action::KeepFirst => &step.item.ids[1..],
        Action::Write(_) | Action::AddTriggers(_) => &[],
    });
    let retired: FxHashSet<&String> = retired.collect();
    let is_going = |loaded: &LoadedNote| retired.contains(&loaded.note().id);
    let worth = |loaded: &LoadedNote| {
        let (note, usage) = (loaded.note(), &survey.usage);
        note.importance * usage.vitality(note, 0.0) * (2.0 + usage.of(note).0 as f64).ln()
    };
    let (standing, mut rest): (Vec<&LoadedNote>, Vec<&LoadedNote>) =
        notes.iter().partition(|loaded| is_standing(loaded));
    rest.retain(|loaded| !is_going(loaded));
    rest.sort_by_cached_key(|loaded| (worth(loaded) * 1e6) as u64);
    let mut room = budget.checked_sub(size(&standing));
    let fitting = rest.into_iter().rev().take_while(|loaded| {
        room = room.and_then(|room| room.checked_sub(size(&[loaded])));
        room.is_some()
    });
    let best: FxHashSet<i64> = fitting.map(|loaded| loaded.record.key).collect();
    let tiers = vec![
        tier("mild", "all but what this plan retires", &|loaded| !is_going(loaded)),
        tier(
            "strong",
            "pins, preferences, and the most important and most used that fit",
            &|loaded| best.contains(&loaded.record.key),
        ),
        tier("emergency", "pins and preferences", &|_| false),
    ];
    Ok(Some(Compression { budget, bytes: size(&notes), tiers }))
}
