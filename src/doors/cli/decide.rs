//! `confirm`, `reject`, `forget`, `lift` and `purge`, which may have to ask first.
//!
//! An answer holds only for the notes as the question showed them, since a file can change while
//! the question waits.

use super::{
    CommandContext, agreed,
    flags::{ConfirmArguments, ForgetArguments, RejectArguments},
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
    memory::{
        Confirmation, Memory, QueueItem, Reading, ReviewAction, ReviewChoice, Saved, ShownNote,
        Verdict,
    },
};

impl CommandContext {
    /// Confirms notes. At a terminal, it offers to replace each note that a candidate contradicts.
    pub(super) fn confirm(&self, arguments: ConfirmArguments) -> Result<()> {
        if arguments.every.all {
            return self.confirm_all(&arguments.every);
        }
        let memory = self.memory()?;
        let mut ids = if arguments.last { vec![memory.last_candidate()?] } else { arguments.ids };
        let question = format!("Confirm {}?", counted(ids.len(), "note"));
        let (memory, shown) = consent_to_notes(memory, &ids, &arguments.supersedes, &question)?;
        let mut terms =
            Confirmation { supersedes: arguments.supersedes, ..Confirmation::default() };
        if !shown.is_empty() {
            ids = shown.iter().map(|note| note.path.clone()).collect();
            terms.revisions = shown.into_iter().map(|note| note.revision).collect();
        }
        if let [id] = &ids[..]
            && terms.supersedes.is_empty()
            && is_interactive()
            && let Some(card) = memory.queue_item(id)?
        {
            terms.supersedes = ask_which_to_replace(&card);
            terms.revision = Some(card.note.revision);
        }
        self.print_confirmed(&memory.confirm_with(&ids, &terms)?)
    }

    /// Prints the notes that were confirmed, and warns of what is left to do about them.
    pub(super) fn print_confirmed(&self, saved: &[Saved]) -> Result<()> {
        for next in saved.iter().filter_map(|saved| saved.next.as_deref()) {
            warn(next);
        }
        self.tell_triggers(saved);
        self.print_each(saved, |_| None)
    }

    pub(super) fn reject(&self, arguments: &RejectArguments) -> Result<()> {
        if arguments.every.all {
            return self.reject_all(&arguments.every);
        }
        self.print_statuses(&self.memory()?.reject(&arguments.ids)?)
    }

    /// Forgets the named notes or, if none is named, a whole scope.
    pub(super) fn forget(&self, arguments: &ForgetArguments) -> Result<()> {
        let memory = self.memory()?;
        if !arguments.ids.is_empty() {
            return self.print_statuses(&forget_notes(memory, &arguments.ids)?);
        }
        let (Some(scope), name) = self.shared.destination(arguments.scope) else {
            return Err(Error::invalid("there is nothing to forget")
                .with_hint("give an ID, or a whole scope with --project NAME or --scope SCOPE"));
        };
        let count = counted(memory.count_in_scope(scope, name.as_deref())?, "note");
        let named = name.as_ref().map(|name| format!(" {name}")).unwrap_or_default();
        let question = format!("Forget {count} in the {scope} scope{named}?");
        let memory = with_agreement(memory, arguments.yes, &question)?;
        self.print_statuses(&memory.forget_scope(scope, name.as_deref())?)
    }

    /// Lifts a guard for an hour or, with `is_ending`, puts it back.
    pub(super) fn lift(&self, id: &str, is_ending: bool) -> Result<()> {
        let memory = self.memory()?;
        let lifted = if is_ending {
            memory.end_lift(id)?
        } else {
            let question = "Lift this guard for an hour?";
            let (memory, shown) = consent_to_notes(memory, &[id.to_owned()], &[], question)?;
            match shown.first() {
                Some(note) => memory.lift_as_shown(note)?,
                None => memory.lift(id)?,
            }
        };
        self.output.either(&lifted, || match &lifted.lifted_until {
            Some(time) => format!("{} is {}\n", lifted.id, lifted_until(time)),
            None => format!("{} is not lifted\n", lifted.id),
        })
    }

    /// Erases notes for good, once the person has agreed or `yes` says so.
    pub(super) fn purge(&self, ids: &[String], yes: bool) -> Result<()> {
        let memory = self.memory()?;
        let mut names = Vec::new();
        for id in ids {
            names.push(match memory.show_untracked(id) {
                Ok(reading) => format!("\"{}\"", reading.note.title),
                Err(_) => id.clone(),
            });
        }
        let question = format!("Erase {} for good? It cannot be undone.", names.join(", "));
        let purged = with_agreement(memory, yes, &question)?.purge(ids)?;
        self.output.either(&purged, || {
            let ids = purged.ids.iter().map(|id| format!("purged\t{id}\n"));
            ids.chain(purged.out_of_reach.iter().map(|place| format!("out of reach: {place}\n")))
                .collect()
        })
    }
}

/// Forgets the named notes, and asks first if one of them needs a person's consent.
fn forget_notes(memory: Memory, ids: &[String]) -> Result<Vec<Saved>> {
    match memory.forget(ids) {
        Err(refusal) if refusal.kind() == ErrorKind::NeedsHuman => {
            let question = format!("Forget {}?", counted(ids.len(), "note"));
            let (memory, shown) = consent_to_notes(memory, ids, &[], &question)?;
            if shown.is_empty() {
                return Err(refusal);
            }
            memory.forget_as_shown(&shown)
        }
        forgotten => forgotten,
    }
}

/// Gets the person's consent, where `confirm_by` asks for it, by putting `question` under the whole
/// notes. Each note is shown with what it would inherit from the notes that `replaced` names.
///
/// Returns the versions that were shown, of which there are none if nobody had to be asked.
pub(super) fn consent_to_notes(
    memory: Memory,
    ids: &[String],
    replaced: &[String],
    question: &str,
) -> Result<(Memory, Vec<ShownNote>)> {
    let mut shown = Vec::new();
    let memory = with_consent(memory, |memory| {
        let mut text = String::new();
        for id in ids {
            // The revision is read before the text, so an edit between the two is refused too.
            let (note, warnings) = memory.as_confirmed(id, replaced)?;
            shown.push(ShownNote::of(&note));
            let reading = Reading { note, ..memory.show_untracked(id)? };
            text += &console::strip_ansi_codes(&whole_note(&reading));
            text.push('\n');
            for warning in warnings {
                text += &format!("! {}\n", warning.text);
            }
        }
        Ok(text + question)
    })?;
    Ok((memory, shown))
}

/// Asks about each note that the candidate contradicts and may replace, and returns the paths of
/// those that the person wants replaced.
fn ask_which_to_replace(card: &QueueItem) -> Vec<String> {
    let mut paths = Vec::new();
    for other in &card.similar {
        let replace = ReviewChoice::with_target(ReviewAction::Replace, &other.note.path);
        if other.relation != Verdict::Conflict || !card.actions.contains(&replace) {
            continue;
        }
        let question = format!(
            "It conflicts with {}:\n{}\n{}Replace that note?",
            other.note.id,
            other.text,
            lines(inherited_lines(other))
        );
        if agreed(&question).is_ok() {
            paths.push(other.note.path.clone());
        }
    }
    paths
}
