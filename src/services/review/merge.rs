//! Merges one note into another.

use super::preview::with_inherited;
use crate::{
    base::{
        error::{Error, Result},
        text::{Relation, Statement},
    },
    domain::note::{self, Parsed, Status, StoredNote, USUAL_IMPORTANCE, list_value},
    services::{
        compare::{NoteText, Strictness, compare, has_contradicting_part, points_to},
        write::{Saved, inherit::notice_guard_losses, link, retire_replaced, triggers, validate},
    },
    storage::{
        index::Record,
        store::{Plan, QueryResult, Store},
    },
};

/// Adds what `name` says to the note `into`, which then supersedes it. With a `revision`, it is
/// refused unless `name` still has that one.
pub fn merge(store: &Store, name: &str, into: &str, revision: Option<&str>) -> Result<Saved> {
    store.require_consent()?;
    store.write("merge", |plan| {
        let source = plan.changeable(name)?;
        let target = plan.changeable(into)?;
        if let Some(revision) = revision {
            source.check_revision(revision)?;
        }
        plan_merge(plan, &source, &target)
    })
}

/// Plans that `target` takes the text and the labels of `source`, and takes its place towards the
/// notes that `source` was to supersede.
pub fn plan_merge(plan: &mut Plan, source: &Record, target: &Record) -> QueryResult<Saved> {
    let body = plan.view.snapshot.body(source)?;
    let target_body = plan.view.snapshot.body(target)?;
    check_mergeable((&source.note, &body), (&target.note, &target_body))?;

    let path = target.note.note_path();
    let target_text = Statement::read(&parse_planned(plan, target)?.sections.concat());
    if Statement::read(&body).relation_to(&target_text) != Relation::Same {
        plan.set_bytes(target, note::append(&path, &plan.bytes(target)?, body.trim())?)?;
    }

    // A note that was confirmed has retired what it supersedes already.
    let mut superseded = Vec::new();
    if source.own_status == Status::Candidate {
        superseded = plan.view.snapshot.replaced_by(&source.note)?;
        superseded.retain(|(old, _)| old.key != target.key && old.key != source.key);
    }
    if target.note.status == Status::Candidate {
        // Nothing unconfirmed may retire a note, so these stay until the target is confirmed.
        take_labels(plan, &source.note, target)?;
        take_supersedes(plan, &superseded, target)?;
        superseded.clear();
    } else {
        let (heir, _) = with_inherited(plan.view, source, &superseded);
        take_labels(plan, &heir, target)?;
        for (old, _) in &superseded {
            take_standing(plan, &old.note, target)?;
        }
    }
    plan.touch(target)?;

    let saved = Saved::of(plan, target, target.note.status);
    notice_guard_losses(plan, &saved.triggers, superseded.iter().map(|(old, _)| old));
    let mut retired = vec![(source.clone(), Status::Superseded)];
    retired.extend(superseded);
    retire_replaced(plan, &path, &target.note.id, retired, Some(plan.now()))?;
    Ok(saved)
}

/// Refuses a merge that would lose something, or make one note say two things that disagree. Each
/// note comes with its body.
pub fn check_mergeable(
    (source, body): (&StoredNote, &str),
    (target, target_body): (&StoredNote, &str),
) -> Result<()> {
    if source.path == target.path
        || !source.audience().is_same(&target.audience())
        || !matches!(target.status, Status::Active | Status::Candidate)
        || !source.retires.is_empty()
    {
        return Err(Error::invalid(
            "a note is merged only into another active note or candidate of its own scope and \
             owner",
        )
        .with_hint("choose another note, or move one to the other's scope first")
        .with_command_line_hint(
            "choose another note, or move one first with `mam edit ID --scope SCOPE`",
        ));
    }
    if source.repository.is_some() || target.repository.is_some() {
        return Err(Error::invalid("a repository's note is not merged with another")
            .with_hint("edit it, or replace it with a note that says both"));
    }
    if source.expires.is_some() && source.expires != target.expires {
        let message = format!("{} expires, and would not once it is merged", source.id);
        return Err(Error::invalid(message).with_hint("confirm it as a note of its own"));
    }
    if contradicts((source, body), (target, target_body)) {
        return Err(Error::invalid(format!(
            "{} contradicts {}, and one note must not say both",
            source.id, target.id
        ))
        .with_hint("replace one with the other, or keep them as two notes"));
    }
    Ok(())
}

/// Tells whether two notes disagree, unless a person has said that they do not. Different triggers
/// are no excuse here, since the merged note would have the triggers of both.
fn contradicts(
    (source, body): (&StoredNote, &str),
    (target, target_body): (&StoredNote, &str),
) -> bool {
    if points_to(&source.distinct_from, target) || points_to(&target.distinct_from, source) {
        return false;
    }
    let old = NoteText::of(target, target_body);
    let new = NoteText::of(source, body);
    // A merge is refused for whatever either a card or the list of conflicts would report.
    [Strictness::Incoming, Strictness::Stored]
        .into_iter()
        .any(|strictness| compare(&old, &new, strictness).relation == Relation::Contradicts)
        || has_contradicting_part(target_body, body)
}

/// Adds the `superseded` notes to those that the candidate `target` retires once it is confirmed.
fn take_supersedes(
    plan: &mut Plan,
    superseded: &[(Record, Status)],
    target: &Record,
) -> QueryResult<()> {
    let mut links = target.note.supersedes.clone();
    for (old, _) in superseded {
        if !points_to(&links, &old.note) {
            links.push(link(plan, &old.note.note_path(), &old.note.id)?);
        }
    }
    if links != target.note.supersedes {
        plan.set_keys(target, &[("supersedes", list_value(&links))])?;
    }
    Ok(())
}

/// Gives `target` whatever helped to find `from`: its labels, its triggers and its standing.
pub fn take_labels(plan: &mut Plan, from: &StoredNote, target: &Record) -> Result<()> {
    let lists = [
        ("tags", "tag", validate::tags(&from.tags)),
        ("aliases", "alias", list_value(&from.aliases)),
        ("cues", "cue", list_value(&from.cues)),
        ("cites", "cites", list_value(&from.cites)),
    ];
    for (key, singular, added) in lists {
        if added.is_some() {
            let written = note::written_list(&plan.bytes(target)?, key, singular);
            plan.set_keys(target, &[(key, note::extended(written, added))])?;
        }
    }
    let so_far = parse_planned(plan, target)?;
    let trigger_keys = triggers::merged_keys(from, &so_far.note, &plan.bytes(target)?)?;
    plan.set_keys(target, &trigger_keys)?;
    take_standing(plan, from, target)
}

/// Gives `target` the pin and the importance of `from`, if a person has confirmed that note.
pub fn take_standing(plan: &mut Plan, from: &StoredNote, target: &Record) -> Result<()> {
    let so_far = parse_planned(plan, target)?;
    let mut keys = Vec::new();
    if from.pinned {
        keys.push(("pinned", note::literal(true)));
    }
    if from.importance > so_far.note.importance.max(USUAL_IMPORTANCE) {
        keys.push(("importance", note::literal(from.importance)));
    }
    if from.status == Status::Active && !keys.is_empty() {
        plan.set_keys(target, &keys)?;
    }
    Ok(())
}

/// Parses a note as the plan has left it so far.
fn parse_planned(plan: &Plan, record: &Record) -> Result<Parsed> {
    validate::parsed(&record.note.note_path(), &plan.bytes(record)?)
}
