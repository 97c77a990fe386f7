//! Cline's rules, and its memory bank: one note for each second-level section of each file.

use std::path::{Path, PathBuf};

use super::rules::{add_all_under, is_in_rule_folder};
use crate::{
    base::error::Result,
    domain::note::NoteType,
    services::transfer::import::{
        record::{Belongs, RecordBatch, SourceRecord},
        source::{Input, documents, sections, subfolder_or_itself},
    },
};

const BANK: &str = "memory-bank";
/// How long a note about work in hand is recalled, in days from its file's last change.
const SHORT_LIFE: i64 = 30;

/// Whether this is Cline's rules, or a memory bank by its name or by its usual files.
pub fn recognises(input: &Input) -> bool {
    let bank = bank(input);
    bank.ends_with(BANK)
        || input.path.ends_with(".clinerules")
        || ["projectbrief.md", "activeContext.md", "systemPatterns.md"]
            .iter()
            .any(|name| bank.join(name).is_file())
}

/// Adds a record for each section. Those about work in hand expire.
pub fn read(input: &Input, batch: &mut RecordBatch) -> Result<()> {
    if is_in_rule_folder(&input.path) {
        add_all_under(&input.path, batch);
        return Ok(());
    }
    for file in documents(&bank(input), &["md"], batch)? {
        let project =
            file.path.ancestors().find(|above| above.ends_with(BANK)).and_then(Path::parent);
        let belongs = match project {
            Some(folder) => Belongs::ToFolder(folder.to_owned()),
            None => Belongs::Near(file.folder()),
        };
        let note_type =
            if file.is_named("systemPatterns.md") { NoteType::Decision } else { NoteType::Project };
        let is_short_lived = file.is_named("activeContext.md") || file.is_named("progress.md");
        let expires = if is_short_lived {
            file.modified.map(|time| time.plus_days(SHORT_LIFE))
        } else {
            None
        };
        for piece in sections(&file.body, 2) {
            let record = SourceRecord {
                key: Some(format!(
                    "{}#{}",
                    file.relative,
                    piece.heading.as_deref().unwrap_or_default()
                )),
                text: piece.text.clone(),
                title: piece.heading.clone(),
                note_type: Some(note_type),
                belongs: belongs.clone(),
                updated: file.modified,
                expires,
                author: Some("cline".to_owned()),
                ..SourceRecord::default()
            };
            batch.add(file.place_of(&piece), Ok(record));
        }
    }
    Ok(())
}

/// Returns the bank's folder, whether `input` is that or the project around it.
fn bank(input: &Input) -> PathBuf {
    subfolder_or_itself(&input.path, BANK)
}
