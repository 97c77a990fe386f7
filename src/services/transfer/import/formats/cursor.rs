//! Cursor's rules: one note for each `.mdc` file, and for each rule of an older `.cursorrules`.

use std::path::{Path, PathBuf};

use crate::{
    base::error::Result,
    domain::{note::list_value, trigger::split_globs},
    services::transfer::import::{
        record::{Belongs, RecordBatch, SourceRecord},
        source::{Input, MarkdownFile, documents, files_under, subfolder_or_itself},
    },
};

/// The one file in which older versions of Cursor keep all rules.
const SINGLE_FILE: &str = ".cursorrules";

/// Whether this is or holds a `.cursorrules` or an `.mdc` file.
pub fn recognises(input: &Input) -> bool {
    let is_rule = |path: PathBuf| path.extension().is_some_and(|ending| ending == "mdc");
    input.path.ends_with(SINGLE_FILE)
        || input.path.join(SINGLE_FILE).is_file()
        || files_under(&rules_folder(input), &["md", "mdc"]).flatten().take(20).any(is_rule)
}

/// Adds the rules, for the project that holds them.
pub fn read(input: &Input, batch: &mut RecordBatch) -> Result<()> {
    let mut files = documents(&rules_folder(input), &["mdc"], batch)?;
    files.extend(documents(&input.path.join(SINGLE_FILE), &[], batch)?);
    for file in files {
        let project = file
            .path
            .ancestors()
            .find(|above| above.ends_with(".cursor") || above.ends_with(SINGLE_FILE))
            .and_then(Path::parent);
        let belongs = project
            .map_or(Belongs::Near(file.folder()), |folder| Belongs::ToFolder(folder.to_owned()));
        if file.is_named(SINGLE_FILE) {
            file.add_rules(&SourceRecord { belongs, ..SourceRecord::default() }, batch);
        } else {
            batch.add(file.place(), Ok(SourceRecord { belongs, ..record(&file) }));
        }
    }
    Ok(())
}

fn rules_folder(input: &Input) -> PathBuf {
    subfolder_or_itself(&input.path, ".cursor/rules")
}

/// Makes the record of an `.mdc` file. A rule that always applies is pinned.
fn record(file: &MarkdownFile) -> SourceRecord {
    let is_always = file.fields.is_true("alwaysapply");
    let globs: Vec<String> =
        file.fields.list("globs").iter().flat_map(|text| split_globs(text)).collect();
    // An agent reads only the text, so that is where the limit has to be.
    let limit = if globs.is_empty() || is_always {
        String::new()
    } else {
        format!("\n\nApplies to `{}`.", globs.join("`, `"))
    };
    SourceRecord {
        text: if file.body.trim().is_empty() {
            String::new()
        } else {
            format!("{}{limit}", file.body.trim_end())
        },
        title: file.fields.text("description"),
        pinned: is_always,
        keys: vec![("globs", list_value(&globs))],
        file_stem: None,
        ..file.whole()
    }
}
