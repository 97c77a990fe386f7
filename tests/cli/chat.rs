//! The events that a host sends to `mam hook`.

use serde_json::{Value, json};

use crate::home::*;

/// One conversation of one host.
pub struct Chat(pub Home, pub &'static str, pub &'static str);

impl Chat {
    pub fn reply(&self, mut event: Value) -> Value {
        event["session_id"] = self.2.into();
        let output = self.0.piped(&["hook", self.1], event.to_string().as_bytes());
        assert_eq!((output.status.code(), text(&output.stderr)), (Some(0), String::new()));
        if output.stdout.is_empty() {
            return Value::Null;
        }
        let reply: Value = serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!(reply["hookSpecificOutput"]["hookEventName"], event["hook_event_name"]);
        reply
    }

    pub fn send(&self, event: Value) -> String {
        self.reply(event)["hookSpecificOutput"]["additionalContext"]
            .as_str()
            .unwrap_or_default()
            .to_owned()
    }

    pub fn start(&self) -> String {
        self.send(json!({"hook_event_name": "SessionStart", "source": "startup"}))
    }

    pub fn say(&self, prompt: &str) -> String {
        self.send(json!({"hook_event_name": if self.1 == "gemini" { "BeforeAgent" } else { "UserPromptSubmit" }, "prompt": prompt}))
    }
}
