//! Finds the files of a folder in which every file holds rules, such as `.claude/rules`.

use std::path::{Path, PathBuf};

use crate::{
    base::{error::Error, fs::resolve},
    services::transfer::import::record::{Belongs, RecordBatch, SourcePlace, SourceRecord},
    storage::sources::{RULE_FOLDERS, checkout_around, is_prose},
};

/// What Cline keeps beside its rules.
const NOT_RULES: [&str; 3] = [".clinerules/workflows", ".clinerules/hooks", ".clinerules/skills"];

/// Whether `path` is a folder of rules, or lies in one.
pub fn is_in_rule_folder(path: &Path) -> bool {
    let mut names = RULE_FOLDERS.iter().chain(&["Cline/Rules"]);
    names.any(|name| path.ancestors().any(|above| above.ends_with(name)))
}

/// Returns what the records of the rule file at `path` share: they are for the checkout around it.
pub fn template_for(path: &Path) -> SourceRecord {
    let folder = path.parent().unwrap_or(path).to_owned();
    SourceRecord { belongs: Belongs::Near(folder), ..SourceRecord::default() }
}

/// Returns `root` if it is a file, or else the rule files under it. All else is named in `batch`.
pub fn rule_files_under(root: &Path, batch: &mut RecordBatch) -> Vec<PathBuf> {
    if !root.is_dir() {
        return if root.exists() { vec![root.to_owned()] } else { Vec::new() };
    }
    let checkout = checkout_around(root);
    let mut files = Vec::new();
    let mut entries =
        walkdir::WalkDir::new(root).min_depth(1).follow_links(true).sort_by_file_name().into_iter();
    while let Some(entry) = entries.next() {
        let entry = match entry {
            Ok(entry) => entry,
            Err(cause) => {
                let error = Error::invalid(cause).with_hint("check the link or the permissions");
                batch.refuse(&SourcePlace::file(root), &error);
                continue;
            }
        };
        let path = entry.path();
        let is_folder = entry.file_type().is_dir();
        let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
        let leaves =
            |checkout: &PathBuf| entry.path_is_symlink() && !resolve(path).starts_with(checkout);
        let objection = if checkout.as_ref().is_some_and(leaves) {
            Some("it is a link that leaves the checkout")
        } else if NOT_RULES.iter().any(|name| path.ends_with(name)) {
            Some("it does not hold rules")
        } else if !is_folder && !is_prose(path) && path.extension().is_some() {
            Some("it is not Markdown")
        } else {
            None
        };
        if is_hidden || objection.is_some() {
            if let Some(why) = objection.filter(|_| !is_hidden) {
                let fix = "import it by its own path, if it holds rules";
                batch.warn(&SourcePlace::file(path), &format!("passed over: {why}"), fix);
            }
            if is_folder {
                entries.skip_current_dir();
            }
        } else if entry.file_type().is_file() {
            files.push(entry.into_path());
        }
    }
    files
}

/// Has the rules of each file at or under `root` added, for the checkout around it.
pub fn add_all_under(root: &Path, batch: &mut RecordBatch) {
    for path in rule_files_under(root, batch) {
        batch.add_rules_of(&path, template_for(&path));
    }
}
