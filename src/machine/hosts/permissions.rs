//! Which commands and MCP tools an agent may run unasked. Every host's rules are made from these
//! tables.

/// Whether an agent may run a command or a tool without asking.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Permission {
    /// It activates no note, and has no flag that writes outside the vault and `state_dir`.
    Allow,
    /// The host shows its own prompt first.
    Ask,
}

use Permission::{Allow, Ask};

/// The permission of each command.
pub const COMMANDS: &[(&str, Permission)] = &[
    ("context", Allow),
    ("search", Allow),
    ("recall", Allow),
    ("list", Allow),
    ("show", Allow),
    ("propose", Allow),
    ("session-summary", Allow),
    ("pending", Allow),
    ("status", Allow),
    ("doctor", Allow),
    ("why", Allow),
    ("history", Allow),
    ("stats", Allow),
    ("conflicts", Allow),
    ("check", Allow),
    ("model status", Allow),
    ("rebuild-index", Allow),
    ("protocol", Allow),
    ("completions", Allow),
    ("version", Allow),
    ("project list", Allow),
    ("config show", Allow),
    ("config path", Allow),
    ("config check", Allow),
    ("confirm", Ask),
    ("remember", Ask),
    ("reject", Ask),
    ("forget", Ask),
    ("review", Ask),
    ("resolve", Ask),
    ("undo", Ask),
    ("tidy", Ask),
    ("skill", Ask),
    ("purge", Ask),
    ("pin", Ask),
    ("lift", Ask),
    ("edit", Ask),
    ("share", Ask),
    ("project trust", Ask),
    ("project link", Ask),
    ("project rename", Ask),
    ("config set", Ask),
    ("recover", Ask),
    ("init", Ask),
    ("setup", Ask),
    ("install", Ask),
    ("install-agent", Ask),
    ("uninstall", Ask),
    ("watch", Ask),
    ("serve", Ask),
    ("ui", Ask),
    ("token create", Ask),
    ("token list", Ask),
    ("token revoke", Ask),
    ("stop", Ask),
    ("service install", Ask),
    ("service uninstall", Ask),
    ("import", Ask),
    ("export", Ask),
    ("mcp", Ask),
    ("mcp-config", Ask),
    ("backup", Ask),
    ("restore", Ask),
    ("sync", Ask),
    ("bot telegram", Ask),
    ("run", Ask),
    ("hook", Ask),
    ("zcode-hook", Ask),
    ("eval", Ask),
    ("model install", Ask),
    ("model remove", Ask),
    ("demo", Ask),
    ("man", Ask),
];

/// The permission of each MCP tool.
pub const TOOLS: &[(&str, Permission)] = &[
    ("memory_brief", Allow),
    ("memory_search", Allow),
    ("memory_read", Allow),
    ("memory_list", Allow),
    ("memory_status", Allow),
    ("memory_tidy", Allow),
    ("memory_propose", Allow),
    ("memory_update", Allow),
    ("memory_session_summary", Allow),
    ("memory_confirm", Ask),
    ("memory_reject", Ask),
    ("memory_forget", Ask),
    ("memory_pin", Ask),
    ("memory_alias", Ask),
];

/// Repeats `template` for each command that its placeholder stands for, or once if it has none.
/// `{allow}` and `{ask}` give `project list`, `{allow:words}` gives `"project", "list"`, and
/// `{allow:all}` gives one JSON list. `{allow-tool}` and its kin do the same for tools.
pub fn expand(template: &str) -> Vec<String> {
    let placeholders = [
        ("allow", COMMANDS, Allow),
        ("ask", COMMANDS, Ask),
        ("allow-tool", TOOLS, Allow),
        ("ask-tool", TOOLS, Ask),
    ];
    for (name, table, permission) in placeholders {
        let commands =
            table.iter().filter(|(_, theirs)| *theirs == permission).map(|(command, _)| *command);
        let [plain, words, all] = ["", ":words", ":all"].map(|form| format!("{{{name}{form}}}"));
        if template.contains(&all) {
            return vec![
                template.replace(&all, &serde_json::Value::from_iter(commands).to_string()),
            ];
        }
        if template.contains(&plain) || template.contains(&words) {
            let quoted = |command: &str| format!("\"{}\"", command.replace(' ', "\", \""));
            return commands
                .map(|command| template.replace(&plain, command).replace(&words, &quoted(command)))
                .collect();
        }
    }
    vec![template.to_owned()]
}
