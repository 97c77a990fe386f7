//! The file that has the system start the watcher or the server at login.

mod job;
mod launchd;
mod systemd;
mod windows;

use std::{
    fs,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use self::job::ServiceJob;
use crate::{
    base::{
        error::{Error, IoContext, Result},
        fs::{read_file, replace_file},
    },
    config::{environment::Environment, settings::Settings},
    machine::hosts::MARK,
};

/// A service's file, with the commands that start and stop it.
pub struct Service {
    pub path: PathBuf,
    text: String,
    /// Ends an earlier job before the start, and fails if there is none.
    prepare: Option<Vec<String>>,
    start: Vec<Vec<String>>,
    stop: Vec<String>,
}

impl Service {
    /// Describes this vault's service, which runs the server if `serves` and else the watcher.
    pub fn new(
        environment: &Environment,
        settings: &Settings,
        config: Option<&Path>,
        serves: bool,
    ) -> Result<Self> {
        let program = environment.lasting_program().filter(|_| environment.home().is_some());
        let program = program.ok_or_else(|| {
            Error::invalid("the path of this program or of the home folder is not known")
                .with_hint("set HOME")
        })?;
        let job = ServiceJob::new(&program, environment, settings, config, serves);
        match std::env::consts::OS {
            "linux" => Ok(systemd::service(&job, environment)),
            "macos" => Ok(launchd::service(&job, environment, user_id())),
            "windows" => windows::service(&job, environment),
            _ => Err(Error::invalid("there is no service for this system")
                .with_hint("start `mam watch` at login yourself; nothing needs it")),
        }
    }

    /// Writes the file and starts the service. Returns the commands that the user must still run,
    /// if the service manager could not be reached.
    pub fn install(&self) -> Result<Vec<String>> {
        self.is_installed()?;
        // The file may hold keys, and a new version takes its permissions from the old one.
        #[cfg(unix)]
        {
            let private = std::os::unix::fs::PermissionsExt::from_mode(0o600);
            replace_file(&self.path, format!("# {MARK}\n").as_bytes())?;
            fs::set_permissions(&self.path, private).or_cannot("protect", &self.path)?;
        }
        replace_file(&self.path, self.text.as_bytes())?;
        if let Some(command) = &self.prepare {
            succeeds(command);
        }
        Ok(self
            .start
            .iter()
            .skip_while(|command| succeeds(command))
            .map(|command| command.join(" "))
            .collect())
    }

    /// Stops the service and removes its file. Returns `None` if there was none, else the commands
    /// that the user must still run.
    pub fn uninstall(&self) -> Result<Option<Vec<String>>> {
        if !self.is_installed()? {
            return Ok(None);
        }
        let remaining = if succeeds(&self.stop) { Vec::new() } else { vec!["mam stop".to_owned()] };
        fs::remove_file(&self.path).or_cannot("remove", &self.path)?;
        Ok(Some(remaining))
    }

    /// Returns whether the service's file exists, and refuses if it is not ours.
    fn is_installed(&self) -> Result<bool> {
        match read_file(&self.path) {
            Ok(bytes) if !String::from_utf8_lossy(&bytes).contains(MARK) => {
                Err(Error::invalid(format!("{} was not written by mam", self.path.display()))
                    .with_hint("move it away first"))
            }
            found => Ok(found.is_ok()),
        }
    }
}

/// Runs a command with its output hidden, and returns whether it succeeded.
fn succeeds(command: &[String]) -> bool {
    let mut process = Command::new(&command[0]);
    process.args(&command[1..]).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    crate::machine::background::keep_own_streams();
    process.status().is_ok_and(|status| status.success())
}

fn words(words: &[&str]) -> Vec<String> {
    words.iter().map(|word| (*word).to_owned()).collect()
}

/// Returns the number by which a Unix system knows the user.
fn user_id() -> u32 {
    #[cfg(unix)]
    return rustix::process::getuid().as_raw();
    #[cfg(not(unix))]
    0
}
