//! Brings in the memory that someone already has.
//!
//! A format only parses, into a [`RecordBatch`](record::RecordBatch). Validation, duplicates, the
//! dry run and the one change set are the same for all. Invariant: the source is never written to.

mod audience;
mod collect;
mod compose;
mod discover;
mod follow;
mod formats;
mod known;
mod legacy;
mod pipeline;
mod placing;
mod plan;
mod record;
mod rule_files;
mod source;
mod versions;

use std::{collections::BTreeMap, path::PathBuf};

use serde::Serialize;

pub use self::formats::Format;
use self::pipeline::ReadSource;
pub(crate) use self::{
    collect::{CollectTimer, collect},
    discover::{Discovered, discover},
    follow::follow,
};
use crate::{
    base::error::Result,
    domain::{
        note::{Problem, Status},
        scope::Scope,
    },
    storage::store::Store,
};

/// What to import, and how.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Import {
    /// A file or a folder.
    pub path: PathBuf,
    /// By default it is recognised.
    pub format: Option<Format>,
    /// Whether what is in force at the source arrives active, and not as candidates.
    pub confirm: bool,
    /// Whether to report what would happen, and write nothing.
    pub dry_run: bool,
    /// The scope of every note, whatever the source says. The caller gives it its name.
    pub scope: Option<Scope>,
    /// The scope of the records that state none.
    pub default_scope: Option<Scope>,
    /// Only the records of this project.
    pub only_project: Option<String>,
    /// Only records changed since this date, or within a span such as `7d`.
    pub since: Option<String>,
    /// Whether to take the routine records of `claude-mem` too.
    pub everything: bool,
    /// The person's answer to each [`OpenProject`] of a dry run: its memory folder, and the project's.
    pub(crate) project_folders: BTreeMap<PathBuf, PathBuf>,
}

impl Import {
    /// An import of whatever is at `path`, as candidates.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), ..Self::default() }
    }
}

/// What an import did, or would do.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Imported {
    /// The format that was read.
    pub format: Format,
    /// The file or folder.
    pub source: String,
    /// Whether nothing was written.
    pub dry_run: bool,
    /// The new notes.
    pub added: Vec<ImportedNote>,
    /// How many records an earlier import brought.
    pub already_imported: usize,
    /// How many records only say what a note of the same scope says.
    pub duplicates: usize,
    /// How many records were left out, by reason.
    pub skipped: BTreeMap<&'static str, usize>,
    /// Errors are records that could not be imported; warnings are about those that were.
    pub problems: Vec<Problem>,
    /// How many notes of earlier imports now follow a rule in one of its files, and did not before.
    pub now_followed: usize,
    /// The memory that was left out because it could be about several projects.
    #[serde(skip)]
    pub(crate) open_projects: Vec<OpenProject>,
}

/// A memory folder that could be about any of several projects.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct OpenProject {
    pub memory: PathBuf,
    pub folders: Vec<PathBuf>,
}

/// One note that an import made.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ImportedNote {
    /// Its id.
    pub id: String,
    /// Its status.
    pub status: Status,
    /// Its title.
    pub title: String,
    /// Its file, relative to the vault.
    pub path: String,
    /// The ids of the notes that it replaces once it is confirmed.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub replaces: Vec<String>,
}

/// Reads the source that `request` names, and adds its new records to the vault in one change set.
pub fn import(store: &Store, request: &Import) -> Result<Imported> {
    let source = ReadSource::read(store, request, &mut Vec::new())?;
    Ok(pipeline::import_sources(store, vec![source], "import")?.remove(0))
}

/// Imports several sources in one change set, which is a dry run if one of the requests is. Returns
/// the report of each, or why it could not be read.
pub fn import_all(store: &Store, requests: &[Import]) -> Result<Vec<Result<Imported>>> {
    let mut read_files = Vec::new();
    let mut sources = Vec::new();
    let mut failures = Vec::new();
    for (position, request) in requests.iter().enumerate() {
        match ReadSource::read(store, request, &mut read_files) {
            Ok(source) => sources.push(source),
            Err(error) => failures.push((position, error)),
        }
    }
    let reports = pipeline::import_sources(store, sources, "import")?;
    let mut outcomes: Vec<_> = reports.into_iter().map(Ok).collect();
    for (position, error) in failures {
        outcomes.insert(position, Err(error));
    }
    Ok(outcomes)
}

/// Reads a source only to find the memory folders in it that could be about several projects.
pub(crate) fn open_projects(store: &Store, request: &Import) -> Result<Vec<OpenProject>> {
    Ok(ReadSource::read(store, request, &mut Vec::new())?.report.open_projects)
}
