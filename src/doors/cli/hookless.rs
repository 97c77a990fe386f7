//! `run` and `export --context`: memory for agents that have no hooks.

use std::{
    ffi::OsString,
    io::Write,
    path::Path,
    process::{ExitCode, Stdio},
};

use serde_json::json;

use super::{
    CommandContext,
    flags::{ExportArguments, RunArguments},
    output::{aside, warn},
};
use crate::{
    base::{
        clock::Clock,
        error::{Error, IoContext, Result},
        fs::{read_file, resolve},
        text::{Source, counted},
    },
    config::environment::Environment,
    domain::scope::Caller,
    memory::{Draft, Memory, Search},
};

/// A variable or an argument cannot be much longer than this.
const MOST_BYTES: usize = 100_000;

impl CommandContext {
    /// Runs the command with context, and ends with its exit status.
    pub(super) fn wrap(&self, arguments: &RunArguments) -> Result<ExitCode> {
        let memory = self.memory()?;
        let budget = arguments.budget.unwrap_or(memory.settings().context_budget).min(MOST_BYTES);
        let context = memory
            .context(&Search {
                budget: Some(budget),
                ..Search::new(arguments.query.clone().unwrap_or_default())
            })?
            .text;
        let mut file = tempfile::Builder::new()
            .prefix("mam-context-")
            .suffix(".md")
            .tempfile()
            .or_cannot("write in", &std::env::temp_dir())?;
        file.write_all(context.as_bytes()).or_cannot("write", file.path())?;
        let facts = arguments.facts_out.as_ref().map(|path| self.environment.directory.join(path));
        let state =
            |path: &Path| Some((path.metadata().ok()?.modified().ok(), read_file(path).ok()?));
        let before = facts.as_deref().and_then(state);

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
        command.envs(facts.iter().map(|path| ("AGENT_MEMORY_FACTS_OUT", path)));
        if arguments.stdin {
            command.stdin(Stdio::from(file.reopen().or_cannot("read", file.path())?));
        }
        let status = command.status().map_err(|cause| {
            Error::invalid(format!("cannot start {}: {cause}", arguments.command[0].display()))
                .with_hint("put the program and its arguments after --")
        })?;
        // A file that the command did not write holds the facts of an earlier run.
        if let Some(path) = facts.filter(|path| {
            status.success() && path.exists() && state(path).is_none_or(|now| Some(now) != before)
        }) {
            propose_facts(&memory, &path)?;
        }
        Ok(ExitCode::from(status.code().map_or(1, |code| u8::try_from(code).unwrap_or(1))))
    }

    pub(super) fn export(&self, arguments: &ExportArguments) -> Result<()> {
        let Some(context) = &arguments.context else { return self.export_lines(arguments) };
        let file = self.environment.directory.join(context);
        // The project is that of the file, which is where it may be committed.
        let mut environment: Environment = self.environment.clone();
        environment.directory =
            resolve(&file).parent().map_or(environment.directory, Path::to_owned);
        let settings = self.settings()?;
        let caller = self.shared.narrow(Caller::identify(&environment, &settings));
        let search = Search { budget: arguments.budget, ..arguments.filters.search(&[]) };
        let count = Memory::new(settings, caller, Clock::System).export_context(
            &search,
            &file,
            arguments.all_scopes,
        )?;
        self.output.either(&json!({ "file": file.to_string_lossy(), "notes": count }), || {
            format!("wrote {} to {}\n", counted(count, "note"), file.display())
        })
    }
}

/// Standard output is the command's, so the candidates are named on standard error.
fn propose_facts(memory: &Memory, path: &Path) -> Result<()> {
    let bytes = read_file(path).or_cannot("read", path)?;
    for (number, draft) in (1..).zip(Draft::several_from_file_text(&Source::decode(&bytes).text)?) {
        match draft.and_then(|draft| memory.propose(&draft)) {
            Ok(saved) => aside(&format!("proposed {}\t{}", saved.id, saved.file.display())),
            Err(refusal) => {
                warn(&format!("fact {number} of {} was not proposed: {refusal}", path.display()))
            }
        }
    }
    Ok(())
}
