//! Markdown files, with whatever front matter they have.

use std::path::{Path, PathBuf};

use serde_json::{Map, Value};

use super::{Fields, Piece, check_count};
use crate::{
    base::{
        clock::Moment,
        error::{Error, IoContext, Result},
        fs::read_file,
        limits,
        text::{Source, first_chars, line_number},
        yaml::{self, Entry, Node},
    },
    domain::{
        note::{Header, foreign_keys, stated_triggers},
        trigger::Triggers,
    },
    services::transfer::import::record::{Batch, Place, Record},
};

pub struct Document {
    pub path: PathBuf,
    /// The path from the folder that was named, with `/`.
    pub relative: String,
    pub fields: Fields,
    pub other_keys: String,
    pub triggers: Triggers,
    pub body: String,
    /// How many lines come before the body.
    header_lines: usize,
    pub modified: Option<Moment>,
}

impl Document {
    pub fn read(path: &Path, root: &Path) -> Result<Self> {
        let bytes = read_file(path).or_cannot("read", path)?;
        let source = Source::decode(&bytes);
        let (mut fields, mut other_keys, mut start) = (Map::new(), String::new(), 0);
        let mut triggers = Triggers::default();
        // A tool that fails to read a header puts a second one above it.
        for is_first in [true, false] {
            let rest = &source.text[start..];
            let header = Header::read(rest)
                .map_err(|problem| Error::invalid(&problem.message).with_hint(&problem.fix))?;
            if is_first {
                other_keys = foreign_keys(rest, &header);
                triggers = stated_triggers(rest, &header);
            } else if start == 0 || header.entries.is_empty() || !header.warnings.is_empty() {
                break;
            }
            fields.extend(mapping(&header.entries));
            start += header.body_start;
        }
        let relative = path
            .strip_prefix(root)
            .ok()
            .filter(|inside| *inside != Path::new(""))
            .or(path.file_name().map(Path::new));
        Ok(Self {
            path: path.to_owned(),
            relative: relative.unwrap_or(path).to_string_lossy().replace('\\', "/"),
            fields: Fields(fields.into()),
            other_keys,
            triggers,
            body: source.text[start..].to_owned(),
            header_lines: line_number(&source.text, start) - 1,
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

    pub fn place(&self) -> Place {
        Place::file(&self.path)
    }

    pub fn place_of(&self, piece: &Piece) -> Place {
        Place::line(&self.path, self.header_lines + piece.line)
    }

    /// The file as one record. People type dates in every way, so one that cannot be read is the
    /// file's.
    pub fn whole(&self) -> Record {
        let time = |keys| self.fields.time(keys).ok().flatten();
        let (created, updated) = (time("created|date"), time("updated|modified|metadata/modified"));
        Record {
            key: Some(self.relative.clone()),
            text: self.body.clone(),
            title: self.fields.text("title"),
            created,
            updated: updated.or(self.modified.max(created)),
            tags: self.fields.list("tags|tag"),
            aliases: self.fields.list("aliases|alias"),
            file_stem: Some(self.stem()),
            ..Record::default()
        }
    }

    /// One rule of the file as a record like `model`. Its heading may be what gives it its sense,
    /// as "Never" does, and so starts its title.
    pub fn rule(&self, piece: &Piece, model: &Record) -> Record {
        let titled = |heading| {
            format!(
                "{heading}: {}",
                first_chars(&crate::domain::note::default_title(&piece.text), 60).trim_end()
            )
        };
        Record {
            text: piece.text.clone(),
            title: piece.heading.as_ref().map(titled),
            updated: self.modified,
            ..model.clone()
        }
    }

    /// Adds each rule of the file as a record like `model`.
    pub fn add_rules(&self, model: &Record, batch: &mut Batch) {
        for piece in super::rules(&self.body) {
            batch.add(self.place_of(&piece), Ok(self.rule(&piece, model)));
        }
    }
}

/// The files that [`files_under`] finds. One that cannot be read is reported in `batch`.
pub fn documents(root: &Path, endings: &[&str], batch: &mut Batch) -> Result<Vec<Document>> {
    let files: Vec<_> = files_under(root, endings).take(limits::IMPORT_RECORDS + 1).collect();
    check_count(files.len())?;
    let mut documents = Vec::new();
    for file in files {
        match file
            .map_err(|error| (root.to_owned(), error))
            .and_then(|path| Document::read(&path, root).map_err(|error| (path, error)))
        {
            Ok(document) => documents.push(document),
            Err((path, error)) => batch.refuse(&Place::file(&path), &error),
        }
    }
    Ok(documents)
}

/// `root` if it is a file, or else the visible files under it with one of these endings, in order.
pub fn files_under<'a>(
    root: &'a Path,
    endings: &'a [&str],
) -> impl Iterator<Item = Result<PathBuf>> + 'a {
    let is_visible = |entry: &walkdir::DirEntry| {
        entry.depth() == 0
            || !(entry.file_name().as_encoded_bytes().starts_with(b".")
                || entry.file_name() == "node_modules")
    };
    let is_wanted = move |path: &PathBuf| {
        (path == root
            || path
                .extension()
                .is_some_and(|ours| endings.iter().any(|ending| ours.eq_ignore_ascii_case(ending))))
            && path.is_file()
    };
    let entries =
        walkdir::WalkDir::new(root).sort_by_file_name().into_iter().filter_entry(is_visible);
    let paths = entries.map(|entry| {
        entry
            .map(|entry| entry.path().to_owned())
            .map_err(|cause| Error::invalid(cause).with_hint("check the permissions there"))
    });
    paths.filter(move |path| path.as_ref().map_or(true, is_wanted) && root.exists())
}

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
