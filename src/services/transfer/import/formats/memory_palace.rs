//! Memory Palace's database: versions in `memories`, and their addresses in `paths`.

use rustc_hash::FxHashMap;

use crate::{
    base::error::Result,
    services::transfer::import::{
        record::{RecordBatch, SourceRecord},
        source::{Input, SourceFields},
    },
};

/// Whether this is a database with the `memories` and `paths` tables.
pub fn recognises(input: &Input) -> bool {
    input.has_columns("memories", &["content", "deprecated"])
        && input.has_columns("paths", &["path", "memory_id"])
}

/// Adds a record for the current version of each memory.
pub fn read(input: &Input, batch: &mut RecordBatch) -> Result<()> {
    if !recognises(input) {
        return Ok(());
    }
    let paths = by_memory(input, "paths", batch)?;
    let tags = by_memory(input, "memory_tags", batch)?;
    for (place, row) in input.objects("memories", &[], batch)? {
        let id = row.text("id").unwrap_or_default();
        let [paths, tags] =
            [&paths, &tags].map(|rows| rows.get(&id).map_or(&[][..], Vec::as_slice));
        // Deleting a memory removes only its paths.
        if row.is_true("deprecated") || paths.is_empty() {
            batch.skip("deleted, or an earlier version");
            continue;
        }
        batch.add(place, record(&row, paths, tags));
    }
    Ok(())
}

/// Groups a table's rows by their `memory_id`, with the highest priority first.
fn by_memory(
    input: &Input,
    table: &str,
    batch: &mut RecordBatch,
) -> Result<FxHashMap<String, Vec<SourceFields>>> {
    let mut rows = input.objects(table, &[], batch)?;
    rows.sort_by(|(_, a), (_, b)| priority(a).total_cmp(&priority(b)));
    let mut groups: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for (_, row) in rows {
        groups.entry(row.text("memory_id").unwrap_or_default()).or_default().push(row);
    }
    Ok(groups)
}

/// Returns a path's priority, of which a lower number ranks higher.
fn priority(path: &SourceFields) -> f64 {
    path.number("priority").ok().flatten().unwrap_or(3.0)
}

/// Makes the record of one memory. Its first path gives it its key, its title and its importance.
fn record(
    row: &SourceFields,
    paths: &[SourceFields],
    tags: &[SourceFields],
) -> Result<SourceRecord> {
    let created = row.time("created_at")?;
    let address = |path: &SourceFields| {
        Some(format!(
            "{}://{}",
            path.text("domain").unwrap_or("core".to_owned()),
            path.text("path")?
        ))
    };
    let first = paths.first();
    let name = first.and_then(|path| Some(path.text("path")?.rsplit('/').next()?.to_owned()));
    Ok(SourceRecord {
        // An edit makes a new row, and the address is what stays.
        key: first.and_then(address),
        text: row.required("content")?,
        // A memory that was given no name has a number.
        title: name.filter(|name| name.parse::<u64>().is_err()),
        created,
        importance: first.map(|path| (8.0 - priority(path)).clamp(1.0, 10.0) / 10.0),
        aliases: paths.iter().skip(1).filter_map(address).collect(),
        cues: paths.iter().filter_map(|path| path.text("disclosure")).collect(),
        tags: tags.iter().filter_map(|tag| tag.text("tag_value")).collect(),
        ..SourceRecord::default()
    })
}
