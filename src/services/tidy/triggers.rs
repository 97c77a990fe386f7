//! Offers triggers for notes that have none, and finds globs that match no file.

use schemars::JsonSchema;
use serde::Serialize;

use super::{
    ItemKind,
    item::TidyAction,
    survey::{LoadedNote, Survey},
};
use crate::domain::trigger::offered_triggers;

/// A glob of a note that matches no file of the caller's checkout.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct UnmatchedGlob {
    /// The note's id.
    pub id: String,
    /// Its title.
    pub title: String,
    /// The glob.
    pub glob: String,
}

/// Offers the paths and commands that a note names as its triggers, if it has none.
pub fn find(survey: &mut Survey) {
    let view = survey.view;
    for loaded in survey.scopes.clone().iter().flatten() {
        let note = loaded.note();
        if !loaded.is_memory() || !note.triggers.is_empty() || !note.derived_from.is_empty() {
            continue;
        }
        let is_about_checkout = view.store.caller.has_code_of(&note.audience());
        let exists = |path: &str| is_about_checkout && view.worktree.has_path(path);
        let triggers = offered_triggers(&loaded.body, exists);
        let Some(places) = triggers.applies_to() else { continue };
        let reason = format!("its text names {places}; as triggers they bring it when it applies");
        survey.offer(ItemKind::Triggers, &[loaded], reason, TidyAction::AddTriggers(triggers));
    }
}

/// Returns the globs of this project's notes that match no file. It returns none if the checkout is
/// too large to list.
pub fn unmatched_globs(survey: &Survey) -> Vec<UnmatchedGlob> {
    let view = survey.view;
    let memories = survey.scopes.iter().flatten().filter(|loaded| loaded.is_memory());
    let of_project = memories
        .map(LoadedNote::note)
        .filter(|note| view.store.caller.has_code_of(&note.audience()));
    let unmatched = view.worktree.unmatched_globs(of_project);
    let described = unmatched.into_iter().map(|(note, text)| UnmatchedGlob {
        id: note.id.to_string(),
        title: note.title.clone(),
        glob: text.to_owned(),
    });
    described.collect()
}
