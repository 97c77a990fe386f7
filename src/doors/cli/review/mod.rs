//! `review`: one note on the screen at a time, and a key for each decision.

mod card;
mod keys;

use std::collections::VecDeque;

use console::Term;

pub(super) use self::card::inherited_lines;
use self::keys::Action;
use super::{CommandContext, answered, editor, flags::Filters, is_interactive, table::row};
use crate::{
    base::{
        error::{Error, IoContext, Result},
        text::counted,
    },
    domain::{
        note::{NoteType, Status},
        scope::Scope,
    },
    memory::{Confirmation, Edit, Memory, QueueItem, Related, Verdict, Waiting},
};

struct Session<'a> {
    door: &'a CommandContext,
    memory: Memory,
    term: Term,
    waiting: VecDeque<QueueItem>,
    /// What was decided, latest last.
    steps: Vec<Step>,
}

struct Step {
    item: QueueItem,
    /// `None` if nothing was changed.
    operation: Option<String>,
    /// Whether it took the item out of the queue.
    is_final: bool,
}

impl CommandContext {
    pub(super) fn review(&self, filters: &Filters) -> Result<()> {
        let memory = self.memory()?;
        let queue = memory.queue(&filters.search(&[]))?;
        if self.output.is_json || !self.output.is_terminal || !is_interactive() {
            return self.output.either(&queue, || queue.results.iter().map(piped).collect());
        }
        // Ticked boxes are filed first, so that the queue and the vault agree.
        memory.file_decided()?;
        memory.take_latest_operation();
        // Whoever presses a key for a note on the screen has agreed to it.
        let mut session = Session {
            door: self,
            memory: memory.with_human_consent(),
            term: Term::stderr(),
            waiting: queue.results.into(),
            steps: Vec::new(),
        };
        session.run()?;
        let decided =
            session.steps.iter().filter(|step| step.is_final && step.operation.is_some()).count();
        self.output.text(&match queue.total {
            0 => "Nothing waits for review.\n".to_owned(),
            total => format!(
                "Decided on {}; {} left. `mam undo` takes a decision back.\n",
                counted(decided, "note"),
                total - decided
            ),
        })
    }
}

fn piped(item: &QueueItem) -> String {
    let flags: Vec<&str> = item.flags.iter().map(|flag| flag.as_str()).collect();
    row(&[
        &item.note.id,
        item.reason.as_str(),
        item.verdict.as_str(),
        &flags.join(","),
        &item.note.title,
    ])
}

impl Session<'_> {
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
            let action = keys::choose(&self.term, &item);
            if action == Action::Quit {
                break;
            }
            remark = self.carry_out(action, item.clone()).unwrap_or_else(|error| {
                self.waiting.push_front(item);
                error.with_remedy()
            });
        }
        Ok(())
    }

    /// Returns what to tell the person.
    fn carry_out(&mut self, action: Action, item: QueueItem) -> Result<String> {
        let (memory, name) = (&self.memory, [&item.note.path]);
        let terms = |supersedes| Confirmation {
            supersedes,
            revision: Some(item.note.revision.clone()),
            ..Confirmation::default()
        };

        let is_as_shown = || {
            memory
                .queue_item(name[0])
                .is_ok_and(|now| now.is_some_and(|now| now.note.revision == item.note.revision))
        };
        if matches!(action, Action::Confirm | Action::Replace | Action::Merge) && !is_as_shown() {
            return Err(Error::invalid(
                "that note had changed since it was shown, so nothing was done",
            ));
        }
        let done = match (action, item.reason == Waiting::Candidate) {
            (Action::Undo, _) => return self.undo(item),
            (Action::Confirm, true) => {
                memory.confirm_with(&name, &terms(Vec::new())).map(|_| "Confirmed")?
            }
            (Action::Confirm, false) => memory.reaffirm(&name).map(|_| "Kept")?,
            (Action::Replace, _) => memory
                .confirm_with(&name, &terms(rival(&item).into_iter().collect()))
                .map(|_| "Replaced with")?,
            (Action::Reject, true) => memory.reject(&name).map(|_| "Rejected")?,
            (Action::Reject, false) => memory.forget(&name).map(|_| "Forgot")?,
            (Action::Edit, _) => {
                editor::edit(memory, &self.door.environment, &item.note.path).map(|_| "Edited")?
            }
            (Action::Scope, _) => {
                memory.edit(&name, &self.ask_for_scope(&item)?).map(|_| "Moved")?
            }
            (Action::Merge, _) => {
                memory.merge(&item.note.path, &self.ask_for_target(&item)?).map(|_| "Merged")?
            }
            (Action::Skip | Action::Quit, _) => "Skipped",
        };
        let (is_final, remark) = (
            !matches!(action, Action::Edit | Action::Scope),
            format!("{done}: {}", item.note.title),
        );
        if !is_final {
            self.waiting.push_front(item.clone());
        }
        let operation = self.memory.take_latest_operation();
        self.steps.push(Step { item, operation, is_final });
        Ok(remark)
    }

    fn undo(&mut self, current: QueueItem) -> Result<String> {
        let step = self
            .steps
            .last()
            .ok_or_else(|| Error::invalid("there is nothing to undo in this review"))?;
        step.operation.iter().try_for_each(|id| self.memory.undo(Some(id)).map(drop))?;
        self.memory.take_latest_operation();
        let remark = format!("Back to: {}", step.item.note.title);
        self.waiting.push_front(current);
        self.steps
            .pop()
            .filter(|step| step.is_final)
            .into_iter()
            .for_each(|step| self.waiting.push_front(step.item));
        Ok(remark)
    }

    fn ask_for_scope(&self, item: &QueueItem) -> Result<Edit> {
        let mut scopes =
            vec![Scope::Global, Scope::Project, Scope::Workspace, Scope::User, Scope::Tenant];
        scopes.retain(|scope| *scope != Scope::Global || item.note.scope != Scope::Global);
        let scope = scopes[self.pick("Move to which scope?", &scopes)?];
        let ask = || {
            answered(
                dialoguer::Input::<String>::new()
                    .with_prompt(format!("Which {scope}? (empty for this one)"))
                    .allow_empty(true)
                    .interact_text(),
            )
        };
        // A project's fact cannot be global, but the same words as a lesson can.
        let note_type = (scope == Scope::Global && item.note.note_type == NoteType::Project)
            .then_some(NoteType::Learning);
        let scope_name =
            (scope != Scope::Global).then(ask).transpose()?.filter(|name| !name.trim().is_empty());
        Ok(Edit { scope: Some(scope), scope_name, note_type, ..Edit::default() })
    }

    fn ask_for_target(&self, item: &QueueItem) -> Result<String> {
        let titles: Vec<&str> =
            item.similar.iter().map(|other| other.note.title.as_str()).collect();
        let chosen =
            if titles.len() > 1 { self.pick("Merge into which note?", &titles)? } else { 0 };
        item.similar
            .get(chosen)
            .map(|other| other.note.path.clone())
            .ok_or_else(|| Error::invalid("no note is like this one"))
    }

    fn pick(&self, question: &str, choices: &[impl std::fmt::Display]) -> Result<usize> {
        let menu = dialoguer::Select::new().with_prompt(question).items(choices).default(0);
        answered(menu.interact_opt())?.ok_or_else(|| Error::invalid("nothing was changed"))
    }
}

/// The active note that a candidate contradicts or updates, and could replace.
fn rival(item: &QueueItem) -> Option<String> {
    let is_rival = |other: &&Related| {
        matches!(other.relation, Verdict::Conflict | Verdict::Update)
            && other.note.status == Status::Active
    };
    item.similar.iter().find(is_rival).map(|other| other.note.path.clone())
}
