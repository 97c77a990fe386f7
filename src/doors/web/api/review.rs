//! The review queue, and conflicts.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Answer, Api, Call, Nothing, Reply, search::Filters};
use crate::memory::{Conflict, Queue, Search};

/// How many notes a page of the queue has.
const PAGE: usize = 50;

/// Adds the routes for the queue, for merging and for conflicts.
pub fn routes(api: &mut Api) {
    api.route("GET /queue", "What waits for review, oldest candidate first", queue);
    api.route(
        "POST /notes/{id}/merge",
        "Add a note to another, which supersedes it",
        |call, Merge { into }| {
            let revision = call.revision()?;
            Ok(Reply::one(call.memory().merge_revision(&call.id, &into, revision.as_deref())?))
        },
    );
    api.route(
        "GET /conflicts",
        "Sync copies, repeated ids and contradictions",
        |call, _: Nothing| Ok(Reply::new(Conflicts { conflicts: call.memory().conflicts()? })),
    );
    api.route(
        "POST /resolve",
        "Settle a conflict by naming the note that stays",
        |call, choice: Choice| {
            let saved =
                call.memory().resolve(&choice.keep, choice.other.as_deref(), choice.both)?;
            Ok(Reply::saved(saved))
        },
    );
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Merge {
    /// The note that takes the text and the labels.
    into: String,
}

#[derive(Serialize, JsonSchema)]
struct Conflicts {
    conflicts: Vec<Conflict>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Choice {
    /// The id or path of the note, or the copy, that stays.
    keep: String,
    /// The note that it is in conflict with; by default all of them.
    other: Option<String>,
    /// Keep the other too, as a note of its own.
    #[serde(default)]
    both: bool,
}

/// Answers with one page of the queue.
fn queue(call: &Call, filters: Filters) -> Answer<Queue> {
    let (search, page) = filters.paged(PAGE)?;
    let mut queue = call.memory().queue(&Search { limit: Some(page.end), ..search })?;
    queue.results.drain(..page.start.min(queue.results.len()));
    let next = (queue.total > page.end).then_some(page.end);
    Ok(Reply::new(queue).with_next(next))
}
