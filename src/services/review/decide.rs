//! Carries out a person's decision, but only on the version of the note that they were shown.

use super::{ReviewAction, ReviewChoice, merge::plan_merge, queue::card_if_waiting};
use crate::{
    base::error::{Error, ErrorKind, Result},
    domain::{note::Note, trigger::Guard},
    services::write::{self, Confirmation, Edit, Saved},
    storage::{
        index::Record,
        store::{Plan, QueryResult, Store, View},
    },
};

/// One version of one note, which a person has seen.
pub struct ShownNote {
    pub path: String,
    pub revision: String,
}

impl ShownNote {
    pub fn of(note: &Note) -> Self {
        Self { path: note.path.clone(), revision: note.revision.clone() }
    }
}

/// Carries out `choice` on the note that `name` names, if the note still has `revision` and its
/// card still allows the choice.
pub fn decide(store: &Store, name: &str, revision: &str, choice: &ReviewChoice) -> Result<Saved> {
    if !matches!(choice.action, ReviewAction::Reject | ReviewAction::Forget) {
        store.require_consent()?;
    }
    let write_checked = |action, change: &dyn Fn(&mut Plan, &Record) -> QueryResult<Saved>| {
        store.write(action, |plan| {
            let record = plan.changeable(name)?;
            check_card(plan.view, &record, revision, choice)?;
            change(plan, &record)
        })
    };
    match choice.action {
        ReviewAction::Confirm | ReviewAction::Replace => {
            let supersedes = Vec::from_iter(choice.target.clone());
            let terms = Confirmation { supersedes, ..Confirmation::default() };
            write_checked("confirm", &|plan, record| write::confirm_note(plan, record, &terms))
        }
        ReviewAction::ConfirmAndShare => write_checked("confirm", &|plan, record| {
            write::confirm_note(plan, record, &Confirmation::default())?;
            write::share_note(plan, record)
        }),
        ReviewAction::Reject => write_checked("reject", &|plan, record| {
            let status = write::reject_note(plan, record)?;
            Ok(Saved::of(plan, record, status))
        }),
        ReviewAction::Reaffirm => write_checked("reaffirm", &|plan, record| {
            let status = write::reaffirm_note(plan, record)?;
            Ok(Saved::of(plan, record, status))
        }),
        ReviewAction::Forget => write_checked("forget", &|plan, record| {
            let status = write::forget_note(plan, record)?;
            Ok(Saved::of(plan, record, status))
        }),
        ReviewAction::Merge => write_checked("merge", &|plan, record| {
            let target = plan.changeable(choice.target.as_deref().unwrap_or_default())?;
            plan_merge(plan, record, &target)
        }),
        ReviewAction::DropGuard => drop_guard(store, name, revision, choice),
    }
}

/// Forgets notes in one change set, unless any of them has changed since it was shown.
pub fn forget_as_shown(store: &Store, notes: &[ShownNote]) -> Result<Vec<Saved>> {
    store.write("forget", |plan| {
        let mut saved = Vec::new();
        let mut seen = Vec::new();
        for shown in notes {
            let record = plan.changeable(&shown.path)?;
            record.check_revision(&shown.revision)?;
            if !seen.contains(&record.key) {
                seen.push(record.key);
                let status = write::forget_note(plan, &record)?;
                saved.push(Saved::of(plan, &record, status));
            }
        }
        Ok(saved)
    })
}

/// Removes an imported guard by an ordinary edit. The note's own file decides whether that is
/// allowed, so it is enough that the edit checks the revision again under the lock.
fn drop_guard(store: &Store, name: &str, revision: &str, choice: &ReviewChoice) -> Result<Saved> {
    store.read(|view| check_card(view, &view.find(name)?, revision, choice))?;
    let edit =
        Edit { guard: Some(Guard::Off), revision: Some(revision.to_owned()), ..Edit::default() };
    let mut saved = write::edit(store, &[name], &edit)?;
    saved.pop().ok_or_else(|| Error::invalid(format!("{name} was not changed")))
}

/// Refuses unless the note has `revision`, still waits, and has `choice` on its card.
fn check_card(
    view: &View,
    record: &Record,
    revision: &str,
    choice: &ReviewChoice,
) -> QueryResult<()> {
    record.check_revision(revision)?;
    let path = &record.note.path;
    let Some(card) = card_if_waiting(view, record)? else {
        let message = format!("{path} does not wait for review, and was left as it is");
        return Err(Error::new(ErrorKind::Changed, message)
            .with_hint("look at the queue again")
            .into());
    };
    if !card.actions.contains(choice) {
        let action = match &choice.target {
            Some(target) => format!("`{}` with {target}", choice.action),
            None => format!("`{}`", choice.action),
        };
        return Err(Error::invalid(format!("{action} is not among the choices for {path}"))
            .with_hint("look at its card again, and take one of the actions there")
            .into());
    }
    Ok(())
}
