//! An agent's change to a note, which is a candidate that supersedes it.

use super::{Draft, Saved, propose};
use crate::{
    base::error::{Error, Result},
    domain::{note::invalid_text_refusal, trigger::Guard},
    storage::store::Store,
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
    /// Paths to add.
    pub paths: Vec<String>,
    /// Commands to add.
    pub commands: Vec<String>,
    /// Errors to add.
    pub errors: Vec<String>,
    /// A new guard.
    pub guard: Option<Guard>,
    /// Refuses the change unless the note still has this [`revision`](crate::Note::revision).
    pub revision: Option<String>,
}

/// Proposes a changed copy of the named note, which supersedes it once it is confirmed.
pub fn propose_change(store: &Store, name: &str, change: &Revision) -> Result<Saved> {
    let (record, old) = store.read(|view| {
        let record = view.find(name)?;
        let body = view.snapshot.body(&record)?;
        Ok((record, body))
    })?;
    if let Some(revision) = &change.revision {
        record.check_revision(revision)?;
    }
    if record.note.has_invalid_text && change.text.is_none() {
        // The copy would lack whatever could not be read.
        return Err(invalid_text_refusal(&record.note.note_path()));
    }
    let text = revised_text(&old, change)?;
    let additions = [&change.aliases, &change.paths, &change.commands, &change.errors];
    let adds_nothing = additions.iter().all(|list| list.is_empty()) && change.guard.is_none();
    if text.trim() == old.trim() && adds_nothing {
        return Err(Error::invalid("that changes nothing")
            .with_hint("give a new text, a passage to replace, or something to append"));
    }
    let note = record.note;
    // A list that the draft leaves empty is inherited.
    let extended = |old: Vec<String>, added: &[String]| {
        if added.is_empty() { Vec::new() } else { [&old, added].concat() }
    };
    let mut draft = Draft {
        title: if note.is_title_derived { None } else { Some(note.title) },
        supersedes: vec![note.path],
        aliases: extended(note.aliases, &change.aliases),
        paths: extended(note.triggers.paths, &change.paths),
        commands: extended(note.triggers.commands, &change.commands),
        errors: extended(note.triggers.errors, &change.errors),
        guard: change.guard,
        kind: Some(note.kind),
        review_after: note.review_after.map(|day| day.to_string()),
        expires: note.expires.map(|day| day.to_string()),
        ..Draft::new(text)
    };
    draft.extras.revision = Some(note.revision.to_string());
    propose(store, &draft)
}

/// Returns the `old` text after the change: replaced whole, then in one passage, then added to.
fn revised_text(old: &str, change: &Revision) -> Result<String> {
    let mut text = change.text.clone().unwrap_or_else(|| old.to_owned());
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
    Ok(text)
}
