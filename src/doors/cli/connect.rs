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
    base::{
        error::{Error, Result},
        fs::resolve,
    },
    config::{environment::Environment, identity::Checkout},
    machine::hosts::{Adapter, FileAction, HostFileChange, Installer, path_problem},
};

/// The files that were changed for one host, or the reason why they were not.
pub(super) struct HostResult {
    pub adapter: Adapter,
    pub changes: Result<Vec<HostFileChange>>,
}

impl CommandContext {
    /// Connects the agents that the flags name, or those that the person picks.
    pub(super) fn install(
        &self,
        arguments: &InstallArguments,
        force: bool,
        with_mcp: bool,
    ) -> Result<()> {
        let environment = self.environment_at(arguments.home.as_deref());
        let mut adapters = chosen_hosts(arguments, &environment, "Connect which agents?")?;
        let launch = self.launch();
        // Settings for every editor that is not on this machine would only be litter.
        adapters.retain(|adapter| {
            !is_all(arguments)
                || arguments.repo
                || !adapter.is_editor()
                || adapter.is_detected(&environment)
                || arguments.agent.iter().any(|agent| agent == adapter.name)
        });
        let results = self.for_each_host(
            adapters,
            &environment,
            force,
            arguments.dry_run,
            |installer, adapter| installer.install(adapter, &launch, with_mcp),
        )?;
        if arguments.repo && !arguments.dry_run && !self.output.is_json {
            aside("Commit these files. Each host may ask a person to trust a repository's hooks.");
        } else if !arguments.dry_run && !self.output.is_json {
            for step in next_steps(&results) {
                aside(&step);
            }
            let has_hooks = results.iter().any(|result| result.adapter.has_hooks());
            if has_hooks && let Some(problem) = path_problem(&self.environment) {
                output::warn(&format!("{}; {}", problem.message, problem.fix));
            }
        }
        self.report(results, arguments.dry_run)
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
            chosen_hosts(arguments, &environment, "Disconnect which agents?")?
        };
        let results = self.for_each_host(
            adapters,
            &environment,
            false,
            arguments.dry_run,
            |installer, adapter| installer.uninstall(adapter, &self.launch()),
        )?;
        self.report(results, arguments.dry_run)?;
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

    /// Returns the environment to install in. With `--home` it has only that folder, since the
    /// hosts' own variables would lead out of it.
    fn environment_at(&self, home: Option<&Path>) -> Environment {
        let Some(home) = home else { return self.environment.clone() };
        let directory = &self.environment.directory;
        Environment::new(
            directory,
            ["HOME", "USERPROFILE"].map(|name| (name, directory.join(home))),
        )
    }

    /// Runs `work` for each host, and goes on after one that fails.
    pub(super) fn for_each_host(
        &self,
        adapters: Vec<Adapter>,
        environment: &Environment,
        force: bool,
        dry_run: bool,
        work: impl Fn(&Installer, &Adapter) -> Result<Vec<HostFileChange>>,
    ) -> Result<Vec<HostResult>> {
        let installer =
            Installer { environment, state_dir: &self.settings()?.state_dir, force, dry_run };
        Ok(adapters
            .into_iter()
            .map(|adapter| HostResult { changes: work(&installer, &adapter), adapter })
            .collect())
    }

    /// Prints a line for each file. One host's refusal does not stop the others, but it fails the
    /// command.
    fn report(&self, results: Vec<HostResult>, dry_run: bool) -> Result<()> {
        let (changes, mut refusals) = changes_and_refusals(results);
        let with_diff = |change: &HostFileChange| {
            let path = change.path.to_string_lossy();
            json!({ "path": path, "action": change.action, "diff": change.diff() })
        };
        let files = if dry_run {
            changes.iter().map(with_diff).collect()
        } else {
            serde_json::to_value(&changes).map_err(Error::invalid)?
        };
        self.output.either(&json!({ "files": files }), || {
            changes.iter().map(|change| describe_change(change, dry_run)).collect()
        })?;
        // The last refusal is printed as the command's own error.
        let Some(last) = refusals.pop() else { return Ok(()) };
        for refusal in &refusals {
            output::explain(refusal);
        }
        Err(last)
    }
}

/// Gathers all the hosts' changes in one list, and their refusals in another.
pub(super) fn changes_and_refusals(results: Vec<HostResult>) -> (Vec<HostFileChange>, Vec<Error>) {
    let mut changes = Vec::new();
    let mut refusals = Vec::new();
    for result in results {
        match result.changes {
            Ok(made) => changes.extend(made),
            Err(refusal) => refusals.push(refusal),
        }
    }
    (changes, refusals)
}

/// Says what happened to a file or, in a dry run, shows the diff.
pub(super) fn describe_change(change: &HostFileChange, dry_run: bool) -> String {
    let path = change.path.display();
    if dry_run && change.action != FileAction::Kept {
        let action = style(format!("would be {}:", change.action)).bold();
        return format!("{action} {path}\n{}", change.diff());
    }
    match &change.backup {
        Some(backup) => format!("{}: {path} (backup: {})\n", change.action, backup.display()),
        None => format!("{}: {path}\n", change.action),
    }
}

/// Lists what the person must still do for the hosts whose files changed: restart and trust.
pub(super) fn next_steps(results: &[HostResult]) -> Vec<String> {
    let mut changed = Vec::new();
    for result in results {
        if let Ok(changes) = &result.changes
            && changes.iter().any(|change| change.action != FileAction::Kept)
        {
            changed.push(&result.adapter);
        }
    }
    if changed.is_empty() {
        return Vec::new();
    }
    let titles: Vec<&str> = changed.iter().map(|adapter| adapter.title.as_str()).collect();
    let mut steps = vec![format!("Restart {}.", titles.join(", "))];
    steps.extend(changed.iter().filter_map(|adapter| adapter.trust.clone()));
    steps
}

/// Whether every host is asked for, by `--all` or `--agent all`.
fn is_all(arguments: &InstallArguments) -> bool {
    arguments.all || arguments.agent.iter().any(|agent| agent == "all")
}

/// Returns a host's usual name, or fails if its settings can only be edited by hand.
fn installable_name(name: &str) -> Result<&'static str> {
    let Adapter { name, title, by_snippet, .. } = Adapter::named(name)?;
    if by_snippet {
        return Err(Error::invalid(format!("mam does not edit the settings of {title}"))
            .with_hint(format!("`mam mcp-config --agent {name}` prints what to add to them")));
    }
    Ok(name)
}

/// Returns the hosts that the flags name or, if they name none, asks `question` with a menu. With
/// `--repo` they are for the checkout, and by default all that have hooks there.
fn chosen_hosts(
    arguments: &InstallArguments,
    environment: &Environment,
    question: &str,
) -> Result<Vec<Adapter>> {
    if !arguments.repo {
        return users_hosts(arguments, environment, question);
    }
    let checkout =
        Checkout::around(&resolve(&environment.directory)).ok_or_else(Checkout::missing)?;
    let is_for_all = arguments.agent.is_empty() || is_all(arguments);
    let hosts =
        if is_for_all { Adapter::all() } else { users_hosts(arguments, environment, question)? };
    let mut adapters = Vec::new();
    for host in hosts {
        let (title, name) = (host.title.clone(), host.name);
        match host.for_checkout(&checkout.root) {
            Some(adapter) => adapters.push(adapter),
            None if arguments.agent.iter().any(|agent| agent == name) => {
                return Err(Error::invalid(format!("{title} runs no hooks from a repository"))
                    .with_hint(format!("each person runs `mam install --agent {name}`")));
            }
            None => {}
        }
    }
    Ok(adapters)
}

/// Returns the hosts that the flags name, or that the person picks, for the user's own settings.
fn users_hosts(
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
        .map(|agent| installable_name(agent))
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

/// Shows a menu of every host, with those on this machine ticked, and returns the choice.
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
