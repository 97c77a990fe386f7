//! The person's decisions about one repository. They change only as part of a change set, so that
//! `undo` takes a decision back together with the files that it was about.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
};

use serde::{Deserialize, Serialize};

use super::{TEAMS, TeamFolder, reviewed};
use crate::{
    base::{
        error::{IoContext, Result},
        fs::{create_private_dir, read_if_present},
    },
    domain::note::{NotePath, version_hash},
    storage::vault::{Change, label},
};

pub const FILE: &str = "agreement.json";

/// What a person has trusted and rejected in one repository.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Agreement {
    /// The worktree in which it was trusted, and then the main one.
    pub(super) checkouts: Vec<String>,
    /// The origin at that time. Another one's default branch has no say. With none, the first to be
    /// added counts.
    pub(super) origin: Option<String>,
    /// The hashes of versions.
    pub(super) trusted: BTreeSet<String>,
    pub(super) rejected: BTreeSet<String>,
    /// The latest decision on each file that is a guard, or has been one.
    pub(super) guards: BTreeMap<String, GuardDecision>,
}

/// What the person last decided about a file that guards.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct GuardDecision {
    /// The hash of the version that guards.
    pub version: Option<String>,
    /// Whether they have since accepted that it guards no more. That holds only in this `place`, as a
    /// branch can be abandoned.
    pub is_ended: bool,
    /// The worktree and its branch.
    pub place: String,
    /// How many times the default branch had been seen to change by then.
    pub after_updates: u64,
}

/// An agreement as a plan is to leave it.
pub struct PlannedAgreement {
    path: NotePath,
    /// The bytes of its file before that.
    stored: Option<Vec<u8>>,
    pub agreement: Agreement,
}

impl PlannedAgreement {
    pub fn into_change(self) -> Change {
        let bytes = serde_json::to_vec(&self.agreement).unwrap_or_default();
        match self.stored {
            Some(stored) => Change::replace(self.path, stored, bytes),
            None => Change::create(self.path, bytes),
        }
    }
}

impl Agreement {
    /// Whether this is the file of some repository's agreement.
    pub fn is_file(path: &NotePath) -> bool {
        path.name() == FILE && path.as_str().rsplit('/').nth(2) == Some(TEAMS)
    }

    /// Turns down one version of a note.
    pub fn reject(&mut self, path: &NotePath, bytes: &[u8]) {
        self.rejected.insert(version_hash(path, bytes));
    }
}

impl TeamFolder {
    /// Starts a change to the agreement, or to a new one for this checkout.
    pub fn plan_agreement(&self) -> Result<PlannedAgreement> {
        create_private_dir(&self.state).or_cannot("create", &self.state)?;
        let stored = read_if_present(&self.state.join(FILE))?;
        let mut agreement = self.records().agreement.clone();
        if stored.is_none() {
            // What reached the default branch under an earlier trust says nothing of this one.
            let _ = fs::remove_file(self.state.join(reviewed::FILE));
            self.renew(&mut agreement);
        }
        Ok(PlannedAgreement { path: self.agreement_path(), stored, agreement })
    }

    /// Makes an agreement one for the checkout's place and origin as they are now.
    pub fn renew(&self, agreement: &mut Agreement) {
        agreement.checkouts = vec![self.root(), label(&self.checkout.main)];
        agreement.origin.clone_from(&self.checkout.project.repo);
    }

    /// Adds one version of a note to what an agreement trusts.
    pub fn agree(&self, agreement: &mut Agreement, path: &NotePath, bytes: &[u8]) -> Result<()> {
        let version = version_hash(path, bytes);
        agreement.rejected.remove(&version);
        agreement.trusted.insert(version);
        let inside = path.in_team_folder().map_or("", |(_, inside)| inside);
        let guard = self.keep_if_guard(inside, bytes)?;
        if guard.is_some() || self.standing_guard(inside).is_some() {
            self.decide_guard(agreement, inside, guard);
        }
        Ok(())
    }

    /// Records in an agreement which version of a file guards from now on, if any does.
    pub fn decide_guard(&self, agreement: &mut Agreement, inside: &str, version: Option<String>) {
        let decision = GuardDecision {
            is_ended: version.is_none(),
            version: version.or_else(|| self.latest_guard_version(inside).cloned()),
            place: self.place(),
            after_updates: self.records().reviewed.updates,
        };
        agreement.guards.insert(inside.to_owned(), decision);
    }

    pub fn agreement_path(&self) -> NotePath {
        NotePath::new(&label(&self.state.join(FILE)))
    }

    /// Returns the change that ends the trust, unless there is none.
    pub fn revocation(&self) -> Result<Option<Change>> {
        let stored = read_if_present(&self.state.join(FILE))?;
        Ok(stored.map(|bytes| Change::remove(self.agreement_path(), bytes)))
    }

    /// Whether the person or the default branch has trusted this version, whatever the caller's
    /// environment says.
    pub fn is_trusted_on_record(&self, version: &str) -> bool {
        let records = self.records();
        records.agreement.trusted.contains(version) || records.reviewed.versions.contains(version)
    }
}
