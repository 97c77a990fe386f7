//! The command line: parse a request, call [`Memory`], print. No rule lives here.

mod arguments;
mod backup;
mod bot;
mod change;
mod command;
mod config;
mod conflicts;
mod connect;
mod decide;
mod editor;
mod eval;
mod flags;
mod history;
mod hook;
mod hookless;
mod import;
mod maintain;
mod manual;
mod mcp;
mod model;
mod output;
mod read;
mod review;
mod serve;
mod setup;
mod stats;
mod sync;
mod table;
mod tidy;
mod watch;
mod why;

use std::{io::IsTerminal, process::ExitCode};

use self::{
    command::{Command, Shared},
    output::Output,
};
use crate::{
    base::{
        clock::Clock,
        error::{Error, ErrorKind, Result, printable},
    },
    config::{environment::Environment, settings::Settings},
    domain::scope::Caller,
    memory::Memory,
};

/// Runs `mam` with this process's arguments.
pub fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args_os().collect();
    if let Some(invocation) = hook::Invocation::recognise(&arguments) {
        return hook::run(invocation);
    }
    let cli = match arguments::parse(arguments) {
        Ok(cli) => cli,
        Err(usage) => return output::usage(&usage),
    };
    let door = CommandContext {
        environment: Environment::current(),
        output: Output::new(cli.shared.json),
        shared: cli.shared,
    };
    door.run(cli.command).unwrap_or_else(|error| output::failure(&error))
}

/// What every command is given.
struct CommandContext {
    environment: Environment,
    shared: Shared,
    output: Output,
}

impl CommandContext {
    fn run(&self, command: Command) -> Result<ExitCode> {
        let done = match command {
            Command::Run(arguments) => return self.wrap(&arguments),
            Command::Mcp => self.mcp(),
            Command::McpConfig { agent } => self.mcp_config(&agent),
            Command::Watch => self.watch(),
            Command::Serve(arguments) => self.serve(arguments),
            Command::Ui { no_open, port } => self.ui(no_open, port),
            Command::Token { action } => self.token(action),
            Command::Stop => self.stop(),
            Command::Service { action } => self.service(&action),
            Command::Import(arguments) => self.import(&arguments),
            Command::Backup(arguments) => self.backup(&arguments),
            Command::Restore(arguments) => self.restore(&arguments),
            Command::Sync(arguments) => self.sync(&arguments),
            Command::Bot { action } => self.bot(&action),
            Command::Export(arguments) => self.export(&arguments),
            Command::Install(wish) | Command::InstallAgent(wish) => {
                self.install(&wish.hosts, wish.force, wish.mcp)
            }
            Command::Uninstall { hosts, purge } => self.uninstall(&hosts, purge),
            Command::Setup { yes, vault, lang, remote } => {
                self.setup(yes, vault, lang, remote.as_deref())
            }
            // These are answered before the arguments are parsed, unless a flag's value comes
            // first.
            Command::Hook { .. } | Command::ZcodeHook { .. } => Ok(()),
            Command::Search(arguments) => self.search(&arguments),
            Command::List(arguments) => self.list(&arguments),
            Command::Context(arguments) => self.context(&arguments, Memory::context),
            Command::Recall(arguments) => self.context(&arguments, Memory::recall),
            Command::Show { id } => self.show(&id),
            Command::Propose(arguments) => self.propose(arguments),
            Command::Remember(arguments) => self.remember(arguments),
            Command::Confirm(arguments) => self.confirm(arguments),
            Command::Review(filters) => self.review(&filters),
            Command::Purge { ids, yes } => self.purge(&ids, yes),
            Command::History { id, limit, diff } => self.history(id.as_deref(), limit, diff),
            Command::Undo { operation, yes, dry_run } => {
                self.undo(operation.as_deref(), yes, dry_run)
            }
            Command::Tidy(arguments) => self.tidy(&arguments),
            Command::Skill { id, output } => self.skill(&id, &output),
            Command::Stats => self.stats(),
            Command::Conflicts => self.conflicts(),
            Command::Resolve { keep, other, both } => self.resolve(&keep, other.as_deref(), both),
            Command::Reject { ids } => self.print_statuses(&self.memory()?.reject(&ids)?),
            Command::Forget(arguments) => self.forget(&arguments),
            Command::Pin { ids, off } => self.pin(&ids, !off),
            Command::Lift { id, off } => self.lift(&id, off),
            Command::Edit(arguments) => self.edit(arguments),
            Command::SessionSummary(arguments) => self.session_summary(arguments),
            Command::Pending(arguments) => self.pending(arguments),
            Command::Recover => self.recover(),
            Command::Project { action } => self.project(action),
            Command::Init { lang } => self.init(lang),
            Command::Status => self.output.json(&self.memory()?.status()?),
            Command::Doctor => self.doctor(),
            Command::RebuildIndex => self.rebuild_index(),
            Command::Config { action } => self.config(action),
            Command::Eval(arguments) => self.eval(&arguments),
            Command::Why { id, query, activity } => self.why(id.as_deref(), &query, &activity),
            Command::Model { action } => self.model(action),
            Command::Demo => self.demo(),
            Command::Protocol => self.output.field("protocol", crate::memory::PROTOCOL.trim_end()),
            Command::Version => self.output.field("version", env!("CARGO_PKG_VERSION")),
            Command::Completions { shell } => self.completions(shell),
            Command::Man { folder } => self.man(&folder),
        };
        done.map(|()| ExitCode::SUCCESS)
    }

    fn settings(&self) -> Result<Settings> {
        Settings::load(&self.environment, self.shared.config.as_deref())
    }

    /// The memory of the caller in the scopes that the flags name.
    fn memory(&self) -> Result<Memory> {
        self.memory_of(|caller| self.shared.narrow(caller))
    }

    fn memory_of(&self, adjust: impl FnOnce(Caller) -> Caller) -> Result<Memory> {
        let settings = self.settings()?;
        settings.warnings.iter().for_each(|unknown| output::warn(&unknown.summary()));
        let caller = adjust(Caller::identify(&self.environment, &settings));
        Ok(Memory::new(settings, caller, Clock::System).with_observer(output::observer()))
    }
}

/// `memory`, with a person's consent if `confirm_by` asks for it and there is a terminal to ask at.
fn with_consent(
    memory: Memory,
    question: impl FnOnce(&Memory) -> Result<String>,
) -> Result<Memory> {
    let Err(refusal) = memory.require_consent() else { return Ok(memory) };
    if !is_interactive() {
        return Err(refusal);
    }
    agreed(&question(&memory)?).map(|()| memory.with_human_consent())
}

/// `memory`, once the person has agreed to something that is hard to take back, or `yes` says so.
fn with_agreement(memory: Memory, yes: bool, question: &str) -> Result<Memory> {
    if yes {
        return with_consent(memory, |_| Ok(question.to_owned()));
    }
    if !is_interactive() {
        return Err(Error::invalid(format!("there is no terminal to ask at: {question}"))
            .with_hint("add --yes to say so"));
    }
    agreed(question).map(|()| memory.with_human_consent())
}

fn agreed(question: &str) -> Result<()> {
    let prompt = dialoguer::Confirm::new()
        .with_prompt(printable(question))
        .default(false)
        .wait_for_newline(true);
    match prompt.interact() {
        Ok(true) => Ok(()),
        _ => Err(Error::new(ErrorKind::NeedsHuman, "not agreed; nothing was changed")),
    }
}

/// Whether there is a person to ask.
fn is_interactive() -> bool {
    std::io::stdin().is_terminal() && std::io::stderr().is_terminal()
}

fn answered<T>(answer: dialoguer::Result<T>) -> Result<T> {
    answer.map_err(|cause| Error::io("read", "the terminal".as_ref(), &cause.into()))
}
