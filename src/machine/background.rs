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
        // With no console at all, each program that it ran would open a window.
        const CREATE_NO_WINDOW: u32 = 0x0800_0000;
        std::os::windows::process::CommandExt::creation_flags(&mut command, CREATE_NO_WINDOW);
    }
    keep_own_streams();
    Some(command)
}

/// Keeps the processes that this one starts from holding its input and output open. Windows hands
/// them on otherwise, and whoever reads that output would wait until the last of them ends.
pub fn keep_own_streams() {
    #[cfg(windows)]
    {
        use std::{io, os::windows::io::AsRawHandle};

        use windows_sys::Win32::Foundation::{HANDLE_FLAG_INHERIT, SetHandleInformation};
        let streams = [
            io::stdin().as_raw_handle(),
            io::stdout().as_raw_handle(),
            io::stderr().as_raw_handle(),
        ];
        for stream in streams {
            // SAFETY: the call only changes a flag, and fails for a handle that is not valid.
            #[expect(unsafe_code, reason = "the standard library cannot change this flag")]
            unsafe {
                SetHandleInformation(stream, HANDLE_FLAG_INHERIT, 0);
            }
        }
    }
}
