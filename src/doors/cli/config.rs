//! `config show`, `set`, `path` and `check`.

use serde_json::{Value, json};

use super::{CommandContext, command::ConfigAction, with_consent};
use crate::{
    base::error::{Error, Result},
    config::settings::SettingsFile,
};

impl CommandContext {
    pub(super) fn config(&self, action: ConfigAction) -> Result<()> {
        let path = SettingsFile::locate(&self.environment, self.shared.config.as_deref())?;
        match action {
            ConfigAction::Path => self.output.field("path", &path.to_string_lossy()),
            ConfigAction::Show => {
                let settings = self.settings()?.shown()?;
                let lines = settings
                    .as_object()
                    .into_iter()
                    .flatten()
                    .map(|(key, value)| format!("{key}: {}\n", as_yaml(value)));
                self.output.either(&settings, || lines.collect())
            }
            ConfigAction::Check => match self.settings()?.warnings.first() {
                Some(unknown) => Err(Error::invalid(unknown.summary()).with_hint(&unknown.fix)),
                None => {
                    let model = self.memory()?.check_language_model()?;
                    let answers = model
                        .as_ref()
                        .map(|name| format!("the language model ({name}) answers\n"))
                        .unwrap_or_default();
                    self.output.either(&json!({ "ok": true, "language_model": model }), || {
                        format!("the settings are valid\n{answers}")
                    })
                }
            },
            ConfigAction::Set { key, value } => {
                // Settings that do not load must still be open to repair.
                if let Some(memory) =
                    self.memory().ok().filter(|_| SettingsFile::guards_confirming(&key))
                {
                    with_consent(memory, |_| Ok(format!("Set {key} to {value}?")))?;
                }
                SettingsFile::open(&self.environment, self.shared.config.as_deref())?.set(
                    &key,
                    &value,
                    &self.environment,
                )?;
                let path = path.to_string_lossy();
                self.output.either(&json!({ "key": key, "path": path }), || {
                    format!("saved {key} in {path}\n")
                })
            }
        }
    }
}

/// JSON is YAML, but a plain path reads better without its quotes.
fn as_yaml(value: &Value) -> String {
    let is_plain = |text: &&str| text.chars().all(|c| c.is_alphanumeric() || "/._-".contains(c));
    value.as_str().filter(is_plain).map_or_else(|| value.to_string(), str::to_owned)
}
