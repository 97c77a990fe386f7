//! Which repositories' notes a call reads, and the decisions on their versions that a plan holds.

use std::{collections::btree_map::Entry, path::Path};

use super::{Plan, QueryResult, Store, View};
use crate::{
    base::{
        clock::Moment,
        error::{Error, ErrorKind, Result},
    },
    domain::{
        note::{NotePath, Parsed, Status, StoredNote, version_hash},
        scope::Audience,
    },
    storage::{
        index::Record,
        team::{Agreement, PlannedAgreement, TeamFolder},
        vault::{Change, label},
    },
};

/// Whose `.mam` folders are read together with the vault, if they are trusted.
#[derive(Clone, Copy, PartialEq)]
pub enum Repositories {
    None,
    /// That of the checkout which the caller works in.
    OfCaller,
    /// One checkout of each project on this machine.
    All,
}

impl Store {
    /// Returns a store for work on the vault alone, which neither reads nor changes a checkout.
    pub fn without_repositories(&self) -> Self {
        let mut store = Self { repositories: Repositories::None, ..self.clone() };
        store.vault.may_change_checkouts = false;
        store
    }

    /// Returns the `.mam` folder of the caller's checkout, trusted or not.
    pub fn team_folder(&self) -> Option<TeamFolder> {
        TeamFolder::of(&self.caller, &self.settings)
    }

    /// Returns the `.mam` folder of the caller's checkout if it has notes and is not trusted, with
    /// how many files there are.
    pub fn untrusted_folder(&self) -> Option<(TeamFolder, usize)> {
        let team = self.team_folder().filter(|team| !team.is_trusted())?;
        let count: usize = team.files().iter().map(|directory| directory.files.len()).sum();
        if count > 0 { Some((team, count)) } else { None }
    }

    pub(super) fn trusted_folders(&self) -> Vec<TeamFolder> {
        match self.repositories {
            Repositories::None => Vec::new(),
            Repositories::OfCaller => {
                Vec::from_iter(self.team_folder().filter(TeamFolder::is_trusted))
            }
            Repositories::All => TeamFolder::all_trusted(&self.settings),
        }
    }
}

impl<'a> View<'a> {
    /// Returns the folder that a repository's note is in.
    pub fn team_of(&self, note: &StoredNote) -> Option<&'a TeamFolder> {
        let root = note.checkout()?;
        self.teams.iter().find(|team| team.root() == root)
    }

    /// Whether a note of the vault was shared, and the remote's default branch has since dropped it.
    pub fn is_dropped_by_team(&self, record: &Record) -> QueryResult<bool> {
        let note = &record.note;
        let has_dropped = |team: &TeamFolder| {
            team.audience.is_same(&note.audience()) && team.has_dropped(&note.id)
        };
        if !note.is_shared
            || record.own_status != Status::Active
            || !self.teams.iter().any(has_dropped)
        {
            return Ok(false);
        }
        let is_in_checkout =
            |other: &Record| other.note.repository.is_some() && other.note.status == Status::Active;
        Ok(matches!(note.status, Status::Active | Status::Shared)
            && !self.snapshot.with_id(&note.id)?.iter().any(is_in_checkout))
    }

    /// Finds the trusted guard that stands in for an untrusted version of its file.
    pub fn guard_kept_for(&self, record: &Record) -> QueryResult<Option<Record>> {
        if !record.note.is_untrusted() {
            return Ok(None);
        }
        let inside = |it: &Record| Some(it.note.note_path().in_team_folder()?.1.to_owned());
        let mut namesakes = self.snapshot.with_stem(record.note.note_path().stem())?.into_iter();
        Ok(namesakes.find(|other| other.note.is_kept_guard() && inside(other) == inside(record)))
    }

    /// Returns the project of a file, if it is one of the repositories' notes or their agreement.
    pub fn audience_of_file(&self, path: &NotePath) -> Option<&Audience> {
        let is_theirs = |team: &&TeamFolder| team.holds(path) || team.agreement_path() == *path;
        self.teams.iter().find(is_theirs).map(|team| &team.audience)
    }

    /// Reads a repository's note from its file as that is now. If it is no longer a trusted version
    /// and the note was a guard, the result is that guard.
    pub fn read_trusted(&self, path: &NotePath) -> Option<Parsed> {
        let (_, inside) = path.in_team_folder()?;
        let read = |team: &TeamFolder, path: &NotePath| {
            let bytes = team.read_note(path)?;
            let modified = Path::new(path.as_str()).metadata().ok()?.modified().ok()?;
            let parsed = team.repository().parse(path, &bytes, Moment::of(modified)).ok()?;
            if parsed.note.is_untrusted() { None } else { Some(parsed) }
        };
        let team = self.teams.iter().find(|team| team.holds(path)).or(self.teams.first())?;
        read(team, path)
            .or_else(|| read(team, &NotePath::new(&label(&team.standing_guard(inside)?))))
    }
}

impl Plan<'_> {
    /// Lets `decide` change the person's agreement with a repository, which is trusted from then on.
    pub fn decide_on(
        &mut self,
        team: &TeamFolder,
        decide: impl FnOnce(&mut Agreement) -> Result<()>,
    ) -> Result<()> {
        match self.agreements.entry(team.agreement_path()) {
            Entry::Occupied(planned) => decide(&mut planned.into_mut().agreement),
            Entry::Vacant(free) => decide(&mut free.insert(team.plan_agreement()?).agreement),
        }
    }

    /// Trusts what this plan makes of trusted versions, and returns the changes that record all its
    /// decisions.
    pub(super) fn agreement_changes(&mut self, changes: &[Change]) -> Result<Vec<Change>> {
        for change in changes {
            let (Some(before), Some(after)) = (&change.before, &change.after) else { continue };
            let Some(team) = self.view.teams.iter().find(|team| team.holds(&before.path)) else {
                continue;
            };
            if team.is_trusted_on_record(&version_hash(&before.path, &before.bytes)) {
                self.decide_on(team, |agreement| team.agree(agreement, &after.path, &after.bytes))?;
            }
        }
        let planned = std::mem::take(&mut self.agreements).into_values();
        Ok(planned.map(PlannedAgreement::into_change).collect())
    }
}

/// Refuses to change the copy that stands in for a guard's file.
pub(super) fn check_not_kept_guard(note: &StoredNote) -> Result<()> {
    if !note.is_kept_guard() {
        return Ok(());
    }
    let message =
        format!("the file of the guard {} was changed or deleted in the checkout", note.id);
    Err(Error::new(ErrorKind::Forbidden, message)
        .with_hint("put the file back, or accept the change with `mam project trust`"))
}
