//! The folders in which the system keeps a user's settings and data.

use std::path::PathBuf;

use crate::{
    base::error::{Error, Result},
    config::environment::Environment,
};

/// The name of our own folder inside each of them.
pub const PROGRAM_FOLDER: &str = "multi-agent-memory";

/// Returns the home folder, or an error that says how to set it.
pub fn home(environment: &Environment) -> Result<PathBuf> {
    environment
        .home()
        .ok_or_else(|| Error::invalid("the home folder is not known").with_hint("set HOME"))
}

/// Returns the folder that the variable `xdg` names, or else on Windows the variable `windows`.
pub fn base_folder(environment: &Environment, xdg: &str, windows: &str) -> Option<PathBuf> {
    let mut path = environment.get(xdg);
    if path.is_none() && cfg!(windows) {
        path = environment.get(windows);
    }
    Some(environment.absolute(path?))
}
