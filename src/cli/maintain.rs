//! The commands that look after the vault as a whole.

use std::path::Path;

use console::{Alignment, style};
use serde_json::json;

use super::{
    Door,
    command::ProjectAction,
    output::progress,
    table::{aligned, clipped, row},
};
use crate::{
    Language, Problem, ProjectCount, Result, Severity, demo,
    error::IoContext,
    eval::{self, Report, Scores},
    health::Checkup,
    hosts::Connection,
    text::{counted, first_chars, one_line},
};

impl Door {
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
        let Checkup { hosts, watcher, problems, .. } = &checkup;
        let errors = problems.iter().filter(|problem| problem.severity == Severity::Error).count();
        let verdict = match problems.len() {
            0 => style("no problems found".to_owned()).green(),
            all => {
                style(format!("{}, {}", counted(errors, "error"), counted(all - errors, "warning")))
                    .bold()
            }
        };
        let watching = watcher.pid.map(|pid| {
            let effect = watcher.reason.as_ref().map_or("calls skip their walk".to_owned(), |why| format!("calls still walk the vault, as {why}; after a change of settings or version, restart it"));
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
                .collect::<String>()
                + &format!("{verdict}\n")
        })
    }

    pub(super) fn project(&self, action: ProjectAction) -> Result<()> {
        let memory = self.memory()?;
        let (verb, saved) = match action {
            ProjectAction::List => return self.print_projects(&memory.projects()?),
            ProjectAction::Link { other } => ("linked", memory.link_project(other.as_deref())?),
            ProjectAction::Rename { old, new } => {
                ("renamed the project in", memory.rename_project(&old, &new)?)
            }
        };
        let results = serde_json::to_value(&saved).map_err(crate::Error::invalid)?;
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

    pub(super) fn eval(&self, folder: &Path, misses: usize) -> Result<()> {
        let report = eval::run(folder, misses, &progress("searching"))?;
        self.output.either(&report, || scorecard(&report))
    }

    pub(super) fn demo(&self) -> Result<()> {
        let scratch = tempfile::Builder::new()
            .prefix("mam-demo-")
            .tempdir()
            .or_cannot("write in", &std::env::temp_dir())?;
        let demo = demo::run(&scratch.keep())?;
        self.output.either(&demo, || {
            let step = |(number, step): (usize, &demo::Step)| {
                format!("{}\n{}\n{}\n", style(format!("{number}. {}", step.about)).bold(), style(format!("$ {}", step.command)).cyan(), step.output)
            };
            let steps: String = (1..).zip(&demo.steps).map(step).collect();
            format!("{steps}Every step was checked. The scratch vault, which Obsidian can open, is at\n{}\n", demo.vault.display())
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

fn lines(lines: Vec<String>) -> String {
    lines.into_iter().map(|line| line + "\n").collect()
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

fn scorecard(report: &Report) -> String {
    let titles = [
        "category",
        "queries",
        "Recall@1",
        "Recall@5",
        "Recall@10",
        "Hit@1",
        "Hit@5",
        "Hit@10",
        "MRR",
        "nDCG@10",
    ];
    let cells = |(name, scores): (&str, &Scores)| {
        let figures = [
            scores.recall_at_1,
            scores.recall_at_5,
            scores.recall_at_10,
            scores.hit_at_1,
            scores.hit_at_5,
            scores.hit_at_10,
            scores.mrr,
            scores.ndcg_at_10,
        ];
        [one_line(name), scores.queries.to_string()]
            .into_iter()
            .chain(figures.map(|figure| format!("{figure:.1}")))
            .collect()
    };
    let categories = report.categories.iter().map(|(name, scores)| (name.as_str(), scores));
    let header = titles.map(|title| style(title).bold().to_string()).to_vec();
    let rows: Vec<Vec<String>> = [header]
        .into_iter()
        .chain([("all", &report.overall)].into_iter().chain(categories).map(cells))
        .collect();
    let mut text =
        lines(aligned(
            &rows,
            |column| if column == 0 { Alignment::Left } else { Alignment::Right },
        ));
    text += &format!("\n{}; figures in percent", counted(report.notes, "note"));
    if report.unanswerable > 0 {
        text += &format!(
            "; left out for having no relevant note: {} of the queries",
            report.unanswerable
        );
    }
    text += if report.misses.is_empty() { "\n" } else { "\n\nWorst misses:\n" };
    for miss in &report.misses {
        let rank =
            miss.rank.map_or("not in the first 10".to_owned(), |rank| format!("first at {rank}"));
        let top = if miss.top.is_empty() { "nothing".to_owned() } else { miss.top.join(", ") };
        let detail = one_line(&format!("wanted {} ({rank}); got {top}", miss.relevant.join(", ")));
        text += &format!(
            "{}  {}\n  {}\n",
            style(one_line(&miss.id)).cyan(),
            clipped(&one_line(&miss.query), 100),
            style(detail).dim()
        );
    }
    text
}
