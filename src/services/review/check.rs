//! Checks a repository's notes as a reviewer would, for CI and before a commit.
//!
//! Invariant: it needs no vault, no settings and no trust, and it writes nothing.

use std::path::Path;

use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::{
    base::{
        error::{Error, Result},
        text::{Relation, Source, name_key},
    },
    config::identity::Checkout,
    domain::{
        note::{Citation, Parsed, Problem, Severity, Status, StoredNote},
        trigger::{Action, Guard},
    },
    services::{compare::related_pairs, recall::cause_for},
    storage::{git::Git, store::Worktree, team::TeamFolder},
};

/// What was found in a checkout's `.mam` folder.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Checked {
    /// How many files it has.
    pub notes: usize,
    /// What is wrong with them, errors first. Paths start at the checkout's root.
    pub problems: Vec<Problem>,
    /// The notes that concern the changed files, if there was a base to compare with.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub concerned: Option<Vec<Concerned>>,
}

/// A note whose paths or citations cover changed files.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Concerned {
    /// Its id.
    pub id: String,
    /// Its title.
    pub title: String,
    /// Its file, from the checkout's root.
    pub path: String,
    /// Its text, with secrets masked.
    pub text: String,
    /// Its guard.
    #[serde(skip_serializing_if = "Guard::is_off")]
    pub guard: Guard,
    /// The changed files that it is about.
    pub files: Vec<String>,
}

impl Checked {
    /// Whether nothing is wrong or, unless `is_strict`, there are only warnings.
    pub fn passes(&self, is_strict: bool) -> bool {
        self.problems.iter().all(|problem| problem.severity == Severity::Warning && !is_strict)
    }
}

/// Checks the notes of the checkout around `directory`, and compares its files with `base`.
pub fn check(directory: &Path, base: Option<&str>) -> Result<Checked> {
    let team = TeamFolder::without_state(directory).ok_or_else(Checkout::missing)?;
    let files = team.read_all();
    let mut problems = Vec::new();
    let mut notes = Vec::new();
    for file in &files {
        let from_root = file.path.as_str().strip_prefix(&format!("{}/", team.root()));
        let path = from_root.unwrap_or(file.path.as_str());
        match file.parse(team.repository()) {
            Ok(mut parsed) => {
                path.clone_into(&mut parsed.note.path);
                problems.extend(faults_of_file(&parsed));
                if parsed.note.status != Status::Conflict {
                    let bytes = file.bytes.as_deref().unwrap_or_default();
                    problems.extend(markers_in_code(bytes).map(|it| it.in_file(path)));
                }
                notes.push(parsed);
            }
            Err(problem) => problems.push(problem.in_file(path)),
        }
    }
    problems.extend(repeated_ids(&notes));

    notes.retain(|parsed| parsed.note.status == Status::Active);
    let worktree = Worktree::new(Some(team.checkout.root.clone()));
    problems.extend(stale_citations(&notes, &worktree));
    for (note, glob) in worktree.unmatched_globs(notes.iter().map(|parsed| &parsed.note)) {
        let message = format!("the glob `{glob}` matches no file");
        problems.push(Problem::warning(message, "correct it, or take it out").in_file(&note.path));
    }
    problems.extend(contradictions(&notes));
    problems.sort_by_key(|problem| problem.severity != Severity::Error);
    let concerned = base.map(|base| concerned_notes(&team, &notes, base)).transpose()?;
    Ok(Checked { notes: files.len(), problems, concerned })
}

/// Returns what is wrong inside one file. A secret or a byte that is not text must not be committed,
/// though a vault can live with either.
fn faults_of_file(parsed: &Parsed) -> Vec<Problem> {
    let mut faults = Vec::new();
    for (place, problem) in parsed.problems.iter().enumerate() {
        let mut fault = problem.clone().in_file(&parsed.note.path);
        if parsed.secret() == Some(problem) || (place == 0 && parsed.note.has_invalid_text) {
            fault.severity = Severity::Error;
        }
        faults.push(fault);
    }
    faults
}

/// Finds conflict markers inside a code fence. A vault takes those for an example, but in a repository
/// a merge is far more likely to have left them.
fn markers_in_code(bytes: &[u8]) -> Option<Problem> {
    let text = Source::decode(bytes).text;
    let mut lines = text.lines();
    let start = lines.position(|line| line.starts_with("<<<<<<< "))?;
    if !lines.any(|line| line == "=======") || !lines.any(|line| line.starts_with(">>>>>>> ")) {
        return None;
    }
    let fix = "keep one version and delete the markers, or indent them if they are an example";
    Some(Problem::error("the note has Git conflict markers", fix).at_line(start + 1))
}

fn repeated_ids(notes: &[Parsed]) -> Vec<Problem> {
    let mut first_with: FxHashMap<String, &str> = FxHashMap::default();
    let mut problems = Vec::new();
    for Parsed { note, .. } in notes {
        let first = *first_with.entry(name_key(&note.id)).or_insert(&note.path);
        if first != note.path {
            let message = format!("the id {} is repeated: {first} has it too", note.id);
            let fix = "delete the `id` line from one of them";
            problems.push(Problem::error(message, fix).in_file(&note.path));
        }
    }
    problems
}

fn stale_citations(notes: &[Parsed], worktree: &Worktree) -> Vec<Problem> {
    let mut problems = Vec::new();
    for Parsed { note, .. } in notes {
        for citation in note.cites.iter().map(|cite| Citation::read(cite)) {
            if !worktree.has(&citation) {
                let message =
                    format!("stale: the code at {} has changed or is gone", citation.place());
                let fix = "correct the note, or say in `mam review` that it still holds";
                problems.push(Problem::warning(message, fix).in_file(&note.path));
            }
        }
    }
    problems
}

fn contradictions(notes: &[Parsed]) -> Vec<Problem> {
    let bodies: Vec<String> = notes.iter().map(|parsed| parsed.sections.concat()).collect();
    let texts: Vec<(&StoredNote, &str)> =
        notes.iter().zip(&bodies).map(|(parsed, body)| (&parsed.note, body.as_str())).collect();
    let mut problems = Vec::new();
    for pair in related_pairs(&texts) {
        if pair.relation == Relation::Contradicts {
            let message = format!("it seems to contradict {}", notes[pair.older].note.path);
            let fix = "correct or delete one, or list the other's id under `distinct_from`";
            problems.push(Problem::warning(message, fix).in_file(&notes[pair.newer].note.path));
        }
    }
    problems
}

/// Finds the notes that an agent would be given for editing the files that differ from `base`.
fn concerned_notes(team: &TeamFolder, notes: &[Parsed], base: &str) -> Result<Vec<Concerned>> {
    let git = Git::of_checkout(&team.checkout.git_dir);
    let commit = if base.starts_with('-') { None } else { git.commit_of(base) };
    let commit = commit.ok_or_else(|| {
        Error::invalid(format!("`{base}` is not a commit of this repository"))
            .with_hint("name a branch such as origin/main, and fetch it first")
    })?;
    let changed = git.files_changed_since(&commit, &team.checkout.root)?;
    let edits: Vec<Action> = changed.iter().map(|file| Action::of_edit(file)).collect();
    let mut concerned = Vec::new();
    for Parsed { note, sections, .. } in notes {
        let covered =
            changed.iter().zip(&edits).filter(|(_, edit)| cause_for(note, edit).is_some());
        let files: Vec<String> = covered.map(|(file, _)| file.clone()).collect();
        if !files.is_empty() {
            concerned.push(Concerned {
                id: note.id.to_string(),
                title: note.title.clone(),
                path: note.path.clone(),
                text: sections.concat().trim().to_owned(),
                guard: note.triggers.guard,
                files,
            });
        }
    }
    Ok(concerned)
}
