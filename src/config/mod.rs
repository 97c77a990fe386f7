//! From files and variables to the settings and the caller.

pub mod environment;
pub mod host_folders;
pub mod identity;
pub mod settings;
pub mod state_folders;
