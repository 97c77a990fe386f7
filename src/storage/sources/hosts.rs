//! Which instruction files each host loads by itself at the start of a conversation.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::{FileRules, RuleFile};
use crate::{
    config::{host_folders::HostFolders, settings::Settings},
    domain::scope::Caller,
};

/// Codex cuts the project's files off after this many bytes, and Claude Code its memory index
/// after this many lines.
const CODEX_BYTES: usize = 32 << 10;
const MEMORY_INDEX_LINES: usize = 200;

/// What one host loads.
#[derive(Default)]
struct Loaded {
    files: Vec<PathBuf>,
    /// It loads every rule file under these, and every memory index.
    folders: Vec<PathBuf>,
    follows_includes: bool,
    /// How much of the checkout's files it reads, if not all.
    most_bytes: Option<usize>,
}

/// Returns the fingerprints of the rules that the caller's host has loaded by itself. `followed`
/// are the files that notes came from, and `read` gives a file's rules if it can be read.
pub fn rules_loaded_by<Rules: AsRef<FileRules>>(
    caller: &Caller,
    settings: &Settings,
    followed: &[PathBuf],
    read: impl Fn(&RuleFile) -> Option<Rules>,
) -> FxHashSet<String> {
    let mut fingerprints = FxHashSet::default();
    let (Some(host), Some(hosts)) = (&caller.host, &settings.host_folders) else {
        return fingerprints;
    };
    let mut checkout_folders = Vec::new();
    if let Some(root) = &caller.project.root {
        let here = root.join(&caller.project.subfolder);
        let inside = here.ancestors().take_while(|folder| folder.starts_with(root));
        checkout_folders.extend(inside.map(Path::to_owned));
        checkout_folders.reverse();
    }
    let Loaded { mut files, folders, follows_includes, mut most_bytes } =
        loaded_by(host, hosts, &checkout_folders);
    let is_in_folders = |file: &&PathBuf| folders.iter().any(|folder| file.starts_with(folder));
    files.extend(followed.iter().filter(is_in_folders).cloned());

    let mut next = 0;
    while let Some(path) = files.get(next) {
        next += 1;
        let file = RuleFile::at(path, settings);
        let Some(found) = read(&file) else { continue };
        let found = found.as_ref();
        let room = if file.is_personal { None } else { most_bytes };
        for found_rule in &found.rules {
            let rule = &found_rule.rule;
            let is_cut_off = room.is_some_and(|room| rule.end > room)
                || (file.name() == "MEMORY.md" && rule.line > MEMORY_INDEX_LINES);
            if !is_cut_off && (follows_includes || !found_rule.is_included) {
                fingerprints.insert(found_rule.fingerprint.clone());
            }
        }
        if let Some(room) = room {
            let length = file.path.metadata().map_or(0, |file| file.len() as usize);
            most_bytes = Some(room.saturating_sub(length));
        }
        for linked in &found.linked {
            if follows_includes && !files.contains(&linked.path) {
                files.push(linked.path.clone());
            }
        }
    }
    fingerprints
}

/// Lists what `host` loads. `checkout` is each folder from the checkout's root down to the caller's.
fn loaded_by(host: &str, hosts: &HostFolders, checkout: &[PathBuf]) -> Loaded {
    let root = &checkout[..checkout.len().min(1)];
    let mut loaded = Loaded::default();
    match host {
        "claude" => {
            // It looks above the checkout too, where a home folder may have such a file.
            let folders = checkout.last().into_iter().flat_map(|here| here.ancestors());
            let folders: Vec<PathBuf> = folders.map(Path::to_owned).collect();
            let personal = hosts.claude.join("CLAUDE.md");
            loaded.files =
                each_in(&folders, &["CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"]);
            loaded.files.retain(|file| *file != personal);
            if loaded.files.is_empty() {
                loaded.files = each_in(&folders, &["AGENTS.md", ".claude/AGENTS.md"]);
            }
            loaded.files.push(personal);
            loaded.folders = each_in(checkout, &[".claude/rules"]);
            loaded.folders.extend([hosts.claude.join("rules"), hosts.claude.join("projects")]);
            loaded.follows_includes = true;
        }
        "codex" => {
            let folders = [std::slice::from_ref(&hosts.codex), checkout].concat();
            loaded.files = first_in_each(&folders, &["AGENTS.override.md", "AGENTS.md"]);
            loaded.most_bytes = Some(CODEX_BYTES);
        }
        "gemini" => {
            let folders = [std::slice::from_ref(&hosts.gemini), checkout].concat();
            loaded.files = each_in(&folders, &["GEMINI.md"]);
            loaded.folders = vec![hosts.gemini.join("tmp")];
            loaded.follows_includes = true;
        }
        "opencode" => {
            loaded.files = each_in(checkout, &["AGENTS.md"]);
            if loaded.files.is_empty() {
                loaded.files = each_in(checkout, &["CLAUDE.md"]);
            }
            let personal = [hosts.opencode.join("AGENTS.md"), hosts.claude.join("CLAUDE.md")];
            loaded.files.extend(personal.into_iter().find(|file| file.is_file()));
        }
        "pi" => {
            let folders = [std::slice::from_ref(&hosts.pi), checkout].concat();
            loaded.files =
                first_in_each(&folders, &["AGENTS.override.md", "AGENTS.md", "CLAUDE.md"]);
        }
        "qwen" => {
            loaded.files = each_in(checkout, &["QWEN.md", "AGENTS.md"]);
            loaded.follows_includes = true;
        }
        "droid" | "kimi" => loaded.files = each_in(checkout, &["AGENTS.md"]),
        "hermes" => loaded.folders = vec![hosts.hermes.join("memories")],
        "cursor" | "cursor-vscode" => {
            loaded.files = each_in(root, &["AGENTS.md", ".cursorrules"]);
            loaded.folders = each_in(root, &[".cursor/rules"]);
        }
        "copilot" | "github-copilot" | "visual-studio-code" => {
            loaded.files = each_in(root, &["AGENTS.md", ".github/copilot-instructions.md"]);
            loaded.folders = each_in(root, &[".github/instructions"]);
        }
        "windsurf" => {
            loaded.files = each_in(root, &["AGENTS.md", ".windsurfrules"]);
            loaded.folders = each_in(root, &[".windsurf/rules", ".devin/rules"]);
        }
        "cline" => {
            loaded.files = each_in(root, &["AGENTS.md"]);
            loaded.folders = each_in(root, &[".clinerules", ".cline/rules"]);
        }
        _ => {}
    }
    loaded
}

/// Returns each of `names` that exists in each folder.
fn each_in(folders: &[PathBuf], names: &[&str]) -> Vec<PathBuf> {
    let paths = folders.iter().flat_map(|folder| names.iter().map(|name| folder.join(name)));
    paths.filter(|path| path.exists()).collect()
}

/// Returns, for each folder, the first of `names` that it has.
fn first_in_each(folders: &[PathBuf], names: &[&str]) -> Vec<PathBuf> {
    let first =
        |folder: &PathBuf| names.iter().map(|name| folder.join(name)).find(|path| path.is_file());
    folders.iter().filter_map(first).collect()
}
