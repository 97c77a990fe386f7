//! mem0's records, in any of the shapes that its library and tools give, and OpenMemory's backup.

use std::fs::File;

use crate::{
    base::error::{Error, IoContext, Result},
    domain::{note::Status, scope::Scope},
    services::transfer::import::{
        record::{Batch, Belongs, Place, Record},
        source::{Content, Fields, Input, objects, read_text},
    },
};

const IN_ZIP: &str = "memories.json";
const LISTS: [&str; 3] = ["results", "data", "memories"];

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

pub fn read(input: &Input, batch: &mut Batch) -> Result<()> {
    let records = match archive(input) {
        Some(mut archive) => {
            let path = input.path.join(IN_ZIP);
            let entry =
                archive.by_name(IN_ZIP).map_err(std::io::Error::from).or_cannot("read", &path)?;
            let length = entry.size();
            objects(&read_text(entry, length, &path)?, &path, &LISTS, batch)?
        }
        None => input.objects("", &LISTS, batch)?,
    };
    if matches!(&input.content, Content::Json { sample, .. } if sample.last().is_some_and(|page| page["next"].is_string()))
    {
        batch.warn(
            &Place::file(&input.path),
            "this is one page of a longer list",
            "fetch the pages that `next` leads to, and import them too",
        );
    }
    for (place, fields) in records {
        match fields.text("state").as_deref() {
            Some("deleted") => batch.skip("deleted"),
            state => batch.add(place, record(&fields, state)),
        }
    }
    Ok(())
}

fn archive(input: &Input) -> Option<zip::ZipArchive<File>> {
    let file = matches!(input.content, Content::Zip).then(|| File::open(&input.path).ok())??;
    zip::ZipArchive::new(file).ok().filter(|archive| archive.index_for_name(IN_ZIP).is_some())
}

fn record(fields: &Fields, state: Option<&str>) -> Result<Record> {
    let status = match state {
        None | Some("active") => None,
        Some("paused" | "archived") => Some(Status::Deprecated),
        Some(other) => return Err(Error::invalid(format!("`{other}` is an unknown `state`"))),
    };
    // In OpenMemory's backup, `user_id` is only the key of its one user's row.
    let user = fields.text("user_id").filter(|_| state.is_none());
    Ok(Record {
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
        ..Record::default()
    })
}
