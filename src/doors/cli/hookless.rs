//! `run`: memory for agents that have no hooks.

use std::{
    ffi::OsString,
    io::Write,
    path::Path,
    process::{ExitCode, Stdio},
    time::SystemTime,
};

use super::{
    CommandContext,
    flags::RunArguments,
    input::valid_text,
    output::{aside, warn},
};
use crate::{
    base::{
        error::{Error, IoContext, Result},
        fs::read_file,
    },
    memory::{Draft, Memory, Search},
};

/// The most context to give, since a variable or an argument cannot be much longer.
const MOST_BYTES: usize = 100_000;

impl CommandContext {
    /// Runs the command with context, and ends with its exit status.
    pub(super) fn run_agent(&self, arguments: &RunArguments) -> Result<ExitCode> {
        let memory = self.memory()?;
        let budget = arguments.budget.unwrap_or(memory.settings().context_budget).min(MOST_BYTES);
        let query = arguments.query.clone().unwrap_or_default();
        let context = memory.context(&Search { budget: Some(budget), ..Search::new(query) })?.text;
        let mut file = tempfile::Builder::new()
            .prefix("mam-context-")
            .suffix(".md")
            .tempfile()
            .or_cannot("write in", &std::env::temp_dir())?;
        file.write_all(context.as_bytes()).or_cannot("write", file.path())?;
        let facts = arguments.facts_out.as_ref().map(|path| self.environment.directory.join(path));
        let facts_before = facts.as_deref().and_then(file_state);

        // Only a whole argument is replaced, so a note's text never becomes part of a shell script.
        let filled = arguments.command[1..].iter().map(|argument| match argument.to_str() {
            Some("{context}") => OsString::from(&context),
            Some("{context_file}") => file.path().into(),
            _ => argument.clone(),
        });
        let mut command = self.environment.command(&arguments.command[0]);
        command
            .args(filled)
            .env("AGENT_MEMORY_CONTEXT", &context)
            .env("AGENT_MEMORY_CONTEXT_FILE", file.path());
        if let Some(path) = &facts {
            command.env("AGENT_MEMORY_FACTS_OUT", path);
        }
        if arguments.stdin {
            command.stdin(Stdio::from(file.reopen().or_cannot("read", file.path())?));
        }
        let status = command.status().map_err(|cause| {
            Error::invalid(format!("cannot start {}: {cause}", arguments.command[0].display()))
                .with_hint("put the program and its arguments after --")
        })?;
        if let Some(path) = &facts
            && status.success()
            && path.exists()
        {
            // A file that the command did not write holds the facts of an earlier run.
            let is_untouched = facts_before.is_some() && file_state(path) == facts_before;
            if !is_untouched {
                propose_facts(&memory, path)?;
            }
        }
        Ok(ExitCode::from(status.code().map_or(1, |code| u8::try_from(code).unwrap_or(1))))
    }
}

/// Proposes each fact in a file. The candidates are named on standard error, since standard output
/// is the command's.
fn propose_facts(memory: &Memory, path: &Path) -> Result<()> {
    let bytes = read_file(path).or_cannot("read", path)?;
    let drafts = Draft::several_from_file_text(&valid_text(&bytes, path)?)?;
    for (number, draft) in (1..).zip(drafts) {
        match draft.and_then(|draft| memory.propose(&draft)) {
            Ok(saved) => aside(&format!("proposed {}\t{}", saved.id, saved.file.display())),
            Err(refusal) => {
                warn(&format!("fact {number} of {} was not proposed: {refusal}", path.display()))
            }
        }
    }
    Ok(())
}

/// Returns a file's time and bytes, by which to tell whether it has been written since.
fn file_state(path: &Path) -> Option<(Option<SystemTime>, Vec<u8>)> {
    let modified = path.metadata().ok()?.modified().ok();
    Some((modified, read_file(path).ok()?))
}
