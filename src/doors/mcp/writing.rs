//! The tools that propose, record and decide.

use super::{
    arguments::{Alias, Confirm, Named, Pin, Propose, Summarise, Update, given},
    call::{Call, fields},
    catalogue::Outcome,
};
use crate::{
    base::{
        error::{Error, Result},
        text::one_line,
    },
    config::settings::ConfirmBy,
    memory::{Confirmation, Edit, Memory, Passage, Saved, Verdict},
};

pub fn propose(call: &Call, arguments: Propose) -> Outcome {
    saved(call, [call.memory().propose(&arguments.draft()?)?])
}

pub fn update(call: &Call, arguments: Update) -> Outcome {
    let id = arguments.id.clone();
    saved(call, [call.memory().propose_change(&id, &arguments.change()?)?])
}

pub fn summarise(call: &Call, arguments: Summarise) -> Outcome {
    saved(call, [call.memory().save_summary(&arguments.summary())?])
}

pub fn confirm(call: &Call, Confirm { id, supersedes }: Confirm) -> Outcome {
    let memory = call.memory();
    let passage = memory.passage(&memory.show_untracked(&id)?.note.path, None, 0)?;
    let terms = Confirmation {
        supersedes: given(supersedes).into_iter().collect(),
        revision: Some(passage.note.revision.clone()),
        ..Confirmation::default()
    };
    let question = question(&memory, &passage, &terms)?;
    let memory = call.consented(&question, &passage.note.revision)?;
    saved(call, memory.confirm_with(&[&passage.note.path], &terms)?)
}

pub fn reject(call: &Call, Named { id }: Named) -> Outcome {
    saved(call, call.memory().reject(&[id])?)
}

pub fn forget(call: &Call, Named { id }: Named) -> Outcome {
    let mut memory = call.memory();
    let note = memory.show_untracked(&id)?.note;
    if note.is_guarding() {
        let question = format!(
            "Forget \"{}\", and end its guard?\n{}",
            note.title,
            note.triggers.review_lines().join("\n")
        );
        memory = call.consented(&question, &note.revision)?;
    }
    saved(call, memory.forget(&[id])?)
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
        let note = memory.show_untracked(&id)?.note;
        let question = format!("Give the note \"{}\" the alias \"{alias}\"?", note.title);
        memory = call.consented(&question, &note.revision)?;
    }
    saved(call, memory.edit(&[id], &Edit { aliases: vec![alias], ..Edit::default() })?)
}

/// All that the person agrees to: the text, who will be given it, what it puts an end to, and
/// whatever `mam review` would warn of.
fn question(memory: &Memory, passage: &Passage, terms: &Confirmation) -> Result<String> {
    let Passage { note, body, next_offset, .. } = passage;
    let reach = note.scope_name().map_or_else(
        || "in every project".to_owned(),
        |name| format!("in the {} {name}", note.scope),
    );
    let mut lines = vec![match note.retires.is_empty() {
        true => format!("Give this to your agents {reach}, as {}?", note.note_type),
        false => "Retire a note, for this reason?".to_owned(),
    }];
    // These come before the text, which could otherwise push them out of sight.
    let (confirmed, guard_losses) = memory.as_confirmed(&note.path, &terms.supersedes)?;
    lines.extend(confirmed.triggers_to_review().review_lines());
    lines.extend(guard_losses.iter().map(|loss| format!("Take care: {loss}.")));
    let ends = |title: &str| format!("It retires \"{title}\".");
    for name in &terms.supersedes {
        lines.push(ends(&memory.show_untracked(name)?.note.title));
    }
    if let Some(item) = memory.queue_item(&note.path)? {
        for old in &item.replaces {
            lines.push(ends(&old.note.title));
        }
        let opposed = item.similar.iter().filter(|other| other.relation == Verdict::Conflict);
        lines.extend(opposed.map(|other| format!("It contradicts \"{}\".", other.note.title)));
        lines.extend(item.flags.iter().map(|flag| format!("Take care: {}.", flag.describe())));
    }
    lines.extend(next_offset.map(|_| format!("This is only the start of {}.", note.path)));
    let title = if body.contains(&note.title) { "" } else { &note.title };
    Ok(format!("{}\n\n{}", lines.join("\n"), format!("{title}\n{body}").trim()))
}

/// The result for the one note that a tool changed. A client has no use for its absolute path.
fn saved(call: &Call, notes: impl IntoIterator<Item = Saved>) -> Outcome {
    let mut answer = fields(&notes.into_iter().next())?;
    answer.shift_remove("file");
    Ok(call.result(answer))
}
