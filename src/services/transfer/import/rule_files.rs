//! Turns the rules of instruction files into records.

use std::{
    path::{Path, PathBuf},
    rc::Rc,
};

use super::record::{Belongs, RecordBatch, SourcePlace, SourceRecord, SourceRule};
use crate::{
    base::fs::resolve,
    config::settings::Settings,
    domain::{instructions::LeftOut, note::NoteType, trigger::offered_triggers},
    storage::{
        sources::{FileRules, RuleFile, read_rules},
        store::Worktree,
    },
};

/// A file that one import has read: its real path, and the folder that its rules were taken for.
pub struct ReadFile {
    real: PathBuf,
    folder: String,
}

/// Adds the records of the rule files that a format has asked for, and of those that they link to.
/// A file in `read_files` is not read again.
pub fn add_rules(batch: &mut RecordBatch, settings: &Settings, read_files: &mut Vec<ReadFile>) {
    let mut files = std::mem::take(&mut batch.rule_files);
    // A file that has two names is known by its own.
    files.sort_by_key(|(path, _)| path.is_symlink());
    for (path, template) in files {
        let file = RuleFile::at(&path, settings);
        if !is_first_reading(&file, read_files) {
            batch.skip("a file that was already read, under another name or through `@`");
            continue;
        }
        let mut waiting = vec![file];
        while let Some(file) = waiting.pop() {
            match read_rules(&file, settings) {
                Ok(found) => {
                    let linked = found.linked.iter().rev().cloned();
                    waiting.extend(linked.filter(|other| is_first_reading(other, read_files)));
                    add_file(batch, &file, found, &template);
                }
                Err(error) => batch.refuse(&SourcePlace::file(&file.path), &error),
            }
        }
    }
}

/// Notes that `file` is being read. Returns false if it has been, for its folder or one above.
fn is_first_reading(file: &RuleFile, read_files: &mut Vec<ReadFile>) -> bool {
    let real = resolve(&file.path);
    let folder = Path::new(&file.folder);
    if read_files.iter().any(|read| read.real == real && folder.starts_with(&read.folder)) {
        return false;
    }
    read_files.push(ReadFile { real, folder: file.folder.clone() });
    true
}

fn add_file(batch: &mut RecordBatch, file: &RuleFile, found: FileRules, template: &SourceRecord) {
    batch.problems.extend(found.problems.iter().cloned());
    for part in &found.left_out {
        batch.skip(match part {
            LeftOut::Comment => "a comment",
            LeftOut::Generated => "a block that a program generates",
            LeftOut::EmptyHeading => "a heading with nothing under it",
        });
    }
    let found = Rc::new(found);
    for (position, rule) in found.rules.iter().enumerate() {
        let place = SourcePlace::line(&rule.written_in, rule.rule.line);
        batch.add(place, Ok(rule_record(file, &found, position, template)));
    }
}

/// Makes a record like `template` of the rule at this `position` among those `found` in `file`.
pub fn rule_record(
    file: &RuleFile,
    found: &Rc<FileRules>,
    position: usize,
    template: &SourceRecord,
) -> SourceRecord {
    let rule = &found.rules[position];
    let mut triggers = rule.triggers.clone();
    let mut has_offered_triggers = rule.is_for_every_file;
    if triggers.is_empty() && !rule.is_pinned {
        let checkout = Worktree::new(file.checkout.clone());
        triggers = offered_triggers(&rule.rule.own_text, |path| checkout.has_path(path));
        has_offered_triggers = !triggers.is_empty();
    }
    SourceRecord {
        key: Some(rule.fingerprint.clone()),
        text: rule.text.clone(),
        title: Some(rule.stated_title.clone().unwrap_or_else(|| rule.rule.title(&file.name()))),
        note_type: if file.is_personal { Some(NoteType::Preferences) } else { template.note_type },
        belongs: if file.is_personal { Belongs::Unsaid } else { template.belongs.clone() },
        updated: found.modified,
        pinned: rule.is_pinned,
        triggers,
        rule: Some(SourceRule {
            file: file.clone(),
            found: Rc::clone(found),
            position,
            has_offered_triggers,
        }),
        ..template.clone()
    }
}
