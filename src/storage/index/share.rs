//! The part of the index that a selection can be in, for a caller who may see little of a vault.
//!
//! Each section has one term that marks its note's audience and whether the note is active. Asking
//! for a word together with those marks lets FTS5 skip all other notes.

use super::{Outcome, Posting, Selection, Snapshot, snapshot::count};
use crate::domain::note::Status;

/// A share is worth using if the other notes are so many, and so many times more than its own.
const LEAST_OTHERS: usize = 500;
const LEAST_TIMES_MORE: usize = 2;

/// Returns the term that marks a section. It starts with a private-use character, which no text's
/// term has.
pub(super) fn mark(audience: i64, is_active: bool) -> String {
    format!("\u{f0000}{}{audience}", if is_active { 'a' } else { 'o' })
}

/// The sections of some audiences, as an FTS5 expression.
pub struct Share(pub(super) String);

impl Snapshot {
    /// Returns the share that holds all the selected notes, if it is a small part of the index.
    pub fn small_share(&self, selection: &Selection) -> Outcome<Option<Share>> {
        let all = self.totals()?.notes;
        if all < LEAST_OTHERS {
            return Ok(None);
        }
        let is_active = |status: &Status| matches!(status, Status::Active | Status::Expired);
        let is_active_only =
            !selection.statuses.is_empty() && selection.statuses.iter().all(is_active);
        let sql = format!(
            "SELECT coalesce(sum(notes), 0) FROM tallies WHERE {} AND (status = \
             'active' OR NOT {is_active_only})",
            selection.has_audience()
        );
        let own = self.connection.query_row(&sql, [], |row| count(row.get(0)?))?;
        if all.saturating_sub(own) < LEAST_OTHERS.max(own * LEAST_TIMES_MORE) {
            return Ok(None);
        }
        // No audience has the key 0, which keeps the expression whole if there is no other.
        let mut marks = vec![mark(0, true)];
        for audience in &selection.audiences {
            marks.push(mark(*audience, true));
            if !is_active_only {
                marks.push(mark(*audience, false));
            }
        }
        Ok(Some(Share(format!("(\"{}\")", marks.join("\" OR \"")))))
    }

    /// Counts the sections of a share.
    pub fn sections_in(&self, share: &Share) -> Outcome<usize> {
        self.connection
            .prepare_cached("SELECT count(*) FROM words WHERE words MATCH ?")?
            .query_row([&share.0], |row| count(row.get(0)?))
    }

    /// Does what [`matching`](Self::matching) does, within a share.
    pub fn matching_in(&self, share: &Share, expression: &str) -> Outcome<Vec<Posting>> {
        self.matching(&format!("{} AND {expression}", share.0))
    }
}
