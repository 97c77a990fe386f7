//! Whether a host will run our hooks around its tools, on which its brief depends.

use std::path::Path;

use serde::Deserialize;

use super::{
    Adapter,
    adapter::settings_path,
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
    has_users_own_hook(adapter, environment, &hooks.event)
}

/// Whether the host runs our hook for this event from the user's own settings.
pub fn has_users_own_hook(adapter: &Adapter, environment: &Environment, event: &str) -> bool {
    let folder = adapter.folder(environment);
    adapter.tool_hooks.as_ref().is_some_and(|hooks| hooks.is_installed(&folder, event))
        && (adapter.trust.is_none() || trust::is_trusted(&folder, |other| other == event))
}

impl ToolHooks {
    /// Whether the settings or the plugin in `folder` still have our hook for this event.
    fn is_installed(&self, folder: &Path, event: &str) -> bool {
        let Ok(bytes) = read_file(&settings_path(folder, &self.file)) else { return false };
        if !self.file.ends_with(".json") {
            return String::from_utf8_lossy(&bytes).contains(event);
        }
        let Ok(settings) = Document::parse(&bytes).map(|document| document.value()) else {
            return false;
        };
        let groups = settings["hooks"][event].as_array().into_iter().flatten();
        let mut handlers = groups.filter_map(|group| group["hooks"].as_array()).flatten();
        handlers.any(|handler| runs_mam(event, handler))
    }
}
