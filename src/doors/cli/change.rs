//! The commands that write notes.

use std::{fs::File, io, path::Path};

use serde_json::json;

use super::{
    CommandContext,
    connect::describe,
    editor,
    flags::{DraftArguments, EditArguments, PendingArguments, TextArguments},
    output::{aside, warn},
    table::{lines as as_lines, row},
    with_consent,
};
use crate::{
    base::{
        error::{Error, IoContext, Result},
        fs::read_limited,
        text::Source,
    },
    domain::note::short_id,
    machine::hosts::Installer,
    memory::{Draft, Edit, Saved, Summary, Verdict},
};

impl CommandContext {
    pub(super) fn propose(&self, arguments: DraftArguments) -> Result<()> {
        self.print_new(&self.memory()?.propose(&self.draft(arguments)?)?)
    }

    pub(super) fn remember(&self, arguments: DraftArguments) -> Result<()> {
        let draft = self.draft(arguments)?;
        let memory = with_consent(self.memory()?, |memory| {
            let triggers = as_lines(memory.triggers_of_draft(&draft)?.review_lines());
            Ok(format!("{}\n{triggers}Remember this?", draft.text.trim()))
        })?;
        self.print_new(&memory.remember(&draft)?)
    }

    fn draft(&self, arguments: DraftArguments) -> Result<Draft> {
        let DraftArguments { text, labels, kind, supersedes, retires } = arguments;
        let mut draft = match (&text.file, submitted(&text)?) {
            (Some(_), content) => Draft::from_file_text(&content)?,
            (None, content) => Draft::new(content),
        };
        if let (Some(scope), name) = self.shared.destination(labels.scope) {
            draft.scope_name = name.or(draft.scope_name.filter(|_| draft.scope == Some(scope)));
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
            cites: Some(labels.cite).filter(|cites| !cites.is_empty()),
            revision,
        };
        // Here `--project` says where the notes go, not where to look for them.
        let memory = self.memory_of(|caller| caller)?;
        if obsidian && edit != Edit::default() {
            return Err(Error::invalid("--obsidian only opens notes")
                .with_hint("make the other changes in a command of their own"));
        }
        if obsidian {
            let addresses = ids
                .iter()
                .map(|id| editor::open_in_obsidian(&memory.show_untracked(id)?.file))
                .collect::<Result<Vec<_>>>()?;
            return self
                .output
                .either(&json!({ "opened": addresses }), || addresses.join("\n") + "\n");
        }
        let trigger_changes = trigger_changes(&edit);
        let memory =
            with_consent(memory, |_| Ok(format!("{trigger_changes}Change {}?", ids.join(", "))))?;
        let saved = match edit == Edit::default() {
            true => ids
                .iter()
                .map(|id| editor::edit(&memory, &self.environment, id))
                .collect::<Result<_>>()?,
            false => memory.edit(&ids, &edit)?,
        };
        if !trigger_changes.is_empty() {
            self.tell_triggers(&saved);
        }
        self.print_each(&saved, |saved| Some(&saved.id))
    }

    pub(super) fn session_summary(&self, mut arguments: TextArguments) -> Result<()> {
        // Given both, the Python `mam` takes the text here and the file everywhere else.
        arguments.file.take_if(|_| arguments.text.as_ref().is_some_and(|text| !text.is_empty()));
        let summary = Summary {
            text: submitted(&arguments)?,
            title: arguments.title,
            session: arguments.source_session,
        };
        self.print_new(&self.memory()?.save_summary(&summary)?)
    }

    pub(super) fn pending(&self, arguments: PendingArguments) -> Result<()> {
        let file = arguments
            .summary_file
            .as_deref()
            .map(Path::new)
            .filter(|file| file.exists() && !file.is_dir());
        let in_file = file.map(file_text).transpose()?.filter(|text| !text.trim().is_empty());
        let text = in_file.or(arguments.summary).unwrap_or_default();
        let receipt = self.memory()?.save_receipt(&Summary {
            text,
            title: arguments.title,
            session: arguments.session_id,
        })?;
        self.output.either(
            &json!({ "receipt": receipt.as_ref().map(|path| path.to_string_lossy()) }),
            || match &receipt {
                Some(path) => format!("{}\n", path.display()),
                None => "no summary supplied; nothing saved\n".to_owned(),
            },
        )
    }

    pub(super) fn recover(&self) -> Result<()> {
        let memory = self.memory()?;
        let count = memory.recover()?;
        if memory.settings().auto_sync_adapters {
            let installer = Installer {
                environment: &self.environment,
                state_dir: &memory.settings().state_dir,
                force: false,
                dry_run: false,
            };
            match installer.refresh() {
                Ok(changes) => {
                    changes.iter().for_each(|change| aside(describe(change, false).trim_end()))
                }
                Err(refusal) => {
                    warn(&format!("the adapters were not brought up to date: {refusal}"))
                }
            }
        }
        self.output.either(&json!({ "recovered": count }), || {
            format!("recovered {count} pending summaries\n")
        })
    }

    pub(super) fn print_statuses(&self, saved: &[Saved]) -> Result<()> {
        self.print_each(saved, |saved| Some(saved.status.as_str()))
    }

    fn print_new(&self, saved: &Saved) -> Result<()> {
        saved
            .flags
            .iter()
            .for_each(|flag| warn(&format!("flagged for the reviewer: {}", flag.describe())));
        self.tell_triggers(std::slice::from_ref(saved));
        // A script that proposes something new hears nothing but its id.
        if saved.verdict != Some(Verdict::New) || !saved.parts.is_empty() || self.output.is_terminal
        {
            saved.next.iter().for_each(|next| aside(next));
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

    /// A row for each note: its `label`, if it has one, and its file.
    pub(super) fn print_each(
        &self,
        saved: &[Saved],
        label: impl Fn(&Saved) -> Option<&str>,
    ) -> Result<()> {
        let line = |saved: &Saved| {
            row(&label(saved)
                .into_iter()
                .chain([&*saved.file.to_string_lossy()])
                .collect::<Vec<_>>())
        };
        self.output.either(
            &json!({ "results": serde_json::to_value(saved).map_err(Error::invalid)? }),
            || saved.iter().map(line).collect(),
        )
    }
}

/// A line for each trigger that an edit adds or takes off, and one for its guard.
fn trigger_changes(edit: &Edit) -> String {
    let mut lines = Vec::new();
    for (change, items) in [
        ("add the path", &edit.paths),
        ("take off the path", &edit.remove_paths),
        ("add the command", &edit.commands),
        ("take off the command", &edit.remove_commands),
        ("add the error", &edit.errors),
        ("take off the error", &edit.remove_errors),
    ] {
        lines.extend(items.iter().map(|item| format!("{change} `{item}`")));
    }
    lines.extend(edit.guard.map(|guard| format!("set the guard to {guard}")));
    as_lines(lines)
}

fn submitted(arguments: &TextArguments) -> Result<String> {
    match &arguments.file {
        Some(file) if file.as_os_str() == "-" => or_standard_input("-".to_owned()),
        Some(file) => file_text(file),
        None => {
            or_standard_input(arguments.text.clone().unwrap_or_else(|| arguments.words.join(" ")))
        }
    }
}

fn or_standard_input(text: String) -> Result<String> {
    if text == "-" {
        decoded(read_limited(io::stdin().lock(), 0), "standard input".as_ref())
    } else {
        Ok(text)
    }
}

fn file_text(path: &Path) -> Result<String> {
    decoded(File::open(path).and_then(|file| read_limited(&file, file.metadata()?.len())), path)
}

fn decoded(bytes: io::Result<Vec<u8>>, path: &Path) -> Result<String> {
    Ok(Source::decode(&bytes.or_cannot("read", path)?).text.into_owned())
}
