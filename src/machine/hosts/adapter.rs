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
    services::{conversation::Habits, recall::PROTOCOL},
};

const FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/adapters.rs"));
const SKILL: &str = include_str!("../../../adapters/SKILL.md");
/// Every file that is wholly ours says this near its start. It must differ from the Python `mam`'s
/// mark, as that program overwrites any file that has its own.
pub const MARK: &str = "mam-managed";

/// `adapters/README.md` describes each field.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Adapter {
    #[serde(skip)]
    pub name: &'static str,
    pub title: String,
    folders: Vec<String>,
    macos_folders: Vec<String>,
    windows_folders: Vec<String>,
    /// Whether the user connects this host themselves, with what `mcp-config` prints.
    pub by_snippet: bool,
    pub mcp: Servers,
    pub habits: Habits,
    pub trust: Option<String>,
    pub(super) tool_hooks: Option<ToolHooks>,
    settings: Map<String, Value>,
    files: BTreeMap<String, String>,
    replace: BTreeMap<String, String>,
    pub(super) python_files: Vec<String>,
}

impl Adapter {
    pub fn names() -> impl Iterator<Item = &'static str> {
        FILES.iter().filter_map(|(path, _)| path.strip_suffix("/adapter.json"))
    }

    /// Every adapter that can be installed: those with hooks, then the editors.
    pub fn all() -> Vec<Self> {
        let all = Self::names().filter_map(|name| Self::named(name).ok());
        let mut all: Vec<Self> = all.filter(|adapter| !adapter.by_snippet).collect();
        all.sort_by_key(|adapter| !adapter.has_hooks());
        all
    }

    /// The adapter of a host, which may also be called `claude-code` or `gemini-cli`.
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

    /// The host's own folder: the first whose variable is set and that, if it ends in `?`, exists.
    pub fn folder(&self, environment: &Environment) -> PathBuf {
        let resolve = |folder: &str| match folder.strip_prefix('$') {
            Some(rest) => {
                let (variable, below) = rest.split_once('/').unwrap_or((rest, ""));
                Some(environment.absolute(&format!("{}/{below}", environment.get(variable)?)))
            }
            None => Some(environment.absolute(folder)),
        };
        let own: &[String] = match std::env::consts::OS {
            "macos" => &self.macos_folders,
            "windows" => &self.windows_folders,
            _ => &[],
        };
        let resolved =
            own.iter().chain(&self.folders).find_map(|folder| match folder.strip_suffix('?') {
                Some(folder) => resolve(folder).filter(|folder| folder.is_dir()),
                None => resolve(folder),
            });
        resolved.unwrap_or_default()
    }

    /// The file that lists the MCP servers of the host whose folder this is.
    pub fn servers_file(&self, folder: &Path, environment: &Environment) -> PathBuf {
        let is_set = |folder: &String| {
            folder.strip_prefix('$').and_then(|name| environment.get(name)).is_some()
        };
        let is_beside = self.mcp.beside_usual_folder && !self.folders.iter().any(is_set);
        settings_path(folder.parent().filter(|_| is_beside).unwrap_or(folder), &self.mcp.file)
    }

    /// Whether the host runs hooks or a plugin. An editor has only the MCP server.
    pub fn has_hooks(&self) -> bool {
        !self.settings.is_empty() || !self.files.is_empty()
    }

    pub fn is_detected(&self, environment: &Environment) -> bool {
        self.folder(environment).is_dir() || environment.find_program(self.name).is_some()
    }

    /// Each settings file's name, and what is merged into it.
    pub(super) fn settings(&self, with_mcp: bool) -> impl Iterator<Item = (&str, Value)> {
        self.settings
            .iter()
            .chain(self.mcp.settings.iter().filter(move |_| with_mcp))
            .map(|(name, template)| (name.as_str(), self.fill(template)))
    }

    /// Each file that is wholly ours, and its text.
    pub(super) fn files(&self, with_mcp: bool) -> impl Iterator<Item = (&str, String)> {
        self.files.iter().chain(self.mcp.files.iter().filter(move |_| with_mcp)).map(
            |(name, from)| {
                let text = self
                    .replace
                    .iter()
                    .fold(source(from).to_owned(), |text, (old, new)| text.replace(old, new));
                let text: String = text.split_inclusive('\n').flat_map(expand).collect();
                (name.as_str(), text.replace("{protocol}", PROTOCOL.trim_end()))
            },
        )
    }

    fn fill(&self, template: &Value) -> Value {
        match template {
            // A `mam` that is missing, or the Python one, fails in a way that would block the
            // prompt.
            Value::String(text) if text == "{hook}" => {
                // Windows PowerShell has no `||`. To `cmd` this is three more words, which a hook
                // ignores.
                format!(
                    "mam hook {} {}",
                    self.name,
                    if cfg!(windows) { "; exit 0" } else { "|| true" }
                )
                .into()
            }
            Value::Array(items) => items
                .iter()
                .flat_map(|item| {
                    item.as_str().map_or_else(
                        || vec![self.fill(item)],
                        |text| expand(text).into_iter().map(Value::from).collect(),
                    )
                })
                .collect(),
            Value::Object(entries) => entries
                .iter()
                .flat_map(|(key, value)| expand(key).into_iter().map(|key| (key, self.fill(value))))
                .collect(),
            other => other.clone(),
        }
    }
}

/// The settings file, or its `.jsonc` twin if that is the one that the user has.
pub(super) fn settings_path(folder: &Path, name: &str) -> PathBuf {
    let (plain, commented) = (folder.join(name), folder.join(format!("{name}c")));
    if !plain.exists() && commented.exists() { commented } else { plain }
}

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
