//! Cursor's rules: one note for each `.mdc` file, and for each rule of an older `.cursorrules`.

use std::path::{Path, PathBuf};

use crate::{
    base::error::Result,
    domain::{note::list_value, trigger::split_globs},
    services::transfer::import::{
        record::{Batch, Belongs, Record},
        source::{Document, Input, documents, files_under},
    },
};

const OLDER: &str = ".cursorrules";

pub fn recognises(input: &Input) -> bool {
    let is_rule = |path: PathBuf| path.extension().is_some_and(|ending| ending == "mdc");
    input.path.ends_with(OLDER)
        || input.path.join(OLDER).is_file()
        || files_under(&rules_folder(input), &["md", "mdc"]).flatten().take(20).any(is_rule)
}

pub fn read(input: &Input, batch: &mut Batch) -> Result<()> {
    let mut files = documents(&rules_folder(input), &["mdc"], batch)?;
    files.extend(documents(&input.path.join(OLDER), &[], batch)?);
    for file in files {
        let project = file
            .path
            .ancestors()
            .find(|above| above.ends_with(".cursor") || above.ends_with(OLDER))
            .and_then(Path::parent);
        let belongs = project
            .map_or(Belongs::Near(file.folder()), |folder| Belongs::ToFolder(folder.to_owned()));
        match file.is_named(OLDER) {
            true => file.add_rules(&Record { belongs, ..Record::default() }, batch),
            false => batch.add(file.place(), Ok(Record { belongs, ..record(&file) })),
        }
    }
    Ok(())
}

fn rules_folder(input: &Input) -> PathBuf {
    Some(input.path.join(".cursor/rules"))
        .filter(|folder| folder.is_dir())
        .unwrap_or(input.path.clone())
}

fn record(file: &Document) -> Record {
    let is_always = file.fields.is_true("alwaysapply");
    let globs: Vec<String> =
        file.fields.list("globs").iter().flat_map(|text| split_globs(text)).collect();
    // An agent reads only the text, so that is where the limit has to be.
    let limit = match globs.is_empty() || is_always {
        true => String::new(),
        false => format!("\n\nApplies to `{}`.", globs.join("`, `")),
    };
    Record {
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
