//! Claude Code's auto memory: `projects/SLUG/memory/`, with an index and one file for each fact.

use std::{
    fs::{self, File},
    io::{BufRead, BufReader, Read},
    path::{Path, PathBuf},
};

use crate::{
    base::error::Result,
    domain::note::NoteType,
    services::transfer::import::{
        record::{Belongs, RecordBatch, SourcePlace, SourceRecord},
        source::{Input, MarkdownFile, documents, rules, subfolder_or_itself},
    },
};

const INDEX: &str = "MEMORY.md";

/// Whether this is a `MEMORY.md`, or leads to a memory folder that has one.
pub fn recognises(input: &Input) -> bool {
    input.path.ends_with(INDEX)
        || folders(&input.path).iter().any(|folder| folder.join(INDEX).is_file())
}

/// Adds the records of each project's memory folder.
pub fn read(input: &Input, batch: &mut RecordBatch) -> Result<()> {
    for folder in folders(&input.path) {
        let files = documents(&folder, &["md"], batch)?;
        if files.is_empty() {
            continue;
        }
        let belongs = belongs(&folder, batch);
        let template =
            SourceRecord { belongs, author: Some("claude".to_owned()), ..SourceRecord::default() };
        for file in &files {
            add(file, &template, batch);
        }
    }
    Ok(())
}

/// Works out which project a memory folder is about, and warns if that can only be guessed.
fn belongs(folder: &Path, batch: &mut RecordBatch) -> Belongs {
    let slug = folder
        .ancestors()
        .find(|above| above.ends_with("memory"))
        .and_then(Path::parent)
        .filter(|slug| slug.parent().is_some_and(|above| above.ends_with("projects")));
    let Some(slug) = slug else { return Belongs::Near(folder.to_owned()) };
    if let Some(project) = project_folder(slug) {
        return Belongs::ToFolder(project);
    }
    batch.warn(
        &SourcePlace::file(slug),
        "the project's folder was not found, so the project is named after this one",
        "`mam project rename OLD NEW` corrects it",
    );
    Belongs::ToFolder(slug.to_owned())
}

/// Adds the records of one file of a folder in this layout, which Gemini CLI has too. They get
/// their scope and author from `template`.
pub fn add(file: &MarkdownFile, template: &SourceRecord, batch: &mut RecordBatch) {
    if file.is_named(INDEX) {
        for piece in rules(&file.body).iter().filter(|piece| !is_pointer(&piece.text)) {
            batch.add(file.place_of(piece), Ok(file.rule(piece, template)));
        }
        return;
    }
    let fields = &file.fields;
    let description = fields.text("description");
    let record = SourceRecord {
        text: if file.body.trim().is_empty() {
            description.clone().unwrap_or_default()
        } else {
            file.body.clone()
        },
        title: description.or(fields.text("name")),
        aliases: fields.list("name"),
        note_type: match fields.text("metadata/type|type").as_deref() {
            Some("user" | "feedback") => Some(NoteType::Preferences),
            Some("project" | "reference") => Some(NoteType::Project),
            _ => None,
        },
        session: fields.text("metadata/originsessionid|originsessionid"),
        belongs: template.belongs.clone(),
        author: template.author.clone(),
        ..file.whole()
    };
    batch.add(file.place(), Ok(record));
}

/// Whether an entry of the index only links to another file, which is imported by itself.
fn is_pointer(text: &str) -> bool {
    if !text.starts_with('[') || text.contains('\n') {
        return false;
    }
    let link = text.split_once("](").and_then(|(_, rest)| rest.split_once(')'));
    link.is_some_and(|(target, _)| target.ends_with(".md") && !target.contains("://"))
}

/// Returns the memory folders at or under `path`, which is Claude's own folder, `projects`, or one
/// project's.
fn folders(path: &Path) -> Vec<PathBuf> {
    let projects = [path.join("projects"), path.to_owned()]
        .into_iter()
        .find(|folder| folder.ends_with("projects") && folder.is_dir());
    match projects {
        Some(projects) => children(&projects)
            .iter()
            .map(|slug| slug.join("memory"))
            .filter(|folder| folder.is_dir())
            .collect(),
        None => vec![subfolder_or_itself(path, "memory")],
    }
}

/// Lists a folder in order. One that cannot be listed is empty.
pub fn children(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> =
        fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

/// Finds the folder that a slug stands for: one on this disk with that slug, or else the `cwd` of a
/// session.
fn project_folder(slug: &Path) -> Option<PathBuf> {
    let root = slug.ancestors().last()?;
    let name = slug.file_name()?.to_str()?;
    if let Some(folder) = with_slug(root, name) {
        return Some(folder);
    }
    let is_session = |file: &&PathBuf| {
        file.is_file() && file.extension().is_some_and(|ending| ending == "jsonl")
    };
    let cwd = children(slug).iter().filter(is_session).find_map(|file| session_folder(file))?;
    Some(cwd.ancestors().find(|folder| slug_of(folder) == name).unwrap_or(&cwd).to_owned())
}

/// Returns the `cwd` that the first lines of a session's file state.
fn session_folder(session: &Path) -> Option<PathBuf> {
    let reader = BufReader::new(File::open(session).ok()?.take(1 << 20));
    for line in reader.lines().map_while(Result::ok).take(20) {
        if let Ok(event) = serde_json::from_str::<serde_json::Value>(&line)
            && let Some(cwd) = event["cwd"].as_str()
        {
            return Some(cwd.into());
        }
    }
    None
}

/// Searches under `folder` for the folder with this slug. A slug cannot be turned back into a path,
/// so this works forward through the folders that exist.
fn with_slug(folder: &Path, slug: &str) -> Option<PathBuf> {
    children(folder).into_iter().find_map(|child| match slug.strip_prefix(&slug_of(&child))? {
        "" if child.is_dir() => Some(child),
        rest if rest.starts_with('-') => with_slug(&child, slug),
        _ => None,
    })
}

/// Returns the name under which Claude Code keeps a folder's data.
fn slug_of(path: &Path) -> String {
    path.to_string_lossy().replace(|c: char| !c.is_ascii_alphanumeric(), "-")
}
