//! Finds what is wrong, and says how to put it right. It changes nothing.

use crate::{
    base::{
        fs::resolve,
        text::{counted, name_key},
    },
    domain::{
        note::{NotePath, Problem, Severity},
        scope::{Audience, Reach, Scope},
    },
    semantic::vectors,
    services::write::{Receipt, strays},
    storage::{
        index::Record,
        store::{QueryResult, Store, View},
    },
};

/// Returns every problem of the settings, the notes, the index and the receipts, errors first.
pub fn diagnose(store: &Store) -> Vec<Problem> {
    let mut problems = store.settings.warnings.clone();
    let in_notes = store.read(|view| {
        Ok([
            file_problems(view)?,
            name_clashes(view)?,
            stray_projects(view)?,
            repository_problems(view)?,
            vectors::problems(view)?,
        ]
        .concat())
    });
    problems.extend(in_notes.unwrap_or_else(|error| vec![Problem::from(&error)]));
    problems.extend(path_problems(store));
    problems.extend(vectors::provider_problem(store));
    if let Some((team, count)) = store.untrusted_folder() {
        let message =
            format!("agents are not given its {}, as it is not trusted", counted(count, "note"));
        problems.push(Problem::warning(message, "run `mam project trust`").in_file(team.label()));
    }
    problems.extend(store.vault.unfinished_changes());
    for path in store.vault.receipts() {
        if let Err(error) = Receipt::read(&store.vault, &path) {
            problems.push(Problem::from(&error).in_file(&path));
        }
    }
    problems.sort_by_key(|problem| problem.severity != Severity::Error);
    problems
}

/// Returns the problems that the index has recorded for the files that the caller may see.
fn file_problems(view: &View) -> QueryResult<Vec<Problem>> {
    let mut shown = Vec::new();
    let mut withheld = false;
    for (problem, audience) in view.snapshot.problems()? {
        // A file that could not be read might belong to any scope.
        let of_repository =
            problem.path.as_ref().and_then(|it| view.audience_of_file(&NotePath::new(it)));
        let audience = audience.or(of_repository.cloned()).unwrap_or(Audience::of(Scope::Unknown));
        if view.store.caller.sees(&audience, Reach::Widest) {
            shown.push(problem);
        } else {
            withheld |= !audience.is_clear();
        }
    }
    if withheld {
        shown.push(Problem::warning(
            "some files have no clear scope, so they are not named here",
            "run `mam doctor` yourself, in a terminal and with no scope named",
        ));
    }
    Ok(shown)
}

/// Reports paths that differ only in letter case or Unicode form, as they are one file on macOS and
/// Windows.
fn name_clashes(view: &View) -> QueryResult<Vec<Problem>> {
    let mut records = view.snapshot.with_shared_stems()?;
    records.retain(|record| view.sees(record));
    let key = |record: &Record| name_key(&record.note.path);
    records.sort_by_cached_key(key);
    let mut problems = Vec::new();
    for pair in records.windows(2) {
        if key(&pair[0]) == key(&pair[1]) {
            let message =
                format!("on macOS and Windows this name is the same as {}", pair[0].note.path);
            let problem =
                Problem::warning(message, "rename one of them before the vault is synced");
            problems.push(problem.in_file(&pair[1].note.path));
        }
    }
    Ok(problems)
}

/// Reports notes that seem to be this checkout's, but are filed under another name or origin.
fn stray_projects(view: &View) -> QueryResult<Vec<Problem>> {
    let project = &view.store.caller.project;
    let mut problems = Vec::new();
    for stray in strays(view)? {
        let other = stray.repo.first().unwrap_or(&stray.name);
        let message = format!(
            "{} of {} under {other} may belong to this checkout, which does not see them",
            counted(stray.notes, "note"),
            stray.name
        );
        let quoted = shlex::try_quote(other).unwrap_or_default();
        let remedy = if project.repo.is_some() {
            format!("run `mam project link {quoted}`")
        } else if project.is_given {
            let name = project.name.as_deref().unwrap_or_default();
            format!("run `mam project rename {quoted} {name}`")
        } else {
            "give this checkout its `origin` remote".to_owned()
        };
        problems.push(Problem::warning(message, format!("if it is the same project, {remedy}")));
    }
    Ok(problems)
}

/// Reports why a repository's notes stay candidates, and the guards that hold although the checkout
/// has changed or deleted their files.
fn repository_problems(view: &View) -> QueryResult<Vec<Problem>> {
    let mut problems = Vec::new();
    if view.teams.is_empty() {
        return Ok(problems);
    }
    let records = view.snapshot.in_repositories()?;
    for team in view.teams {
        let waits = |it: &Record| it.note.is_untrusted() && team.holds(&it.note.note_path());
        if records.iter().any(|record| view.sees(record) && waits(record)) {
            problems.extend(team.default_branch_problem().map(|it| it.in_file(team.label())));
        }
    }
    for Record { note, .. } in records.iter().filter(|it| view.sees(it)) {
        if note.is_kept_guard() {
            let message = format!(
                "the guard {} still holds, though its file was changed or deleted",
                note.id
            );
            let fix = "put the file back, or accept the change with `mam project trust`";
            problems
                .push(Problem::warning(message, fix).in_file(note.checkout().unwrap_or_default()));
        }
    }
    Ok(problems)
}

/// Reports `include` folders that are missing, and an index that is read-only or inside the vault.
fn path_problems(store: &Store) -> Vec<Problem> {
    let mut problems = Vec::new();
    for folder in &store.vault.include {
        if !folder.is_dir() {
            let problem = Problem::warning(
                "this `include` folder does not exist",
                "correct the setting; a relative path starts at the vault",
            );
            problems.push(problem.in_file(folder.display()));
        }
    }
    let index = &store.index.path;
    if store.vault.root.is_dir() && !store.index.is_writable() {
        problems.push(
            Problem::warning(
                "the index is read-only, so each call reads every changed note again",
                "make its folder writable, or run `mam rebuild-index` outside the sandbox",
            )
            .in_file(index.display()),
        );
    }
    if resolve(index).starts_with(resolve(&store.vault.root)) {
        problems.push(
            Problem::warning(
                "the index is inside the vault, where sync tools will copy and damage it",
                "set `state_dir` and `index_path` to a place outside it",
            )
            .in_file(index.display()),
        );
    }
    problems
}
