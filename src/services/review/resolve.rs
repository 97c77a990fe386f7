//! Settles a conflict. What loses stays in the history, or in the vault as a retired note.

use super::{
    ConflictKind,
    conflicts::{contradictions, in_files},
};
use crate::{
    base::{
        clock::Moment,
        error::{Error, ErrorKind, Result},
        text::random_hex,
    },
    domain::note::{self, Status, link_values, original_stem, text_value},
    services::write::{
        Saved,
        decide::{activate, link, retire, turn_down},
        propose::new_id,
    },
    storage::{
        index::Record,
        store::{Plan, QueryResult, Store},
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
        let is_ours = |(_, notes): &(ConflictKind, Vec<Record>)| {
            [Some(&kept), other.as_ref()]
                .into_iter()
                .flatten()
                .all(|wanted| notes.iter().any(|record| record.key == wanted.key))
        };
        let (kind, mut notes) =
            match (in_files(plan.view)?.into_iter().find(is_ours), other.clone()) {
                (Some(group), _) => group,
                // A person may see a contradiction that the words do not show.
                (None, Some(other)) => (ConflictKind::Contradiction, vec![kept.clone(), other]),
                (None, None) => (
                    ConflictKind::Contradiction,
                    contradictions(plan.view)?
                        .into_iter()
                        .filter(is_ours)
                        .flat_map(|(_, notes)| notes)
                        .collect(),
                ),
            };
        if notes.is_empty() {
            return Err(Error::new(
                ErrorKind::NotFound,
                format!("{} is in no open conflict", kept.note.path),
            )
            .with_hint("`mam conflicts` lists them")
            .into());
        }
        notes.iter().try_for_each(|record| store.check_rights(record))?;
        if kind == ConflictKind::Copy {
            return copies(plan, &kept, &notes, both);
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
            _ => prevail(plan, &kept, &notes),
        }
    })
}

/// `notes` start with the original, unless it is gone.
fn copies(plan: &mut Plan, kept: &Record, notes: &[Record], both: bool) -> QueryResult<Vec<Saved>> {
    let (original, mut saved) =
        (Some(&notes[0]).filter(|first| first.note.status != Status::Conflict), Vec::new());
    if let Some(original) = original {
        if !both && kept.key != original.key {
            let bytes = plan.bytes(kept)?;
            note::check_header(&kept.note.note_path(), &bytes)?;
            plan.set_bytes(original, bytes)?;
        }
        saved.push(Saved::of(plan, original, original.note.status));
    }
    for copy in notes.iter().filter(|record| record.note.status == Status::Conflict) {
        let (path, bytes) = (copy.note.note_path(), plan.bytes(copy)?);
        if original.is_some() && !both {
            plan.add(Change::remove(path, bytes));
            continue;
        }
        let stem = original_stem(path.stem()).unwrap_or(path.stem());
        let new_path = plan.free_path(path.directory(), stem, "other", ".md")?;
        let id = original
            .map(|_| ("id", text_value(new_id(copy.note.note_type, plan.now(), &random_hex()))));
        let revised = note::set_keys(&path, &bytes, id.as_slice())?;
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

fn renumber(plan: &mut Plan, record: &Record, stays: bool) -> QueryResult<Saved> {
    let id = new_id(record.note.note_type, plan.now(), &random_hex());
    plan.set_keys(record, &[("id", text_value(&id))])?;
    let status = match record.note.status {
        status if stays => status,
        Status::Candidate => turn_down(plan, record).map(|()| Status::Rejected)?,
        _ => retire(plan, record).map(|()| Status::Deprecated)?,
    };
    Ok(Saved { id, ..Saved::of(plan, record, status) })
}

pub fn tell_apart(plan: &mut Plan, kept: &Record, others: &[Record]) -> QueryResult<Vec<Saved>> {
    let mut links = kept.note.distinct_from.clone();
    for other in others {
        let link = link(plan, &other.note.note_path(), &other.note.id)?;
        plan.set_keys(kept, &[("distinct_from", link_values(&links, &link))])?;
        links.push(link);
    }
    Ok(vec![Saved::of(plan, kept, kept.note.status)])
}

pub fn prevail(plan: &mut Plan, kept: &Record, losers: &[Record]) -> QueryResult<Vec<Saved>> {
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
