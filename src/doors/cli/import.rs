//! `import`.

use std::path::PathBuf;

use clap::Args;
use console::style;
use serde_json::json;

use super::{
    CommandContext, answered,
    arguments::word,
    is_interactive,
    maintain::describe_problem,
    output::{aside, warn},
    table::row,
    with_consent,
};
use crate::{
    base::{
        error::{Error, Result, printable},
        text::counted,
    },
    domain::{
        note::{Problem, Severity, Status},
        scope::{Caller, Scope},
    },
    memory::{Format, Import, Imported, Memory, OpenProject},
};

/// The most problems to print, since more would bury the result. `--json` has them all.
const MOST_PROBLEMS: usize = 20;

/// The end of `mam import --help`.
pub const HELP: &str = "Formats:
  deep-memory     its export, portable folder or database
  hermes          ~/.hermes/memories, or session lines with `facts`
  agent-memory    its export, memory.db or vault folder
  memory-palace   its database
  basic-memory    a project's folder
  mcp-memory      memory.jsonl of the MCP reference server
  mem0            the JSON of get_all, or OpenMemory's zip
  claude-mem      its database or export
  claude          ~/.claude/projects, or one memory folder
  codex           ~/.codex/memories
  gemini          ~/.gemini
  cursor          .cursor/rules or .cursorrules
  cline           .clinerules, or a memory-bank folder
  markdown        a folder of notes, or instruction files such as AGENTS.md, split into rules
  mam             what `mam export` wrote

Examples:
  mam import                                  find what is on this machine
  mam import auto memories.jsonl --dry-run
  mam import AGENTS.md .claude/rules --confirm";

#[derive(Args)]
pub struct ImportArguments {
    /// One of the formats below, or auto
    format: Option<String>,
    /// The files or folders; by default, wherever that program keeps them
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Show what would be added, and add nothing
    #[arg(long, alias = "dry_run")]
    dry_run: bool,
    /// Make the notes active, not candidates
    #[arg(long)]
    confirm: bool,
    /// Put every note in this scope; --project NAME alone places only those that state none
    #[arg(long, value_parser = word::<Scope>)]
    scope: Option<Scope>,
    /// Take only the records of this project
    #[arg(long, alias = "only_project", value_name = "NAME")]
    only_project: Option<String>,
    /// Take only those changed since a date, or within 12h, 7d or 2w
    #[arg(long, value_name = "WHEN")]
    since: Option<String>,
    /// From claude-mem, take every type of observation, not only decisions and bug fixes
    #[arg(long)]
    all: bool,
    /// With no path, import all that is found without asking
    #[arg(long, short)]
    yes: bool,
    /// Make candidates of what is new in the hosts' own memory files, as `follow` does
    #[arg(long, hide = true, conflicts_with_all = ["format", "confirm", "dry_run"])]
    collect: bool,
}

impl CommandContext {
    /// Imports the files and folders that are named or, with none, what is found on this machine.
    pub(super) fn import(&self, arguments: &ImportArguments) -> Result<()> {
        if arguments.collect {
            return self.print_reports(&self.memory_of(|_| Caller::default())?.collect()?);
        }
        let (format, paths) = self.format_and_paths(arguments)?;
        let request = |source: Import| Import {
            confirm: arguments.confirm,
            dry_run: arguments.dry_run,
            scope: arguments.scope,
            default_scope: self.shared.destination(None).0.or(source.default_scope),
            only_project: arguments.only_project.clone(),
            since: arguments.since.clone(),
            everything: arguments.all,
            ..source
        };
        let mut memory = self.memory()?;
        if arguments.confirm && !arguments.dry_run {
            memory = with_consent(memory, |_| {
                Ok("Make the imported notes active, without review?".to_owned())
            })?;
        }
        if !paths.is_empty() {
            let named = paths.iter().map(|path| Import { format, ..Import::new(self.file(path)) });
            return self.import_named(&memory, named.map(request).collect());
        }
        let found = Memory::discover_imports(&self.environment);
        let sources = found.sources.into_iter();
        let sources = sources.filter(|source| format.is_none() || source.format == format);
        let sources: Vec<Import> = sources.map(request).collect();
        tell_problems(&found.passed_over);
        if let Some(format) = format
            && sources.is_empty()
        {
            return Err(Error::invalid(format!("no {format} memory is in its usual place"))
                .with_hint(format!("name the file or folder: `mam import {format} PATH`")));
        }
        let takes_all = arguments.yes || format.is_some();
        let (reports, text) = import_found(&memory, sources, takes_all)?;
        self.output
            .either(&json!({ "sources": reports, "passed_over": found.passed_over }), || text)
    }

    /// Reads the first argument as a format or, if it is none and such a file exists, as a path.
    fn format_and_paths(
        &self,
        arguments: &ImportArguments,
    ) -> Result<(Option<Format>, Vec<PathBuf>)> {
        let mut paths = arguments.paths.clone();
        let Some(word) = arguments.format.as_deref().filter(|word| *word != "auto") else {
            return Ok((None, paths));
        };
        match word.parse() {
            Ok(format) => Ok((Some(format), paths)),
            Err(_) if word.contains(['/', '.']) || self.environment.absolute(word).exists() => {
                paths.insert(0, word.into());
                Ok((None, paths))
            }
            Err(unknown) => Err(unknown),
        }
    }

    /// Imports what the person has named. Of several sources, those that can be read are imported
    /// before it fails for the others.
    fn import_named(&self, memory: &Memory, mut sources: Vec<Import>) -> Result<()> {
        ask_for_projects(memory, &mut sources)?;
        if let [source] = &sources[..] {
            let report = memory.import(source)?;
            return self.output.either(&report, || describe_import(&report));
        }
        let reports = readable(memory.import_all(&sources)?);
        self.print_reports(&reports)?;
        if reports.len() < sources.len() {
            let failed = counted(sources.len() - reports.len(), "source");
            return Err(Error::invalid(format!("{failed} could not be read"))
                .with_hint("see above; the others were not held up"));
        }
        Ok(())
    }

    fn print_reports(&self, reports: &[Imported]) -> Result<()> {
        self.output.either(&json!({ "sources": reports }), || {
            reports.iter().map(describe_import).collect()
        })
    }

    /// Returns the line in which `setup` suggests importing.
    pub(super) fn import_step(&self, memory: &Memory) -> String {
        let found = Memory::discover_imports(&self.environment).sources;
        let previews = preview(memory, found).unwrap_or_default();
        match previews.iter().map(|(_, report)| report.added.len()).sum() {
            0 => "If you have memory in another tool, `mam import FORMAT PATH` brings it in."
                .to_owned(),
            count => format!(
                "Other tools on this machine hold {}; `mam import` brings them in for review.",
                counted(count, "note")
            ),
        }
    }
}

/// Imports the sources that the person picks or, with nobody to ask, only lists them. Returns their
/// reports, and the same as text.
fn import_found(
    memory: &Memory,
    mut found: Vec<Import>,
    takes_all: bool,
) -> Result<(Vec<Imported>, String)> {
    ask_for_projects(memory, &mut found)?;
    let mut sources = Vec::new();
    let mut previews = Vec::new();
    for (source, report) in preview(memory, found)? {
        if report.added.is_empty() && report.now_followed == 0 {
            tell_problems(&report.problems);
        } else {
            sources.push(source);
            previews.push(report);
        }
    }
    let Some(first) = sources.first() else {
        let text = "found nothing new to import; `mam import FORMAT PATH` takes any file\n";
        return Ok((previews, text.to_owned()));
    };
    if first.dry_run || !(takes_all || is_interactive()) {
        let mut text = String::new();
        for preview in &previews {
            tell_problems(&preview.problems);
            text += &format!("found {}\n", source_line(preview));
        }
        return Ok((previews, text + "`mam import --yes` brings them all in\n"));
    }
    if !takes_all {
        let menu = dialoguer::MultiSelect::new()
            .with_prompt("Import which? Space picks, Enter goes on")
            .items_checked(previews.iter().map(|preview| (source_line(preview), true)));
        sources = answered(menu.interact())?.iter().map(|at| sources[*at].clone()).collect();
    }
    let reports = readable(memory.import_all(&sources)?);
    let text = reports.iter().map(describe_import).collect();
    Ok((reports, text))
}

/// Tries the sources in a dry run, and returns those that can be read, with their reports.
fn preview(memory: &Memory, sources: Vec<Import>) -> Result<Vec<(Import, Imported)>> {
    let dry_runs: Vec<Import> =
        sources.iter().map(|source| Import { dry_run: true, ..source.clone() }).collect();
    let outcomes = memory.import_all(&dry_runs)?;
    let mut found = Vec::new();
    for (source, outcome) in sources.into_iter().zip(outcomes) {
        match outcome {
            Ok(report) => found.push((source, report)),
            Err(error) => warn(&error.with_remedy()),
        }
    }
    Ok(found)
}

/// Returns the reports among `outcomes`, and warns of each failure.
fn readable(outcomes: Vec<Result<Imported>>) -> Vec<Imported> {
    let warned =
        |outcome: Result<Imported>| outcome.inspect_err(|error| warn(&error.with_remedy())).ok();
    outcomes.into_iter().filter_map(warned).collect()
}

/// At a terminal, asks about each memory folder that could be about several projects, and puts the
/// answers into its source.
fn ask_for_projects(memory: &Memory, sources: &mut [Import]) -> Result<()> {
    if !is_interactive() {
        return Ok(());
    }
    for source in sources.iter_mut().filter(|source| !source.dry_run) {
        for OpenProject { memory, folders } in memory.open_projects(source) {
            let names = folders.iter().map(|folder| printable(folder.display().to_string()));
            let menu = dialoguer::Select::new()
                .with_prompt(printable(format!("Which project is {} about?", memory.display())))
                .items(names.chain(["Leave it out".to_owned()]))
                .default(folders.len());
            if let Some(folder) = folders.get(answered(menu.interact())?) {
                source.project_folders.insert(memory, folder.clone());
            }
        }
    }
    Ok(())
}

/// Writes problems to standard error.
fn tell_problems(problems: &[Problem]) {
    for problem in problems.iter().take(MOST_PROBLEMS) {
        aside(describe_problem(problem).trim_end());
    }
    if problems.len() > MOST_PROBLEMS {
        aside(&format!("and {} more; --json lists them all", problems.len() - MOST_PROBLEMS));
    }
}

/// Says how many notes a source has, where it is and in which format.
fn source_line(report: &Imported) -> String {
    let notes = counted(report.added.len(), "note");
    printable(format!("{notes} from {} ({})", report.source, report.format))
}

/// Says what an import added and left out. Its problems are written to standard error.
fn describe_import(report: &Imported) -> String {
    tell_problems(&report.problems);
    let mut text = String::new();
    if report.dry_run {
        for note in &report.added {
            text += &row(&[&note.id, note.status.as_str(), &note.path, &note.title]);
        }
    }
    let verb = if report.dry_run { "would import" } else { "imported" };
    text += &format!(
        "{} {} from {} ({})\n",
        style(verb).bold(),
        counted(report.added.len(), "note"),
        printable(&report.source),
        report.format
    );
    let with = |status| report.added.iter().filter(|note| note.status == status).count();
    let candidates = with(Status::Candidate);
    let active = with(Status::Active);
    let counts = [
        (candidates, "to review; `mam review` goes through them"),
        (
            report.added.iter().filter(|note| !note.replaces.is_empty()).count(),
            "of them in place of an earlier wording",
        ),
        (active, "active"),
        (report.added.len() - candidates - active, "inactive, as at the source"),
        (report.already_imported, "already imported"),
        (report.now_followed, "of them followed from now on"),
        (report.duplicates, "already in memory, or rejected before"),
        (
            report.problems.iter().filter(|problem| problem.severity == Severity::Error).count(),
            "not readable",
        ),
    ];
    for (count, what) in counts {
        if count > 0 {
            text += &format!("  {count} {what}\n");
        }
    }
    for (reason, count) in &report.skipped {
        text += &format!("  {count} left out: {reason}\n");
    }
    text
}
