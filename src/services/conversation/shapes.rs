//! How one host's events and replies differ from the usual ones, as its adapter describes that.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Value, json};

/// The `events` of an `adapter.json`, which `adapters/README.md` describes.
#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct EventShapes {
    /// The usual name for each of the host's own names of events.
    names: BTreeMap<String, String>,
    /// For each usual field, the places where the host may have its value.
    fields: BTreeMap<String, Vec<String>>,
    /// The usual name for each of the host's own names of tools.
    tools: BTreeMap<String, String>,
    powershell_on_windows: Vec<String>,
    output: Option<OutputShape>,
    context: Option<Value>,
    refusal: Option<Value>,
}

/// Where a command's output and status are, in a host that reports both in one text.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
struct OutputShape {
    fields: Vec<String>,
    /// The words before and after the output itself.
    between: Option<[String; 2]>,
    status_follows: String,
}

impl EventShapes {
    /// Returns the usual name of an event.
    pub fn usual_name<'a>(&'a self, name: &'a str) -> &'a str {
        self.names.get(name).map_or(name, String::as_str)
    }

    /// Gives an event the usual fields and tool name.
    pub(super) fn translate(&self, event: &mut Value) {
        for (usual, places) in &self.fields {
            if let Some(value) = first_found(event, places) {
                set_field(event, usual, value);
            }
        }
        if let Some(tool) = event["tool_name"].as_str() {
            let mut tool = self.tools.get(tool).map_or(tool, String::as_str);
            if cfg!(windows) && self.powershell_on_windows.iter().any(|name| name == tool) {
                tool = "powershell";
            }
            event["tool_name"] = tool.into();
        }
        if let Some(shape) = &self.output
            && let Some(Value::String(report)) = first_found(event, &shape.fields)
        {
            event["tool_response"] = shape.response(&report);
            event["error"] = Value::Null;
        }
    }

    /// Returns the reply that gives the model `text`, and perhaps the person a `message`.
    pub fn context_reply(&self, event: &str, text: &str, message: Option<&str>) -> Value {
        let mut reply = match &self.context {
            Some(template) => fill(template, event, text),
            None => {
                json!({ "hookSpecificOutput": { "hookEventName": event, "additionalContext": text } })
            }
        };
        if let Some(message) = message {
            set_field(&mut reply, "systemMessage", message.into());
        }
        reply
    }

    /// Returns the reply that stops a tool.
    pub fn refusal_reply(&self, event: &str, reason: &str) -> Value {
        match &self.refusal {
            Some(template) => fill(template, event, reason),
            None => json!({ "hookSpecificOutput": {
                "hookEventName": event,
                "permissionDecision": "deny",
                "permissionDecisionReason": reason,
            } }),
        }
    }
}

impl OutputShape {
    /// Takes a host's report apart into the usual `tool_response`.
    fn response(&self, report: &str) -> Value {
        let status: Option<i64> = report.rsplit_once(&self.status_follows).and_then(|(_, rest)| {
            rest.split(|next: char| !next.is_ascii_digit() && next != '-').next()?.parse().ok()
        });
        let output = self
            .between
            .as_ref()
            .and_then(|[before, after]| Some(report.split_once(before)?.1.rsplit_once(after)?.0));
        json!({ "output": output.unwrap_or(report), "exit_code": status })
    }
}

/// Returns the value in the first of these places that has one.
fn first_found(event: &Value, places: &[String]) -> Option<Value> {
    let mut values = places.iter().filter_map(|place| {
        let keys: Vec<&str> = place.split('.').collect();
        find(event, &keys)
    });
    values.find(|value| !value.is_null() && value != "")
}

/// Follows keys and list positions. `*` goes into every item, and a text that holds JSON is read.
fn find(value: &Value, keys: &[&str]) -> Option<Value> {
    let Some((key, rest)) = keys.split_first() else { return Some(value.clone()) };
    match value {
        Value::Object(fields) => find(fields.get(*key)?, rest),
        Value::Array(items) if *key == "*" => {
            Some(items.iter().filter_map(|item| find(item, rest)).collect())
        }
        Value::Array(items) => find(items.get(key.parse::<usize>().ok()?)?, rest),
        Value::String(text) if text.starts_with('{') => {
            find(&serde_json::from_str(text).ok()?, keys)
        }
        _ => None,
    }
}

/// Puts a value at a dotted place, making objects on the way there.
fn set_field(whole: &mut Value, place: &str, value: Value) {
    let mut target = whole;
    for key in place.split('.') {
        if !target.is_object() {
            *target = json!({});
        }
        target = &mut target[key];
    }
    *target = value;
}

/// Returns a reply's template with the event's name and the text in their places.
fn fill(template: &Value, event: &str, text: &str) -> Value {
    match template {
        Value::Object(fields) => {
            fields.iter().map(|(key, inner)| (key.as_str(), fill(inner, event, text))).collect()
        }
        Value::String(word) if word == "{event}" => event.into(),
        Value::String(word) if word == "{text}" => text.into(),
        other => other.clone(),
    }
}
