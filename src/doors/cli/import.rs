//! `import` and `export`.

use std::{io::Read, path::PathBuf};

use clap::Args;
use console::style;
use serde_json::json;

use super::{
    CommandContext, answered,
    arguments::{StatusFilter, word},
    flags::ExportArguments,
    is_interactive,
    maintain::finding,
    output::{aside, warn},
    table::row,
    with_consent,
};
use crate::{
    base::{
        error::{Error, IoContext, Result, printable},
        fs::{lock_file, replace_file, resolve},
        text::counted,
    },
    domain::{
        note::{Severity, Status},
        scope::Scope,
    },
    memory::{Import, Imported, Memory, discover, is_markdown},
};

/// More problems than this would bury the result. `--json` has them all.
const MOST_PROBLEMS: usize = 20;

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
            return self.output.either(&report, || describe(&report));
        }
        let found = discover(&self.environment)
            .into_iter()
            .filter(|source| format.is_none() || source.format == format);
        let found: Vec<Import> = found.map(request).collect();
        if let Some(format) = format.filter(|_| found.is_empty()) {
            return Err(Error::invalid(format!("no {format} memory is in its usual place"))
                .with_hint(format!("name the file or folder: `mam import {format} PATH`")));
        }
        self.offer(&memory, found, arguments.yes || format.is_some())
    }

    /// Imports the sources that the person picks, or with nobody to ask, only lists them.
    fn offer(&self, memory: &Memory, found: Vec<Import>, takes_all: bool) -> Result<()> {
        let (sources, mut reports): (Vec<_>, Vec<_>) = with_news(memory, found).into_iter().unzip();
        let is_wanted = sources.first().is_some_and(|source| !source.dry_run)
            && (takes_all || is_interactive());
        let line = |report: &Imported| {
            printable(format!(
                "{} from {} ({})",
                counted(report.added.len(), "note"),
                report.source,
                report.format
            ))
        };
        if is_wanted {
            let menu = dialoguer::MultiSelect::new()
                .with_prompt("Import which? Space picks, Enter goes on")
                .items_checked(reports.iter().map(|report| (line(report), true)));
            let picked =
                if takes_all { (0..sources.len()).collect() } else { answered(menu.interact())? };
            reports =
                picked.into_iter().map(|at| memory.import(&sources[at])).collect::<Result<_>>()?;
        }
        self.output.either(&json!({ "sources": reports }), || {
            match (sources.is_empty(), is_wanted) {
                (true, _) => "found nothing new to import; `mam import FORMAT PATH` takes any \
                              file\n"
                    .to_owned(),
                (_, true) => reports.iter().map(describe).collect(),
                _ => {
                    reports
                        .iter()
                        .map(|report| format!("found {}\n", line(report)))
                        .collect::<String>()
                        + "`mam import --yes` brings them all in\n"
                }
            }
        })
    }

    /// What `setup` says about importing.
    pub(super) fn import_step(&self, memory: &Memory) -> String {
        let count: usize = with_news(memory, discover(&self.environment))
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

    pub(super) fn export_lines(&self, arguments: &ExportArguments) -> Result<()> {
        let mut search = arguments.filters.search(&[]);
        if arguments.all {
            search.statuses = "all".parse::<StatusFilter>()?.0;
        }
        let notes = self.memory()?.export(&search)?;
        let lines = notes.iter().map(|note| serde_json::to_string(note).map(|line| line + "\n"));
        let lines: String = lines.collect::<serde_json::Result<_>>().map_err(Error::invalid)?;
        let Some(file) = arguments
            .output
            .as_ref()
            .filter(|path| *path != "-")
            .map(|path| resolve(&self.file(path)))
        else {
            return self.output.either(&json!({ "results": notes }), || lines);
        };
        if file.exists() && !file.is_file() {
            return Err(Error::invalid(format!("{} is not a file", file.display()))
                .with_hint("name a file, or leave out --output to print the notes"));
        }
        let is_note =
            is_markdown(file.as_os_str()) && file.starts_with(resolve(&self.settings()?.vault));
        if is_note || !is_export_or_absent(&file) {
            return Err(Error::invalid(format!(
                "{} is a note's place or holds something else, so nothing was written",
                file.display()
            ))
            .with_hint("name a new file, such as memory.jsonl"));
        }
        // A new file is created private.
        lock_file(&file).or_cannot("write", &file)?;
        replace_file(&file, lines.as_bytes())?;
        self.output.either(&json!({ "file": file.to_string_lossy(), "notes": notes.len() }), || {
            format!("wrote {} to {}\n", counted(notes.len(), "note"), file.display())
        })
    }

    /// A path from the command line.
    pub(super) fn file(&self, path: &std::path::Path) -> PathBuf {
        path.to_str().map_or_else(
            || self.environment.directory.join(path),
            |path| self.environment.absolute(path),
        )
    }
}

fn is_export_or_absent(path: &std::path::Path) -> bool {
    const START: &[u8] = br#"{"mam":"#;
    let mut start = Vec::new();
    let _ = std::fs::File::open(path)
        .and_then(|file| file.take(START.len() as u64).read_to_end(&mut start));
    START.starts_with(&start)
}

/// Each source that has something new, with what it would add.
fn with_news(memory: &Memory, sources: Vec<Import>) -> Vec<(Import, Imported)> {
    let tried = |source: Import| {
        let report = memory
            .import(&Import { dry_run: true, ..source.clone() })
            .inspect_err(|error| warn(&error.to_string()))
            .ok()?;
        (!report.added.is_empty()).then_some((source, report))
    };
    sources.into_iter().filter_map(tried).collect()
}

/// The result. The problems go to standard error.
fn describe(report: &Imported) -> String {
    report
        .problems
        .iter()
        .take(MOST_PROBLEMS)
        .for_each(|problem| aside(finding(problem).trim_end()));
    if let Some(more @ 1..) = report.problems.len().checked_sub(MOST_PROBLEMS) {
        aside(&format!("and {more} more; --json lists them all"));
    }
    let listed = report.added.iter().filter(|_| report.dry_run);
    let mut text: String = listed
        .map(|note| row(&[&note.id, note.status.as_str(), &note.path, &note.title]))
        .collect();
    let verb = if report.dry_run { "would import" } else { "imported" };
    text += &format!(
        "{} {} from {} ({})\n",
        style(verb).bold(),
        counted(report.added.len(), "note"),
        printable(&report.source),
        report.format
    );
    let with = |status| report.added.iter().filter(|note| note.status == status).count();
    let (candidates, active) = (with(Status::Candidate), with(Status::Active));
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
    text.extend(
        counts
            .iter()
            .filter(|(count, _)| *count > 0)
            .map(|(count, what)| format!("  {count} {what}\n")),
    );
    text.extend(
        report.skipped.iter().map(|(reason, count)| format!("  {count} left out: {reason}\n")),
    );
    text
}
