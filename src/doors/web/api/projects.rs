//! Projects and other scopes as a whole.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Answer, Api, Call, Nothing, Reply, reply::in_plain_words};
use crate::{
    domain::scope::Scope,
    memory::{ProjectCount, Saved},
};

pub fn routes(api: &mut Api) {
    api.route("GET /projects", "The projects that have notes", |call, _: Nothing| {
        Ok(Reply::new(Projects { projects: call.memory().projects()? }))
    });
    api.route(
        "POST /projects/rename",
        "Change a project's name in all its notes",
        |call, names: Rename| {
            Ok(Reply::saved(call.memory().rename_project(&names.old, &names.new)?))
        },
    );
    api.route("POST /scopes/forget", "Retire every note and candidate of a scope", forget);
}

#[derive(Serialize, JsonSchema)]
struct Projects {
    projects: Vec<ProjectCount>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Rename {
    /// The project's name or origin.
    old: String,
    /// Its new name.
    new: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct WholeScope {
    scope: Scope,
    /// Its name, if not the one that the query gives.
    name: Option<String>,
    /// Only count the notes.
    #[serde(default)]
    dry_run: bool,
}

#[derive(Serialize, JsonSchema)]
struct Forgotten {
    /// How many notes were, or would be, retired.
    count: usize,
    results: Vec<Saved>,
}

/// Retires every note of a scope or, in a dry run, counts them.
fn forget(call: &Call, WholeScope { scope, name, dry_run }: WholeScope) -> Answer<Forgotten> {
    let memory = call.memory();
    let name = name.as_deref();
    if dry_run {
        return Ok(Reply::new(Forgotten {
            count: memory.count_in_scope(scope, name)?,
            results: Vec::new(),
        }));
    }
    let results: Vec<Saved> =
        memory.forget_scope(scope, name)?.into_iter().map(in_plain_words).collect();
    Ok(Reply::new(Forgotten { count: results.len(), results }))
}
