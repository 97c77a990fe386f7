//! Reads a Git checkout's name, remotes and branch from its files. Starting `git` would take
//! longer than a whole search.

use std::path::{Path, PathBuf};

use crate::{
    base::{
        fs::{read_file, resolve},
        text::Source,
    },
    domain::scope::{Project, normalize_origin},
};

pub struct Checkout {
    pub root: PathBuf,
    /// The main repository's folder, which for a linked worktree is not its own.
    pub main: PathBuf,
    pub project: Project,
}

impl Checkout {
    /// The nearest checkout that holds `directory`.
    pub fn around(directory: &Path) -> Option<Self> {
        let root = directory.ancestors().find(|folder| folder.join(".git").exists())?;
        let pointer = read(&root.join(".git"));
        let own = root.join(pointer.strip_prefix("gitdir:").map_or(".git", str::trim));
        let (shared, main) = match read(&own.join("commondir")).trim() {
            "" => (own.clone(), root.to_owned()),
            path => {
                let shared = resolve(&own.join(path));
                let is_hidden = shared.file_name()?.as_encoded_bytes().starts_with(b".");
                (shared.clone(), if is_hidden { shared.parent()?.to_owned() } else { shared })
            }
        };
        let name = main.file_name()?.to_string_lossy();
        let (origins, others): (Vec<_>, Vec<_>) = remotes(&read(&shared.join("config")))
            .into_iter()
            .partition(|(name, _)| name == "origin");
        let project = Project {
            name: Some(name.strip_suffix(".git").unwrap_or(&name).to_owned()),
            repo: origins.into_iter().next().map(|(_, origin)| origin),
            branch: read(&own.join("HEAD"))
                .trim()
                .strip_prefix("ref: refs/heads/")
                .filter(|name| *name != ".invalid")
                .map(str::to_owned),
            remotes: others.into_iter().map(|(_, origin)| origin).collect(),
            is_given: false,
            root: Some(root.to_owned()),
            subfolder: directory
                .strip_prefix(root)
                .map(|inside| inside.to_string_lossy().replace('\\', "/"))
                .unwrap_or_default(),
        };
        Some(Self { root: root.to_owned(), main, project })
    }
}

fn read(path: &Path) -> String {
    Source::decode(&read_file(path).unwrap_or_default()).text.into_owned()
}

/// Each remote's name and origin.
fn remotes(config: &str) -> Vec<(String, String)> {
    let (mut remotes, mut remote) = (Vec::new(), None);
    for line in config.lines().map(str::trim) {
        if let Some(section) = line.strip_prefix('[') {
            let mut parts = section.split('"');
            remote = parts
                .next()
                .filter(|kind| kind.trim().eq_ignore_ascii_case("remote"))
                .and(parts.next());
        } else if let (Some(name), Some((key, value))) = (remote, line.split_once('='))
            && key.trim().eq_ignore_ascii_case("url")
        {
            let value = value.trim();
            let address = match value.strip_prefix('"') {
                Some(quoted) => quoted.split('"').next(),
                None => value.split(['#', ';']).next(),
            };
            remotes.push((
                name.to_owned(),
                normalize_origin(&address.unwrap_or_default().replace("\\\\", "\\")),
            ));
        }
    }
    remotes
}
