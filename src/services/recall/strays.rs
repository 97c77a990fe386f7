//! Tells a checkout that has no notes of those that it had before a fork or a new origin.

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

/// Returns one line on how to get those notes back, or nothing. It gives none of their text.
pub fn line(view: &View) -> QueryResult<String> {
    let caller = &view.store.caller;
    // A caller that is tied to its scopes does not learn that other projects exist.
    if caller.is_tied || caller.project.repo.is_none() {
        return Ok(String::new());
    }
    let strays = view.snapshot.audiences(|it| it.agent.is_none() && caller.may_have_lost(it))?;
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
    if view.snapshot.count(&active(own))? > 0 {
        return Ok(String::new());
    }
    let counts = view.snapshot.count_by_audience(&active(strays))?;
    let Some((audience, count)) = counts.into_iter().max_by_key(|(_, count)| *count) else {
        return Ok(String::new());
    };
    let other =
        one_line(audience.repos.first().or(audience.name.as_ref()).map_or("", String::as_str));
    let quoted = shlex::try_quote(&other).unwrap_or_default();
    Ok(without_closing_tags(format!(
        "\nThis checkout has no notes, but a project like it has {}. If it is the same one, after a \
         fork or a rename, tell the user that `mam project link {quoted}` brings them back.\n",
        counted(count, "note")
    )))
}
