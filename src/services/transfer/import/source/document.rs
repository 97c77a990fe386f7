//! Markdown files, with whatever front matter they have.

use std::path::{Path, PathBuf};

use serde_json::{Map, Value};

use super::{MarkdownPiece, SourceFields, check_count, has_extension, invalid_text};
use crate::{
    base::{
        clock::Moment,
        error::{Error, IoContext, Result},
        fs::read_file,
        limits,
        text::{Source, line_number},
        yaml::{self, Entry, Node},
    },
    domain::{
        note::{Header, foreign_keys, stated_triggers},
        trigger::Triggers,
    },
    services::transfer::import::record::{RecordBatch, SourcePlace, SourceRecord},
};

/// A Markdown file of a source, split into its front matter and its body.
pub struct MarkdownFile {
    pub path: PathBuf,
    /// The path from the folder that was named, with `/`.
    pub relative: String,
    pub fields: SourceFields,
    /// The lines of its front matter that mean nothing to `mam`.
    pub other_keys: String,
    pub triggers: Triggers,
    pub body: String,
    /// How many lines come before the body.
    header_lines: usize,
    pub modified: Option<Moment>,
}

impl MarkdownFile {
    /// Reads the file at `path`, which lies under `root`. One that is not valid text is refused.
    pub fn read(path: &Path, root: &Path) -> Result<Self> {
        let bytes = read_file(path).or_cannot("read", path)?;
        let source = Source::decode(&bytes);
        if !source.is_valid() {
            return Err(invalid_text("the file"));
        }
        let text = &*source.text;
        let header = read_header(text)?;
        let mut fields = mapping(&header.entries);
        let mut start = header.body_start;
        if start > 0 {
            // A tool that fails to read a header puts a second one above it.
            let lower = read_header(&text[start..])?;
            if !lower.entries.is_empty() && lower.warnings.is_empty() {
                fields.extend(mapping(&lower.entries));
                start += lower.body_start;
            }
        }
        let relative = match path.strip_prefix(root) {
            Ok(inside) if inside != Path::new("") => inside,
            _ => path.file_name().map_or(path, Path::new),
        };
        Ok(Self {
            path: path.to_owned(),
            relative: relative.to_string_lossy().replace('\\', "/"),
            fields: SourceFields(fields.into()),
            other_keys: foreign_keys(text, &header),
            triggers: stated_triggers(text, &header),
            body: text[start..].to_owned(),
            header_lines: line_number(text, start) - 1,
            modified: path.metadata().and_then(|file| file.modified()).ok().map(Moment::of),
        })
    }

    pub fn stem(&self) -> String {
        self.path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    pub fn is_named(&self, name: &str) -> bool {
        self.path.file_name().is_some_and(|ours| ours.eq_ignore_ascii_case(name))
    }

    pub fn folder(&self) -> PathBuf {
        self.path.parent().unwrap_or(&self.path).to_owned()
    }

    pub fn place(&self) -> SourcePlace {
        SourcePlace::file(&self.path)
    }

    pub fn place_of(&self, piece: &MarkdownPiece) -> SourcePlace {
        SourcePlace::line(&self.path, self.header_lines + piece.line)
    }

    /// Makes one record of the whole file. People type dates in every way, so the file's own time
    /// stands in for one that cannot be read.
    pub fn whole(&self) -> SourceRecord {
        let time = |keys| self.fields.time(keys).ok().flatten();
        let (created, updated) = (time("created|date"), time("updated|modified|metadata/modified"));
        SourceRecord {
            key: Some(self.relative.clone()),
            text: self.body.clone(),
            title: self.fields.text("title"),
            created,
            updated: updated.or(self.modified.max(created)),
            tags: self.fields.list("tags|tag"),
            aliases: self.fields.list("aliases|alias"),
            file_stem: Some(self.stem()),
            ..SourceRecord::default()
        }
    }
}

/// Reads the files that [`files_under`] finds. One that cannot be read is reported in `batch`.
pub fn documents(
    root: &Path,
    endings: &[&str],
    batch: &mut RecordBatch,
) -> Result<Vec<MarkdownFile>> {
    let files: Vec<_> = files_under(root, endings).take(limits::IMPORT_RECORDS + 1).collect();
    check_count(files.len())?;
    let mut documents = Vec::new();
    for file in files {
        match file {
            Ok(path) => match MarkdownFile::read(&path, root) {
                Ok(document) => documents.push(document),
                Err(error) => batch.refuse(&SourcePlace::file(&path), &error),
            },
            Err(error) => batch.refuse(&SourcePlace::file(root), &error),
        }
    }
    Ok(documents)
}

/// Yields `root` if it is a file, or else the visible files under it with one of these endings, in
/// order.
pub fn files_under<'a>(
    root: &'a Path,
    endings: &'a [&str],
) -> impl Iterator<Item = Result<PathBuf>> + 'a {
    let is_visible = |entry: &walkdir::DirEntry| {
        entry.depth() == 0
            || !(entry.file_name().as_encoded_bytes().starts_with(b".")
                || entry.file_name() == "node_modules")
    };
    let is_wanted =
        move |path: &PathBuf| (path == root || has_extension(path, endings)) && path.is_file();
    let entries =
        walkdir::WalkDir::new(root).sort_by_file_name().into_iter().filter_entry(is_visible);
    let paths = entries.map(|entry| {
        entry
            .map(|entry| entry.path().to_owned())
            .map_err(|cause| Error::invalid(cause).with_hint("check the permissions there"))
    });
    paths.filter(move |path| path.as_ref().map_or(true, is_wanted) && root.exists())
}

/// Lists a folder in order. One that cannot be listed is empty.
pub fn children(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let mut paths: Vec<_> = entries.map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

fn read_header(text: &str) -> Result<Header> {
    Header::read(text).map_err(|problem| Error::invalid(&problem.message).with_hint(&problem.fix))
}

/// Turns YAML entries into a JSON object with its keys in lower case.
fn mapping(entries: &[Entry]) -> Map<String, Value> {
    entries.iter().map(|entry| (entry.key.trim().to_ascii_lowercase(), json(&entry.node))).collect()
}

fn json(node: &Node) -> Value {
    match &node.value {
        yaml::Value::Null(_) => Value::Null,
        yaml::Value::Text(text) => text.as_str().into(),
        yaml::Value::List(items) => items.iter().map(json).collect(),
        yaml::Value::Map(entries) => mapping(entries).into(),
    }
}
