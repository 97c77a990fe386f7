//! A checkout's `.mam` folder, and what this machine knows of how far it is trusted.
//!
//! Each repository has a folder under `state_dir/teams`, which its worktrees share:
//!
//! - `agreement.json` has the person's decisions, and exists while the repository is trusted;
//! - `reviewed.json` has what has reached the remote's default branch;
//! - `guards/` has a copy of each trusted guard.

mod agreement;
mod guards;
mod reviewed;

use std::{
    cell::OnceCell,
    fs,
    hash::BuildHasher,
    path::{Path, PathBuf},
    sync::Arc,
};

use serde::{Serialize, de::DeserializeOwned};

pub use self::agreement::{Agreement, PlannedAgreement};
use self::reviewed::Reviewed;
use crate::{
    base::{
        clock::Moment,
        error::{IoContext, Result},
        fs::{create_private_dir, read_file, replace_file, resolve},
        text::short_hash,
    },
    config::{environment::Environment, identity::Checkout, settings::Settings},
    domain::{
        note::{NotePath, Parsed, Problem, Repository, TEAM_FOLDER, Trust},
        scope::{Audience, Caller, Scope},
    },
    storage::vault::{Directory, label, walk_folder},
};

/// The folder in `state_dir` that has a folder for each repository.
pub const TEAMS: &str = "teams";

/// One checkout's `.mam` folder, which need not exist.
pub struct TeamFolder {
    pub checkout: Checkout,
    /// The project that its notes are in.
    pub audience: Audience,
    /// Whether the caller has asked for all of it to be trusted.
    trusts_everything: bool,
    /// The repository's folder under `state_dir/teams`.
    state: PathBuf,
    records: OnceCell<Records>,
}

/// One file of the folder.
pub struct TeamFile {
    pub path: NotePath,
    pub modified: Moment,
    /// Its bytes, or why it cannot be read.
    pub bytes: std::result::Result<Vec<u8>, Problem>,
}

/// What the state folder says, read once for each call.
struct Records {
    agreement: Agreement,
    reviewed: Reviewed,
    repository: Arc<Repository>,
    /// A number that changes whenever the standing of a version may have.
    stamp: i64,
}

impl TeamFile {
    /// Reads it as a note of `repository`, with the status that its header gives it.
    pub fn parse(&self, repository: &Repository) -> std::result::Result<Parsed, Problem> {
        let bytes = self.bytes.as_ref().map_err(Problem::clone)?;
        let mut parsed = repository.parse(&self.path, bytes, self.modified)?;
        let stated = parsed.note.repository.as_ref().and_then(|place| place.status_if_trusted);
        parsed.note.status = stated.unwrap_or(parsed.note.status);
        Ok(parsed)
    }
}

impl TeamFolder {
    /// Finds the folder of the checkout that the caller works in, trusted or not.
    pub fn of(caller: &Caller, settings: &Settings) -> Option<Self> {
        let root = caller.project.root.as_ref().filter(|_| !caller.is_visiting)?;
        let checkout = Checkout::around(root)?;
        Some(Self {
            state: settings.state_dir.join(TEAMS).join(repository_key(&checkout)),
            audience: Audience { agent: None, ..caller.audience(Scope::Project) },
            trusts_everything: caller.trusts_checkout,
            checkout,
            records: OnceCell::new(),
        })
    }

    /// Finds the folder of the checkout around `directory`, for reading its files as they are.
    pub fn without_state(directory: &Path) -> Option<Self> {
        let checkout = Checkout::around(&resolve(directory))?;
        let audience =
            Audience { name: checkout.project.name.clone(), ..Audience::of(Scope::Project) };
        let trust = Trust::Everything;
        let repository =
            Repository { root: label(&checkout.root), audience: audience.clone(), trust };
        let records = Records {
            agreement: Agreement::default(),
            reviewed: Reviewed::default(),
            repository: Arc::new(repository),
            stamp: 0,
        };
        let (state, records) = (PathBuf::new(), OnceCell::from(records));
        Some(Self { checkout, audience, trusts_everything: true, state, records })
    }

    /// Finds one checkout of each project that is trusted on this machine.
    pub fn all_trusted(settings: &Settings) -> Vec<Self> {
        let entries = fs::read_dir(settings.state_dir.join(TEAMS)).into_iter().flatten().flatten();
        let mut agreements: Vec<Agreement> =
            entries.filter_map(|entry| load(&entry.path().join(agreement::FILE))).collect();
        agreements.sort_by(|a, b| a.checkouts.cmp(&b.checkouts));
        let mut folders: Vec<Self> = Vec::new();
        for root in agreements.iter().flat_map(|agreement| &agreement.checkouts) {
            let caller = Caller::identify(&Environment::bare(root), settings);
            if let Some(folder) = Self::of(&caller, settings).filter(Self::has_agreement)
                && folders.iter().all(|other| !other.audience.is_same(&folder.audience))
            {
                folders.push(folder);
            }
        }
        folders
    }

    pub fn path(&self) -> PathBuf {
        self.checkout.root.join(TEAM_FOLDER)
    }

    /// Returns the checkout's root as a [`NotePath`] spells it.
    pub fn root(&self) -> String {
        label(&self.checkout.root)
    }

    /// Returns the folder as a [`NotePath`] spells it.
    pub fn label(&self) -> String {
        label(&self.path())
    }

    /// Returns the path of the note that lies at `inside` in the folder.
    pub fn note_path(&self, inside: &str) -> NotePath {
        NotePath::join(&self.label(), inside)
    }

    /// Whether the file is one of this checkout's notes.
    pub fn holds(&self, path: &NotePath) -> bool {
        path.in_team_folder().is_some_and(|(root, _)| root == self.root())
    }

    /// Whether its notes are read at all.
    pub fn is_trusted(&self) -> bool {
        self.has_agreement() || (self.trusts_everything && self.path().exists())
    }

    /// Whether the person has trusted the repository on this machine.
    pub fn has_agreement(&self) -> bool {
        self.state.join(agreement::FILE).exists()
    }

    /// Tells apart the callers for whom the same files are different notes.
    pub fn reader_key(&self) -> String {
        let reader = (&self.checkout.root, &self.audience, self.trusts_everything);
        short_hash(format!("{reader:?}").as_bytes(), 16)
    }

    /// Lists its files, trusted or not. A README at the top is for people, and is no note.
    pub fn files(&self) -> Vec<Directory> {
        let folder = self.path();
        let mut listing = walk_folder(&folder);
        for top in listing.iter_mut().filter(|directory| directory.path == folder) {
            top.files.retain(|file| !file.name.eq_ignore_ascii_case("README.md"));
        }
        listing.retain(|directory| !directory.files.is_empty());
        listing
    }

    /// Reads each of its files, trusted or not, in the order of their paths.
    pub fn read_all(&self) -> Vec<TeamFile> {
        let mut found = Vec::new();
        for directory in self.files() {
            for file in &directory.files {
                let path = NotePath::join(&directory.label, &file.label());
                let bytes = directory.read(file).map_err(|unread| unread.problem);
                found.push(TeamFile { path, modified: file.modified, bytes });
            }
        }
        found.sort_by(|a, b| a.path.cmp(&b.path));
        found
    }

    /// Lists what the index is to hold of it: its files, and the guards that they lack. `cache` is
    /// a folder for what is worked out on the way.
    pub fn listing(&self, cache: &Path) -> Vec<Directory> {
        let mut listing = self.files();
        if !self.trusts_everything {
            self.follow_default_branch(digest(&listing));
            let kept = self.kept_guards(&listing, cache);
            listing.extend(kept);
        }
        let records = self.records();
        for directory in &mut listing {
            directory.repository = Some(Arc::clone(&records.repository));
            for file in &mut directory.files {
                file.stamp = hash((file.stamp, records.stamp));
            }
        }
        listing
    }

    /// Returns what it takes to read its notes, as far as that is on record.
    pub fn repository(&self) -> &Repository {
        &self.records().repository
    }

    /// Whether a note with this id was in force on the remote's default branch, and no longer is.
    pub fn has_dropped(&self, id: &str) -> bool {
        self.records().reviewed.has_dropped(id)
    }

    /// Records that the person has heard of the untrusted notes. It returns false if they have
    /// already, or if that cannot be recorded.
    pub fn claim_notice(&self) -> bool {
        create_private_dir(&self.state).is_ok()
            && fs::File::create_new(self.state.join("told")).is_ok()
    }

    fn records(&self) -> &Records {
        self.records.get_or_init(|| self.records_with(self.load_reviewed()))
    }

    fn records_with(&self, reviewed: Reviewed) -> Records {
        let agreement: Agreement = load(&self.state.join(agreement::FILE)).unwrap_or_default();
        let trusted = &agreement.trusted | &reviewed.versions;
        let stamp = hash((&trusted, &agreement.rejected, self.reader_key()));
        let trust = if self.trusts_everything {
            Trust::Everything
        } else {
            Trust::Versions { trusted, rejected: agreement.rejected.clone() }
        };
        let repository = Repository { root: self.root(), audience: self.audience.clone(), trust };
        Records { agreement, reviewed, repository: Arc::new(repository), stamp }
    }
}

/// Names a repository by its place on this machine. Another clone in the same place has another
/// name, as its Git folder was made later.
fn repository_key(checkout: &Checkout) -> String {
    let folder = fs::metadata(&checkout.common_dir).ok();
    let created = folder.as_ref().and_then(|folder| folder.created().ok());
    let since_epoch = created.and_then(|time| time.duration_since(std::time::UNIX_EPOCH).ok());
    #[cfg(unix)]
    let inode = folder.as_ref().map_or(0, std::os::unix::fs::MetadataExt::ino);
    #[cfg(not(unix))]
    let inode = 0_u64;
    let birth = since_epoch.map_or(u128::from(inode), |time| time.as_nanos());
    let place = if checkout.is_registered() { &checkout.main } else { &checkout.root };
    short_hash(format!("{} {birth}", label(place)).as_bytes(), 16)
}

/// Adds up the stamps of all the files, with their folders.
fn digest(listing: &[Directory]) -> i64 {
    let of_folder = |directory: &Directory| hash((&directory.label, directory.digest()));
    listing.iter().map(of_folder).fold(0, i64::wrapping_add)
}

fn hash(value: impl std::hash::Hash) -> i64 {
    std::hash::BuildHasherDefault::<std::hash::DefaultHasher>::new().hash_one(value).cast_signed()
}

/// Reads a record. One that is missing or damaged is `None`, which trusts nothing.
fn load<T: DeserializeOwned>(file: &Path) -> Option<T> {
    serde_json::from_slice(&read_file(file).ok()?).ok()
}

fn save(file: &Path, record: &impl Serialize) -> Result<()> {
    create_private_dir(file.parent().unwrap_or(file)).or_cannot("write", file)?;
    replace_file(file, &serde_json::to_vec(record).unwrap_or_default())
}
