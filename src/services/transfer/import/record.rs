//! What every format is parsed into.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    rc::Rc,
};

use super::OpenProject;
use crate::{
    base::{
        clock::Moment,
        error::{Error, Result},
        yaml::Assignment,
    },
    domain::{
        note::{Kind, NoteType, Problem, Status},
        scope::{Audience, Scope},
        trigger::Triggers,
    },
    storage::sources::{FileRule, FileRules, RuleFile},
};

/// One memory as its source has it. Nothing in it has been checked.
#[derive(Clone, Default)]
pub struct SourceRecord {
    /// What the source calls it. Without one, its text stands for it.
    pub key: Option<String>,
    pub text: String,
    pub title: Option<String>,
    pub note_type: Option<NoteType>,
    pub kind: Option<Kind>,
    pub belongs: Belongs,
    /// The named agent that alone may see it.
    pub owner: Option<String>,
    /// `None` if it is in force at the source.
    pub status: Option<Status>,
    pub created: Option<Moment>,
    pub updated: Option<Moment>,
    pub expires: Option<Moment>,
    pub importance: Option<f64>,
    pub confidence: Option<String>,
    pub source: Option<String>,
    pub session: Option<String>,
    /// The agent or program that wrote it.
    pub author: Option<String>,
    pub pinned: bool,
    pub tags: Vec<String>,
    pub aliases: Vec<String>,
    pub cues: Vec<String>,
    pub cites: Vec<String>,
    /// Only a note that `mam` exported keeps its guard.
    pub triggers: Triggers,
    /// Whether no person has reviewed that guard.
    pub is_guard_unconfirmed: bool,
    /// The key of the record that this one replaces.
    pub supersedes: Option<String>,
    /// The key of the record that replaced this one.
    pub superseded_by: Option<String>,
    /// The name by which other records link to it, which its file keeps if it can.
    pub file_stem: Option<String>,
    /// Keys that only this format has.
    pub keys: Vec<Assignment>,
    /// Lines of front matter that mean nothing to `mam`.
    pub other_keys: String,
    /// The id and the path of a note that `mam` exported.
    pub exported_as: Option<(String, String)>,
    /// The rule that it is, if it is one of an instruction file's.
    pub rule: Option<SourceRule>,
}

/// One rule of an instruction file, which its note will follow.
#[derive(Clone)]
pub struct SourceRule {
    pub file: RuleFile,
    /// All that the file holds, and this rule's position in it.
    pub found: Rc<FileRules>,
    pub position: usize,
    /// Whether the record's triggers were only drawn from its text.
    pub has_offered_triggers: bool,
}

impl SourceRule {
    pub fn in_file(&self) -> &FileRule {
        &self.found.rules[self.position]
    }
}

impl SourceRecord {
    /// Returns the paths to which its source limits it.
    pub fn stated_paths(&self) -> &[String] {
        let is_offered = self.rule.as_ref().is_some_and(|rule| rule.has_offered_triggers);
        if is_offered { &[] } else { &self.triggers.paths }
    }
}

/// What a source says of a record's scope.
#[derive(Clone, Default)]
pub enum Belongs {
    /// The source says nothing.
    #[default]
    Unsaid,
    /// To exactly this audience.
    To(Audience),
    /// To the project in this folder, even if that is no checkout.
    ToFolder(PathBuf),
    /// To the checkout around this folder, if there is one.
    Near(PathBuf),
    /// Probably to the project in this folder.
    Guessed(PathBuf),
    /// To one of several projects.
    OneOf(OpenProject),
}

impl Belongs {
    /// Names a scope outright. The global one has no name.
    pub fn to(scope: Scope, name: Option<String>) -> Self {
        let name = if scope == Scope::Global { None } else { name };
        Self::To(Audience { name, ..Audience::of(scope) })
    }
}

/// Where a record is in its source.
#[derive(Clone)]
pub struct SourcePlace {
    pub path: PathBuf,
    /// The path as a report gives it.
    file: String,
    line: Option<usize>,
}

impl SourcePlace {
    pub fn line(file: &Path, line: usize) -> Self {
        Self { line: Some(line), ..Self::file(file) }
    }

    pub fn file(file: &Path) -> Self {
        Self { path: file.to_owned(), file: file.display().to_string(), line: None }
    }

    pub fn row(file: &Path, table: &str, number: usize) -> Self {
        Self { file: format!("{}, {table} row {number}", file.display()), ..Self::file(file) }
    }

    /// Returns `problem` with this file and line.
    pub fn mark(&self, problem: Problem) -> Problem {
        let problem = problem.in_file(&self.file);
        match self.line {
            Some(line) => problem.at_line(line),
            None => problem,
        }
    }
}

/// Everything that one source holds.
#[derive(Default)]
pub struct RecordBatch {
    pub records: Vec<(SourcePlace, SourceRecord)>,
    pub problems: Vec<Problem>,
    pub skipped: BTreeMap<&'static str, usize>,
    /// Whether routine records are wanted too.
    pub wants_everything: bool,
    /// The files that are to be read for their rules, each with the keys that its records share.
    pub rule_files: Vec<(PathBuf, SourceRecord)>,
}

impl RecordBatch {
    /// Adds a record, or reports why it could not be read.
    pub fn add(&mut self, place: SourcePlace, record: Result<SourceRecord>) {
        match record {
            Ok(record) => self.records.push((place, record)),
            Err(error) => self.refuse(&place, &error),
        }
    }

    /// Has each rule of the file at `path` added as a record like `template`.
    pub fn add_rules_of(&mut self, path: &Path, template: SourceRecord) {
        self.rule_files.push((path.to_owned(), template));
    }

    /// Reports a record that cannot be imported.
    pub fn refuse(&mut self, place: &SourcePlace, error: &Error) {
        self.problems.push(refusal(place, error));
    }

    /// Reports something doubtful that does not stop a record.
    pub fn warn(&mut self, place: &SourcePlace, message: &str, fix: &str) {
        self.problems.push(place.mark(Problem::warning(message, fix)));
    }

    /// Counts a record that is left out on purpose. `reason` follows a number.
    pub fn skip(&mut self, reason: &'static str) {
        *self.skipped.entry(reason).or_default() += 1;
    }
}

/// Turns the error of one record into a problem for the report.
pub fn refusal(place: &SourcePlace, error: &Error) -> Problem {
    place.mark(Problem::error(
        error.to_string(),
        error.hint().unwrap_or("correct it, and import again"),
    ))
}
