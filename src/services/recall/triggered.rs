//! Finds the notes that an action brings, and the guards that stop it.
//!
//! The index may be as old as the last prompt, so a hook takes from it only which files to read.
//! [`read_again`] then decides from the note's file.

use std::collections::BTreeMap;

use super::{is_in_force, lesson::lesson_for};
use crate::{
    base::clock::Moment,
    domain::{
        note::{self, NoteId, NotePath, NoteType, Parsed, StoredNote},
        scope::Reach,
        trigger::{Action, Cause, PathGlob},
    },
    storage::{
        index::Selection,
        store::{QueryResult, View},
    },
};

/// The most notes that one action is matched to. A hook may read the file of each.
const MOST_MATCHES: usize = 200;

/// A note that the index matches to an action.
pub struct Matched {
    pub key: i64,
    id: String,
    pub path: String,
    pub cause: Cause,
    importance: f64,
}

/// The notes that `action` brings, the most specific first. `select` says which notes may be
/// given, and is not asked if nothing matches.
pub fn matched_notes(
    view: &View,
    action: &Action,
    select: impl Fn(&View) -> QueryResult<Selection>,
) -> QueryResult<Vec<Matched>> {
    let audiences = own_audiences(view)?;
    let mut causes = BTreeMap::new();
    for (key, triggers) in view.snapshot.triggers(&audiences, action, false)? {
        if let Some(cause) = triggers.cause(action) {
            causes.insert(key, cause);
        }
    }
    for path in citable_paths(action) {
        let cause = Cause::Path(PathGlob::specificity_of_literal(path));
        for key in view.snapshot.citing(&audiences, path)? {
            let known = causes.entry(key).or_insert(cause);
            *known = cause.max(*known);
        }
    }
    if let Some(output) = &action.output
        && !causes.values().any(|cause| cause.answers_failure())
        && let Some(key) = lesson_for(view, output)?
    {
        causes.insert(key, Cause::Lesson);
    }
    in_order(view, causes, select)
}

/// The notes whose guards cover `action`, the most specific first.
pub fn matched_guards(view: &View, action: &Action) -> QueryResult<Vec<Matched>> {
    let mut causes = BTreeMap::new();
    for (key, triggers) in view.snapshot.triggers(&own_audiences(view)?, action, true)? {
        if triggers.stops(action) {
            causes.extend(triggers.cause(action).map(|cause| (key, cause)));
        }
    }
    in_order(view, causes, super::confirmed)
}

/// The matched note as its file is now, if it is still memory for this caller.
pub fn read_again(view: &View, matched: &Matched) -> Option<Parsed> {
    let path = NotePath::new(&matched.path);
    let parsed = if path.in_team_folder().is_some() {
        let mut parsed = view.read_trusted(&path)?;
        // The index knows whether it has had to take another id.
        parsed.note.id = NoteId::new(&matched.id);
        parsed
    } else {
        read_from_vault(view, &path)?
    };
    let note = &parsed.note;
    if !is_in_force(view, note) || note.note_type == NoteType::Session {
        return None;
    }
    Some(parsed)
}

fn read_from_vault(view: &View, path: &NotePath) -> Option<Parsed> {
    // As in a walk of the vault, a link is not followed.
    let file = view.store.vault.absolute(path).symlink_metadata().ok()?;
    if !file.is_file() {
        return None;
    }
    let bytes = view.store.vault.read(path).ok()??;
    let modified = Moment::of(file.modified().ok()?);
    view.store.index.depth.parse(&bytes, |bytes| note::parse(path, bytes, modified)).ok()
}

/// Why `action` brings this note by its triggers or citations, if it does.
pub fn cause_for(note: &StoredNote, action: &Action) -> Option<Cause> {
    let cited = note.cited_paths();
    let by_citation = citable_paths(action)
        .into_iter()
        .filter(|path| cited.iter().any(|cite| cite == path))
        .map(|path| Cause::Path(PathGlob::specificity_of_literal(path)))
        .max();
    note.triggers.cause(action).max(by_citation)
}

fn own_audiences(view: &View) -> QueryResult<Vec<i64>> {
    Ok(view.snapshot.audiences(|audience| view.store.caller.sees(audience, Reach::Own))?)
}

/// The action's files and the folders that hold them, any of which a note may cite.
fn citable_paths(action: &Action) -> Vec<&str> {
    let mut paths = Vec::new();
    for file in &action.files {
        paths.push(file.path.as_str());
        paths.extend(file.path.match_indices('/').map(|(end, _)| &file.path[..end]));
    }
    paths.sort_unstable();
    paths.dedup();
    paths
}

fn in_order(
    view: &View,
    causes: BTreeMap<i64, Cause>,
    select: impl Fn(&View) -> QueryResult<Selection>,
) -> QueryResult<Vec<Matched>> {
    if causes.is_empty() {
        return Ok(Vec::new());
    }
    let selection = select(view)?;
    let mut matched = Vec::new();
    for (key, cause) in causes {
        if let Some(note) = view.snapshot.locate(&selection, key)? {
            matched.push(Matched {
                key,
                id: note.id,
                path: note.path,
                cause,
                importance: note.importance,
            });
        }
    }
    matched.sort_by(|a, b| {
        b.cause.cmp(&a.cause).then(b.importance.total_cmp(&a.importance)).then(a.path.cmp(&b.path))
    });
    matched.truncate(MOST_MATCHES);
    Ok(matched)
}
