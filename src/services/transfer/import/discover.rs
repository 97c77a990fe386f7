//! Finds the memory that other programs keep on this machine, and the instruction files of the
//! checkout.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

use super::{
    Format, Import,
    formats::{claude, codex, gemini, hermes},
};
use crate::{
    base::fs::{read_file, resolve},
    config::{environment::Environment, host_folders::HostFolders},
    domain::{note::Problem, scope::Scope},
    storage::sources::{RULE_FOLDERS, SINGLE_FILES},
};

const BY_ITS_PATH: &str = "import it by its path, if its rules are yours";

/// The places in which a search has found something.
#[derive(Default)]
pub struct Discovered {
    /// An import for each. It may turn out to hold nothing.
    pub sources: Vec<Import>,
    /// What was found, and is not offered.
    pub passed_over: Vec<Problem>,
}

/// Looks in every usual place.
pub fn discover(environment: &Environment) -> Discovered {
    let hosts = HostFolders::of(environment);
    let mut found =
        Discovered { sources: tool_memories(environment, &hosts), ..Discovered::default() };
    for path in hosts.personal_rules() {
        // Gemini's own folder is offered as a whole.
        if !path.starts_with(&hosts.gemini) {
            found.sources.push(import_of(format_of_rules(&path), path));
        }
    }
    // A home folder can be a checkout of dotfiles, and one's own notes are not about that project.
    found.sources.push(Import {
        default_scope: Some(Scope::Global),
        ..import_of(Format::Markdown, hosts.serena.join("memories/global"))
    });
    let here = &environment.directory;
    match here.ancestors().find(|folder| folder.join(".git").exists()) {
        Some(root) if resolve(root) == resolve(&hosts.home) => {}
        Some(root) => found.search_checkout(root),
        None => {
            for path in rule_paths_in(here).filter(|path| !hosts.has_personal_rules_in(path)) {
                let fix = "import it by its path, with `--project NAME`";
                found.pass_over(
                    &path,
                    "it is in no Git checkout, so its project is not known",
                    fix,
                );
            }
        }
    }
    found.sources.retain(|import| import.path.exists());
    found
}

/// Returns the folders and databases of hosts and memory tools, whether or not they exist.
fn tool_memories(environment: &Environment, hosts: &HostFolders) -> Vec<Import> {
    let variable = |name: &str| environment.get(name).map(|path| environment.absolute(path));
    let folder =
        |name: &str, usual: &str| variable(name).unwrap_or_else(|| environment.absolute(usual));
    let setting = |file: PathBuf, key: &str| Some(environment.absolute(&json_setting(&file, key)?));
    let claude_mem = variable("CLAUDE_MEM_DATA_DIR")
        .or_else(|| setting(hosts.home.join(".claude-mem/settings.json"), "CLAUDE_MEM_DATA_DIR"))
        .unwrap_or_else(|| hosts.home.join(".claude-mem"));

    let mut places = vec![(Format::Claude, hosts.claude.join("projects"))];
    if let Some(moved) = setting(hosts.claude.join("settings.json"), "autoMemoryDirectory") {
        places.push((Format::Claude, moved));
    }
    places.extend(codex::FOLDERS.map(|name| (Format::Codex, hosts.codex.join(name))));
    places.push((Format::Gemini, hosts.gemini.clone()));
    places.extend(hermes::folders(&hosts.hermes).into_iter().map(|path| (Format::Hermes, path)));
    places.extend([
        (Format::ClaudeMem, claude_mem.join("claude-mem.db")),
        (Format::AgentMemory, folder("AGENT_MEMORY_DIR", "~/.claude/memory").join("memory.db")),
        (Format::BasicMemory, folder("BASIC_MEMORY_HOME", "~/basic-memory")),
        (Format::DeepMemory, environment.absolute("~/.deep-memory/deep-memory.db")),
    ]);
    if let Some(path) = variable("MEMORY_FILE_PATH") {
        places.push((Format::McpMemory, path));
    }
    if let Some(path) = variable("APPDATA") {
        places.push((Format::AgentMemory, path.join("claude/memory/memory.db")));
    }
    places.into_iter().map(|(format, path)| import_of(format, path)).collect()
}

/// Returns an import for each folder in which a host keeps what it remembers by itself.
pub fn host_memories(hosts: &HostFolders) -> Vec<Import> {
    let places = [
        (Format::Claude, claude::folders(&hosts.claude.join("projects"))),
        (Format::Codex, codex::FOLDERS.map(|name| hosts.codex.join(name)).into()),
        (Format::Gemini, vec![hosts.gemini.join(gemini::PERSONAL)]),
        (Format::Gemini, gemini::folders(&hosts.gemini)),
        (Format::Hermes, hermes::folders(&hosts.hermes)),
    ];
    let mut imports = Vec::new();
    for (format, paths) in places {
        let existing = paths.into_iter().filter(|path| path.exists());
        imports.extend(existing.map(|path| import_of(format, path)));
    }
    imports
}

impl Discovered {
    /// Adds the instruction files of every folder of a checkout that Git does not ignore.
    fn search_checkout(&mut self, root: &Path) {
        let (folders, not_ignored) = self.walk(root);
        let mut paths = Vec::new();
        for folder in &folders {
            for path in rule_paths_in(folder) {
                // People ignore their own files at the root, and hosts load them all the same.
                let is_wanted = folder == root
                    || path.ends_with("CLAUDE.local.md")
                    || not_ignored.contains(&path);
                if paths.contains(&path) {
                    continue;
                }
                paths.push(path.clone());
                if is_wanted {
                    self.offer(format_of_rules(&path), path, root);
                } else {
                    self.pass_over(&path, "Git ignores it", BY_ITS_PATH);
                }
            }
        }
        // A file that has two names is known by its own.
        self.sources
            .sort_by_key(|import| import.path.starts_with(root) && import.path.is_symlink());
        self.offer(Format::Markdown, root.join(".serena/memories"), root);
        self.offer(Format::Cline, root.join("memory-bank"), root);
        self.offer(Format::DeepMemory, root.join(".deep-memory/deep-memory.db"), root);
    }

    /// Returns the folders of a checkout that may have instruction files, the outermost first, and
    /// the paths of all that Git does not ignore.
    fn walk(&mut self, root: &Path) -> (Vec<PathBuf>, BTreeSet<PathBuf>) {
        let mut walker = ignore::WalkBuilder::new(root);
        walker.hidden(false).ignore(false).parents(false).git_global(false);
        walker.filter_entry(|entry| {
            let is_in_other_checkout =
                entry.depth() > 1 && entry.path().with_file_name(".git").exists();
            !is_in_other_checkout
                && entry.file_name() != ".git"
                && entry.file_name() != "node_modules"
        });
        let mut folders = Vec::new();
        let mut paths = BTreeSet::new();
        for entry in walker.build() {
            let entry = match entry {
                Ok(entry) => entry,
                Err(cause) => {
                    self.passed_over
                        .push(Problem::warning(cause.to_string(), "check the permissions there"));
                    continue;
                }
            };
            let path = entry.path();
            if entry.file_type().is_some_and(|kind| kind.is_dir()) {
                if path == root || !path.join(".git").exists() {
                    folders.push(path.to_owned());
                } else if rule_paths_in(path).next().is_some() {
                    self.pass_over(path, "it is a checkout of its own", "run `mam import` there");
                }
            }
            paths.insert(entry.into_path());
        }
        folders.sort_by_cached_key(|folder| (folder.components().count(), folder.clone()));
        (folders, paths)
    }

    /// Offers what is at `path`, unless it is a link that leads nowhere or out of the checkout.
    fn offer(&mut self, format: Format, path: PathBuf, root: &Path) {
        if !path.exists() {
            if path.is_symlink() {
                self.pass_over(&path, "it is a link to nothing", "correct the link");
            }
        } else if resolve(&path).starts_with(resolve(root)) {
            self.sources.push(import_of(format, path));
        } else {
            self.pass_over(&path, "it is a link that leaves the checkout", BY_ITS_PATH);
        }
    }

    fn pass_over(&mut self, path: &Path, why: &str, fix: &str) {
        let problem = Problem::warning(format!("passed over: {why}"), fix);
        self.passed_over.push(problem.in_file(path.display()));
    }
}

/// Yields each instruction file and each folder of rules that `folder` has.
fn rule_paths_in(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let paths = SINGLE_FILES.iter().chain(&RULE_FOLDERS).map(|name| folder.join(name));
    paths.filter(|path| path.symlink_metadata().is_ok())
}

/// Returns the format under which the rules at `path` are listed.
fn format_of_rules(path: &Path) -> Format {
    let is_one_of = |names: &[&str]| names.iter().any(|name| path.ends_with(name));
    if is_one_of(&[".cursor/rules", ".cursorrules"]) {
        Format::Cursor
    } else if is_one_of(&[".clinerules", ".cline/rules", "Cline/Rules"]) {
        Format::Cline
    } else {
        Format::Markdown
    }
}

/// Returns the text under `key` in another program's JSON settings.
fn json_setting(file: &Path, key: &str) -> Option<String> {
    let settings: serde_json::Value = serde_json::from_slice(&read_file(file).ok()?).ok()?;
    Some(settings[key].as_str().filter(|text| !text.is_empty())?.to_owned())
}

fn import_of(format: Format, path: PathBuf) -> Import {
    Import { format: Some(format), ..Import::new(path) }
}
