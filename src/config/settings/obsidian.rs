//! The vaults that Obsidian knows on this machine.

use std::path::PathBuf;

use serde_json::Value;

use super::locations::base_folder;
use crate::{base::fs::read_file, config::environment::Environment};

/// Where Obsidian keeps its own settings under the home folder: Linux, macOS, Flatpak and Snap.
const PLACES: [&str; 4] = [
    ".config",
    "Library/Application Support",
    ".var/app/md.obsidian.Obsidian/config",
    "snap/obsidian/current/.config",
];

/// Lists the vaults that still exist, the last opened first.
pub fn obsidian_vaults(environment: &Environment) -> Vec<PathBuf> {
    let in_home = PLACES.iter().filter_map(|place| Some(environment.home()?.join(place)));
    let mut places =
        base_folder(environment, "XDG_CONFIG_HOME", "APPDATA").into_iter().chain(in_home);
    let list: Option<Value> = places.find_map(|place| {
        serde_json::from_slice(&read_file(&place.join("obsidian/obsidian.json")).ok()?).ok()
    });
    let list = list.unwrap_or_default();
    let mut vaults: Vec<&Value> =
        list["vaults"].as_object().into_iter().flat_map(|vaults| vaults.values()).collect();
    vaults.sort_by_key(|vault| std::cmp::Reverse(vault["ts"].as_i64()));
    vaults
        .into_iter()
        .filter_map(|vault| vault["path"].as_str())
        .map(PathBuf::from)
        .filter(|path| path.is_dir())
        .collect()
}
