//! Writes the note that an item has drafted.

use super::{
    ItemKind,
    item::{DraftHeader, TidyStep},
    topics::TOPIC_TAG,
};
use crate::{
    base::{clock::Moment, day::Day, yaml::Assignment},
    domain::{
        note::{Status, StoredNote, list_value, literal, text_value},
        trigger::Triggers,
    },
    services::write::{self, NewNote, Saved, candidate_keys, link, new_id},
    storage::{
        index::Record,
        store::{Plan, QueryResult},
    },
};

/// The importance of a topic note. It is low, so that the note does not crowd its own sources out
/// of the brief.
const TOPIC_IMPORTANCE: f64 = 0.1;

/// Adds the step's draft to the plan as a new note. One that is active at once supersedes its
/// sources now; a candidate does so when it is confirmed.
pub fn write_draft(
    plan: &mut Plan,
    step: &TidyStep,
    header: &DraftHeader,
    sources: &[Record],
) -> QueryResult<Saved> {
    let active_since = header.active_since.as_deref().and_then(Moment::parse);
    let mut links = Vec::new();
    for source in sources {
        links.push(link(plan, &source.note.note_path(), &source.note.id)?);
    }
    let (status, mut keys) = if active_since.is_some() {
        (Status::Active, vec![("source", text_value("tidy"))])
    } else {
        (Status::Candidate, candidate_keys(None, "tidy"))
    };
    let mut replaced = Vec::new();
    if header.replaces {
        replaced.extend(sources.iter().map(|source| &source.note));
    }
    keys.extend(descriptive_keys(step.item.kind, header, &replaced));
    keys.push(("derived_from", list_value(&links)));
    keys.push(("supersedes", if header.replaces { list_value(&links) } else { None }));
    let is_set = |key: &str| keys.iter().any(|(set, _)| *set == key);
    keys.extend(write::inherited_keys(&Triggers::default(), is_set, &replaced));

    let time = active_since.unwrap_or(plan.now());
    let draft = step.item.draft.as_deref().unwrap_or_default();
    let note = NewNote {
        id: new_id(header.note_type, time, &step.item.key),
        title: header.title.as_deref(),
        note_type: header.note_type,
        audience: step.audience.clone(),
        status,
        time,
        keys,
        body: &write::validate::body(plan.view.store, draft)?,
    };
    let (saved, parsed) = match sources {
        [source] if step.item.kind == ItemKind::Cues => note.add_as_copy(plan, source)?,
        _ => note.add_to(plan)?,
    };
    if status == Status::Active {
        let retired = sources.iter().map(|source| (source.clone(), Status::Superseded)).collect();
        let path = parsed.note.note_path();
        write::retire_replaced(plan, &path, &saved.id, retired, Some(plan.now()))?;
    }
    Ok(saved)
}

/// Returns the keys that decide how the note is found and ranked. It takes them over from the notes
/// that it replaces, so that it is found as they were.
fn descriptive_keys(
    item_kind: ItemKind,
    header: &DraftHeader,
    replaced: &[&StoredNote],
) -> Vec<Assignment> {
    let gathered = |list: fn(&StoredNote) -> &Vec<String>| -> Vec<&str> {
        replaced.iter().flat_map(|note| list(note)).map(String::as_str).collect()
    };
    let kind = header.kind.or(replaced.first().map(|note| note.kind));
    let is_pinned = replaced.iter().any(|note| note.pinned);
    let mut importance = replaced.iter().map(|note| note.importance).reduce(f64::max);
    let mut tags = gathered(|note| &note.tags);
    if item_kind == ItemKind::Topic {
        importance = importance.or(Some(TOPIC_IMPORTANCE));
        tags.push(TOPIC_TAG);
    }
    let mut cues = gathered(|note| &note.cues);
    cues.extend(header.cues.iter().map(String::as_str));
    vec![
        ("kind", kind.and_then(|kind| text_value(kind.as_str()))),
        ("pinned", if is_pinned { literal(true) } else { None }),
        ("importance", importance.and_then(literal)),
        ("expires", last_expiry(replaced).and_then(literal)),
        ("review_after", replaced.iter().find_map(|note| note.review_after).and_then(literal)),
        ("tags", list_value(tags)),
        ("aliases", list_value(gathered(|note| &note.aliases))),
        ("cues", list_value(cues)),
        ("cites", list_value(gathered(|note| &note.cites))),
    ]
}

/// Returns the day on which the last of the notes expires, or `None` if one of them never does.
fn last_expiry(notes: &[&StoredNote]) -> Option<Day> {
    let days: Vec<Day> = notes.iter().map(|note| note.expires).collect::<Option<_>>()?;
    days.into_iter().max()
}
