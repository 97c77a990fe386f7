//! What a host sends to a hook.

use std::io::{BufRead, Read};

use serde::Deserialize;
use serde_json::{Value, value::RawValue};

use super::{
    EventShapes, Habits, Occasion, Start, Turn,
    tools::{Phase, tool_call},
};
use crate::{
    base::{
        error::{Error, Result},
        limits,
    },
    config::environment::Environment,
};

/// The JSON that a host gives a hook. Hosts name the same moments differently, and each adds
/// fields of its own.
#[derive(Default)]
pub struct HostEvent(Value);

impl HostEvent {
    /// Reads one JSON value and no further, as a host may leave the pipe open.
    pub fn read(input: impl BufRead) -> Result<Self> {
        let mut input = Read::take(input, limits::EVENT_BYTES);
        if input.fill_buf().is_ok_and(|start| start.starts_with("\u{feff}".as_bytes())) {
            input.consume(3);
        }
        let raw = Box::<RawValue>::deserialize(&mut serde_json::Deserializer::from_reader(input))
            .map_err(Self::unusable)?;
        // JavaScript lets a string hold half of an emoji, which is no text to us.
        let without_halves = || raw.get().replace("\\ud", "\\u2").replace("\\uD", "\\u2");
        serde_json::from_str(raw.get())
            .or_else(|_| serde_json::from_str(&without_halves()))
            .map(Self)
            .map_err(Self::unusable)
    }

    /// The error for input that is not an event.
    pub fn unusable(why: impl std::fmt::Display) -> Error {
        Error::invalid(format!("its input was not an event: {why}"))
            .with_hint("run `mam install` again; a hook reads the host's JSON on standard input")
    }

    /// Puts the event of a host with these shapes into the usual words.
    pub fn translate(&mut self, shapes: &EventShapes) {
        shapes.translate(&mut self.0);
        // A prompt may come in several parts.
        if let Some(parts) = self.0["prompt"].as_array() {
            let texts: Vec<&str> = parts.iter().filter_map(Value::as_str).collect();
            self.0["prompt"] = texts.join("\n").into();
        }
    }

    /// Whether the event has this field.
    pub fn has(&self, key: &str) -> bool {
        !self.0[key].is_null()
    }

    /// A field's text, unless it is empty.
    pub fn text(&self, key: &str) -> Option<&str> {
        self.0[key].as_str().filter(|text| !text.is_empty())
    }

    /// Whether the event with this name is the end of an agent's turn.
    pub fn ends_turn(name: &str) -> bool {
        matches!(name, "Stop" | "AfterAgent")
    }

    /// Whether the event with this name comes before or after a tool.
    pub fn is_about_tool(name: &str) -> bool {
        Phase::of_event(name).is_some()
    }

    /// The occasion, if the event with this name can have an answer. `environment` is in the
    /// event's folder.
    pub fn occasion(&self, name: &str, environment: &Environment) -> Option<Occasion<'_>> {
        if let Some(phase) = Phase::of_event(name) {
            let call = tool_call(&self.0, phase, environment)?;
            return Some(match phase {
                Phase::Before => Occasion::BeforeTool(call),
                Phase::After | Phase::AfterFailure => Occasion::AfterTool(call),
            });
        }
        Some(match (name, self.text("source")) {
            ("SessionStart", Some("compact")) => Occasion::Start(Start::Compacted),
            ("SessionStart", Some("resume" | "fork")) => Occasion::Start(Start::Resumed),
            ("SessionStart" | "SubagentStart", _) => Occasion::Start(Start::New),
            ("PreCompact", _) => Occasion::Compaction,
            ("UserPromptSubmit" | "BeforeAgent", _) => {
                Occasion::Prompt(self.text("prompt").unwrap_or_default())
            }
            _ => return None,
        })
    }

    pub fn turn<'a>(&'a self, name: &str, occasion: Occasion<'a>, habits: Habits) -> Turn<'a> {
        // A subagent with no id must still not be taken for its parent.
        let subagent = match self.text("agent_id") {
            None if name == "SubagentStart" => Some("subagent"),
            id => id,
        };
        Turn { occasion, subagent, habits }
    }
}
