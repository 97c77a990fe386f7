//! The index as one caller may see it.

use super::{QueryResult, SourceCache, Store, Worktree};
use crate::{
    base::{
        clock::Moment,
        error::{Error, ErrorKind},
        secrets,
        text::{first_chars, one_line},
    },
    domain::{
        note::{Citation, NotePath, Status, StoredNote},
        scope::{Audience, Reach, Scope},
    },
    storage::{
        index::{Record, Selection, Snapshot},
        team::TeamFolder,
    },
};

/// The shortest ending that may stand for an id.
const SHORTEST_ENDING: usize = 4;

/// What a service reads from: the index at one moment, the caller, and the caller's checkout.
pub struct View<'a> {
    pub store: &'a Store,
    pub snapshot: &'a Snapshot,
    pub worktree: Worktree,
    /// The repositories whose notes the index holds beside the vault's.
    pub teams: &'a [TeamFolder],
    pub(super) sources: SourceCache,
}

impl View<'_> {
    /// Selects every note within `reach` of the caller, whatever its status.
    pub fn selection(&self, reach: Reach) -> QueryResult<Selection> {
        let audiences =
            self.snapshot.audiences(|audience| self.store.caller.sees(audience, reach))?;
        Ok(Selection { audiences, today: self.today()?, ..Selection::default() })
    }

    /// Returns the day against which notes expire. Finding the time zone takes a millisecond, so
    /// that is done only on the days around an expiry.
    pub fn today(&self) -> QueryResult<Moment> {
        let now = self.store.clock.now();
        let is_close = self.snapshot.expires_between(now.plus_days(-2), now.plus_days(2))?;
        Ok(if is_close { self.store.clock.today() } else { now })
    }

    /// Returns the places that a note cites, and whose code has changed or is gone.
    pub fn stale_citations(&self, note: &StoredNote) -> Vec<String> {
        if note.cites.is_empty()
            || !self.worktree.exists()
            || !self.store.caller.has_code_of(&note.audience())
        {
            return Vec::new();
        }
        let citations = note.cites.iter().map(|cite| Citation::read(cite));
        citations
            .filter(|citation| !self.worktree.has(citation))
            .map(|citation| citation.place())
            .collect()
    }

    /// Returns the note that says that it supersedes `old`, or else the last one that `old` says
    /// superseded it.
    pub fn next_version(&self, old: &Record) -> QueryResult<Option<Record>> {
        if let Some(newer) = self.snapshot.replacement_of(old)? {
            return Ok(Some(newer));
        }
        let Some(link) = old.note.superseded_by.last() else { return Ok(None) };
        Ok(self.snapshot.linked(link)?.pop())
    }

    /// Whether the caller sees every scope, and so may be told of things that belong to none, such
    /// as a file that could not be loaded.
    pub fn sees_everything(&self) -> bool {
        let caller = &self.store.caller;
        caller.sees(&Audience::of(Scope::Unknown), Reach::Widest) && caller.owner().is_none()
    }

    /// Whether the caller may know that this note exists.
    pub fn sees(&self, record: &Record) -> bool {
        self.store.caller.sees(&record.note.audience(), Reach::Widest)
    }

    /// Finds the one note that an id, an id's ending, a path or a link names. A note that the
    /// caller may not see is not found, in the same words as one that does not exist.
    pub fn find(&self, name: &str) -> QueryResult<Record> {
        let name = name.trim();
        let visible = |mut records: Vec<Record>| {
            records.retain(|record| self.sees(record));
            records
        };
        let mut found = visible(self.snapshot.linked(&self.as_indexed(name))?);
        if found.is_empty() && name.chars().count() >= SHORTEST_ENDING {
            found = visible(self.snapshot.with_id_ending(name)?);
            found.retain(|record| record.note.status != Status::Shared);
            // No repository can take over the name of a note in the vault.
            if found.iter().any(|record| record.note.repository.is_none()) {
                found.retain(|record| record.note.repository.is_none());
            }
        }
        if found.iter().any(|record| record.note.status != Status::Conflict) {
            found.retain(|record| record.note.status != Status::Conflict);
        }
        let name = one_line(&secrets::redact(name));
        let name = first_chars(&name, 200);
        if found.len() > 1 {
            let paths: Vec<&str> = found.iter().map(|record| record.note.path.as_str()).collect();
            return Err(Error::new(
                ErrorKind::Ambiguous,
                format!("{name} names {} notes: {}", paths.len(), paths.join(", ")),
            )
            .with_hint("give the path of the one that you mean")
            .into());
        }
        let missing = || {
            Error::new(ErrorKind::NotFound, format!("memory not found: {name}")).with_hint("list the notes of every status to see the ids; `mam doctor` names files that were skipped").with_command_line_hint(
                "`mam list --status all` shows the ids; `mam doctor` names files that were skipped",
            )
        };
        let missing_here = || match self.store.untrusted_folder() {
            Some(_) => missing()
                .with_hint("this repository's own notes are not read until `mam project trust`"),
            None => missing(),
        };
        Ok(found.pop().ok_or_else(missing_here)?)
    }

    /// Spells a name that may be a path as the index does. `.mam/` starts a path in the checkout.
    fn as_indexed(&self, name: &str) -> String {
        let inside = name.trim_start_matches("./").strip_prefix(".mam/");
        match (inside, self.teams) {
            (Some(inside), [team]) => team.note_path(inside).to_string(),
            _ if NotePath::new(name).in_team_folder().is_some() => name.to_owned(),
            _ => self.store.vault.relative(name),
        }
    }
}
