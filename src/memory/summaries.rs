//! Session summaries, and the receipts that become them.

use std::path::PathBuf;

use super::Memory;
use crate::{
    base::error::Result,
    services::write::{self, Saved, Summary},
};

impl Memory {
    /// Saves a session summary for the caller's project. It is active at once.
    pub fn save_summary(&self, summary: &Summary) -> Result<Saved> {
        let saved = write::save_summary(&self.store, summary)?;
        self.embed_one(&saved);
        Ok(saved)
    }

    /// Leaves a summary as a receipt for [`recover`](Self::recover), and returns the receipt's
    /// path. A blank summary saves nothing.
    pub fn save_receipt(&self, summary: &Summary) -> Result<Option<PathBuf>> {
        write::save_receipt(&self.store, summary)
    }

    /// Finishes an interrupted change, files the notes that were decided in Obsidian, and turns
    /// each receipt into a session summary. Returns the number of receipts.
    pub fn recover(&self) -> Result<usize> {
        if self.store.vault.has_pending_change() {
            self.store.lock_for_write()?;
        }
        write::file_decided(&self.store)?;
        write::recover_receipts(&self.store)
    }
}
