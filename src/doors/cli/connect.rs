//! `install` and `uninstall`.

use std::path::Path;

use console::style;
use serde_json::json;

use super::{
    CommandContext, answered,
    flags::InstallArguments,
    is_interactive,
    output::{self, aside},
};
use crate::{
    base::error::{Error, Result},
    config::environment::Environment,
    machine::hosts::{Action, Adapter, FileChange, Installer, path_problem},
};

/// What was done for one host.
pub(super) struct Outcome {
    pub adapter: Adapter,
    pub changes: Result<Vec<FileChange>>,
}

impl CommandContext {
    pub(super) fn install(
        &self,
        arguments: &InstallArguments,
        force: bool,
        with_mcp: bool,
    ) -> Result<()> {
        let environment = self.environment_at(arguments.home.as_deref());
        let (mut adapters, launch) =
            (chosen(arguments, &environment, "Connect which agents?")?, self.launch());
        // Settings for every editor that is not on this machine would only be litter.
        adapters.retain(|adapter| {
            !is_all(arguments)
                || adapter.has_hooks()
                || adapter.is_detected(&environment)
                || arguments.agent.iter().any(|agent| agent == adapter.name)
        });
        let outcomes = self.for_each_host(
            adapters,
            &environment,
            force,
            arguments.dry_run,
            |installer, adapter| installer.install(adapter, &launch, with_mcp),
        )?;
        if !arguments.dry_run && !self.output.is_json {
            next_steps(&outcomes).iter().for_each(|step| aside(step));
            path_problem(&self.environment)
                .filter(|_| outcomes.iter().any(|outcome| outcome.adapter.has_hooks()))
                .inspect(|problem| output::warn(&format!("{}; {}", problem.message, problem.fix)));
        }
        self.report(outcomes, arguments.dry_run)
    }

    pub(super) fn uninstall(&self, arguments: &InstallArguments, purge: bool) -> Result<()> {
        let environment = self.environment_at(arguments.home.as_deref());
        if purge && !arguments.agent.is_empty() && !arguments.all {
            return Err(Error::invalid(
                "--purge deletes the state that the other agents still use",
            )
            .with_hint("use it with --all, or leave it out"));
        }
        let adapters = if purge {
            Adapter::all()
        } else {
            chosen(arguments, &environment, "Disconnect which agents?")?
        };
        let outcomes = self.for_each_host(
            adapters,
            &environment,
            false,
            arguments.dry_run,
            |installer, adapter| installer.uninstall(adapter, &self.launch()),
        )?;
        self.report(outcomes, arguments.dry_run)?;
        if purge && !arguments.dry_run {
            let memory = self.memory()?;
            memory.purge_state()?;
            aside(&format!(
                "deleted the index, the history and the hooks' records; the vault stays in {}",
                memory.settings().vault.display()
            ));
        }
        Ok(())
    }

    /// With `--home`, the hosts' own variables would lead out of that folder, so they do not count.
    fn environment_at(&self, home: Option<&Path>) -> Environment {
        let in_home = |home: &Path| {
            Environment::new(
                &self.environment.directory,
                ["HOME", "USERPROFILE"].map(|name| (name, self.environment.directory.join(home))),
            )
        };
        home.map_or_else(|| self.environment.clone(), in_home)
    }

    pub(super) fn for_each_host(
        &self,
        adapters: Vec<Adapter>,
        environment: &Environment,
        force: bool,
        dry_run: bool,
        work: impl Fn(&Installer, &Adapter) -> Result<Vec<FileChange>>,
    ) -> Result<Vec<Outcome>> {
        let installer =
            Installer { environment, state_dir: &self.settings()?.state_dir, force, dry_run };
        Ok(adapters
            .into_iter()
            .map(|adapter| Outcome { changes: work(&installer, &adapter), adapter })
            .collect())
    }

    /// A line for each file. One host's refusal does not stop the others, but it fails the command.
    fn report(&self, outcomes: Vec<Outcome>, dry_run: bool) -> Result<()> {
        let (changes, mut refusals) = split(outcomes);
        let with_diff = |change: &FileChange| json!({ "path": change.path.to_string_lossy(), "action": change.action, "diff": change.diff() });
        let files = if dry_run {
            changes.iter().map(with_diff).collect()
        } else {
            serde_json::to_value(&changes).map_err(Error::invalid)?
        };
        self.output.either(&json!({ "files": files }), || {
            changes.iter().map(|change| describe(change, dry_run)).collect()
        })?;
        let last = refusals.pop();
        refusals.iter().for_each(output::explain);
        last.map_or(Ok(()), Err)
    }
}

pub(super) fn split(outcomes: Vec<Outcome>) -> (Vec<FileChange>, Vec<Error>) {
    let (mut changes, mut refusals) = (Vec::new(), Vec::new());
    outcomes.into_iter().for_each(|outcome| {
        outcome.changes.map_or_else(|refusal| refusals.push(refusal), |found| changes.extend(found))
    });
    (changes, refusals)
}

pub(super) fn describe(change: &FileChange, dry_run: bool) -> String {
    let path = change.path.display();
    match &change.backup {
        _ if dry_run && change.action != Action::Kept => format!(
            "{} {path}\n{}",
            style(format!("would be {}:", change.action)).bold(),
            change.diff()
        ),
        Some(backup) => format!("{}: {path} (backup: {})\n", change.action, backup.display()),
        None => format!("{}: {path}\n", change.action),
    }
}

pub(super) fn next_steps(outcomes: &[Outcome]) -> Vec<String> {
    let is_changed = |outcome: &&Outcome| {
        outcome
            .changes
            .as_ref()
            .is_ok_and(|changes| changes.iter().any(|change| change.action != Action::Kept))
    };
    let changed: Vec<&Adapter> =
        outcomes.iter().filter(is_changed).map(|outcome| &outcome.adapter).collect();
    let titles: Vec<&str> = changed.iter().map(|adapter| adapter.title.as_str()).collect();
    let restart = (!titles.is_empty()).then(|| format!("Restart {}.", titles.join(", ")));
    restart.into_iter().chain(changed.iter().filter_map(|adapter| adapter.trust.clone())).collect()
}

fn is_all(arguments: &InstallArguments) -> bool {
    arguments.all || arguments.agent.iter().any(|agent| agent == "all")
}

fn installable(name: &str) -> Result<&'static str> {
    let Adapter { name, title, by_snippet, .. } = Adapter::named(name)?;
    if by_snippet {
        return Err(Error::invalid(format!("mam does not edit the settings of {title}"))
            .with_hint(format!("`mam mcp-config --agent {name}` prints what to add to them")));
    }
    Ok(name)
}

fn chosen(
    arguments: &InstallArguments,
    environment: &Environment,
    question: &str,
) -> Result<Vec<Adapter>> {
    let has = |word: &str| arguments.agent.iter().any(|agent| agent == word);
    if is_all(arguments) {
        return Ok(Adapter::all());
    }
    if arguments.agent.is_empty() {
        return ask_for_hosts(environment, question);
    }
    let named = arguments
        .agent
        .iter()
        .filter(|agent| *agent != "auto")
        .map(|agent| installable(agent))
        .collect::<Result<Vec<_>>>()?;
    let mut adapters = Adapter::all();
    adapters.retain(|adapter| {
        named.contains(&adapter.name) || (has("auto") && adapter.is_detected(environment))
    });
    if adapters.is_empty() {
        aside("No agent was found on this machine; name one with --agent.");
    }
    Ok(adapters)
}

/// A menu of every host, with those on this machine ticked.
pub(super) fn ask_for_hosts(environment: &Environment, question: &str) -> Result<Vec<Adapter>> {
    if !is_interactive() {
        return Err(Error::invalid("no agent was named, and there is no terminal to ask at")
            .with_hint("use --agent NAME, --agent auto or --all"));
    }
    let adapters = Adapter::all();
    let items =
        adapters.iter().map(|adapter| (adapter.title.clone(), adapter.is_detected(environment)));
    let menu = dialoguer::MultiSelect::new()
        .with_prompt(format!("{question} (Space ticks, Enter goes on)"))
        .items_checked(items);
    let ticked = answered(menu.interact())?;
    Ok(adapters
        .into_iter()
        .enumerate()
        .filter(|(number, _)| ticked.contains(number))
        .map(|(_, adapter)| adapter)
        .collect())
}
