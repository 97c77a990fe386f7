//! Hands over to the `mam` beside this program, so that a second name costs no second copy.

use std::{
    env, io,
    process::{Command, ExitCode},
};

/// Runs `mam` with this process's arguments: the one in the same folder, or else the one on the
/// PATH.
pub fn run_mam() -> ExitCode {
    let name = format!("mam{}", env::consts::EXE_SUFFIX);
    let beside =
        env::current_exe().and_then(std::fs::canonicalize).map(|own| own.with_file_name(&name));
    let program = beside.ok().filter(|path| path.is_file()).unwrap_or_else(|| name.into());
    let mut command = Command::new(&program);
    hand_over(command.args(env::args_os().skip(1))).unwrap_or_else(|cause| {
        eprintln!("error: cannot start {}: {cause}", program.display());
        eprintln!("hint: this is another name for `mam`; keep the two in one folder");
        // To a host, status 2 from a hook means that the prompt is to be blocked.
        let is_hook = env::args_os().any(|word| word == "hook" || word == "zcode-hook");
        ExitCode::from(if is_hook { 0 } else { 2 })
    })
}

/// Replaces this process with `command`. It returns only if that fails.
#[cfg(unix)]
fn hand_over(command: &mut Command) -> io::Result<ExitCode> {
    Err(std::os::unix::process::CommandExt::exec(command))
}

/// Runs `command`, and exits with its status. It returns only if that cannot start.
#[cfg(not(unix))]
fn hand_over(command: &mut Command) -> io::Result<ExitCode> {
    std::process::exit(command.status()?.code().unwrap_or(2))
}
