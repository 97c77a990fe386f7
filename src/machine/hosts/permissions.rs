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
/// `adapters/README.md` lists the placeholders.
pub fn expand(template: &str) -> Vec<String> {
    let placeholders = [
        ("allow", COMMANDS, Allow),
        ("ask", COMMANDS, Ask),
        ("allow-tool", TOOLS, Allow),
        ("ask-tool", TOOLS, Ask),
    ];
    for (name, table, permission) in placeholders {
        for form in ["", ":words", ":first", ":choices", ":commas", ":all"] {
            let placeholder = format!("{{{name}{form}}}");
            if template.contains(&placeholder) {
                let texts = spell(table, permission, form);
                return texts.iter().map(|text| template.replace(&placeholder, text)).collect();
            }
        }
    }
    vec![template.to_owned()]
}

/// Writes the commands that have a permission, in the form that a placeholder asks for.
fn spell(table: &[(&str, Permission)], permission: Permission, form: &str) -> Vec<String> {
    let commands = table.iter().filter(|(_, theirs)| *theirs == permission);
    let mut commands: Vec<String> = commands.map(|(command, _)| (*command).to_owned()).collect();
    match form {
        ":words" => {
            commands.iter().map(|it| format!("\"{}\"", it.replace(' ', "\", \""))).collect()
        }
        ":choices" => vec![commands.join("|")],
        ":commas" => vec![commands.join(",")],
        ":all" => vec![serde_json::Value::from(commands).to_string()],
        // `project` must ask, although `project list` need not.
        ":first" if permission == Allow => {
            commands.retain(|command| !command.contains(' '));
            commands
        }
        ":first" => {
            for command in &mut commands {
                command.truncate(command.find(' ').unwrap_or(command.len()));
            }
            commands.dedup();
            commands
        }
        _ => commands,
    }
}
