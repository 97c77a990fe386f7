//! The commands that look after the vault as a whole.

use console::{Alignment, style};
use serde_json::json;

use super::{
    CommandContext,
    command::ProjectAction,
    table::{aligned, lines, row},
    with_consent,
};
use crate::{
    base::{
        error::{IoContext, Result},
        text::{counted, first_chars},
    },
    domain::note::{Problem, Severity},
    doors::demo,
    machine::{health::Checkup, hosts::Connection},
    memory::{Language, ProjectCount},
};

impl CommandContext {
    pub(super) fn init(&self, language: Language) -> Result<()> {
        let memory = self.memory()?;
        let (count, vault) = (memory.init(language)?, memory.settings().vault.to_string_lossy());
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
        let Checkup { hosts, watcher, problems, advice, .. } = &checkup;
        let errors = problems.iter().filter(|problem| problem.severity == Severity::Error).count();
        let verdict = match problems.len() {
            0 => style("no problems found".to_owned()).green(),
            all => {
                style(format!("{}, {}", counted(errors, "error"), counted(all - errors, "warning")))
                    .bold()
            }
        };
        let watching = watcher.pid.map(|pid| {
            let effect =
                watcher.reason.as_ref().map_or("calls skip their walk".to_owned(), |why| {
                    format!(
                        "calls still walk the vault, as {why}; after a change of settings or \
                         version, restart it"
                    )
                });
            format!("{} running as process {pid}; {effect}\n", style("watcher:").bold())
        });
        let serving = watcher.server.as_ref().map(|server| {
            let log = server.log.as_ref().map(|log| format!("; its log is {}", log.display()));
            format!("{} at {}{}\n", style("server:").bold(), server.url, log.unwrap_or_default())
        });
        self.output.either(&checkup, || {
            hosts
                .iter()
                .map(connection)
                .chain(watching)
                .chain(serving)
                .chain(problems.iter().map(finding))
                .chain(
                    advice.iter().map(|line| format!("{} {line}\n", style("tip:").cyan().bold())),
                )
                .collect::<String>()
                + &format!("{verdict}\n")
        })
    }

    pub(super) fn project(&self, action: ProjectAction) -> Result<()> {
        let memory = self.memory()?;
        let consented = |memory| {
            with_consent(memory, |_| Ok("Change which project these notes are in?".to_owned()))
        };
        let (verb, saved) = match action {
            ProjectAction::List => return self.print_projects(&memory.projects()?),
            ProjectAction::Link { other } => {
                ("linked", consented(memory)?.link_project(other.as_deref())?)
            }
            ProjectAction::Rename { old, new } => {
                ("renamed the project in", consented(memory)?.rename_project(&old, &new)?)
            }
        };
        let results = serde_json::to_value(&saved).map_err(crate::base::error::Error::invalid)?;
        self.output.either(&json!({ "results": results }), || {
            format!("{verb} {}\n", counted(saved.len(), "note"))
        })
    }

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

    pub(super) fn demo(&self) -> Result<()> {
        let scratch = tempfile::Builder::new()
            .prefix("mam-demo-")
            .tempdir()
            .or_cannot("write in", &std::env::temp_dir())?;
        let demo = demo::run(&scratch.keep())?;
        self.output.either(&demo, || {
            let step = |(number, step): (usize, &demo::Step)| {
                format!(
                    "{}\n{}\n{}\n",
                    style(format!("{number}. {}", step.about)).bold(),
                    style(format!("$ {}", step.command)).cyan(),
                    step.output
                )
            };
            let steps: String = (1..).zip(&demo.steps).map(step).collect();
            format!(
                "{steps}Every step was checked. The scratch vault, which Obsidian can open, is \
                 at\n{}\n",
                demo.vault.display()
            )
        })
    }
}

fn connection(connection: &Connection) -> String {
    let trusted = if connection.trusted == Some(true) { ", trusted" } else { "" };
    let mcp = if connection.mcp { ", with the MCP server" } else { "" };
    let last = match &connection.last_hook {
        Some(time) => format!("last hook at {} UTC", first_chars(time, 16).replace('T', " ")),
        None if !connection.hooks => "it has no hooks".to_owned(),
        None => "no hook has run yet, so restart it and send a prompt".to_owned(),
    };
    format!(
        "{} installed{mcp}{trusted}; {last}\n",
        style(format!("{} ({}):", connection.title, connection.host)).bold()
    )
}

pub(super) fn finding(problem: &Problem) -> String {
    let severity = style(format!("{}:", problem.severity)).bold();
    let severity =
        if problem.severity == Severity::Error { severity.red() } else { severity.yellow() };
    let place = problem
        .place()
        .map(|place| format!("{}: ", style(place.replace('\n', " ")).bold()))
        .unwrap_or_default();
    format!("{severity} {place}{}\n  {} {}\n", problem.message, style("fix:").cyan(), problem.fix)
}
