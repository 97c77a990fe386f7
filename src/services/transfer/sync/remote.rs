//! The remote's memory: fetching it, reading it, and pushing to it.

use std::collections::BTreeMap;

use super::git::{Blob, Git};
use crate::{
    base::{
        clock::Moment,
        error::{Error, ErrorKind, Result},
        text::counted,
    },
    services::transfer::{
        files::{Files, Listing, check_total, size_limit},
        paths::canonical,
    },
};

/// The remote's last commit that was merged into the vault.
const BASE: &str = "refs/mam/base";
/// The first that the remote has is used, and the first of all if it has neither.
const BRANCHES: [&str; 2] = ["main", "master"];

/// The remote as one fetch found it.
pub struct Remote<'a> {
    git: &'a Git,
    url: &'a str,
    branch: &'static str,
    pub head: Option<String>,
    base: Option<String>,
}

/// The files that both sides last agreed on, and the remote's now.
pub struct Versions {
    pub base: Option<Files>,
    pub theirs: Files,
    /// How the remote spells each path.
    spellings: BTreeMap<String, String>,
    /// What the remote has in the memory folders that may not be written here.
    pub refused: Vec<String>,
}

impl<'a> Remote<'a> {
    pub fn fetch(git: &'a Git, url: &'a str, rejoins: bool) -> Result<Self> {
        let fetch = [
            "fetch",
            "--quiet",
            "--prune",
            "--no-tags",
            "--no-recurse-submodules",
            "--",
            url,
            "+refs/heads/*:refs/remotes/origin/*",
        ];
        git.with_remote(&fetch)?.map_err(|said| {
            Error::new(ErrorKind::Io, format!("cannot fetch from {url}: {said}")).with_hint(
                "nothing is lost; check the network, the address and your access with `git \
                 ls-remote ADDRESS`, then run `mam sync` again",
            )
        })?;
        let found = BRANCHES.into_iter().find_map(|branch| {
            Some((branch, git.commit_of(&format!("refs/remotes/origin/{branch}"))?))
        });
        let (branch, head) = found.unzip();
        // What is missing from another remote, or from one that was emptied or rewound, was not
        // deleted.
        let base = git.commit_of(BASE).filter(|base| {
            !rejoins && head.as_ref().is_some_and(|head| git.is_ancestor(base, head))
        });
        Ok(Self { git, url, branch: branch.unwrap_or(BRANCHES[0]), head, base })
    }

    pub fn versions(&self) -> Result<Versions> {
        let (mut base, _) = self.memory_in(self.base.as_deref())?;
        let (theirs, refused) = self.memory_in(self.head.as_deref())?;
        // A file that has become unacceptable there was not deleted.
        base.retain(|path, _| !refused.contains(path));
        let bytes = self.git.read(base.values().chain(theirs.values()).map(|(_, blob)| blob))?;
        let files = |tree: &Tree| {
            tree.iter()
                .filter_map(|(path, (_, blob))| {
                    Some((path.clone(), bytes.get(blob.id.as_str())?.clone()))
                })
                .collect()
        };
        let spellings =
            theirs.iter().map(|(path, (spelling, _))| (path.clone(), spelling.clone())).collect();
        Ok(Versions {
            base: self.base.as_ref().map(|_| files(&base)),
            theirs: files(&theirs),
            spellings,
            refused,
        })
    }

    /// Whatever else the repository holds, such as a README, stays there and is not brought here.
    fn memory_in(&self, commit: Option<&str>) -> Result<(Tree, Vec<String>)> {
        let (mut tree, mut refused) = (Tree::new(), Vec::new());
        for (spelling, blob) in
            commit.map(|commit| self.git.tree(commit)).transpose()?.unwrap_or_default()
        {
            match canonical(&spelling) {
                Some(path) if blob.is_regular && blob.size <= size_limit(&path) => {
                    drop(tree.insert(path, (spelling, blob)))
                }
                Some(path) => refused.push(path),
                None => {}
            }
        }
        check_total(tree.len(), tree.values().map(|(_, blob)| blob.size).sum())?;
        Ok((tree, refused))
    }

    /// Records that the vault now has everything up to the fetched commit.
    pub fn mark_merged(&self) -> Result<()> {
        self.head.as_ref().map_or(Ok(()), |head| self.git.set(BASE, head))
    }

    /// Pushes one commit that gives `paths` their bytes in `ours`. It is never forced. The inner
    /// error is the remote's refusal.
    pub fn push(
        &self,
        versions: &Versions,
        ours: &Files,
        paths: &[String],
        now: Moment,
    ) -> Result<Result<(), Error>> {
        let files: Vec<_> = paths
            .iter()
            .map(|path| (versions.spellings.get(path).unwrap_or(path).as_str(), ours.get(path)))
            .collect();
        let commit = self.git.commit(
            self.head.as_deref(),
            &files,
            &format!("Sync {}", counted(files.len(), "file")),
            now.0 / 1000,
        )?;
        let target = format!("{commit}:refs/heads/{}", self.branch);
        if let Err(said) = self.git.with_remote(&[
            "push",
            "--quiet",
            "--no-follow-tags",
            "--recurse-submodules=no",
            "--",
            self.url,
            &target,
        ])? {
            return Ok(Err(Error::new(
                ErrorKind::Io,
                format!("cannot push to {}: {said}", self.url),
            )
            .with_hint(format!(
                "your changes are safe in the vault; make sure that you may push to the branch \
                 `{}`, then run `mam sync` again",
                self.branch
            ))));
        }
        self.git.set(BASE, &commit).map(Ok)
    }
}

type Tree = BTreeMap<String, (String, Blob)>;

impl Versions {
    /// The base and the remote's files, without those that cannot be carried on this side.
    pub fn carried(&self, listing: &Listing) -> (Option<Files>, Files) {
        let without = |files: &Files| {
            files.clone().into_iter().filter(|(path, _)| !listing.is_blocked(path)).collect()
        };
        (self.base.as_ref().map(without), without(&self.theirs))
    }
}
