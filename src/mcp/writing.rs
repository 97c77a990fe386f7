//! The tools that propose, record and decide.

use super::{
    arguments::{Alias, Named, Pin, Propose, Summarise},
    call::{Call, fields},
    catalogue::Outcome,
};
use crate::{ConfirmBy, Edit, Error, Passage, Saved, text::one_line};

pub fn propose(call: &Call, arguments: Propose) -> Outcome {
    saved(call, [call.memory().propose(&arguments.draft()?)?])
}

pub fn summarise(call: &Call, arguments: Summarise) -> Outcome {
    saved(call, [call.memory().save_summary(&arguments.summary())?])
}

pub fn confirm(call: &Call, Named { id }: Named) -> Outcome {
    let memory = call.memory();
    let passage = memory.passage(&memory.show(&id)?.note.path, None, 0)?;
    let memory = call.consented(&question(&passage), &passage.note.revision)?;
    saved(call, memory.confirm(&[&passage.note.path])?)
}

pub fn reject(call: &Call, Named { id }: Named) -> Outcome {
    saved(call, call.memory().reject(&[id])?)
}

pub fn forget(call: &Call, Named { id }: Named) -> Outcome {
    saved(call, call.memory().forget(&[id])?)
}

pub fn pin(call: &Call, Pin { id, pinned }: Pin) -> Outcome {
    saved(call, call.memory().pin(&[id], pinned.unwrap_or(true))?)
}

pub fn alias(call: &Call, Alias { id, alias }: Alias) -> Outcome {
    let (mut memory, alias) = (call.memory(), one_line(&alias));
    if alias.is_empty() {
        return Err(Error::invalid("the alias is empty").with_hint("give a short name").into());
    }
    if memory.settings().confirm_by == ConfirmBy::Human {
        let note = memory.show(&id)?.note;
        let question = format!("Give the note \"{}\" the alias \"{alias}\"?", note.title);
        memory = call.consented(&question, &note.revision)?;
    }
    saved(call, memory.edit(&[id], &Edit { aliases: vec![alias], ..Edit::default() })?)
}

/// All that the person agrees to: the text, who will be given it, and what it puts an end to.
fn question(Passage { note, body, next_offset, .. }: &Passage) -> String {
    let reach = note.scope_name().map_or_else(
        || "in every project".to_owned(),
        |name| format!("in the {} {name}", note.scope),
    );
    let mut question = match note.retires.as_slice() {
        [] => format!("Give this to your agents {reach}, as {}?\n\n", note.note_type),
        retired => format!("Stop giving {} to your agents?\n\n", retired.join(", ")),
    };
    if !body.contains(&note.title) {
        question += &format!("{}\n", note.title);
    }
    question += body.trim();
    if next_offset.is_some() {
        question += &format!("\n\nThat is only the start; the rest is in {}.", note.path);
    }
    if !note.supersedes.is_empty() {
        question += &format!("\n\nIt replaces {}.", note.supersedes.join(", "));
    }
    question
}

/// The result for the one note that a tool changed. A client has no use for its absolute path.
fn saved(call: &Call, notes: impl IntoIterator<Item = Saved>) -> Outcome {
    let mut answer = fields(&notes.into_iter().next())?;
    answer.shift_remove("file");
    Ok(call.result(answer))
}
