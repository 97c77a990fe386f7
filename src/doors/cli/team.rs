//! `share`, `project trust` and `check`.

use std::process::ExitCode;

use clap::Args;
use console::style;
use serde_json::json;

use super::{
    CommandContext, agreed,
    decide::consent_to_notes,
    flags::FilterFlags,
    is_interactive,
    maintain::{describe_problem, describe_totals},
    output::aside,
    table::row,
    with_consent,
};
use crate::{
    base::{
        error::{Result, printable},
        text::{counted, one_line},
    },
    domain::note::Status,
    memory::{Checked, Concerned, Memory, OfferedNote, TrustOffer},
};

/// How many changed files are named beside one note.
const MOST_FILES: usize = 5;

#[derive(Args)]
pub struct ShareArguments {
    /// Ids, their unique endings, or paths
    #[arg(
        value_name = "ID",
        required_unless_present_any = ["all", "FilterFlags"],
        conflicts_with = "FilterFlags"
    )]
    ids: Vec<String>,
    /// Every confirmed note of this project; a filter implies it
    #[arg(long, conflicts_with = "ids")]
    all: bool,
    /// Say which notes that would be, and do nothing
    #[arg(long, alias = "dry_run", conflicts_with = "ids")]
    dry_run: bool,
    #[command(flatten)]
    filters: FilterFlags,
}

#[derive(Args)]
pub struct TrustArguments {
    /// Stop trusting it
    #[arg(long)]
    revoke: bool,
    /// Only show what would be trusted
    #[arg(long, alias = "dry_run", conflicts_with = "revoke")]
    dry_run: bool,
    /// Do not ask first
    #[arg(long, short)]
    yes: bool,
}

#[derive(Args)]
pub struct CheckArguments {
    /// Fail on warnings too
    #[arg(long)]
    strict: bool,
    /// List, in Markdown, the notes that concern the files changed since this commit or branch
    #[arg(long, value_name = "BASE")]
    diff: Option<String>,
}

impl CommandContext {
    /// Shares the named notes, or those that the filters select.
    pub(super) fn share(&self, arguments: &ShareArguments) -> Result<()> {
        let memory = self.memory()?;
        let mut names = arguments.ids.clone();
        if names.is_empty() {
            let notes = memory.to_share(&arguments.filters.search(&[]))?;
            if notes.is_empty() {
                aside("No confirmed note of this project is left to share within these filters.");
            }
            if arguments.dry_run {
                let rows = notes.iter().map(|note| row(&[&note.id, &note.title]));
                let report = json!({ "dry_run": true, "results": notes });
                return self.output.either(&report, || rows.collect());
            }
            names = notes.into_iter().map(|note| note.path).collect();
        }
        let question = format!("Share {}?", counted(names.len(), "note"));
        let (memory, shown) = consent_to_notes(memory, &names, &[], &question)?;
        let revisions: Vec<String> = shown.into_iter().map(|note| note.revision).collect();
        self.print_each(&memory.share_as_read(&names, &revisions)?, |_| Some("shared"))
    }

    /// Shows what a checkout's notes say and trusts them, or ends that trust.
    pub(super) fn trust(&self, memory: Memory, arguments: &TrustArguments) -> Result<()> {
        if arguments.revoke {
            let question = "Stop trusting this repository, and lift its guards?";
            let was_trusted = with_consent(memory, |_| Ok(question.to_owned()))?.revoke_trust()?;
            return self.output.either(
                &json!({ "trusted": false, "was_trusted": was_trusted }),
                || {
                    let words =
                        if was_trusted { "is no longer trusted" } else { "was not trusted" };
                    format!("this repository {words}\n")
                },
            );
        }
        let offer = memory.trust_offer()?;
        let shown = printable(describe_offer(&offer));
        if !self.output.is_json {
            self.output.text(&shown)?;
        } else if is_interactive() {
            aside(&shown);
        }
        if !arguments.dry_run {
            let question = "Trust this repository?";
            let is_asked_anyway = memory.require_consent().is_err();
            if is_interactive() && !arguments.yes && !is_asked_anyway {
                agreed(question)?;
            }
            with_consent(memory, |_| Ok(question.to_owned()))?.trust(&offer)?;
        }
        let mut report = json!(offer);
        report["trusted"] = (!arguments.dry_run).into();
        self.output.either(&report, || {
            let verb = if arguments.dry_run { "would trust" } else { "trusted" };
            format!(
                "{verb} {} in {}\n",
                counted(offer.notes.len(), "note"),
                printable(&offer.folder)
            )
        })
    }

    /// Checks the checkout's notes. With `--diff`, standard output has only the Markdown.
    pub(super) fn check(&self, arguments: &CheckArguments) -> Result<ExitCode> {
        let checked = Memory::check(&self.environment.directory, arguments.diff.as_deref())?;
        let passes = checked.passes(arguments.strict);
        let mut report = json!(checked);
        report["ok"] = passes.into();
        self.output.either(&report, || match &checked.concerned {
            Some(concerned) => {
                aside(describe_check(&checked).trim_end());
                as_markdown(concerned)
            }
            None => describe_check(&checked),
        })?;
        Ok(if passes { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}

/// Lays out all that trusting would cover, with each note's whole text.
fn describe_offer(offer: &TrustOffer) -> String {
    let mut text: String = offer.notes.iter().map(describe_offered_note).collect();
    text.extend(offer.problems.iter().map(describe_problem));
    for file in &offer.lifted_guards {
        text += &format!("! The guard in {file} is changed or deleted here, and would end.\n");
    }
    if offer.already_trusted > 0 {
        text += &format!("Trusted already: {}.\n", counted(offer.already_trusted, "note"));
    }
    if let Some(origin) = &offer.origin {
        text += &format!("Versions that reach the default branch of {origin} are trusted too.\n");
    }
    text
}

fn describe_offered_note(OfferedNote { note, body, flags, .. }: &OfferedNote) -> String {
    let file = note.path.rsplit_once("/.mam/").map_or(note.path.as_str(), |(_, inside)| inside);
    let mut text = format!("# {} (.mam/{}; {})\n", note.title, one_line(file), note.id);
    let mut lines = note.triggers_to_review().review_lines();
    if note.status != Status::Active {
        lines.push(format!("status: {}", note.status));
    }
    if note.pinned {
        lines.push("pinned: true".to_owned());
    }
    for (key, items) in [
        ("cites", &note.cites),
        ("aliases", &note.aliases),
        ("tags", &note.tags),
        ("cues", &note.cues),
        ("supersedes", &note.supersedes),
        ("retires", &note.retires),
    ] {
        if !items.is_empty() {
            lines.push(format!("{key}: {}", one_line(&items.join(", "))));
        }
    }
    lines.extend(flags.iter().map(|flag| format!("! {}", flag.describe())));
    for line in lines {
        text += &format!("{line}\n");
    }
    // The bar keeps a note's text from passing for another note, or for our own words.
    for line in body.trim().lines() {
        text += &format!("| {line}\n");
    }
    text + "\n"
}

fn describe_check(checked: &Checked) -> String {
    let problems: String = checked.problems.iter().map(describe_problem).collect();
    let total = format!(
        "checked {}: {}",
        counted(checked.notes, "note"),
        describe_totals(&checked.problems)
    );
    format!("{problems}{}\n", style(total).bold())
}

/// Writes the notes for a pull request. All that comes from the repository is set as code, so that
/// it cannot mention anyone, or pass for the comment's own words.
fn as_markdown(concerned: &[Concerned]) -> String {
    if concerned.is_empty() {
        return "No note of this repository concerns the changed files.\n".to_owned();
    }
    let mut text = "### Notes that concern this change\n".to_owned();
    for note in concerned {
        let mut files: Vec<String> =
            note.files.iter().take(MOST_FILES).map(|it| code(it)).collect();
        if note.files.len() > MOST_FILES {
            files.push(format!("and {} more", note.files.len() - MOST_FILES));
        }
        let guard =
            if note.guard.is_off() { String::new() } else { format!(" (guard: {})", note.guard) };
        let fence = format!("``{}", backticks_around(&note.text));
        text += &format!(
            "\n**{}**{guard} in {}, for {}:\n\n{fence}text\n{}\n{fence}\n",
            code(&note.title),
            code(&note.path),
            files.join(", "),
            note.text
        );
    }
    printable(text)
}

fn code(text: &str) -> String {
    let (marks, pad) = (backticks_around(text), if text.contains('`') { " " } else { "" });
    format!("{marks}{pad}{}{pad}{marks}", one_line(text))
}

/// Returns more backticks than `text` has in a row.
fn backticks_around(text: &str) -> String {
    "`".repeat(text.split(|c| c != '`').map(str::len).max().unwrap_or(0) + 1)
}
