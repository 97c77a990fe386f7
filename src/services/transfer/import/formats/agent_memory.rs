//! agent-memory: its JSON export, its database, or the Markdown files of its vault.

use crate::{
    base::error::{Error, Result},
    domain::scope::Scope,
    services::transfer::import::{
        record::{Belongs, RecordBatch, SourceRecord},
        source::{Input, InputContent, MarkdownFile, SourceFields, documents, files_under},
    },
};

/// Whether this has the keys, the table or the numbered file names of agent-memory.
pub fn recognises(input: &Input) -> bool {
    let is_memory_file = |path: std::path::PathBuf| {
        MarkdownFile::read(&path, &input.path).is_ok_and(|file| {
            file.fields.text("id").is_some_and(|id| file.stem().starts_with(&format!("{id:0>4}_")))
                && file.fields.get("project").is_some()
        })
    };
    match input.content {
        InputContent::Folder | InputContent::Prose => {
            files_under(&input.path, &["md"]).flatten().take(20).any(is_memory_file)
        }
        _ => {
            input.has_keys(&["exported_at", "total", "memories"])
                || input.has_keys(&["memories/0/project"])
                || input.has_columns("memories", &["content", "project", "agent_id"])
        }
    }
}

/// Adds a record for each object, row or Markdown file.
pub fn read(input: &Input, batch: &mut RecordBatch) -> Result<()> {
    if !matches!(input.content, InputContent::Folder | InputContent::Prose) {
        for (place, fields) in input.objects("memories", &["memories"], batch)? {
            batch.add(place, fields.required("content").and_then(|text| record(&fields, &text)));
        }
        return Ok(());
    }
    for file in documents(&input.path, &["md"], batch)? {
        match file.fields.get("id") {
            Some(_) => batch.add(file.place(), record(&file.fields, without_tag_line(&file))),
            None => batch.skip("without an id, such as an index page"),
        }
    }
    Ok(())
}

/// Makes the record of one memory, whose text is `text`.
fn record(fields: &SourceFields, text: &str) -> Result<SourceRecord> {
    let created = fields.time("created_at|created")?;
    let importance = match fields.number("importance")? {
        Some(stars) if !(1.0..=5.0).contains(&stars) => {
            return Err(Error::invalid(format!("an importance of {stars} is not from 1 to 5")));
        }
        // Its usual 3 becomes our usual 0.5.
        stars => stars.map(|stars| (stars - 1.0) / 4.0),
    };
    let project = fields.text("project").filter(|name| name != "global");
    // An agent's private memory is kept as a project named `agent.NAME`.
    let owner = project.as_deref().and_then(|name| name.strip_prefix("agent.")).map(str::to_owned);
    Ok(SourceRecord {
        key: fields.row_key(created),
        text: text.to_owned(),
        kind: fields.word("type")?,
        belongs: match project.filter(|_| owner.is_none()) {
            Some(name) => Belongs::to(Scope::Project, Some(name)),
            None => Belongs::to(Scope::Global, None),
        },
        owner,
        created,
        updated: fields.time("updated_at|updated")?,
        importance,
        author: fields.text("agent_id|agent"),
        tags: fields.list("tags"),
        ..SourceRecord::default()
    })
}

/// Returns the body without a last line that only repeats the tags.
fn without_tag_line(file: &MarkdownFile) -> &str {
    let letters = |text: &str| text.chars().filter(|c| c.is_alphanumeric()).collect::<String>();
    match file.body.trim_end().rsplit_once('\n') {
        Some((text, last))
            if last.starts_with('#')
                && letters(last) == letters(&file.fields.list("tags").concat()) =>
        {
            text
        }
        _ => &file.body,
    }
}
