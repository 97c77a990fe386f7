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
        note::{Severity, Status},
        scope::Scope,
    },
    memory::{Import, Imported, Memory},
};

/// The most problems to print, since more would bury the result. `--json` has them all.
const MOST_PROBLEMS: usize = 20;

/// The end of `mam import --help`.
pub const HELP: &str = "Formats:
  deep-memory     its export, portable folder or database
  hermes          session lines with `facts`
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
  cline           a memory-bank folder
  markdown        a folder of notes, or a CLAUDE.md or AGENTS.md split into rules
  mam             what `mam export` wrote

Examples:
  mam import                                  find what is on this machine
  mam import auto memories.jsonl --dry-run
  mam import markdown CLAUDE.md --confirm";

#[derive(Args)]
pub struct ImportArguments {
    /// One of the formats below, or auto
    format: Option<String>,
    /// The file or folder; by default, wherever that program keeps it
    path: Option<PathBuf>,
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
}

impl CommandContext {
    /// Imports the file or folder that is named or, with none, what is found on this machine. A
    /// lone argument that is no format is taken for a path.
    pub(super) fn import(&self, arguments: &ImportArguments) -> Result<()> {
        let (format, path) = match (arguments.format.as_deref(), arguments.path.clone()) {
            (None | Some("auto"), path) => (None, path),
            (Some(word), path) => match word.parse() {
                Ok(format) => (Some(format), path),
                Err(_) if path.is_none() && self.environment.absolute(word).exists() => {
                    (None, Some(word.into()))
                }
                Err(unknown) => return Err(unknown),
            },
        };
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
        if let Some(path) = path {
            let report =
                memory.import(&request(Import { format, ..Import::new(self.file(&path)) }))?;
            return self.output.either(&report, || describe_import(&report));
        }
        let found = Memory::discover_imports(&self.environment)
            .into_iter()
            .filter(|source| format.is_none() || source.format == format);
        let found: Vec<Import> = found.map(request).collect();
        if let Some(format) = format
            && found.is_empty()
        {
            return Err(Error::invalid(format!("no {format} memory is in its usual place"))
                .with_hint(format!("name the file or folder: `mam import {format} PATH`")));
        }
        self.import_found(&memory, found, arguments.yes || format.is_some())
    }

    /// Imports the sources that the person picks, or with nobody to ask, only lists them.
    fn import_found(&self, memory: &Memory, found: Vec<Import>, takes_all: bool) -> Result<()> {
        let (sources, previews): (Vec<_>, Vec<_>) =
            sources_with_new_notes(memory, found).into_iter().unzip();
        let Some(first) = sources.first() else {
            return self.output.either(&json!({ "sources": previews }), || {
                "found nothing new to import; `mam import FORMAT PATH` takes any file\n".to_owned()
            });
        };
        if first.dry_run || !(takes_all || is_interactive()) {
            let mut text = String::new();
            for preview in &previews {
                text += &format!("found {}\n", source_line(preview));
            }
            text += "`mam import --yes` brings them all in\n";
            return self.output.either(&json!({ "sources": previews }), || text);
        }
        let picked = if takes_all {
            (0..sources.len()).collect()
        } else {
            let menu = dialoguer::MultiSelect::new()
                .with_prompt("Import which? Space picks, Enter goes on")
                .items_checked(previews.iter().map(|preview| (source_line(preview), true)));
            answered(menu.interact())?
        };
        let mut reports = Vec::new();
        for position in picked {
            reports.push(memory.import(&sources[position])?);
        }
        self.output.either(&json!({ "sources": reports }), || {
            reports.iter().map(describe_import).collect()
        })
    }

    /// Returns the line in which `setup` suggests importing.
    pub(super) fn import_step(&self, memory: &Memory) -> String {
        let count: usize =
            sources_with_new_notes(memory, Memory::discover_imports(&self.environment))
                .iter()
                .map(|(_, report)| report.added.len())
                .sum();
        match count {
            0 => "If you have memory in another tool, `mam import FORMAT PATH` brings it in."
                .to_owned(),
            _ => format!(
                "Other tools on this machine hold {}; `mam import` brings them in for review.",
                counted(count, "note")
            ),
        }
    }
}

/// Tries each source in a dry run, and returns those that would add a note, with their reports.
fn sources_with_new_notes(memory: &Memory, sources: Vec<Import>) -> Vec<(Import, Imported)> {
    let mut found = Vec::new();
    for source in sources {
        match memory.import(&Import { dry_run: true, ..source.clone() }) {
            Ok(report) if report.added.is_empty() => {}
            Ok(report) => found.push((source, report)),
            Err(error) => warn(&error.to_string()),
        }
    }
    found
}

/// Says how many notes a source has, where it is and in which format.
fn source_line(report: &Imported) -> String {
    let notes = counted(report.added.len(), "note");
    printable(format!("{notes} from {} ({})", report.source, report.format))
}

/// Says what an import added and left out. Its problems are written to standard error.
fn describe_import(report: &Imported) -> String {
    for problem in report.problems.iter().take(MOST_PROBLEMS) {
        aside(describe_problem(problem).trim_end());
    }
    if report.problems.len() > MOST_PROBLEMS {
        let more = report.problems.len() - MOST_PROBLEMS;
        aside(&format!("and {more} more; --json lists them all"));
    }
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
        (active, "active"),
        (report.added.len() - candidates - active, "inactive, as at the source"),
        (report.already_imported, "already imported"),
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
