//! Keeps a trusted guard in force when its file is changed or deleted by someone who is not trusted.
//!
//! A copy of each trusted guard lies at `guards/HASH/.mam/PATH`, where it is read like any other of
//! the repository's notes.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};

use super::{TeamFolder, digest, hash, load, save};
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

    /// Returns the copy of the version of a file that guards, by the latest word of the person or of
    /// the default branch.
    pub fn standing_guard(&self, inside: &str) -> Option<PathBuf> {
        let records = self.records();
        let reviewed = records.reviewed.files.get(inside);
        let version = match (records.agreement.guards.get(inside), reviewed) {
            (Some(ours), Some(theirs)) if theirs.changed_in > ours.after_updates => &theirs.guard,
            (Some(ours), _) => &ours.version,
            (None, theirs) => &theirs?.guard,
        };
        Some(self.copy_path(inside, version.as_ref()?))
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
            let lacking = standing.into_iter().filter(|(inside, _)| self.lacks_guard(inside));
            let kept = KeptGuards { stamp, copies: lacking.map(|(_, copy)| copy).collect() };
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

    /// Lists the paths inside the folder of the guards that this worktree has changed or deleted.
    pub fn lacking_guards(&self) -> Vec<String> {
        let standing = self.standing_guards().into_keys();
        standing.filter(|inside| self.lacks_guard(inside)).cloned().collect()
    }

    fn standing_guards(&self) -> BTreeMap<&String, PathBuf> {
        let records = self.records();
        let paths = records.agreement.guards.keys().chain(records.reviewed.files.keys());
        paths.filter_map(|inside| Some((inside, self.standing_guard(inside)?))).collect()
    }

    /// Whether the worktree has an untrusted version of a guard's file, or has deleted the file. A
    /// branch that never had it has deleted nothing.
    fn lacks_guard(&self, inside: &str) -> bool {
        let path = self.note_path(inside);
        let file = Path::new(path.as_str());
        if file.symlink_metadata().is_ok() {
            let bytes = self.read_note(&path);
            return bytes
                .is_none_or(|it| self.repository().standing(&path, &it) != Standing::Trusted);
        }
        let git = Git::of_checkout(&self.checkout.git_dir);
        let is_in = |revisions: &[&str]| {
            let commits = git.commits_changing(revisions, &format!("{TEAM_FOLDER}/{inside}"), 1);
            commits.map(|commits| !commits.is_empty()).ok()
        };
        is_in(&["--full-history", "HEAD"]) != Some(false) || is_in(&["--all"]) != Some(true)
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
