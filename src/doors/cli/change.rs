//! `propose`, `remember` and `pin`, and how any command prints the notes that it has saved.

use serde_json::json;

use super::{
    CommandContext,
    flags::DraftArguments,
    input::submitted_text,
    output::{aside, warn},
    table::{lines, row},
    with_consent,
};
use crate::{
    base::error::{Error, Result},
    domain::note::short_id,
    memory::{Draft, Saved, Verdict},
};

impl CommandContext {
    pub(super) fn propose(&self, arguments: DraftArguments) -> Result<()> {
        self.print_new(&self.memory()?.propose(&self.draft(arguments)?)?)
    }

    pub(super) fn remember(&self, arguments: DraftArguments) -> Result<()> {
        let draft = self.draft(arguments)?;
        let memory = with_consent(self.memory()?, |memory| {
            let triggers = lines(memory.triggers_of_draft(&draft)?.review_lines());
            Ok(format!("{}\n{triggers}Remember this?", draft.text.trim()))
        })?;
        self.print_new(&memory.remember(&draft)?)
    }

    /// Makes a draft of the text or the file. A flag overrides what the file says, or adds to its
    /// lists.
    fn draft(&self, arguments: DraftArguments) -> Result<Draft> {
        let DraftArguments { text, labels, kind, supersedes, retires } = arguments;
        let content = submitted_text(&text)?;
        let mut draft = if text.file.is_some() {
            Draft::from_file_text(&content)?
        } else {
            Draft::new(content)
        };
        if let (Some(scope), name) = self.shared.destination(labels.scope) {
            // The name in the file holds only for the scope in the file.
            if name.is_some() || draft.scope != Some(scope) {
                draft.scope_name = name;
            }
            draft.scope = Some(scope);
        }
        draft.title = text.title.or(draft.title);
        draft.source_session = text.source_session.or(draft.source_session);
        draft.note_type = labels.note_type.or(draft.note_type);
        draft.importance = labels.importance.or(draft.importance);
        draft.expires = labels.expires.or(draft.expires);
        draft.kind = kind.or(draft.kind);
        draft.tags.extend(labels.tag);
        draft.aliases.extend(labels.alias);
        draft.cues.extend(labels.cue);
        draft.supersedes.extend(supersedes);
        draft.retires.extend(retires);
        draft.cites.extend(labels.cite);
        draft.paths.extend(labels.path);
        draft.commands.extend(labels.command);
        draft.errors.extend(labels.error);
        draft.guard = labels.guard.or(draft.guard);
        draft.review_after = labels.review_after.or(draft.review_after);
        Ok(draft)
    }

    pub(super) fn pin(&self, ids: &[String], pinned: bool) -> Result<()> {
        self.print_each(&self.memory()?.pin(ids, pinned)?, |_| {
            Some(if pinned { "pinned" } else { "unpinned" })
        })
    }

    /// Prints each note's status and file.
    pub(super) fn print_statuses(&self, saved: &[Saved]) -> Result<()> {
        self.print_each(saved, |saved| Some(saved.status.as_str()))
    }

    /// Prints the id and the file of a note that was just saved. Flags and advice go to standard
    /// error.
    pub(super) fn print_new(&self, saved: &Saved) -> Result<()> {
        for flag in &saved.flags {
            warn(&format!("flagged for the reviewer: {}", flag.describe()));
        }
        self.tell_triggers(std::slice::from_ref(saved));
        // A script that proposes something new hears nothing but its id.
        let is_simply_new = saved.verdict == Some(Verdict::New) && saved.parts.is_empty();
        if let Some(next) = &saved.next
            && (self.output.is_terminal || !is_simply_new)
        {
            aside(next);
        }
        self.output.either(saved, || row(&[&saved.id, &saved.file.to_string_lossy()]))
    }

    /// Shows the triggers and guards that the notes now have, on standard error.
    pub(super) fn tell_triggers(&self, saved: &[Saved]) {
        if self.output.is_json {
            return;
        }
        for saved in saved {
            for line in saved.triggers.review_lines() {
                aside(&format!("{} {line}", short_id(&saved.id)));
            }
        }
    }

    /// Prints a row for each note: its `label`, if it has one, and its file.
    pub(super) fn print_each(
        &self,
        saved: &[Saved],
        label: impl Fn(&Saved) -> Option<&str>,
    ) -> Result<()> {
        let line = |saved: &Saved| {
            let file = saved.file.to_string_lossy();
            match label(saved) {
                Some(label) => row(&[label, &file]),
                None => row(&[&file]),
            }
        };
        self.output.either(
            &json!({ "results": serde_json::to_value(saved).map_err(Error::invalid)? }),
            || saved.iter().map(line).collect(),
        )
    }
}
