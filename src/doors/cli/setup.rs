//! `setup`: a new user's one step.

use std::path::PathBuf;

use serde_json::json;

use super::{
    CommandContext, answered,
    connect::{ask_for_hosts, changes_and_refusals, describe_change, next_steps},
    is_interactive,
    maintain::describe_problem,
    output::{aside, observer, warn},
    sync::describe_sync,
};
use crate::{
    base::{
        clock::Clock,
        error::{Error, Result},
        text::counted,
    },
    config::{
        host_folders::HostFolders,
        settings::{Settings, obsidian_vaults},
    },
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
    /// Chooses and creates the vault, joins `remote`, connects the agents, and prints what is wrong
    /// and what to do next.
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
            self.save_setting("vault", &vault.to_string_lossy())?;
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

        let adapters = if yes {
            let mut detected = Adapter::all();
            detected.retain(|adapter| adapter.is_detected(&self.environment));
            detected
        } else {
            ask_for_hosts(&self.environment, "Connect which agents?")?
        };
        let results =
            self.for_each_host(adapters, &self.environment, false, false, |installer, adapter| {
                installer.install(adapter, &self.launch(), false)
            })?;
        let mut steps = next_steps(&results);
        if results.is_empty() {
            steps.push("No agent is connected yet; `mam install` connects one.".to_owned());
        }
        if let Some(step) = self.offer_model(yes)? {
            steps.push(step);
        }
        if let Some(step) = self.offer_follow(yes)? {
            steps.push(step);
        }
        steps.push(self.import_step(&memory));
        steps.push("Then tell an agent: \"Remember that …\".".to_owned());
        let (changes, refusals) = changes_and_refusals(results);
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
            if let Some(synced) = &synced {
                text += &describe_sync(synced);
            }
            text.extend(changes.iter().map(|change| describe_change(change, false)));
            text.extend(problems.iter().map(describe_problem));
            if problems.is_empty() {
                text += "checked: no problems found\n";
            }
            format!("{text}\n{}\n", steps.join("\n"))
        })?;
        if !refusals.is_empty() {
            let agents = counted(refusals.len(), "agent");
            return Err(Error::invalid(format!("{agents} could not be connected"))
                .with_hint("see above, then run `mam setup` again"));
        }
        Ok(())
    }

    /// Installs the model if the person wants it. If not, returns a line that says how to later.
    fn offer_model(&self, yes: bool) -> Result<Option<String>> {
        let memory = self.memory()?;
        let status = memory.model_status()?;
        if status.installed || status.provider.is_some() {
            return Ok(None);
        }
        if !yes && says_yes(&format!("Install the model that {}?", Memory::model_offer()))? {
            match memory.install_model(&self.hub()) {
                Ok(_) => return Ok(None),
                Err(error) => warn(&error.to_string()),
            }
        }
        Ok(Some(format!("Optional: `mam model install` {}.", Memory::model_offer())))
    }

    /// Switches `follow` on if the person wants it. If not, returns a line that says how to later.
    /// It says nothing on a machine with no host that remembers.
    fn offer_follow(&self, yes: bool) -> Result<Option<String>> {
        let settings = self.settings()?;
        let has_such_a_host =
            settings.host_folders.as_ref().is_some_and(HostFolders::has_any_that_remembers);
        if settings.follow || !has_such_a_host {
            return Ok(None);
        }
        let what = "what Claude Code, Codex, Gemini CLI and Hermes remember by themselves";
        if !yes && says_yes(&format!("Bring {what} into the review queue, from now on?"))? {
            self.save_setting("follow", "true")?;
            return Ok(None);
        }
        Ok(Some(format!("Optional: `mam config set follow true` collects {what}.")))
    }

    /// Asks where memory is to live: in one of the Obsidian vaults here, in the usual place, or in
    /// a folder that is typed.
    fn ask_for_vault(&self, settings: &Settings) -> Result<PathBuf> {
        let inside =
            obsidian_vaults(&self.environment).into_iter().map(|vault| vault.join(SUBFOLDER));
        let mut places: Vec<PathBuf> = inside.chain([settings.vault.clone()]).collect();
        places.dedup();
        let items = places
            .iter()
            .map(|place| place.display().to_string())
            .chain(["Somewhere else".to_owned()]);
        let menu = dialoguer::Select::new()
            .with_prompt("Where should memory live?")
            .items(items)
            .default(0);
        if let Some(place) = places.get(answered(menu.interact())?) {
            return Ok(place.clone());
        }
        let typed =
            answered(dialoguer::Input::<String>::new().with_prompt("Folder").interact_text())?;
        Ok(self.environment.absolute(typed.trim()))
    }
}

/// Asks before notes that are already in the folder become memory or candidates. With `yes` it only
/// warns.
fn agree_to_adopt(memory: &Memory, yes: bool) -> Result<()> {
    let count = memory.notes_to_adopt();
    if count == 0 {
        return Ok(());
    }
    let vault = memory.settings().vault.display();
    let warning = format!(
        "{vault} already has {} in folders that mam reads, such as Inbox; agents may be given them",
        counted(count, "note")
    );

    if yes {
        warn(&warning);
        return Ok(());
    }
    aside(&warning);
    if says_yes("Use those folders as memory?")? {
        return Ok(());
    }
    Err(Error::invalid("nothing was set up").with_hint(format!(
        "give memory a folder of its own: `mam setup --vault '{vault}/{SUBFOLDER}'`"
    )))
}

/// Asks a yes-or-no question, to which Enter alone says no.
fn says_yes(question: &str) -> Result<bool> {
    let prompt =
        dialoguer::Confirm::new().with_prompt(question).default(false).wait_for_newline(true);
    answered(prompt.interact())
}
