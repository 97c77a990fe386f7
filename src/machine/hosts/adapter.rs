//! One host's `adapter.json`, and the files and settings that it comes to.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use serde::Deserialize;
use serde_json::{Map, Value};

use super::{permissions::expand, server::Servers, tool_hooks::ToolHooks};
use crate::{
    base::error::{Error, Result},
    config::environment::Environment,
    services::{
        conversation::{EventShapes, Habits},
        recall::whole_protocol,
    },
};

/// The path and the text of each file in `adapters/`, as the build script lists them.
const FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/adapters.rs"));
const SKILL: &str = include_str!("../../../adapters/SKILL.md");
/// The word near the start of every file that is wholly ours. It must differ from the Python
/// `mam`'s mark, as that program overwrites any file that has its own.
pub const MARK: &str = "mam-managed";

/// How one host is connected. `adapters/README.md` describes each field.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Adapter {
    #[serde(skip)]
    pub name: &'static str,
    pub title: String,
    folders: Vec<String>,
    macos_folders: Vec<String>,
    windows_folders: Vec<String>,
    /// The folder in a checkout from which the host also runs hooks.
    repository_folder: Option<String>,
    /// The checkout that it is for, if it is not for the user's own settings.
    #[serde(skip)]
    pub(super) checkout: Option<PathBuf>,
    /// Whether the user connects this host themselves, with what `mcp-config` prints.
    pub by_snippet: bool,
    pub mcp: Servers,
    pub habits: Habits,
    pub events: EventShapes,
    /// The other hosts that run this one's hooks, each under a field that only its events have.
    pub(super) also_run_by: BTreeMap<String, String>,
    pub trust: Option<String>,
    pub tool_hooks: Option<ToolHooks>,
    settings: Map<String, Value>,
    files: BTreeMap<String, String>,
    replace: BTreeMap<String, String>,
    pub(super) python_files: Vec<String>,
}

impl Adapter {
    /// Returns the name of every host that has an adapter.
    pub fn names() -> impl Iterator<Item = &'static str> {
        FILES.iter().filter_map(|(path, _)| path.strip_suffix("/adapter.json"))
    }

    /// Returns every adapter that can be installed: those with hooks, then the editors.
    pub fn all() -> Vec<Self> {
        let all = Self::names().filter_map(|name| Self::named(name).ok());
        let mut all: Vec<Self> = all.filter(|adapter| !adapter.by_snippet).collect();
        all.sort_by_key(|adapter| !adapter.has_hooks());
        all
    }

    /// Loads the adapter of a host, which may also be called `claude-code` or `gemini-cli`.
    pub fn named(typed: &str) -> Result<Self> {
        let wanted = typed.trim().to_ascii_lowercase();
        let name = Self::names().find(|name| {
            wanted.strip_prefix(name).is_some_and(|rest| matches!(rest, "" | "-code" | "-cli"))
        });
        let name = name.ok_or_else(|| {
            Error::invalid(format!("`{typed}` is not a known agent"))
                .with_hint(format!("use one of: {}", Self::names().collect::<Vec<_>>().join(", ")))
        })?;
        let adapter = serde_json::from_str(source(&format!("{name}/adapter.json")))
            .map_err(Error::invalid)?;
        Ok(Self { name, ..adapter })
    }

    /// Returns the adapter that puts only the hooks into a checkout, unless the host runs none from
    /// there.
    pub fn for_checkout(self, root: &Path) -> Option<Self> {
        let hooks_file = self.tool_hooks.as_ref()?.file.clone();
        let only_hooks = |(name, mut settings): (String, Value)| {
            let keys = settings.as_object_mut()?;
            keys.retain(|key, _| key == "hooks" || key == "version");
            if keys.contains_key("hooks") { Some((name, settings)) } else { None }
        };
        let call = format!("[\"hook\", \"{}\"", self.name);
        let mut adapter = Self {
            repository_folder: Some(self.repository_folder?),
            checkout: Some(root.to_owned()),
            settings: self.settings.into_iter().filter_map(only_hooks).collect(),
            mcp: Servers::default(),
            python_files: Vec::new(),
            ..self
        };
        adapter.files.retain(|name, _| *name == hooks_file);
        adapter.replace.insert(call.clone(), format!("{call}, \"--repo\""));
        Some(adapter)
    }

    /// Returns the host's own folder: the first listed whose variable is set and that, if it ends
    /// in `?`, exists.
    pub fn folder(&self, environment: &Environment) -> PathBuf {
        if let (Some(root), Some(folder)) = (&self.checkout, &self.repository_folder) {
            return root.join(folder);
        }
        let own: &[String] = match std::env::consts::OS {
            "macos" => &self.macos_folders,
            "windows" => &self.windows_folders,
            _ => &[],
        };
        for template in own.iter().chain(&self.folders) {
            let folder = match template.strip_suffix('?') {
                Some(optional) => {
                    expand_folder(optional, environment).filter(|folder| folder.is_dir())
                }
                None => expand_folder(template, environment),
            };
            if let Some(folder) = folder {
                return folder;
            }
        }
        PathBuf::new()
    }

    /// Returns the file that lists the MCP servers of the host whose folder this is.
    pub fn servers_file(&self, folder: &Path, environment: &Environment) -> PathBuf {
        let is_set = |folder: &String| {
            folder.strip_prefix('$').and_then(|name| environment.get(name)).is_some()
        };
        let is_beside = self.mcp.beside_usual_folder && !self.folders.iter().any(is_set);
        let folder = if is_beside { folder.parent().unwrap_or(folder) } else { folder };
        settings_path(folder, &self.mcp.file)
    }

    /// Whether the host runs hooks or a plugin. An editor has only the MCP server.
    pub fn has_hooks(&self) -> bool {
        !self.settings.is_empty() || !self.files.is_empty()
    }

    /// Whether the host gets the MCP server even if that is not asked for.
    pub fn is_editor(&self) -> bool {
        !self.has_hooks() || self.mcp.is_always_installed
    }

    /// Whether the host is on this machine: its folder exists, or its program is on the PATH.
    pub fn is_detected(&self, environment: &Environment) -> bool {
        self.folder(environment).is_dir() || environment.find_program(self.name).is_some()
    }

    /// Returns each settings file's name, and what is merged into it.
    pub(super) fn settings(&self, with_mcp: bool) -> impl Iterator<Item = (&str, Value)> {
        let mut templates: Vec<_> = self.settings.iter().collect();
        if with_mcp {
            templates.extend(&self.mcp.settings);
        }
        templates.into_iter().map(|(name, template)| (name.as_str(), self.fill(template)))
    }

    /// Returns the name and the text of each file that is wholly ours.
    pub(super) fn files(&self, with_mcp: bool) -> impl Iterator<Item = (&str, String)> {
        let mut files: Vec<_> = self.files.iter().collect();
        if with_mcp {
            files.extend(&self.mcp.files);
        }
        files.into_iter().map(|(name, template)| (name.as_str(), self.file_text(template)))
    }

    /// Returns the text of a file in `adapters/`, with its replacements and placeholders filled in.
    fn file_text(&self, template: &str) -> String {
        let mut text = source(template).to_owned();
        for (old, new) in &self.replace {
            text = text.replace(old, new);
        }
        let text: String = text.split_inclusive('\n').flat_map(expand).collect();
        text.replace("{protocol}", &whole_protocol())
    }

    /// Fills in the placeholders of a template for a settings file.
    fn fill(&self, template: &Value) -> Value {
        match template {
            Value::String(text) if text == "{hook}" => self.hook_command().into(),
            Value::String(text) => expand(text).concat().into(),
            Value::Array(items) => {
                let mut filled = Vec::new();
                for item in items {
                    match item.as_str() {
                        Some(text) => filled.extend(expand(text).into_iter().map(Value::from)),
                        None => filled.push(self.fill(item)),
                    }
                }
                Value::Array(filled)
            }
            Value::Object(entries) => {
                let mut filled = Map::new();
                for (key, value) in entries {
                    for key in expand(key) {
                        filled.insert(key, self.fill(value));
                    }
                }
                Value::Object(filled)
            }
            other => other.clone(),
        }
    }

    /// Returns the shell line that runs this host's hook and always succeeds. A `mam` that is
    /// missing, or the Python one, would otherwise fail in a way that blocks the prompt.
    fn hook_command(&self) -> String {
        if self.checkout.is_some() {
            // It is committed, so it is the same on every system, and silent for those without `mam`.
            return format!("mam hook {} --repo 2>/dev/null || true", self.name);
        }
        // Windows PowerShell has no `||`. To `cmd` this is three more words, which a hook ignores.
        let ignore_failure = if cfg!(windows) { "; exit 0" } else { "|| true" };
        format!("mam hook {} {ignore_failure}", self.name)
    }
}

/// Makes an absolute path of `~/folder` or `$VARIABLE/folder`, unless the variable is not set.
fn expand_folder(template: &str, environment: &Environment) -> Option<PathBuf> {
    let Some(rest) = template.strip_prefix('$') else {
        return Some(environment.absolute(template));
    };
    let (variable, below) = rest.split_once('/').unwrap_or((rest, ""));
    Some(environment.absolute(&format!("{}/{below}", environment.get(variable)?)))
}

/// Returns the settings file's path, or its `.jsonc` twin's if that is the one that the user has.
pub(super) fn settings_path(folder: &Path, name: &str) -> PathBuf {
    let plain = below(folder, name);
    let commented = below(folder, &format!("{name}c"));
    if !plain.exists() && commented.exists() { commented } else { plain }
}

/// Joins a name that has `/` in it to a folder, with this system's separators.
pub(super) fn below(folder: &Path, name: &str) -> PathBuf {
    folder.join(name).components().collect()
}

/// Returns the text of a file in `adapters/`, which is empty if there is none.
fn source(name: &str) -> &'static str {
    FILES
        .iter()
        .chain(&[("SKILL.md", SKILL)])
        .find(|(path, _)| *path == name)
        .map_or("", |(_, text)| text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_adapter_loads_and_its_files_are_marked_and_filled_in() {
        for name in Adapter::names() {
            let adapter = Adapter::named(name).unwrap();
            for (file, text) in adapter.files(true) {
                assert!(
                    text.contains(MARK) && !text.contains(crate::machine::hosts::python::MARK),
                    "{name} {file}"
                );
                assert!(
                    !["{allow", "{ask", "{protocol}"].iter().any(|left| text.contains(left)),
                    "{name} {file}"
                );
            }
            for (file, settings) in adapter.settings(true) {
                let text = settings.to_string();
                assert!(!["{allow", "{ask", "{hook"].iter().any(|it| text.contains(it)), "{file}");
            }
            assert!(adapter.also_run_by.values().all(|other| Adapter::named(other).is_ok()));
            assert!(
                adapter
                    .replace
                    .keys()
                    .all(|old| adapter.files.values().any(|from| source(from).contains(old))),
                "{name}"
            );
        }
    }
}
