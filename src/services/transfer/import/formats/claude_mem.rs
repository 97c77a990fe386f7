//! claude-mem's observations, from its database or its export. Prompts are never taken.

use crate::{
    base::error::{Error, Result},
    domain::{
        note::{Kind, NoteType},
        scope::Scope,
    },
    services::{
        transfer::import::{
            record::{Belongs, RecordBatch, SourceRecord},
            source::{Input, SourceFields},
        },
        write::validate,
    },
};

/// Whether this has a table or a list of `observations`.
pub fn recognises(input: &Input) -> bool {
    (input.has_keys(&["observations"]) && !input.has_keys(&["entityType"]))
        || input.has_columns("observations", &["project", "type"])
}

/// Adds the decisions and the bug fixes, or with `wants_everything` all that is not sensitive.
pub fn read(input: &Input, batch: &mut RecordBatch) -> Result<()> {
    for (place, row) in input.objects("observations", &["observations"], batch)? {
        match row.required("type").as_deref() {
            Err(error) => batch.refuse(&place, error),
            Ok("sensitive") => batch.skip("marked as sensitive"),
            Ok(word) if batch.wants_everything || matches!(word, "decision" | "bugfix") => {
                batch.add(place, record(&row, word))
            }
            Ok(_) => batch.skip("neither a decision nor a bug fix, which --all takes too"),
        }
    }
    Ok(())
}

/// Makes the record of one observation, from its narrative and its facts.
fn record(row: &SourceFields, observation_type: &str) -> Result<SourceRecord> {
    let created = row.time("created_at|created_at_epoch")?;
    let facts: String = row.list("facts").iter().map(|fact| format!("- {fact}\n")).collect();
    let mut story = row.text("narrative|text|subtitle");
    if story.is_none() && facts.is_empty() {
        story = row.text("title");
    }
    let text = format!("{}\n\n{facts}", story.unwrap_or_default());
    if text.trim().is_empty() {
        return Err(Error::invalid("the observation has no text"));
    }
    // The name of a worktree is `PROJECT/WORKTREE`.
    let name = row.text("merged_into_project|project").filter(|name| name != "unknown-project");
    let project = name.as_deref().and_then(|name| name.split('/').next()).map(str::to_owned);
    let folder = row.text("project").and_then(|name| name.rsplit('/').next().map(str::to_owned));
    let files = [row.list("files_modified"), row.list("files_read")].concat();
    let is_decision = observation_type == "decision";
    let mut tags = row.list("concepts");
    if !is_decision {
        tags.push(observation_type.to_owned());
    }
    Ok(SourceRecord {
        key: row.row_key(created),
        text,
        title: row.text("title"),
        note_type: if is_decision { Some(NoteType::Decision) } else { None },
        kind: if is_decision { None } else { Some(Kind::Episodic) },
        cites: files
            .iter()
            .filter_map(|file| {
                citation(file, folder.as_deref()).or(citation(file, project.as_deref()))
            })
            .take(20)
            .collect(),
        belongs: project.map_or(Belongs::Unsaid, |name| Belongs::to(Scope::Project, Some(name))),
        created,
        session: row.text("memory_session_id"),
        author: Some("claude".to_owned()),
        tags,
        ..SourceRecord::default()
    })
}

/// Returns a file's path from the repository's root. An absolute one shows that root only by the
/// name of its folder.
fn citation(file: &str, folder: Option<&str>) -> Option<String> {
    let is_relative = |path: &str| validate::citation(path, |_| false).is_ok();
    let file = file.replace('\\', "/");
    if is_relative(&file) {
        return Some(file);
    }
    let (_, inside) = file.split_once(&format!("/{}/", folder?))?;
    if is_relative(inside) { Some(inside.to_owned()) } else { None }
}
