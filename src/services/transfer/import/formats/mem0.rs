//! mem0's records, in any of the shapes that its library and tools give, and OpenMemory's backup.

use std::fs::File;

use serde_json::Value;

use crate::{
    base::error::{Error, IoContext, Result},
    domain::{note::Status, scope::Scope},
    services::transfer::import::{
        record::{Belongs, RecordBatch, SourcePlace, SourceRecord},
        source::{Input, InputContent, SourceFields, objects, read_text},
    },
};

/// The file of OpenMemory's zip that holds the records.
const IN_ZIP: &str = "memories.json";
/// The keys under which a list of records may be.
const LISTS: [&str; 3] = ["results", "data", "memories"];

/// Whether the objects have one of mem0's shapes, or this is OpenMemory's zip.
pub fn recognises(input: &Input) -> bool {
    let marks: [&[&str]; 10] = [
        &["memory"],
        &["results/1/memory"],
        &["results/0/memory"],
        &["data/0/memory"],
        &["data/results"],
        &["memories", "export_meta"],
        &["content", "state"],
        &["text"],
        &["content"],
        &["memories/0/memory"],
    ];
    // A transcript has text too, and is not memory.
    let is_transcript = input.has_keys(&["role"]) && !input.has_keys(&["memory"]);
    (marks.iter().any(|keys| input.has_keys(keys))
        && !is_transcript
        && !super::deep_memory::recognises(input))
        || archive(input).is_some()
}

/// Adds a record for each memory that was not deleted.
pub fn read(input: &Input, batch: &mut RecordBatch) -> Result<()> {
    let mut backup = Value::Null;
    let records = match archive(input) {
        Some(mut archive) => {
            let path = input.path.join(IN_ZIP);
            let entry =
                archive.by_name(IN_ZIP).map_err(std::io::Error::from).or_cannot("read", &path)?;
            let length = entry.size();
            let text = read_text(entry, length, &path)?;
            backup = serde_json::from_str(&text).unwrap_or_default();
            objects(&text, &path, &LISTS, batch)?
        }
        None => input.objects("", &LISTS, batch)?,
    };
    if let InputContent::Json { sample, .. } = &input.content
        && sample.last().is_some_and(|page| page["next"].is_string())
    {
        batch.warn(
            &SourcePlace::file(&input.path),
            "this is one page of a longer list",
            "fetch the pages that `next` leads to, and import them too",
        );
    }
    for (place, mut fields) in records {
        add_names(&mut fields, &backup);
        match fields.text("state").as_deref() {
            Some("deleted") => batch.skip("deleted"),
            state => batch.add(place, record(&fields, state)),
        }
    }
    Ok(())
}

/// Gives a record of OpenMemory's `backup` the names of its app and its categories, for which it
/// has only ids.
fn add_names(fields: &mut SourceFields, backup: &Value) {
    let name_in = |list: &str, id: &str| {
        Some(backup[list].as_array()?.iter().find(|item| item["id"] == id)?["name"].clone())
    };
    let app = fields.text("app_id").and_then(|id| name_in("apps", &id));
    let ids = fields.list("category_ids");
    let categories: Value = ids.iter().filter_map(|id| name_in("categories", id)).collect();
    if let Some(keys) = fields.0.as_object_mut() {
        keys.entry("app").or_insert(app.unwrap_or_default());
        keys.entry("categories").or_insert(categories);
    }
}

/// Opens `input` if it is OpenMemory's zip.
fn archive(input: &Input) -> Option<zip::ZipArchive<File>> {
    if !matches!(input.content, InputContent::Zip) {
        return None;
    }
    let file = File::open(&input.path).ok()?;
    zip::ZipArchive::new(file).ok().filter(|archive| archive.index_for_name(IN_ZIP).is_some())
}

/// Makes the record of one memory. Only OpenMemory's have a `state`.
fn record(fields: &SourceFields, state: Option<&str>) -> Result<SourceRecord> {
    let status = match state {
        None | Some("active") => None,
        Some("paused" | "archived") => Some(Status::Deprecated),
        Some(other) => return Err(Error::invalid(format!("`{other}` is an unknown `state`"))),
    };
    // In OpenMemory's backup, `user_id` is only the key of its one user's row.
    let user = if state.is_none() { fields.text("user_id") } else { None };
    Ok(SourceRecord {
        key: fields.text("id"),
        text: fields.required("memory|text|content")?,
        belongs: match (fields.text("metadata/project"), user) {
            (Some(project), _) => Belongs::to(Scope::Project, Some(project)),
            (None, Some(user)) => Belongs::to(Scope::User, Some(user)),
            (None, None) => Belongs::Unsaid,
        },
        status,
        created: fields.time("created_at")?,
        updated: fields.time("updated_at")?,
        expires: fields.time("expiration_date")?,
        session: fields.text("run_id"),
        author: fields.text("agent_id|app"),
        tags: fields.list("categories"),
        ..SourceRecord::default()
    })
}
