//! Offers triggers for notes that have none, and finds globs that match no file.

use schemars::JsonSchema;
use serde::Serialize;

use super::{ItemKind, item::TidyAction, survey::Survey};
use crate::domain::trigger::{PathGlob, offered_triggers};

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
    let mut unmatched = Vec::new();
    for loaded in survey.scopes.iter().flatten() {
        let note = loaded.note();
        if !loaded.is_memory() || !survey.view.store.caller.has_code_of(&note.audience()) {
            continue;
        }
        for text in &note.triggers.paths {
            if let Ok(glob) = PathGlob::parse(text)
                && !glob.is_exclusion()
            {
                unmatched.push((note, text, glob));
            }
        }
    }
    let is_complete = survey.view.worktree.visit_files(|path| {
        unmatched.retain(|(.., glob)| !glob.matches(path));
        !unmatched.is_empty()
    });
    if !is_complete {
        return Vec::new();
    }
    let described = unmatched.into_iter().map(|(note, text, _)| UnmatchedGlob {
        id: note.id.to_string(),
        title: note.title.clone(),
        glob: text.clone(),
    });
    described.collect()
}
