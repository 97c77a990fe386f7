//! The remote's memory: fetching it, reading it, and pushing to it.

use std::collections::BTreeMap;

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
    storage::git::{Blob, Git},
};

/// The remote's last commit that was merged into the vault.
const BASE: &str = "refs/mam/base";
/// The branches to sync with. The first that the remote has is used, and `main` if it has neither.
const BRANCHES: [&str; 2] = ["main", "master"];

/// The remote as one fetch found it.
pub struct Remote<'a> {
    git: &'a Git,
    pub url: &'a str,
    branch: &'static str,
    /// The branch's newest commit, unless the remote is empty.
    pub head: Option<String>,
    /// The last commit that was merged here, if the branch still has it.
    base: Option<String>,
}

/// The files that both sides last agreed on, and the remote's now.
pub struct RemoteFiles {
    pub base: Option<Files>,
    pub theirs: Files,
    /// How the remote spells each path.
    spellings: BTreeMap<String, String>,
    /// What the remote has in the memory folders that may not be written here.
    pub refused: Vec<String>,
}

impl<'a> Remote<'a> {
    /// Fetches the remote's branches, and finds the head and the merge base. With `rejoins` there
    /// is no base, so nothing counts as deleted.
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

    /// Reads the memory files of the base and of the head.
    pub fn versions(&self) -> Result<RemoteFiles> {
        let (mut base, _) = self.memory_in(self.base.as_deref())?;
        let (theirs, refused) = self.memory_in(self.head.as_deref())?;
        // A file that has become unacceptable there was not deleted.
        base.retain(|path, _| !refused.contains(path));
        let contents =
            self.git.read(base.values().chain(theirs.values()).map(|file| &file.blob))?;
        let read = |tree: &Tree| {
            let mut files = Files::new();
            for (path, file) in tree {
                if let Some(bytes) = contents.get(file.blob.id.as_str()) {
                    files.insert(path.clone(), bytes.clone());
                }
            }
            files
        };
        let spellings =
            theirs.iter().map(|(path, file)| (path.clone(), file.spelling.clone())).collect();
        let base = if self.base.is_some() { Some(read(&base)) } else { None };
        Ok(RemoteFiles { base, theirs: read(&theirs), spellings, refused })
    }

    /// Lists the memory files of a commit, and apart from them the paths of those that are links or
    /// too large. Whatever else the repository holds, such as a README, is ignored.
    fn memory_in(&self, commit: Option<&str>) -> Result<(Tree, Vec<String>)> {
        let mut tree = Tree::new();
        let mut refused = Vec::new();
        let Some(commit) = commit else { return Ok((tree, refused)) };
        for (spelling, blob) in self.git.tree(commit, ".")? {
            let Some(path) = canonical(&spelling) else { continue };
            if blob.is_regular && blob.size <= size_limit(&path) {
                tree.insert(path, CommittedFile { spelling, blob });
            } else {
                refused.push(path);
            }
        }
        check_total(tree.len(), tree.values().map(|file| file.blob.size).sum())?;
        Ok((tree, refused))
    }

    /// Records that the vault now has everything up to the fetched commit.
    pub fn mark_merged(&self) -> Result<()> {
        if let Some(head) = &self.head {
            self.git.set_ref(BASE, head)?;
        }
        Ok(())
    }

    /// Pushes one commit that gives `paths` their bytes in `ours`. It is never forced. The inner
    /// error is the remote's refusal.
    pub fn push(
        &self,
        versions: &RemoteFiles,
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
        let push = [
            "push",
            "--quiet",
            "--no-follow-tags",
            "--signed=no",
            "--recurse-submodules=no",
            "--",
            self.url,
            &target,
        ];
        if let Err(said) = self.git.with_remote(&push)? {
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
        self.git.set_ref(BASE, &commit)?;
        Ok(Ok(()))
    }
}

/// The memory files of one commit, by their paths with the folder in lower case.
type Tree = BTreeMap<String, CommittedFile>;

struct CommittedFile {
    /// The path as the commit spells it.
    spelling: String,
    blob: Blob,
}

impl RemoteFiles {
    /// Returns the base and the remote's files, without those whose paths are blocked in this
    /// vault.
    pub fn without_blocked(&self, listing: &Listing) -> (Option<Files>, Files) {
        let without = |files: &Files| {
            files.clone().into_iter().filter(|(path, _)| !listing.is_blocked(path)).collect()
        };
        (self.base.as_ref().map(without), without(&self.theirs))
    }
}
