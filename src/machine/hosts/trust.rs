//! Whether the person has told Codex to trust our hooks. This only reads: trust is theirs to give.

use std::path::Path;

use serde_json::json;
use sha2::{Digest, Sha256};

use super::json::{Document, runs_mam};
use crate::base::fs::{read_file, resolve};

/// Whether our hooks are trusted for each event that `counts`.
pub fn is_trusted(folder: &Path, counts: impl Fn(&str) -> bool) -> bool {
    all_trusted(folder, counts).unwrap_or(false)
}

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
                // Codex hashes this JSON, compact and with its keys in order.
                let mut identity = json!({
                    "event_name": event,
                    "hooks": [{ "async": false, "command": handler["command"], "timeout": handler["timeout"], "type": "command" }],
                });
                if let Some(matcher) = group.get("matcher").filter(|_| event != "stop") {
                    identity["matcher"] = matcher.clone();
                }
                let digest: String = Sha256::digest(identity.to_string())
                    .iter()
                    .map(|byte| format!("{byte:02x}"))
                    .collect();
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

fn snake_case(name: &str) -> String {
    let marked: String = name
        .chars()
        .flat_map(|c| c.is_uppercase().then_some('_').into_iter().chain(c.to_lowercase()))
        .collect();
    marked.trim_start_matches('_').to_owned()
}
