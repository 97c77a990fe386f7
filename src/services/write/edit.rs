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
            self, Folder, NotePath, NoteType, Severity, Status, StoredNote, default_title,
            list_value, scope_keys, text_value,
        },
        scope::Scope,
        trigger::Guard,
    },
    storage::{
        index::Record,
        store::{Plan, QueryResult, Store, View},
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

/// Makes the same edit to each named note, in one change set.
pub fn edit(store: &Store, names: &[&str], edit: &Edit) -> Result<Vec<Saved>> {
    store.require_consent()?;
    let body = edit.text.as_deref().map(|text| validate::body(store, text)).transpose()?;
    change_each(store, "edit", names, |plan, record| edit_note(plan, record, edit, body.as_deref()))
}

/// Plans the edit of one note, with its new `body` already checked, and returns the note's status.
fn edit_note(
    plan: &mut Plan,
    record: &Record,
    edit: &Edit,
    body: Option<&str>,
) -> QueryResult<Status> {
    let store = plan.view.store;
    let (note, path) = (&record.note, record.note.note_path());
    if let Some(revision) = &edit.revision {
        record.check_revision(revision)?;
    }
    let mut keys = placement_keys(plan, record, edit)?;
    keys.extend(edited_title_keys(plan.view, record, edit, body)?);
    keys.extend(label_keys(plan, record, edit)?);
    let trigger_keys = triggers::edited_keys(&store.caller, note, &plan.bytes(record)?, edit)?;
    for doubt in triggers::doubts(&store.caller, &edit.paths, &edit.commands) {
        plan.notice(doubt);
    }
    let changes_triggers = !trigger_keys.is_empty();
    keys.extend(trigger_keys);

    if let Some(body) = body {
        plan.set_bytes(record, note::set_body(&path, &plan.bytes(record)?, body)?)?;
    }
    plan.set_keys(record, &keys)?;
    let is_in_type_folder =
        path.folder() == Some(Folder::of(note.note_type)) && path.subfolder().is_none();
    if let Some(note_type) = edit.note_type
        && note_type != note.note_type
        && is_in_type_folder
    {
        plan.move_to(record, &store.vault.directory(Folder::of(note_type)))?;
    }
    plan.touch(record)?;

    let edited = note::parse(&path, &plan.bytes(record)?, Moment::default())
        .map_err(|problem| problem.refusal(&path))?;
    if changes_triggers {
        triggers::check_whole(&edited.note.triggers)?;
    }
    Ok(status_after_edit(record, &edited.note))
}

/// Returns the status to report for a note that now reads as `edited`. While its header states the
/// same status, the index's holds, which also knows whether another note supersedes it.
pub(super) fn status_after_edit(record: &Record, edited: &StoredNote) -> Status {
    if edited.status == record.own_status { record.note.status } else { edited.status }
}

/// Returns the keys for the note's title. One that the edit gives counts as typed from now on, a
/// derived one follows the new `body`, and a typed one stays.
fn edited_title_keys(
    view: &View,
    record: &Record,
    edit: &Edit,
    body: Option<&str>,
) -> QueryResult<Vec<Assignment>> {
    if let Some(title) = &edit.title {
        let Some(title) = text_value(title) else {
            return Err(Error::invalid("the title is empty").with_hint("give it some text").into());
        };
        return Ok(vec![("title", Some(title)), (note::TITLE_HASH, None)]);
    }
    if let Some(body) = body
        && record.note.is_title_derived
        && body.trim() != view.snapshot.body(record)?.trim()
    {
        return Ok(note::title_keys(&default_title(body), body).into());
    }
    Ok(Vec::new())
}

/// Returns the keys for the note's tags, aliases, cues, importance, dates and citations.
fn label_keys(plan: &Plan, record: &Record, edit: &Edit) -> QueryResult<Vec<Assignment>> {
    let mut keys = Vec::new();
    let bytes = plan.bytes(record)?;
    if !edit.tags.is_empty() || !edit.remove_tags.is_empty() {
        let plain = |tag: &str| name_key(tag.trim_start_matches('#'));
        let mut tags = note::written_list(&bytes, "tags", "tag");
        tags.retain(|tag| !edit.remove_tags.iter().any(|removed| plain(removed) == plain(tag)));
        let tags = note::extended(tags, validate::tags(&edit.tags));
        if tags.is_none() && record.note.may_inherit() {
            // An empty list is written down, so that the old note's tags are not inherited.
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

/// Returns the keys for a new type or scope. The two depend on each other, since a project's fact
/// is never global.
fn placement_keys(plan: &Plan, record: &Record, edit: &Edit) -> Result<Vec<Assignment>> {
    let note = &record.note;
    let note_type = validate::note_type(edit.note_type.unwrap_or(note.note_type))?;
    if note.repository.is_some() {
        if edit.scope.is_some_and(|scope| scope != Scope::Project) || edit.scope_name.is_some() {
            return Err(Error::invalid("a repository's note is always in that project's scope")
                .with_hint("save a note of your own in the other scope"));
        }
        return Ok(Vec::from_iter(edit.note_type.map(|it| ("type", text_value(it.as_str())))));
    }
    let mut keys = Vec::new();
    if edit.note_type.is_some() {
        keys.push(("type", text_value(note_type.as_str())));
    }
    let scope = match (edit.scope, note_type) {
        (Some(Scope::Global), NoteType::Project) => {
            return Err(Error::invalid("a note of type `project` cannot be global")
                .with_hint("change its type to `learning` too")
                .with_command_line_hint("add --type learning"));
        }
        (None, NoteType::Project) if note.scope == Scope::Global => Some(Scope::Project),
        (scope, _) => scope,
    };
    if let Some(scope) = scope
        && (scope != note.scope || edit.scope_name.is_some() || !note.audience().is_clear())
    {
        let caller = &plan.view.store.caller;
        keys.extend(scope_keys(&validate::audience(caller, scope, edit.scope_name.as_deref())?));
    } else if note.note_type == NoteType::Project && note_type != NoteType::Project {
        // The old type may be all that kept the note to its project.
        keys.push(("scope", text_value(note.scope.as_str())));
    }
    Ok(keys)
}

/// Replaces a note's file with what `editor` makes of its bytes. The vault is not locked while the
/// editor runs, so the result is refused if the note has changed meanwhile.
pub fn edit_file(
    store: &Store,
    name: &str,
    editor: impl FnOnce(&[u8]) -> Result<Vec<u8>>,
) -> Result<Saved> {
    store.require_consent()?;
    let opened = store.read(|view| view.find(name))?;
    store.check_rights(&opened)?;
    let path = opened.note.note_path();
    if opened.note.has_invalid_text {
        return Err(note::invalid_text_refusal(&path));
    }
    let original = store.file_of(&opened)?;
    let edited = note::redact_new_secrets(&path, &original, &editor(&original)?)?;
    let note = check_edited_file(&path, &original, &edited)?;
    store.write("edit", |plan| {
        let found = plan.view.snapshot.linked(path.as_str())?;
        let unchanged = found.iter().find(|record| {
            record.note.path == opened.note.path && record.note.revision == opened.note.revision
        });
        let record = unchanged.ok_or_else(|| changed(&path))?;
        plan.set_bytes(record, edited.clone())?;
        Ok(Saved { id: note.id.to_string(), ..Saved::of(plan, record, note.status) })
    })
}

/// Reads the note that an editor has left. It is refused if the edit has emptied it, made it a
/// copy of a conversation, or left it in a state in which it would not be recalled.
fn check_edited_file(path: &NotePath, original: &[u8], edited: &[u8]) -> Result<StoredNote> {
    let is_changed = edited != original;
    if is_changed && edited.trim_ascii().is_empty() {
        return Err(Error::invalid(format!(
            "the editor left {path} empty; the file was not changed"
        ))
        .with_hint("`mam forget ID` retires a note"));
    }
    let parsed =
        note::parse(path, edited, Moment::default()).map_err(|problem| problem.refusal(path))?;
    if parsed.note.has_invalid_text {
        return Err(Error::invalid(format!(
            "the editor did not save {path} as UTF-8; the file was not changed"
        ))
        .with_hint("set the editor to save as UTF-8"));
    }
    let old_body = note::parse(path, original, Moment::default())
        .map(|old| old.sections.concat())
        .unwrap_or_default();
    // A note that was such a copy already can still be edited.
    if validate::not_a_copy(&old_body).is_ok() {
        validate::not_a_copy(&parsed.sections.concat())?;
    }
    let is_unusable = matches!(parsed.note.status, Status::Unknown | Status::Conflict);
    if is_changed
        && is_unusable
        && let Some(fault) = parsed.problems.iter().find(|found| found.severity == Severity::Error)
    {
        return Err(fault.refusal(path));
    }
    Ok(parsed.note)
}
