//! Starts a server that outlives the command.

use std::{
    fs,
    path::Path,
    process::Command,
    thread,
    time::{Duration, Instant},
};

use super::{Options, log::Log, server::bind};
use crate::{
    base::{
        error::{Error, ErrorKind, IoContext, Result},
        fs::open_private,
    },
    config::environment::Environment,
    machine::{background::detached_command, watch::Serving},
    memory::Memory,
};

/// How long to wait for a new server. It is long because a first start reads the whole vault.
const TIMEOUT: Duration = Duration::from_secs(120);

/// Starts a server in the background unless the vault has one. Returns the server once it answers,
/// and whether this call started it.
pub fn detach(
    options: &Options,
    environment: &Environment,
    memory: &Memory,
) -> Result<(Serving, bool)> {
    let log = Memory::server_log_path(memory.settings());
    // Of two commands at once, the second waits here and then finds the first one's server.
    let lock_path = log.with_extension("lock");
    let _lock = open_private(&lock_path)
        .and_then(|file| file.lock().map(|()| file))
        .or_cannot("lock", &lock_path)?;
    if let Some(running) = memory.server()? {
        return Ok((running, false));
    }
    // What can be refused is refused here, where the user sees it.
    drop(bind(options, memory.settings())?);
    let mut command = server_command(options, environment)?;
    command.stderr(Log::open(&log).or_cannot("write", &log)?);
    let mut child = command.spawn().or_cannot("start", command.get_program().as_ref())?;
    let started = Instant::now();
    while started.elapsed() < TIMEOUT {
        let has_ended = !matches!(child.try_wait(), Ok(None));
        match memory.server()? {
            Some(running) => {
                let is_ours = running.pid == child.id();
                return Ok((running, is_ours));
            }
            None if has_ended => return Err(early_exit_error(&log)),
            None => thread::sleep(Duration::from_millis(10)),
        }
    }
    Err(Error::new(
        ErrorKind::Busy,
        format!("the server, process {}, is not ready yet", child.id()),
    )
    .with_hint(format!("it may be building the index; {} says when it is", log.display())))
}

/// Builds the command that runs this program as a server with these options.
fn server_command(options: &Options, environment: &Environment) -> Result<Command> {
    let mut command =
        detached_command(environment, options.config.as_deref()).ok_or_else(|| {
            Error::invalid("the path of this program is not known")
                .with_hint("run `mam serve` yourself")
        })?;
    command.args([
        "serve".to_owned(),
        "--background".to_owned(),
        format!("--listen={}", options.address.ip()),
        format!("--port={}", options.address.port()),
        format!("--rate-limit={}", options.rate_limit),
        format!("--idle-timeout={}", options.idle_timeout.as_secs()),
    ]);
    command.args(options.hosts.iter().map(|host| format!("--allow-host={host}")));
    Ok(command)
}

/// Makes the error for a server that ended before it answered, with the reason from its log.
fn early_exit_error(log: &Path) -> Error {
    let text = fs::read_to_string(log).unwrap_or_default();
    let last = text.lines().rev().take(2).find_map(|line| line.strip_prefix("error: "));
    Error::new(
        ErrorKind::Io,
        format!("the server ended at once: {}", last.unwrap_or("it gave no reason")),
    )
    .with_hint(format!("see {}", log.display()))
    .with_command_line_hint(format!("see {}, or run `mam serve` without --detach", log.display()))
}
