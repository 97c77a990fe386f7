//! What the memory holds, and how it is used.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    base::{clock::Moment, error::Result},
    domain::{
        note::{NoteType, Status, StoredNote},
        scope::Reach,
    },
    services::recall::{on_day, rounded},
    storage::{
        store::Store,
        usage::{ActionCounts, Usage},
    },
};

const LISTED: usize = 5;
const RECENT_DAYS: f64 = 30.0;

/// Figures on the notes that the caller may see.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Stats {
    /// How many notes there are.
    pub notes: usize,
    /// The same for each type.
    pub by_type: BTreeMap<String, usize>,
    /// For each scope: `global`, or `project:NAME` and the like.
    pub by_scope: BTreeMap<String, usize>,
    /// For each status.
    pub by_status: BTreeMap<String, usize>,
    /// How many candidates wait.
    pub queue: usize,
    /// For how many days the oldest has.
    pub queue_age_days: Option<usize>,
    /// Whether use is counted at all.
    pub track_usage: bool,
    /// The active notes that were used most.
    pub most_used: Vec<NoteUse>,
    /// And those that were used least.
    pub least_used: Vec<NoteUse>,
    /// How many characters agents have been given, as far back as the record goes.
    pub characters_given: usize,
    /// The same for the last 30 days.
    pub characters_given_lately: usize,
    /// The hooks of the last 30 days.
    pub hooks: Option<HookTimes>,
    /// How often notes helped at a tool call.
    #[serde(flatten)]
    pub actions: ActionCounts,
}

/// How much one note is used.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct NoteUse {
    /// Its id.
    pub id: String,
    /// Its title.
    pub title: String,
    /// How often it matched a prompt, was asked for or was read.
    pub uses: usize,
    /// When last.
    pub last_used: Option<String>,
    /// From 0 to 1.
    pub vitality: f64,
}

/// How long hooks took to reply.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct HookTimes {
    /// How many there were.
    pub count: usize,
    /// The median, in milliseconds.
    pub median_ms: f64,
    /// What 95 in 100 stayed under.
    pub p95_ms: f64,
}

pub fn stats(store: &Store) -> Result<Stats> {
    let (now, today) = (store.clock.now(), store.clock.today());
    let (records, usage) = store.read(|view| {
        Ok((
            view.snapshot.newest(&view.selection(Reach::Widest)?, usize::MAX)?,
            Usage::read(store, view.sees_everything()),
        ))
    })?;
    let notes: Vec<StoredNote> =
        records.into_iter().map(|record| on_day(record.note, today)).collect();
    let tally = |key: fn(&StoredNote) -> String| {
        notes.iter().fold(BTreeMap::new(), |mut counts, note| {
            *counts.entry(key(note)).or_default() += 1;
            counts
        })
    };
    let waiting: Vec<&StoredNote> =
        notes.iter().filter(|note| note.status == Status::Candidate).collect();
    let oldest = waiting.iter().map(|note| note.written()).min();
    let describe = |note: &StoredNote| {
        let (uses, last) = usage.of(note);
        NoteUse {
            id: note.id.clone(),
            title: note.title.clone(),
            uses,
            last_used: last.map(Moment::date_time),
            vitality: rounded(usage.vitality(note, 0.0)),
        }
    };
    let mut used: Vec<NoteUse> = notes
        .iter()
        .filter(|note| note.status == Status::Active && note.note_type != NoteType::Session)
        .map(describe)
        .collect();
    used.sort_by(|a, b| b.uses.cmp(&a.uses).then(b.vitality.total_cmp(&a.vitality)));
    let lately = || {
        usage
            .uses
            .iter()
            .filter(|(time, _)| now.days_since(*time) <= RECENT_DAYS)
            .map(|(_, used)| used)
    };
    let mut times: Vec<u64> = lately().filter_map(|used| used.microseconds).collect();
    times.sort_unstable();
    let at = |percent: usize| (times[times.len() * percent / 100] / 100) as f64 / 10.0;
    Ok(Stats {
        notes: notes.len(),
        by_type: tally(|note| note.note_type.to_string()),
        by_scope: tally(StoredNote::place),
        by_status: tally(|note| note.status.to_string()),
        queue: waiting.len(),
        queue_age_days: oldest.map(|oldest| now.days_since(oldest) as usize),
        track_usage: store.settings.track_usage,
        most_used: used.iter().take(LISTED).filter(|note| note.uses > 0).cloned().collect(),
        least_used: used.iter().rev().take(LISTED).cloned().collect(),
        characters_given: usage.uses.iter().map(|(_, used)| used.characters).sum(),
        characters_given_lately: lately().map(|used| used.characters).sum(),
        actions: ActionCounts::of_uses(usage.uses.iter().map(|(_, used)| used)),
        hooks: (!times.is_empty()).then(|| HookTimes {
            count: times.len(),
            median_ms: at(50),
            p95_ms: at(95),
        }),
    })
}
