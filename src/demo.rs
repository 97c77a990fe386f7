//! The whole cycle on a scratch vault, with each step checked.

use std::{
    fs,
    path::{Path, PathBuf},
};

use serde::Serialize;

use crate::{
    Caller, Clock, Draft, Error, Language, Memory, NoteType, Result, Search, Settings,
    error::IoContext,
};

const TEXT: &str = "Install packages with pnpm, never npm.";
const QUESTION: &str = "how do I install a package?";

#[derive(Serialize)]
pub struct Demo {
    pub vault: PathBuf,
    pub steps: Vec<Step>,
}

#[derive(Serialize)]
pub struct Step {
    /// What the step shows.
    pub about: &'static str,
    /// The command that does the same.
    pub command: String,
    pub output: String,
}

/// Runs the cycle in `folder`, which gets a vault and a state folder of its own.
pub fn run(folder: &Path) -> Result<Demo> {
    let vault = folder.join("vault");
    let memory =
        Memory::new(Settings::new(&vault, folder.join("state")), Caller::default(), Clock::System);
    memory.init(Language::English)?;
    let recall = |about: &'static str, holds: &dyn Fn(&str) -> bool| {
        let output = memory.context(&Search::new(QUESTION))?.text;
        if !holds(&output) {
            return Err(Error::invalid(format!("the demo's check failed: {about}"))
                .with_hint(format!("the vault is in {}; please report this", vault.display())));
        }
        Ok(Step { about, command: format!("mam context '{QUESTION}'"), output })
    };

    let mut draft = Draft::new(TEXT);
    (draft.note_type, draft.title) =
        (Some(NoteType::Preferences), Some("Package manager".to_owned()));
    let candidate = memory.propose(&draft)?;
    let mut steps = vec![Step {
        about: "An agent proposes a memory.",
        command: format!("mam propose --type preferences --title 'Package manager' '{TEXT}'"),
        output: format!("{}\t{}\n", candidate.id, candidate.file.display()),
    }];
    steps.push(recall("No agent is given a candidate.", &|text| !text.contains("pnpm"))?);

    let file =
        memory.confirm(&[&candidate.id])?.into_iter().next().unwrap_or(candidate.clone()).file;
    steps.push(Step {
        about: "You confirm it.",
        command: format!("mam confirm {}", candidate.id),
        output: format!("{}\n", file.display()),
    });
    steps.push(recall("Now every agent has it.", &|text| text.contains(TEXT))?);

    let edited = fs::read_to_string(&file).or_cannot("read", &file)?.replace("pnpm", "yarn");
    fs::write(&file, edited).or_cannot("write", &file)?;
    steps.push(recall(
        "You change pnpm to yarn in the file, and the very next call shows it.",
        &|text| text.contains("yarn") && !text.contains("pnpm"),
    )?);
    Ok(Demo { vault, steps })
}
