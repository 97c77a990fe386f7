//! How the rules of an import stand to the notes of earlier ones, and what a new wording takes over.

use rustc_hash::FxHashMap;

use super::{known::KnownNotes, legacy, pipeline::CheckedRecord, record::SourceRecord};
use crate::{
    base::yaml::NewValue,
    domain::note::{Status, rule_fingerprint},
    storage::{
        index::Record,
        sources::{FileRule, RuleFile, locate},
        store::{QueryResult, View},
    },
};

/// What one rule is to the notes in the vault.
#[derive(Clone)]
pub enum Standing {
    /// It is their new wording.
    Replaces(Vec<Record>),
    /// This note says just what it says, and is to follow it from now on.
    FollowedBy(Box<Record>),
    /// A person has dealt with it, or has it in the queue.
    Settled,
}

/// Finds the standing of each of `records` that has one, by its position.
pub fn standings(
    view: &View,
    known: &KnownNotes,
    records: &[&CheckedRecord],
) -> QueryResult<FxHashMap<usize, Standing>> {
    let mut standings = FxHashMap::default();
    let mut start = 0;
    for of_file in records.chunk_by(|a, b| a.file == b.file && a.audience.is_same(&b.audience)) {
        for (position, standing) in rewordings(view, of_file)? {
            standings.insert(start + position, standing);
        }
        start += of_file.len();
    }
    let mut new_rules = Vec::new();
    for (position, checked) in records.iter().enumerate() {
        if checked.record.rule.is_none() || standings.contains_key(&position) {
            continue;
        }
        match known.made_from(checked) {
            None => new_rules.push(position),
            Some(note) => {
                let Some(key) = note.key else { continue };
                let record = view.snapshot.record(key)?;
                if has_moved(view, &record, checked) {
                    standings.insert(position, Standing::FollowedBy(Box::new(record)));
                }
            }
        }
    }
    standings.extend(legacy::standings(view, &known.without_file, records, &new_rules));
    Ok(standings)
}

/// Finds which of one file's `records` are new wordings of the notes that follow that file.
fn rewordings(view: &View, records: &[&CheckedRecord]) -> QueryResult<Vec<(usize, Standing)>> {
    let Some(CheckedRecord { record, audience, file, .. }) = records.first() else {
        return Ok(Vec::new());
    };
    let Some(rule) = &record.rule else { return Ok(Vec::new()) };
    let notes = view.snapshot.rule_notes(&view.snapshot.audiences(|it| it.is_same(audience))?)?;
    let rules: Vec<&FileRule> = rule.found.rules.iter().collect();
    let mut found = Vec::new();
    for rewording in view.compare_with_file(&notes, file, &rules)?.reworded {
        let Some(position) = records.iter().position(|it| it.order == rewording.position) else {
            continue;
        };
        if rewording.is_proposed {
            found.push((position, Standing::Settled));
        } else {
            found.push((position, Standing::Replaces(vec![rewording.old])));
        }
    }
    Ok(found)
}

/// Whether the rule that `note` was made from is now in the file of `checked`, and in no file that
/// the note follows.
fn has_moved(view: &View, Record { note, .. }: &Record, checked: &CheckedRecord) -> bool {
    let (Some(from), Some(rule)) = (&note.provenance, &checked.record.rule) else { return false };
    if from.is_edited || !matches!(note.status, Status::Active | Status::Candidate) {
        return false;
    }
    let (Some(file), Some(fingerprint)) = (&from.file, &from.rule) else { return true };
    let settings = &view.store.settings;
    let Some(path) = locate(file, rule.file.checkout.as_deref(), settings) else { return false };
    *file != checked.file
        && view.rules_in(&RuleFile::at(&path, settings)).is_some_and(|old| !old.has(fingerprint))
}

/// Returns the record of a new wording as it replaces the `old` notes. It leaves to inheritance the
/// triggers that a person gave them, and states all others, so that none outlives the old text.
pub fn as_replacement(
    view: &View,
    record: &SourceRecord,
    old: &[Record],
) -> QueryResult<SourceRecord> {
    let mut record = record.clone();
    let mut has_own_paths = false;
    let mut has_own_others = false;
    for old in old.iter().filter(|old| !old.note.has_offered_triggers()) {
        let triggers = &old.note.triggers;
        let rule = old.note.provenance.as_ref().and_then(|from| from.rule.clone());
        let with_these_paths = rule_fingerprint(&view.snapshot.body(old)?, &triggers.paths);
        has_own_paths |= !triggers.paths.is_empty() && rule != Some(with_these_paths);
        has_own_others |= !triggers.commands.is_empty() || !triggers.guard.is_off();
    }
    if let Some(rule) = &mut record.rule
        && rule.has_offered_triggers
        && (has_own_paths || has_own_others)
    {
        rule.has_offered_triggers = false;
        record.triggers = rule.in_file().triggers.clone();
    }
    let none = || Some(NewValue::List(Vec::new()));
    let had_paths = old.iter().any(|old| !old.note.triggers.paths.is_empty());
    let had_commands = old.iter().any(|old| !old.note.triggers.commands.is_empty());
    if has_own_paths {
        record.triggers.paths.clear();
    } else if had_paths && record.triggers.paths.is_empty() {
        record.keys.push(("paths", none()));
    }
    if had_commands && !has_own_others && record.triggers.commands.is_empty() {
        record.keys.push(("commands", none()));
    }
    if let Some(Record { note, .. }) = old.first() {
        record.note_type = record.note_type.or(Some(note.note_type));
        record.created = note.created;
    }
    Ok(record)
}
