//! Cursor's rules: the files of `.cursor/rules`, and the older `.cursorrules`.

use std::path::{Path, PathBuf};

use super::rules::{is_in_rule_folder, rule_files_under, template_for};
use crate::{
    base::error::Result,
    services::transfer::import::{
        record::{Belongs, RecordBatch},
        source::{Input, files_under, subfolder_or_itself},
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
    let folder = rules_folder(input);
    let mut files = if is_in_rule_folder(&folder) || !input.is_folder() {
        rule_files_under(&folder, batch)
    } else {
        files_under(&folder, &["mdc"]).collect::<Result<_>>()?
    };
    files.extend(rule_files_under(&input.path.join(SINGLE_FILE), batch));
    for path in files {
        let mut template = template_for(&path);
        let is_cursors = |above: &&Path| above.ends_with(".cursor") || above.ends_with(SINGLE_FILE);
        if let Some(project) = path.ancestors().find(is_cursors).and_then(Path::parent) {
            template.belongs = Belongs::ToFolder(project.to_owned());
        }
        batch.add_rules_of(&path, template);
    }
    Ok(())
}

fn rules_folder(input: &Input) -> PathBuf {
    subfolder_or_itself(&input.path, ".cursor/rules")
}
