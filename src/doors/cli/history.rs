//! `history` and `undo`.

use console::style;

use super::{CommandContext, is_interactive, table::coloured_diff, with_agreement, with_consent};
use crate::{
    base::{
        error::Result,
        text::{counted, first_chars},
    },
    domain::note::{id_ending, short_id},
    memory::{FileChange, Operation, OutsideEdit},
};

const USUAL_LIMIT: usize = 20;
/// How many of an operation's files are named when its diffs are not shown.
const FILES: usize = 5;

impl CommandContext {
    pub(super) fn history(
        &self,
        name: Option<&str>,
        limit: Option<usize>,
        with_diffs: bool,
    ) -> Result<()> {
        let limit = limit.unwrap_or(if self.output.is_json { usize::MAX } else { USUAL_LIMIT });
        let past = self.memory()?.history(name, limit)?;
        self.output.either(&past, || {
            let operations = past
                .operations
                .iter()
                .map(|operation| described(operation, with_diffs || name.is_some()));
            let text: String = past.edited_outside.iter().map(outside).chain(operations).collect();
            if text.is_empty() { "no changes are recorded\n".to_owned() } else { text }
        })
    }

    pub(super) fn undo(&self, name: Option<&str>, yes: bool, dry_run: bool) -> Result<()> {
        let memory = self.memory()?;
        let operation = memory.to_undo(name)?;
        if dry_run {
            return self
                .output
                .either(&operation, || format!("would undo {}", described(&operation, true)));
        }
        let question =
            format!("{}Undo this?", console::strip_ansi_codes(&described(&operation, false)));
        let memory = match name.is_none() && is_interactive() {
            true => with_agreement(memory, yes, &question)?,
            false => with_consent(memory, |_| Ok(question))?,
        };
        let undone = memory.undo(Some(&operation.id))?;
        self.output.either(&undone, || format!("undid {}", described(&operation, false)))
    }
}

fn described(operation: &Operation, with_diffs: bool) -> String {
    let remarks = [
        operation.undoes.as_ref().map(|id| format!(" of {}", id_ending(id))),
        operation.by.as_ref().map(|by| format!(" by {by}")),
        operation.undone.then(|| " (undone)".to_owned()),
    ];
    let mut text = format!(
        "{}  {} UTC  {}{}\n",
        style(id_ending(&operation.id)).cyan(),
        first_chars(&operation.time, 16).replace('T', " "),
        style(&operation.action).bold(),
        remarks.into_iter().flatten().collect::<String>()
    );
    let shown = if with_diffs { usize::MAX } else { FILES };
    for change in operation.changes.iter().take(shown) {
        text += &file(change);
        text.extend(with_diffs.then(|| coloured_diff(&change.diff)));
    }
    text.extend(
        operation
            .changes
            .len()
            .checked_sub(shown)
            .filter(|more| *more > 0)
            .map(|more| format!("  and {}\n", counted(more, "more file"))),
    );
    text
}

fn file(change: &FileChange) -> String {
    let line = match (&change.before, &change.after) {
        (Some(before), Some(after)) if before != after => format!("moved {before} to {after}"),
        (Some(_), Some(path)) => format!("changed {path}"),
        (None, Some(path)) => format!("created {path}"),
        (path, None) => format!("removed {}", path.as_deref().unwrap_or_default()),
    };
    format!("  {}\n", line.replace('\n', " "))
}

fn outside(OutsideEdit { note, diff }: &OutsideEdit) -> String {
    let warning = style("edited outside mam since it was confirmed:").yellow();
    format!(
        "{}  {warning} {}\n{}",
        style(short_id(&note.id)).cyan(),
        note.title,
        coloured_diff(diff)
    )
}
