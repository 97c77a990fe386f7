//! claude-mem's observations, from its database or its export. Prompts are never taken.

use crate::{
    base::error::{Error, Result},
    domain::{
        note::{Kind, NoteType},
        scope::Scope,
    },
    services::{
        transfer::import::{
            record::{Batch, Belongs, Record},
            source::{Fields, Input},
        },
        write::validate,
    },
};

pub fn recognises(input: &Input) -> bool {
    (input.has_keys(&["observations"]) && !input.has_keys(&["entityType"]))
        || input.has_columns("observations", &["project", "type"])
}

pub fn read(input: &Input, batch: &mut Batch) -> Result<()> {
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

fn record(row: &Fields, its_type: &str) -> Result<Record> {
    let created = row.time("created_at|created_at_epoch")?;
    let facts: String = row.list("facts").iter().map(|fact| format!("- {fact}\n")).collect();
    let story =
        row.text("narrative|text|subtitle").or(row.text("title").filter(|_| facts.is_empty()));
    let text = format!("{}\n\n{facts}", story.unwrap_or_default());
    if text.trim().is_empty() {
        return Err(Error::invalid("the observation has no text"));
    }
    let project = row.text("merged_into_project|project");
    let files = [row.list("files_modified"), row.list("files_read")].concat();
    Ok(Record {
        // Every database counts from 1.
        key: row.text("id").map(|id| format!("{id}@{}", created.unwrap_or_default().0 / 1000)),
        text,
        title: row.text("title"),
        note_type: (its_type == "decision").then_some(NoteType::Decision),
        kind: (its_type != "decision").then_some(Kind::Episodic),
        cites: files
            .iter()
            .filter_map(|file| citation(file, project.as_deref()))
            .take(20)
            .collect(),
        belongs: project.map_or(Belongs::Unsaid, |name| Belongs::to(Scope::Project, Some(name))),
        created,
        session: row.text("memory_session_id"),
        author: Some("claude".to_owned()),
        tags: row
            .list("concepts")
            .into_iter()
            .chain((its_type != "decision").then(|| its_type.to_owned()))
            .collect(),
        ..Record::default()
    })
}

/// A file's path from the repository's root. An absolute one shows that root only by the project's
/// name.
fn citation(file: &str, project: Option<&str>) -> Option<String> {
    let is_relative = |path: &String| validate::citation(path, |_| false).is_ok();
    let file = file.replace('\\', "/");
    let inside = || Some(file.split_once(&format!("/{}/", project?))?.1.to_owned());
    Some(file.clone()).filter(is_relative).or_else(inside).filter(is_relative)
}
