//! Builds a change set from notes that were looked up in the index.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{QueryResult, View, repositories::check_not_kept_guard};
use crate::{
    base::{
        clock::Moment,
        error::{Error, ErrorKind, Result},
        text::name_key,
        yaml::Assignment,
    },
    domain::note::{self, ContentHash, NotePath, NoteType, Status, id_ending, slug},
    storage::{
        index::Record,
        team::PlannedAgreement,
        vault::{Change, ChangeSet, Version, changed},
    },
};

/// The changes that one command has decided on so far. Nothing is written until it is finished.
pub struct Plan<'a> {
    pub view: &'a View<'a>,
    set: ChangeSet,
    /// The place in `set` of the last change to each file, by the path that the file has now.
    positions: FxHashMap<String, usize>,
    /// The name keys of all paths in `set`.
    paths: FxHashSet<String>,
    notices: Vec<String>,
    /// The agreements with repositories that it changes, by their files.
    pub(super) agreements: BTreeMap<NotePath, PlannedAgreement>,
}

impl<'a> Plan<'a> {
    pub(super) fn new(view: &'a View<'a>, action: &str) -> Self {
        Self {
            view,
            set: ChangeSet {
                action: action.to_owned(),
                by: view.store.caller.agent.clone().or_else(|| view.store.caller.host.clone()),
                ..ChangeSet::default()
            },
            positions: FxHashMap::default(),
            paths: FxHashSet::default(),
            notices: Vec::new(),
            agreements: BTreeMap::new(),
        }
    }

    /// Returns the change set, without the changes that alter nothing, and the notices to show.
    pub(super) fn finish(mut self) -> Result<(ChangeSet, Vec<String>)> {
        let mut set = std::mem::take(&mut self.set);
        set.changes.retain(|change| change.before != change.after);
        // An undo puts the agreement back as it does any other file.
        if set.undoes.is_none() {
            let decisions = self.agreement_changes(&set.changes)?;
            set.changes.extend(decisions.into_iter().filter(|it| it.before != it.after));
        }
        Ok((set, self.notices))
    }

    pub fn now(&self) -> Moment {
        self.view.store.clock.now()
    }

    /// Tells the user something once the change is made.
    pub fn notice(&mut self, message: impl ToString) {
        self.notices.push(message.to_string());
    }

    /// Records that this change set reverses another.
    pub fn undoes(&mut self, operation: &str) {
        self.set.undoes = Some(operation.to_owned());
    }

    /// Adds a change after those that are planned so far.
    pub fn add(&mut self, change: Change) {
        self.paths.extend(change.versions().map(|version| name_key(version.path.as_str())));
        self.set.changes.push(change);
        self.record_positions_from(self.set.changes.len() - 1);
    }

    fn record_positions_from(&mut self, first: usize) {
        for (position, change) in self.set.changes.iter().enumerate().skip(first) {
            if let Some(before) = &change.before {
                self.positions.insert(before.path.to_string(), position);
            }
        }
    }

    /// Finds the note that `name` names, and refuses unless this caller may change it.
    pub fn changeable(&self, name: &str) -> QueryResult<Record> {
        let record = self.view.find(name)?;
        self.view.store.check_rights(&record)?;
        if record.note.status == Status::Conflict {
            note::check_header(&record.note.note_path(), &self.bytes(&record)?)?;
            return Err(Error::invalid(format!(
                "{} is a conflict copy; the file was not changed",
                record.note.path
            ))
            .with_hint("move what you need into the original, then delete the copy")
            .into());
        }
        Ok(record)
    }

    /// Returns the note's bytes, with whatever this plan has done to them so far.
    pub fn bytes(&self, record: &Record) -> Result<Vec<u8>> {
        match self.planned_bytes(record) {
            Some(bytes) => Ok(bytes.to_vec()),
            None => self.view.store.file_of(record),
        }
    }

    /// Returns the bytes that this plan gives the note, if it changes it.
    pub fn planned_bytes(&self, record: &Record) -> Option<&[u8]> {
        let change = &self.set.changes[self.position(record)?];
        change.after.as_ref().map(|version| version.bytes.as_slice())
    }

    /// Plans to replace the note's file with these bytes.
    pub fn set_bytes(&mut self, record: &Record, bytes: Vec<u8>) -> Result<()> {
        check_not_kept_guard(&record.note)?;
        if let Some(version) = self.planned_version_mut(record) {
            version.bytes = bytes;
        } else {
            let before = self.view.store.file_of(record)?;
            self.add(Change::replace(record.note.note_path(), before, bytes));
        }
        Ok(())
    }

    /// Plans to set or remove keys in the note's header, leaving the rest of the file as it is.
    pub fn set_keys(&mut self, record: &Record, keys: &[Assignment]) -> Result<()> {
        let bytes = note::set_keys(&record.note.note_path(), &self.bytes(record)?, keys)?;
        self.set_bytes(record, bytes)
    }

    /// Sets `updated`, if the plan changes the note.
    pub fn touch(&mut self, record: &Record) -> Result<()> {
        let Some(at) = self.position(record) else { return Ok(()) };
        let change = &self.set.changes[at];
        if change.before == change.after {
            return Ok(());
        }
        self.set_keys(record, &[("updated", note::text_value(self.now().date_time()))])
    }

    /// Marks the note's change as one to leave undone if the change before it fails.
    pub fn follow(&mut self, record: &Record) {
        if let Some(at) = self.position(record) {
            self.set.changes[at].follows = true;
        }
    }

    /// Whether this plan has a change to the note.
    pub fn has_note(&self, record: &Record) -> bool {
        self.position(record).is_some()
    }

    /// Moves the note's change to the end, after all that are planned so far.
    pub fn put_last(&mut self, record: &Record) {
        if let Some(at) = self.position(record) {
            self.set.changes[at..].rotate_left(1);
            self.record_positions_from(at);
        }
    }

    /// Moves the note into `directory`, under its own name if that is free, so that links hold.
    pub fn move_to(&mut self, record: &Record, directory: &str) -> QueryResult<()> {
        let old = record.note.note_path();
        if old.directory() == directory {
            return Ok(());
        }
        let suffix = slug(id_ending(&record.note.id));
        let extension = &old.name()[old.stem().len()..];
        let path = self.free_path(directory, old.stem(), &suffix, extension)?;
        // The id, and a title taken from the file's name, must not change with the path.
        let mut keys = Vec::new();
        if path.stem() != old.stem() && record.note.title == old.stem() {
            keys.push(("title", note::text_value(&record.note.title)));
        }
        self.set_bytes(record, note::give_id(&old, &self.bytes(record)?)?)?;
        self.set_keys(record, &keys)?;
        self.paths.insert(name_key(path.as_str()));
        if let Some(after) = self.planned_version_mut(record) {
            after.path = path;
        }
        Ok(())
    }

    /// Returns the path that the note will have once the plan is made.
    pub fn path(&self, record: &Record) -> NotePath {
        let after = self.position(record).and_then(|at| self.set.changes[at].after.as_ref());
        after.map_or_else(|| record.note.note_path(), |version| version.path.clone())
    }

    /// Finds a path in `directory` that no file has, in any letter case. It tries `stem`, then
    /// `stem-suffix`, then that with a number.
    pub fn free_path(
        &self,
        directory: &str,
        stem: &str,
        suffix: &str,
        extension: &str,
    ) -> QueryResult<NotePath> {
        let numbered = (2..).map(|number| format!("{stem}-{suffix}-{number}"));
        for stem in [stem.to_owned(), format!("{stem}-{suffix}")].into_iter().chain(numbered) {
            let path = NotePath::join(directory, &format!("{stem}{extension}"));
            if !self.is_taken(&path, &stem)? {
                return Ok(path);
            }
        }
        Err(Error::invalid(format!("no name is free for {stem}")).into())
    }

    /// Whether a file has this path, or a note or a planned change has it in any letter case.
    fn is_taken(&self, path: &NotePath, stem: &str) -> QueryResult<bool> {
        if self.view.store.vault.absolute(path).symlink_metadata().is_ok() {
            return Ok(true);
        }
        let is_same = |other: &str| name_key(other) == name_key(path.as_str());
        if self.view.snapshot.with_stem(stem)?.iter().any(|record| is_same(&record.note.path)) {
            return Ok(true);
        }
        Ok(self.paths.contains(&name_key(path.as_str())))
    }

    /// Returns what the note's file is to become, if this plan changes it and does not remove it.
    fn planned_version_mut(&mut self, record: &Record) -> Option<&mut Version> {
        let at = self.position(record)?;
        self.set.changes[at].after.as_mut()
    }

    /// Finds the last planned change to the note's file.
    fn position(&self, record: &Record) -> Option<usize> {
        self.positions.get(&record.note.path).copied()
    }
}

impl Record {
    /// Refuses a change that was decided on another version of the note.
    pub fn check_revision(&self, revision: &str) -> Result<()> {
        if self.note.revision.is(revision) { Ok(()) } else { Err(changed(&self.note.note_path())) }
    }
}

impl super::Store {
    /// Refuses unless the caller may change this note.
    pub fn check_rights(&self, record: &Record) -> Result<()> {
        let path = &record.note.path;
        if record.note.note_type == NoteType::Reference {
            return Err(Error::new(ErrorKind::Forbidden, format!("{path} is read-only reference"))
                .with_hint("edit it in Obsidian, or propose a note of your own"));
        }
        if !self.caller.may_change(&record.note.audience()) {
            return Err(Error::new(
                ErrorKind::Forbidden,
                format!("{path} is shared, and a named agent can change only its own notes"),
            )
            .with_hint(
                "ask the person or the orchestrator, or run the command without AGENT_NAME",
            ));
        }
        Ok(())
    }

    /// Reads the note's file, and refuses unless it is still what the index read.
    pub fn file_of(&self, record: &Record) -> Result<Vec<u8>> {
        let path = record.note.note_path();
        match self.vault.read(&path)? {
            Some(bytes) if ContentHash::of(&bytes) == record.note.revision => Ok(bytes),
            None if path.as_str().contains('%') => {
                Err(Error::invalid(format!("{path} has a name that is not UTF-8"))
                    .with_hint("rename it"))
            }
            _ => Err(changed(&path)),
        }
    }
}
