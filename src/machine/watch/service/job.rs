//! What a service runs, and with which variables.

use std::path::Path;

use crate::{
    config::{
        environment::Environment,
        settings::{PATH_VARIABLES, Settings, setting_variables},
    },
    storage::vault::Vault,
};

const PROXY_VARIABLES: [&str; 4] = ["ALL_PROXY", "HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY"];

/// A watcher or a server that finds the same settings and keys as this process.
pub struct ServiceJob {
    pub name: String,
    /// The program, its options and, as the last word, `watch` or `serve`.
    pub command: Vec<String>,
    pub variables: Vec<(String, String)>,
}

impl ServiceJob {
    pub fn new(
        program: &Path,
        environment: &Environment,
        settings: &Settings,
        config: Option<&Path>,
        serves: bool,
    ) -> Self {
        let text = |path: &Path| path.to_string_lossy().into_owned();
        let mut command = vec![text(program)];
        if let Some(file) = config {
            command.extend(["--config".to_owned(), text(&environment.directory.join(file))]);
        }
        command.push(if serves { "serve" } else { "watch" }.to_owned());

        let mut names: Vec<String> = setting_variables().collect();
        names.extend(PATH_VARIABLES.map(str::to_owned));
        names.extend(
            PROXY_VARIABLES.iter().flat_map(|name| [name.to_string(), name.to_lowercase()]),
        );
        names.extend(settings.providers.key_variables());
        names.retain(|name| name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_'));
        names.sort();
        names.dedup();
        let mut variables = Vec::new();
        for name in names {
            let Some(value) = environment.get(&name) else { continue };
            let is_path = PATH_VARIABLES.contains(&name.as_str());
            let value = if is_path { text(&environment.absolute(value)) } else { value.to_owned() };
            variables.push((name, value));
        }
        Self { name: format!("mam-watch-{}", Vault::new(settings).key), command, variables }
    }
}
