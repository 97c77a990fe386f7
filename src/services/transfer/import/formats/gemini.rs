//! Gemini CLI: the personal `GEMINI.md`, and each project's notes in `tmp/SLUG/memory/`.

use std::path::{Path, PathBuf};

use super::claude;
use crate::{
    base::{error::Result, fs::read_file, text::Source},
    services::transfer::import::{
        record::{Belongs, RecordBatch, SourceRecord},
        source::{Input, documents},
    },
};

const PERSONAL: &str = "GEMINI.md";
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
    for mut file in documents(&personal, &[], batch)? {
        // This heading of older versions says nothing about the facts under it.
        file.body = file.body.replace("## Gemini Added Memories", "##");
        let belongs = if file.folder().ends_with(".gemini") {
            Belongs::Unsaid
        } else {
            Belongs::Near(file.folder())
        };
        file.add_rules(&template(belongs), batch);
    }
    for folder in folders(&input.path) {
        let template = template(Belongs::ToFolder(project_folder(&folder)));
        for file in documents(&folder, &["md"], batch)? {
            claude::add(&file, &template, batch);
        }
    }
    Ok(())
}

/// Returns the memory folders at or under `path`.
fn folders(path: &Path) -> Vec<PathBuf> {
    if path.ends_with("memory") {
        return vec![path.to_owned()];
    }
    let slugs = claude::children(&path.join("tmp")).into_iter().chain([path.to_owned()]);
    slugs.map(|slug| slug.join("memory")).filter(|folder| folder.is_dir()).collect()
}

/// Returns the project that a memory folder is about. The slug is the project folder's own name, so
/// it will do where the path was not kept.
fn project_folder(memory: &Path) -> PathBuf {
    if let Ok(bytes) = read_file(&memory.with_file_name(PROJECT_ROOT)) {
        let source = Source::decode(&bytes);
        if source.is_valid() {
            return source.text.trim().into();
        }
    }
    memory.parent().and_then(Path::file_name).map(PathBuf::from).unwrap_or_default()
}
