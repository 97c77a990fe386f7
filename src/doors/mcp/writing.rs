//! The tools that propose, record and decide.

use super::{
    arguments::{Alias, Confirm, Named, PinArguments, Propose, Summarise, UpdateArguments, given},
    call::{McpCall, fields},
    catalogue::ToolResult,
};
use crate::{
    base::{
        error::{Error, Result},
        text::one_line,
    },
    config::settings::ConfirmBy,
    domain::note::short_id,
    memory::{Confirmation, Edit, Memory, NextStep, Passage, Saved, ShownNote},
};

/// Runs `memory_propose`, which saves a candidate.
pub fn propose(call: &McpCall, arguments: Propose) -> ToolResult {
    saved(call, [call.memory().propose(&arguments.draft()?)?])
}

/// Runs `memory_update`, which saves a candidate that supersedes a note.
pub fn update(call: &McpCall, arguments: UpdateArguments) -> ToolResult {
    let id = arguments.id.clone();
    saved(call, [call.memory().propose_change(&id, &arguments.change()?)?])
}

/// Runs `memory_session_summary`, which saves a session summary.
pub fn summarise(call: &McpCall, arguments: Summarise) -> ToolResult {
    saved(call, [call.memory().save_summary(&arguments.summary())?])
}

/// Runs `memory_confirm`, which confirms a note as the person was shown it.
pub fn confirm(call: &McpCall, Confirm { id, supersedes }: Confirm) -> ToolResult {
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

/// Runs `memory_reject`, which turns a candidate down.
pub fn reject(call: &McpCall, Named { id }: Named) -> ToolResult {
    saved(call, call.memory().reject(&[id])?)
}

/// Runs `memory_forget`, which retires a note, and asks the person first if it has a guard.
pub fn forget(call: &McpCall, Named { id }: Named) -> ToolResult {
    let memory = call.memory();
    let note = memory.show_untracked(&id)?.note;
    if !Memory::is_guarding(&note) {
        return saved(call, memory.forget(&[id])?);
    }
    let triggers = note.triggers.review_lines().join("\n");
    let question = format!("Forget \"{}\", and end its guard?\n{triggers}", note.title);
    let memory = call.consented(&question, &note.revision)?;
    saved(call, memory.forget_as_shown(&[ShownNote::of(&note)])?)
}

/// Runs `memory_pin`, which pins or unpins a note.
pub fn pin(call: &McpCall, PinArguments { id, pinned }: PinArguments) -> ToolResult {
    saved(call, call.memory().pin(&[id], pinned.unwrap_or(true))?)
}

/// Runs `memory_alias`, which gives a note another name.
pub fn alias(call: &McpCall, Alias { id, alias }: Alias) -> ToolResult {
    let mut memory = call.memory();
    let alias = one_line(&alias);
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

/// Words the question before a confirmation. It holds all that the person agrees to: the text, who
/// will be given it, what it retires, and the warnings of its card.
fn question(memory: &Memory, passage: &Passage, terms: &Confirmation) -> Result<String> {
    let Passage { note, body, next_offset, .. } = passage;
    let reach = match note.scope_name() {
        Some(name) => format!("in the {} {name}", note.scope),
        None => "in every project".to_owned(),
    };
    let mut lines = Vec::new();
    if note.retires.is_empty() {
        lines.push(format!("Give this to your agents {reach}, as {}?", note.note_type));
    } else {
        lines.push("Retire a note, for this reason?".to_owned());
    }
    // These come before the text, which could otherwise push them out of sight.
    let (confirmed, warnings) = memory.as_confirmed(&note.path, &terms.supersedes)?;
    lines.extend(confirmed.triggers_to_review().review_lines());
    for warning in warnings {
        lines.push(format!("Take care: {}.", warning.text));
    }
    for name in &terms.supersedes {
        lines.push(format!("It retires \"{}\".", memory.show_untracked(name)?.note.title));
    }
    if let Some(item) = memory.queue_item(&note.path)? {
        for old in &item.replaces {
            lines.push(format!("It retires \"{}\".", old.note.title));
        }
    }
    if next_offset.is_some() {
        lines.push(format!("This is only the start of {}.", note.path));
    }
    let title = if body.contains(&note.title) { "" } else { &note.title };
    Ok(format!("{}\n\n{}", lines.join("\n"), format!("{title}\n{body}").trim()))
}

/// Makes the result for the one note that a tool changed. It leaves out the absolute path, which is
/// of no use to a client.
fn saved(call: &McpCall, notes: impl IntoIterator<Item = Saved>) -> ToolResult {
    let mut note = notes.into_iter().next();
    if let Some(note) = &mut note {
        note.next = note.next_step.as_ref().map(next_step_in_tools);
    }
    let mut answer = fields(&note)?;
    answer.shift_remove("file");
    Ok(call.result(answer))
}

/// Says what happened to a proposal, and which tool comes next.
fn next_step_in_tools(step: &NextStep) -> String {
    let outcome = step.outcome();
    let confirm = |id: &str| format!("call memory_confirm with id {}", short_id(id));
    match step {
        NextStep::Confirm { id } => format!("{outcome}: once the user agrees, {}", confirm(id)),
        NextStep::DuplicateOfCandidate { id } => {
            format!("{outcome}; once the user agrees, {}", confirm(id))
        }
        NextStep::DuplicateOfActive { id } => format!(
            "{outcome}; to change that note, call memory_propose with supersedes {}",
            short_id(id)
        ),
        NextStep::RejectedBefore { id } => {
            format!("{outcome}; only if the user has changed their mind, {}", confirm(id))
        }
        NextStep::Updates { id, closest, .. } | NextStep::Conflicts { id, closest, .. } => format!(
            "{outcome}; if it replaces that note, {} and supersedes {} once the user agrees",
            confirm(id),
            short_id(closest)
        ),
        NextStep::Paraphrases { id, closest, .. } => format!(
            "{outcome}; it is saved, so show the user both: memory_forget drops it, or {} and \
             supersedes {} to keep it in that note's place",
            confirm(id),
            short_id(closest)
        ),
        NextStep::Split { id, parts } => format!(
            "{outcome}; once the user agrees, call memory_confirm for each of {}, or with id {} \
             for the whole",
            parts.join(", "),
            short_id(id)
        ),
    }
}
