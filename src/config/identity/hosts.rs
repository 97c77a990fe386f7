//! Tells from its variables which agent host, if any, started this process.
//!
//! Invariant: any sign of an agent makes the caller one, since a person is shown every project.

use crate::config::environment::Environment;

/// The variables that one agent host sets.
struct HostVariables {
    name: &'static str,
    /// Those that only show that it is the host.
    markers: &'static [&'static str],
    /// Those that hold its conversation's id.
    sessions: &'static [&'static str],
}

const fn host(
    name: &'static str,
    markers: &'static [&'static str],
    sessions: &'static [&'static str],
) -> HostVariables {
    HostVariables { name, markers, sessions }
}

const HOSTS: &[HostVariables] = &[
    host(
        "claude",
        &["CLAUDE_CODE_CHILD_SESSION", "CLAUDE_CODE_ENTRYPOINT"],
        &["CLAUDE_CODE_SESSION_ID"],
    ),
    host(
        "codex",
        &["CODEX_CI", "CODEX_VERSION", "CODEX_SANDBOX"],
        &["CODEX_THREAD_ID", "CODEX_SESSION_ID"],
    ),
    host("gemini", &["GEMINI_CLI"], &["GEMINI_SESSION_ID"]),
    host("opencode", &["OPENCODE"], &["OPENCODE_SESSION_ID"]),
    host("pi", &["PI_CODING_AGENT"], &["PI_SESSION_ID"]),
    host("copilot", &["COPILOT_CLI", "COPILOT_AGENT"], &["COPILOT_AGENT_SESSION_ID"]),
    host("qwen", &["QWEN_CODE"], &["QWEN_CODE_SESSION_ID"]),
    host("cursor", &["CURSOR_AGENT"], &[]),
    host("droid", &["FACTORY_EXEC_TARGET_AUTONOMY", "DROID_PROJECT_DIR"], &[]),
    host("amp", &[], &["AMP_CURRENT_THREAD_ID"]),
    host("antigravity", &["ANTIGRAVITY_AGENT"], &[]),
    host("augment", &["AUGMENT_AGENT"], &[]),
    host("cline", &["CLINE_ACTIVE"], &[]),
    host("goose", &["GOOSE_TERMINAL"], &[]),
    host("hermes", &[], &["HERMES_SESSION_ID"]),
    host("openclaw", &["OPENCLAW_SHELL"], &[]),
    host("roo", &["ROO_ACTIVE"], &[]),
];

/// Returns the host's name and its conversation's id. A host that another one started inherits the
/// outer one's variables, so the one that `AI_AGENT` names comes first.
pub fn detect(environment: &Environment) -> (Option<String>, Option<String>) {
    let is_present = |host: &&HostVariables| {
        host.markers.iter().chain(host.sessions).any(|name| environment.get(name).is_some())
    };
    let declared = environment.get("AI_AGENT").map(declared_name);
    let named = HOSTS.iter().find(|host| declared == Some(host.name));
    let name = named.or_else(|| HOSTS.iter().find(is_present)).map(|host| host.name);
    let name = name.or(declared).or_else(|| from_weaker_signs(environment));
    let conversation = name.and_then(|name| conversation_in(name, environment));
    (name.map(str::to_owned), conversation.map(str::to_owned))
}

/// Returns the id that the variables give for a conversation in the host called `name`.
pub fn conversation_in<'a>(name: &str, environment: &'a Environment) -> Option<&'a str> {
    let host = HOSTS.iter().find(|host| host.name == name)?;
    host.sessions.iter().find_map(|name| environment.get(name))
}

/// Returns the host in a value such as `claude-code_2-1-358_agent` or `github_copilot_vscode_agent`.
fn declared_name(value: &str) -> &str {
    value
        .split(['-', '_', '@'])
        .find(|word| !word.is_empty() && *word != "github")
        .unwrap_or("agent")
}

/// Recognises the agents that set no variable of their own alone.
fn from_weaker_signs(environment: &Environment) -> Option<&str> {
    let is_set = |name| environment.get(name).is_some();
    // Claude Code's extensions also set this in the editor's terminal, where the person types. Its
    // own commands have the markers above.
    let is_in_editor = is_set("CLAUDE_CODE_SSE_PORT")
        || environment.get("TERM_PROGRAM") == Some("vscode")
        || environment.get("TERMINAL_EMULATOR").is_some_and(|name| name.starts_with("JetBrains"));
    if is_set("CLAUDECODE") && !is_in_editor {
        return Some("claude");
    }
    if let Some(name @ ("amp" | "crush" | "goose")) = environment.get("AGENT") {
        return Some(name);
    }
    // Droid and Kimi Code show themselves only by a shell in which nothing may prompt.
    if environment.get("TERM") != Some("dumb") || !is_set("GIT_TERMINAL_PROMPT") {
        return None;
    }
    if is_set("GIT_SEQUENCE_EDITOR") && is_set("GCM_INTERACTIVE") {
        return Some("droid");
    }
    Some(if is_set("NO_COLOR") { "kimi" } else { "agent" })
}

#[test]
fn a_person_is_told_from_each_agent() {
    for (variables, expected) in [
        ("TERM=xterm", None),
        ("TERM=dumb INSIDE_EMACS=30", None),
        ("TERM=xterm GIT_TERMINAL_PROMPT=0 NO_COLOR=1", None),
        ("TERM_PROGRAM=vscode CURSOR_TRACE_ID=1 COPILOT_MODEL=x AGENT=smith", None),
        ("CLAUDECODE=1 TERM_PROGRAM=vscode", None),
        ("CLAUDECODE=1 CLAUDE_CODE_SSE_PORT=1", None),
        ("CLAUDECODE=1", Some("claude")),
        ("CLAUDECODE=1 TERM_PROGRAM=vscode CLAUDE_CODE_CHILD_SESSION=1", Some("claude")),
        ("CLAUDECODE=1 TERM_PROGRAM=vscode CLAUDE_CODE_ENTRYPOINT=cli", Some("claude")),
        ("CLAUDECODE=1 TERM_PROGRAM=vscode CURSOR_AGENT=1", Some("cursor")),
        ("CLAUDECODE=1 AI_AGENT=github_copilot_vscode_agent", Some("copilot")),
        ("COPILOT_CLI=1", Some("copilot")),
        ("QWEN_CODE=1", Some("qwen")),
        ("AI_AGENT=devin@1", Some("devin")),
        ("AI_AGENT=_", Some("agent")),
        ("TERM=dumb GIT_TERMINAL_PROMPT=0 NO_COLOR=1", Some("kimi")),
        (
            "TERM=dumb GIT_TERMINAL_PROMPT=0 GIT_SEQUENCE_EDITOR=true GCM_INTERACTIVE=never",
            Some("droid"),
        ),
        ("TERM=dumb GIT_TERMINAL_PROMPT=0", Some("agent")),
    ] {
        let pairs = variables.split(' ').filter_map(|pair| pair.split_once('='));
        assert_eq!(detect(&Environment::new("", pairs)).0.as_deref(), expected, "{variables}");
    }
}
