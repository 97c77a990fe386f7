//! The table of tools, and the definitions that are made from it.

use rmcp::{
    ErrorData,
    model::{self, CallToolResult, JsonObject, ToolAnnotations},
};
use schemars::{JsonSchema, Schema, generate::SchemaSettings, transform::RecursiveTransform};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::{
    RpcResult, Transport,
    call::{Halt, McpCall},
    input::read_arguments,
    reading, writing,
};
use crate::{
    base::{error::Error, text::first_chars},
    domain::scope::Rights,
};

/// A tool's result, or the reason why it stopped.
pub type ToolResult = Result<CallToolResult, Halt>;
/// A tool's function, which takes its arguments as JSON.
type ToolFunction = dyn Fn(&McpCall, Value) -> ToolResult + Send + Sync;

/// What a tool does to the vault.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Effect {
    Reads,
    /// It adds a candidate.
    Proposes,
    /// It adds a record that is active at once, but is never taken for an instruction.
    Records,
    /// It changes what agents are given, so the host should ask the person first.
    Decides,
}

/// One tool: what a client is told of it, and the function that runs it.
pub struct Tool {
    name: &'static str,
    description: &'static str,
    effect: Effect,
    schema: fn() -> JsonObject,
    work: Box<ToolFunction>,
}

/// Lists every tool, in the order in which clients are told of them.
fn tools() -> Vec<Tool> {
    use Effect::{Decides, Proposes, Reads, Records};
    vec![
        Tool::new("memory_brief", Reads, reading::brief).about(
            "What to know before starting: the last hand-off, pinned notes, the user's \
             preferences and this project's notes.",
        ),
        Tool::new("memory_search", Reads, reading::search).about(
            "Search the user's confirmed preferences, decisions and lessons. Gives short hits, \
             best first; memory_read gives a whole note.",
        ),
        Tool::new("memory_read", Reads, reading::read)
            .about("Read one note, whole or by section, with its revision."),
        Tool::new("memory_list", Reads, reading::list)
            .about("List notes, newest first. With status candidate, this is the review queue."),
        Tool::new("memory_status", Reads, reading::status).about(
            "Who you are to the memory, how many notes you can see, and the state of the index \
             and the model.",
        ),
        Tool::new("memory_tidy", Reads, reading::tidy).about(
            "Preview what could be retired, merged or promoted. It changes nothing; the user \
             applies it with `mam tidy` in a terminal.",
        ),
        Tool::new("memory_propose", Proposes, writing::propose).about(
            "Propose something worth remembering. It is a candidate, given to no agent until the \
             user confirms it. The verdict says whether it repeats, updates or contradicts a note.",
        ),
        Tool::new("memory_update", Proposes, writing::update).about(
            "Propose a patch or an addition to a note that you have read. It is a candidate that \
             replaces the note once confirmed, and is refused if the note has changed.",
        ),
        Tool::new("memory_session_summary", Records, writing::summarise).about(
            "Leave a hand-off for the next session in this project, whichever agent runs it.",
        ),
        Tool::new("memory_confirm", Decides, writing::confirm).about(
            "Make a candidate memory, or bring back a forgotten note. Only when the user has seen \
             it and says so.",
        ),
        Tool::new("memory_reject", Decides, writing::reject)
            .about("Turn down a candidate, when the user says so."),
        Tool::new("memory_forget", Decides, writing::forget)
            .about("Stop a note from being recalled, when the user says so. Its file stays."),
        Tool::new("memory_pin", Decides, writing::pin)
            .about("Put a note at the head of every brief, when the user says so."),
        Tool::new("memory_alias", Decides, writing::alias)
            .about("Give a note another name, by which it can be found and read."),
    ]
}

/// Returns the definitions of the tools that are of use with these rights. The others are only left
/// out here; it is the library that refuses them.
pub fn definitions(rights: Rights, transport: Transport) -> Vec<model::Tool> {
    let needs = |tool: &Tool| match tool.effect {
        Effect::Reads => Rights::Read,
        Effect::Proposes => Rights::Propose,
        Effect::Records | Effect::Decides => Rights::All,
    };
    let offered = tools().into_iter().filter(|tool| needs(tool) <= rights);
    offered.map(|tool| tool.definition(transport)).collect()
}

/// Returns the tool that has this name.
pub fn find(name: &str) -> RpcResult<Tool> {
    tools().into_iter().find(|tool| tool.name == name).ok_or_else(|| {
        let name = first_chars(name, 64);
        ErrorData::invalid_params(format!("there is no tool {name:?}; see tools/list"), None)
    })
}

impl Tool {
    /// Makes a tool whose schema is that of the arguments that `work` takes.
    fn new<A: DeserializeOwned + JsonSchema + 'static>(
        name: &'static str,
        effect: Effect,
        work: fn(&McpCall, A) -> ToolResult,
    ) -> Self {
        let work = move |call: &McpCall, arguments: Value| {
            work(call, read_arguments(name, &schema::<A>(), arguments)?)
        };
        Self { name, description: "", effect, schema: schema::<A>, work: Box::new(work) }
    }

    fn about(self, description: &'static str) -> Self {
        Self { description, ..self }
    }

    /// Runs the tool, in the project that the `project` argument names if there is one.
    pub fn run(&self, call: McpCall, mut arguments: JsonObject) -> ToolResult {
        let project: Option<String> =
            serde_json::from_value(arguments.remove("project").unwrap_or_default())
                .map_err(|_| Error::invalid("`project` must be a string"))?;
        (self.work)(&call.within(project.as_deref()), arguments.into())
    }

    /// Describes the tool to a client. Over HTTP it takes `project` too, since the server cannot
    /// see the client's folder.
    fn definition(&self, transport: Transport) -> model::Tool {
        let mut schema = (self.schema)();
        let properties = schema.entry("properties").or_insert_with(|| json!({}));
        if transport == Transport::Http {
            properties["project"] =
                json!({ "type": "string", "description": "The repository's name" });
        }
        // Codex runs a tool unasked unless it is destructive or reaches the outside world.
        let hints = match self.effect {
            Effect::Reads => ToolAnnotations::new().read_only(true),
            Effect::Proposes | Effect::Records => {
                ToolAnnotations::new().read_only(false).destructive(false)
            }
            Effect::Decides => {
                ToolAnnotations::new().read_only(false).destructive(true).idempotent(true)
            }
        };
        model::Tool::new(self.name, self.description, schema).annotate(hints.open_world(false))
    }
}

/// Returns the schema of `A` in the plain subset that every model's API takes: one type for each
/// value, and no formats.
fn schema<A: JsonSchema>() -> JsonObject {
    let plain = |schema: &mut Schema| {
        for key in ["$schema", "title", "format", "minimum"] {
            schema.remove(key);
        }
        if let Some(first) = schema.get("type").and_then(|types| types.get(0)).cloned() {
            schema.insert("type".to_owned(), first);
        }
    };
    let settings = SchemaSettings::draft2020_12().with_transform(RecursiveTransform(plain));
    let mut schema = settings.into_generator().into_root_schema_for::<A>();
    std::mem::take(schema.ensure_object())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::machine::hosts::{Permission, TOOLS};

    #[test]
    fn hosts_ask_before_exactly_the_tools_that_decide() {
        let ours = tools().into_iter().map(|tool| (tool.name, tool.effect == Effect::Decides));
        let theirs = TOOLS.iter().map(|(name, permission)| (*name, *permission == Permission::Ask));
        assert_eq!(ours.collect::<Vec<_>>(), theirs.collect::<Vec<_>>());
    }

    #[test]
    fn the_definitions_are_small_and_follow_the_rights() {
        let all = definitions(Rights::All, Transport::Http);
        let bytes = serde_json::to_vec(&all).unwrap().len();
        assert!(bytes < 10_000, "{bytes}");
        let for_reading = definitions(Rights::Read, Transport::Http);
        assert!(
            for_reading
                .iter()
                .all(|tool| tool.annotations.as_ref().unwrap().read_only_hint == Some(true))
        );
    }
}
