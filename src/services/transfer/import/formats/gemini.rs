//! Gemini CLI: the personal `GEMINI.md`, and each project's notes in `tmp/SLUG/memory/`.

use std::path::{Path, PathBuf};

use super::claude;
use crate::{
    base::{error::Result, fs::read_file, text::Source},
    domain::note::NoteType,
    services::transfer::import::{
        record::{Belongs, RecordBatch, SourceRecord},
        source::{Input, children, documents},
    },
};

pub const PERSONAL: &str = "GEMINI.md";
/// The file beside a memory folder that holds its project's path.
const PROJECT_ROOT: &str = ".project_root";

/// Whether this is a `GEMINI.md`, Gemini's own folder, or leads to a project's memory.
pub fn recognises(input: &Input) -> bool {
    input.path.ends_with(PERSONAL)
        || input.path.ends_with(".gemini")
        || folders(&input.path).iter().any(|folder| folder.with_file_name(PROJECT_ROOT).is_file())
}

/// Adds the rules of the personal file, and the notes of each project.
pub fn read(input: &Input, batch: &mut RecordBatch) -> Result<()> {
    let template = |belongs| SourceRecord {
        belongs,
        author: Some("gemini".to_owned()),
        ..SourceRecord::default()
    };
    let personal = if input.is_folder() { input.path.join(PERSONAL) } else { input.path.clone() };
    if personal.is_file() {
        let folder = personal.parent().unwrap_or(&personal).to_owned();
        if folder.ends_with(".gemini") {
            let rules = SourceRecord {
                note_type: Some(NoteType::Preferences),
                ..template(Belongs::Unsaid)
            };
            batch.add_rules_of(&personal, rules);
        } else {
            batch.add_rules_of(&personal, template(Belongs::Near(folder)));
        }
    }
    for folder in folders(&input.path) {
        let template = template(project_of(&folder));
        for file in documents(&folder, &["md"], batch)? {
            if file.relative.starts_with("skills/") {
                batch.skip("part of a skill that Gemini drafted");
            } else if file.is_named(PERSONAL) {
                batch.add_rules_of(&file.path, template.clone());
            } else {
                claude::add(&file, &template, batch);
            }
        }
    }
    Ok(())
}

/// Returns the memory folders at or under `path`.
pub fn folders(path: &Path) -> Vec<PathBuf> {
    if path.ends_with("memory") {
        return vec![path.to_owned()];
    }
    let slugs = children(&path.join("tmp")).into_iter().chain([path.to_owned()]);
    slugs.map(|slug| slug.join("memory")).filter(|folder| folder.is_dir()).collect()
}

/// Returns the project that a memory folder is about. The slug is the project folder's own name, so
/// it will do where the path was not kept.
fn project_of(memory: &Path) -> Belongs {
    if let Ok(bytes) = read_file(&memory.with_file_name(PROJECT_ROOT)) {
        let source = Source::decode(&bytes);
        if source.is_valid() {
            return Belongs::ToFolder(source.text.trim().into());
        }
    }
    Belongs::Guessed(memory.parent().and_then(Path::file_name).unwrap_or_default().into())
}
