//! Starts a server that outlives the command.

use std::{
    fs,
    path::Path,
    process::{Command, Stdio},
    thread,
    time::{Duration, Instant},
};

use super::{Options, log::Log, server::claim};
use crate::{
    base::{
        error::{Error, ErrorKind, IoContext, Result},
        fs::lock_file,
    },
    config::environment::Environment,
    machine::watch::Serving,
    memory::Memory,
};

/// A first start reads the whole vault.
const TIMEOUT: Duration = Duration::from_secs(120);

/// Returns the vault's server once it answers, and whether this call started it.
pub fn detach(
    options: &Options,
    environment: &Environment,
    memory: &Memory,
) -> Result<(Serving, bool)> {
    let log = Log::path_for(memory.settings());
    // Of two commands at once, the second waits here and then finds the first one's server.
    let turn = log.with_extension("lock");
    let _turn =
        lock_file(&turn).and_then(|file| file.lock().map(|()| file)).or_cannot("lock", &turn)?;
    if let Some(running) = memory.server()? {
        return Ok((running, false));
    }
    // What can be refused is refused here, where the user sees it.
    drop(claim(options, memory.settings())?);
    let mut command = command(options, environment)?;
    command
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Log::open(&log).or_cannot("write", &log)?);
    let mut child = command.spawn().or_cannot("start", command.get_program().as_ref())?;
    let started = Instant::now();
    while started.elapsed() < TIMEOUT {
        let has_ended = !matches!(child.try_wait(), Ok(None));
        match memory.server()? {
            Some(running) => {
                let is_ours = running.pid == child.id();
                return Ok((running, is_ours));
            }
            None if has_ended => return Err(ended(&log)),
            None => thread::sleep(Duration::from_millis(10)),
        }
    }
    Err(Error::new(
        ErrorKind::Busy,
        format!("the server, process {}, is not ready yet", child.id()),
    )
    .with_hint(format!("it may be building the index; {} says when it is", log.display())))
}

fn command(options: &Options, environment: &Environment) -> Result<Command> {
    let program = environment.program.as_ref().ok_or_else(|| {
        Error::invalid("the path of this program is not known")
            .with_hint("run `mam serve` yourself")
    })?;
    let mut command = Command::new(program);
    if let Some(file) = &options.config {
        command.arg("--config").arg(file);
    }
    command.args([
        "serve".to_owned(),
        "--background".to_owned(),
        format!("--listen={}", options.address.ip()),
        format!("--port={}", options.address.port()),
        format!("--rate-limit={}", options.rate_limit),
        format!("--idle-timeout={}", options.idle_timeout.as_secs()),
    ]);
    command.args(options.hosts.iter().map(|host| format!("--allow-host={host}")));
    // In a group of its own, it does not get the terminal's Ctrl+C.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    #[cfg(windows)]
    {
        const DETACHED_PROCESS: u32 = 0x8;
        std::os::windows::process::CommandExt::creation_flags(&mut command, DETACHED_PROCESS);
    }
    Ok(command)
}

fn ended(log: &Path) -> Error {
    let text = fs::read_to_string(log).unwrap_or_default();
    let last = text.lines().rev().take(2).find_map(|line| line.strip_prefix("error: "));
    Error::new(
        ErrorKind::Io,
        format!("the server ended at once: {}", last.unwrap_or("it gave no reason")),
    )
    .with_hint(format!("see {}, or run `mam serve` without --detach", log.display()))
}
