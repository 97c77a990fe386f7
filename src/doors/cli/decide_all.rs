//! `confirm --all` and `reject --all`, which say what they will do before they do it.

use serde_json::json;

use super::{
    CommandContext, agreed, decide::consent_to_notes, flags::EveryCandidateFlags, is_interactive,
    output::aside, table::row,
};
use crate::{
    base::{
        error::{Result, printable},
        text::counted,
    },
    domain::note::{Note, Status},
    memory::Confirmation,
};

impl CommandContext {
    /// Confirms the candidates that the filters select, as they were when they were listed.
    pub(super) fn confirm_all(&self, flags: &EveryCandidateFlags) -> Result<()> {
        let memory = self.memory_to_list()?;
        let notes = memory.all_waiting(&flags.filters.search(&[]), true)?;
        if !self.announce("confirm", &notes, flags)? {
            return Ok(());
        }
        let question = format!("Confirm {}?", counted(notes.len(), "note"));
        let (memory, shown) = consent_to_notes(memory, &paths(&notes), &[], &question)?;
        if shown.is_empty() {
            ask_if_possible(&question, flags)?;
        }
        let revisions = notes.iter().map(|note| note.revision.clone()).collect();
        let terms = Confirmation { revisions, ..Confirmation::default() };
        self.print_confirmed(&memory.confirm_with(&paths(&notes), &terms)?)
    }

    /// Rejects the candidates that the filters select.
    pub(super) fn reject_all(&self, flags: &EveryCandidateFlags) -> Result<()> {
        let memory = self.memory_to_list()?;
        let notes = memory.all_waiting(&flags.filters.search(&[]), false)?;
        if !self.announce("reject", &notes, flags)? {
            return Ok(());
        }
        ask_if_possible(&format!("Reject {}?", counted(notes.len(), "note")), flags)?;
        self.print_statuses(&memory.reject(&paths(&notes))?)
    }

    /// Lists the notes to which `verb` is about to be done, and returns whether to go on.
    fn announce(&self, verb: &str, notes: &[Note], flags: &EveryCandidateFlags) -> Result<bool> {
        if notes.is_empty() {
            aside("No candidate waits within these filters; `mam review` shows the queue.");
            self.output.either(&json!({ "results": notes }), String::new)?;
            return Ok(false);
        }
        let rows: String = notes.iter().map(describe).collect();
        let count = counted(notes.len(), "note");
        if flags.dry_run {
            let report = json!({ "dry_run": true, "results": notes });
            self.output.either(&report, || format!("{rows}would {verb} {count}\n"))?;
            return Ok(false);
        }
        aside(&printable(format!("{rows}about to {verb} {count}; `mam undo` takes it back")));
        Ok(true)
    }
}

/// Makes a row for one note, with all that confirming it does besides making it active.
fn describe(note: &Note) -> String {
    let mut effects = Vec::new();
    if note.status == Status::Active {
        effects.push("stays, though its rule has left its file".to_owned());
    }
    if !note.supersedes.is_empty() || !note.retires.is_empty() {
        let count = note.supersedes.len() + note.retires.len();
        effects.push(format!("retires {}", counted(count, "note")));
    }
    if !note.triggers.guard.is_off() || !note.unconfirmed_guard.is_off() {
        effects.push(format!("stops calls for {}", note.triggers.applies_to().unwrap_or_default()));
    }
    let mut fields = vec![note.id.clone(), note.place(), note.title.clone()];
    if !effects.is_empty() {
        fields.push(format!("({})", effects.join("; ")));
    }
    row(&fields.iter().map(String::as_str).collect::<Vec<_>>())
}

/// Asks `question` at a terminal, unless `--yes` has answered it.
fn ask_if_possible(question: &str, flags: &EveryCandidateFlags) -> Result<()> {
    if flags.yes || !is_interactive() { Ok(()) } else { agreed(question) }
}

fn paths(notes: &[Note]) -> Vec<String> {
    notes.iter().map(|note| note.path.clone()).collect()
}
