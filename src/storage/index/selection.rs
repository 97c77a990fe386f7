//! Which notes a request is about, and the SQL that says so.

use rusqlite::types::Value;

use crate::{
    base::{clock::Moment, text::name_key},
    domain::{
        note::{NoteType, Status},
        trigger::Guard,
    },
};

/// It is applied before any limit.
#[derive(Clone, Default)]
pub struct Selection {
    /// From [`Snapshot::audiences`](super::Snapshot::audiences). There is no way to select without
    /// them.
    pub audiences: Vec<i64>,
    pub without_sessions: bool,
    pub today: Moment,
    /// Empty for any.
    pub statuses: Vec<Status>,
    pub note_type: Option<NoteType>,
    pub tags: Vec<String>,
    pub proposed_by: Option<String>,
    pub session: Option<String>,
    pub branch: Option<String>,
    pub since: Option<Moment>,
    /// Only notes that were in force at this time.
    pub held_at: Option<Moment>,
    /// Leaves out notes that only ask for others to be retired, once they are approved.
    pub only_memories: bool,
    pub only_guards: bool,
}

impl Selection {
    /// The status on the selection's day.
    pub(super) fn status(&self) -> String {
        format!("iif(expires <= {} AND status = 'active', 'expired', status)", self.today.0)
    }

    /// The SQL condition and its values. Only numbers and our own words are written into it.
    pub(super) fn condition(&self) -> (String, Vec<Value>) {
        let mut parts = vec![format!("audience IN ({})", numbers(&self.audiences))];
        let mut values: Vec<Value> = Vec::new();
        if !self.statuses.is_empty() {
            let words: Vec<&str> = self.statuses.iter().map(|status| status.as_str()).collect();
            parts.push(format!("{} IN ('{}')", self.status(), words.join("', '")));
        }
        parts.extend(self.without_sessions.then(|| "type <> 'session'".to_owned()));
        parts.extend(self.note_type.map(|note_type| format!("type = '{note_type}'")));
        parts.extend(self.since.map(|since| format!("updated >= {}", since.0)));
        parts.extend(self.held_at.map(|Moment(time)| {
            format!(
                "began <= {time} AND coalesce(replaced, ended) > {time} AND expires > {time} AND \
                 NOT retires"
            )
        }));
        parts.extend(self.only_memories.then(|| "NOT (retires AND status = 'active')".to_owned()));
        if self.only_guards {
            parts.push("guard <> ?".to_owned());
            values.push(Guard::Off.as_str().to_owned().into());
        }
        let tags = self
            .tags
            .iter()
            .map(|tag| ("instr(tags, ?)", format!(" {}/", name_key(tag.trim_start_matches('#')))));
        let names = [
            ("proposed_by = ?", &self.proposed_by),
            ("session = ?", &self.session),
            ("branch = ?", &self.branch),
        ];
        for (part, value) in
            tags.chain(names.into_iter().filter_map(|(part, name)| Some((part, name.clone()?))))
        {
            parts.push(part.to_owned());
            values.push(value.into());
        }
        (parts.join(" AND "), values)
    }
}

/// Never an empty list, from which SQLite would fold away the terms that choose an index.
pub(super) fn numbers(keys: &[i64]) -> String {
    keys.iter().fold("0".to_owned(), |list, key| format!("{list},{key}"))
}
