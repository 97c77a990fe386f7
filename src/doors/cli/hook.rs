//! `mam hook HOST`: one entry for every event of every host.
//!
//! Invariant: whatever the arguments, input, settings and state of the vault, it ends with status 0
//! within the deadline, having printed one valid reply or nothing.

use std::{
    ffi::OsString,
    io::{self, IsTerminal, Write},
    path::PathBuf,
    process::ExitCode,
    sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc},
    thread,
    time::{Duration, Instant},
};

use serde_json::Value;

use crate::{
    base::{
        clock::Clock,
        error::{Error, ErrorKind, Result},
        text::{first_chars, one_line},
    },
    config::{environment::Environment, settings::Settings},
    domain::scope::Caller,
    machine::hosts::{Adapter, Contact, delivers_tool_context},
    memory::{HostEvent, Memory, Occasion, Reply},
};

const DEADLINE: Duration = Duration::from_millis(900);
/// How long the report of a missed deadline may take in its turn.
const GRACE: Duration = Duration::from_millis(100);

pub struct Invocation {
    config: Option<PathBuf>,
    host: String,
    /// The event, for a host that names it in the command.
    event: Option<String>,
}

impl Invocation {
    /// Recognises a hook before the usual parser, whose exit status for a bad flag would block the
    /// prompt.
    pub fn recognise(arguments: &[OsString]) -> Option<Self> {
        let (mut config, mut words) = (None, Vec::new());
        let mut rest = arguments.iter().skip(1).map(|argument| argument.to_string_lossy());
        while let Some(argument) = rest.next() {
            match &*argument {
                "-h" | "--help" => return None,
                "--config" => config = rest.next().map(|path| PathBuf::from(&*path)),
                flag if flag.starts_with('-') => {
                    config = flag.strip_prefix("--config=").map(PathBuf::from).or(config)
                }
                word if words.is_empty() && !matches!(word, "hook" | "zcode-hook") => return None,
                word => words.push(word.to_owned()),
            }
        }
        let argument = words.get(1).cloned();
        Some(match words.first()?.as_str() {
            "hook" => Self { config, host: argument.unwrap_or_default(), event: None },
            _ => Self { config, host: "zcode".to_owned(), event: argument },
        })
    }
}

/// What the worker has got to, which the timer needs if it must answer in its place.
#[derive(Default)]
struct Progress {
    contact: Option<Contact>,
    /// The event, if the agent is to hear of a failure in it. At a tool call it never does, as it
    /// would then hear of it at each one.
    event: Option<String>,
    is_answered: bool,
}

#[derive(Clone, Default)]
struct Channel(Arc<Mutex<Progress>>);

impl Channel {
    fn progress(&self) -> MutexGuard<'_, Progress> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Prints the reply unless there has been one, and returns whether the host has it.
    fn reply(&self, reply: Option<Value>) -> bool {
        let mut progress = self.progress();
        if std::mem::replace(&mut progress.is_answered, true) {
            return false;
        }
        let Some(reply) = reply else { return true };
        let mut stdout = io::stdout().lock();
        stdout.write_all(format!("{reply}\n").as_bytes()).and_then(|()| stdout.flush()).is_ok()
    }

    /// Tells the agent in one line, and keeps the cause for `doctor`.
    fn fail(&self, line: &str, error: &Error) {
        let event = self.progress().event.clone();
        self.reply(event.map(|event| HostEvent::context_reply(&event, line, None)));
        if let Some(contact) = self.progress().contact.take() {
            contact.record_failure(
                Clock::System.now(),
                &format!(
                    "{}\n{}",
                    one_line(&error.to_string()),
                    error.hint().unwrap_or("run `mam context`")
                ),
            );
        }
    }
}

pub fn run(invocation: Invocation) -> ExitCode {
    std::panic::set_hook(Box::new(|_| {}));
    let channel = Channel::default();
    let worker = channel.clone();
    let is_done = finishes_within(DEADLINE, move || {
        if let Err(error) = answer(&invocation, &worker) {
            let cause = one_line(&error.to_string());
            worker.fail(
                &format!(
                    "Shared memory (mam) is unavailable: {}. `mam doctor` says more.",
                    first_chars(&cause, 200)
                ),
                &error,
            );
        }
    });
    if !is_done {
        finishes_within(GRACE, move || {
            let late = Error::new(ErrorKind::Busy, "it could not finish in time")
                .with_hint("run `mam status` once, which finishes indexing the vault");
            channel.fail(
                "Shared memory (mam) is still being indexed, or is unavailable; `mam context` \
                 gets it.",
                &late,
            );
        });
    }
    // Ending the process stops the worker as a kill would, which the index and the vault both
    // survive.
    ExitCode::SUCCESS
}

fn finishes_within(time: Duration, work: impl FnOnce() + Send + 'static) -> bool {
    let (done, wait) = mpsc::channel();
    let started = thread::Builder::new().spawn(move || {
        work();
        let _ = done.send(());
    });
    started.is_ok() && wait.recv_timeout(time).is_ok()
}

fn answer(invocation: &Invocation, channel: &Channel) -> Result<()> {
    let started = Instant::now();
    let mut environment = Environment::current();
    let adapter = Adapter::named(&invocation.host);
    let name = adapter.as_ref().map_or("unknown", |adapter| adapter.name);
    let settings = Settings::load(&environment, invocation.config.as_deref());
    let state_dir = settings.as_ref().map_or_else(
        |_| Settings::likely_state_dir(&environment),
        |settings| Some(settings.state_dir.clone()),
    );
    let contact = || state_dir.as_deref().map(|folder| Contact::new(folder, name));
    if environment.is_switched_off() {
        return Ok(());
    }
    channel.progress().contact = contact();

    let input = read_event()
        .or_else(|error| invocation.event.as_ref().map(|_| HostEvent::default()).ok_or(error))?;
    let text = |key: &str| input.text(key);
    let event = invocation.event.as_deref().or(text("hook_event_name")).unwrap_or_default();
    if let Some(folder) = text("cwd") {
        environment.directory = environment.absolute(folder);
    }
    let occasion = input.occasion(event, &environment);
    if occasion.is_none() && !HostEvent::ends_turn(event) {
        return Ok(());
    }
    let adapter = adapter?;
    let is_about_tool = HostEvent::is_about_tool(event);
    if occasion.is_some() && !is_about_tool {
        channel.progress().event = Some(event.to_owned());
    }
    let session = text("session_id").unwrap_or_default();
    let settings = settings.inspect_err(|_| {
        contact()
            .filter(|_| event == "SessionStart")
            .iter()
            .for_each(|contact| contact.record_failed_start(Clock::System.now(), session))
    })?;
    let caller = Caller {
        host: Some(name.to_owned()),
        session: text("session_id").map(str::to_owned),
        ..Caller::identify(&environment, &settings)
    };
    if caller.off {
        return Ok(());
    }
    let mut habits = adapter.habits;
    if !is_about_tool && let Some(contact) = contact() {
        habits.may_skip_start |= contact.has_failed_start(session);
        contact.record_seen(Clock::System.now());
    }
    let state_dir = settings.state_dir.clone();

    let memory = Memory::new(settings, caller, Clock::System).with_hook_timeouts();
    let Some(occasion) = occasion else { return save_receipt(&memory, &environment) };
    let mut turn = input.turn(event, occasion, habits);
    if memory.gives_brief(&turn) {
        turn.habits.lacks_tool_hooks = !delivers_tool_context(&adapter, &environment, &state_dir);
    }
    let reply = memory.answer(&turn)?;
    if channel.reply(as_json(event, &reply)) {
        memory.delivered(reply, started.elapsed());
    }
    if matches!(turn.occasion, Occasion::Start(_)) {
        // Running out of time from here on is no failure.
        channel.progress().contact = None;
        memory.prepare_for_prompts();
    }
    Ok(())
}

/// The reply as the host takes it; `None` if there is nothing to say.
fn as_json(event: &str, reply: &Reply) -> Option<Value> {
    if reply.context.is_empty() {
        None
    } else if reply.is_refusal {
        Some(HostEvent::refusal_reply(event, &reply.context))
    } else {
        Some(HostEvent::context_reply(event, &reply.context, reply.message.as_deref()))
    }
}

fn read_event() -> Result<HostEvent> {
    match io::stdin().is_terminal() {
        true => Err(HostEvent::unusable("it is a terminal")),
        false => HostEvent::read(io::stdin().lock()),
    }
}

/// The summary file is all that is kept of a turn: never the reply, and never the transcript.
fn save_receipt(memory: &Memory, environment: &Environment) -> Result<()> {
    let Some(path) = environment
        .get("AGENT_MEMORY_SUMMARY_FILE")
        .map(|path| environment.absolute(path))
        .filter(|path| path.exists())
    else {
        return Ok(());
    };
    memory.take_summary_file(&path)
}
