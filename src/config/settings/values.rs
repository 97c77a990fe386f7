//! The settings, and their defaults.

use std::path::PathBuf;

use serde::Serialize;

use super::{
    folders::{self, FolderRule},
    providers::Providers,
    telegram,
};
use crate::{base::words::word_enum, config::host_folders::HostFolders, domain::note::Problem};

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
    /// Whether what hosts write into their own memory files becomes candidates.
    pub follow: bool,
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
    /// Where hosts keep their files, if the settings were loaded from an environment.
    #[serde(skip)]
    pub(crate) host_folders: Option<HostFolders>,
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
            follow: false,
            folders: Vec::new(),
            auto_sync_adapters: true,
            port: 4737,
            providers: Providers::default(),
            model_home: None,
            sync_remote: None,
            sync_every: None,
            telegram: telegram::Telegram::default(),
            file: None,
            host_folders: None,
            warnings: Vec::new(),
        }
    }
}
