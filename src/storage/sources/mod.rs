//! The instruction files that notes were imported from: reading their rules, and knowing which of
//! them a host loads by itself.
//!
//! Invariant: these files are only read. A file in a checkout pulls in nothing from outside it.

mod header;
mod hosts;
mod place;
mod read;

pub use self::{
    hosts::rules_loaded_by,
    place::{
        RULE_FOLDERS, RuleFile, SINGLE_FILES, checkout_around, has_usual_name, is_prose, locate,
        spelling,
    },
    read::{FileRule, FileRules, read_rules},
};
