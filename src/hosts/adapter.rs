//! One host's `adapter.json`, and the files and settings that it comes to.

use std::{collections::BTreeMap, path::PathBuf};

use serde::Deserialize;
use serde_json::{Map, Value};

use super::permissions::expand;
use crate::{
    agent::{Habits, PROTOCOL},
    environment::Environment,
    error::{Error, Result},
};

const FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/adapters.rs"));
const SKILL: &str = include_str!("../../adapters/SKILL.md");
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
    pub habits: Habits,
    pub trust: Option<String>,
    settings: Map<String, Value>,
    files: BTreeMap<String, String>,
    replace: BTreeMap<String, String>,
    pub(super) python_files: Vec<String>,
}

impl Adapter {
    pub fn names() -> impl Iterator<Item = &'static str> {
        FILES.iter().filter_map(|(path, _)| path.strip_suffix("/adapter.json"))
    }

    pub fn all() -> Vec<Self> {
        Self::names().filter_map(|name| Self::named(name).ok()).collect()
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

    /// The host's own folder: the first whose variable is set.
    pub fn folder(&self, environment: &Environment) -> PathBuf {
        let resolved = self.folders.iter().find_map(|folder| match folder.strip_prefix('$') {
            Some(rest) => {
                let (variable, below) = rest.split_once('/').unwrap_or((rest, ""));
                Some(environment.absolute(&format!("{}/{below}", environment.get(variable)?)))
            }
            None => Some(environment.absolute(folder)),
        });
        resolved.unwrap_or_default()
    }

    pub fn is_detected(&self, environment: &Environment) -> bool {
        self.folder(environment).is_dir() || environment.find_program(self.name).is_some()
    }

    /// Each settings file's name, and what is merged into it.
    pub(super) fn settings(&self) -> impl Iterator<Item = (&str, Value)> {
        self.settings.iter().map(|(name, template)| (name.as_str(), self.fill(template)))
    }

    /// Each file that is wholly ours, and its text.
    pub(super) fn files(&self) -> impl Iterator<Item = (&str, String)> {
        self.files.iter().map(|(name, from)| {
            let text = self
                .replace
                .iter()
                .fold(source(from).to_owned(), |text, (old, new)| text.replace(old, new));
            let text: String = text.split_inclusive('\n').flat_map(expand).collect();
            (name.as_str(), text.replace("{protocol}", PROTOCOL.trim_end()))
        })
    }

    fn fill(&self, template: &Value) -> Value {
        match template {
            // A `mam` that is missing, or the Python one, fails in a way that would block the prompt.
            Value::String(text) if text == "{hook}" => format!(
                "mam hook {} || {}",
                self.name,
                if cfg!(windows) { "exit 0" } else { "true" }
            )
            .into(),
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
            for (file, text) in adapter.files() {
                assert!(
                    text.contains(MARK) && !text.contains(crate::hosts::python::MARK),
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
