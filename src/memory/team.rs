//! The notes that a team keeps in its repository: sharing, trusting and checking them.

use std::path::Path;

use super::{Memory, strings};
use crate::{
    base::error::Result,
    domain::note::Note,
    services::{
        recall::Search,
        review::{self, Checked},
        write::{self, Saved, TrustOffer},
    },
    storage::store::Repositories,
};

impl Memory {
    /// Copies confirmed notes of the caller's project into the `.mam` folder of its checkout, for the
    /// person to commit. A folder that this makes is trusted.
    pub fn share(&self, names: &[impl AsRef<str>]) -> Result<Vec<Saved>> {
        self.share_as_read(names, &[])
    }

    /// Does the same, unless a note has none of the `revisions` that the person read.
    pub(crate) fn share_as_read(
        &self,
        names: &[impl AsRef<str>],
        revisions: &[String],
    ) -> Result<Vec<Saved>> {
        write::share(&self.store, &strings(names), revisions)
    }

    /// Returns the project's confirmed notes, within the filters of a search, that its repository
    /// does not have yet.
    pub fn to_share(&self, filters: &Search) -> Result<Vec<Note>> {
        write::to_share(&self.store, filters)
    }

    /// Reads what [`trust`](Self::trust) would cover in the caller's checkout.
    pub fn trust_offer(&self) -> Result<TrustOffer> {
        write::trust_offer(&self.store)
    }

    /// Trusts the versions in an offer, and those that reach the remote's default branch from now on.
    pub fn trust(&self, offer: &TrustOffer) -> Result<()> {
        write::trust(&self.store, offer)
    }

    /// Ends the trust in the caller's repository, and returns whether there was any.
    pub fn revoke_trust(&self) -> Result<bool> {
        write::revoke_trust(&self.store)
    }

    /// Checks the notes of the checkout around `directory`. With a `base` commit, it also finds those
    /// that concern the files which differ from it. It needs no vault, and writes nothing.
    pub fn check(directory: &Path, base: Option<&str>) -> Result<Checked> {
        review::check(directory, base)
    }

    /// Makes this memory read the notes of every trusted repository, as the notebook shows them.
    pub(crate) fn with_all_repositories(mut self) -> Self {
        self.store.repositories = Repositories::All;
        self
    }

    /// Makes this memory neither read nor change any checkout.
    pub(crate) fn without_repositories(self) -> Self {
        Self { store: self.vault_only() }
    }
}
