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
            ConfigAction::Show => self.show_settings(),
            ConfigAction::Check => self.check_settings(),
            ConfigAction::Set { key, value } => {
                // Settings that do not load must still be open to repair.
                if let Ok(memory) = self.memory()
                    && SettingsFile::guards_confirming(&key)
                {
                    with_consent(memory, |_| Ok(format!("Set {key} to {value}?")))?;
                }
                self.save_setting(&key, &value)?;
                let path = path.to_string_lossy();
                self.output.either(&json!({ "key": key, "path": path }), || {
                    format!("saved {key} in {path}\n")
                })
            }
        }
    }

    fn show_settings(&self) -> Result<()> {
        let settings = self.settings()?.shown()?;
        self.output.either(&settings, || {
            let entries = settings.as_object().into_iter().flatten();
            entries.map(|(key, value)| format!("{key}: {}\n", as_yaml(value))).collect()
        })
    }

    /// Fails at the first unknown setting, and tries the language model if one is set.
    fn check_settings(&self) -> Result<()> {
        if let Some(unknown) = self.settings()?.warnings.first() {
            return Err(Error::invalid(unknown.summary()).with_hint(&unknown.fix));
        }
        let model = self.memory()?.check_language_model()?;
        let mut text = "the settings are valid\n".to_owned();
        if let Some(name) = &model {
            text += &format!("the language model ({name}) answers\n");
        }
        self.output.either(&json!({ "ok": true, "language_model": model }), || text)
    }

    /// Writes one setting to the settings file.
    pub(super) fn save_setting(&self, key: &str, value: &str) -> Result<()> {
        SettingsFile::open(&self.environment, self.shared.config.as_deref())?.set(
            key,
            value,
            &self.environment,
        )
    }
}

/// Writes a value as YAML. JSON is YAML already, but a plain path reads better without its quotes.
fn as_yaml(value: &Value) -> String {
    let is_plain = |text: &&str| text.chars().all(|c| c.is_alphanumeric() || "/._-".contains(c));
    value.as_str().filter(is_plain).map_or_else(|| value.to_string(), str::to_owned)
}
