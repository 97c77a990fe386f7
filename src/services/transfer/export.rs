//! Notes as plain records, from which an import makes the same notes.

use serde::Serialize;

use crate::{
    base::{
        error::Result,
        secrets::redact,
        text::{Source, counted, trim_block},
    },
    domain::{
        note::{Header, Note, foreign_keys, visible},
        scope::Reach,
    },
    services::recall::Search,
    storage::{index::Record, store::Store},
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

pub fn export(store: &Store, search: &Search) -> Result<Vec<Exported>> {
    let (notes, unclear) = store.read(|view| {
        let selection = search.selection(view, Reach::Widest)?;
        let mut records = view.snapshot.newest(&selection, search.limit.unwrap_or(usize::MAX))?;
        let unclear = records.extract_if(.., |record| !record.note.status.is_writable()).count();
        records.sort_by(|a, b| a.note.path.cmp(&b.note.path));
        let notes = records.into_iter().map(|record| whole(store, record));
        Ok((notes.collect::<Result<_>>()?, unclear))
    })?;
    if unclear > 0 {
        store.notice(&format!(
            "left out {} without a clear status, such as conflict copies; `mam backup` takes \
             every file",
            counted(unclear, "file")
        ));
    }
    Ok(notes)
}

fn whole(store: &Store, record: Record) -> Result<Exported> {
    let bytes = store.file_of(&record)?;
    let source = Source::decode(&bytes);
    let header =
        Header::read(&source.text).map_err(|problem| problem.refusal(record.note.note_path()))?;
    let (mut note, mut body) =
        (record.note, trim_block(&source.text[header.body_start..]).to_owned());
    let mut other_keys = redact(&foreign_keys(&source.text, &header)).into_owned();
    // An agent gets no more from an export than from `show`.
    if !store.caller.reads_cues() {
        body = visible(&body);
        note.cues.clear();
        other_keys.clear();
    }
    Ok(Exported { mam: VERSION, note, body: redact(&body).into_owned(), other_keys })
}
