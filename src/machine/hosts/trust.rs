//! Whether the person has told Codex to trust our hooks. This only reads: trust is theirs to give.

use std::path::Path;

use serde_json::{Value, json};

use super::json::{Document, runs_mam};
use crate::base::{
    fs::{read_file, resolve},
    text::sha256,
};

/// Whether our hooks are trusted for each event that `counts`.
pub fn is_trusted(folder: &Path, counts: impl Fn(&str) -> bool) -> bool {
    all_trusted(folder, counts).unwrap_or(false)
}

/// Compares our hooks with the hashes in Codex's settings. Returns `None` if either file cannot be
/// read.
fn all_trusted(folder: &Path, counts: impl Fn(&str) -> bool) -> Option<bool> {
    let file = folder.join("hooks.json");
    let hooks = Document::parse(&read_file(&file).ok()?).ok()?.value();
    let config = String::from_utf8(read_file(&folder.join("config.toml")).ok()?).ok()?;
    let config: toml_edit::DocumentMut = config.trim_start_matches('\u{feff}').parse().ok()?;
    let states = config.get("hooks")?.get("state")?;

    let mut is_trusted = true;
    for (name, groups) in hooks["hooks"].as_object()? {
        if !counts(name) {
            continue;
        }
        let event = snake_case(name);
        for (group_number, group) in groups.as_array()?.iter().enumerate() {
            let handlers = group["hooks"].as_array().into_iter().flatten().enumerate();
            for (number, handler) in handlers.filter(|(_, handler)| runs_mam(name, handler)) {
                let digest = hook_digest(&event, group, handler);
                let state = [file.clone(), resolve(&file)].iter().find_map(|file| {
                    states.get(format!("{}:{event}:{group_number}:{number}", file.display()))
                });
                is_trusted &= state
                    .and_then(|state| state.get("trusted_hash")?.as_str()?.strip_prefix("sha256:"))
                    == Some(&digest);
            }
        }
    }
    Some(is_trusted)
}

/// Returns the hash under which Codex records its trust in one hook.
fn hook_digest(event: &str, group: &Value, handler: &Value) -> String {
    // Codex hashes this JSON, compact and with its keys in order.
    let mut identity = json!({
        "event_name": event,
        "hooks": [{
            "async": false,
            "command": handler["command"],
            "timeout": handler["timeout"],
            "type": "command",
        }],
    });
    if event != "stop"
        && let Some(matcher) = group.get("matcher")
    {
        identity["matcher"] = matcher.clone();
    }
    sha256(identity.to_string().as_bytes())
}

/// Turns `SessionStart` into `session_start`.
fn snake_case(name: &str) -> String {
    let mut snake = String::new();
    for letter in name.chars() {
        if letter.is_uppercase() {
            snake.push('_');
        }
        snake.extend(letter.to_lowercase());
    }
    snake.trim_start_matches('_').to_owned()
}
