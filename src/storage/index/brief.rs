//! The order of the brief, which the index keeps so that only its first notes are read.

use rusqlite::params_from_iter;

use super::{Outcome, Selection, Snapshot, snapshot::count};
use crate::domain::note::{NoteType, Status, StoredNote};

/// The most pinned notes and preferences that a brief could hold.
const MOST_STANDING: usize = 250;

/// Which part of the brief a note belongs to. The number is stored in the index.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum BriefTier {
    Pinned = 0,
    Preference = 1,
    Plain = 2,
    /// It is for all work, but an import has given it triggers too, by which it can still arrive.
    Offered = 3,
    /// It has commands and no guard, so it would reach an agent only after the command has run.
    ForCommands = 4,
    /// It has other triggers.
    Triggered = 5,
}

impl BriefTier {
    /// Returns the tier that a note belongs to.
    pub fn of(note: &StoredNote) -> Self {
        if note.pinned {
            Self::Pinned
        } else if note.note_type == NoteType::Preferences {
            Self::Preference
        } else if note.has_offered_triggers() {
            Self::Offered
        } else if note.triggers.has_command() && note.triggers.guard.is_off() {
            Self::ForCommands
        } else if note.triggers.can_match() {
            Self::Triggered
        } else {
            Self::Plain
        }
    }
}

/// A note's place in the brief.
pub struct BriefEntry {
    pub key: i64,
    pub id: String,
    /// Which of the groups of tiers it is in.
    group: usize,
    /// Whether it follows the project's own notes of that group.
    follows_project: bool,
    importance: f64,
    time: i64,
    source_place: Option<String>,
    path: String,
}

impl Snapshot {
    /// Returns the first `limit` of the selected notes that are not summaries, in the brief's
    /// order.
    ///
    /// The `groups` of tiers follow one another. Within a group the notes go by importance, then
    /// newest first, and the notes of one imported file in its order. After the pins and preferences, the notes of the `project` audiences come
    /// first in their group.
    pub fn in_brief_order(
        &self,
        selection: &Selection,
        project: &[i64],
        limit: usize,
        groups: &[&[BriefTier]],
    ) -> Outcome<Vec<BriefEntry>> {
        let (condition, values) = selection.condition_for_few_rows();
        // The index holds the notes of each status, audience and tier in order already.
        let mut statement = self.connection.prepare(&format!(
            "SELECT key, id, importance, brief_time, source_place, path
             FROM notes INDEXED BY notes_in_brief
             WHERE {condition} AND type <> 'session' AND status = ? AND audience = ? AND tier = ?
             ORDER BY importance DESC, brief_time DESC, source_place, path LIMIT {limit}"
        ))?;
        let mut notes = Vec::new();
        for (group, tiers) in groups.iter().enumerate() {
            if notes.len() >= limit {
                break;
            }
            for (status, audience) in statuses_and_audiences(selection) {
                for &tier in *tiers {
                    let bucket = [status.to_owned().into(), audience.into(), (tier as i64).into()];
                    let values = params_from_iter(values.iter().cloned().chain(bucket));
                    let follows_project = tier >= BriefTier::Plain && !project.contains(&audience);
                    for row in statement.query_map(values, |row| row.try_into())? {
                        let (key, id, importance, time, source_place, path) = row?;
                        notes.push(BriefEntry {
                            key,
                            id,
                            group,
                            follows_project,
                            importance,
                            time,
                            source_place,
                            path,
                        });
                    }
                }
            }
        }
        notes.sort_by(|a, b| {
            (a.group, a.follows_project)
                .cmp(&(b.group, b.follows_project))
                .then(b.importance.total_cmp(&a.importance))
                .then(b.time.cmp(&a.time))
                .then(a.source_place.cmp(&b.source_place))
                .then(a.path.cmp(&b.path))
        });
        notes.truncate(limit);
        Ok(notes)
    }

    /// Returns the ids of the selected pinned notes and preferences that a brief could hold.
    pub fn standing_ids(&self, selection: &Selection) -> Outcome<Vec<String>> {
        let groups: [&[BriefTier]; 2] = [&[BriefTier::Pinned], &[BriefTier::Preference]];
        let notes = self.in_brief_order(selection, &[], MOST_STANDING, &groups)?;
        Ok(notes.into_iter().map(|note| note.id).collect())
    }

    /// Counts the selected active notes that have triggers, other than pins and preferences.
    pub fn count_triggered(&self, selection: &Selection) -> Outcome<usize> {
        let (condition, values) = selection.condition();
        let sql = format!(
            "SELECT count(*) FROM notes INDEXED BY notes_in_brief
             WHERE {condition} AND type <> 'session' AND status = 'active' AND tier >= {}",
            BriefTier::ForCommands as i64
        );
        self.connection.query_row(&sql, params_from_iter(values), |row| count(row.get(0)?))
    }
}

/// Pairs each status of the selection, as the index stores it, with each of its audiences.
fn statuses_and_audiences(selection: &Selection) -> Vec<(&'static str, i64)> {
    let mut pairs = Vec::new();
    for &status in &selection.statuses {
        let stored = if status == Status::Expired { Status::Active } else { status };
        for &audience in &selection.audiences {
            pairs.push((stored.as_str(), audience));
        }
    }
    pairs.sort_unstable();
    pairs.dedup();
    pairs
}
