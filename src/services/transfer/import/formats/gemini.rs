//! Gemini CLI: the personal `GEMINI.md`, and each project's notes in `tmp/SLUG/memory/`.

use std::path::{Path, PathBuf};

use super::claude;
use crate::{
    base::{error::Result, fs::read_file, text::Source},
    services::transfer::import::{
        record::{Batch, Belongs, Record},
        source::{Input, documents},
    },
};

const PERSONAL: &str = "GEMINI.md";
const PROJECT_ROOT: &str = ".project_root";

pub fn recognises(input: &Input) -> bool {
    input.path.ends_with(PERSONAL)
        || input.path.ends_with(".gemini")
        || folders(&input.path).iter().any(|folder| folder.with_file_name(PROJECT_ROOT).is_file())
}

pub fn read(input: &Input, batch: &mut Batch) -> Result<()> {
    let model =
        |belongs| Record { belongs, author: Some("gemini".to_owned()), ..Record::default() };
    let personal = if input.is_folder() { input.path.join(PERSONAL) } else { input.path.clone() };
    for mut file in documents(&personal, &[], batch)? {
        // This heading of older versions says nothing about the facts under it.
        file.body = file.body.replace("## Gemini Added Memories", "##");
        let belongs = if file.folder().ends_with(".gemini") {
            Belongs::Unsaid
        } else {
            Belongs::Near(file.folder())
        };
        file.add_rules(&model(belongs), batch);
    }
    for folder in folders(&input.path) {
        let model = model(Belongs::ToFolder(project_folder(&folder)));
        documents(&folder, &["md"], batch)?
            .iter()
            .for_each(|file| claude::add(file, &model, batch));
    }
    Ok(())
}

/// The memory folders at or under `path`.
fn folders(path: &Path) -> Vec<PathBuf> {
    if path.ends_with("memory") {
        return vec![path.to_owned()];
    }
    let slugs = claude::children(&path.join("tmp")).into_iter().chain([path.to_owned()]);
    slugs.map(|slug| slug.join("memory")).filter(|folder| folder.is_dir()).collect()
}

/// The slug is the folder's own name, so it will do where the path was not kept.
fn project_folder(memory: &Path) -> PathBuf {
    let stated = read_file(&memory.with_file_name(PROJECT_ROOT))
        .ok()
        .map(|bytes| PathBuf::from(Source::decode(&bytes).text.trim()));
    stated.or_else(|| Some(memory.parent()?.file_name()?.into())).unwrap_or_default()
}
