//! The folders under the home folder in which agents and memory tools keep their files.

use std::path::{Path, PathBuf};

use super::environment::Environment;

/// Each tool's own folder, wherever its variable has moved it.
#[derive(Clone, Debug)]
pub struct HostFolders {
    pub home: PathBuf,
    pub claude: PathBuf,
    pub codex: PathBuf,
    pub gemini: PathBuf,
    pub opencode: PathBuf,
    pub pi: PathBuf,
    pub hermes: PathBuf,
    pub cline: PathBuf,
    pub serena: PathBuf,
}

impl HostFolders {
    /// Works the folders out from the variables, without looking at the disk.
    pub fn of(environment: &Environment) -> Self {
        let folder = |variable: &str, usual: &str| {
            environment.absolute(environment.get(variable).unwrap_or(usual))
        };
        let usual_hermes = if cfg!(windows) {
            folder("LOCALAPPDATA", "~/AppData/Local").join("hermes")
        } else {
            environment.absolute("~/.hermes")
        };
        let given =
            |variable: &str| environment.get(variable).map(|path| environment.absolute(path));
        Self {
            home: environment.absolute("~"),
            claude: folder("CLAUDE_CONFIG_DIR", "~/.claude"),
            codex: folder("CODEX_HOME", "~/.codex"),
            gemini: folder("GEMINI_CLI_HOME", "~").join(".gemini"),
            opencode: given("OPENCODE_CONFIG_DIR")
                .unwrap_or_else(|| folder("XDG_CONFIG_HOME", "~/.config").join("opencode")),
            pi: folder("PI_CODING_AGENT_DIR", "~/.pi/agent"),
            hermes: given("HERMES_HOME").unwrap_or(usual_hermes),
            cline: folder("CLINE_DIR", "~/.cline"),
            serena: folder("SERENA_HOME", "~/.serena"),
        }
    }

    /// Returns the files, and the folders of files, that hold the person's rules for all projects.
    pub fn personal_rules(&self) -> Vec<PathBuf> {
        let mut paths = vec![
            self.claude.join("CLAUDE.md"),
            self.claude.join("rules"),
            self.codex.join("AGENTS.override.md"),
            self.codex.join("AGENTS.md"),
            self.gemini.join("GEMINI.md"),
            self.opencode.join("AGENTS.md"),
            self.pi.join("AGENTS.md"),
            self.cline.join("rules"),
        ];
        let under_home = [
            "CLAUDE.md",
            "AGENTS.md",
            "GEMINI.md",
            ".agents/AGENTS.md",
            ".copilot/copilot-instructions.md",
            ".cursor/rules",
            ".codeium/windsurf/memories/global_rules.md",
            "Documents/Cline/Rules",
            "Cline/Rules",
        ];
        paths.extend(under_home.map(|path| self.home.join(path)));
        paths
    }

    /// Whether one of the hosts that keep memory files of their own is on this machine.
    pub fn has_any_that_remembers(&self) -> bool {
        [&self.claude, &self.codex, &self.gemini, &self.hermes].iter().any(|folder| folder.is_dir())
    }

    /// Whether a file is among the [`personal_rules`](Self::personal_rules).
    pub fn has_personal_rules_in(&self, file: &Path) -> bool {
        self.personal_rules().iter().any(|path| file.starts_with(path))
    }
}
