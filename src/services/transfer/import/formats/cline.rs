//! A Cline memory bank: one note for each second-level section of each file.

use std::path::{Path, PathBuf};

use crate::{
    base::error::Result,
    domain::note::NoteType,
    services::transfer::import::{
        record::{Batch, Belongs, Record},
        source::{Input, documents, sections},
    },
};

const BANK: &str = "memory-bank";
/// How long a note about work in hand is recalled, in days from its file's last change.
const SHORT_LIFE: i64 = 30;

pub fn recognises(input: &Input) -> bool {
    let bank = bank(input);
    bank.ends_with(BANK)
        || ["projectbrief.md", "activeContext.md", "systemPatterns.md"]
            .iter()
            .any(|name| bank.join(name).is_file())
}

pub fn read(input: &Input, batch: &mut Batch) -> Result<()> {
    for file in documents(&bank(input), &["md"], batch)? {
        let project =
            file.path.ancestors().find(|above| above.ends_with(BANK)).and_then(Path::parent);
        let is_short_lived = file.is_named("activeContext.md") || file.is_named("progress.md");
        for piece in sections(&file.body, 2) {
            let record = Record {
                key: Some(format!(
                    "{}#{}",
                    file.relative,
                    piece.heading.as_deref().unwrap_or_default()
                )),
                text: piece.text.clone(),
                title: piece.heading.clone(),
                note_type: Some(if file.is_named("systemPatterns.md") {
                    NoteType::Decision
                } else {
                    NoteType::Project
                }),
                belongs: project.map_or(Belongs::Near(file.folder()), |folder| {
                    Belongs::ToFolder(folder.to_owned())
                }),
                updated: file.modified,
                expires: file
                    .modified
                    .filter(|_| is_short_lived)
                    .map(|time| time.plus_days(SHORT_LIFE)),
                author: Some("cline".to_owned()),
                ..Record::default()
            };
            batch.add(file.place_of(&piece), Ok(record));
        }
    }
    Ok(())
}

fn bank(input: &Input) -> PathBuf {
    Some(input.path.join(BANK)).filter(|folder| folder.is_dir()).unwrap_or(input.path.clone())
}
