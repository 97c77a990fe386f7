//! `confirm`, `forget`, `lift` and `purge`, which may have to ask first.

use super::{
    CommandContext, agreed,
    flags::{ConfirmArguments, ForgetArguments},
    is_interactive,
    output::warn,
    read::{lifted_until, whole_note},
    review::inherited_lines,
    table::lines,
    with_agreement, with_consent,
};
use crate::{
    base::{
        error::{Error, ErrorKind, Result},
        text::counted,
    },
    domain::note::Status,
    memory::{Confirmation, Memory, Reading, Verdict},
};

impl CommandContext {
    pub(super) fn confirm(&self, arguments: ConfirmArguments) -> Result<()> {
        let memory = self.memory()?;
        let ids = if arguments.last { vec![memory.last_candidate()?] } else { arguments.ids };
        let memory = with_consent(memory, |memory| {
            Ok(shown(memory, &ids, &arguments.supersedes)?
                + &format!("Confirm {}?", counted(ids.len(), "note")))
        })?;
        let mut terms = Confirmation {
            supersedes: arguments.supersedes,
            revision: None,
            ..Confirmation::default()
        };
        if let ([id], true) = (&ids[..], terms.supersedes.is_empty() && is_interactive()) {
            let similar = memory.queue_item(id)?.into_iter().flat_map(|item| item.similar);
            for other in similar.filter(|other| {
                other.relation == Verdict::Conflict && other.note.status == Status::Active
            }) {
                let question = format!(
                    "It conflicts with {}:\n{}\n{}Replace that note?",
                    other.note.id,
                    other.text,
                    lines(inherited_lines(&other))
                );
                terms.supersedes.extend(agreed(&question).ok().map(|()| other.note.path));
            }
        }
        let saved = memory.confirm_with(&ids, &terms)?;
        saved.iter().filter_map(|saved| saved.next.as_deref()).for_each(warn);
        self.tell_triggers(&saved);
        self.print_each(&saved, |_| None)
    }

    pub(super) fn forget(&self, arguments: &ForgetArguments) -> Result<()> {
        let memory = self.memory()?;
        if !arguments.ids.is_empty() {
            let saved = match memory.forget(&arguments.ids) {
                Err(refusal) if refusal.kind() == ErrorKind::NeedsHuman => {
                    let question = |memory: &Memory| {
                        let count = counted(arguments.ids.len(), "note");
                        Ok(shown(memory, &arguments.ids, &[])? + &format!("Forget {count}?"))
                    };
                    with_consent(memory, question)?.forget(&arguments.ids)?
                }
                forgotten => forgotten?,
            };
            return self.print_statuses(&saved);
        }
        let (Some(scope), name) = self.shared.destination(arguments.scope) else {
            return Err(Error::invalid("there is nothing to forget")
                .with_hint("give an ID, or a whole scope with --project NAME or --scope SCOPE"));
        };
        let count = counted(memory.count_in_scope(scope, name.as_deref())?, "note");
        let question = format!(
            "Forget {count} in the {scope} scope{}?",
            name.as_ref().map(|name| format!(" {name}")).unwrap_or_default()
        );
        self.print_statuses(
            &with_agreement(memory, arguments.yes, &question)?
                .forget_scope(scope, name.as_deref())?,
        )
    }

    pub(super) fn lift(&self, id: &str, is_ending: bool) -> Result<()> {
        let memory = self.memory()?;
        let lifted = if is_ending {
            memory.end_lift(id)?
        } else {
            let question = |memory: &Memory| {
                Ok(shown(memory, &[id.to_owned()], &[])? + "Lift this guard for an hour?")
            };
            with_consent(memory, question)?.lift(id)?
        };
        self.output.either(&lifted, || match &lifted.lifted_until {
            Some(time) => format!("{} is {}\n", lifted.id, lifted_until(time)),
            None => format!("{} is not lifted\n", lifted.id),
        })
    }

    pub(super) fn purge(&self, ids: &[String], yes: bool) -> Result<()> {
        let memory = self.memory()?;
        let name = |id: &String| {
            memory
                .show_untracked(id)
                .map_or_else(|_| id.clone(), |reading| format!("\"{}\"", reading.note.title))
        };
        let question = format!(
            "Erase {} for good? It cannot be undone.",
            ids.iter().map(name).collect::<Vec<_>>().join(", ")
        );
        let purged = with_agreement(memory, yes, &question)?.purge(ids)?;
        self.output.either(&purged, || {
            let ids = purged.ids.iter().map(|id| format!("purged\t{id}\n"));
            ids.chain(purged.out_of_reach.iter().map(|place| format!("out of reach: {place}\n")))
                .collect()
        })
    }
}

/// The whole notes, each with what it would inherit by replacing the notes that `replaced` names.
fn shown(memory: &Memory, ids: &[String], replaced: &[String]) -> Result<String> {
    let mut text = String::new();
    for id in ids {
        let (note, guard_losses) = memory.as_confirmed(id, replaced)?;
        let reading = Reading { note, ..memory.show_untracked(id)? };
        text += &console::strip_ansi_codes(&whole_note(&reading));
        text.push('\n');
        text.extend(guard_losses.iter().map(|loss| format!("! {loss}\n")));
    }
    Ok(text)
}
