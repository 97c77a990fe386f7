//! Tells from its variables which agent host, if any, started this process.

use crate::config::environment::Environment;

/// The variables that one agent host sets.
struct HostVariables {
    name: &'static str,
    /// Those that only show that it is the host.
    markers: &'static [&'static str],
    /// Those that hold its conversation's id.
    sessions: &'static [&'static str],
}

const HOSTS: [HostVariables; 5] = [
    HostVariables {
        name: "claude",
        markers: &["CLAUDECODE"],
        sessions: &["CLAUDE_CODE_SESSION_ID"],
    },
    HostVariables {
        name: "codex",
        markers: &["CODEX_CI", "CODEX_VERSION"],
        sessions: &["CODEX_THREAD_ID", "CODEX_SESSION_ID"],
    },
    HostVariables { name: "gemini", markers: &["GEMINI_CLI"], sessions: &["GEMINI_SESSION_ID"] },
    HostVariables { name: "opencode", markers: &["OPENCODE"], sessions: &["OPENCODE_SESSION_ID"] },
    HostVariables { name: "pi", markers: &["PI_CODING_AGENT"], sessions: &["PI_SESSION_ID"] },
];

/// Returns the host's name and its conversation's id. A host that another one started inherits the
/// outer one's variables, so the one that `AI_AGENT` names comes first.
pub fn detect(environment: &Environment) -> (Option<String>, Option<String>) {
    let first_set = |names: &[&str]| names.iter().find_map(|name| environment.get(name));
    let is_present =
        |host: &&HostVariables| first_set(host.markers).or(first_set(host.sessions)).is_some();
    let declared = environment.get("AI_AGENT").and_then(|value| value.split(['-', '_']).next());
    let named = HOSTS.iter().find(|host| declared == Some(host.name));
    match named.or_else(|| HOSTS.iter().find(is_present)) {
        Some(host) => (Some(host.name.to_owned()), first_set(host.sessions).map(str::to_owned)),
        None => (declared.map(str::to_owned), None),
    }
}
