//! Matches rules with the notes that version 0.3.0 made of them.
//!
//! Such a note names no file. It has one piece of the text, and the nearest heading only in its
//! title, so it may not mean what its file does.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::{known::RecordIdentity, pipeline::CheckedRecord, versions::Standing};
use crate::{
    domain::{
        instructions::{Wording, pair_rewordings, warns},
        note::{Status, default_title, visible},
    },
    storage::{
        index::Record,
        sources::{FileRule, RuleFile, SINGLE_FILES},
        store::View,
    },
};

/// The formats in which that version divided files into rules.
const FORMATS: [&str; 4] = ["markdown", "gemini", "cursor", "claude"];

/// The letters and digits of each line of a text.
type Lines = BTreeSet<String>;

struct OldNote<'a> {
    record: &'a Record,
    body: &'a str,
    origin: &'a str,
    /// The letters and digits of the heading that its title starts with.
    heading: String,
    lines: Lines,
    is_edited: bool,
    /// Whether a rule is this very note, and whether one has some of its text.
    is_taken: bool,
    is_matched: bool,
}

/// Finds the standing of those `records` whose positions are in `new_rules`. `notes` are the
/// imported notes that name no file, each with its text.
pub fn standings(
    view: &View,
    notes: &[(Record, String)],
    records: &[&CheckedRecord],
    new_rules: &[usize],
) -> FxHashMap<usize, Standing> {
    let mut standings = FxHashMap::default();
    let mut old: Vec<OldNote> = notes.iter().filter_map(OldNote::of).collect();
    if old.is_empty() {
        return standings;
    }
    for find in [same_note, overlapping_notes] {
        for &position in new_rules {
            if !standings.contains_key(&position)
                && let Some(rule) = &records[position].record.rule
                && let Some(standing) = find(&mut old, records[position], rule.in_file())
            {
                standings.insert(position, standing);
            }
        }
    }
    let unmatched: Vec<usize> =
        new_rules.iter().copied().filter(|at| !standings.contains_key(at)).collect();
    for positions in unmatched.chunk_by(|a, b| records[*a].file == records[*b].file) {
        standings.extend(rewordings(view, &mut old, records, positions));
    }
    standings
}

impl<'a> OldNote<'a> {
    fn of((record, body): &'a (Record, String)) -> Option<Self> {
        let note = &record.note;
        let origin = &note.provenance.as_ref()?.origin;
        let (format, key) = origin.split_once('/')?;
        // A whole file has its name for a key, and a piece of one a hash.
        let is_piece = key.len() == 12 && key.bytes().all(|byte| byte.is_ascii_hexdigit());
        if !FORMATS.contains(&format) || !(is_piece || format == "cursor") {
            return None;
        }
        let first_line = default_title(body);
        let start = &first_line[..first_line.floor_char_boundary(20)];
        let heading = note.title.split_once(&format!(": {start}")).filter(|_| is_piece);
        Some(Self {
            record,
            body,
            origin,
            heading: letters(heading.map_or("", |(heading, _)| heading)),
            lines: lines_of(body),
            is_edited: !RecordIdentity::new(origin.clone(), &note.audience(), body.trim_end())
                .gave(&note.id),
            is_taken: false,
            is_matched: false,
        })
    }

    fn is_open_to(&self, checked: &CheckedRecord) -> bool {
        !self.is_taken && self.record.note.audience().is_same(&checked.audience)
    }

    /// Whether it still is as it was imported, and nobody has turned it down.
    fn is_replaceable(&self) -> bool {
        !self.is_edited && matches!(self.record.note.status, Status::Active | Status::Candidate)
    }

    /// Whether it was made from this text, even if it has another one now.
    fn was_made_from(&self, text: &str) -> bool {
        let note = &self.record.note;
        RecordIdentity::new(self.origin.to_owned(), &note.audience(), text).gave(&note.id)
    }
}

/// Finds the note that was made of this very rule under this heading. It stays, unless it has lost
/// something that governs the rule.
fn same_note(old: &mut [OldNote], checked: &CheckedRecord, rule: &FileRule) -> Option<Standing> {
    let own_text = &rule.rule.own_text;
    let lines = lines_of(own_text);
    let labels: Vec<&str> =
        rule.rule.labels_below_title().map(|label| label.text.as_str()).collect();
    let heading = letters(labels.last().unwrap_or(&""));
    let note = old.iter_mut().find(|note| {
        let is_same = if note.is_edited {
            note.was_made_from(own_text)
        } else {
            note.lines == lines && note.heading == heading
        };
        is_same && note.is_open_to(checked)
    })?;
    note.is_taken = true;
    if !note.is_replaceable() {
        return Some(Standing::Settled);
    }
    if labels.len() > 1 || labels.iter().any(|label| warns(label)) || !rule.triggers.is_empty() {
        return Some(Standing::Replaces(vec![note.record.clone()]));
    }
    Some(Standing::FollowedBy(Box::new(note.record.clone())))
}

/// Finds the notes that are parts of this rule, or of which it is a part.
fn overlapping_notes(
    old: &mut [OldNote],
    checked: &CheckedRecord,
    rule: &FileRule,
) -> Option<Standing> {
    let own_lines = lines_of(&rule.rule.own_text);
    let mut all_lines = own_lines.clone();
    all_lines.extend(rule.rule.labels.iter().map(|label| letters(&label.text)));
    let mut replaced = Vec::new();
    let mut was_dealt_with = false;
    for note in old {
        let is_around = !own_lines.is_empty() && own_lines.is_subset(&note.lines);
        let is_inside = !note.lines.is_empty() && note.lines.is_subset(&all_lines);
        if (is_around || is_inside) && note.is_open_to(checked) {
            note.is_matched = true;
            if note.is_replaceable() {
                replaced.push(note.record.clone());
            } else {
                was_dealt_with |= is_around;
            }
        }
    }
    if was_dealt_with {
        return Some(Standing::Settled);
    }
    if replaced.is_empty() { None } else { Some(Standing::Replaces(replaced)) }
}

/// Pairs the rules at these `positions`, which are of one file, with the notes that they reword.
fn rewordings(
    view: &View,
    old: &mut [OldNote],
    records: &[&CheckedRecord],
    positions: &[usize],
) -> Vec<(usize, Standing)> {
    let first = records[positions[0]];
    let Some(rule) = &first.record.rule else { return Vec::new() };
    let elsewhere = lines_beside(view, &rule.file);
    let mut notes: Vec<&mut OldNote> = old.iter_mut().collect();
    notes.retain(|note| {
        !note.is_matched
            && note.is_replaceable()
            && note.is_open_to(first)
            && note.lines.is_disjoint(&elsewhere)
    });
    let before: Vec<Wording> = notes.iter().map(|note| Wording::anywhere(note.body)).collect();
    let rules = positions.iter().filter_map(|at| records[*at].record.rule.as_ref());
    let after: Vec<Wording> = rules.map(|rule| Wording::of(&rule.in_file().text)).collect();
    let mut found = Vec::new();
    for (note, rule) in pair_rewordings(&before, &after) {
        notes[note].is_taken = true;
        found.push((positions[rule], Standing::Replaces(vec![notes[note].record.clone()])));
    }
    found
}

/// Returns the lines of the other instruction files at the root of `file`'s checkout. A note that
/// has one of them probably came from there.
fn lines_beside(view: &View, file: &RuleFile) -> Lines {
    let mut lines = Lines::new();
    let Some(root) = &file.checkout else { return lines };
    for path in SINGLE_FILES.map(|name| root.join(name)) {
        if let Some(found) = view.rules_in(&RuleFile::at(&path, &view.store.settings)) {
            lines.extend(found.rules.iter().flat_map(|rule| lines_of(&rule.rule.own_text)));
        }
    }
    lines
}

fn lines_of(text: &str) -> Lines {
    visible(text).lines().map(letters).filter(|line| !line.is_empty()).collect()
}

fn letters(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).collect()
}
