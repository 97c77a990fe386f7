//! How the notes that follow a rule stand to their files, as the caller's checkout has them.
//!
//! Invariant: this is worked out from the files at each call, and is stored nowhere. So a switch of
//! branch shows at once, and no note is written to.

use std::{
    cell::{OnceCell, RefCell},
    collections::BTreeMap,
    path::{Path, PathBuf},
    rc::Rc,
};

use rustc_hash::{FxHashMap, FxHashSet};

use super::{QueryResult, View};
use crate::{
    domain::{
        instructions::{Wording, pair_rewordings},
        note::{Status, StoredNote},
        scope::Reach,
    },
    storage::{
        index::{Record, RuleNote},
        sources::{FileRule, FileRules, RuleFile, locate, read_rules, rules_loaded_by},
    },
};

/// A hook compares files of up to this many bytes with their notes.
const LARGEST_FOLLOWED: u64 = 1 << 20;

/// The files that one call has read, and what it has made of them.
#[derive(Default)]
pub struct SourceCache {
    files: RefCell<FxHashMap<PathBuf, Option<Rc<FileRules>>>>,
    changes: OnceCell<SourceChanges>,
}

/// All that differs between the caller's notes and their files. Notes are given by their keys.
#[derive(Default)]
pub struct SourceChanges {
    /// The active notes whose rule has a new wording.
    pub withheld: Vec<i64>,
    /// The active notes whose rule, or whose whole file, is gone.
    pub gone: Vec<i64>,
    /// The new wordings that do not wait for review yet.
    pub unproposed: Vec<Unproposed>,
    /// The candidates whose wording has left its file again.
    pub lapsed: Vec<i64>,
}

/// A new wording for which a candidate is to be made.
pub struct Unproposed {
    pub old: Record,
    pub file: RuleFile,
    pub rules: Rc<FileRules>,
    /// The position of the new wording among those rules.
    pub position: usize,
}

/// One note whose rule has a new wording.
pub struct Rewording {
    pub old: Record,
    /// The position of the new wording among the file's rules.
    pub position: usize,
    /// Whether a candidate for this note has that wording already.
    pub is_proposed: bool,
    /// The candidates that have it, but were proposed for an earlier version of the note.
    pub outdated: Vec<i64>,
}

/// How one file differs from its notes.
#[derive(Default)]
pub struct FileChanges {
    pub reworded: Vec<Rewording>,
    pub gone: Vec<i64>,
}

impl SourceChanges {
    /// Whether the queue of candidates is behind the files.
    pub fn needs_writing(&self) -> bool {
        !self.unproposed.is_empty() || !self.lapsed.is_empty()
    }
}

impl View<'_> {
    /// Compares each of the caller's own notes that follows a rule with its file.
    pub fn source_changes(&self) -> QueryResult<&SourceChanges> {
        if let Some(changes) = self.sources.changes.get() {
            return Ok(changes);
        }
        let notes = self.own_rule_notes()?;
        let mut changes = SourceChanges::default();
        for ((audience, spelling), path) in self.followed_files(&notes)? {
            let file = RuleFile::at(&path, &self.store.settings);
            let Some(rules) = self.rules_in(&file) else { continue };
            let of_audience: Vec<RuleNote> =
                notes.iter().filter(|note| note.audience == audience).cloned().collect();
            self.add_changes(&mut changes, &of_audience, spelling, &file, &rules)?;
        }
        Ok(self.sources.changes.get_or_init(|| changes))
    }

    /// Adds how one file, which notes name by this `spelling`, differs from them.
    fn add_changes(
        &self,
        changes: &mut SourceChanges,
        notes: &[RuleNote],
        spelling: &str,
        file: &RuleFile,
        rules: &Rc<FileRules>,
    ) -> QueryResult<()> {
        let current: Vec<&FileRule> = rules.rules.iter().collect();
        let FileChanges { reworded, gone } = self.compare_with_file(notes, spelling, &current)?;
        changes.gone.extend(gone);
        for Rewording { old, position, is_proposed, outdated } in reworded {
            if old.note.status == Status::Active {
                changes.withheld.push(old.key);
            }
            changes.lapsed.extend(outdated);
            if !is_proposed {
                let (file, rules) = (file.clone(), Rc::clone(rules));
                changes.unproposed.push(Unproposed { old, file, rules, position });
            }
        }
        for note in notes.iter().filter(|note| note.file == spelling && is_waiting_wording(note)) {
            if !current.iter().any(|rule| rule.fingerprint == note.rule) {
                if !note.is_edited && note.checkout == Some(file.place_hash()) {
                    changes.lapsed.push(note.key);
                }
                continue;
            }
            let replaced = self.snapshot.replaced_by(&self.snapshot.record(note.key)?.note)?;
            // The note that it was to replace has been undone or purged.
            if replaced.is_empty() && !note.is_edited && note.checkout.is_some() {
                changes.lapsed.push(note.key);
            }
            // A note of version 0.3.0 does not know its file, and only its replacement tells.
            for (old, _) in replaced {
                if old.note.status == Status::Active && is_of_unknown_file(&old.note) {
                    changes.withheld.push(old.key);
                }
            }
        }
        Ok(())
    }

    /// Finds what has become of the notes that follow the file with this `spelling`, which now has
    /// these `rules`. `notes` are all that have a rule in one audience.
    pub fn compare_with_file(
        &self,
        notes: &[RuleNote],
        spelling: &str,
        rules: &[&FileRule],
    ) -> QueryResult<FileChanges> {
        let held: FxHashSet<&str> = rules.iter().map(|rule| rule.fingerprint.as_str()).collect();
        let mut missing = Vec::new();
        let mut taken = FxHashSet::default();
        for note in notes {
            let is_first_candidate = note.status == Status::Candidate && !note.is_replacement;
            let is_current = note.status == Status::Active || is_first_candidate;
            if is_current && note.file == spelling && !note.is_edited && !held.contains(&*note.rule)
            {
                missing.push(note);
            }
            // A rule that has had a note of its own is not the new wording of another.
            let was_turned_down = note.status == Status::Deprecated
                || (note.status == Status::Rejected && !note.is_replacement);
            if is_current || was_turned_down {
                taken.insert(note.rule.as_str());
            }
        }
        let is_new = |position: &usize| taken.insert(&rules[*position].fingerprint);
        let new: Vec<usize> = (0..rules.len()).filter(is_new).collect();

        let mut changes = FileChanges::default();
        let mut paired = FxHashSet::default();
        for (old, position) in self.pair(&missing, &new, rules)? {
            paired.insert(old.key);
            let twins = notes.iter().filter(|note| note.rule == rules[position].fingerprint);
            // A wording that was rejected leaves the note as it is.
            if twins.clone().any(|note| note.status == Status::Rejected) {
                continue;
            }
            let mut rewording =
                Rewording { old, position, is_proposed: false, outdated: Vec::new() };
            for twin in twins.filter(|note| is_waiting_wording(note)) {
                let replaced = self.snapshot.replaced_by(&self.snapshot.record(twin.key)?.note)?;
                if twin.is_edited || replaced.iter().any(|(note, _)| note.key == rewording.old.key)
                {
                    rewording.is_proposed = true;
                } else {
                    rewording.outdated.push(twin.key);
                }
            }
            changes.reworded.push(rewording);
        }
        for note in missing {
            if note.status == Status::Active && !paired.contains(&note.key) {
                changes.gone.push(note.key);
            }
        }
        Ok(changes)
    }

    /// Pairs the `missing` notes with those of the `new` positions in `rules` that reword them.
    fn pair(
        &self,
        missing: &[&RuleNote],
        new: &[usize],
        rules: &[&FileRule],
    ) -> QueryResult<Vec<(Record, usize)>> {
        if missing.is_empty() || new.is_empty() {
            return Ok(Vec::new());
        }
        let mut records = Vec::new();
        let mut before = Vec::new();
        for note in missing {
            let record = self.snapshot.record(note.key)?;
            before.push(Wording::of(&self.snapshot.body(&record)?));
            records.push(record);
        }
        let after: Vec<Wording> = new.iter().map(|at| Wording::of(&rules[*at].text)).collect();
        let pairs = pair_rewordings(&before, &after).into_iter();
        Ok(pairs.map(|(old, at)| (records[old].clone(), new[at])).collect())
    }

    /// Whether the note with this key is withheld, because its rule has a new wording here. If its
    /// file still has the rule, no other file is read.
    pub fn is_withheld(&self, key: i64, note: &StoredNote) -> QueryResult<bool> {
        let Some(from) = &note.provenance else { return Ok(false) };
        if let Some(spelling) = &from.file {
            let Some(rule) = from.followed_rule() else { return Ok(false) };
            let settings = &self.store.settings;
            let path = locate(spelling, self.worktree.root(), settings);
            let found = path.and_then(|path| self.rules_in(&RuleFile::at(&path, settings)));
            if found.is_none_or(|found| found.has(rule)) {
                return Ok(false);
            }
        }
        Ok(self.source_changes()?.withheld.contains(&key))
    }

    /// Whether this active note's rule has left its file, with no new wording in its place, and
    /// nobody has been asked about that.
    pub fn is_source_gone(&self, record: &Record) -> QueryResult<bool> {
        let is_followed = record
            .note
            .provenance
            .as_ref()
            .is_some_and(|from| from.rule.is_some() && !from.is_kept);
        Ok(is_followed && self.source_changes()?.gone.contains(&record.key))
    }

    /// Returns the keys of the notes whose very rule the caller's host has loaded by itself.
    pub fn loaded_by_host(&self) -> QueryResult<Vec<i64>> {
        let store = self.store;
        if store.caller.is_person() {
            return Ok(Vec::new());
        }
        let notes = self.own_rule_notes()?;
        if notes.is_empty() {
            return Ok(Vec::new());
        }
        let files: Vec<PathBuf> = self.followed_files(&notes)?.into_values().collect();
        let loaded =
            rules_loaded_by(&store.caller, &store.settings, &files, |file| self.rules_in(file));
        Ok(keys_of(&notes, |rule| loaded.contains(rule)))
    }

    /// Returns the keys of the notes whose very rule the file at `path` holds.
    pub fn held_by_file(&self, path: &Path) -> QueryResult<Vec<i64>> {
        let found = self.rules_in(&RuleFile::at(path, &self.store.settings)).unwrap_or_default();
        let linked: Vec<Rc<FileRules>> =
            found.linked.iter().filter_map(|file| self.rules_in(file)).collect();
        let is_held = |rule: &str| found.has(rule) || linked.iter().any(|other| other.has(rule));
        Ok(keys_of(&self.own_rule_notes()?, is_held))
    }

    /// Returns the rules that a file has now, which are none if it is gone. The result is `None` if
    /// that cannot be told, and its notes then stay as they are.
    pub fn rules_in(&self, file: &RuleFile) -> Option<Rc<FileRules>> {
        let read = || {
            let length = match file.path.metadata() {
                Ok(metadata) => metadata.len(),
                Err(cause) if cause.kind() == std::io::ErrorKind::NotFound => {
                    return Some(Rc::default());
                }
                Err(_) => return None,
            };
            if length > LARGEST_FOLLOWED || !file.can_be_followed() {
                return None;
            }
            let found = read_rules(file, &self.store.settings).ok()?;
            if found.is_incomplete { None } else { Some(Rc::new(found)) }
        };
        self.sources.files.borrow_mut().entry(file.path.clone()).or_insert_with(read).clone()
    }

    fn own_rule_notes(&self) -> QueryResult<Vec<RuleNote>> {
        let caller = &self.store.caller;
        let audiences = self.snapshot.audiences(|audience| caller.sees(audience, Reach::Own))?;
        Ok(self.snapshot.rule_notes(&audiences)?)
    }

    /// Finds the file of each active or waiting note, under its audience and its spelling. A path
    /// from a checkout's root counts only in a checkout of that project.
    fn followed_files<'a>(
        &self,
        notes: &'a [RuleNote],
    ) -> QueryResult<BTreeMap<(i64, &'a str), PathBuf>> {
        let mut files = BTreeMap::new();
        if notes.is_empty() {
            return Ok(files);
        }
        let here = self.snapshot.audiences(|audience| self.store.caller.has_code_of(audience))?;
        for note in notes {
            let name = (note.audience, note.file.as_str());
            let root = if here.contains(&note.audience) { self.worktree.root() } else { None };
            if matches!(note.status, Status::Active | Status::Candidate)
                && !files.contains_key(&name)
                && let Some(path) = locate(&note.file, root, &self.store.settings)
            {
                files.insert(name, path);
            }
        }
        Ok(files)
    }
}

fn is_waiting_wording(note: &RuleNote) -> bool {
    note.status == Status::Candidate && note.is_replacement
}

fn is_of_unknown_file(note: &StoredNote) -> bool {
    note.provenance.as_ref().is_some_and(|from| from.file.is_none())
}

/// Returns the keys of the unedited active notes whose rule passes `test`.
fn keys_of(notes: &[RuleNote], test: impl Fn(&str) -> bool) -> Vec<i64> {
    let is_wanted =
        |note: &&RuleNote| note.status == Status::Active && !note.is_edited && test(&note.rule);
    notes.iter().filter(is_wanted).map(|note| note.key).collect()
}
