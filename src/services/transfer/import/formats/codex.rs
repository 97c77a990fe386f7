//! Codex's `memories` folder: the task groups of `MEMORY.md`, and the notes that the user asked
//! for.

use std::path::PathBuf;

use crate::{
    base::error::Result,
    domain::note::NoteType,
    services::transfer::import::{
        record::{Belongs, RecordBatch, SourcePlace, SourceRecord},
        source::{
            Input, MarkdownFile, MarkdownPiece, documents, rules, sections, subfolder_or_itself,
        },
    },
};

/// The folder of the notes that the user asked Codex to keep.
const ASKED_FOR: &str = "extensions/ad_hoc/notes";

/// Whether this has the folders or the task groups of Codex's memories.
pub fn recognises(input: &Input) -> bool {
    let has_groups =
        |file: MarkdownFile| file.body.lines().any(|line| line.starts_with("# Task Group"));
    let root = root(input);
    root.join(ASKED_FOR).is_dir()
        || root.join("memory_summary.md").is_file()
        || MarkdownFile::read(&task_groups_file(input), &root).is_ok_and(has_groups)
}

/// Adds the rules of each task group, and the notes that the user asked for.
pub fn read(input: &Input, batch: &mut RecordBatch) -> Result<()> {
    let template = SourceRecord { author: Some("codex".to_owned()), ..SourceRecord::default() };
    for file in documents(&task_groups_file(input), &[], batch)? {
        for group in sections(&file.body, 1) {
            add_task_group(&file, &group, &template, batch);
        }
    }
    for file in documents(&root(input).join(ASKED_FOR), &["md"], batch)? {
        batch.add(
            file.place(),
            Ok(SourceRecord { author: template.author.clone(), file_stem: None, ..file.whole() }),
        );
    }
    Ok(())
}

/// Adds a record like `template` for each preference and each learning of one task group.
fn add_task_group(
    file: &MarkdownFile,
    group: &MarkdownPiece,
    template: &SourceRecord,
    batch: &mut RecordBatch,
) {
    let belongs = folder(&group.text).map_or(Belongs::Unsaid, Belongs::ToFolder);
    let cue = group.heading.as_deref().map(|name| name.trim_start_matches("Task Group:"));
    for piece in rules(&group.text) {
        let Some(note_type) = piece.heading.as_deref().and_then(type_under) else { continue };
        let record = SourceRecord {
            text: without_task_marks(&piece.text).to_owned(),
            note_type: Some(note_type),
            belongs: belongs.clone(),
            updated: file.modified,
            cues: Vec::from_iter(cue.map(str::to_owned)),
            ..template.clone()
        };
        batch.add(SourcePlace::line(&file.path, group.line + piece.line - 1), Ok(record));
    }
}

/// Returns the type of the rules under a heading. The sections for single tasks have none, as they
/// only point at transcripts.
fn type_under(heading: &str) -> Option<NoteType> {
    let heading = heading.to_lowercase();
    if heading.starts_with("user preferences") {
        Some(NoteType::Preferences)
    } else if heading.starts_with("reusable knowledge") || heading.starts_with("failures") {
        Some(NoteType::Learning)
    } else {
        None
    }
}

/// Returns the `memories` folder, whether `input` is that or Codex's own folder.
fn root(input: &Input) -> PathBuf {
    subfolder_or_itself(&input.path, "memories")
}

fn task_groups_file(input: &Input) -> PathBuf {
    if input.is_folder() { root(input).join("MEMORY.md") } else { input.path.clone() }
}

/// Returns the first path in a group's line such as `applies_to: cwd=/work/api; reuse_rule=…`.
fn folder(group: &str) -> Option<PathBuf> {
    let (_, rest) =
        group.lines().find(|line| line.starts_with("applies_to:"))?.split_once("cwd=")?;
    let path = rest.split([';', ',']).next()?.split(" and ").next()?.trim().trim_matches('`');
    let is_absolute = path.starts_with(['/', '~']) || path.get(1..2) == Some(":");
    if is_absolute { Some(path.into()) } else { None }
}

/// Returns a bullet without the `[Task 1]` marks at its end, which mean nothing outside the file.
fn without_task_marks(text: &str) -> &str {
    match text.trim_end().rsplit_once("[Task ") {
        Some((before, mark)) if mark.ends_with(']') && mark.len() < 30 => {
            without_task_marks(before)
        }
        _ => text,
    }
}
