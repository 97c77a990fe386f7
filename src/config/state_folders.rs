//! The folders of state that can hold a note's words. A purge has to find each of them.

/// In `state_dir`: the copies of notes that are open in an editor.
pub const DRAFTS: &str = "drafts";
/// In a vault's state: the plans of `tidy`.
pub const PLANS: &str = "plans";
/// In a vault's state: the Git repository of `sync`.
pub const SYNC: &str = "sync";
/// In a vault's state: each model's vectors.
pub const VECTORS: &str = "vectors";
