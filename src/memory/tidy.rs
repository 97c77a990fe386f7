//! Looking after the memory as it ages.

use super::{Memory, strings};
use crate::{
    base::error::Result,
    services::tidy::{self, Applied, Item, Skill, Stats, TidyPlan},
};

impl Memory {
    /// Plans what could be retired, merged, linked and promoted. It writes nothing to the vault.
    pub fn tidy(&self) -> Result<TidyPlan> {
        tidy::tidy(&self.vault_only(), false)
    }

    /// Plans as [`tidy`](Self::tidy) does, and has the language model word the drafts and suggest
    /// cues.
    pub fn dream(&self) -> Result<TidyPlan> {
        tidy::tidy(&self.vault_only(), true)
    }

    /// Applies a plan as one change set: the items with the `chosen` keys or kinds, or else all. It
    /// is refused if one of their notes has changed.
    pub fn apply_tidy(&self, token: &str, chosen: &[impl AsRef<str>]) -> Result<Applied> {
        tidy::apply(&self.vault_only(), token, &strings(chosen))
    }

    /// Keeps the items with these keys out of all later plans.
    pub fn decline(&self, keys: &[impl AsRef<str>]) -> Result<Vec<Item>> {
        tidy::decline(&self.vault_only(), &strings(keys))
    }

    /// Returns a confirmed procedure as a `SKILL.md`. Nothing is written or installed.
    pub fn skill(&self, name: &str) -> Result<Skill> {
        tidy::skill(&self.store, name)
    }

    /// Reports what the memory holds, and how it is used.
    pub fn stats(&self) -> Result<Stats> {
        tidy::stats(&self.store)
    }

    /// Tries the language model, and returns its name; `None` if none is set.
    pub fn check_language_model(&self) -> Result<Option<String>> {
        tidy::check_language_model(&self.vault_only())
    }
}
