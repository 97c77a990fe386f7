//! A basic-memory project: one note for each file, with its observations and relations as they are.

use crate::{
    base::error::Result,
    services::transfer::import::{
        record::{Belongs, RecordBatch, SourceRecord},
        source::{Input, MarkdownFile, documents, files_under},
    },
};

/// Whether one of the first files has a `permalink`.
pub fn recognises(input: &Input) -> bool {
    let has_permalink = |path: std::path::PathBuf| {
        MarkdownFile::read(&path, &input.path)
            .is_ok_and(|file| file.fields.get("permalink").is_some())
    };
    super::markdown::recognises(input)
        && files_under(&input.path, &["md"]).flatten().take(20).any(has_permalink)
}

/// Adds a record for each file that is not a schema.
pub fn read(input: &Input, batch: &mut RecordBatch) -> Result<()> {
    let files = documents(&input.path, &["md"], batch)?;
    for file in &files {
        if file.fields.text("type").as_deref() == Some("schema") {
            batch.skip("of type schema, which is a definition");
        } else {
            batch.add(file.place(), record(file));
        }
    }
    super::markdown::link_versions(&files, batch);
    Ok(())
}

/// Reads a file as any Markdown note, and then applies what basic-memory means differently.
fn record(file: &MarkdownFile) -> Result<SourceRecord> {
    let mut record = super::markdown::record(file)?;
    if let Some(permalink) = file.fields.text("permalink") {
        record.key = Some(permalink);
    }
    let title = file.fields.text("title").unwrap_or_else(|| file.stem());
    if file.body.trim().is_empty() {
        record.text.clone_from(&title);
    }
    record.title = Some(title);
    record.note_type = super::markdown::note_type(file);
    // Any word may be a type there. One that is not ours is kept as a tag.
    if record.note_type.is_none()
        && let Some(word) = file.fields.text("type")
        && word != "note"
    {
        record.tags.push(word);
    }
    if matches!(record.belongs, Belongs::Near(_)) {
        record.belongs = Belongs::Unsaid;
    }
    Ok(record)
}
