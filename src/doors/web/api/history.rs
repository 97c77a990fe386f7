//! What was changed, taking it back, and erasing it for good.

use std::num::NonZeroU16;

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Answer, Api, Call, Reply};
use crate::{
    doors::web::failure::HttpError,
    memory::{Operation, Past, Purged},
};

/// How many operations a page has.
const PAGE: usize = 20;

pub fn routes(api: &mut Api) {
    api.route("GET /history", "Operations with their diffs, newest first", history);
    api.route("POST /undo", "Give back the bytes from before an operation", undo);
    api.route("POST /purge", "Erase notes for good, with their history", purge);
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct HistoryQuery {
    /// Only this note, or this operation.
    id: Option<String>,
    /// The most operations to give.
    limit: Option<NonZeroU16>,
    /// How many to skip. The `Link` header has the address of the next page.
    #[serde(default)]
    offset: u32,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct UndoRequest {
    /// By default the latest that is not yet undone, whoever made it.
    operation: Option<String>,
    /// Only say what would be reversed.
    #[serde(default)]
    dry_run: bool,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct PurgeRequest {
    /// Ids, their unique endings, or paths.
    #[schemars(length(min = 1))]
    ids: Vec<String>,
}

/// Gives one page of operations. It asks for one more, to learn whether there is a next page.
fn history(call: &Call, HistoryQuery { id, limit, offset }: HistoryQuery) -> Answer<Past> {
    let start = offset as usize;
    let end = start.saturating_add(limit.map_or(PAGE, |limit| limit.get().into()));
    let mut past = call.memory().history(id.as_deref(), end.saturating_add(1))?;
    let next = if past.operations.len() > end { Some(end) } else { None };
    past.operations = past.operations.into_iter().take(end).skip(start).collect();
    Ok(Reply::new(past).with_next(next))
}

fn undo(call: &Call, UndoRequest { operation, dry_run }: UndoRequest) -> Answer<Operation> {
    let memory = call.memory();
    let operation = operation.as_deref();
    Ok(Reply::new(if dry_run { memory.to_undo(operation)? } else { memory.undo(operation)? }))
}

fn purge(call: &Call, PurgeRequest { ids }: PurgeRequest) -> Answer<Purged> {
    if ids.is_empty() {
        return Err(HttpError::malformed("`ids` names no note"));
    }
    Ok(Reply::new(call.memory().purge(&ids)?))
}
