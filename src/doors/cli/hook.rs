//! `mam hook HOST`: one entry for every event of every host.
//!
//! Invariant: whatever the arguments, input, settings and state of the vault, it ends with status 0
//! within the deadline, having printed one valid reply or nothing.

use std::{
    ffi::OsString,
    io::{self, IsTerminal, Write},
    panic::{self, AssertUnwindSafe},
    path::PathBuf,
    process::{self, ExitCode},
    sync::{Arc, mpsc},
    thread,
    time::{Duration, Instant},
};

use serde_json::Value;

use crate::{
    base::{
        error::{Error, ErrorKind},
        text::{first_chars, one_line},
    },
    config::environment::Environment,
    memory::{HookArguments, HookCall},
};

/// How long a hook may take to answer.
const DEADLINE: Duration = Duration::from_millis(900);
/// How long the report of a missed deadline may take in its turn.
const GRACE: Duration = Duration::from_millis(100);

/// Reads the arguments as those of a hook; `None` if they are another command's. It runs before
/// the usual parser, whose exit status for a bad flag would block the prompt.
pub fn recognise(arguments: &[OsString]) -> Option<HookArguments> {
    let mut config = None;
    let mut is_from_repository = false;
    let mut words = Vec::new();
    let mut rest = arguments.iter().skip(1).map(|argument| argument.to_string_lossy());
    while let Some(argument) = rest.next() {
        match &*argument {
            "-h" | "--help" => return None,
            "--config" => config = rest.next().map(|path| PathBuf::from(&*path)),
            "--repo" => is_from_repository = true,
            flag if flag.starts_with('-') => {
                if let Some(path) = flag.strip_prefix("--config=") {
                    config = Some(PathBuf::from(path));
                }
            }
            word if words.is_empty() && !matches!(word, "hook" | "zcode-hook") => return None,
            word => words.push(word.to_owned()),
        }
    }
    let argument = words.get(1).cloned();
    if words.first()? == "hook" {
        Some(HookArguments {
            config,
            host: argument.unwrap_or_default(),
            event: None,
            is_from_repository,
        })
    } else {
        Some(HookArguments {
            config,
            host: "zcode".to_owned(),
            event: argument,
            is_from_repository,
        })
    }
}

/// Answers the event, while another thread keeps the deadline. The work is on the main thread, as
/// another's heap grows by one system call for each page.
pub fn run(arguments: HookArguments) -> ExitCode {
    panic::set_hook(Box::new(|_| {}));
    let call = Arc::new(HookCall::new(arguments, print));
    let watched = Arc::clone(&call);
    let timer = thread::Builder::new().spawn(move || {
        thread::sleep(DEADLINE);
        finishes_within(GRACE, move || report_missed_deadline(&watched));
        // This stops the main thread as a kill would, which the index and the vault both survive.
        process::exit(0);
    });
    if timer.is_err() {
        report_failure(&call, &Error::new(ErrorKind::Io, "no thread could be started"));
    } else if panic::catch_unwind(AssertUnwindSafe(|| answer(&call))).is_err() {
        report_failure(&call, &Error::new(ErrorKind::Io, "the hook met an internal error"));
    }
    ExitCode::SUCCESS
}

/// Answers the event on standard input, or tells the agent why it cannot.
fn answer(call: &HookCall) {
    let started = Instant::now();
    let stdin = io::stdin();
    let input = if stdin.is_terminal() { None } else { Some(stdin.lock()) };
    if let Err(error) = call.answer(Environment::current(), input, started) {
        report_failure(call, &error);
    }
}

fn report_failure(call: &HookCall, error: &Error) {
    let cause = one_line(&error.to_string());
    let line = format!(
        "Shared memory (mam) is unavailable: {}. `mam doctor` says more.",
        first_chars(&cause, 200)
    );
    call.fail(&line, error);
}

fn report_missed_deadline(call: &HookCall) {
    let late = Error::new(ErrorKind::Busy, "it could not finish in time")
        .with_hint("run `mam status` once, which finishes indexing the vault");
    call.fail(
        "Shared memory (mam) is still being indexed, or is unavailable; `mam context` gets it.",
        &late,
    );
}

/// Writes a reply to standard output, and returns whether that worked.
fn print(reply: &Value) -> bool {
    let mut stdout = io::stdout().lock();
    stdout.write_all(format!("{reply}\n").as_bytes()).and_then(|()| stdout.flush()).is_ok()
}

/// Runs `work` on a new thread, and returns whether it ended in `time`. It is not stopped if
/// not.
fn finishes_within(time: Duration, work: impl FnOnce() + Send + 'static) -> bool {
    let (done, wait) = mpsc::channel();
    let started = thread::Builder::new().spawn(move || {
        work();
        let _ = done.send(());
    });
    started.is_ok() && wait.recv_timeout(time).is_ok()
}
