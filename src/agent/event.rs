//! What a host sends to a hook.

use std::io::{BufRead, Read};

use serde::Deserialize;
use serde_json::{Value, value::RawValue};

use super::{Habits, Occasion, Start, Turn};
use crate::{
    error::{Error, Result},
    limits,
};

/// Hosts name the same moments differently, and each adds fields of its own.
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

    pub fn unusable(why: impl std::fmt::Display) -> Error {
        Error::invalid(format!("its input was not an event: {why}"))
            .with_hint("run `mam install` again; a hook reads the host's JSON on standard input")
    }

    /// A field's text, unless it is empty.
    pub fn text(&self, key: &str) -> Option<&str> {
        self.0[key].as_str().filter(|text| !text.is_empty())
    }

    /// Whether the event with this name is the end of an agent's turn.
    pub fn ends_turn(name: &str) -> bool {
        matches!(name, "Stop" | "AfterAgent")
    }

    /// The occasion, if the event with this name takes context.
    pub fn occasion(&self, name: &str) -> Option<Occasion<'_>> {
        Some(match (name, self.text("source")) {
            ("SessionStart", Some("compact")) => Occasion::Start(Start::Compacted),
            ("SessionStart", Some("resume")) => Occasion::Start(Start::Resumed),
            ("SessionStart" | "SubagentStart", _) => Occasion::Start(Start::New),
            ("UserPromptSubmit" | "BeforeAgent", _) => {
                Occasion::Prompt(self.text("prompt").unwrap_or_default())
            }
            _ => return None,
        })
    }

    pub fn turn(&self, name: &str, habits: Habits) -> Option<Turn<'_>> {
        // A subagent with no id must still not be taken for its parent.
        let subagent = self.text("agent_id").or((name == "SubagentStart").then_some("subagent"));
        Some(Turn { occasion: self.occasion(name)?, subagent, habits })
    }
}
