//! The process's surroundings as a value, so that nothing else has to read them.

use std::{
    collections::HashMap,
    ffi::{OsStr, OsString},
    path::{Path, PathBuf},
    process::Command,
};

use crate::base::fs::{native_path, resolve};

/// The names under which this program runs.
pub(crate) const OWN_PROGRAMS: [&str; 3] = ["mam", "memoryctl", "multi-agent-memory"];

/// The variables and the working directory from which settings and the caller are worked out.
#[derive(Clone, Debug)]
pub struct Environment {
    variables: HashMap<OsString, OsString>,
    pub(crate) directory: PathBuf,
    /// The running program's own file.
    pub(crate) program: Option<PathBuf>,
}

impl Environment {
    /// The environment of this process.
    pub fn current() -> Self {
        Self {
            program: std::env::current_exe().ok(),
            ..Self::new(std::env::current_dir().unwrap_or_default(), std::env::vars_os())
        }
    }

    /// An environment with this working directory and only these variables.
    pub fn new<K: Into<OsString>, V: Into<OsString>>(
        directory: impl Into<PathBuf>,
        variables: impl IntoIterator<Item = (K, V)>,
    ) -> Self {
        let variables = variables.into_iter().map(|(name, value)| (name.into(), value.into()));
        Self { variables: variables.collect(), directory: directory.into(), program: None }
    }

    /// Makes an environment with this working directory and no variables.
    pub(crate) fn bare(directory: impl Into<PathBuf>) -> Self {
        Self::new(directory, std::iter::empty::<(&str, &str)>())
    }

    /// Returns a variable's value. An empty one counts as unset.
    pub(crate) fn get(&self, name: &str) -> Option<&str> {
        let value = self.variables.get(OsStr::new(name))?.to_str()?.trim();
        Some(value).filter(|value| !value.is_empty())
    }

    /// Tells whether `AGENT_MEMORY_OFF` asks hooks to give and keep nothing.
    pub(crate) fn is_switched_off(&self) -> bool {
        self.is_on("AGENT_MEMORY_OFF")
    }

    /// Tells whether a variable is `1`, `true` or the like.
    pub(crate) fn is_on(&self, name: &str) -> bool {
        self.get(name).and_then(crate::base::yaml::checkbox).unwrap_or(false)
    }

    /// Finds the program that this name would start.
    pub(crate) fn find_program(&self, name: &str) -> Option<PathBuf> {
        which::which_in(name, self.get("PATH").or(self.get("Path")), &self.directory).ok()
    }

    /// Returns the path by which to start this program later. A link on the PATH outlasts an
    /// upgrade, and the file that it leads to may not.
    pub(crate) fn lasting_program(&self) -> Option<PathBuf> {
        let on_path = self.find_program("mam").filter(|found| {
            self.program.as_ref().is_none_or(|ours| resolve(ours) == resolve(found))
        });
        on_path.or(self.program.clone())
    }

    /// Prepares a command for a program that the user named. On Windows many are `.cmd` files,
    /// which the system does not look for.
    pub(crate) fn command(&self, name: &OsStr) -> Command {
        if cfg!(windows)
            && let Some(found) = name.to_str().and_then(|name| self.find_program(name))
        {
            return Command::new(found);
        }
        Command::new(name)
    }

    /// Returns the home folder that the variables name, or else the system's.
    pub(crate) fn home(&self) -> Option<PathBuf> {
        let name = if cfg!(windows) { "USERPROFILE" } else { "HOME" };
        self.variables
            .get(OsStr::new(name))
            .filter(|home| !home.is_empty())
            .map(PathBuf::from)
            .or_else(std::env::home_dir)
    }

    /// Replaces a leading `~` in `path` by the home folder.
    pub(crate) fn expand(&self, path: &str) -> PathBuf {
        match (Path::new(path).strip_prefix("~"), self.home()) {
            (Ok(rest), Some(home)) => home.join(rest).components().collect(),
            _ => native_path(path),
        }
    }

    /// Expands `path`, and takes it from the working directory if it is relative.
    pub(crate) fn absolute(&self, path: &str) -> PathBuf {
        self.directory.join(self.expand(path)).components().collect()
    }
}
