//! Reading a note the way that an agent does.

use super::Memory;
use crate::{
    base::error::Result,
    services::recall::{self, Passage},
};

impl Memory {
    /// A note's text from byte `offset` on, or only the `section` under one heading, in a piece
    /// that fits a prompt. Unlike [`show`](Self::show), it takes an alias too, and refuses a note
    /// whose status is in doubt.
    pub fn passage(&self, name: &str, section: Option<&str>, offset: usize) -> Result<Passage> {
        recall::passage(&self.store, name, section, offset)
    }
}
