//! Answering one event from a host's hook: who is calling, what they are told, and what is
//! recorded.

use std::{
    io::BufRead,
    path::PathBuf,
    sync::{Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

use serde_json::Value;

use super::Memory;
use crate::{
    base::{
        clock::Clock,
        error::{Error, Result},
        text::one_line,
    },
    config::{environment::Environment, settings::Settings},
    domain::scope::Caller,
    machine::{
        background::detached_command,
        hosts::{Adapter, HookTrace, delivers_tool_context, host_to_answer},
    },
    services::{
        conversation::{self, EventShapes, HookReply, HostEvent, Occasion, Turn},
        recall::Features,
    },
};

/// What a hook's command line says.
pub(crate) struct HookArguments {
    pub config: Option<PathBuf>,
    pub host: String,
    /// The event, for a host that names it in the command.
    pub event: Option<String>,
    /// Whether the hook is the repository's, which leaves an event to the user's own hook.
    pub is_from_repository: bool,
}

/// One call of a hook, which gets at most one reply. The thread that answers and the thread
/// that keeps the deadline share it.
pub(crate) struct HookCall {
    arguments: HookArguments,
    /// Sends a reply to the host, and returns whether it arrived.
    send: fn(&Value) -> bool,
    state: Mutex<CallState>,
}

/// How far the answer has got, which [`HookCall::fail`] needs in order to reply in its place.
#[derive(Default)]
struct CallState {
    /// Where a failure is recorded for `doctor`; `None` if it is not to be recorded.
    trace: Option<HookTrace>,
    /// The event, if the agent is to hear of a failure in it. At a tool call it never does, as it
    /// would then hear of it at each one.
    event: Option<String>,
    /// The form in which the host takes a reply to it.
    shapes: EventShapes,
    is_answered: bool,
}

impl HookCall {
    pub fn new(arguments: HookArguments, send: fn(&Value) -> bool) -> Self {
        Self { arguments, send, state: Mutex::default() }
    }

    /// Reads the event from `input`, which is `None` for a terminal, and sends the reply to it.
    /// Pass an error on to [`fail`](Self::fail).
    pub fn answer(
        &self,
        mut environment: Environment,
        input: Option<impl BufRead>,
        started: Instant,
    ) -> Result<()> {
        // An unknown host and bad settings are errors only at an event that needs an answer.
        let adapter = Adapter::named(&self.arguments.host);
        let settings = Settings::load(&environment, self.arguments.config.as_deref());
        let host = adapter.as_ref().map_or("unknown", |adapter| adapter.name);
        let state_dir = match &settings {
            Ok(settings) => Some(settings.state_dir.clone()),
            Err(_) => Settings::likely_state_dir(&environment),
        };
        let trace_of = |host| state_dir.as_deref().map(|folder| HookTrace::new(folder, host));
        if environment.is_switched_off() {
            return Ok(());
        }
        self.state().trace = trace_of(host);

        let mut input = self.read_event(input)?;
        let is_from_repository = self.arguments.is_from_repository;
        let adapter = match adapter {
            Ok(named) => match host_to_answer(named, &input, &environment, is_from_repository) {
                Some(adapter) => Ok(adapter),
                None => return Ok(()),
            },
            unknown => unknown,
        };
        let host = adapter.as_ref().map_or(host, |adapter| adapter.name);
        let trace = || trace_of(host);
        let shapes = adapter.as_ref().map(|adapter| adapter.events.clone()).unwrap_or_default();
        input.translate(&shapes);
        let event = self.arguments.event.as_deref().or(input.text("hook_event_name"));
        let event = shapes.usual_name(event.unwrap_or_default());
        if let Some(folder) = input.text("cwd") {
            environment.directory = environment.absolute(folder);
        }
        let occasion = input.occasion(event, &environment);
        if occasion.is_none() && !HostEvent::ends_turn(event) {
            return Ok(());
        }
        let adapter = adapter?;
        let is_about_tool = HostEvent::is_about_tool(event);
        if let Some(Occasion::Start(_) | Occasion::Prompt(_)) = occasion {
            let mut state = self.state();
            state.event = Some(event.to_owned());
            state.shapes = shapes.clone();
        }
        let session = input.text("session_id");
        if settings.is_err()
            && event == "SessionStart"
            && let Some(trace) = trace()
        {
            trace.record_failed_start(Clock::System.now(), session.unwrap_or_default());
        }
        let settings = settings?;
        let caller = Caller {
            host: Some(host.to_owned()),
            session: session.map(str::to_owned),
            ..Caller::identify(&environment, &settings)
        };
        if caller.off {
            return Ok(());
        }
        let mut habits = adapter.habits;
        if !is_about_tool && let Some(trace) = trace() {
            habits.may_skip_start |= trace.has_failed_start(session.unwrap_or_default());
            trace.record_seen(Clock::System.now());
        }

        let mut memory = Memory::new(settings, caller, Clock::System);
        memory.store.use_hook_timeouts();
        let Some(occasion) = occasion else { return memory.end_turn(&environment) };
        let mut turn = input.turn(event, occasion, habits);
        if conversation::gives_brief(&memory.store, &turn) {
            let state_dir = &memory.settings().state_dir;
            turn.habits.lacks_tool_hooks =
                !is_from_repository && !delivers_tool_context(&adapter, &environment, state_dir);
            turn.habits.needs_tool_hooks =
                turn.habits.lacks_tool_hooks && adapter.tool_hooks.is_some();
        }
        let reply = memory.answer(&turn)?;
        let HookReply { has_source_changes, needs_housekeeping, .. } = reply;
        if self.reply_once(as_json(&shapes, event, &reply)) {
            memory.delivered(reply, started.elapsed());
        }
        // Running out of time from here on is no failure.
        self.state().trace = None;
        let is_start = matches!(turn.occasion, Occasion::Start(_));
        if is_start && memory.settings().follow {
            self.run_in_background(&environment, &["import", "--collect"]);
        }
        if memory.store.index.needs_completing() {
            // Any read outside a hook takes in the whole of a large note.
            self.run_in_background(&environment, &["list", "--limit", "1"]);
        }
        if is_start || matches!(turn.occasion, Occasion::Prompt(_)) {
            conversation::housekeeping::after_reply(&memory.store, needs_housekeeping);
        }
        if has_source_changes {
            memory.follow_sources();
        }
        if is_start {
            conversation::workplace::record(&memory.store, &environment.directory);
            conversation::prepare(&memory.store);
        }
        Ok(())
    }

    /// Starts `mam` for work that is too slow for a hook, and does not wait for it. If it does not
    /// start, a later hook tries again.
    fn run_in_background(&self, environment: &Environment, arguments: &[&str]) {
        if let Some(mut command) = detached_command(environment, self.arguments.config.as_deref()) {
            let _ = command.args(arguments).spawn();
        }
    }

    /// Tells the agent of a failure in one `line`, and keeps the cause for `doctor`.
    pub fn fail(&self, line: &str, error: &Error) {
        let reply = {
            let state = self.state();
            state.event.as_ref().map(|event| state.shapes.context_reply(event, line, None))
        };
        self.reply_once(reply);
        if let Some(trace) = self.state().trace.take() {
            let cause = one_line(&error.to_string());
            let fix = error.hint().unwrap_or("run `mam context`");
            trace.record_failure(Clock::System.now(), &format!("{cause}\n{fix}"));
        }
    }

    /// Parses the host's event. A host that names the event in the command need send none.
    fn read_event(&self, input: Option<impl BufRead>) -> Result<HostEvent> {
        let event = match input {
            Some(input) => HostEvent::read(input),
            None => Err(HostEvent::unusable("it is a terminal")),
        };
        if event.is_err() && self.arguments.event.is_some() {
            return Ok(HostEvent::default());
        }
        event
    }

    /// Sends the reply unless there has been one, and returns whether the host has it.
    fn reply_once(&self, reply: Option<Value>) -> bool {
        // The lock is held while sending, so that the other thread waits for the whole reply.
        let mut state = self.state();
        if state.is_answered {
            return false;
        }
        state.is_answered = true;
        match reply {
            Some(reply) => (self.send)(&reply),
            None => true,
        }
    }

    fn state(&self) -> MutexGuard<'_, CallState> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Memory {
    /// Works out what an agent is told at one turn of its conversation.
    pub(crate) fn answer(&self, turn: &Turn) -> Result<HookReply> {
        conversation::answer(&self.store, turn)
    }

    /// Records what a hook gave. Call it only once the host has the reply.
    pub(crate) fn delivered(&self, reply: HookReply, took: Duration) {
        reply.delivered(&self.store, took);
    }

    /// Returns the text that the prompt hook gives for `prompt`.
    pub(crate) fn context_for_prompt(&self, prompt: &str) -> Result<String> {
        Ok(self.answer(&Turn::prompt(prompt))?.context)
    }

    /// Returns the id of each note that the gate judges for `prompt`, and what it measures.
    pub(crate) fn gate_features(&self, prompt: &str) -> Result<Vec<(String, Features)>> {
        conversation::gate_features(&self.store, prompt)
    }

    /// Turns the summary file that the environment names into a receipt. That file is all that is
    /// kept of a turn: never the reply, and never the transcript.
    fn end_turn(&self, environment: &Environment) -> Result<()> {
        let Some(path) = environment.get("AGENT_MEMORY_SUMMARY_FILE") else { return Ok(()) };
        let path = environment.absolute(path);
        if !path.exists() {
            return Ok(());
        }
        conversation::take_summary_file(&self.store, &path)
    }
}

/// Puts a reply in the form that the host takes; `None` if there is nothing to say.
fn as_json(shapes: &EventShapes, event: &str, reply: &HookReply) -> Option<Value> {
    if reply.context.is_empty() {
        None
    } else if reply.is_refusal {
        Some(shapes.refusal_reply(event, &reply.context))
    } else {
        Some(shapes.context_reply(event, &reply.context, reply.message.as_deref()))
    }
}
