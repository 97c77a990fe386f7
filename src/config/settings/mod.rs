//! The user's settings: `--config FILE`, then `AGENT_MEMORY_*`, then the default file, then
//! defaults.

mod file;
mod folders;
mod keys;
mod obsidian;
mod providers;
mod shown;
mod sync;
mod telegram;

use std::path::{Path, PathBuf};

use serde::Serialize;

pub(crate) use self::{
    file::SettingsFile,
    folders::FolderRule,
    obsidian::obsidian_vaults,
    providers::{Endpoint, Providers},
    sync::address as sync_address,
};
use crate::{
    base::{
        error::{Error, Result},
        words::word_enum,
        yaml::{Node, Value},
    },
    config::environment::Environment,
    domain::note::Problem,
};

const PROGRAM_FOLDER: &str = "multi-agent-memory";

word_enum! {
    /// Who may make a note active.
    pub enum ConfirmBy ("value of `confirm_by`") {
        /// Any caller; an agent's host asks the person first.
        Anyone = "anyone",
        /// Only a person, at a terminal's prompt or in Obsidian.
        Human = "human",
    }
}

/// Everything that the user can set. `config.example.yaml` describes each key.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Settings {
    /// The folder of notes.
    pub vault: PathBuf,
    /// The folder for the index and history.
    pub state_dir: PathBuf,
    /// Another place for the index; its file's name starts with this one's stem.
    pub index_path: Option<PathBuf>,
    /// How many notes a search returns.
    pub recall_limit: usize,
    /// The most bytes in one block of context.
    pub context_budget: usize,
    /// Folders of read-only reference, absolute or relative to the vault.
    pub include: Vec<PathBuf>,
    /// The caller's name in the `user` scope.
    pub user: Option<String>,
    /// Who may make a note active.
    pub confirm_by: ConfirmBy,
    /// How many days a change stays in the history.
    pub history_days: usize,
    /// How large the history may grow, in millions of bytes.
    pub history_megabytes: usize,
    /// Whether it is counted, on this machine, when notes are given or read.
    pub track_usage: bool,
    /// After how many days without use a note's vitality is halved.
    pub half_life_days: usize,
    #[serde(serialize_with = "folders::serialize")]
    pub(crate) folders: Vec<FolderRule>,
    pub(crate) auto_sync_adapters: bool,
    pub(crate) port: u16,
    #[serde(flatten)]
    pub(crate) providers: Providers,
    /// The `state_dir` that holds the model, if it is not this one.
    #[serde(skip)]
    pub(crate) model_home: Option<PathBuf>,
    pub(crate) sync_remote: Option<String>,
    pub(crate) sync_every: Option<String>,
    #[serde(flatten)]
    pub(crate) telegram: telegram::Telegram,
    /// The file that `config set` would write, which a backup takes.
    #[serde(skip)]
    pub(crate) file: Option<PathBuf>,
    /// What the files hold that is not a setting.
    #[serde(skip)]
    pub(crate) warnings: Vec<Problem>,
}

impl Settings {
    /// The defaults, with these two folders.
    pub fn new(vault: impl Into<PathBuf>, state_dir: impl Into<PathBuf>) -> Self {
        Self {
            vault: vault.into(),
            state_dir: state_dir.into(),
            index_path: None,
            recall_limit: 8,
            context_budget: 9000,
            include: Vec::new(),
            user: None,
            confirm_by: ConfirmBy::Anyone,
            history_days: 30,
            history_megabytes: 200,
            track_usage: true,
            half_life_days: 30,
            folders: Vec::new(),
            auto_sync_adapters: true,
            port: 4737,
            providers: Providers::default(),
            model_home: None,
            sync_remote: None,
            sync_every: None,
            telegram: telegram::Telegram::default(),
            file: None,
            warnings: Vec::new(),
        }
    }

    fn defaults(environment: &Environment) -> Result<Self> {
        let home = home(environment)?;
        let data = base_folder(environment, "XDG_DATA_HOME", "LOCALAPPDATA")
            .unwrap_or_else(|| home.join(".local").join("share"));
        Ok(Self::new(
            home.join("Documents").join("Obsidian").join("AgentMemory"),
            data.join(PROGRAM_FOLDER),
        ))
    }

    /// The best guess at `state_dir` when the settings do not load.
    pub(crate) fn likely_state_dir(environment: &Environment) -> Option<PathBuf> {
        let mut settings = Self::defaults(environment).ok()?;
        let _ = SettingsFile::open(environment, None)
            .and_then(|file| file.apply(&mut settings, environment));
        Some(
            environment
                .get("AGENT_MEMORY_STATE_DIR")
                .map_or(settings.state_dir, |path| environment.absolute(path)),
        )
    }

    /// The user's settings, as the `mam` program finds them. `file` is its `--config`.
    pub fn load(environment: &Environment, file: Option<&Path>) -> Result<Self> {
        let mut settings = Self::defaults(environment)?;
        SettingsFile::open(environment, None)?.apply(&mut settings, environment)?;
        for key in keys::ALL {
            let variable = format!("AGENT_MEMORY_{}", key.to_ascii_uppercase());
            if let Some(text) = environment.get(&variable) {
                keys::set(&mut settings, key, &keys::from_argument(key, text), environment)
                    .map_err(|error| placed(&variable, &error))?;
            }
        }
        if file.is_some() {
            SettingsFile::open(environment, file)?.require()?.apply(&mut settings, environment)?;
        }
        settings.file = Some(SettingsFile::locate(environment, file)?);
        Ok(settings)
    }
}

fn home(environment: &Environment) -> Result<PathBuf> {
    environment
        .home()
        .ok_or_else(|| Error::invalid("the home folder is not known").with_hint("set HOME"))
}

fn base_folder(environment: &Environment, xdg: &str, windows: &str) -> Option<PathBuf> {
    environment
        .get(xdg)
        .or_else(|| environment.get(windows).filter(|_| cfg!(windows)))
        .map(|path| environment.absolute(path))
}

/// `error`, saying where the bad value is.
fn placed(place: &str, error: &Error) -> Error {
    Error::invalid(format!("{place}: {error}"))
        .with_hint(error.hint().unwrap_or("correct it, or remove it to get the default"))
}

fn text_node(text: &str) -> Node {
    Node { value: Value::Text(text.to_owned()), span: 0..0 }
}
