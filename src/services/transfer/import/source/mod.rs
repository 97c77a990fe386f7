//! Reads a source's files, in any encoding, into fields and text that a format can take apart.

mod database;
mod document;
mod fields;
mod json;
mod split;

use std::{
    fs::{self, File},
    io::Read,
    path::{Path, PathBuf},
};

use serde_json::Value;

pub use self::{
    database::Database,
    document::{Document, documents, files_under},
    fields::Fields,
    json::objects,
    split::{Piece, rules, sections},
};
use super::record::{Batch, Place};
use crate::base::{
    error::{Error, IoContext, Result},
    limits,
    text::Source,
};

/// The file or folder that was named.
pub struct Input {
    pub path: PathBuf,
    pub content: Content,
}

pub enum Content {
    Folder,
    Database(Database),
    Zip,
    /// JSON or JSON Lines, with its first few objects.
    Json {
        text: String,
        sample: Vec<Value>,
    },
    Prose,
}

impl Input {
    pub fn open(path: &Path) -> Result<Self> {
        let content = |content| Ok(Self { path: path.to_owned(), content });
        if fs::metadata(path).or_cannot("read", path)?.is_dir() {
            return content(Content::Folder);
        }
        let (mut file, mut start) = (File::open(path).or_cannot("read", path)?, Vec::new());
        file.by_ref().take(16).read_to_end(&mut start).or_cannot("read", path)?;
        if start == b"SQLite format 3\0" {
            return content(Content::Database(Database::open(path)?));
        }
        if start.starts_with(b"PK\x03\x04") {
            return content(Content::Zip);
        }
        let length = file.metadata().or_cannot("read", path)?.len();
        let text = read_text(start.chain(file), length, path)?;
        let sample = json::sample(&text);
        let has_ending = |endings: &[&str]| {
            path.extension()
                .is_some_and(|ours| endings.iter().any(|ending| ours.eq_ignore_ascii_case(ending)))
        };
        let is_json = has_ending(&["json", "jsonl", "ndjson"])
            || !sample.is_empty()
            || text.trim_start().starts_with('{');
        content(if is_json && !has_ending(&["md", "mdc", "markdown"]) {
            Content::Json { text, sample }
        } else {
            Content::Prose
        })
    }

    pub fn is_folder(&self) -> bool {
        matches!(self.content, Content::Folder)
    }

    /// Whether one of the first objects has all of these keys. `a/0/b` looks inside.
    pub fn has_keys(&self, keys: &[&str]) -> bool {
        let Content::Json { sample, .. } = &self.content else { return false };
        sample
            .iter()
            .any(|object| keys.iter().all(|key| object.pointer(&format!("/{key}")).is_some()))
    }

    pub fn has_columns(&self, table: &str, columns: &[&str]) -> bool {
        matches!(&self.content, Content::Database(database) if database.has_columns(table, columns))
    }

    /// The rows of `table`, or the JSON objects: those listed under one of `lists`, if the file has
    /// that key.
    pub fn objects(
        &self,
        table: &str,
        lists: &[&str],
        batch: &mut Batch,
    ) -> Result<Vec<(Place, Fields)>> {
        match &self.content {
            Content::Json { text, .. } => objects(text, &self.path, lists, batch),
            Content::Database(database) => database.rows(table),
            Content::Folder => {
                Err(Error::invalid("it is a folder").with_hint("name the file itself"))
            }
            Content::Zip | Content::Prose => {
                Err(Error::invalid("it is neither JSON nor a database"))
            }
        }
    }
}

/// The text of `input`, which is said to hold `length` bytes.
pub fn read_text(input: impl Read, length: u64, path: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    if length <= limits::IMPORT_BYTES {
        input.take(limits::IMPORT_BYTES + 1).read_to_end(&mut bytes).or_cannot("read", path)?;
    }
    if length.max(bytes.len() as u64) > limits::IMPORT_BYTES {
        return Err(Error::invalid(format!(
            "{} is over the limit of {} MiB",
            path.display(),
            limits::IMPORT_BYTES >> 20
        ))
        .with_hint("split it, and import each part"));
    }
    let source = Source::decode(&bytes);
    if source.is_binary() {
        return Err(Error::invalid(format!(
            "{} is not text, a zip or an SQLite database",
            path.display()
        ))
        .with_hint("unpack it first, or export it again as JSON or Markdown"));
    }
    Ok(source.text.trim_end_matches(['\0', '\u{1a}']).to_owned())
}

/// Refuses a source with more records than one change set should hold.
pub fn check_count(count: usize) -> Result<()> {
    if count > limits::IMPORT_RECORDS {
        return Err(Error::invalid(format!("it has more than {} records", limits::IMPORT_RECORDS))
            .with_hint("split it, and import each part"));
    }
    Ok(())
}
