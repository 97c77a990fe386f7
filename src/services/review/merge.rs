//! Folds one note into another.

use crate::{
    base::{
        clock::Moment,
        error::{Error, Result},
        text::{Relation, Statement},
    },
    domain::note::{self, Status, StoredNote, list_value},
    services::write::{Saved, decide::retire_replaced, triggers, validate},
    storage::{
        index::Record,
        store::{Plan, QueryResult, Store},
    },
};

/// Adds what `name` says to the note `into`, which then supersedes it.
pub fn merge(store: &Store, name: &str, into: &str) -> Result<Saved> {
    store.require_consent()?;
    store.write("merge", |plan| {
        let (source, target) = (plan.changeable(name)?, plan.changeable(into)?);
        fold(plan, &source, &target)?;
        Ok(Saved::of(plan, &target, target.note.status))
    })
}

fn fold(plan: &mut Plan, source: &Record, target: &Record) -> QueryResult<()> {
    let (from, to) = (&source.note, &target.note);
    if source.key == target.key
        || !from.audience().is_same(&to.audience())
        || !matches!(to.status, Status::Active | Status::Candidate)
        || !from.retires.is_empty()
    {
        return Err(Error::invalid(
            "a note is merged only into another active note or candidate of its own scope and \
             owner",
        )
        .with_hint("choose another note, or move one first with `mam edit ID --scope SCOPE`")
        .into());
    }
    if from.expires.is_some() && from.expires != to.expires {
        return Err(Error::invalid(format!(
            "{} expires, and would not once it is merged",
            from.id
        ))
        .with_hint("confirm it as a note of its own")
        .into());
    }
    let (path, body) = (to.note_path(), plan.view.snapshot.body(source)?);
    let so_far = note::parse(&path, &plan.bytes(target)?, Moment::default())
        .map_err(|problem| problem.refusal(&path))?;
    if Statement::read(&body).relation_to(&Statement::read(&so_far.sections.concat()))
        != Relation::Same
    {
        plan.set_bytes(target, note::append(&path, &plan.bytes(target)?, body.trim())?)?;
    }
    take_labels(plan, from, target)?;
    plan.touch(target)?;
    retire_replaced(
        plan,
        &path,
        &to.id,
        vec![(source.clone(), Status::Superseded)],
        Some(plan.now()),
    )
}

/// Gives `target` whatever helped to find `from`.
pub fn take_labels(plan: &mut Plan, from: &StoredNote, target: &Record) -> Result<()> {
    let lists = [
        ("tags", "tag", validate::tags(&from.tags)),
        ("aliases", "alias", list_value(&from.aliases)),
        ("cues", "cue", list_value(&from.cues)),
        ("cites", "cite", list_value(&from.cites)),
    ];
    for (key, singular, added) in lists.into_iter().filter(|(.., added)| added.is_some()) {
        plan.set_keys(
            target,
            &[(
                key,
                note::extended(note::written_list(&plan.bytes(target)?, key, singular), added),
            )],
        )?;
    }
    let (path, bytes) = (target.note.note_path(), plan.bytes(target)?);
    let so_far =
        note::parse(&path, &bytes, Moment::default()).map_err(|problem| problem.refusal(&path))?;
    plan.set_keys(target, &triggers::merged_keys(from, &so_far.note, &bytes)?)?;
    take_standing(plan, from, target)
}

/// Gives `target` the pin and the importance that a person gave `from`.
pub fn take_standing(plan: &mut Plan, from: &StoredNote, target: &Record) -> Result<()> {
    let (path, bytes) = (target.note.note_path(), plan.bytes(target)?);
    let so_far =
        note::parse(&path, &bytes, Moment::default()).map_err(|problem| problem.refusal(&path))?;
    let mut keys = Vec::new();
    keys.extend(from.pinned.then(|| ("pinned", note::literal(true))));
    keys.extend(
        (from.importance > so_far.note.importance.max(0.5))
            .then(|| ("importance", note::literal(from.importance))),
    );
    if from.status == Status::Active && !keys.is_empty() {
        plan.set_keys(target, &keys)
    } else {
        Ok(())
    }
}
