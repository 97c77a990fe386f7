//! Brings in the memory that someone already has.
//!
//! A format only parses, into a [`RecordBatch`](record::RecordBatch). Validation, duplicates, the dry run
//! and the one change set are the same for all. Invariant: the source is never written to.

mod audience;
mod compose;
mod discover;
mod formats;
mod known;
mod pipeline;
mod plan;
mod record;
mod source;

use std::{collections::BTreeMap, path::PathBuf};

use serde::Serialize;

pub(crate) use self::discover::discover;
pub use self::formats::Format;
use self::source::Input;
use crate::{
    base::error::{IoContext, Result},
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
}

/// Reads the source that `request` names, and adds its new records to the vault in one change set.
pub fn import(store: &Store, request: &Import) -> Result<Imported> {
    if request.confirm && !request.dry_run {
        store.require_consent()?;
    }
    let path = std::path::absolute(&request.path).or_cannot("read", &request.path)?;
    let (format, batch) = formats::read(&Input::open(&path)?, request)?;
    pipeline::import_batch(store, request, format, batch)
}
