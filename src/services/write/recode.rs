//! Rewrites notes that were saved in a legacy encoding as UTF-8.

use rustc_hash::FxHashSet;

use super::{Saved, edit::status_after_edit, validate};
use crate::{
    base::{
        error::{Error, Result},
        text::from_encoding,
    },
    storage::{
        index::Record,
        store::{Plan, QueryResult, Store},
    },
};

/// Rewrites each named note from the encoding with this label as UTF-8, in one change set.
///
/// The text stays as it is: no id or `updated` is added. A note that is valid text already is left
/// alone, since decoding it again would garble it. If the label is unknown, or any note is not
/// valid in that encoding, no note is changed.
pub(crate) fn recode(store: &Store, names: &[&str], encoding_label: &str) -> Result<Vec<Saved>> {
    store.require_consent()?;
    // An empty file is valid in every encoding, so this fails only for an unknown label.
    if let Err(cause) = from_encoding(&[], encoding_label) {
        return Err(Error::invalid(format!("{cause}; nothing was changed"))
            .with_hint("name an encoding such as gbk, big5, shift_jis or windows-1252"));
    }
    store.write("edit", |plan| {
        let (mut saved, mut seen) = (Vec::new(), FxHashSet::default());
        for name in names {
            let record = plan.view.find(name)?;
            store.check_rights(&record)?;
            if seen.insert(record.key) {
                saved.push(recode_note(plan, &record, encoding_label)?);
            }
        }
        Ok(saved)
    })
}

/// Plans one note's new bytes, and returns the note as it will then be read.
fn recode_note(plan: &mut Plan, record: &Record, encoding_label: &str) -> QueryResult<Saved> {
    let path = record.note.note_path();
    if !record.note.has_invalid_text {
        plan.notice(format!("{path} is valid text already, so it was left as it is"));
        return Ok(Saved::of(plan, record, record.note.status));
    }
    let text = from_encoding(&plan.bytes(record)?, encoding_label).map_err(|cause| {
        Error::invalid(format!("{path}: {cause}; nothing was changed"))
            .with_hint("name the encoding in which the file was saved")
    })?;
    let recoded = validate::parsed(&path, text.as_bytes())?;
    plan.set_bytes(record, text.into_bytes())?;
    let status = status_after_edit(record, &recoded.note);
    Ok(Saved { id: recoded.note.id.to_string(), ..Saved::of(plan, record, status) })
}
