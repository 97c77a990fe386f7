//! Changes to a note's text and keys.

use super::{Saved, change_each, triggers, validate};
use crate::{
    base::{
        clock::Moment,
        error::{Error, Result},
        text::name_key,
        yaml::{Assignment, NewValue},
    },
    domain::{
        note::{
            self, Folder, NoteType, Severity, Status, default_title, list_value, scope_keys,
            text_value,
        },
        scope::Scope,
        trigger::Guard,
    },
    storage::{
        index::Record,
        store::{Plan, QueryResult, Store},
        vault::changed,
    },
};

/// What to change in a note. The default changes nothing.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Edit {
    /// A new body. A title that was the old body's first line follows it.
    pub text: Option<String>,
    /// A new title. The file keeps its name, so links to it hold.
    pub title: Option<String>,
    /// A new type. A note that lies directly in its old type's folder moves to the new one's.
    pub note_type: Option<NoteType>,
    /// A new scope.
    pub scope: Option<Scope>,
    /// The name of that scope, if not the caller's own.
    pub scope_name: Option<String>,
    /// Tags to add.
    pub tags: Vec<String>,
    /// Tags to take out of the header.
    pub remove_tags: Vec<String>,
    /// Aliases to add.
    pub aliases: Vec<String>,
    /// Cues to add.
    pub cues: Vec<String>,
    /// Globs to add.
    pub paths: Vec<String>,
    /// Globs to take out.
    pub remove_paths: Vec<String>,
    /// Commands to add.
    pub commands: Vec<String>,
    /// Commands to take out.
    pub remove_commands: Vec<String>,
    /// Errors to add.
    pub errors: Vec<String>,
    /// Errors to take out.
    pub remove_errors: Vec<String>,
    /// A new guard; [`Guard::Off`] takes it away.
    pub guard: Option<Guard>,
    /// From 0 to 1.
    pub importance: Option<f64>,
    /// A date, or `never`.
    pub expires: Option<String>,
    /// The same.
    pub review_after: Option<String>,
    /// Citations in place of those that it has, anchored in the code as it is now.
    pub cites: Option<Vec<String>>,
    /// Refuses the edit unless the note still has this [`revision`](crate::Note::revision).
    pub revision: Option<String>,
}

pub fn edit(store: &Store, names: &[&str], edit: &Edit) -> Result<Vec<Saved>> {
    store.require_consent()?;
    let body = edit.text.as_deref().map(|text| validate::body(store, text)).transpose()?;
    change_each(store, "edit", names, |plan, record| {
        let (note, path) = (&record.note, record.note.note_path());
        edit.revision.iter().try_for_each(|revision| record.check_revision(revision))?;
        let mut keys = keys(plan, record, edit)?;
        let trigger_keys = triggers::edited_keys(&store.caller, note, &plan.bytes(record)?, edit)?;
        for doubt in triggers::doubts(&store.caller, &edit.paths, &edit.commands) {
            plan.notice(doubt);
        }
        let changes_triggers = !trigger_keys.is_empty();
        keys.extend(trigger_keys);
        if let Some(body) = &body {
            if edit.title.is_none()
                && note.title == default_title(&plan.view.snapshot.body(record)?)
            {
                keys.push(("title", text_value(default_title(body))));
            }
            plan.set_bytes(record, note::set_body(&path, &plan.bytes(record)?, body)?)?;
        }
        plan.set_keys(record, &keys)?;
        let is_in_home =
            path.folder() == Some(Folder::of(note.note_type)) && path.subfolder().is_none();
        if let Some(note_type) = edit.note_type.filter(|new| is_in_home && *new != note.note_type) {
            plan.move_to(record, &store.vault.directory(Folder::of(note_type)))?;
        }
        plan.touch(record)?;
        let edited = note::parse(&path, &plan.bytes(record)?, Moment::default())
            .map_err(|problem| problem.refusal(&path))?;
        if changes_triggers {
            triggers::check_whole(&edited.note.triggers)?;
        }
        Ok(if edited.note.status == record.own_status { note.status } else { edited.note.status })
    })
}

fn keys(plan: &Plan, record: &Record, edit: &Edit) -> QueryResult<Vec<Assignment>> {
    let mut keys = placement(plan, record, edit)?;
    if let Some(title) = &edit.title {
        keys.push((
            "title",
            Some(text_value(title).ok_or_else(|| {
                Error::invalid("the title is empty").with_hint("give it some text")
            })?),
        ));
    }
    let bytes = plan.bytes(record)?;
    if !edit.tags.is_empty() || !edit.remove_tags.is_empty() {
        let plain = |tag: &str| name_key(tag.trim_start_matches('#'));
        let mut tags = note::written_list(&bytes, "tags", "tag");
        tags.retain(|tag| !edit.remove_tags.iter().any(|removed| plain(removed) == plain(tag)));
        let tags = note::extended(tags, validate::tags(&edit.tags));
        if tags.is_none() && record.note.may_inherit() {
            keys.push(("tags", Some(NewValue::List(Vec::new()))));
        } else {
            keys.push(("tags", tags));
        }
    }
    for (key, singular, added) in [("aliases", "alias", &edit.aliases), ("cues", "cue", &edit.cues)]
    {
        if !added.is_empty() {
            keys.push((
                key,
                note::extended(note::written_list(&bytes, key, singular), list_value(added)),
            ));
        }
    }
    if let Some(importance) = edit.importance {
        keys.push(("importance", validate::importance(importance)?));
    }
    for (key, day) in [("expires", &edit.expires), ("review_after", &edit.review_after)] {
        match day.as_deref().map(str::trim) {
            Some("never" | "") => keys.push((key, None)),
            Some(day) => keys.push((key, validate::day(day)?)),
            None => {}
        }
    }
    if let Some(cites) = &edit.cites {
        keys.push(("cites", validate::citations(plan.view, cites)?));
    }
    Ok(keys)
}

/// The keys for a new type or scope, which depend on each other: a project's fact is never global.
fn placement(plan: &Plan, record: &Record, edit: &Edit) -> Result<Vec<Assignment>> {
    let note = &record.note;
    let note_type = validate::note_type(edit.note_type.unwrap_or(note.note_type))?;
    let mut keys: Vec<Assignment> =
        edit.note_type.map(|_| ("type", text_value(note_type.as_str()))).into_iter().collect();
    let scope = match (edit.scope, note_type) {
        (Some(Scope::Global), NoteType::Project) => {
            return Err(Error::invalid("a note of type `project` cannot be global")
                .with_hint("add --type learning"));
        }
        (None, NoteType::Project) if note.scope == Scope::Global => Some(Scope::Project),
        (scope, _) => scope,
    };
    match scope {
        Some(scope)
            if scope != note.scope || edit.scope_name.is_some() || !note.audience().is_clear() =>
        {
            keys.extend(scope_keys(&validate::audience(
                &plan.view.store.caller,
                scope,
                edit.scope_name.as_deref(),
            )?));
        }
        // The old type may be all that kept the note to its project.
        _ if note.note_type == NoteType::Project && note_type != NoteType::Project => {
            keys.push(("scope", text_value(note.scope.as_str())))
        }
        _ => {}
    }
    Ok(keys)
}

pub fn edit_file(
    store: &Store,
    name: &str,
    editor: impl FnOnce(&[u8]) -> Result<Vec<u8>>,
) -> Result<Saved> {
    store.require_consent()?;
    let opened = store.read(|view| view.find(name))?;
    store.check_rights(&opened)?;
    let (path, original) = (opened.note.note_path(), store.file_of(&opened)?);
    let edited = note::redact_new_secrets(&path, &original, &editor(&original)?)?;
    if edited.trim_ascii().is_empty() && edited != original {
        return Err(Error::invalid(format!(
            "the editor left {path} empty; the file was not changed"
        ))
        .with_hint("`mam forget ID` retires a note"));
    }
    let parsed =
        note::parse(&path, &edited, Moment::default()).map_err(|problem| problem.refusal(&path))?;
    let was = note::parse(&path, &original, Moment::default())
        .map(|old| old.sections.concat())
        .unwrap_or_default();
    validate::not_a_copy(&was)
        .map_or(Ok(()), |()| validate::not_a_copy(&parsed.sections.concat()))?;
    let fault = parsed.problems.iter().find(|problem| problem.severity == Severity::Error);
    if let Some(fault) = fault.filter(|_| {
        edited != original && matches!(parsed.note.status, Status::Unknown | Status::Conflict)
    }) {
        return Err(fault.refusal(&path));
    }
    store.write("edit", |plan| {
        let found = plan.view.snapshot.linked(path.as_str())?;
        let same = found.iter().find(|record| {
            record.note.path == opened.note.path && record.note.revision == opened.note.revision
        });
        let record = same.ok_or_else(|| changed(&path))?;
        plan.set_bytes(record, edited.clone())?;
        Ok(Saved { id: parsed.note.id.clone(), ..Saved::of(plan, record, parsed.note.status) })
    })
}
