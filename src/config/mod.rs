//! From files and variables to the settings and the caller.

pub mod environment;
pub mod identity;
pub mod settings;
