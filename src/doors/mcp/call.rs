//! One attempt at a request: its memory, the person's consent, and the shape of its result.

use std::sync::mpsc::{Receiver, Sender, channel};

use rmcp::model::{
    CallToolResult, ElicitRequestParams, ElicitationSchema, InputResponses, JsonObject,
};
use serde::Serialize;
use serde_json::Value;

use crate::{
    base::{
        clock::Clock,
        error::{Error, ErrorKind, Result, printable},
        text::{short_hash, without_folders},
    },
    config::settings::Settings,
    domain::scope::{Caller, Scope},
    memory::Memory,
};

/// The name of the form's one field, a box that the person ticks.
const AGREED: &str = "confirm";

/// One attempt at a request, with the answers that the person has given so far.
pub struct McpCall {
    settings: Settings,
    caller: Caller,
    /// What the person has answered so far; `None` if the client cannot show them a form.
    answers: Option<InputResponses>,
    /// Collects the notices of each `Memory` that this attempt hands out.
    notices: (Sender<String>, Receiver<String>),
}

/// Why an attempt stopped.
pub enum Halt {
    Refused(Error),
    /// The person has to answer this first.
    Question {
        key: String,
        form: Box<ElicitRequestParams>,
    },
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Refused(error)
    }
}

impl McpCall {
    pub fn new(settings: Settings, caller: Caller, answers: Option<InputResponses>) -> Self {
        Self { settings, caller, answers, notices: channel() }
    }

    /// Moves the call into the project that the client named, if it named one.
    pub fn within(mut self, project: Option<&str>) -> Self {
        if let Some(name) = project.map(str::trim).filter(|name| !name.is_empty()) {
            self.caller = self.caller.within(Scope::Project, name);
        }
        self
    }

    /// Returns the caller's memory, without the person's consent.
    pub fn memory(&self) -> Memory {
        let notices = self.notices.0.clone();
        Memory::new(self.settings.clone(), self.caller.clone(), Clock::System).with_notices(
            move |notice| {
                let _ = notices.send(notice.to_owned());
            },
        )
    }

    /// Returns the memory with the person's consent, and stops the attempt to ask for it if need
    /// be. If the client cannot ask, `confirm_by` decides. An answer holds only for this very
    /// question about this `revision` of the note.
    pub fn consented(&self, question: &str, revision: &str) -> Result<Memory, Halt> {
        let memory = self.memory();
        let Some(answers) = &self.answers else { return Ok(memory) };
        // Nobody is troubled with what the caller could not do even if they agreed.
        let memory = memory.with_human_consent();
        memory.require_consent()?;
        let key = format!("consent-{}", short_hash(format!("{revision}{question}").as_bytes(), 16));
        match answers.get(&key) {
            None => Err(Halt::Question { key, form: Box::new(form(question)?) }),
            Some(answer) if answer["action"] == "accept" && answer["content"][AGREED] == true => {
                Ok(memory)
            }
            Some(_) => Err(Error::new(
                ErrorKind::NeedsHuman,
                "the person was asked and did not agree; nothing was changed",
            )
            .with_hint(
                "do not try again unasked; they can also decide in a terminal or in Obsidian",
            )
            .into()),
        }
    }

    /// Makes a tool's result from `fields` and the notices that the library gave on the way.
    pub fn result(&self, mut fields: JsonObject) -> CallToolResult {
        let mut notices: Vec<String> = self.notices.1.try_iter().collect();
        if self.caller.hides_paths {
            notices = notices.iter().map(|notice| without_folders(notice)).collect();
        }
        if !notices.is_empty() {
            fields.insert("notices".to_owned(), notices.into());
        }
        CallToolResult::structured(fields.into())
    }
}

/// Makes the form that puts a yes-or-no question to the person.
fn form(question: &str) -> Result<ElicitRequestParams> {
    let schema = ElicitationSchema::builder()
        .required_bool_with(AGREED, |field| field.title("Confirm").with_default(true))
        .build();
    Ok(ElicitRequestParams::FormElicitationParams {
        meta: None,
        message: printable(question),
        requested_schema: schema.map_err(Error::invalid)?,
    })
}

/// Returns the fields of a value, named as in the command line's JSON.
pub fn fields(value: &impl Serialize) -> Result<JsonObject> {
    match serde_json::to_value(value).map_err(Error::invalid)? {
        Value::Object(fields) => Ok(fields),
        _ => Ok(JsonObject::new()),
    }
}
