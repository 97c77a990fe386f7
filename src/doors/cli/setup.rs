//! `setup`: a new user's one step.

use std::path::PathBuf;

use serde_json::json;

use super::{
    CommandContext, answered,
    connect::{ask_for_hosts, describe, next_steps, split},
    is_interactive,
    maintain::finding,
    model::offer,
    output::{aside, observer, warn},
};
use crate::{
    base::{
        clock::Clock,
        error::{Error, Result},
        text::counted,
    },
    config::settings::{Settings, SettingsFile, obsidian_vaults},
    domain::{
        note::{Problem, Severity},
        scope::Caller,
    },
    machine::hosts::Adapter,
    memory::{Language, Memory, Syncing},
};

/// The folder that memory gets inside a vault of the user's.
const SUBFOLDER: &str = "AgentMemory";

impl CommandContext {
    pub(super) fn setup(
        &self,
        yes: bool,
        vault: Option<String>,
        language: Language,
        remote: Option<&str>,
    ) -> Result<()> {
        if !yes && !is_interactive() {
            return Err(Error::invalid("setup asks questions, and there is no terminal to ask at")
                .with_hint("add --yes to take the usual answers"));
        }
        let settings = self.settings()?;
        let vault = match vault {
            Some(given) => self.environment.absolute(&given),
            None if yes || settings.vault.exists() => settings.vault.clone(),
            None => self.ask_for_vault(&settings)?,
        };
        let is_moved = vault != settings.vault;
        let memory = Memory::new(
            Settings { vault: vault.clone(), ..settings },
            Caller::default(),
            Clock::System,
        );
        agree_to_adopt(&memory, yes)?;
        if is_moved {
            SettingsFile::open(&self.environment, self.shared.config.as_deref())?.set(
                "vault",
                &vault.to_string_lossy(),
                &self.environment,
            )?;
        }
        let mut count = memory.init(language)?;
        let mut synced = None;
        if remote.is_some() {
            let joining = Memory::new(
                memory.settings().clone(),
                Caller::identify(&self.environment, memory.settings()),
                Clock::System,
            )
            .with_observer(observer());
            synced = Some(self.sync_with(joining, remote, Syncing::default())?);
            count = memory.status()?.documents;
        }

        let detected = || {
            Adapter::all()
                .into_iter()
                .filter(|adapter| adapter.is_detected(&self.environment))
                .collect()
        };
        let adapters = if yes {
            detected()
        } else {
            ask_for_hosts(&self.environment, "Connect which agents?")?
        };
        let outcomes =
            self.for_each_host(adapters, &self.environment, false, false, |installer, adapter| {
                installer.install(adapter, &self.launch(), false)
            })?;
        let mut steps = next_steps(&outcomes);
        if outcomes.is_empty() {
            steps.push("No agent is connected yet; `mam install` connects one.".to_owned());
        }
        steps.extend(self.offer_model(yes)?);
        steps.push(self.import_step(&memory));
        steps.push("Then tell an agent: \"Remember that …\".".to_owned());
        let (changes, refusals) = split(outcomes);
        let mut problems = self.memory()?.checkup(&self.environment).problems;
        problems
            .retain(|problem| problem.severity == Severity::Error && !steps.contains(&problem.fix));
        problems.extend(refusals.iter().map(Problem::from));

        let files = serde_json::to_value(&changes).map_err(Error::invalid)?;
        let report = json!({
            "vault": vault.to_string_lossy(), "documents": count, "files": files,
            "problems": problems, "next": steps, "sync": synced,
        });
        self.output.either(&report, || {
            let mut text = format!("initialized {}; indexed {count} documents\n", vault.display());
            text.extend(synced.iter().map(super::sync::describe));
            text.extend(changes.iter().map(|change| describe(change, false)));
            text.extend(problems.iter().map(finding));
            text.extend(problems.is_empty().then_some("checked: no problems found\n"));
            format!("{text}\n{}\n", steps.join("\n"))
        })?;
        match refusals.len() {
            0 => Ok(()),
            count => {
                Err(Error::invalid(format!("{} could not be connected", counted(count, "agent")))
                    .with_hint("see above, then run `mam setup` again"))
            }
        }
    }

    /// Installs the model if the person wants it. If not, returns a line that says how to later.
    fn offer_model(&self, yes: bool) -> Result<Option<String>> {
        let memory = self.memory()?;
        let status = memory.model_status()?;
        if status.installed || status.provider.is_some() {
            return Ok(None);
        }
        let question = dialoguer::Confirm::new()
            .with_prompt(format!("Install the model that {}?", offer()))
            .default(false)
            .wait_for_newline(true);
        if !yes && answered(question.interact())? {
            match memory.install_model(&self.hub()) {
                Ok(_) => return Ok(None),
                Err(error) => warn(&error.to_string()),
            }
        }
        Ok(Some(format!("Optional: `mam model install` {}.", offer())))
    }

    fn ask_for_vault(&self, settings: &Settings) -> Result<PathBuf> {
        let inside =
            obsidian_vaults(&self.environment).into_iter().map(|vault| vault.join(SUBFOLDER));
        let mut places: Vec<PathBuf> = inside.chain([settings.vault.clone()]).collect();
        places.dedup();
        let items = places
            .iter()
            .map(|place| place.display().to_string())
            .chain(["Somewhere else".to_owned()]);
        let choice = answered(
            dialoguer::Select::new()
                .with_prompt("Where should memory live?")
                .items(items)
                .default(0)
                .interact(),
        )?;
        match places.get(choice) {
            Some(place) => Ok(place.clone()),
            None => Ok(self.environment.absolute(
                answered(dialoguer::Input::<String>::new().with_prompt("Folder").interact_text())?
                    .trim(),
            )),
        }
    }
}

/// Notes that were there before would become memory, or candidates.
fn agree_to_adopt(memory: &Memory, yes: bool) -> Result<()> {
    let (count, vault) = (memory.notes_to_adopt(), memory.settings().vault.display());
    let warning = format!(
        "{vault} already has {} in folders that mam reads, such as Inbox; agents may be given them",
        counted(count, "note")
    );
    if count == 0 {
        return Ok(());
    }
    if yes {
        warn(&warning);
        return Ok(());
    }
    aside(&warning);
    if answered(
        dialoguer::Confirm::new()
            .with_prompt("Use those folders as memory?")
            .default(false)
            .wait_for_newline(true)
            .interact(),
    )? {
        return Ok(());
    }
    Err(Error::invalid("nothing was set up").with_hint(format!(
        "give memory a folder of its own: `mam setup --vault '{vault}/{SUBFOLDER}'`"
    )))
}
