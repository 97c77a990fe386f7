//! Projects as a whole: listing them, joining two origins, and renaming.

use serde::Serialize;

use super::Saved;
use crate::{
    base::{
        error::{Error, ErrorKind, Result},
        text::name_key,
        yaml::Assignment,
    },
    domain::{
        note::{Status, list_value, text_value},
        scope::{Audience, Caller, Reach, Scope, normalize_origin},
    },
    storage::{
        index::{Record, Selection},
        store::{Plan, QueryResult, Store, View},
    },
};

/// A project and the size of its memory.
#[derive(Clone, Debug, Serialize, schemars::JsonSchema)]
#[non_exhaustive]
pub struct ProjectCount {
    /// The name that its notes give it.
    pub name: String,
    /// Its origins; none if it is known by name alone.
    pub repo: Vec<String>,
    /// How many notes it has, of any status.
    pub notes: usize,
    /// Whether the caller is in it.
    pub current: bool,
}

pub fn projects(store: &Store) -> Result<Vec<ProjectCount>> {
    store.read(|view| counts(view, |_| true))
}

/// The projects that look like the caller's but are not: a fork's source, a renamed repository,
/// or the same one under an SSH alias.
pub fn strays(view: &View) -> QueryResult<Vec<ProjectCount>> {
    counts(view, |audience| is_stray(&view.store.caller, audience))
}

fn is_stray(caller: &Caller, audience: &Audience) -> bool {
    let last_name = |origin: &str| name_key(origin.rsplit('/').next().unwrap_or_default());
    let project = &caller.project;
    let our_names: Vec<String> = project
        .name
        .iter()
        .map(|name| name_key(name))
        .chain(project.repo.as_deref().map(last_name))
        .collect();
    let mut their_names = audience
        .name
        .iter()
        .map(|name| name_key(name))
        .chain(audience.repos.iter().map(|origin| last_name(origin)));
    !caller.sees(audience, Reach::Own)
        && (their_names.any(|name| our_names.contains(&name))
            || audience.repos.iter().any(|origin| project.remotes.contains(origin)))
}

fn selection(view: &View, wanted: impl Fn(&Audience) -> bool) -> QueryResult<Selection> {
    let mut selection = view.selection(Reach::Widest)?;
    let keys = view.snapshot.audiences(|audience| {
        audience.scope == Scope::Project && audience.is_clear() && wanted(audience)
    })?;
    selection.audiences.retain(|key| keys.contains(key));
    Ok(selection)
}

fn counts(view: &View, wanted: impl Fn(&Audience) -> bool) -> QueryResult<Vec<ProjectCount>> {
    let mut projects: Vec<ProjectCount> = Vec::new();
    for (audience, notes) in view.snapshot.count_by_audience(&selection(view, wanted)?)? {
        let current = view.store.caller.sees(&audience, Reach::Own);
        let (name, mut repo) = (audience.name.unwrap_or_default(), audience.repos);
        repo.sort();
        match projects.iter_mut().find(|known| known.name == name && known.repo == repo) {
            Some(known) => known.notes += notes,
            None => projects.push(ProjectCount { name, repo, notes, current }),
        }
    }
    Ok(projects)
}

/// Every note of the wanted projects that this caller may change.
fn notes(plan: &Plan, wanted: impl Fn(&Audience) -> bool) -> QueryResult<Vec<Record>> {
    let selection = selection(plan.view, |audience| {
        wanted(audience) && plan.view.store.caller.may_change(audience)
    })?;
    let mut records = plan.view.snapshot.newest(&selection, usize::MAX)?;
    records.retain(|record| record.note.status != Status::Conflict);
    Ok(records)
}

fn is_called(audience: &Audience, project: &str) -> bool {
    audience.name.as_deref().map(name_key) == Some(name_key(project))
        || audience.repos.contains(&normalize_origin(project))
}

/// Refuses a name that stands for two projects, which must not be treated as one by accident.
pub fn check_one_project(records: &[Record], project: &str) -> Result<()> {
    if records.is_empty() {
        return Err(Error::new(
            ErrorKind::NotFound,
            format!("no other project is called {project}"),
        )
        .with_hint("`mam project list` shows the names and origins"));
    }
    let with_origins: Vec<&Vec<String>> =
        records.iter().map(|record| &record.note.repo).filter(|repo| !repo.is_empty()).collect();
    let is_shared = |origin: &String| with_origins.iter().all(|repo| repo.contains(origin));
    match with_origins.first() {
        Some(first) if !first.iter().any(is_shared) => Err(Error::new(
            ErrorKind::Ambiguous,
            format!("{project} could be any of several repositories"),
        )
        .with_hint("give the origin instead; `mam project list` shows them")),
        _ => Ok(()),
    }
}

/// Gives the notes of both projects the origins of both.
pub fn link_project(store: &Store, other: Option<&str>) -> Result<Vec<Saved>> {
    store.require_consent()?;
    let caller = &store.caller;
    let Some(origin) = &caller.project.repo else {
        return Err(Error::invalid("this folder is not a Git checkout with an `origin` remote")
            .with_hint(
                "add one with `git remote add origin URL`; for a project known only by name, use \
                 `mam project rename OLD NEW`",
            ));
    };
    store.write("project link", |plan| {
        let theirs = notes(plan, |audience| match other {
            Some(project) => is_called(audience, project) && !audience.repos.contains(origin),
            None => is_stray(caller, audience),
        })?;
        match other {
            None if theirs.is_empty() => return Ok(Vec::new()),
            _ => check_one_project(&theirs, other.unwrap_or("the project to link"))?,
        }
        let their_origins: Vec<String> =
            theirs.iter().flat_map(|record| record.note.repo.clone()).collect();
        let ours = notes(plan, |audience| audience.repos.contains(origin))?;
        let to_theirs = theirs.into_iter().map(|record| (std::slice::from_ref(origin), record));
        let to_ours = ours.into_iter().map(|record| (their_origins.as_slice(), record));
        let changes = to_theirs.chain(to_ours).filter(|(added, record)| {
            !added.iter().all(|origin| record.note.repo.contains(origin))
        });
        apply(
            plan,
            changes.map(|(added, record)| {
                (("repo", list_value(record.note.repo.iter().chain(added))), record)
            }),
        )
    })
}

pub fn rename_project(store: &Store, project: &str, new_name: &str) -> Result<Vec<Saved>> {
    store.require_consent()?;
    let name = text_value(new_name).ok_or_else(|| {
        Error::invalid("the new name is empty").with_hint("use the name of the project's folder")
    })?;
    store.write("project rename", |plan| {
        let records = notes(plan, |audience| is_called(audience, project))?;
        check_one_project(&records, project)?;
        apply(plan, records.into_iter().map(|record| (("project", Some(name.clone())), record)))
    })
}

/// Sets a key in each note. One whose header cannot be changed is named, and the rest go on.
fn apply(
    plan: &mut Plan,
    changes: impl Iterator<Item = (Assignment, Record)>,
) -> QueryResult<Vec<Saved>> {
    let mut saved = Vec::new();
    for (key, record) in changes {
        match plan.set_keys(&record, &[key]) {
            Ok(()) => saved.push(Saved::of(plan, &record, record.note.status)),
            Err(refusal) if refusal.kind() == ErrorKind::Invalid => plan.notice(refusal),
            Err(failure) => return Err(failure.into()),
        }
    }
    Ok(saved)
}
