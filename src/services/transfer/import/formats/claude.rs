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
        record::{Batch, Belongs, Place, Record},
        source::{Document, Input, documents, rules},
    },
};

const INDEX: &str = "MEMORY.md";

pub fn recognises(input: &Input) -> bool {
    input.path.ends_with(INDEX)
        || folders(&input.path).iter().any(|folder| folder.join(INDEX).is_file())
}

pub fn read(input: &Input, batch: &mut Batch) -> Result<()> {
    for folder in folders(&input.path) {
        let slug = folder
            .ancestors()
            .find(|above| above.ends_with("memory"))
            .and_then(Path::parent)
            .filter(|slug| slug.parent().is_some_and(|above| above.ends_with("projects")));
        let files = documents(&folder, &["md"], batch)?;
        let belongs = match slug.filter(|_| !files.is_empty()) {
            Some(slug) => Belongs::ToFolder(project_folder(slug).unwrap_or_else(|| {
                batch.warn(
                    &Place::file(slug),
                    "the project's folder was not found, so the project is named after this one",
                    "`mam project rename OLD NEW` corrects it",
                );
                slug.to_owned()
            })),
            None => Belongs::Near(folder.clone()),
        };
        let model = Record { belongs, author: Some("claude".to_owned()), ..Record::default() };
        files.iter().for_each(|file| add(file, &model, batch));
    }
    Ok(())
}

/// One file of a folder in this layout, which Gemini CLI has too.
pub fn add(file: &Document, model: &Record, batch: &mut Batch) {
    if file.is_named(INDEX) {
        let is_pointer = |text: &str| {
            text.starts_with('[')
                && !text.contains('\n')
                && text
                    .split_once("](")
                    .and_then(|(_, rest)| rest.split_once(')'))
                    .is_some_and(|(target, _)| target.ends_with(".md") && !target.contains("://"))
        };
        for piece in rules(&file.body).iter().filter(|piece| !is_pointer(&piece.text)) {
            batch.add(file.place_of(piece), Ok(file.rule(piece, model)));
        }
        return;
    }
    let (fields, whole) = (&file.fields, file.whole());
    let description = fields.text("description");
    let record = Record {
        text: Some(file.body.clone())
            .filter(|body| !body.trim().is_empty())
            .or(description.clone())
            .unwrap_or_default(),
        title: description.or(fields.text("name")),
        aliases: fields.list("name"),
        note_type: match fields.text("metadata/type|type").as_deref() {
            Some("user" | "feedback") => Some(NoteType::Preferences),
            Some("project" | "reference") => Some(NoteType::Project),
            _ => None,
        },
        session: fields.text("metadata/originsessionid|originsessionid"),
        belongs: model.belongs.clone(),
        author: model.author.clone(),
        ..whole
    };
    batch.add(file.place(), Ok(record));
}

/// The memory folders at or under `path`: Claude's own folder, `projects`, or one project's.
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
        None => vec![
            Some(path.join("memory")).filter(|folder| folder.is_dir()).unwrap_or(path.to_owned()),
        ],
    }
}

pub fn children(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> =
        fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

/// The folder that a slug stands for: one on this disk with that slug, or else the `cwd` of a
/// session.
fn project_folder(slug: &Path) -> Option<PathBuf> {
    let (root, name) = (slug.ancestors().last()?, slug.file_name()?.to_str()?);
    let cwd = |session: &PathBuf| {
        let lines =
            BufReader::new(File::open(session).ok()?.take(1 << 20)).lines().map_while(Result::ok);
        lines.take(20).find_map(|line| {
            Some(PathBuf::from(
                serde_json::from_str::<serde_json::Value>(&line).ok()?["cwd"].as_str()?,
            ))
        })
    };
    let of_session = || {
        let cwd = children(slug)
            .iter()
            .filter(|file| {
                file.is_file() && file.extension().is_some_and(|ending| ending == "jsonl")
            })
            .find_map(cwd)?;
        Some(cwd.ancestors().find(|folder| slug_of(folder) == name).unwrap_or(&cwd).to_owned())
    };
    with_slug(root, name).or_else(of_session)
}

/// A slug cannot be turned back, so this works forward through the folders that exist.
fn with_slug(folder: &Path, slug: &str) -> Option<PathBuf> {
    children(folder).into_iter().find_map(|child| match slug.strip_prefix(&slug_of(&child))? {
        "" => child.is_dir().then_some(child),
        rest if rest.starts_with('-') => with_slug(&child, slug),
        _ => None,
    })
}

fn slug_of(path: &Path) -> String {
    path.to_string_lossy().replace(|c: char| !c.is_ascii_alphanumeric(), "-")
}
