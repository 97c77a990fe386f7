//! The whole cycle on a scratch vault, with each step checked.

use std::{
    fs,
    path::{Path, PathBuf},
};

use serde::Serialize;

use crate::{
    base::{
        clock::Clock,
        error::{Error, IoContext, Result},
    },
    config::settings::Settings,
    domain::{note::NoteType, scope::Caller, trigger::Guard},
    memory::{Draft, Language, Memory, Search, rehearsal::Rehearsal},
};

/// The note that goes through the cycle.
const TEXT: &str = "Install packages with pnpm, never npm.";
/// The query that must find that note.
const QUESTION: &str = "how do I install a package?";

/// The rule that is given at an edit.
const MIGRATIONS: &str = "Never change a merged migration; add a new one.";
/// The rule that stops a command.
const PUSHING: &str = "Never force a push; open a pull request.";

/// What the demo did, and where it left its vault.
#[derive(Serialize)]
pub struct Demo {
    pub vault: PathBuf,
    pub steps: Vec<DemoStep>,
}

/// One step of the demo, with its real output.
#[derive(Serialize)]
pub struct DemoStep {
    /// What the step shows.
    pub about: &'static str,
    /// The command that does the same, or the agent's tool call.
    pub command: String,
    pub output: String,
}

/// Runs the cycle in `folder`, which gets a vault and a state folder of its own.
pub fn run(folder: &Path) -> Result<Demo> {
    let vault = folder.join("vault");
    let memory =
        Memory::new(Settings::new(&vault, folder.join("state")), Caller::default(), Clock::System);
    memory.init(Language::English)?;
    let recall_step = |about: &'static str, holds: &dyn Fn(&str) -> bool| {
        let output = memory.context(&Search::new(QUESTION))?.text;
        if !holds(&output) {
            return Err(failed_check(about, &vault));
        }
        Ok(DemoStep { about, command: format!("mam context '{QUESTION}'"), output })
    };

    let mut draft = Draft::new(TEXT);
    draft.note_type = Some(NoteType::Preferences);
    draft.title = Some("Package manager".to_owned());
    let candidate = memory.propose(&draft)?;
    let mut steps = vec![DemoStep {
        about: "An agent proposes a memory.",
        command: format!("mam propose --type preferences --title 'Package manager' '{TEXT}'"),
        output: format!("{}\t{}\n", candidate.id, candidate.file.display()),
    }];
    steps.push(recall_step("No agent is given a candidate.", &|text| !text.contains("pnpm"))?);

    let file =
        memory.confirm(&[&candidate.id])?.into_iter().next().unwrap_or(candidate.clone()).file;
    steps.push(DemoStep {
        about: "You confirm it.",
        command: format!("mam confirm {}", candidate.id),
        output: format!("{}\n", file.display()),
    });
    steps.push(recall_step("Now every agent has it.", &|text| text.contains(TEXT))?);

    let edited = fs::read_to_string(&file).or_cannot("read", &file)?.replace("pnpm", "yarn");
    fs::write(&file, edited).or_cannot("write", &file)?;
    steps.push(recall_step(
        "You change pnpm to yarn in the file, and the very next call shows it.",
        &|text| text.contains("yarn") && !text.contains("pnpm"),
    )?);
    steps.extend(trigger_steps(&memory, &folder.join("shop"))?);
    Ok(Demo { vault, steps })
}

/// Teaches two rules, and has an agent in `checkout` meet them.
fn trigger_steps(memory: &Memory, checkout: &Path) -> Result<Vec<DemoStep>> {
    let mut for_files = Draft::new(MIGRATIONS);
    for_files.paths.push("db/migrations/**".to_owned());
    let mut guard = Draft::new(PUSHING);
    guard.commands.push("git push * --force".to_owned());
    guard.guard = Some(Guard::Always);
    let remembered = |draft: &Draft| {
        memory.remember(draft).map(|saved| format!("{}\t{}\n", saved.id, saved.file.display()))
    };
    let mut steps = vec![
        DemoStep {
            about: "You teach a rule for some files.",
            command: format!("mam remember --path 'db/migrations/**' '{MIGRATIONS}'"),
            output: remembered(&for_files)?,
        },
        DemoStep {
            about: "You teach another, and ask for a guard.",
            command: format!(
                "mam remember --command 'git push * --force' --guard always '{PUSHING}'"
            ),
            output: remembered(&guard)?,
        },
    ];

    let agent = Rehearsal::new(memory.settings(), checkout, "demo")?;
    agent.start()?;
    let file = "db/migrations/001_users.sql";
    let line = "git push origin main --force";
    for (about, command, output, rule) in [
        (
            "An agent edits such a file, and is told at that moment.",
            format!("edit {file}"),
            agent.edit(file)?,
            MIGRATIONS,
        ),
        (
            "It tries the guarded command, and is stopped.",
            line.to_owned(),
            agent.try_to_run(line)?,
            PUSHING,
        ),
    ] {
        if !output.contains(rule) {
            return Err(failed_check(about, &memory.settings().vault));
        }
        steps.push(DemoStep { about, command, output });
    }
    Ok(steps)
}

/// Makes the error for a step whose output was not what it should be.
fn failed_check(about: &str, vault: &Path) -> Error {
    Error::invalid(format!("the demo's check failed: {about}"))
        .with_hint(format!("the vault is in {}; please report this", vault.display()))
}
