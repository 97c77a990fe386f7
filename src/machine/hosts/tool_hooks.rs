//! Whether a host will run our hooks around its tools, on which its brief depends.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::Value;

use super::{
    Adapter,
    adapter::{below, settings_path},
    json::{Document, runs_mam},
    manifest::HostManifest,
    trust,
};
use crate::{base::fs::read_file, config::environment::Environment};

/// Where an adapter installs the hook that runs after a tool.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ToolHooks {
    /// A settings file, or a plugin.
    pub file: String,
    pub event: String,
    /// Files of hooks alone. For each event that it has, the first that exists replaces `file`.
    #[serde(default)]
    overridden_by: Vec<String>,
}

/// Whether the host gives its model what a hook says after a tool. With no installation on record,
/// its hooks are taken to be all that its adapter has.
pub fn delivers_tool_context(
    adapter: &Adapter,
    environment: &Environment,
    state_dir: &Path,
) -> bool {
    let Some(hooks) = &adapter.tool_hooks else { return false };
    let folder = adapter.folder(environment);
    if HostManifest::load(state_dir).unwrap_or_default().find(adapter.name, &folder).is_none() {
        return true;
    }
    has_trusted_hook(adapter, environment, &hooks.event)
}

/// Whether our hooks are in the adapter's folder.
pub(super) fn has_hook(adapter: &Adapter, environment: &Environment) -> bool {
    let folder = adapter.folder(environment);
    adapter.tool_hooks.as_ref().is_some_and(|hooks| hooks.is_installed(&folder, &hooks.event))
}

/// Whether the host runs our hook for this event from the adapter's folder.
pub(super) fn has_trusted_hook(adapter: &Adapter, environment: &Environment, event: &str) -> bool {
    let folder = adapter.folder(environment);
    adapter.tool_hooks.as_ref().is_some_and(|hooks| hooks.is_installed(&folder, event))
        && (adapter.trust.is_none() || trust::is_trusted(&folder, |other| other == event))
}

impl ToolHooks {
    /// Whether the settings or the plugin in `folder` still have our hook for this event.
    fn is_installed(&self, folder: &Path, event: &str) -> bool {
        let file = settings_path(folder, &self.file);
        if !self.file.ends_with(".json") {
            return read_file(&file)
                .is_ok_and(|bytes| String::from_utf8_lossy(&bytes).contains(event));
        }
        let mut hooks =
            self.overriding_file(folder).map(|file| read_json(&file)).unwrap_or_default();
        if hooks[event].is_null() {
            hooks = read_json(&file)["hooks"].clone();
        }
        hooks[event].as_array().into_iter().flatten().any(|item| match item["hooks"].as_array() {
            Some(group) => group.iter().any(|handler| runs_mam(event, handler)),
            None => runs_mam(event, item),
        })
    }

    /// Returns the file whose events replace those of the settings, if the user has one.
    pub fn overriding_file(&self, folder: &Path) -> Option<PathBuf> {
        self.overridden_by.iter().map(|name| below(folder, name)).find(|file| file.is_file())
    }
}

/// Returns what a settings file holds, or null if it cannot be read.
fn read_json(file: &Path) -> Value {
    let document = read_file(file).ok().and_then(|bytes| Document::parse(&bytes).ok());
    document.map(|document| document.value()).unwrap_or_default()
}
