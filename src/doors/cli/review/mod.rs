//! `review`: one note on the screen at a time, and a key for each decision.

mod card;
mod keys;

use std::collections::VecDeque;

use console::Term;

pub(super) use self::card::inherited_lines;
use self::keys::KeyCommand;
use super::{CommandContext, answered, editor, flags::FilterFlags, is_interactive, table::row};
use crate::{
    base::{
        error::{Error, ErrorKind, IoContext, Result},
        text::counted,
    },
    domain::{note::NoteType, scope::Scope},
    memory::{Edit, Memory, QueueItem, ReviewAction, ReviewChoice},
};

/// One run of `mam review` on a terminal.
struct ReviewSession<'a> {
    context: &'a CommandContext,
    memory: Memory,
    term: Term,
    waiting: VecDeque<QueueItem>,
    /// What was done so far, latest last.
    steps: Vec<ReviewStep>,
}

/// One thing that the person did to a note, kept so that it can be undone.
struct ReviewStep {
    item: QueueItem,
    /// The id of its change set; `None` if nothing was changed.
    operation: Option<String>,
    /// Whether it took the item out of the queue.
    is_final: bool,
}

impl CommandContext {
    /// Goes through the queue on a terminal, and otherwise prints it.
    pub(super) fn review(&self, filters: &FilterFlags) -> Result<()> {
        let memory = self.memory_to_list()?;
        let mut search = filters.search(&[]);
        let is_printed = self.output.is_json || !self.output.is_terminal || !is_interactive();
        if is_printed {
            search.limit = search.limit.or(Some(usize::MAX));
        }
        let queue = memory.queue(&search)?;
        if is_printed {
            return self.output.either(&queue, || queue.results.iter().map(piped_row).collect());
        }
        // Boxes that were ticked in Obsidian are filed now, so that no step's undo includes them.
        memory.file_decided()?;
        memory.take_latest_operation();
        // Whoever presses a key for a note on the screen has agreed to it.
        let mut session = ReviewSession {
            context: self,
            memory: memory.with_human_consent(),
            term: Term::stderr(),
            waiting: queue.results.into(),
            steps: Vec::new(),
        };
        session.run()?;
        if queue.total == 0 {
            return self.output.text("Nothing waits for review.\n");
        }
        let decided =
            session.steps.iter().filter(|step| step.is_final && step.operation.is_some()).count();
        self.output.text(&format!(
            "Decided on {}; {} left. `mam undo` takes a decision back.\n",
            counted(decided, "note"),
            queue.total - decided
        ))
    }
}

/// Formats one note of the queue as a line for a script.
fn piped_row(item: &QueueItem) -> String {
    let flags: Vec<&str> = item.flags.iter().map(|flag| flag.as_str()).collect();
    row(&[
        &item.note.id,
        item.reason.as_str(),
        item.verdict.as_str(),
        &flags.join(","),
        &item.note.title,
    ])
}

impl ReviewSession<'_> {
    /// Shows each waiting note until none is left or the person quits. A note whose command is
    /// refused is shown again, under the reason.
    fn run(&mut self) -> Result<()> {
        let mut remark = String::new();
        while let Some(listed) = self.waiting.pop_front() {
            // An earlier decision, an agent or Obsidian may have changed it meanwhile.
            let Ok(Some(item)) = self.memory.queue_item(&listed.note.path) else { continue };
            let done = self.steps.iter().filter(|step| step.is_final).count();
            let card = card::draw(&item, done + 1, done + 1 + self.waiting.len(), &remark);
            self.term
                .clear_screen()
                .and_then(|()| self.term.write_str(&card))
                .or_cannot("write to", "the terminal".as_ref())?;
            let command = keys::choose(&self.term, &item);
            if command == KeyCommand::Quit {
                break;
            }
            match self.carry_out(command, item.clone()) {
                Ok(outcome) => remark = outcome,
                Err(error) => {
                    remark = error.with_remedy();
                    self.waiting.push_front(item);
                }
            }
        }
        Ok(())
    }

    /// Carries out a command on the note that is shown, and returns what to tell the person.
    fn carry_out(&mut self, command: KeyCommand, item: QueueItem) -> Result<String> {
        let path = &item.note.path;
        let done = match command {
            KeyCommand::Undo => return self.undo(item),
            KeyCommand::Decide(action) => self.decide(action, &item)?,
            KeyCommand::Edit => {
                editor::edit(&self.memory, &self.context.environment, path)?;
                "Edited"
            }
            KeyCommand::ChangeScope => {
                self.memory.edit(&[path], &ask_for_scope(&item)?)?;
                "Moved"
            }
            KeyCommand::Skip | KeyCommand::Quit => "Skipped",
        };
        let remark = format!("{done}: {}", item.note.title);
        let is_final = !matches!(command, KeyCommand::Edit | KeyCommand::ChangeScope);
        if !is_final {
            self.waiting.push_front(item.clone());
        }
        let operation = self.memory.take_latest_operation();
        self.steps.push(ReviewStep { item, operation, is_final });
        Ok(remark)
    }

    /// Takes one of the card's actions, and returns the words for what was done.
    fn decide(&self, action: ReviewAction, item: &QueueItem) -> Result<&'static str> {
        let choice = ask_for_target(action, item)?;
        if let Err(error) = self.memory.decide(&item.note.path, &item.note.revision, choice) {
            if error.kind() == ErrorKind::Changed {
                return Err(Error::invalid(
                    "that note had changed since it was shown, so nothing was done",
                ));
            }
            return Err(error);
        }
        Ok(match action {
            ReviewAction::Confirm => "Confirmed",
            ReviewAction::ConfirmAndShare => "Confirmed and shared",
            ReviewAction::Reject => "Rejected",
            ReviewAction::Reaffirm => "Kept",
            ReviewAction::Forget => "Forgot",
            ReviewAction::Replace => "Replaced with",
            ReviewAction::Merge => "Merged",
            ReviewAction::DropGuard => "Dropped the guard of",
        })
    }

    /// Takes back the latest step, and puts its note before the `current` one.
    fn undo(&mut self, current: QueueItem) -> Result<String> {
        let Some(step) = self.steps.last() else {
            return Err(Error::invalid("there is nothing to undo in this review"));
        };
        if let Some(operation) = &step.operation {
            self.memory.undo(Some(operation))?;
        }
        self.memory.take_latest_operation();
        let remark = format!("Back to: {}", step.item.note.title);
        self.waiting.push_front(current);
        if let Some(step) = self.steps.pop()
            && step.is_final
        {
            self.waiting.push_front(step.item);
        }
        Ok(remark)
    }
}

/// Asks which scope a note is to move to, and returns the edit that moves it.
fn ask_for_scope(item: &QueueItem) -> Result<Edit> {
    let mut scopes = Scope::NAMED.to_vec();
    if item.note.scope != Scope::Global {
        scopes.insert(0, Scope::Global);
    }
    let scope = scopes[pick("Move to which scope?", &scopes)?];
    let mut edit = Edit { scope: Some(scope), ..Edit::default() };
    if scope != Scope::Global {
        let question = dialoguer::Input::<String>::new()
            .with_prompt(format!("Which {scope}? (empty for this one)"))
            .allow_empty(true);
        let name = answered(question.interact_text())?;
        if !name.trim().is_empty() {
            edit.scope_name = Some(name);
        }
    } else if item.note.note_type == NoteType::Project {
        // A project's fact cannot be global, but the same words as a lesson can.
        edit.note_type = Some(NoteType::Learning);
    }
    Ok(edit)
}

/// Returns the card's choice for `action`, and asks which note is meant if it has several.
fn ask_for_target(action: ReviewAction, item: &QueueItem) -> Result<&ReviewChoice> {
    let choices: Vec<&ReviewChoice> =
        item.actions.iter().filter(|choice| choice.action == action).collect();
    let mut chosen = 0;
    if choices.len() > 1 {
        let titles: Vec<&str> = choices.iter().map(|choice| target_title(choice, item)).collect();
        let question = match action {
            ReviewAction::Merge => "Merge into which note?",
            _ => "Replace which note?",
        };
        chosen = pick(question, &titles)?;
    }
    choices.get(chosen).copied().ok_or_else(|| Error::invalid("no note is like this one"))
}

fn target_title<'a>(choice: &ReviewChoice, item: &'a QueueItem) -> &'a str {
    let target = item.similar.iter().find(|other| Some(&other.note.path) == choice.target.as_ref());
    target.map_or("", |other| &other.note.title)
}

/// Shows a menu, and returns the place of the entry that the person picks.
fn pick(question: &str, entries: &[impl std::fmt::Display]) -> Result<usize> {
    let menu = dialoguer::Select::new().with_prompt(question).items(entries).default(0);
    answered(menu.interact_opt())?.ok_or_else(|| Error::invalid("nothing was changed"))
}
