//! The versions that have reached the remote's default branch, where the team has reviewed them.
//!
//! Invariant: Git is run only when that branch may have moved, and it never fetches.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    mem::take,
};

use serde::{Deserialize, Serialize};

use super::{Agreement, TeamFolder, agreement, hash, load, save};
use crate::{
    base::{clock::Moment, error::Result, fs::read_file, limits},
    domain::note::{self, Problem, Status, TEAM_FOLDER, version_hash},
    storage::{
        git::{Blob, Git},
        vault::is_markdown,
    },
};

pub const FILE: &str = "reviewed.json";
/// The refs that may be the default branch. Only a clone has the first.
const DEFAULT_BRANCHES: [&str; 3] =
    ["refs/remotes/origin/HEAD", "refs/remotes/origin/main", "refs/remotes/origin/master"];
/// How many of the commits between two looks at the branch are read, besides its tip.
const MOST_COMMITS: usize = 20;

/// What has been seen on the default branch since the repository was trusted.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Reviewed {
    /// The stamp of the refs when Git was last asked, with that of the folder if it failed.
    asked_at: i64,
    /// The origin that it is about.
    origin: Option<String>,
    tip: Option<String>,
    /// How many times the tip has been seen to move.
    pub updates: u64,
    /// The hash of each version.
    pub versions: BTreeSet<String>,
    /// The ids of the notes that have been active there.
    ids: BTreeSet<String>,
    /// Each file that the branch has or has had, by its path inside the folder.
    pub files: BTreeMap<String, ReviewedFile>,
}

/// One file at the branch's tip.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ReviewedFile {
    /// Git's id for its bytes, which is empty once it is gone.
    blob: String,
    /// The update in which it last changed.
    pub changed_in: u64,
    /// Its note's id, if that is active.
    id: Option<String>,
    /// The hash of its version, if that is a guard.
    pub guard: Option<String>,
}

impl Reviewed {
    pub fn has_dropped(&self, id: &str) -> bool {
        self.ids.contains(id) && self.files.values().all(|file| file.id.as_deref() != Some(id))
    }
}

impl TeamFolder {
    pub(super) fn load_reviewed(&self) -> Reviewed {
        let file = self.state.join(FILE);
        if self.has_agreement() { load(&file).unwrap_or_default() } else { Reviewed::default() }
    }

    /// Takes in what has reached the default branch since the last look. If Git fails, those
    /// versions stay candidates, and it is asked again when the branch or the folder has changed.
    pub fn follow_default_branch(&self, folder_digest: i64) {
        let mut reviewed = self.load_reviewed();
        let refs = self.stamp_of_refs();
        let after_failure = hash((refs, folder_digest));
        let has_moved = ![refs, after_failure].contains(&reviewed.asked_at);
        if has_moved && self.has_trusted_origin(&reviewed) {
            let is_read = self.read_default_branch(&mut reviewed).is_ok();
            reviewed.asked_at = if is_read { refs } else { after_failure };
            // Where nothing is writable, each call works it out again.
            let _ = save(&self.state.join(FILE), &reviewed);
        }
        self.records.get_or_init(|| self.records_with(reviewed));
    }

    fn has_trusted_origin(&self, reviewed: &Reviewed) -> bool {
        let Some(agreement) = load::<Agreement>(&self.state.join(agreement::FILE)) else {
            return false;
        };
        let trusted = agreement.origin.as_ref().or(reviewed.origin.as_ref());
        let origin = self.checkout.project.repo.as_ref();
        origin.is_some() && trusted.is_none_or(|trusted| Some(trusted) == origin)
    }

    /// Says why what the team merges is not trusted by itself, if it is not, and how to mend that.
    pub fn default_branch_problem(&self) -> Option<Problem> {
        let reviewed = &self.records().reviewed;
        if self.checkout.project.repo.is_none() || !self.has_agreement() {
            None
        } else if !self.has_trusted_origin(reviewed) {
            let message =
                "the origin has changed since this was trusted, so its default branch has no say";
            Some(Problem::warning(message, "run `mam project trust`"))
        } else if reviewed.tip.is_none() {
            let message = "the origin's default branch is not known, so what is merged there stays a candidate";
            Some(Problem::warning(
                message,
                "run `git fetch`, and then `git remote set-head origin --auto`",
            ))
        } else {
            None
        }
    }

    /// Returns a number that changes when the default branch does, however Git stores its refs.
    fn stamp_of_refs(&self) -> i64 {
        let git_dir = &self.checkout.common_dir;
        let read = |name: &str| read_file(&git_dir.join(name)).unwrap_or_default();
        let loose = DEFAULT_BRANCHES.map(read);
        let named = str::from_utf8(&loose[0]).ok().and_then(|head| head.strip_prefix("ref: "));
        let named = named.map(|name| read(name.trim()));
        let packed = fs::metadata(git_dir.join("packed-refs")).ok();
        let packed = packed.map(|file| (file.len(), file.modified().ok()));
        hash((&self.checkout.project.repo, &loose, named, packed, read("reftable/tables.list")))
    }

    fn read_default_branch(&self, reviewed: &mut Reviewed) -> Result<()> {
        let git = Git::of_checkout(&self.checkout.common_dir);
        let tip = DEFAULT_BRANCHES.iter().find_map(|name| git.commit_of(name));
        if reviewed.origin != self.checkout.project.repo {
            // What is there when the trust begins has not been shown, and so is only taken note of.
            let mut start = Reviewed::default();
            if let Some(tip) = &tip {
                self.read_commit(&git, tip, &mut start)?;
            }
            for file in start.files.values_mut() {
                (file.changed_in, file.guard) = (0, None);
            }
            let (origin, versions) =
                (self.checkout.project.repo.clone(), take(&mut reviewed.versions));
            *reviewed = Reviewed { origin, tip, versions, updates: reviewed.updates, ..start };
            return Ok(());
        }
        let Some(tip) = tip else { return Ok(()) };
        if reviewed.tip.as_ref() == Some(&tip) {
            return Ok(());
        }
        if let Some(last_seen) = &reviewed.tip {
            // A pull request's own commits are not on the first-parent line, and nobody approved them.
            let range = ["--first-parent", &format!("{last_seen}..{tip}")];
            let between = git.commits_changing(&range, TEAM_FOLDER, MOST_COMMITS + 1);
            for commit in between.unwrap_or_default().iter().skip(1).rev() {
                // A partial clone may never have had these.
                let _ = self.read_commit(&git, commit, reviewed);
            }
        }
        self.read_commit(&git, &tip, reviewed)?;
        reviewed.tip = Some(tip);
        Ok(())
    }

    /// Brings the record up to one commit of the default branch.
    fn read_commit(&self, git: &Git, commit: &str, reviewed: &mut Reviewed) -> Result<()> {
        let mut notes: BTreeMap<String, Blob> = BTreeMap::new();
        for (path, blob) in git.tree(commit, TEAM_FOLDER)? {
            let inside = path.split_once('/').map_or("", |(_, inside)| inside);
            let is_listed = is_markdown(inside.as_ref())
                && inside.split('/').all(|part| !part.is_empty() && !part.starts_with('.'))
                && !inside.contains('\\');
            if is_listed && blob.is_regular && blob.size <= limits::NOTE_BYTES as u64 {
                notes.insert(inside.to_owned(), blob);
            }
        }
        let is_changed = |(inside, blob): &(&String, &Blob)| {
            reviewed.files.get(*inside).is_none_or(|known| known.blob != blob.id)
        };
        let changed: Vec<(&String, &Blob)> = notes.iter().filter(is_changed).collect();
        let contents = git.read(changed.iter().map(|(_, blob)| *blob))?;

        reviewed.updates += 1;
        let changed_in = reviewed.updates;
        for (inside, known) in &mut reviewed.files {
            if !known.blob.is_empty() && !notes.contains_key(inside) {
                *known = ReviewedFile { changed_in, ..ReviewedFile::default() };
            }
        }
        for (inside, blob) in changed {
            let (path, bytes) = (self.note_path(inside), &contents[blob.id.as_str()]);
            let note = note::parse(&path, bytes, Moment::default()).ok().map(|parsed| parsed.note);
            let id = note.filter(|it| it.status == Status::Active).map(|it| it.id.to_string());
            reviewed.versions.insert(version_hash(&path, bytes));
            reviewed.ids.extend(id.clone());
            let guard = self.keep_if_guard(inside, bytes).unwrap_or_default();
            let file = ReviewedFile { blob: blob.id.clone(), changed_in, id, guard };
            reviewed.files.insert(inside.clone(), file);
        }
        Ok(())
    }
}
