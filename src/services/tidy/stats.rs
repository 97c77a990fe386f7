//! Counts what the memory holds, and how it is used.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    base::{
        clock::{Clock, Moment},
        error::Result,
    },
    domain::{
        note::{NoteType, Status, StoredNote},
        scope::Reach,
    },
    services::recall::rounded,
    storage::{
        store::Store,
        usage::{ActionCounts, Help, Usage},
    },
};

/// How many of the most used notes are listed, and how many of the least used.
const LISTED: usize = 5;
/// How far back the figures on recent use go.
const RECENT_DAYS: f64 = 30.0;
const WEEKS: i64 = 8;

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
    /// How often a person had to teach what a note or a candidate already said.
    pub repeats: usize,
    /// The same for the last 30 days.
    pub repeats_lately: usize,
    /// How often notes helped at a tool call.
    #[serde(flatten)]
    pub actions: ActionCounts,
    /// The last eight weeks, oldest first.
    pub weeks: Vec<Week>,
}

/// How often notes helped in one week.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Week {
    /// Its Monday, as `YYYY-MM-DD`.
    pub start: String,
    /// The counts.
    #[serde(flatten)]
    pub help: Help,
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

/// Works out the figures for the notes that the caller may see.
pub fn stats(store: &Store) -> Result<Stats> {
    let now = store.clock.now();
    let today = store.clock.today();
    let (records, usage) = store.read(|view| {
        let records = view.snapshot.newest(&view.selection(Reach::Widest)?, usize::MAX)?;
        Ok((records, Usage::read(store, view.sees_everything())))
    })?;
    let mut notes: Vec<StoredNote> = records.into_iter().map(|record| record.note).collect();
    for note in &mut notes {
        note.status = note.status_on(today);
    }
    let candidates: Vec<&StoredNote> =
        notes.iter().filter(|note| note.status == Status::Candidate).collect();
    let oldest = candidates.iter().map(|note| note.written()).min();
    let by_use = most_used_first(&notes, &usage);
    let recent_uses: Vec<_> = usage
        .uses
        .iter()
        .filter(|(time, _)| now.days_since(*time) <= RECENT_DAYS)
        .map(|(_, used)| used)
        .collect();
    Ok(Stats {
        notes: notes.len(),
        by_type: count_by(&notes, |note| note.note_type.to_string()),
        by_scope: count_by(&notes, StoredNote::place),
        by_status: count_by(&notes, |note| note.status.to_string()),
        queue: candidates.len(),
        queue_age_days: oldest.map(|oldest| now.days_since(oldest) as usize),
        track_usage: store.settings.track_usage,
        most_used: by_use.iter().take(LISTED).filter(|note| note.uses > 0).cloned().collect(),
        least_used: by_use.iter().rev().take(LISTED).cloned().collect(),
        characters_given: usage.uses.iter().map(|(_, used)| used.characters).sum(),
        characters_given_lately: recent_uses.iter().map(|used| used.characters).sum(),
        repeats: usage.uses.iter().map(|(_, used)| used.repeated.len()).sum(),
        repeats_lately: recent_uses.iter().map(|used| used.repeated.len()).sum(),
        actions: ActionCounts::of_uses(usage.uses.iter().map(|(_, used)| used)),
        weeks: weeks(store.clock, &usage),
        hooks: hook_times(recent_uses.iter().filter_map(|used| used.microseconds).collect()),
    })
}

/// Counts how notes helped in each of the latest weeks of the user's calendar.
fn weeks(clock: Clock, usage: &Usage) -> Vec<Week> {
    let today = clock.today();
    let mut weeks = Vec::new();
    for weeks_back in (0..WEEKS).rev() {
        let monday = today.plus_days(-today.days_since_monday() - 7 * weeks_back);
        let times =
            clock.in_own_zone(monday).instant..clock.in_own_zone(monday.plus_days(7)).instant;
        let in_week = usage.uses.iter().filter(|(time, _)| times.contains(time));
        let uses: Vec<_> = in_week.map(|(_, used)| used).collect();
        weeks.push(Week { start: monday.date(), help: Help::of_uses(&uses) });
    }
    weeks
}

/// Counts the notes that have each value of `key`.
fn count_by(notes: &[StoredNote], key: fn(&StoredNote) -> String) -> BTreeMap<String, usize> {
    let mut counts = BTreeMap::new();
    for note in notes {
        *counts.entry(key(note)).or_default() += 1;
    }
    counts
}

/// Describes the use of each active note that is not a summary, most used first.
fn most_used_first(notes: &[StoredNote], usage: &Usage) -> Vec<NoteUse> {
    let mut described = Vec::new();
    for note in notes {
        if note.status != Status::Active || note.note_type == NoteType::Session {
            continue;
        }
        let (uses, last_used) = usage.of(note);
        described.push(NoteUse {
            id: note.id.to_string(),
            title: note.title.clone(),
            uses,
            last_used: last_used.map(Moment::date_time),
            vitality: rounded(usage.vitality(note, 0.0)),
        });
    }
    described.sort_by(|a, b| b.uses.cmp(&a.uses).then(b.vitality.total_cmp(&a.vitality)));
    described
}

/// Sums up how long hooks took, to a tenth of a millisecond. Returns `None` if none ran.
fn hook_times(mut microseconds: Vec<u64>) -> Option<HookTimes> {
    if microseconds.is_empty() {
        return None;
    }
    microseconds.sort_unstable();
    let count = microseconds.len();
    let percentile = |percent: usize| (microseconds[count * percent / 100] / 100) as f64 / 10.0;
    Some(HookTimes { count, median_ms: percentile(50), p95_ms: percentile(95) })
}
