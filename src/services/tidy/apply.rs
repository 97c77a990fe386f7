//! Carries out a plan as one change set, or declines parts of it.

use schemars::JsonSchema;
use serde::Serialize;

use super::{
    Item, ItemKind,
    drafted_note::write_draft,
    item::{TidyAction, TidyStep},
    plans,
};
use crate::{
    base::error::{Error, ErrorKind, Result},
    domain::{note::ContentHash, scope::Reach, trigger::Triggers},
    services::{
        review,
        write::{self, Edit, Saved},
    },
    storage::{
        index::Record,
        store::{Plan, QueryResult, Store},
    },
};

/// What applying a plan did.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Applied {
    /// The items.
    pub items: Vec<Item>,
    /// The notes that they wrote. Candidates among them wait for review.
    pub created: Vec<Saved>,
}

/// Applies the items with these keys or kinds, or all if there are none.
pub fn apply(store: &Store, token: &str, chosen: &[&str]) -> Result<Applied> {
    store.require_consent()?;
    let mut steps = plans::load(store, token)?;
    let declined = store.vault.declined()?;
    steps.retain(|step| !declined.contains(&step.item.key));
    let steps = pick(steps, chosen)?;
    store.write("tidy", |plan| {
        let mut created = Vec::new();
        for step in &steps {
            if let Some(saved) = apply_step(plan, step)? {
                created.push(saved);
            }
        }
        Ok(Applied { items: steps.iter().map(|step| step.item.clone()).collect(), created })
    })
}

/// Adds the changes of one step to the change set. Returns the note that it writes, if any.
fn apply_step(plan: &mut Plan, step: &TidyStep) -> QueryResult<Option<Saved>> {
    let mut notes = Vec::new();
    for (path, revision) in &step.sources {
        notes.push(unchanged_note(plan, path, revision)?);
    }
    match &step.action {
        TidyAction::Write(header) => {
            // A draft's id ends with the key of its item, so this finds one that was written since.
            if !plan.view.snapshot.with_id_ending(&step.item.key)?.is_empty() {
                return Err(outdated().into());
            }
            return Ok(Some(write_draft(plan, step, header, &notes)?));
        }
        TidyAction::AddTriggers(triggers) => {
            if let Some(record) = notes.first() {
                add_triggers(plan, record, triggers)?;
            }
        }
        TidyAction::KeepFirst => keep_first(plan, step.item.kind, &notes)?,
        TidyAction::Retire => {
            for record in &notes {
                write::retire_for_good(plan, record)?;
            }
        }
    }
    Ok(None)
}

fn add_triggers(plan: &mut Plan, record: &Record, triggers: &Triggers) -> QueryResult<()> {
    let Triggers { paths, commands, .. } = triggers.clone();
    let edit = Edit { paths, commands, ..Edit::default() };
    let caller = &plan.view.store.caller;
    let keys = write::edited_trigger_keys(caller, &record.note, &plan.bytes(record)?, &edit)?;
    plan.set_keys(record, &keys)?;
    plan.touch(record)?;
    Ok(())
}

/// Makes the first note supersede the others. It takes their labels only if they are duplicates.
fn keep_first(plan: &mut Plan, kind: ItemKind, notes: &[Record]) -> QueryResult<()> {
    let Some((kept, others)) = notes.split_first() else { return Ok(()) };
    for other in others {
        if kind == ItemKind::Duplicate {
            review::take_labels(plan, &other.note, kept)?;
        } else {
            review::take_standing(plan, &other.note, kept)?;
        }
    }
    write::activate(plan, kept, Some(plan.now()), others)?;
    Ok(())
}

/// Makes sure that these items of the recent plans are not offered again.
pub fn decline(store: &Store, chosen: &[&str]) -> Result<Vec<Item>> {
    let mut steps: Vec<TidyStep> = plans::tokens(store)
        .iter()
        .filter_map(|token| plans::load(store, token).ok())
        .flatten()
        .collect();
    steps.retain(|step| {
        chosen.contains(&step.item.key.as_str())
            && store.caller.sees(&step.audience, Reach::Widest)
            && store.caller.may_change(&step.audience)
    });
    steps.sort_by(|a, b| a.item.key.cmp(&b.item.key));
    steps.dedup_by(|a, b| a.item.key == b.item.key);
    let items: Vec<Item> = pick(steps, chosen)?.into_iter().map(|step| step.item).collect();
    store.write("decline", |plan| {
        if let Some(change) = store.vault.add_to_declined(items.iter().map(|item| &item.key))? {
            plan.add(change);
        }
        Ok(items.clone())
    })
}

/// Returns the steps with the chosen keys or kinds, or all if none is chosen. A name that matches
/// no step is an error.
fn pick(mut steps: Vec<TidyStep>, chosen: &[&str]) -> Result<Vec<TidyStep>> {
    let is_named =
        |step: &TidyStep, name: &str| step.item.key == name || step.item.kind.as_str() == name;
    if let Some(unknown) = chosen.iter().find(|name| !steps.iter().any(|step| is_named(step, name)))
    {
        return Err(Error::new(ErrorKind::NotFound, format!("the plan has no item {unknown}"))
            .with_hint("`mam tidy` shows the key of each"));
    }
    steps.retain(|step| chosen.is_empty() || chosen.iter().any(|name| is_named(step, name)));
    Ok(steps)
}

/// Returns the error for a plan whose notes have changed.
fn outdated() -> Error {
    Error::new(
        ErrorKind::Changed,
        "the notes have changed since that plan was made; nothing was applied",
    )
    .with_hint("run `mam tidy` for a new one")
}

/// Returns the note at `path`, or an error if it is no longer as it was when the plan was made.
fn unchanged_note(plan: &Plan, path: &str, revision: &ContentHash) -> QueryResult<Record> {
    let mut found = plan.view.snapshot.linked(path)?;
    found.retain(|record| {
        record.note.path == path
            && record.note.revision == *revision
            && record.note.status == record.own_status
            && plan.view.sees(record)
    });
    let record = found.pop().ok_or_else(outdated)?;
    plan.view.store.check_rights(&record)?;
    Ok(record)
}
