//! A basic-memory project: one note for each file, with its observations and relations as they are.

use crate::{
    base::error::Result,
    services::transfer::import::{
        record::{Batch, Belongs, Record},
        source::{Document, Input, documents, files_under},
    },
};

pub fn recognises(input: &Input) -> bool {
    let is_its = |path: std::path::PathBuf| {
        Document::read(&path, &input.path).is_ok_and(|file| file.fields.get("permalink").is_some())
    };
    super::markdown::recognises(input)
        && files_under(&input.path, &["md"]).flatten().take(20).any(is_its)
}

pub fn read(input: &Input, batch: &mut Batch) -> Result<()> {
    let files = documents(&input.path, &["md"], batch)?;
    for file in &files {
        let its_type = file.fields.text("type").filter(|word| word != "note");
        if its_type.as_deref() == Some("schema") {
            batch.skip("of type schema, which is a definition");
            continue;
        }
        let (permalink, title) = (
            file.fields.text("permalink"),
            file.fields.text("title").unwrap_or_else(|| file.stem()),
        );
        // Any word may be a type there. One that is not ours is kept as a tag.
        let note_type = super::markdown::note_type(file);
        let adapted = |whole: Record| Record {
            key: permalink.clone().or(whole.key.clone()),
            text: if file.body.trim().is_empty() { title.clone() } else { file.body.clone() },
            title: Some(title),
            note_type,
            tags: whole
                .tags
                .iter()
                .cloned()
                .chain(its_type.filter(|_| note_type.is_none()))
                .collect(),
            belongs: if let Belongs::Near(_) = whole.belongs {
                Belongs::Unsaid
            } else {
                whole.belongs
            },
            ..whole
        };
        batch.add(file.place(), super::markdown::record(file).map(adapted));
    }
    super::markdown::link_versions(&files, batch);
    Ok(())
}
