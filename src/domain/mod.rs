//! Notes, scopes, triggers and instruction files: values and rules that need no files and no network.

pub mod instructions;
pub mod note;
pub(crate) mod prompt;
pub mod scope;
pub mod trigger;
