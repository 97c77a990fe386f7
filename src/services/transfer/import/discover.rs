//! Finds the memory that other programs keep on this machine.

use std::path::PathBuf;

use super::{Format, Import};
use crate::{config::environment::Environment, domain::scope::Scope};

/// Returns an import for each usual place that exists. It may turn out to hold nothing.
pub fn discover(environment: &Environment) -> Vec<Import> {
    let folder = |variable: &str, usual: &str| {
        environment.absolute(environment.get(variable).unwrap_or(usual))
    };
    let variable = |name: &str| environment.get(name).map(|path| environment.absolute(path));
    let claude = folder("CLAUDE_CONFIG_DIR", "~/.claude");
    let codex = folder("CODEX_HOME", "~/.codex");
    let mut personal = vec![
        (Format::Claude, claude.join("projects")),
        (Format::Markdown, claude.join("CLAUDE.md")),
        (Format::Codex, codex.join("memories")),
        (Format::Markdown, codex.join("AGENTS.md")),
        (Format::Gemini, folder("GEMINI_CLI_HOME", "~").join(".gemini")),
        (Format::ClaudeMem, environment.absolute("~/.claude-mem/claude-mem.db")),
        (Format::AgentMemory, folder("AGENT_MEMORY_DIR", "~/.claude/memory").join("memory.db")),
        (Format::BasicMemory, folder("BASIC_MEMORY_HOME", "~/basic-memory")),
        (Format::DeepMemory, environment.absolute("~/.deep-memory/deep-memory.db")),
    ];
    if let Some(path) = variable("MEMORY_FILE_PATH") {
        personal.push((Format::McpMemory, path));
    }
    if let Some(path) = variable("APPDATA") {
        personal.push((Format::AgentMemory, path.join("claude/memory/memory.db")));
    }

    let checkout = environment.directory.ancestors().find(|folder| folder.join(".git").exists());
    let in_project = [
        (Format::Markdown, "CLAUDE.md"),
        (Format::Markdown, "AGENTS.md"),
        (Format::Markdown, "GEMINI.md"),
        (Format::Cursor, ".cursor/rules"),
        (Format::Cursor, ".cursorrules"),
        (Format::Cline, "memory-bank"),
        (Format::DeepMemory, ".deep-memory/deep-memory.db"),
    ];

    let mut imports = Vec::new();
    for (format, path) in personal {
        // A home folder can be a checkout of dotfiles, and one's own rules are not about that
        // project.
        let default_scope = if format == Format::Markdown { Some(Scope::Global) } else { None };
        imports.push(import_of(format, path, default_scope));
    }
    if let Some(checkout) = checkout {
        for (format, path) in in_project {
            imports.push(import_of(format, checkout.join(path), None));
        }
    }
    imports.retain(|import| import.path.exists());
    imports
}

fn import_of(format: Format, path: PathBuf, default_scope: Option<Scope>) -> Import {
    Import { format: Some(format), default_scope, ..Import::new(path) }
}
