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
mod decide_all;
mod edit;
mod editor;
mod eval;
mod export;
mod flags;
mod help;
mod history;
mod hook;
mod hookless;
mod import;
mod input;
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
mod summary;
mod sync;
mod table;
mod team;
mod tidy;
mod token;
mod watch;
mod why;

use std::{io::IsTerminal, process::ExitCode};

use self::{
    command::{CliCommand, SharedOptions},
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
    if let Some(hook_arguments) = hook::recognise(&arguments) {
        return hook::run(hook_arguments);
    }
    let cli = match arguments::parse(arguments) {
        Ok(cli) => cli,
        Err(usage) => return output::usage(&usage),
    };
    let context = CommandContext {
        environment: Environment::current(),
        output: Output::new(cli.shared.json),
        shared: cli.shared,
    };
    context.run(cli.command).unwrap_or_else(|error| output::failure(&error))
}

/// What every command is given.
struct CommandContext {
    environment: Environment,
    shared: SharedOptions,
    output: Output,
}

impl CommandContext {
    /// Runs one command, and returns the exit status.
    fn run(&self, command: CliCommand) -> Result<ExitCode> {
        match command {
            CliCommand::Run(arguments) => return self.run_agent(&arguments),
            CliCommand::Check(arguments) => return self.check(&arguments),
            CliCommand::Share(arguments) => self.share(&arguments),
            CliCommand::Mcp => self.mcp(),
            CliCommand::McpConfig { agent } => self.mcp_config(&agent),
            CliCommand::Watch { detach: false } => self.watch(),
            CliCommand::Watch { detach: true } => self.watch_in_background(),
            CliCommand::Serve(arguments) => self.serve(arguments),
            CliCommand::Ui { no_open, port } => self.ui(no_open, port),
            CliCommand::Token { action } => self.token(action),
            CliCommand::Stop => self.stop(),
            CliCommand::Service { action } => self.service(&action),
            CliCommand::Import(arguments) => self.import(&arguments),
            CliCommand::Backup(arguments) => self.backup(&arguments),
            CliCommand::Restore(arguments) => self.restore(&arguments),
            CliCommand::Sync(arguments) => self.sync(&arguments),
            CliCommand::Bot { action } => self.bot(&action),
            CliCommand::Export(arguments) => self.export(&arguments),
            CliCommand::Install(arguments) | CliCommand::InstallAgent(arguments) => {
                self.install(&arguments.hosts, arguments.force, arguments.mcp)
            }
            CliCommand::Uninstall { hosts, purge } => self.uninstall(&hosts, purge),
            CliCommand::Setup { yes, vault, lang, remote } => {
                self.setup(yes, vault, lang, remote.as_deref())
            }
            // These are answered before the arguments are parsed, unless a flag's value comes
            // first. Any status but 0 could block the prompt.
            CliCommand::Hook { .. } | CliCommand::ZcodeHook { .. } => {
                output::aside("The hook was not run: only `--config` may come before `hook`.");
                Ok(())
            }
            CliCommand::Search(arguments) => self.search(&arguments),
            CliCommand::List(arguments) => self.list(&arguments),
            CliCommand::Context(arguments) => {
                self.context(&self.memory()?, &arguments, Memory::context)
            }
            CliCommand::Recall(arguments) => {
                self.context(&self.memory_to_list()?, &arguments, Memory::recall)
            }
            CliCommand::Show { id } => self.show(&id),
            CliCommand::Propose(arguments) => self.propose(arguments),
            CliCommand::Remember(arguments) => self.remember(arguments),
            CliCommand::Confirm(arguments) => self.confirm(arguments),
            CliCommand::Review(filters) => self.review(&filters),
            CliCommand::Purge { ids, yes } => self.purge(&ids, yes),
            CliCommand::History { id, limit, diff } => self.history(id.as_deref(), limit, diff),
            CliCommand::Undo { operation, yes, dry_run } => {
                self.undo(operation.as_deref(), yes, dry_run)
            }
            CliCommand::Tidy(arguments) => self.tidy(&arguments),
            CliCommand::Skill { id, output } => self.skill(&id, &output),
            CliCommand::Stats => self.stats(),
            CliCommand::Conflicts => self.conflicts(),
            CliCommand::Resolve { keep, other, both } => {
                self.resolve(&keep, other.as_deref(), both)
            }
            CliCommand::Reject(arguments) => self.reject(&arguments),
            CliCommand::Forget(arguments) => self.forget(&arguments),
            CliCommand::Pin { ids, off } => self.pin(&ids, !off),
            CliCommand::Lift { id, off } => self.lift(&id, off),
            CliCommand::Edit(arguments) => self.edit(arguments),
            CliCommand::SessionSummary(arguments) => self.session_summary(arguments),
            CliCommand::Pending(arguments) => self.pending(arguments),
            CliCommand::Recover => self.recover(),
            CliCommand::Project { action } => self.project(action),
            CliCommand::Init { lang } => self.init(lang),
            CliCommand::Status => self.output.json(&self.memory()?.status()?),
            CliCommand::Doctor => self.doctor(),
            CliCommand::RebuildIndex => self.rebuild_index(),
            CliCommand::Config { action } => self.config(action),
            CliCommand::Eval(arguments) => self.eval(&arguments),
            CliCommand::Why { id, query, activity } => self.why(id.as_deref(), &query, &activity),
            CliCommand::Model { action } => self.model(action),
            CliCommand::Demo => self.demo(),
            CliCommand::Protocol => self.output.field("protocol", &Memory::protocol()),
            CliCommand::Version => self.output.field("version", env!("CARGO_PKG_VERSION")),
            CliCommand::Completions { shell } => self.completions(shell),
            CliCommand::Man { folder } => self.man(&folder),
        }?;
        Ok(ExitCode::SUCCESS)
    }

    fn settings(&self) -> Result<Settings> {
        Settings::load(&self.environment, self.shared.config.as_deref())
    }

    /// Opens the memory for this caller, confined to the scopes that the flags name.
    fn memory(&self) -> Result<Memory> {
        self.memory_of(|caller| self.shared.narrow(caller))
    }

    /// Opens the memory to list or export notes, and says so if that leaves other scopes out.
    fn memory_to_list(&self) -> Result<Memory> {
        let memory = self.memory()?;
        if let Some(narrowing) = memory.narrowing() {
            output::aside(&printable(narrowing));
        }
        Ok(memory)
    }

    /// Opens the memory for the caller that `adjust` makes of this one, and warns of unknown
    /// settings.
    fn memory_of(&self, adjust: impl FnOnce(Caller) -> Caller) -> Result<Memory> {
        let settings = self.settings()?;
        for warning in &settings.warnings {
            output::warn(&warning.summary());
        }
        let caller = adjust(Caller::identify(&self.environment, &settings));
        Ok(Memory::new(settings, caller, Clock::System).with_observer(output::observer()))
    }
}

/// Asks `question` if `confirm_by` requires a person's consent, and returns `memory` with it. It
/// fails if they decline, or there is no terminal to ask at.
fn with_consent(
    memory: Memory,
    question: impl FnOnce(&Memory) -> Result<String>,
) -> Result<Memory> {
    let Err(refusal) = memory.require_consent() else { return Ok(memory) };
    if !is_interactive() {
        return Err(refusal);
    }
    agreed(&question(&memory)?)?;
    Ok(memory.with_human_consent())
}

/// Asks `question` before something that is hard to take back, unless `yes` is set. Even then it
/// asks if `confirm_by` requires consent.
fn with_agreement(memory: Memory, yes: bool, question: &str) -> Result<Memory> {
    if yes {
        return with_consent(memory, |_| Ok(question.to_owned()));
    }
    if !is_interactive() {
        return Err(Error::invalid(format!("there is no terminal to ask at: {question}"))
            .with_hint("add --yes to say so"));
    }
    agreed(question)?;
    Ok(memory.with_human_consent())
}

/// Asks a yes-or-no question, and fails unless the answer is yes.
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

/// Turns a failure of a terminal prompt into the library's error.
fn answered<T>(answer: dialoguer::Result<T>) -> Result<T> {
    answer.map_err(|cause| Error::io("read", "the terminal".as_ref(), &cause.into()))
}
