//! Saving, deciding on and changing notes.

use super::{Memory, strings};
use crate::{
    base::error::Result,
    services::{
        tidy::refine,
        write::{self, Confirmation, Draft, Edit, Saved},
    },
};

impl Memory {
    /// Saves a candidate, which no agent is given until it is confirmed. If its
    /// [`Verdict`](crate::Verdict) is that it is there already, or was rejected, nothing is written
    /// and that note is returned.
    ///
    /// If a language model is configured, it may then be asked to refine the proposal: to judge how
    /// it relates to similar notes, or to split a long one into further candidates.
    pub fn propose(&self, draft: &Draft) -> Result<Saved> {
        let proposed = write::propose(&self.store, draft)?;
        let saved = refine(&self.store, proposed);
        self.embed_one(&saved);
        Ok(write::with_paraphrases(&self.store, saved))
    }

    /// Proposes and confirms in one step.
    pub fn remember(&self, draft: &Draft) -> Result<Saved> {
        let saved = write::remember(&self.store, draft)?;
        self.embed_one(&saved);
        Ok(write::with_paraphrases(&self.store, saved))
    }

    /// Makes notes active, files them, and retires the notes that they supersede.
    pub fn confirm(&self, names: &[impl AsRef<str>]) -> Result<Vec<Saved>> {
        self.confirm_with(names, &Confirmation::default())
    }

    /// Returns the path of this conversation's newest candidate or, if no conversation is known, of
    /// the only candidate in the caller's scopes.
    pub fn last_candidate(&self) -> Result<String> {
        write::last_candidate(&self.store)
    }

    /// Turns candidates down, and moves them to `inbox/rejected`.
    pub fn reject(&self, names: &[impl AsRef<str>]) -> Result<Vec<Saved>> {
        write::reject(&self.store, &strings(names))
    }

    /// Stops notes from being recalled. Their files stay, and confirming brings them back.
    pub fn forget(&self, names: &[impl AsRef<str>]) -> Result<Vec<Saved>> {
        write::forget(&self.store, &strings(names))
    }

    /// Puts notes at the head of the brief, or takes them off it.
    pub fn pin(&self, names: &[impl AsRef<str>], pinned: bool) -> Result<Vec<Saved>> {
        write::pin(&self.store, &strings(names), pinned)
    }

    /// Changes the text or the keys of notes.
    pub fn edit(&self, names: &[impl AsRef<str>], edit: &Edit) -> Result<Vec<Saved>> {
        let saved = write::edit(&self.store, &strings(names), edit)?;
        self.embed(&saved);
        Ok(saved)
    }

    /// Rewrites as UTF-8 the files of notes that are in the encoding called `label`, such as `gbk`.
    /// Each is converted whole, in one change set that can be undone.
    pub fn recode(&self, names: &[impl AsRef<str>], label: &str) -> Result<Vec<Saved>> {
        let saved = write::recode(&self.store, &strings(names), label)?;
        self.embed(&saved);
        Ok(saved)
    }

    /// Passes a note's file to `editor` and saves what comes back, unless the note has changed
    /// meanwhile. No lock is held while `editor` runs.
    pub fn edit_file(
        &self,
        name: &str,
        editor: impl FnOnce(&[u8]) -> Result<Vec<u8>>,
    ) -> Result<Saved> {
        let saved = write::edit_file(&self.store, name, editor)?;
        self.embed_one(&saved);
        Ok(saved)
    }
}
