//! Finds what is wrong, and says how to put it right. It changes nothing.

use crate::{
    base::{
        fs::resolve,
        text::{counted, name_key},
    },
    domain::{
        note::{Problem, Severity},
        scope::{Audience, Reach, Scope},
    },
    semantic::vectors,
    services::write::{Receipt, strays},
    storage::{
        index::Record,
        store::{QueryResult, Store, View},
    },
};

pub fn diagnose(store: &Store) -> Vec<Problem> {
    let mut problems = store.settings.warnings.clone();
    let in_notes = store.read(|view| {
        Ok([in_files(view)?, name_clashes(view)?, stray_projects(view)?, vectors::problems(view)?]
            .concat())
    });
    problems.extend(in_notes.unwrap_or_else(|error| vec![Problem::from(&error)]));
    problems.extend(in_places(store));
    problems.extend(store.vault.unfinished_changes());
    for path in store.vault.receipts() {
        problems.extend(
            Receipt::read(&store.vault, &path)
                .err()
                .map(|error| Problem::from(&error).in_file(&path)),
        );
    }
    problems.sort_by_key(|problem| problem.severity != Severity::Error);
    problems
}

fn in_files(view: &View) -> QueryResult<Vec<Problem>> {
    let (mut shown, mut withheld) = (Vec::new(), false);
    for (problem, audience) in view.snapshot.problems()? {
        // A file that could not be read might belong to any scope.
        let audience = audience.unwrap_or(Audience::of(Scope::Unknown));
        if view.store.caller.sees(&audience, Reach::Widest) {
            shown.push(problem);
        } else {
            withheld |= !audience.is_clear();
        }
    }
    let rest = Problem::warning(
        "some files have no clear scope, so they are not named here",
        "run `mam doctor` yourself, in a terminal and with no scope named",
    );
    Ok(shown.into_iter().chain(withheld.then_some(rest)).collect())
}

/// Two names that differ only in letter case or Unicode form are one file on macOS and Windows.
fn name_clashes(view: &View) -> QueryResult<Vec<Problem>> {
    let mut records = view.snapshot.with_shared_stems()?;
    records.retain(|record| view.sees(record));
    let key = |record: &Record| name_key(&record.note.path);
    records.sort_by_cached_key(key);
    let clashes = records.windows(2).filter(|pair| key(&pair[0]) == key(&pair[1]));
    let report = |pair: &[Record]| {
        let message =
            format!("on macOS and Windows this name is the same as {}", pair[0].note.path);
        Problem::warning(message, "rename one of them before the vault is synced")
            .in_file(&pair[1].note.path)
    };
    Ok(clashes.map(report).collect())
}

fn stray_projects(view: &View) -> QueryResult<Vec<Problem>> {
    let report = |stray: crate::services::write::ProjectCount| {
        let other = stray.repo.first().unwrap_or(&stray.name);
        let message = format!(
            "{} of {} under {other} may belong to this checkout, which does not see them",
            counted(stray.notes, "note"),
            stray.name
        );
        let (project, quoted) =
            (&view.store.caller.project, shlex::try_quote(other).unwrap_or_default());
        match project.repo {
            Some(_) => Problem::warning(
                message,
                format!("if it is the same project, run `mam project link {quoted}`"),
            ),
            None if project.is_given => Problem::warning(
                message,
                format!(
                    "if it is the same project, run `mam project rename {quoted} {}`",
                    project.name.as_deref().unwrap_or_default()
                ),
            ),
            None => Problem::warning(
                message,
                "if it is the same project, give this checkout its `origin` remote",
            ),
        }
    };
    Ok(strays(view)?.into_iter().map(report).collect())
}

fn in_places(store: &Store) -> Vec<Problem> {
    let missing = store.vault.include.iter().filter(|folder| !folder.is_dir());
    let mut problems: Vec<Problem> = missing
        .map(|folder| {
            Problem::warning(
                "this `include` folder does not exist",
                "correct the setting; a relative path starts at the vault",
            )
            .in_file(folder.display())
        })
        .collect();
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
