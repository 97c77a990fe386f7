//! Keeps a trusted guard in force when its file is changed or deleted by someone who is not trusted.
//!
//! A copy of each trusted guard lies at `guards/HASH/.mam/PATH`, where it is read like any other of
//! the repository's notes.

use std::{
    cell::LazyCell,
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};

use super::{TeamFolder, agreement::GuardDecision, digest, hash, load, save};
use crate::{
    base::{
        clock::Moment,
        error::{IoContext, Result},
        fs::{create_private_dir, read_file, replace_file, resolve},
    },
    domain::note::{self, NotePath, Standing, TEAM_FOLDER, version_hash},
    storage::{
        git::Git,
        vault::{Directory, label, look_at},
    },
};

/// How far back a branch is searched for a file that it may have deleted.
const RECENT_COMMITS: usize = 1000;

/// Which copies stand in for files of one worktree.
#[derive(Serialize, Deserialize)]
struct KeptGuards {
    /// The stamp of all that this was worked out from.
    stamp: i64,
    copies: Vec<PathBuf>,
}

impl TeamFolder {
    /// Keeps a copy of a trusted version if it is a guard, and then returns its hash.
    pub(super) fn keep_if_guard(&self, inside: &str, bytes: &[u8]) -> Result<Option<String>> {
        let path = self.note_path(inside);
        if !note::parse(&path, bytes, Moment::default()).is_ok_and(|it| it.note.is_guarding()) {
            return Ok(None);
        }
        let version = version_hash(&path, bytes);
        let copy = self.copy_path(inside, &version);
        if !copy.exists() {
            create_private_dir(&self.state).or_cannot("create", &self.state)?;
            replace_file(&copy, bytes)?;
        }
        Ok(Some(version))
    }

    /// Returns the copy of the version of a file that guards here, if one does.
    pub fn standing_guard(&self, inside: &str) -> Option<PathBuf> {
        if self.latest_decision(inside).is_some_and(|it| it.is_ended && it.place == self.place()) {
            return None;
        }
        Some(self.copy_path(inside, self.latest_guard_version(inside)?))
    }

    /// Returns the hash of a file's guard, by the latest word of the person or of the default branch.
    pub(super) fn latest_guard_version(&self, inside: &str) -> Option<&String> {
        match self.latest_decision(inside) {
            Some(decision) => decision.version.as_ref(),
            None => self.records().reviewed.files.get(inside)?.guard.as_ref(),
        }
    }

    /// Returns the person's decision on a guard, unless the default branch has changed its file since.
    fn latest_decision(&self, inside: &str) -> Option<&GuardDecision> {
        let records = self.records();
        let changed_in = records.reviewed.files.get(inside).map_or(0, |file| file.changed_in);
        records.agreement.guards.get(inside).filter(|it| it.after_updates >= changed_in)
    }

    /// Names this worktree with the branch that it is on.
    pub(super) fn place(&self) -> String {
        format!("{}:{}", self.root(), self.checkout.project.branch.as_deref().unwrap_or_default())
    }

    /// Lists the copies of the guards that the `files` of this worktree have changed or deleted.
    pub(super) fn kept_guards(&self, files: &[Directory], cache: &Path) -> Vec<Directory> {
        let standing = self.standing_guards();
        if standing.is_empty() {
            return Vec::new();
        }
        let head = read_file(&self.checkout.git_dir.join("HEAD")).unwrap_or_default();
        let stamp = hash((digest(files), self.records().stamp, &standing, head));
        let cache = cache.join(format!("guards-{}.json", self.reader_key()));
        let kept = load::<KeptGuards>(&cache).filter(|kept| kept.stamp == stamp);
        let kept = kept.unwrap_or_else(|| {
            let lacking = self.lacking_guards();
            let copies =
                lacking.iter().filter_map(|inside| standing.get(inside).cloned()).collect();
            let kept = KeptGuards { stamp, copies };
            if files.iter().flat_map(|directory| &directory.files).all(|file| file.is_settled) {
                let _ = save(&cache, &kept);
            }
            kept
        });

        let mut copies = BTreeSet::new();
        for copy in &kept.copies {
            if let (Some(folder), Some(name)) = (copy.parent(), copy.file_name()) {
                copies.insert((folder.to_owned(), label(folder), name.to_owned()));
            }
        }
        let found = look_at(&copies).into_iter().map(|(directory, _)| directory);
        found.filter(|directory| !directory.files.is_empty()).collect()
    }

    /// Lists the paths inside the folder of the guards of which this worktree has an untrusted version,
    /// or which it has deleted. A branch that never had a file has deleted nothing.
    pub fn lacking_guards(&self) -> Vec<String> {
        let files_of_branch = LazyCell::new(|| self.files_of_branch());
        let mut lacking = Vec::new();
        for inside in self.standing_guards().into_keys() {
            let path = self.note_path(inside);
            let is_lacking = if Path::new(path.as_str()).symlink_metadata().is_ok() {
                let standing =
                    self.read_note(&path).map(|it| self.repository().standing(&path, &it));
                standing != Some(Standing::Trusted)
            } else {
                let in_git = format!("{TEAM_FOLDER}/{inside}");
                self.latest_decision(inside).is_some_and(|it| it.place == self.place())
                    || files_of_branch.as_ref().is_none_or(|files| files.contains(&in_git))
            };
            if is_lacking {
                lacking.push(inside.clone());
            }
        }
        lacking
    }

    fn standing_guards(&self) -> BTreeMap<&String, PathBuf> {
        let records = self.records();
        let paths = records.agreement.guards.keys().chain(records.reviewed.files.keys());
        paths.filter_map(|inside| Some((inside, self.standing_guard(inside)?))).collect()
    }

    /// Lists the notes that the branch has or has lately had, if its history can tell.
    fn files_of_branch(&self) -> Option<BTreeSet<String>> {
        if self.checkout.common_dir.join("shallow").exists() {
            return None;
        }
        Git::of_checkout(&self.checkout.git_dir).recent_files(TEAM_FOLDER, RECENT_COMMITS).ok()
    }

    /// Reads a note's file, unless a link leads to it.
    pub fn read_note(&self, path: &NotePath) -> Option<Vec<u8>> {
        let file = Path::new(path.as_str());
        let is_behind_link = self.holds(path) && resolve(file) != file;
        if is_behind_link { None } else { read_file(file).ok() }
    }

    fn copy_path(&self, inside: &str, version: &str) -> PathBuf {
        self.state.join("guards").join(version).join(TEAM_FOLDER).join(inside)
    }
}
