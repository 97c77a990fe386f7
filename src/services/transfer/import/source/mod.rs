//! Reads a source's files into fields and text that a format can take apart.

mod database;
mod document;
mod fields;
mod json;
mod split;

use std::{
    fmt::Display,
    fs::{self, File},
    io::Read,
    path::{Path, PathBuf},
};

use serde_json::Value;

pub use self::{
    database::Database,
    document::{MarkdownFile, children, documents, files_under},
    fields::SourceFields,
    json::objects,
    split::{MarkdownPiece, sections},
};
use super::record::{RecordBatch, SourcePlace};
use crate::base::{
    error::{Error, IoContext, Result},
    limits,
    text::Source,
};

/// The next step for a source that is not valid text.
pub const SAVE_AS_UTF8: &str = "save it as UTF-8, and import again";

/// The file or folder that was named.
pub struct Input {
    pub path: PathBuf,
    pub content: InputContent,
}

/// What kind of thing an [`Input`] is.
pub enum InputContent {
    Folder,
    Database(Database),
    Zip,
    /// JSON or JSON Lines, with its first few objects.
    Json {
        text: String,
        sample: Vec<Value>,
    },
    /// Any other text, which is read as Markdown.
    Prose,
}

impl InputContent {
    /// Tells the kind of content by a file's first bytes, its extension and its first objects.
    fn read(path: &Path) -> Result<Self> {
        if fs::metadata(path).or_cannot("read", path)?.is_dir() {
            return Ok(Self::Folder);
        }
        let mut file = File::open(path).or_cannot("read", path)?;
        let mut start = Vec::new();
        file.by_ref().take(16).read_to_end(&mut start).or_cannot("read", path)?;
        if start == b"SQLite format 3\0" {
            return Ok(Self::Database(Database::open(path)?));
        }
        if start.starts_with(b"PK\x03\x04") {
            return Ok(Self::Zip);
        }
        let length = file.metadata().or_cannot("read", path)?.len();
        let text = read_text(start.chain(file), length, path)?;
        let sample = json::sample(&text);
        let is_json = has_extension(path, &["json", "jsonl", "ndjson"])
            || !sample.is_empty()
            || text.trim_start().starts_with('{');
        if is_json && !has_extension(path, &["md", "mdc", "markdown"]) {
            Ok(Self::Json { text, sample })
        } else {
            Ok(Self::Prose)
        }
    }
}

impl Input {
    /// Looks at what `path` holds. A file that is too large, or is meant as text and is not valid,
    /// is refused.
    pub fn open(path: &Path) -> Result<Self> {
        Ok(Self { path: path.to_owned(), content: InputContent::read(path)? })
    }

    pub fn is_folder(&self) -> bool {
        matches!(self.content, InputContent::Folder)
    }

    /// Whether one of the first objects has all of these keys. `a/0/b` looks inside.
    pub fn has_keys(&self, keys: &[&str]) -> bool {
        let InputContent::Json { sample, .. } = &self.content else { return false };
        sample
            .iter()
            .any(|object| keys.iter().all(|key| object.pointer(&format!("/{key}")).is_some()))
    }

    /// Whether this is a database with such a table.
    pub fn has_columns(&self, table: &str, columns: &[&str]) -> bool {
        let InputContent::Database(database) = &self.content else { return false };
        database.has_columns(table, columns)
    }

    /// Returns the rows of `table`, or the JSON objects: those listed under one of `lists`, if the
    /// file has that key.
    pub fn objects(
        &self,
        table: &str,
        lists: &[&str],
        batch: &mut RecordBatch,
    ) -> Result<Vec<(SourcePlace, SourceFields)>> {
        match &self.content {
            InputContent::Json { text, .. } => objects(text, &self.path, lists, batch),
            InputContent::Database(database) => database.rows(table, batch),
            InputContent::Folder => {
                Err(Error::invalid("it is a folder").with_hint("name the file itself"))
            }
            InputContent::Zip | InputContent::Prose => {
                Err(Error::invalid("it is neither JSON nor a database"))
            }
        }
    }
}

/// Reads the text of `input`, which is said to hold `length` bytes. It must be UTF-8, or UTF-16
/// with a byte-order mark.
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
        .with_hint("unpack it first, export it again as JSON or Markdown, or save it as UTF-8"));
    }
    if !source.is_valid() {
        return Err(invalid_text(path.display()));
    }
    Ok(source.text.trim_end_matches(['\0', '\u{1a}']).to_owned())
}

/// Makes the error for a file or a row with bytes that do not decode. Importing it would lose them.
fn invalid_text(what: impl Display) -> Error {
    Error::invalid(format!("{what} is not valid UTF-8 text")).with_hint(SAVE_AS_UTF8)
}

/// Whether the file has one of these extensions, in any letter case.
pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension()
        .is_some_and(|own| extensions.iter().any(|extension| own.eq_ignore_ascii_case(extension)))
}

/// Returns the folder `name` inside `path` if there is one, and otherwise `path` itself.
pub fn subfolder_or_itself(path: &Path, name: &str) -> PathBuf {
    let subfolder = path.join(name);
    if subfolder.is_dir() { subfolder } else { path.to_owned() }
}

/// Refuses a source with more records than one change set should hold.
pub fn check_count(count: usize) -> Result<()> {
    if count > limits::IMPORT_RECORDS {
        return Err(Error::invalid(format!("it has more than {} records", limits::IMPORT_RECORDS))
            .with_hint("split it, and import each part"));
    }
    Ok(())
}
