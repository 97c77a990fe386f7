//! Codex's `memories` folder: the task groups of `MEMORY.md`, and the notes that the user asked
//! for.

use std::path::PathBuf;

use crate::{
    base::error::Result,
    domain::note::NoteType,
    services::transfer::import::{
        record::{Batch, Belongs, Place, Record},
        source::{Document, Input, documents, rules, sections},
    },
};

const ASKED_FOR: &str = "extensions/ad_hoc/notes";

pub fn recognises(input: &Input) -> bool {
    let has_groups =
        |file: Document| file.body.lines().any(|line| line.starts_with("# Task Group"));
    let root = root(input);
    root.join(ASKED_FOR).is_dir()
        || root.join("memory_summary.md").is_file()
        || Document::read(&handbook(input), &root).is_ok_and(has_groups)
}

pub fn read(input: &Input, batch: &mut Batch) -> Result<()> {
    let model = Record { author: Some("codex".to_owned()), ..Record::default() };
    for file in documents(&handbook(input), &[], batch)? {
        for group in sections(&file.body, 1) {
            let belongs = folder(&group.text).map_or(Belongs::Unsaid, Belongs::ToFolder);
            // The sections for single tasks only point at transcripts.
            for piece in rules(&group.text) {
                let note_type = match piece.heading.as_deref().map(str::to_lowercase) {
                    Some(heading) if heading.starts_with("user preferences") => {
                        NoteType::Preferences
                    }
                    Some(heading)
                        if heading.starts_with("reusable knowledge")
                            || heading.starts_with("failures") =>
                    {
                        NoteType::Learning
                    }
                    _ => continue,
                };
                let record = Record {
                    text: without_task_marks(&piece.text).to_owned(),
                    note_type: Some(note_type),
                    belongs: belongs.clone(),
                    updated: file.modified,
                    cues: group
                        .heading
                        .iter()
                        .map(|name| name.trim_start_matches("Task Group:").to_owned())
                        .collect(),
                    ..model.clone()
                };
                batch.add(Place::line(&file.path, group.line + piece.line - 1), Ok(record));
            }
        }
    }
    for file in documents(&root(input).join(ASKED_FOR), &["md"], batch)? {
        batch.add(
            file.place(),
            Ok(Record { author: model.author.clone(), file_stem: None, ..file.whole() }),
        );
    }
    Ok(())
}

fn root(input: &Input) -> PathBuf {
    Some(input.path.join("memories")).filter(|folder| folder.is_dir()).unwrap_or(input.path.clone())
}

fn handbook(input: &Input) -> PathBuf {
    if input.is_folder() { root(input).join("MEMORY.md") } else { input.path.clone() }
}

/// The first path in a line such as `applies_to: cwd=/work/api; reuse_rule=…`.
fn folder(group: &str) -> Option<PathBuf> {
    let (_, rest) =
        group.lines().find(|line| line.starts_with("applies_to:"))?.split_once("cwd=")?;
    let path = rest.split([';', ',']).next()?.split(" and ").next()?.trim().trim_matches('`');
    (path.starts_with(['/', '~']) || path.get(1..2) == Some(":")).then(|| path.into())
}

/// A bullet without the `[Task 1]` marks at its end, which mean nothing outside the file.
fn without_task_marks(text: &str) -> &str {
    match text.trim_end().rsplit_once("[Task ") {
        Some((before, mark)) if mark.ends_with(']') && mark.len() < 30 => {
            without_task_marks(before)
        }
        _ => text,
    }
}
