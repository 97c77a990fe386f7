//! Looks after a vault as it ages. It proposes changes, and makes them only when a person agrees.
//!
//! [`tidy`] loads the notes into a [`Survey`], to which each finder (`merging`, `forgetting` and so
//! on) adds steps. `plans` saves the steps under a token, and `apply` carries them out.

mod apply;
mod clusters;
mod compression;
mod digests;
mod drafted_note;
mod forgetting;
mod item;
mod language_model;
mod merging;
mod plans;
mod procedures;
mod promotion;
mod skill;
mod stats;
mod survey;
mod topics;
mod triggers;

use schemars::JsonSchema;
use serde::Serialize;

use self::survey::Survey;
pub use self::{
    apply::Applied,
    compression::{Compression, Tier},
    forgetting::Forecast,
    item::{Item, ItemKind},
    skill::Skill,
    stats::{HookTimes, NoteUse, Stats, Week},
    topics::Topic,
    triggers::UnmatchedGlob,
};
pub(crate) use self::{
    apply::{apply, decline},
    language_model::{check_language_model, refine},
    skill::skill,
    stats::stats,
};
use crate::{base::error::Result, storage::store::Store};

/// What `tidy` would do, and how the vault stands.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct TidyPlan {
    /// What [`Memory::apply_tidy`](crate::Memory::apply_tidy) takes.
    pub token: String,
    /// No note is changed by more than one.
    pub items: Vec<Item>,
    /// How many notes will have faded if none is used meanwhile.
    pub forecast: Vec<Forecast>,
    /// What a smaller brief would keep, if the caller's overflows.
    pub compression: Option<Compression>,
    /// The topic notes that there are, and those that the plan drafts.
    pub topics: Vec<Topic>,
    /// The globs of this project's notes that match no file of the checkout.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unmatched_globs: Vec<UnmatchedGlob>,
    /// Why the language model did not word an item.
    pub degraded: Vec<String>,
}

/// Makes a plan, and writes nothing to the vault. If asked to, the language model words what it
/// can.
pub(crate) fn tidy(store: &Store, use_language_model: bool) -> Result<TidyPlan> {
    let model = if use_language_model { Some(language_model::require_model(store)?) } else { None };
    let (mut steps, mut plan) = store.read(|view| {
        let mut survey = Survey::take(view)?;
        // The finders that retire notes come first, so that nothing is built on a note that is to
        // go.
        merging::find(&mut survey)?;
        forgetting::find(&mut survey);
        promotion::find(&mut survey);
        procedures::find(&mut survey);
        digests::find(&mut survey);
        topics::find(&mut survey);
        if use_language_model {
            language_model::find_notes_without_cues(&mut survey);
        }
        triggers::find(&mut survey);
        let plan = TidyPlan {
            token: String::new(),
            items: Vec::new(),
            forecast: forgetting::forecast(&survey),
            compression: compression::tiers(&survey)?,
            topics: topics::hierarchy(&survey),
            unmatched_globs: triggers::unmatched_globs(&survey),
            degraded: Vec::new(),
        };
        Ok((survey.steps, plan))
    })?;
    if let Some(model) = model {
        plan.degraded = language_model::reword_steps(&model, &mut steps);
    }
    plan.token = plans::save(store, &steps);
    plan.items = steps.into_iter().map(|step| step.item).collect();
    Ok(plan)
}
