//! Reads a Git checkout's name, remotes and branch from its files. Starting `git` would take
//! longer than a whole search.

use std::path::{Path, PathBuf};

use crate::{
    base::{
        error::Error,
        fs::{read_file, resolve, with_slashes},
        text::Source,
    },
    domain::scope::{Project, normalize_origin},
};

/// A Git worktree, and the project that it belongs to.
pub struct Checkout {
    pub root: PathBuf,
    /// The main repository's folder, which for a linked worktree is not its own.
    pub main: PathBuf,
    /// Git's own folder for this worktree, and the one that all the worktrees share.
    pub git_dir: PathBuf,
    pub common_dir: PathBuf,
    pub project: Project,
}

impl Checkout {
    /// Finds the nearest checkout that holds `directory`.
    pub fn around(directory: &Path) -> Option<Self> {
        let root = directory.ancestors().find(|folder| folder.join(".git").exists())?;
        // In a linked worktree or a submodule, `.git` is a file that names the real folder.
        let pointer = read_text(&root.join(".git"));
        let git_dir = root.join(pointer.strip_prefix("gitdir:").map_or(".git", str::trim));
        let (common_dir, main) = match read_text(&git_dir.join("commondir")).trim() {
            "" => (git_dir.clone(), root.to_owned()),
            path => {
                let common_dir = resolve(&git_dir.join(path));
                let is_hidden = common_dir.file_name()?.as_encoded_bytes().starts_with(b".");
                (
                    common_dir.clone(),
                    if is_hidden { common_dir.parent()?.to_owned() } else { common_dir },
                )
            }
        };
        let name = main.file_name()?.to_string_lossy();
        let (origins, others): (Vec<_>, Vec<_>) = remotes(&read_text(&common_dir.join("config")))
            .into_iter()
            .partition(|(name, _)| name == "origin");
        let project = Project {
            name: Some(name.strip_suffix(".git").unwrap_or(&name).to_owned()),
            repo: origins.into_iter().next().map(|(_, origin)| origin),
            branch: read_text(&git_dir.join("HEAD"))
                .trim()
                .strip_prefix("ref: refs/heads/")
                .filter(|name| *name != ".invalid")
                .map(str::to_owned),
            remotes: others.into_iter().map(|(_, origin)| origin).collect(),
            is_given: false,
            root: Some(root.to_owned()),
            subfolder: directory.strip_prefix(root).map(with_slashes).unwrap_or_default(),
        };
        Some(Self { root: root.to_owned(), main, git_dir, common_dir, project })
    }

    /// The error of a command that works only inside a checkout.
    pub fn missing() -> Error {
        Error::invalid("this folder is not in a Git checkout")
            .with_hint("run the command in the checkout of the project that you mean")
    }

    /// Whether its repository knows it. Any folder can claim to be a repository's linked worktree.
    pub fn is_registered(&self) -> bool {
        if self.git_dir == self.common_dir {
            return true;
        }
        let git_dir = resolve(&self.git_dir);
        let registered = git_dir.join(read_text(&git_dir.join("gitdir")).trim());
        git_dir.starts_with(self.common_dir.join("worktrees"))
            && resolve(&registered) == self.root.join(".git")
    }
}

/// Reads one of Git's files. One that is missing or unreadable is empty.
fn read_text(path: &Path) -> String {
    Source::decode(&read_file(path).unwrap_or_default()).text.into_owned()
}

/// Reads each remote's name and origin from a repository's `config`.
fn remotes(config: &str) -> Vec<(String, String)> {
    let (mut remotes, mut remote) = (Vec::new(), None);
    for line in config.lines().map(str::trim) {
        if let Some(section) = line.strip_prefix('[') {
            let mut parts = section.split('"');
            let kind = parts.next().unwrap_or_default().trim();
            remote = if kind.eq_ignore_ascii_case("remote") { parts.next() } else { None };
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
