//! A stand-in for an agent at work, for `demo` and `eval`. It sends the events that Claude Code
//! would through the hook's own code, and runs no tool.

use std::{fs, path::Path, time::Duration};

use serde_json::{Value, json};

use crate::{
    base::{
        clock::Clock,
        error::{IoContext, Result},
    },
    config::{environment::Environment, settings::Settings},
    domain::scope::Caller,
    memory::Memory,
    services::conversation::{Habits, HostEvent},
};

/// A simulated agent: one conversation in one checkout.
pub struct Rehearsal {
    memory: Memory,
    environment: Environment,
}

impl Rehearsal {
    /// Makes `checkout` a Git checkout, as far as `mam` can tell, and a conversation in it.
    pub fn new(settings: &Settings, checkout: &Path, session: &str) -> Result<Self> {
        fs::create_dir_all(checkout.join(".git")).or_cannot("create", checkout)?;
        let environment = Environment::bare(checkout);
        let caller = Caller {
            host: Some("claude".to_owned()),
            session: Some(session.to_owned()),
            ..Caller::identify(&environment, settings)
        };
        Ok(Self { memory: Memory::new(settings.clone(), caller, Clock::System), environment })
    }

    /// Starts the conversation, and returns what the agent is told.
    pub fn start(&self) -> Result<String> {
        self.send("SessionStart", json!({ "source": "startup" }))
    }

    /// Sends a prompt, and returns what the agent is told with it.
    pub fn prompt(&self, text: &str) -> Result<String> {
        self.send("UserPromptSubmit", json!({ "prompt": text }))
    }

    /// Reports that a file was read, and returns what the agent is told.
    pub fn read(&self, path: &str) -> Result<String> {
        self.send(
            "PostToolUse",
            json!({ "tool_name": "Read", "tool_input": { "file_path": path } }),
        )
    }

    /// Reports that a file was edited, and returns what the agent is told.
    pub fn edit(&self, path: &str) -> Result<String> {
        self.send(
            "PostToolUse",
            json!({ "tool_name": "Edit", "tool_input": { "file_path": path } }),
        )
    }

    /// Reports a command that succeeded and printed nothing, and returns what the agent is told.
    pub fn run(&self, line: &str) -> Result<String> {
        let input = json!({ "command": line });
        let response = json!({ "stdout": "" });
        self.send(
            "PostToolUse",
            json!({ "tool_name": "Bash", "tool_input": input, "tool_response": response }),
        )
    }

    /// Announces a command, and returns why it is stopped; empty if it is not.
    pub fn try_to_run(&self, line: &str) -> Result<String> {
        self.send("PreToolUse", json!({ "tool_name": "Bash", "tool_input": { "command": line } }))
    }

    /// Sends the event called `name` through the hook, and returns the text of the reply.
    fn send(&self, name: &str, fields: Value) -> Result<String> {
        let event = HostEvent::read(fields.to_string().as_bytes())?;
        let Some(occasion) = event.occasion(name, &self.environment) else {
            return Ok(String::new());
        };
        let reply = self.memory.answer(&event.turn(name, occasion, Habits::default()))?;
        let context = reply.context.clone();
        self.memory.delivered(reply, Duration::ZERO);
        Ok(context)
    }
}
