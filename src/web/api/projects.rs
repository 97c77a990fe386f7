//! Projects as a whole.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Api, Nothing, Reply};
use crate::ProjectCount;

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
