//! Which notes a request is about, and the SQL that says so.

use rusqlite::types::Value;

use crate::{
    base::{
        clock::{Moment, TypedTime},
        text::name_key,
    },
    domain::{
        note::{NoteType, Status},
        trigger::Guard,
    },
};

/// The filters that choose notes in a query. They are applied before any limit.
#[derive(Clone, Default)]
pub struct Selection {
    /// The keys from [`Snapshot::audiences`](super::Snapshot::audiences). With none, nothing is
    /// selected, so no query can forget who is asking.
    pub audiences: Vec<i64>,
    /// Whether session summaries are left out.
    pub without_sessions: bool,
    /// The keys of the summaries that are selected all the same.
    pub but_sessions: Vec<i64>,
    /// The day against which notes expire.
    pub today: Moment,
    /// The statuses that are wanted, or none for any.
    pub statuses: Vec<Status>,
    pub note_type: Option<NoteType>,
    pub tags: Vec<String>,
    pub proposed_by: Option<String>,
    pub session: Option<String>,
    pub branch: Option<String>,
    /// Only notes that were updated at this time or later.
    pub since: Option<TypedTime>,
    /// Only notes that were in force at this time.
    pub held_at: Option<TypedTime>,
    /// Leaves out notes that only ask for others to be retired, once they are approved.
    pub only_memories: bool,
    pub only_guards: bool,
    /// Only the notes with these keys.
    pub only: Option<Vec<i64>>,
    /// None of the notes with these keys.
    pub without: Vec<i64>,
}

impl Selection {
    /// Returns the SQL expression for a note's status on the selection's day.
    pub(super) fn status(&self) -> String {
        format!("iif(expires <= {} AND status = 'active', 'expired', status)", self.today.0)
    }

    /// Returns the SQL condition and the values for its parameters. Only numbers and our own words
    /// are written into the condition itself.
    pub(super) fn condition(&self) -> (String, Vec<Value>) {
        self.condition_after(format!("audience IN ({})", numbers(&self.audiences)))
    }

    /// Does the same for a statement that tests only a few rows at each run.
    pub(super) fn condition_for_few_rows(&self) -> (String, Vec<Value>) {
        self.condition_after(self.has_audience())
    }

    /// Returns a test of a row's audience that uses no index, and no table: SQLite would build one
    /// for an `IN` at each run.
    pub(super) fn has_audience(&self) -> String {
        format!("instr(',{},', ',' || audience || ',')", numbers(&self.audiences))
    }

    fn condition_after(&self, has_audience: String) -> (String, Vec<Value>) {
        let mut parts = vec![has_audience];
        let mut values: Vec<Value> = Vec::new();
        if !self.statuses.is_empty() {
            let words: Vec<&str> = self.statuses.iter().map(|status| status.as_str()).collect();
            parts.push(format!("{} IN ('{}')", self.status(), words.join("', '")));
        }
        if self.without_sessions && self.but_sessions.is_empty() {
            parts.push("type <> 'session'".to_owned());
        } else if self.without_sessions {
            parts
                .push(format!("(+type <> 'session' OR +key IN ({}))", numbers(&self.but_sessions)));
        }
        if let Some(note_type) = self.note_type {
            parts.push(format!("type = '{note_type}'"));
        }
        if let Some(time) = self.since {
            parts.push(format!("updated >= {}", time.beside_in_sql("updated")));
        }
        if let Some(time) = self.held_at {
            let ended = "coalesce(replaced, ended)";
            parts.push(format!(
                "began <= {} AND {ended} > {} AND expires > {} AND NOT retires",
                time.beside_in_sql("began"),
                time.beside_in_sql(ended),
                time.on_calendar.0
            ));
        }
        if self.only_memories {
            parts.push("NOT (retires AND status = 'active')".to_owned());
        }
        if self.only_guards {
            parts.push("guard <> ?".to_owned());
            values.push(Guard::Off.as_str().to_owned().into());
        }
        // The `+` keeps SQLite from choosing its index by these terms.
        if let Some(keys) = &self.only {
            parts.push(format!("+key IN ({})", numbers(keys)));
        }
        if !self.without.is_empty() {
            parts.push(format!("+key NOT IN ({})", numbers(&self.without)));
        }
        for tag in &self.tags {
            parts.push("instr(tags, ?)".to_owned());
            values.push(format!(" {}/", name_key(tag.trim_start_matches('#'))).into());
        }
        let names = [
            ("proposed_by = ?", &self.proposed_by),
            ("session = ?", &self.session),
            ("branch = ?", &self.branch),
        ];
        for (part, name) in names {
            if let Some(name) = name {
                parts.push(part.to_owned());
                values.push(name.clone().into());
            }
        }
        (parts.join(" AND "), values)
    }
}

/// Writes keys as a list for `IN (…)`. It starts with 0, which is no key, because SQLite would fold
/// an empty list away together with the terms that choose an index.
pub(super) fn numbers(keys: &[i64]) -> String {
    keys.iter().fold("0".to_owned(), |list, key| format!("{list},{key}"))
}
