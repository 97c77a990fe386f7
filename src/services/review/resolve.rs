//! Settles a conflict. What loses stays in the history, or in the vault as a retired note.

use super::{
    ConflictKind,
    conflicts::{ConflictGroup, contradictions, file_conflicts},
};
use crate::{
    base::{
        clock::Moment,
        error::{Error, ErrorKind, Result},
        text::random_hex,
    },
    domain::note::{self, Status, link_values, original_stem, text_value},
    services::write::{Saved, activate, link, new_id, retire, turn_down},
    storage::{
        index::Record,
        store::{Plan, QueryResult, Store, View},
        vault::{Change, Version},
    },
};

/// Keeps the note `keep` in its conflict with `other`, or in all that it has. With `both`, the
/// others stay too, as notes of their own.
pub fn resolve(store: &Store, keep: &str, other: Option<&str>, both: bool) -> Result<Vec<Saved>> {
    store.require_consent()?;
    store.write("resolve", |plan| {
        let kept = plan.view.find(keep)?;
        let other = other.map(|name| plan.view.find(name)).transpose()?;
        let ConflictGroup { kind, mut notes } = find_conflict(plan.view, &kept, other.as_ref())?;
        if notes.is_empty() {
            return Err(Error::new(
                ErrorKind::NotFound,
                format!("{} is in no open conflict", kept.note.path),
            )
            .with_hint("`mam conflicts` lists them")
            .into());
        }
        for record in &notes {
            store.check_rights(record)?;
        }
        if kind == ConflictKind::Copy {
            return settle_copies(plan, &kept, &notes, both);
        }
        notes.retain(|record| record.key != kept.key);
        match kind {
            ConflictKind::Markers => Err(Error::invalid(format!(
                "{} holds both versions, and only you can choose",
                kept.note.path
            ))
            .with_hint("run `mam edit` on it, keep one version and delete the markers")
            .into()),
            ConflictKind::SameId => notes.iter().map(|loser| renumber(plan, loser, both)).collect(),
            _ if both => tell_apart(plan, &kept, &notes),
            _ => replace_losers(plan, &kept, &notes),
        }
    })
}

/// Finds the conflict that `kept` has with `other` or, with none named, all that it has. The group
/// is empty if there is none.
fn find_conflict(view: &View, kept: &Record, other: Option<&Record>) -> QueryResult<ConflictGroup> {
    let holds = |group: &ConflictGroup, wanted: &Record| {
        group.notes.iter().any(|record| record.key == wanted.key)
    };
    for group in file_conflicts(view)? {
        if holds(&group, kept) && other.is_none_or(|other| holds(&group, other)) {
            return Ok(group);
        }
    }
    let mut notes = Vec::new();
    if let Some(other) = other {
        // A person may see a contradiction that the words do not show.
        notes = vec![kept.clone(), other.clone()];
    } else {
        for group in contradictions(view)? {
            if holds(&group, kept) {
                notes.extend(group.notes);
            }
        }
    }
    Ok(ConflictGroup { kind: ConflictKind::Contradiction, notes })
}

/// Gives the original the `kept` version and removes its copies. With `both`, or if the original is
/// gone, the copies become notes of their own. `notes` start with the original if there is one.
fn settle_copies(
    plan: &mut Plan,
    kept: &Record,
    notes: &[Record],
    both: bool,
) -> QueryResult<Vec<Saved>> {
    let original = notes.first().filter(|first| first.note.status != Status::Conflict);
    let mut saved = Vec::new();
    if let Some(original) = original {
        if !both && kept.key != original.key {
            let bytes = plan.bytes(kept)?;
            note::check_header(&kept.note.note_path(), &bytes)?;
            plan.set_bytes(original, bytes)?;
        }
        saved.push(Saved::of(plan, original, original.note.status));
    }
    for copy in notes.iter().filter(|record| record.note.status == Status::Conflict) {
        let path = copy.note.note_path();
        let bytes = plan.bytes(copy)?;
        if original.is_some() && !both {
            plan.add(Change::remove(path, bytes));
            continue;
        }
        let stem = original_stem(path.stem()).unwrap_or(path.stem());
        let new_path = plan.free_path(path.directory(), stem, "other", ".md")?;
        let mut keys = Vec::new();
        if original.is_some() {
            keys.push(("id", text_value(new_id(copy.note.note_type, plan.now(), &random_hex()))));
        }
        let revised = note::set_keys(&path, &bytes, &keys)?;
        let parsed = note::parse(&new_path, &revised, Moment::default())
            .map_err(|problem| problem.refusal(&path))?;
        saved.push(Saved::at(plan.view, &parsed.note.id, &new_path, parsed.note.status));
        plan.add(Change {
            before: Some(Version { path, bytes }),
            after: Some(Version { path: new_path, bytes: revised }),
            follows: false,
        });
    }
    Ok(saved)
}

/// Gives a new id to a note that shared one, and retires or rejects it unless it `stays`.
fn renumber(plan: &mut Plan, record: &Record, stays: bool) -> QueryResult<Saved> {
    let id = new_id(record.note.note_type, plan.now(), &random_hex());
    plan.set_keys(record, &[("id", text_value(&id))])?;
    let status = if stays {
        record.note.status
    } else if record.note.status == Status::Candidate {
        turn_down(plan, record)?;
        Status::Rejected
    } else {
        retire(plan, record)?;
        Status::Deprecated
    };
    Ok(Saved { id, ..Saved::of(plan, record, status) })
}

/// Records in `kept` that it neither repeats nor contradicts the `others`.
fn tell_apart(plan: &mut Plan, kept: &Record, others: &[Record]) -> QueryResult<Vec<Saved>> {
    let mut links = kept.note.distinct_from.clone();
    for other in others {
        let link = link(plan, &other.note.note_path(), &other.note.id)?;
        plan.set_keys(kept, &[("distinct_from", link_values(&links, &link))])?;
        links.push(link);
    }
    Ok(vec![Saved::of(plan, kept, kept.note.status)])
}

/// Makes `kept` active in place of the active `losers`, and rejects the candidates among them.
fn replace_losers(plan: &mut Plan, kept: &Record, losers: &[Record]) -> QueryResult<Vec<Saved>> {
    if !matches!(kept.note.status, Status::Active | Status::Candidate) {
        return Err(Error::invalid(format!(
            "{} is {}, so it cannot be the one that stays",
            kept.note.id, kept.note.status
        ))
        .with_hint("confirm it first")
        .into());
    }
    let (candidates, active): (Vec<Record>, Vec<Record>) =
        losers.iter().cloned().partition(|record| record.note.status == Status::Candidate);
    let status = activate(plan, kept, Some(plan.now()), &active)?;
    plan.touch(kept)?;
    let mut saved = vec![Saved::of(plan, kept, status)];
    saved.extend(active.iter().map(|loser| Saved::of(plan, loser, Status::Superseded)));
    for loser in &candidates {
        turn_down(plan, loser)?;
        saved.push(Saved::of(plan, loser, Status::Rejected));
    }
    Ok(saved)
}
