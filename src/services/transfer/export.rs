//! Notes as plain records, from which an import makes the same notes.

use serde::Serialize;

use crate::{
    base::{
        error::Result,
        secrets::redact,
        text::{Source, counted, trim_block},
    },
    domain::{
        note::{Header, Note, NoteType, StoredNote, foreign_keys, is_generated, visible},
        scope::{Reach, Scope},
    },
    services::recall::Search,
    storage::store::Store,
};

/// The version of an exported record.
pub const VERSION: u32 = 1;

/// One note, whole. Its JSON is one line of an export.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Exported {
    /// The version of this record's shape.
    pub mam: u32,
    /// Its front matter.
    #[serde(flatten)]
    pub note: Note,
    /// Its text, with secrets masked.
    pub body: String,
    /// The lines of its front matter that mean nothing to `mam`.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub other_keys: String,
}

/// Returns the notes that `search` selects as whole records, in the order of their paths.
///
/// A note with no clear status, or one that is not valid text, is left out with a notice.
pub fn export(store: &Store, search: &Search) -> Result<Vec<Exported>> {
    let (notes, unclear, not_text) = store.read(|view| {
        let selection = search.selection(view, Reach::Widest)?;
        let mut records = view.snapshot.newest(&selection, search.limit.unwrap_or(usize::MAX))?;
        let unclear = records.extract_if(.., |record| !record.note.status.is_writable()).count();
        records.sort_by(|a, b| a.note.path.cmp(&b.note.path));
        let mut notes = Vec::new();
        let mut not_text = Vec::new();
        for record in records {
            let bytes = store.file_of(&record)?;
            let source = Source::decode(&bytes);
            if source.is_valid() {
                notes.push(to_exported(store, record.note, &source.text)?);
            } else {
                not_text.push(record.note.path);
            }
        }
        Ok((notes, unclear, not_text))
    })?;
    if unclear > 0 {
        store.notice(&format!(
            "left out {} without a clear status, such as conflict copies; `mam backup` takes \
             every file",
            counted(unclear, "file")
        ));
    }
    for path in not_text {
        store.notice(&format!(
            "left out {path}, which is not valid text; save it as UTF-8, or use `mam backup`, \
             which takes every file"
        ));
    }
    Ok(notes)
}

/// Makes the record of one note, whose file holds `text`.
fn to_exported(store: &Store, mut note: StoredNote, text: &str) -> Result<Exported> {
    let header = Header::read(text).map_err(|problem| problem.refusal(note.note_path()))?;
    let body = trim_block(&text[header.body_start..]);
    // An agent gets no more from an export than from `show`.
    let (body, other_keys) = if store.caller.reads_cues() {
        (body.to_owned(), foreign_keys(text, &header))
    } else {
        (visible(body), String::new())
    };
    // An expired note stays `active` here, as its `expires` date goes with it.
    let status = note.status;
    // An empty file that a person has named is a note of nothing but that title.
    let is_only_named = text.trim().is_empty() && !is_generated(&note.title, &note.title);
    if is_only_named && note.scope == Scope::Unknown && note.note_type != NoteType::Project {
        note.scope = Scope::Global;
    }
    Ok(Exported {
        mam: VERSION,
        note: Note { status, ..store.present_for_review(note) },
        body: redact(&body).into_owned(),
        other_keys: redact(&other_keys).into_owned(),
    })
}
