//! The commands that look after the vault as a whole.

use console::{Alignment, style};
use serde_json::json;

use super::{
    CommandContext,
    command::ProjectAction,
    table::{aligned, lines, row, to_the_minute},
    with_consent,
};
use crate::{
    base::{
        error::{Error, IoContext, Result},
        text::counted,
    },
    domain::note::{Problem, Severity},
    doors::demo,
    machine::{health::Checkup, hosts::Connection},
    memory::{Language, ProjectCount},
};

impl CommandContext {
    pub(super) fn init(&self, language: Language) -> Result<()> {
        let memory = self.memory()?;
        let count = memory.init(language)?;
        let vault = memory.settings().vault.to_string_lossy();
        self.output.either(&json!({ "vault": vault, "documents": count }), || {
            format!("initialized {vault}; indexed {count} documents\n")
        })
    }

    pub(super) fn rebuild_index(&self) -> Result<()> {
        let count = self.memory()?.rebuild_index()?;
        self.output
            .either(&json!({ "documents": count }), || format!("indexed {count} documents\n"))
    }

    pub(super) fn doctor(&self) -> Result<()> {
        let checkup = self.memory()?.checkup(&self.environment);
        self.output.either(&checkup, || describe_checkup(&checkup))
    }

    pub(super) fn project(&self, action: ProjectAction) -> Result<()> {
        let memory = self.memory()?;
        let consented = |memory| {
            with_consent(memory, |_| Ok("Change which project these notes are in?".to_owned()))
        };
        let (verb, saved) = match action {
            ProjectAction::List => return self.print_projects(&self.memory_to_list()?.projects()?),
            ProjectAction::Trust(arguments) => return self.trust(memory, &arguments),
            ProjectAction::Link { other } => {
                ("linked", consented(memory)?.link_project(other.as_deref())?)
            }
            ProjectAction::Rename { old, new } => {
                ("renamed the project in", consented(memory)?.rename_project(&old, &new)?)
            }
        };
        let results = serde_json::to_value(&saved).map_err(Error::invalid)?;
        self.output.either(&json!({ "results": results }), || {
            format!("{verb} {}\n", counted(saved.len(), "note"))
        })
    }

    /// Prints each project with its number of notes. A terminal also marks the current one.
    fn print_projects(&self, projects: &[ProjectCount]) -> Result<()> {
        self.output.either(&json!({ "projects": projects }), || {
            if !self.output.is_terminal {
                return projects
                    .iter()
                    .map(|project| {
                        row(&[&project.name, &project.notes.to_string(), &project.repo.join(",")])
                    })
                    .collect();
            }
            let cells = |project: &ProjectCount| {
                let mark =
                    if project.current { style("*").green().to_string() } else { String::new() };
                vec![
                    mark,
                    style(&project.name).bold().to_string(),
                    counted(project.notes, "note"),
                    style(project.repo.join(", ")).dim().to_string(),
                ]
            };
            lines(aligned(&projects.iter().map(cells).collect::<Vec<_>>(), |_| Alignment::Left))
        })
    }

    /// Runs the demo in a scratch folder, which is left for the person to look at.
    pub(super) fn demo(&self) -> Result<()> {
        let scratch = tempfile::Builder::new()
            .prefix("mam-demo-")
            .tempdir()
            .or_cannot("write in", &std::env::temp_dir())?;
        let demo = demo::run(&scratch.keep())?;
        self.output.either(&demo, || {
            let mut steps = String::new();
            for (number, step) in (1..).zip(&demo.steps) {
                let heading = style(format!("{number}. {}", step.about)).bold();
                let command = style(format!("$ {}", step.command)).cyan();
                steps += &format!("{heading}\n{command}\n{}\n", step.output);
            }
            format!(
                "{steps}Every step was checked. The scratch vault, which Obsidian can open, is \
                 at\n{}\n",
                demo.vault.display()
            )
        })
    }
}

/// Lays out what `doctor` found: the hosts, the watcher, the problems, the tips and a total.
fn describe_checkup(Checkup { hosts, watcher, problems, advice, .. }: &Checkup) -> String {
    let mut text: String = hosts.iter().map(describe_connection).collect();
    if let Some(pid) = watcher.pid {
        let effect = match &watcher.reason {
            Some(why) => format!(
                "calls still walk the vault, as {why}; after a change of settings or version, \
                 restart it"
            ),
            None => "calls skip their walk".to_owned(),
        };
        text += &format!("{} running as process {pid}; {effect}\n", style("watcher:").bold());
    }
    if let Some(server) = &watcher.server {
        text += &format!("{} at {}", style("server:").bold(), server.url);
        if let Some(log) = &server.log {
            text += &format!("; its log is {}", log.display());
        }
        text += "\n";
    }
    for problem in problems {
        text += &describe_problem(problem);
    }
    for tip in advice {
        text += &format!("{} {tip}\n", style("tip:").cyan().bold());
    }
    let total = if problems.is_empty() {
        style("no problems found".to_owned()).green()
    } else {
        style(describe_totals(problems)).bold()
    };
    format!("{text}{total}\n")
}

/// Says what is installed for one host, and when its hook last ran.
fn describe_connection(connection: &Connection) -> String {
    let trusted = if connection.trusted == Some(true) { ", trusted" } else { "" };
    let mcp = if connection.mcp { ", with the MCP server" } else { "" };
    let last = match &connection.last_hook {
        Some(time) => format!("last hook at {} UTC", to_the_minute(time)),
        None if !connection.hooks => "it has no hooks".to_owned(),
        None => "no hook has run yet, so restart it and send a prompt".to_owned(),
    };
    format!(
        "{} installed{mcp}{trusted}; {last}\n",
        style(format!("{} ({}):", connection.title, connection.host)).bold()
    )
}

/// Counts problems as `1 error, 2 warnings`.
pub(super) fn describe_totals(problems: &[Problem]) -> String {
    let errors = problems.iter().filter(|problem| problem.severity == Severity::Error).count();
    format!("{}, {}", counted(errors, "error"), counted(problems.len() - errors, "warning"))
}

/// Words a problem on one line, with its fix on the next.
pub(super) fn describe_problem(problem: &Problem) -> String {
    let severity = style(format!("{}:", problem.severity)).bold();
    let severity =
        if problem.severity == Severity::Error { severity.red() } else { severity.yellow() };
    let place = problem
        .place()
        .map(|place| format!("{}: ", style(place.replace('\n', " ")).bold()))
        .unwrap_or_default();
    format!("{severity} {place}{}\n  {} {}\n", problem.message, style("fix:").cyan(), problem.fix)
}
