//! `edit`.

use serde_json::json;

use super::{
    CommandContext, editor, flags::EditArguments, input::or_standard_input, table::lines,
    with_consent,
};
use crate::{
    base::error::{Error, Result},
    memory::{Edit, Memory},
};

impl CommandContext {
    /// Changes notes as the flags say or, with none, in the editor.
    pub(super) fn edit(&self, arguments: EditArguments) -> Result<()> {
        let EditArguments {
            ids,
            text,
            title,
            labels,
            remove_tag,
            remove_path,
            remove_command,
            remove_error,
            revision,
            from_encoding,
            obsidian,
        } = arguments;
        let (scope, scope_name) = self.shared.destination(labels.scope);
        let edit = Edit {
            text: text.map(or_standard_input).transpose()?,
            title,
            note_type: labels.note_type,
            scope,
            scope_name,
            tags: labels.tag,
            remove_tags: remove_tag,
            aliases: labels.alias,
            cues: labels.cue,
            remove_cues: Vec::new(),
            paths: labels.path,
            remove_paths: remove_path,
            commands: labels.command,
            remove_commands: remove_command,
            errors: labels.error,
            remove_errors: remove_error,
            guard: labels.guard,
            importance: labels.importance,
            expires: labels.expires,
            review_after: labels.review_after,
            cites: if labels.cite.is_empty() { None } else { Some(labels.cite) },
            revision,
        };
        // Here `--project` says where the notes go, not where to look for them.
        let memory = self.memory_of(|caller| caller)?;
        let has_changes = edit != Edit::default();
        if obsidian && has_changes {
            return Err(Error::invalid("--obsidian only opens notes")
                .with_hint("make the other changes in a command of their own"));
        }
        if from_encoding.is_some() && has_changes {
            return Err(Error::invalid("--from-encoding only rewrites notes as UTF-8")
                .with_hint("make the other changes in a command of their own"));
        }
        if obsidian {
            return self.open_in_obsidian(&memory, &ids);
        }
        let trigger_changes = trigger_changes(&edit);
        let memory =
            with_consent(memory, |_| Ok(format!("{trigger_changes}Change {}?", ids.join(", "))))?;
        let saved = if let Some(label) = &from_encoding {
            memory.recode(&ids, label)?
        } else if has_changes {
            memory.edit(&ids, &edit)?
        } else {
            let mut saved = Vec::new();
            for id in &ids {
                saved.push(editor::edit(&memory, &self.environment, id)?);
            }
            saved
        };
        if !trigger_changes.is_empty() {
            self.tell_triggers(&saved);
        }
        self.print_each(&saved, |saved| Some(&saved.id))
    }

    /// Opens each note in Obsidian, and prints the addresses.
    fn open_in_obsidian(&self, memory: &Memory, ids: &[String]) -> Result<()> {
        let mut addresses = Vec::new();
        for id in ids {
            addresses.push(editor::open_in_obsidian(&memory.show_untracked(id)?.file)?);
        }
        self.output.either(&json!({ "opened": addresses }), || addresses.join("\n") + "\n")
    }
}

/// Describes each trigger that an edit adds or takes off, and its guard, on a line each.
fn trigger_changes(edit: &Edit) -> String {
    let mut changes = Vec::new();
    for (change, items) in [
        ("add the path", &edit.paths),
        ("take off the path", &edit.remove_paths),
        ("add the command", &edit.commands),
        ("take off the command", &edit.remove_commands),
        ("add the error", &edit.errors),
        ("take off the error", &edit.remove_errors),
    ] {
        for item in items {
            changes.push(format!("{change} `{item}`"));
        }
    }
    if let Some(guard) = edit.guard {
        changes.push(format!("set the guard to {guard}"));
    }
    lines(changes)
}
