//! Tells a checkout of the notes that it had before a fork or a new origin.

use super::render::without_closing_tags;
use crate::{
    base::text::{counted, one_line},
    domain::{
        note::Status,
        scope::{Reach, Scope},
    },
    storage::{
        index::Selection,
        store::{QueryResult, View},
    },
};

/// A checkout with so many notes of its own is not told of others.
const MOST_OWN_NOTES: usize = 5;

/// Returns one line on how to get those notes back, or nothing. It gives none of their text.
pub fn line(view: &View) -> QueryResult<String> {
    let caller = &view.store.caller;
    // A caller that is tied to its scopes does not learn that other projects exist.
    if caller.is_tied || caller.project.repo.is_none() {
        return Ok(String::new());
    }
    let strays =
        view.snapshot.audiences(|it| it.agent.is_none() && caller.may_be_own_project(it))?;
    if strays.is_empty() {
        return Ok(String::new());
    }
    let own = view.snapshot.audiences(|audience| {
        audience.scope == Scope::Project && caller.sees(audience, Reach::Own)
    })?;
    let active = |audiences| Selection {
        audiences,
        statuses: vec![Status::Active],
        without_sessions: true,
        ..Selection::default()
    };
    let counts = view.snapshot.count_by_audience(&active(strays))?;
    let Some((audience, count)) = counts.into_iter().max_by_key(|(_, count)| *count) else {
        return Ok(String::new());
    };
    // Once the checkout has enough notes of its own, the person has chosen to start anew.
    if view.snapshot.count(&active(own))? >= count.min(MOST_OWN_NOTES) {
        return Ok(String::new());
    }
    let other =
        one_line(audience.repos.first().or(audience.name.as_ref()).map_or("", String::as_str));
    let quoted = shlex::try_quote(&other).unwrap_or_default();
    Ok(without_closing_tags(format!(
        "\nThis checkout does not see the {} of a project like it. If it is the same one, after a \
         fork or a rename, tell the user that `mam project link {quoted}` brings them back.\n",
        counted(count, "note")
    )))
}
