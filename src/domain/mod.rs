//! Notes, scopes and triggers: values and rules that need no files and no network.

pub mod note;
pub mod scope;
pub mod trigger;
