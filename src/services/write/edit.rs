//! Changes to a note's text and keys.

use super::{Saved, change_each, triggers, validate};
use crate::{
    base::{
        clock::Moment,
        error::{Error, Result},
        text::{name_key, one_line},
        yaml::{Assignment, NewValue},
    },
    domain::{
        note::{
            self, Folder, NotePath, NoteType, Severity, Status, StoredNote, default_title,
            list_value, scope_keys, text_value,
        },
        scope::{Caller, Scope},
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
    /// Cues to take out.
    pub remove_cues: Vec<String>,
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
pub(super) fn edit_note(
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
    let (bytes, edited) = edited_file(plan.view, note, &plan.bytes(record)?, edit, body)?;
    for doubt in triggers::doubts(&store.caller, &edit.paths, &edit.commands) {
        plan.notice(doubt);
    }
    plan.set_bytes(record, bytes)?;
    let is_in_type_folder =
        path.folder() == Some(Folder::of(note.note_type)) && path.subfolder().is_none();
    if let Some(note_type) = edit.note_type
        && note_type != note.note_type
        && is_in_type_folder
    {
        plan.move_to(record, &store.vault.directory(Folder::of(note_type)))?;
    }
    plan.touch(record)?;
    Ok(status_after_edit(record, &edited))
}

/// Returns what an edit makes of the file of `note`, which has these `bytes`, and how that reads.
pub(super) fn edited_file(
    view: &View,
    note: &StoredNote,
    bytes: &[u8],
    edit: &Edit,
    body: Option<&str>,
) -> QueryResult<(Vec<u8>, StoredNote)> {
    let path = note.note_path();
    let mut keys = placement_keys(&view.store.caller, note, edit)?;
    if let Some(title) = &edit.title {
        keys.extend(typed_title_keys(title)?);
    } else if let Some(body) = body
        && note.is_title_derived
        && body.trim() != validate::parsed(&path, bytes)?.sections.concat().trim()
    {
        keys.extend(note::title_keys(&default_title(body), body));
    }
    keys.extend(label_keys(view, note, bytes, edit)?);
    let trigger_keys = triggers::edited_keys(&view.store.caller, note, bytes, edit)?;
    let changes_triggers = !trigger_keys.is_empty();
    keys.extend(trigger_keys);

    let with_body = body.map(|body| note::set_body(&path, bytes, body)).transpose()?;
    let bytes = note::set_keys(&path, with_body.as_deref().unwrap_or(bytes), &keys)?;
    let edited = validate::parsed(&path, &bytes)?.note;
    if changes_triggers {
        triggers::check_whole(&edited.triggers)?;
    }
    let is_removed = |tag: &&String| has_tag(&edit.remove_tags, tag) && !has_tag(&edit.tags, tag);
    if let Some(tag) = edited.tags.iter().find(is_removed) {
        return Err(Error::invalid(format!("`#{tag}` is written in the note's text"))
            .with_hint("take it out of the text")
            .into());
    }
    Ok((bytes, edited))
}

/// Whether `tag` is among the `tags`, however each is spelled.
fn has_tag(tags: &[String], tag: &str) -> bool {
    let plain = |tag: &str| name_key(&tag.trim().trim_start_matches('#').replace(' ', "-"));
    tags.iter().any(|other| plain(other) == plain(tag))
}

/// Returns the status to report for a note that now reads as `edited`. While its header states the
/// same status, the index's holds, which also knows whether another note supersedes it.
pub(super) fn status_after_edit(record: &Record, edited: &StoredNote) -> Status {
    if edited.status == record.own_status { record.note.status } else { edited.status }
}

/// Returns the keys for a title that counts as typed from now on.
fn typed_title_keys(title: &str) -> Result<[Assignment; 2]> {
    let Some(title) = text_value(title) else {
        return Err(Error::invalid("the title is empty").with_hint("give it some text"));
    };
    Ok([("title", Some(title)), (note::TITLE_HASH, None)])
}

/// Returns the keys for the note's tags, aliases, cues, importance, dates and citations.
fn label_keys(
    view: &View,
    note: &StoredNote,
    bytes: &[u8],
    edit: &Edit,
) -> QueryResult<Vec<Assignment>> {
    let mut keys = Vec::new();
    // An empty list is written down, so that the old note's is not inherited.
    let if_empty = note.may_inherit().then(|| NewValue::List(Vec::new()));
    if !edit.tags.is_empty() || !edit.remove_tags.is_empty() {
        let mut tags = note::written_list(bytes, "tags", "tag");
        tags.retain(|tag| !has_tag(&edit.remove_tags, tag));
        keys.push(("tags", note::extended(tags, validate::tags(&edit.tags)).or(if_empty.clone())));
    }
    if !edit.aliases.is_empty() {
        let aliases = note::written_list(bytes, "aliases", "alias");
        keys.push(("aliases", note::extended(aliases, list_value(&edit.aliases))));
    }
    if !edit.cues.is_empty() || !edit.remove_cues.is_empty() {
        let mut cues = note::written_list(bytes, "cues", "cue");
        let removed: Vec<String> = edit.remove_cues.iter().map(|cue| name_key(cue)).collect();
        cues.retain(|cue| !removed.contains(&name_key(&one_line(cue))));
        keys.push(("cues", note::extended(cues, list_value(&edit.cues)).or(if_empty)));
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
        keys.push(("cites", validate::citations(view, cites)?));
    }
    Ok(keys)
}

/// Returns the keys for a new type or scope. The two depend on each other, since a project's fact
/// is never global.
fn placement_keys(caller: &Caller, note: &StoredNote, edit: &Edit) -> Result<Vec<Assignment>> {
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
    let parsed = validate::parsed(path, edited)?;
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
    let is_unusable = parsed.note.status.is_in_doubt();
    if is_changed
        && is_unusable
        && let Some(fault) = parsed.problems.iter().find(|found| found.severity == Severity::Error)
    {
        return Err(fault.refusal(path));
    }
    Ok(parsed.note)
}
