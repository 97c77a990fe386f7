//! Starts this program again as a process that outlives the one that starts it.

use std::{
    path::Path,
    process::{Command, Stdio},
};

use crate::config::environment::Environment;

/// Prepares such a process, with this settings file and with no input or output. The result is
/// `None` if the program's own path is not known.
pub fn detached_command(environment: &Environment, config: Option<&Path>) -> Option<Command> {
    let mut command = Command::new(environment.program.as_ref()?);
    if let Some(file) = config {
        command.arg("--config").arg(file);
    }
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    // In a group of its own, it does not get the terminal's Ctrl+C.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    #[cfg(windows)]
    {
        const DETACHED_PROCESS: u32 = 0x8;
        std::os::windows::process::CommandExt::creation_flags(&mut command, DETACHED_PROCESS);
    }
    Some(command)
}
