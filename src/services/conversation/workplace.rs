//! Finds the caller that a hook in some project would be, for a door that runs outside it.

use std::{
    fs,
    path::{Path, PathBuf},
};

use walkdir::WalkDir;

use crate::{
    base::{
        fs::create_private_dir,
        text::{name_key, short_hash},
    },
    config::{environment::Environment, settings::FolderRule},
    domain::scope::{Caller, Scope},
    storage::store::Store,
};

/// How far below a folder of the `folders` setting a checkout is looked for, and among how many.
const DEPTH: usize = 3;
const MOST_FOLDERS: usize = 3000;

/// Remembers the folder in which a conversation in the caller's project has started.
pub fn record(store: &Store, folder: &Path) {
    let project = &store.caller.project;
    if project.name.is_some() && create_private_dir(&records(store)).is_ok() {
        let name = short_hash(format!("{:?}", (&project.name, &project.repo)).as_bytes(), 16);
        let _ = fs::write(records(store).join(name), folder.to_string_lossy().as_bytes());
    }
}

/// Returns the caller of a hook in the project that the store's caller names. With no folder of that
/// project to be found, only its origin can give it a workspace or a tenant.
pub fn hook_caller(store: &Store) -> Caller {
    let in_folder = |folder: PathBuf| Environment::new(folder, [("", ""); 0]);
    let wanted = store.caller.audience(Scope::Project);
    if let Some(name) = &wanted.name {
        let recorded = fs::read_dir(records(store)).into_iter().flatten().flatten();
        let recorded = recorded.filter_map(|file| fs::read_to_string(file.path()).ok());
        let in_rules = store.settings.folders.iter().flat_map(|rule| folders_under(rule, name));
        for folder in recorded.map(PathBuf::from).chain(in_rules).filter(|it| it.is_dir()) {
            let caller = Caller::identify(&in_folder(folder), &store.settings);
            if caller.audience(Scope::Project).is_same(&wanted) {
                return caller;
            }
        }
    }
    let mut caller = Caller { named_a_scope: false, ..store.caller.clone() };
    caller.follow_rules(&store.settings, &[], &in_folder(PathBuf::new()));
    caller
}

/// Lists the folder that a rule starts with, and those below it that are called `name`.
fn folders_under(rule: &FolderRule, name: &str) -> Vec<PathBuf> {
    let is_literal = |part: &&std::ffi::OsStr| !part.to_string_lossy().contains('*');
    let start: PathBuf = Path::new(&rule.pattern).iter().take_while(is_literal).collect();
    if !start.is_absolute() {
        return Vec::new();
    }
    let walk = WalkDir::new(&start).max_depth(DEPTH).into_iter().filter_entry(|entry| {
        let is_in_checkout = entry.depth() > 0 && entry.path().with_file_name(".git").exists();
        entry.file_type().is_dir() && !is_in_checkout
    });
    let mut folders = vec![start.clone()];
    for entry in walk.flatten().take(MOST_FOLDERS) {
        if name_key(&entry.file_name().to_string_lossy()) == name_key(name) {
            folders.push(entry.path().to_owned());
        }
    }
    folders
}

fn records(store: &Store) -> PathBuf {
    store.vault.state.join("workplaces")
}
