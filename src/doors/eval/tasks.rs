//! Reads a set of rules and tasks: `notes.jsonl` and `tasks.jsonl` in one folder.

use std::{
    fs,
    path::{Path, PathBuf},
};

use serde::Deserialize;

use super::set::{NOTES_FILE, label, labels, read_lines};
use crate::base::error::{Error, Result};

const TASKS_FILE: &str = "tasks.jsonl";
/// The hint for a set that cannot be read.
const SHAPE: &str = "notes.jsonl has a JSON object with `id`, `text`, `paths` and `commands` on \
                     each line; tasks.jsonl has `prompt`, `files`, `commands` and `relevant`, a \
                     list of those ids";

/// One repository's rules, and tasks that say which of them they need.
pub struct RuleSet {
    pub name: String,
    pub rules: Vec<Rule>,
    pub tasks: Vec<Task>,
}

/// One line of `notes.jsonl`: a rule with its triggers.
#[derive(Deserialize)]
pub struct Rule {
    #[serde(deserialize_with = "label")]
    pub id: String,
    pub text: String,
    pub title: Option<String>,
    #[serde(default, deserialize_with = "labels")]
    pub cues: Vec<String>,
    #[serde(default, deserialize_with = "labels")]
    pub paths: Vec<String>,
    #[serde(default, deserialize_with = "labels")]
    pub commands: Vec<String>,
    /// Whether it is for all work, and so is pinned.
    #[serde(default)]
    pub always: bool,
}

/// One change to a repository.
#[derive(Deserialize)]
pub struct Task {
    #[serde(default, deserialize_with = "label")]
    pub id: String,
    #[serde(default)]
    pub prompt: String,
    /// The files that it changes.
    #[serde(default, deserialize_with = "labels")]
    pub files: Vec<String>,
    /// The shell lines that check it.
    #[serde(default, deserialize_with = "labels")]
    pub commands: Vec<String>,
    /// The ids of the rules that it needs.
    #[serde(deserialize_with = "labels")]
    pub relevant: Vec<String>,
}

/// Finds the sets of rules at `folder`: itself or, if it has no notes, the folders in it that are
/// one.
pub fn rule_folders(folder: &Path) -> Vec<PathBuf> {
    let mut folders = vec![folder.to_owned()];
    if !folder.join(NOTES_FILE).exists() && !folder.join(TASKS_FILE).exists() {
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        folders = entries.map(|entry| entry.path()).collect();
    }
    folders.retain(|folder| folder.join(TASKS_FILE).is_file());
    folders.sort();
    folders
}

impl RuleSet {
    /// Reads the set in `folder`, and checks its ids.
    pub fn read(folder: &Path) -> Result<Self> {
        let mut ids = Vec::new();
        let rules = read_lines(&folder.join(NOTES_FILE), SHAPE, |rule: &Rule| {
            if ids.contains(&rule.id) {
                return Err(format!("the id {} is used twice", rule.id));
            }
            ids.push(rule.id.clone());
            Ok(())
        })?;
        let tasks = read_lines(&folder.join(TASKS_FILE), SHAPE, |task: &Task| {
            match task.relevant.iter().find(|id| !ids.contains(id)) {
                Some(unknown) => Err(format!("no note has the id {unknown}")),
                None => Ok(()),
            }
        })?;
        if tasks.iter().all(|task| task.relevant.is_empty()) {
            let message = format!("{} has no task that needs a rule", folder.display());
            return Err(Error::invalid(message).with_hint(SHAPE));
        }
        let name = folder.file_name().unwrap_or(folder.as_os_str()).to_string_lossy().into_owned();
        Ok(Self { name, rules, tasks })
    }
}

impl Task {
    /// Returns its files, without those that an agent touches only because it knows a rule already.
    pub fn strict_files(&self) -> Vec<&str> {
        self.files.iter().map(String::as_str).filter(|path| !follows_from_a_rule(path)).collect()
    }
}

/// Whether a file is a changelog, a snapshot, generated, or a document. Markdown in a folder of
/// tests is a test.
fn follows_from_a_rule(path: &str) -> bool {
    let path = path.to_lowercase();
    let (folders, name) = path.rsplit_once('/').unwrap_or(("", &path));
    let ends_with_any = |endings: &[&str]| endings.iter().any(|ending| name.ends_with(ending));
    let is_changelog = name.starts_with("changelog") || folders.contains(".changeset");
    let is_snapshot = name.ends_with(".snap") || folders.contains("snapshots");
    let is_generated = path.contains("generated")
        || ends_with_any(&[".lock", "-lock.json", "-lock.yaml", ".sum", ".api", ".schema.json"]);
    let is_document = ends_with_any(&[".md", ".mdx", ".rst"]) && !folders.contains("test");
    is_changelog || is_snapshot || is_generated || is_document
}
