//! Gathers the settings from the default file, the variables and `--config`.

use std::path::{Path, PathBuf};

use super::{
    file::SettingsFile,
    keys,
    locations::{PROGRAM_FOLDER, base_folder, home},
    values::Settings,
};
use crate::{
    base::error::Result,
    config::{environment::Environment, host_folders::HostFolders},
};

impl Settings {
    /// Makes the defaults, with the usual folders under the user's home.
    fn defaults(environment: &Environment) -> Result<Self> {
        let home = home(environment)?;
        let data = base_folder(environment, "XDG_DATA_HOME", "LOCALAPPDATA")
            .unwrap_or_else(|| home.join(".local").join("share"));
        Ok(Self::new(
            home.join("Documents").join("Obsidian").join("AgentMemory"),
            data.join(PROGRAM_FOLDER),
        ))
    }

    /// Works out `state_dir` as far as it can be known when the settings do not load.
    pub(crate) fn likely_state_dir(environment: &Environment) -> Option<PathBuf> {
        let mut settings = Self::defaults(environment).ok()?;
        if let Some(path) = environment.get("AGENT_MEMORY_STATE_DIR") {
            return Some(environment.absolute(path));
        }
        if let Ok(file) = SettingsFile::open(environment, None) {
            // The keys before a bad one still count.
            let _ = file.apply(&mut settings, environment);
        }
        Some(settings.state_dir)
    }

    /// The user's settings, as the `mam` program finds them. `file` is its `--config`.
    pub fn load(environment: &Environment, file: Option<&Path>) -> Result<Self> {
        let mut settings = Self::defaults(environment)?;
        SettingsFile::open(environment, None)?.apply(&mut settings, environment)?;
        for key in keys::ALL {
            let variable = keys::variable(key);
            if let Some(text) = environment.get(&variable) {
                keys::set(&mut settings, key, &keys::from_argument(key, text), environment)
                    .map_err(|error| keys::with_place(&variable, &error))?;
            }
        }
        if file.is_some() {
            SettingsFile::open(environment, file)?.require()?.apply(&mut settings, environment)?;
        }
        settings.file = Some(SettingsFile::locate(environment, file)?);
        settings.host_folders = Some(HostFolders::of(environment));
        Ok(settings)
    }

    /// Reads what the settings file says now, without any variable.
    pub(crate) fn as_written_now(&self) -> Result<Self> {
        let mut written = Self::new("", "");
        let environment = Environment::bare("");
        if let Some(file) = &self.file {
            SettingsFile::open(&environment, Some(file))?.apply(&mut written, &environment)?;
        }
        Ok(written)
    }
}
