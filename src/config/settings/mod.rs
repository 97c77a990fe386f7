//! The user's settings: `--config FILE`, then `AGENT_MEMORY_*`, then the default file, then
//! defaults.

mod file;
mod folders;
mod keys;
mod load;
mod locations;
mod obsidian;
mod providers;
mod shown;
mod sync;
mod telegram;
mod values;

pub use self::values::{ConfirmBy, Settings};
pub(crate) use self::{
    file::SettingsFile, folders::FolderRule, keys::variable as setting_variable,
    obsidian::obsidian_vaults, providers::Endpoint, sync::address as sync_address,
};

/// The variables that say where the settings, the notes and the state are.
pub(crate) const PATH_VARIABLES: [&str; 5] = [
    "XDG_CONFIG_HOME",
    "XDG_DATA_HOME",
    "AGENT_MEMORY_VAULT",
    "AGENT_MEMORY_STATE_DIR",
    "AGENT_MEMORY_INDEX_PATH",
];

/// Lists the variables that can change a setting.
pub(crate) fn setting_variables() -> impl Iterator<Item = String> {
    keys::ALL.iter().map(|key| keys::variable(key))
}
