//! deep-memory: its JSON Lines export, its portable folder with a manifest, or its database.

use crate::{
    base::{
        error::{Error, Result},
        text::sha256,
    },
    domain::{
        note::{Kind, Status},
        scope::Scope,
    },
    services::transfer::import::{
        record::{Belongs, RecordBatch, SourcePlace, SourceRecord},
        source::{Input, InputContent, SourceFields},
    },
};

/// The file of a portable folder that holds the records.
const RECORDS: &str = "memories.jsonl";

/// Whether this has the keys, the table or the records file of deep-memory.
pub fn recognises(input: &Input) -> bool {
    let marks = ["conflict_status", "source_info", "kind"];
    marks.iter().any(|mark| input.has_keys(&["content", mark]))
        || input.has_columns("memories", &["content", "conflict_status"])
        || input.path.join(RECORDS).is_file()
}

/// Adds a record for each memory, after checking a folder's manifest.
pub fn read(input: &Input, batch: &mut RecordBatch) -> Result<()> {
    if input.is_folder() {
        let records = Input::open(&input.path.join(RECORDS))?;
        check_manifest(input, &records, batch)?;
        return read_records(&records, batch);
    }
    read_records(input, batch)
}

fn read_records(input: &Input, batch: &mut RecordBatch) -> Result<()> {
    for (place, fields) in input.objects("memories", &[], batch)? {
        batch.add(place, record(&fields));
    }
    Ok(())
}

/// Refuses a folder of a later version, and warns if its records do not match its checksum.
fn check_manifest(folder: &Input, records: &Input, batch: &mut RecordBatch) -> Result<()> {
    let path = folder.path.join("manifest.json");
    if !path.exists() {
        return Ok(());
    }
    let Some((_, manifest)) = Input::open(&path)?.objects("", &[], batch)?.pop() else {
        return Ok(());
    };
    check_version(&manifest, "schema_version")?;
    if let (InputContent::Json { text, .. }, Some(stated)) =
        (&records.content, manifest.text("checksum"))
    {
        let actual = sha256(text.as_bytes());
        if !actual.eq_ignore_ascii_case(&stated) {
            batch.warn(
                &SourcePlace::file(&records.path),
                "the records do not match the manifest's checksum",
                "export them again, unless you edited them yourself",
            );
        }
    }
    Ok(())
}

/// Refuses a schema version under `key` that is later than the one we read.
fn check_version(fields: &SourceFields, key: &str) -> Result<()> {
    match fields.number(key)? {
        Some(version) if version > 1.0 => Err(Error::invalid(format!(
            "it has schema version {version}, and this mam reads version 1"
        ))
        .with_hint("upgrade mam")),
        _ => Ok(()),
    }
}

fn record(fields: &SourceFields) -> Result<SourceRecord> {
    check_version(fields, "portable_schema_version")?;
    let status = match fields.text("conflict_status").map(|word| word.to_lowercase()).as_deref() {
        None | Some("active" | "resolved") => None,
        Some("candidate") => Some(Status::Candidate),
        Some("superseded") => Some(Status::Superseded),
        Some("deprecated" | "archived") => Some(Status::Deprecated),
        Some(other) => {
            return Err(Error::invalid(format!("`{other}` is an unknown `conflict_status`")));
        }
    };
    Ok(SourceRecord {
        key: fields.text("id"),
        text: fields.required("content")?,
        kind: kind(fields)?,
        belongs: belongs(fields)?,
        status,
        created: fields.time("created_at")?,
        updated: fields.time("updated_at")?,
        expires: [fields.time("expires_at")?, fields.time("valid_until")?]
            .into_iter()
            .flatten()
            .min(),
        importance: fields.number("importance")?,
        confidence: fields.text("confidence"),
        source: fields.text("source/agent|source"),
        author: fields.text("agent|source_info/agent"),
        supersedes: fields.text("supersedes_id"),
        superseded_by: fields.text("superseded_by_id"),
        ..SourceRecord::default()
    })
}

/// Returns the record's kind. Working memory is about what is going on, which is nearest to an
/// event.
pub fn kind(fields: &SourceFields) -> Result<Option<Kind>> {
    match fields.text("kind") {
        Some(word) if word.eq_ignore_ascii_case("working") => Ok(Some(Kind::Episodic)),
        _ => fields.word("kind"),
    }
}

/// Returns the record's scope, from `scope` and `scope_id` or from the keys that older records have
/// instead.
pub fn belongs(fields: &SourceFields) -> Result<Belongs> {
    let older =
        [(Scope::Workspace, "workspace"), (Scope::Tenant, "tenant"), (Scope::User, "user_id")];
    let mut older = older.into_iter().filter_map(|(scope, key)| Some((scope, fields.text(key)?)));
    Ok(match fields.word("scope")? {
        Some(scope) => {
            let names_scope = |(named, _): &(Scope, String)| {
                *named == scope || (scope, *named) == (Scope::Project, Scope::Workspace)
            };
            Belongs::to(scope, fields.text("scope_id").or_else(|| Some(older.find(names_scope)?.1)))
        }
        // A name with no scope must not become everyone's.
        None => older
            .next()
            .or(fields.text("scope_id").map(|name| (Scope::Project, name)))
            .map_or(Belongs::Unsaid, |(scope, name)| Belongs::to(scope, Some(name))),
    })
}
