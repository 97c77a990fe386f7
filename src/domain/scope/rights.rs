//! The levels of what a caller may change.

use crate::base::words::word_enum;

word_enum! {
    /// How much a caller may change. Each allows what the ones before it do.
    #[derive(Default, PartialOrd, Ord)]
    pub enum Rights ("set of rights") {
        /// Nothing.
        Read = "read",
        /// It may create candidates, and decides nothing about any note.
        Propose = "propose",
        /// Everything that its scopes and its name allow.
        #[default]
        All = "all",
    }
}
