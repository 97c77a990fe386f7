//! The tools that only read.

use rmcp::model::{ContentBlock, JsonObject};
use serde_json::{Value, json};

use super::{
    arguments::{Brief, Find, List, NoArguments, Read, given},
    call::{McpCall, fields},
    catalogue::ToolResult,
};
use crate::{
    base::{
        error::{Error, Result},
        limits,
    },
    domain::{note::Note, scope::Rights},
    memory::{Hit, Memory, Search},
};

/// The fields of a hit that a model needs in order to choose what to read.
const HIT_FIELDS: [&str; 16] = [
    "repository",
    "id",
    "title",
    "type",
    "status",
    "scope",
    "project",
    "path",
    "score",
    "excerpt",
    "stale",
    "paths",
    "commands",
    "errors",
    "guard",
    "unconfirmed_guard",
];
/// How many notes a list gives unless it is told.
const PAGE: usize = 30;

/// Runs `memory_brief`, which gives the brief or the notes for a task.
pub fn brief(call: &McpCall, arguments: Brief) -> ToolResult {
    let context = call.memory().context(&arguments.search())?.in_plain_words();
    let ids: Vec<&str> = context.results.iter().map(|hit| hit.note.id.as_str()).collect();
    let mut result = call.result(fields(&json!({
        "text": context.text,
        "ids": ids,
        "omitted": context.omitted,
        "degraded": context.degraded,
    }))?);
    result.content = vec![ContentBlock::text(context.text)];
    Ok(result)
}

/// Runs `memory_search`, which gives short hits, the best first.
pub fn search(call: &McpCall, arguments: Find) -> ToolResult {
    let limit = checked_limit(arguments.limit)?;
    let found = call.memory().search(&Search { limit, ..arguments.search()? })?;
    Ok(call.result(hits(&found.results, &found.degraded)?))
}

/// Runs `memory_list`, which gives one page of notes, the newest first.
pub fn list(call: &McpCall, arguments: List) -> ToolResult {
    let start = arguments.offset.unwrap_or(0);
    let end = start.saturating_add(checked_limit(arguments.limit)?.unwrap_or(PAGE));
    let search = Search { limit: Some(end.saturating_add(1)), ..arguments.search()? };
    let found = call.memory().list(&search)?;
    let page = found.results.get(start..end.min(found.results.len())).unwrap_or_default();
    let mut answer = hits(page, &found.degraded)?;
    if found.results.len() > end {
        answer.insert("next_offset".to_owned(), end.into());
    }
    Ok(call.result(answer))
}

/// Runs `memory_read`, which gives a note or a part of it.
pub fn read(call: &McpCall, arguments: Read) -> ToolResult {
    let section = given(arguments.section);
    let passage =
        call.memory().passage(&arguments.id, section.as_deref(), arguments.offset.unwrap_or(0))?;
    Ok(call.result(with_caution(fields(&passage)?, &passage.note)))
}

/// Runs `memory_status`, which says who is calling and what they can see.
pub fn status(call: &McpCall, _: NoArguments) -> ToolResult {
    let memory = call.memory();
    let overview = memory.status()?;
    let mut status = fields(&json!({
        "version": env!("CARGO_PKG_VERSION"),
        "caller": overview.caller,
        "rights": overview.caller.rights,
        "confirm_by": memory.settings().confirm_by,
        "vault": overview.vault.to_string_lossy(),
        "documents": overview.documents,
        "by_status": overview.by_status,
        "pending": overview.pending,
        "index": overview.index.to_string_lossy(),
        "watcher": overview.watcher(),
        "model": overview.model,
    }))?;
    // How the machine is set up is not for a token with fewer rights.
    if overview.caller.rights < Rights::All {
        status.retain(|key, _| !["vault", "index", "watcher", "model"].contains(&key.as_str()));
    }
    Ok(call.result(status))
}

/// Runs `memory_tidy`, which previews the first items of a tidy plan.
pub fn tidy(call: &McpCall, _: NoArguments) -> ToolResult {
    let plan = call.memory().tidy()?;
    let mut items = Vec::new();
    for item in plan.items.iter().take(PAGE) {
        items.push(json!({
            "key": item.key,
            "kind": item.kind,
            "ids": item.ids,
            "reason": item.reason,
        }));
    }
    let answer = json!({ "token": plan.token, "total": plan.items.len(), "items": items });
    Ok(call.result(fields(&answer)?))
}

/// Adds the `caution` field, if the note is anything but confirmed memory.
fn with_caution(mut fields: JsonObject, note: &Note) -> JsonObject {
    if let Some(caution) = Memory::caution(note) {
        fields.insert("caution".to_owned(), caution.into());
    }
    fields
}

/// Makes the result of a search or a list, with only the `HIT_FIELDS` of each hit.
fn hits(hits: &[Hit], degraded: &[String]) -> Result<JsonObject> {
    let mut results: Vec<Value> = Vec::new();
    for hit in hits {
        let mut fields = fields(hit)?;
        fields.retain(|name, _| HIT_FIELDS.contains(&name.as_str()));
        results.push(with_caution(fields, &hit.note).into());
    }
    fields(&json!({ "results": results, "degraded": degraded }))
}

/// Refuses a limit that is too high. As on the command line, a limit of 0 means the usual one.
fn checked_limit(limit: Option<usize>) -> Result<Option<usize>> {
    if limit > Some(limits::TOOL_RESULTS) {
        return Err(Error::invalid(format!("the limit is at most {}", limits::TOOL_RESULTS))
            .with_hint("narrow the search, or page through memory_list"));
    }
    Ok(limit.filter(|limit| *limit > 0))
}
