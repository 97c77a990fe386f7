//! An agent's change to a note, which is a candidate that supersedes it.

use super::{Draft, Saved, propose};
use crate::{
    error::{Error, Result},
    note::default_title,
    store::Store,
};

/// How a note's text should change.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Revision {
    /// A whole new text.
    pub text: Option<String>,
    /// A passage that occurs just once, and what takes its place.
    pub replace: Option<(String, String)>,
    /// A paragraph to add at the end.
    pub append: Option<String>,
    /// Other names to add.
    pub aliases: Vec<String>,
    /// Refuses the change unless the note still has this [`revision`](crate::Note::revision).
    pub revision: Option<String>,
}

pub fn propose_change(store: &Store, name: &str, change: &Revision) -> Result<Saved> {
    let (record, old) = store.read(|view| {
        let record = view.find(name)?;
        let body = view.snapshot.body(&record)?;
        Ok((record, body))
    })?;
    change.revision.iter().try_for_each(|revision| record.check_revision(revision))?;
    let mut text = change.text.clone().unwrap_or_else(|| old.clone());
    if let Some((passage, replacement)) = &change.replace {
        let count = if passage.is_empty() { 0 } else { text.matches(passage.as_str()).count() };
        if count != 1 {
            return Err(Error::invalid(format!(
                "the passage to replace occurs {count} times in the note"
            ))
            .with_hint("quote it exactly, with enough around it to be the only one"));
        }
        text = text.replacen(passage.as_str(), replacement, 1);
    }
    if let Some(more) = &change.append {
        text = format!("{}\n\n{}", text.trim_end(), more.trim());
    }
    if text.trim() == old.trim() && change.aliases.is_empty() {
        return Err(Error::invalid("that changes nothing")
            .with_hint("give a new text, a passage to replace, or something to append"));
    }
    let note = record.note;
    let mut draft = Draft {
        title: Some(note.title).filter(|title| *title != default_title(&old)),
        supersedes: vec![note.path],
        cites: note.cites,
        tags: note.tags,
        aliases: [note.aliases, change.aliases.clone()].concat(),
        cues: note.cues,
        kind: Some(note.kind),
        importance: Some(note.importance),
        review_after: note.review_after,
        expires: note.expires,
        ..Draft::new(text)
    };
    (draft.extras.pinned, draft.extras.revision) = (note.pinned, Some(note.revision));
    propose(store, &draft)
}
