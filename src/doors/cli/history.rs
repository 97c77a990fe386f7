//! `history` and `undo`.

use console::style;

use super::{
    CommandContext, is_interactive,
    table::{coloured_diff, to_the_minute},
    with_agreement, with_consent,
};
use crate::{
    base::{error::Result, text::counted},
    domain::note::{id_ending, short_id},
    memory::{FileChange, Operation, OutsideEdit},
};

/// How many operations are listed without `--limit` or `--json`.
const USUAL_LIMIT: usize = 20;
/// How many of an operation's files are named when its diffs are not shown.
const MOST_FILES: usize = 5;

impl CommandContext {
    pub(super) fn history(
        &self,
        name: Option<&str>,
        limit: Option<usize>,
        with_diffs: bool,
    ) -> Result<()> {
        let limit = limit.unwrap_or(if self.output.is_json { usize::MAX } else { USUAL_LIMIT });
        let past = self.memory_to_list()?.history(name, limit)?;
        self.output.either(&past, || {
            let operations = past
                .operations
                .iter()
                .map(|operation| describe_operation(operation, with_diffs || name.is_some()));
            let text: String =
                past.edited_outside.iter().map(describe_outside_edit).chain(operations).collect();
            if text.is_empty() { "no changes are recorded\n".to_owned() } else { text }
        })
    }

    /// Reverses an operation. With none named, a person at a terminal is first shown which it is.
    pub(super) fn undo(&self, name: Option<&str>, yes: bool, dry_run: bool) -> Result<()> {
        let memory = self.memory()?;
        let operation = memory.to_undo(name)?;
        if dry_run {
            return self.output.either(&operation, || {
                format!("would undo {}", describe_operation(&operation, true))
            });
        }
        let question = format!(
            "{}Undo this?",
            console::strip_ansi_codes(&describe_operation(&operation, false))
        );
        let memory = if name.is_none() && is_interactive() {
            with_agreement(memory, yes, &question)?
        } else {
            with_consent(memory, |_| Ok(question))?
        };
        let undone = memory.undo(Some(&operation.id))?;
        self.output.either(&undone, || format!("undid {}", describe_operation(&operation, false)))
    }
}

/// Lays out one operation: a line for what it was, and one for each file that it changed.
fn describe_operation(operation: &Operation, with_diffs: bool) -> String {
    let mut text = format!(
        "{}  {} UTC  {}",
        style(id_ending(&operation.id)).cyan(),
        to_the_minute(&operation.time),
        style(&operation.action).bold()
    );
    if let Some(undone) = &operation.undoes {
        text += &format!(" of {}", id_ending(undone));
    }
    if let Some(by) = &operation.by {
        text += &format!(" by {by}");
    }
    if operation.undone {
        text += " (undone)";
    }
    text += "\n";
    let shown = if with_diffs { usize::MAX } else { MOST_FILES };
    for change in operation.changes.iter().take(shown) {
        text += &describe_file(change);
        if with_diffs {
            text += &coloured_diff(&change.diff);
        }
    }
    if operation.changes.len() > shown {
        text += &format!("  and {}\n", counted(operation.changes.len() - shown, "more file"));
    }
    text
}

/// Says whether a file was moved, changed, created or removed.
fn describe_file(change: &FileChange) -> String {
    let line = match (&change.before, &change.after) {
        (Some(before), Some(after)) if before != after => format!("moved {before} to {after}"),
        (Some(_), Some(path)) => format!("changed {path}"),
        (None, Some(path)) => format!("created {path}"),
        (path, None) => format!("removed {}", path.as_deref().unwrap_or_default()),
    };
    format!("  {}\n", line.replace('\n', " "))
}

/// Shows how a confirmed note was edited outside `mam`.
fn describe_outside_edit(OutsideEdit { note, diff }: &OutsideEdit) -> String {
    let warning = style("edited outside mam since it was confirmed:").yellow();
    format!(
        "{}  {warning} {}\n{}",
        style(short_id(&note.id)).cyan(),
        note.title,
        coloured_diff(diff)
    )
}
