//! Tells from its variables which agent host, if any, started this process.

use crate::config::environment::Environment;

/// A host's name, the variables that show it, and those that hold its conversation's id.
const HOSTS: [(&str, &[&str], &[&str]); 5] = [
    ("claude", &["CLAUDECODE"], &["CLAUDE_CODE_SESSION_ID"]),
    ("codex", &["CODEX_CI", "CODEX_VERSION"], &["CODEX_THREAD_ID", "CODEX_SESSION_ID"]),
    ("gemini", &["GEMINI_CLI"], &["GEMINI_SESSION_ID"]),
    ("opencode", &["OPENCODE"], &["OPENCODE_SESSION_ID"]),
    ("pi", &["PI_CODING_AGENT"], &["PI_SESSION_ID"]),
];

/// The host and its conversation. A host that another one started inherits the outer one's
/// variables, so the one that `AI_AGENT` names comes first.
pub fn detect(environment: &Environment) -> (Option<String>, Option<String>) {
    let first_set = |names: &[&str]| names.iter().find_map(|name| environment.get(name));
    let declared = environment.get("AI_AGENT").and_then(|value| value.split(['-', '_']).next());
    let host = HOSTS.iter().find(|(name, ..)| declared == Some(name)).or_else(|| {
        HOSTS.iter().find(|(_, signs, sessions)| first_set(signs).or(first_set(sessions)).is_some())
    });
    match host {
        Some((name, _, sessions)) => {
            (Some((*name).to_owned()), first_set(sessions).map(str::to_owned))
        }
        None => (declared.map(str::to_owned), None),
    }
}
