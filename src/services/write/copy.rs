//! Saves what was typed into a note as a note of its own, when the note itself has changed or gone.

use super::{Edit, Saved, candidate_keys, edit::edited_file, new_id, new_note::new_path, validate};
use crate::{
    base::{
        error::{Error, Result},
        text::random_hex,
        yaml::Assignment,
    },
    domain::{
        note::{self, NotePath, Status, StoredNote, file_stem, scope_keys, text_value},
        scope::{Audience, Scope},
    },
    storage::{
        store::{Plan, QueryResult, Store},
        vault::Change,
    },
};

/// A note's file as an editor has it.
pub struct TypedFile {
    /// Where the note was, which may be what gives it its type and its project.
    pub path: String,
    pub text: String,
    /// What was changed in fields, and is not in `text`.
    pub edit: Edit,
}

/// Writes the file with all its keys. Beside a note that is still there it is a candidate with a new
/// id, and otherwise it takes that note's place.
pub fn save_copy(store: &Store, typed: &TypedFile) -> Result<Saved> {
    store.require_consent()?;
    let path = NotePath::new(&typed.path);
    let body = typed.edit.text.as_deref().map(|text| validate::body(store, text)).transpose()?;
    let bytes = note::redact_new_secrets(&path, &[], typed.text.as_bytes())?;
    store.write("edit", |plan| {
        let now = plan.now();
        let parsed = note::parse(&path, &bytes, now).map_err(|problem| problem.refusal(&path))?;
        validate::note_type(parsed.note.note_type)?;
        let (bytes, mut note) =
            edited_file(plan.view, &parsed.note, &bytes, &typed.edit, body.as_deref())?;
        let original = plan.view.snapshot.linked(&typed.path)?.pop();
        if let Some(original) = original.as_ref().filter(|it| it.note.repository.is_some()) {
            note.project.clone_from(&original.note.project);
            note.repo.clone_from(&original.note.repo);
        }
        if !note.audience().is_clear() || !note.status.is_writable() {
            return Err(Error::invalid("the front matter has no clear scope or status")
                .with_hint("correct it, and save again")
                .into());
        }
        let mut audience = note.audience();
        // The note may have been given to fewer readers while this text was being typed.
        if let Some(present) = original.as_ref().map(|it| it.note.audience()) {
            let agent = audience.agent.take().or(present.agent.clone());
            if audience.scope == Scope::Global && typed.edit.scope.is_none() && present.is_clear() {
                audience = present;
            }
            audience.agent = agent;
        }
        if original.is_some() || !plan.view.snapshot.with_id(&note.id)?.is_empty() {
            note.id = note::NoteId::new(new_id(note.note_type, now, &random_hex()));
            note.status = Status::Candidate;
        }
        add_file(plan, &path, &bytes, &note, &audience)
    })
}

/// Plans a new file from `bytes`, with the keys that make it read as `note` in any folder.
fn add_file(
    plan: &mut Plan,
    from: &NotePath,
    bytes: &[u8],
    note: &StoredNote,
    audience: &Audience,
) -> QueryResult<Saved> {
    let mut keys: Vec<Assignment> = vec![
        ("id", text_value(note.id.as_str())),
        ("title", text_value(&note.title)),
        ("type", text_value(note.note_type.as_str())),
        ("status", text_value(note.status.as_str())),
        ("updated", text_value(plan.now().date_time())),
    ];
    keys.extend(scope_keys(audience));
    keys.push(("agent", audience.agent.as_ref().and_then(text_value)));
    if note.status == Status::Candidate {
        keys.extend(candidate_keys(None, "user"));
        keys.push(("confirmed", None));
    }
    let stem = file_stem(&plan.now().date(), &note.title, &note.id);
    let path = new_path(plan, note.note_type, note.status, &stem)?;
    let bytes = note::set_keys(from, bytes, &keys)?;
    let saved = Saved {
        triggers: note.triggers.clone(),
        ..Saved::at(plan.view, &note.id, &path, note.status)
    };
    plan.add(Change::create(path, bytes));
    Ok(saved)
}
