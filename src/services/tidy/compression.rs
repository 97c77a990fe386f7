//! What a brief that overflows would keep, if it were cut down in earnest.

use rustc_hash::FxHashSet;
use schemars::JsonSchema;
use serde::Serialize;

use super::{
    item::Action,
    survey::{Held, Survey},
};
use crate::{
    domain::{note::NoteType, scope::Reach},
    services::{
        conversation,
        recall::{self, TriggeredNotes},
    },
    storage::{index::Tier as BriefTier, store::Attempt},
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

pub fn tiers(survey: &Survey) -> Attempt<Option<Compression>> {
    let (view, budget) = (survey.view, conversation::brief_budget(survey.view.store));
    if recall::hook_brief(view, budget, TriggeredNotes::LeftOut)?.left_out == 0 {
        return Ok(None);
    }
    let notes: Vec<&Held> = survey
        .scopes
        .iter()
        .flatten()
        .filter(|held| {
            held.is_memory()
                && BriefTier::of(held.note()) <= BriefTier::Plain
                && view.store.caller.sees(&held.note().audience(), Reach::Own)
        })
        .collect();
    let size = |notes: &[&Held]| {
        notes.iter().map(|held| held.body.len().min(budget / 3) + HEADING_BYTES).sum::<usize>()
    };
    let is_standing =
        |held: &Held| held.note().pinned || held.note().note_type == NoteType::Preferences;
    let tier = |name: &str, rule: &str, keeps: &dyn Fn(&Held) -> bool| {
        let kept: Vec<&Held> =
            notes.iter().copied().filter(|held| is_standing(held) || keeps(held)).collect();
        Tier {
            name: name.to_owned(),
            rule: rule.to_owned(),
            ids: kept.iter().map(|held| held.note().id.clone()).collect(),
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
    let is_going = |held: &Held| retired.contains(&held.note().id);
    let worth = |held: &Held| {
        let (note, usage) = (held.note(), &survey.usage);
        note.importance * usage.vitality(note, 0.0) * (2.0 + usage.of(note).0 as f64).ln()
    };
    let (standing, mut rest): (Vec<&Held>, Vec<&Held>) =
        notes.iter().partition(|held| is_standing(held));
    rest.retain(|held| !is_going(held));
    rest.sort_by_cached_key(|held| (worth(held) * 1e6) as u64);
    let mut room = budget.checked_sub(size(&standing));
    let fitting = rest.into_iter().rev().take_while(|held| {
        room = room.and_then(|room| room.checked_sub(size(&[held])));
        room.is_some()
    });
    let best: FxHashSet<i64> = fitting.map(|held| held.record.key).collect();
    let tiers = vec![
        tier("mild", "all but what this plan retires", &|held| !is_going(held)),
        tier(
            "strong",
            "pins, preferences, and the most important and most used that fit",
            &|held| best.contains(&held.record.key),
        ),
        tier("emergency", "pins and preferences", &|_| false),
    ];
    Ok(Some(Compression { budget, bytes: size(&notes), tiers }))
}
