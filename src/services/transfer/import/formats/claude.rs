//! Claude Code's auto memory: `projects/SLUG/memory/`, with an index and one file for each fact.

use std::path::{Path, PathBuf};

use super::claude_project::ProjectFinder;
use crate::{
    base::error::Result,
    domain::{instructions::readable_title, note::NoteType},
    services::transfer::import::{
        record::{RecordBatch, SourceRecord},
        source::{Input, MarkdownFile, children, documents, subfolder_or_itself},
    },
};

const INDEX: &str = "MEMORY.md";
/// The keys under which a file names the conversation that wrote it.
const SESSION: &str = "metadata/originsessionid|originsessionid";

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
        let project = ProjectFinder::new(&folder, batch);
        for file in &files {
            let template = SourceRecord {
                belongs: project.belongs(file.fields.text(SESSION).as_deref()),
                author: Some("claude".to_owned()),
                ..SourceRecord::default()
            };
            add(file, &template, batch);
        }
    }
    Ok(())
}

/// Adds the records of one file of a folder in this layout, which Gemini CLI has too. They get
/// their scope and author from `template`.
pub fn add(file: &MarkdownFile, template: &SourceRecord, batch: &mut RecordBatch) {
    if file.is_named(INDEX) {
        batch.add_rules_of(&file.path, template.clone());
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
        title: description
            .or(fields.text("name"))
            .or_else(|| Some(readable_title(&file.body, &file.relative))),
        aliases: fields.list("name"),
        note_type: match fields.text("metadata/type|type").as_deref() {
            Some("user" | "feedback") => Some(NoteType::Preferences),
            Some("project" | "reference") => Some(NoteType::Project),
            _ => None,
        },
        session: fields.text(SESSION),
        belongs: template.belongs.clone(),
        author: template.author.clone(),
        ..file.whole()
    };
    batch.add(file.place(), Ok(record));
}

/// Returns the memory folders at or under `path`, which is Claude's own folder, `projects`, or one
/// project's.
pub fn folders(path: &Path) -> Vec<PathBuf> {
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
