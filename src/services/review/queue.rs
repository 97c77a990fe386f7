//! Everything that waits for a person, from every agent, with what it takes to decide.

use serde::Serialize;

use crate::{
    base::{clock::Moment, error::Result, text::diff, words::word_enum},
    domain::{
        note::{self, Note, NoteType, Status},
        scope::Reach,
        trigger::Triggers,
    },
    services::{
        recall::{NoteName, Search},
        write::{
            Flag, Inherited, Related, Verdict,
            decide::is_due,
            inherit::{guard_losses, inherited_by_file},
            verdict::{self, Alike},
        },
    },
    storage::{
        index::{Record, Selection},
        store::{QueryResult, Store, View},
    },
};

/// How many items are worked out unless a limit is given, and how many summaries are read for
/// flags.
const USUAL_LIMIT: usize = 200;
const SUMMARIES: usize = 20;

word_enum! {
    /// Why a note is in the queue.
    pub enum Waiting ("reason") {
        /// It was proposed.
        Candidate = "candidate",
        /// Its `review_after` date has come.
        Due = "due",
        /// Code that it cites has changed or is gone.
        Stale = "stale",
        /// It is a summary, active without review, that reads like an injected instruction.
        Flagged = "flagged",
        /// Its guard came with an import, and guards nothing until it is reviewed.
        Guard = "guard",
    }
}

/// What waits for review.
#[derive(Clone, Debug, Serialize, schemars::JsonSchema)]
#[non_exhaustive]
pub struct Queue {
    /// The candidates, oldest first, then the rest.
    pub results: Vec<QueueItem>,
    /// How many there are, beyond the limit too.
    pub total: usize,
}

/// One note to decide on.
#[derive(Clone, Debug, Serialize, schemars::JsonSchema)]
#[non_exhaustive]
pub struct QueueItem {
    /// Its front matter, with its cues if the caller is a person.
    #[serde(flatten)]
    pub note: Note,
    /// Its text.
    pub body: String,
    /// Why it is here.
    pub reason: Waiting,
    /// How it stands to the closest of the `similar` notes.
    pub verdict: Verdict,
    /// What to look at twice.
    pub flags: Vec<Flag>,
    /// Notes of its scope that are like it.
    pub similar: Vec<Related>,
    /// The notes that confirming it retires.
    pub replaces: Vec<Replaced>,
    /// The places that it cites, and whose code has changed or is gone.
    pub stale_citations: Vec<String>,
}

/// A note that a candidate would take the place of.
#[derive(Clone, Debug, Serialize, schemars::JsonSchema)]
#[non_exhaustive]
pub struct Replaced {
    /// That note.
    #[serde(flatten)]
    pub note: NoteName,
    /// From its text to the candidate's, as a unified diff.
    pub diff: String,
    /// Its triggers and its guard.
    #[serde(flatten)]
    pub triggers: Triggers,
}

pub fn queue(store: &Store, filters: &Search) -> Result<Queue> {
    store.read(|view| {
        let selection = filters.selection(view, Reach::Widest)?;
        let with_status = |status| {
            let is_wanted = filters.statuses.is_empty() || filters.statuses.contains(&status);
            Selection {
                statuses: vec![status],
                audiences: if is_wanted { selection.audiences.clone() } else { Vec::new() },
                only_memories: true,
                ..selection.clone()
            }
        };
        let mut waiting = view.snapshot.newest(&with_status(Status::Candidate), usize::MAX)?;
        waiting
            .sort_by(|a, b| (&a.note.created, &a.note.path).cmp(&(&b.note.created, &b.note.path)));
        let active = with_status(Status::Active);
        let mut doubtful = view.snapshot.mentioning(&active, "\"review_after\":")?;
        doubtful.extend(view.snapshot.mentioning(&active, "\"unconfirmed_guard\":")?);
        if view.worktree.exists() {
            doubtful.extend(view.snapshot.mentioning(&active, "\"cites\":")?);
        }
        if selection.note_type.is_none_or(|wanted| wanted == NoteType::Session) {
            doubtful.extend(
                view.snapshot.newest(
                    &Selection { note_type: Some(NoteType::Session), ..active },
                    SUMMARIES,
                )?,
            );
        }
        doubtful.sort_by(|a, b| a.note.path.cmp(&b.note.path));
        doubtful.dedup_by_key(|record| record.key);
        let mut all = Vec::new();
        for record in waiting.into_iter().chain(doubtful) {
            all.extend(reason(view, &record)?.map(|reason| (record, reason)));
        }
        let total = all.len();
        let items = all
            .into_iter()
            .take(filters.limit.unwrap_or(USUAL_LIMIT))
            .map(|(record, reason)| item(view, record, reason));
        Ok(Queue { results: items.collect::<QueryResult<_>>()?, total })
    })
}

/// One note as it is now, if it still waits.
pub fn queue_item(store: &Store, name: &str) -> Result<Option<QueueItem>> {
    store.read(|view| {
        let record = view.find(name)?;
        reason(view, &record)?.map(|reason| item(view, record, reason)).transpose()
    })
}

fn reason(view: &View, record: &Record) -> QueryResult<Option<Waiting>> {
    let note = &record.note;
    Ok(match note.status {
        Status::Candidate => Some(Waiting::Candidate),
        Status::Active if !note.unconfirmed_guard.is_off() => Some(Waiting::Guard),
        Status::Active if !view.stale_citations(note).is_empty() => Some(Waiting::Stale),
        Status::Active if note.review_after.is_some() && is_due(note, view.store.clock.today()) => {
            Some(Waiting::Due)
        }
        Status::Active if note.note_type == NoteType::Session && note.confirmed.is_none() => {
            Flag::all_in(&view.snapshot.body(record)?)
                .contains(&Flag::Injection)
                .then_some(Waiting::Flagged)
        }
        _ => None,
    })
}

/// A note as confirming it would leave it, if it is to replace the notes named in `also_replaced`
/// too: with all that it inherits. Beside it is a sentence for each guard that would be weakened.
pub fn as_confirmed(
    store: &Store,
    name: &str,
    also_replaced: &[String],
) -> Result<(Note, Vec<String>)> {
    store.read(|view| {
        let mut replaced: Vec<Record> =
            also_replaced.iter().map(|name| view.find(name)).collect::<QueryResult<_>>()?;
        let (mut note, _) = with_inherited(view, &view.find(name)?, replaced.clone())?;
        replaced.extend(view.snapshot.replaced_by(&note)?.into_iter().map(|(old, _)| old));
        let losses = guard_losses(&note.triggers_to_review(), &replaced);
        if !store.caller.reads_cues() {
            note.cues.clear();
        }
        Ok((note, losses))
    })
}

/// A note and its bytes as they will be once it has inherited from the `replaced` notes and, if it
/// is a candidate, from those that it supersedes.
fn with_inherited(
    view: &View,
    record: &Record,
    mut replaced: Vec<Record>,
) -> QueryResult<(Note, Vec<u8>)> {
    let path = record.note.note_path();
    // A file that has changed this instant cannot be confirmed with this item's revision anyway.
    let bytes = view.store.file_of(record).unwrap_or_default();
    if record.note.may_inherit() {
        replaced.extend(view.snapshot.replaced_by(&record.note)?.into_iter().map(|(old, _)| old));
    }
    replaced.retain(|old| old.own_status == Status::Active);
    let sources: Vec<&Note> = replaced.iter().map(|old| &old.note).collect();
    let keys = inherited_by_file(&record.note, &bytes, &sources);
    if !keys.is_empty()
        && let Ok(inheriting) = note::set_keys(&path, &bytes, &keys)
        && let Ok(parsed) = note::parse(&path, &inheriting, Moment::default())
    {
        let Note {
            pinned,
            importance,
            tags,
            aliases,
            cues,
            cites,
            triggers,
            unconfirmed_guard,
            ..
        } = parsed.note;
        let note = Note {
            pinned,
            importance,
            tags,
            aliases,
            cues,
            cites,
            triggers,
            unconfirmed_guard,
            ..record.note.clone()
        };
        return Ok((note, inheriting));
    }
    Ok((record.note.clone(), bytes))
}

fn item(view: &View, record: Record, reason: Waiting) -> QueryResult<QueueItem> {
    let body = view.snapshot.body(&record)?;
    let (mut note, bytes) = if reason == Waiting::Candidate {
        with_inherited(view, &record, Vec::new())?
    } else {
        (record.note, Vec::new())
    };
    let (mut replaces, mut alike) = (Vec::new(), Vec::new());
    if reason == Waiting::Candidate {
        alike = verdict::alike(view, &note, &body)?;
        for (old, status) in view.snapshot.replaced_by(&note)? {
            alike.retain(|other: &Alike| other.record.key != old.key);
            let new = if status == Status::Superseded {
                format!("{}\n", body.trim())
            } else {
                String::new()
            };
            replaces.push(Replaced {
                note: NoteName::of(view, &old),
                diff: diff(&format!("{}\n", view.snapshot.body(&old)?.trim()), &new),
                triggers: old.note.triggers,
            });
        }
    }
    let reads_cues = view.store.caller.reads_cues();
    let mut similar = Vec::new();
    for other in &alike {
        let mut related = other.related(view);
        if other.record.own_status == Status::Active {
            let mut keys = inherited_by_file(&note, &bytes, &[&other.record.note]);
            keys.retain(|(key, _)| reads_cues || *key != "cues");
            related.inherited = Inherited::describe(keys);
        }
        similar.push(related);
    }
    if !reads_cues {
        note.cues.clear();
    }
    Ok(QueueItem {
        reason,
        verdict: alike.first().map_or(Verdict::New, |closest| closest.verdict),
        flags: Flag::all_in(&format!("{}\n{body}", note.title)),
        similar,
        replaces,
        stale_citations: view.stale_citations(&note),
        body,
        note,
    })
}
