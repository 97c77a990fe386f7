//! Bringing memory in, taking it out, and carrying it between machines.

use super::Memory;
use crate::{
    error::Result,
    recall::Search,
    transfer::{self, Exported, Import, Imported},
};

impl Memory {
    /// Makes a note of each new record in another program's memory, in one change set.
    pub fn import(&self, import: &Import) -> Result<Imported> {
        transfer::import(&self.store, import)
    }

    /// The whole of each note that the search's filters select, in the order of their paths.
    pub fn export(&self, search: &Search) -> Result<Vec<Exported>> {
        transfer::export(&self.store, search)
    }
}
