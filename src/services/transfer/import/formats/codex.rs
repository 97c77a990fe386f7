//! Codex's `memories` folder: the task groups of `MEMORY.md`, and the notes that the user asked
//! for.

use std::path::PathBuf;

use crate::{
    base::error::Result,
    domain::{
        instructions::{Rule, split},
        note::NoteType,
    },
    services::transfer::import::{
        record::{Belongs, RecordBatch, SourcePlace, SourceRecord},
        source::{Input, MarkdownFile, MarkdownPiece, documents, sections, subfolder_or_itself},
    },
};

/// The folders in which its two versions of memory are kept.
pub const FOLDERS: [&str; 2] = ["memories", "memories_v2"];
/// The file that sums the task groups up. The second version has nothing else.
const SUMMARY: &str = "memory_summary.md";
/// The folder of the notes that the user asked Codex to keep.
const ASKED_FOR: &str = "extensions/ad_hoc/notes";

/// Whether this has the folders or the task groups of Codex's memories.
pub fn recognises(input: &Input) -> bool {
    let has_groups =
        |file: MarkdownFile| file.body.lines().any(|line| line.starts_with("# Task Group"));
    let root = root(input);
    root.join(ASKED_FOR).is_dir()
        || root.join(SUMMARY).is_file()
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
    if !task_groups_file(input).exists() {
        for file in documents(&root(input).join(SUMMARY), &[], batch)? {
            for section in sections(&file.body, 0) {
                add_task_group(&file, &section, &template, batch);
            }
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
    let belongs = belongs(&group.text);
    let cue = group.heading.as_deref().map(|name| name.trim_start_matches("Task Group:"));
    for rule in split(&group.text).0 {
        let Some((section, inner)) = rule.labels.split_first() else { continue };
        let Some(note_type) = type_under(&section.text) else { continue };
        let piece = Rule { labels: inner.to_vec(), ..rule };
        let record = SourceRecord {
            text: without_task_marks(&piece.text()).to_owned(),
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
    let is_one_of = |starts: &[&str]| starts.iter().any(|start| heading.starts_with(start));
    if is_one_of(&["user preferences", "user profile"]) {
        Some(NoteType::Preferences)
    } else if is_one_of(&["reusable knowledge", "failures", "general tips"]) {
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

/// Reads a group's line such as `applies_to: cwd=/work/api; reuse_rule=…`. A model writes it, so it
/// may name several folders, of which the first is taken, or describe one in words.
fn belongs(group: &str) -> Belongs {
    let line = group.lines().find(|line| line.starts_with("applies_to:")).unwrap_or_default();
    let Some((_, rest)) = line.split_once("cwd=") else { return Belongs::Unsaid };
    let stated = rest.split(';').next().unwrap_or_default();
    let first = stated.split([',', '(']).next().and_then(|part| part.split(" and ").next());
    let path =
        first.unwrap_or_default().trim().trim_matches(['`', '"']).trim_end_matches(['/', '*']);
    if !path.starts_with(['/', '~']) && path.get(1..2) != Some(":") {
        return Belongs::Unsaid;
    }
    if stated.contains(',') || stated.contains(" and ") {
        return Belongs::Guessed(path.into());
    }
    Belongs::ToFolder(path.into())
}

/// Returns a bullet without the `[Task 1]` marks at its end, which mean nothing outside the file.
fn without_task_marks(mut text: &str) -> &str {
    while let Some((before, mark)) = text.trim_end().rsplit_once("[Task ")
        && mark.ends_with(']')
        && mark.len() < 30
    {
        text = before;
    }
    text
}
