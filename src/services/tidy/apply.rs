//! Carries out a plan as one change set, or declines parts of it.

use schemars::JsonSchema;
use serde::Serialize;

use super::{
    Item, ItemKind,
    item::{Action, Heading, Step},
    plans::{self, DECLINED},
    topics::TOPIC_TAG,
};
use crate::{
    base::{
        clock::Moment,
        error::{Error, ErrorKind, Result},
        text::Source,
    },
    domain::{
        note::{NotePath, Status, StoredNote, list_value, literal, text_value},
        scope::Reach,
        trigger::Triggers,
    },
    services::{
        review,
        write::{self, Edit, NewNote, Saved, candidate_keys, link, new_id},
    },
    storage::{
        index::Record,
        store::{Plan, QueryResult, Store},
        vault::Change,
    },
};

/// A topic note is a map for the person, and should not crowd its own sources out of the brief.
const TOPIC_IMPORTANCE: f64 = 0.1;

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
    let (mut steps, declined) = (plans::load(store, token)?, plans::declined(store)?);
    steps.retain(|step| !declined.contains(&step.item.key));
    let steps = pick(steps, chosen)?;
    store.write("tidy", |plan| {
        let mut created = Vec::new();
        for step in &steps {
            let notes = step
                .sources
                .iter()
                .map(|(path, revision)| unchanged(plan, path, revision))
                .collect::<QueryResult<Vec<_>>>()?;
            match (&step.action, notes.split_first()) {
                (Action::Write(heading), _) => created.push(write(plan, step, heading, &notes)?),
                (Action::AddTriggers(triggers), Some((record, _))) => {
                    let Triggers { paths, commands, .. } = triggers.clone();
                    let edit = Edit { paths, commands, ..Edit::default() };
                    let keys = write::edited_trigger_keys(
                        &store.caller,
                        &record.note,
                        &plan.bytes(record)?,
                        &edit,
                    )?;
                    plan.set_keys(record, &keys)?;
                    plan.touch(record)?;
                }
                (Action::KeepFirst, Some((kept, others))) => {
                    for other in others {
                        if step.item.kind == ItemKind::Duplicate {
                            review::take_labels(plan, &other.note, kept)?;
                        } else {
                            review::take_standing(plan, &other.note, kept)?;
                        }
                    }
                    write::activate(plan, kept, Some(plan.now()), others)?;
                }
                _ => notes.iter().try_for_each(|record| write::retire_for_good(plan, record))?,
            }
        }
        Ok(Applied { items: steps.iter().map(|step| step.item.clone()).collect(), created })
    })
}

/// Makes sure that these items of the recent plans are not offered again.
pub fn decline(store: &Store, chosen: &[&str]) -> Result<Vec<Item>> {
    let mut steps: Vec<Step> = plans::tokens(store)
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
        let (path, known) = (NotePath::new(DECLINED), plans::declined(store)?);
        let lines: String = items
            .iter()
            .filter(|item| !known.contains(&item.key))
            .map(|item| format!("{}\n", item.key))
            .collect();
        plan.add(match store.vault.read(&path)? {
            Some(old) => {
                let text = Source::decode(&old).text.trim_end().to_owned();
                Change::replace(path, old, format!("{text}\n{lines}").into_bytes())
            }
            None => Change::create(path, lines.into_bytes()),
        });
        Ok(items.clone())
    })
}

fn pick(mut steps: Vec<Step>, chosen: &[&str]) -> Result<Vec<Step>> {
    let is_it = |step: &Step, name: &str| step.item.key == name || step.item.kind.as_str() == name;
    if let Some(unknown) = chosen.iter().find(|name| !steps.iter().any(|step| is_it(step, name))) {
        return Err(Error::new(ErrorKind::NotFound, format!("the plan has no item {unknown}"))
            .with_hint("`mam tidy` shows the key of each"));
    }
    steps.retain(|step| chosen.is_empty() || chosen.iter().any(|name| is_it(step, name)));
    Ok(steps)
}

fn outdated() -> Error {
    Error::new(
        ErrorKind::Changed,
        "the notes have changed since that plan was made; nothing was applied",
    )
    .with_hint("run `mam tidy` for a new one")
}

fn unchanged(plan: &Plan, path: &str, revision: &str) -> QueryResult<Record> {
    let mut found = plan.view.snapshot.linked(path)?;
    found.retain(|record| {
        record.note.path == path
            && record.note.revision == revision
            && record.note.status == record.own_status
            && plan.view.sees(record)
    });
    let record = found.pop().ok_or_else(outdated)?;
    plan.view.store.check_rights(&record)?;
    Ok(record)
}

fn write(
    plan: &mut Plan,
    step: &Step,
    heading: &Heading,
    sources: &[Record],
) -> QueryResult<Saved> {
    if !plan.view.snapshot.with_id_ending(&step.item.key)?.is_empty() {
        return Err(outdated().into());
    }
    let active_since = heading.active_since.as_deref().and_then(Moment::parse);
    let links = sources
        .iter()
        .map(|source| link(plan, &source.note.note_path(), &source.note.id))
        .collect::<QueryResult<Vec<_>>>()?;
    // A note that takes others' place is found as they were.
    let replaced = || sources.iter().filter(|_| heading.replaces).map(|source| &source.note);
    let inherited =
        |list: fn(&StoredNote) -> &Vec<String>| replaced().flat_map(list).map(String::as_str);
    let is_topic = step.item.kind == ItemKind::Topic;
    let mut keys = active_since
        .map_or_else(|| candidate_keys(None, "tidy"), |_| vec![("source", text_value("tidy"))]);
    keys.extend([
        (
            "kind",
            heading
                .kind
                .or(replaced().next().map(|note| note.kind))
                .and_then(|kind| text_value(kind.as_str())),
        ),
        ("pinned", literal(true).filter(|_| replaced().any(|note| note.pinned))),
        (
            "importance",
            replaced()
                .map(|note| note.importance)
                .reduce(f64::max)
                .or(is_topic.then_some(TOPIC_IMPORTANCE))
                .and_then(literal),
        ),
        (
            "expires",
            replaced()
                .map(|note| note.expires.as_ref())
                .reduce(|a, b| a.and(b).and(a.max(b)))
                .flatten()
                .and_then(literal),
        ),
        ("review_after", replaced().find_map(|note| note.review_after.as_ref()).and_then(literal)),
        ("tags", list_value(inherited(|note| &note.tags).chain(is_topic.then_some(TOPIC_TAG)))),
        ("aliases", list_value(inherited(|note| &note.aliases))),
        (
            "cues",
            list_value(inherited(|note| &note.cues).chain(heading.cues.iter().map(String::as_str))),
        ),
        ("cites", list_value(inherited(|note| &note.cites))),
        ("derived_from", list_value(&links)),
        ("supersedes", list_value(&links).filter(|_| heading.replaces)),
    ]);
    let is_set = |key: &str| keys.iter().any(|(set, _)| *set == key);
    keys.extend(write::inherited_keys(
        &Triggers::default(),
        is_set,
        &replaced().collect::<Vec<_>>(),
    ));
    let time = active_since.unwrap_or(plan.now());
    let note = NewNote {
        id: new_id(heading.note_type, time, &step.item.key),
        title: heading.title.as_deref(),
        note_type: heading.note_type,
        audience: step.audience.clone(),
        status: if active_since.is_some() { Status::Active } else { Status::Candidate },
        time,
        keys,
        body: &write::validate::body(
            plan.view.store,
            step.item.draft.as_deref().unwrap_or_default(),
        )?,
    };
    let (saved, parsed) = match sources {
        [source] if step.item.kind == ItemKind::Cues => note.add_as_copy(plan, source)?,
        _ => note.add_to(plan)?,
    };
    if active_since.is_some() {
        let replaced = sources.iter().map(|source| (source.clone(), Status::Superseded)).collect();
        write::retire_replaced(
            plan,
            &parsed.note.note_path(),
            &saved.id,
            replaced,
            Some(plan.now()),
        )?;
    }
    Ok(saved)
}
