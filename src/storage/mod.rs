//! The vault, which is the truth; its index; the record of use; the files that notes follow; and
//! the store, through which every service reads and writes them.

pub mod git;
pub mod index;
pub mod sources;
pub mod store;
pub mod team;
pub mod usage;
pub mod vault;
