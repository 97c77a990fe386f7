//! The entry with which a host starts `mam mcp`: what it runs, and how each host spells that.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::{json::Leaf, toml};
use crate::config::{
    environment::{Environment, OWN_PROGRAMS},
    settings::PATH_VARIABLES,
};

/// The server's name in every host.
const NAME: &str = "mam";

/// How to start the server so that it finds the same vault as this process.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Launch {
    command: String,
    args: Vec<String>,
    env: BTreeMap<String, String>,
    /// The variables that hold providers' keys. Their values are never written into an entry.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    key_variables: Vec<String>,
}

/// A server's entry as it was installed.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Registration {
    pub file: PathBuf,
    pub launch: Launch,
}

/// The `mcp` of an `adapter.json`, which `adapters/README.md` describes.
#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Servers {
    pub file: String,
    pub beside_usual_folder: bool,
    pub is_always_installed: bool,
    /// How an entry refers to the host's own variable called `NAME`.
    variable: Option<String>,
    key: String,
    entry: Map<String, Value>,
    pub settings: Map<String, Value>,
    pub files: BTreeMap<String, String>,
}

impl Launch {
    /// Works out the command from this process. `config` is the `--config` in force, and `flags` go
    /// after `mcp`.
    pub fn new(environment: &Environment, config: Option<&Path>, flags: Vec<String>) -> Self {
        let text = |path: PathBuf| path.to_string_lossy().into_owned();
        let mut args = Vec::new();
        if let Some(file) = config {
            args.extend(["--config".to_owned(), text(environment.directory.join(file))]);
        }
        args.push("mcp".to_owned());
        args.extend(flags);
        // An editor does not start from the user's shell, and Codex clears the environment, so the
        // entry has to carry these.
        let mut env = BTreeMap::new();
        for name in PATH_VARIABLES {
            if let Some(value) = environment.get(name) {
                env.insert(name.to_owned(), text(environment.absolute(value)));
            }
        }
        let command = environment.lasting_program().map_or(NAME.to_owned(), text);
        Self { command, args, env, key_variables: Vec::new() }
    }

    /// Returns the same, for a server that needs these variables from its host.
    #[must_use]
    pub fn with_key_variables(self, key_variables: Vec<String>) -> Self {
        Self { key_variables, ..self }
    }
}

impl Default for Servers {
    fn default() -> Self {
        let entry = ["command", "args", "env"].map(|key| (key.into(), format!("{{{key}}}").into()));
        Self {
            file: String::new(),
            beside_usual_folder: false,
            is_always_installed: false,
            variable: None,
            key: "mcpServers".to_owned(),
            entry: entry.into_iter().collect(),
            settings: Map::new(),
            files: BTreeMap::new(),
        }
    }
}

impl Servers {
    /// Returns the keys that lead to our entry.
    pub fn path(&self) -> Vec<String> {
        self.key.split('.').chain([NAME]).map(str::to_owned).collect()
    }

    pub(super) fn leaf(&self, launch: &Launch) -> Leaf {
        Leaf::server(self.path(), self.entry(launch).into())
    }

    /// Returns a settings file that holds only our entry.
    pub fn document(&self, launch: &Launch) -> Value {
        let keys = self.path().into_iter().rev();
        keys.fold(self.entry(launch).into(), |inner: Value, key| json!({ key: inner }))
    }

    /// Returns the text of that file, in the language that the host uses.
    pub fn snippet(&self, launch: &Launch) -> String {
        match self.file.rsplit('.').next() {
            Some("toml") => toml::table(&self.path(), &self.entry(launch).into()),
            // JSON's values are YAML's too.
            Some("yaml") => {
                let mut text = format!("{}:\n  {NAME}:\n", self.key);
                for (key, value) in self.entry(launch) {
                    text.push_str(&format!("    {key}: {value}\n"));
                }
                text
            }
            _ => format!("{:#}\n", self.document(launch)),
        }
    }

    /// Fills in the host's template for an entry. An empty list of variables is left out.
    fn entry(&self, Launch { command, args, env, key_variables }: &Launch) -> Map<String, Value> {
        let mut env = env.clone();
        if let Some(reference) = &self.variable {
            let referred = |name: &String| (name.clone(), reference.replace("NAME", name));
            env.extend(key_variables.iter().map(referred));
        }
        let mut filled = Map::new();
        for (key, template) in &self.entry {
            let value = match template.as_str() {
                Some("{command}") => json!(command),
                Some("{args}") => json!(args),
                Some("{command and args}") => [command].into_iter().chain(args).cloned().collect(),
                Some("{env}") if env.is_empty() => continue,
                Some("{env}") => json!(env),
                Some("{key variables}") if key_variables.is_empty() => continue,
                Some("{key variables}") => json!(key_variables),
                _ => template.clone(),
            };
            filled.insert(key.clone(), value);
        }
        filled
    }
}

/// Returns the program that an entry starts.
pub fn program(entry: &Value) -> Option<&str> {
    entry["command"].as_str().or(entry["command"][0].as_str())
}

/// Whether an entry starts this server, however the user has arranged that.
pub fn starts_us(entry: &Value) -> bool {
    let line = format!("{} {}", entry["command"], entry["args"]);
    let words: Vec<&str> = line.split(|c: char| !c.is_alphanumeric() && c != '-').collect();
    words.contains(&"mcp") && OWN_PROGRAMS.iter().any(|name| words.contains(name))
}
