//! Checks each host from end to end, for `doctor` and `status`.

use std::path::{Path, PathBuf};

use serde::Serialize;
use serde_json::{Map, Value, json};

use super::{
    Adapter, FileAction, HookTrace, Installer,
    json::Document,
    manifest::{HostManifest, Installation},
    merge::value_in,
    python,
    server::{Registration, program},
    trust,
};
use crate::{
    base::{
        clock::Moment,
        fs::{read_file, resolve},
    },
    config::environment::Environment,
    domain::note::Problem,
    services::conversation::HostEvent,
};

/// How long a hook's failure is worth mentioning.
const FAILURE_DAYS: i64 = 7;

/// A host that has our adapter.
#[derive(Serialize, schemars::JsonSchema)]
pub struct Connection {
    pub host: &'static str,
    pub title: String,
    pub folder: PathBuf,
    /// Whether its files are as this version would install them.
    pub current: bool,
    /// `None` for a host that asks for no trust.
    pub trusted: Option<bool>,
    pub last_hook: Option<String>,
    pub hooks: bool,
    pub mcp: bool,
}

/// Returns the hosts that have our adapter, and what is wrong with any host.
pub fn check(
    environment: &Environment,
    state_dir: &Path,
    now: Moment,
) -> (Vec<Connection>, Vec<Problem>) {
    let mut connections = Vec::new();
    let mut problems = Vec::new();
    let manifest = HostManifest::load(state_dir).unwrap_or_default();
    let installer = Installer { environment, state_dir, force: false, dry_run: true };
    for adapter in Adapter::all() {
        let title = &adapter.title;
        let folder = adapter.folder(environment);
        let trace = HookTrace::new(state_dir, adapter.name);
        problems.extend(recent_failure(&trace, title, now));
        let Some(known) = manifest.find(adapter.name, &folder) else {
            problems.extend(not_installed_problem(&adapter, &folder, state_dir));
            continue;
        };
        let outdated = outdated_problem(&installer, &adapter, known);
        problems.extend(known.files.iter().filter_map(|file| switched_off(&file.path, title)));
        let unstartable =
            known.server.as_ref().and_then(|server| server_problem(&adapter, server, environment));
        let trusted = adapter.trust.as_ref().map(|_| trust::is_trusted(&folder, |_| true));
        let untrusted = adapter.trust.as_ref().and_then(|how| trust_problem(&folder, title, how));
        connections.push(Connection {
            host: adapter.name,
            title: title.clone(),
            folder,
            current: outdated.is_none() && unstartable.is_none(),
            trusted,
            last_hook: trace.last_seen().map(Moment::date_time),
            hooks: adapter.has_hooks(),
            mcp: known.server.is_some(),
        });
        problems.extend(outdated.into_iter().chain(unstartable).chain(untrusted));
    }
    problems.extend(recent_failure(&HookTrace::new(state_dir, "unknown"), "an unknown host", now));
    if connections.iter().any(|host| host.hooks) {
        problems.extend(path_problem(environment));
    }
    (connections, problems)
}

/// Reports a host that lacks our adapter, if it is on this machine or has the Python `mam`'s.
fn not_installed_problem(adapter: &Adapter, folder: &Path, state_dir: &Path) -> Option<Problem> {
    let Adapter { name, title, .. } = adapter;
    let message = if python::installed(state_dir).contains_key(*name) {
        format!("{title} ({name}) still has the Python mam's hooks, which never look at the prompt")
    } else if folder.is_dir() && adapter.has_hooks() {
        format!("{title} ({name}) is on this machine, but mam is not installed in it")
    } else {
        return None;
    };
    Some(Problem::warning(message, install_advice(adapter)))
}

/// Reports the first file that installing again would change, or why it could not be installed.
fn outdated_problem(
    installer: &Installer,
    adapter: &Adapter,
    known: &Installation,
) -> Option<Problem> {
    let install = install_advice(adapter);
    let plan = match installer.plan_install(adapter, known) {
        Ok(plan) => plan,
        Err(refusal) => {
            return Some(Problem::warning(&refusal, refusal.hint().unwrap_or(&install)));
        }
    };
    let change = plan.changes.iter().find(|change| change.action != FileAction::Kept)?;
    let message = format!("{}'s adapter is missing or out of date here", adapter.title);
    Some(Problem::error(message, install).in_file(change.path.display()))
}

fn install_advice(adapter: &Adapter) -> String {
    format!("run `mam install --agent {}`", adapter.name)
}

/// Reports what a host lacks while some of our hooks are not trusted. `how` says how to trust them.
fn trust_problem(folder: &Path, title: &str, how: &str) -> Option<Problem> {
    if trust::is_trusted(folder, |_| true) {
        return None;
    }
    let message = if trust::is_trusted(folder, |event| !HostEvent::is_about_tool(event)) {
        format!(
            "{title}'s new hooks around tools are not trusted, so triggers and guards do nothing there"
        )
    } else {
        format!("{title}'s hooks are not trusted, so it gets no memory")
    };
    Some(Problem::error(message, how))
}

/// Reports an MCP entry whose program is gone. An entry names it by its path, which a move or an
/// upgrade can leave behind.
fn server_problem(
    adapter: &Adapter,
    server: &Registration,
    environment: &Environment,
) -> Option<Problem> {
    let entry = value_in(&server.file, &adapter.mcp.path())?;
    let gone = program(&entry).filter(|program| environment.find_program(program).is_none())?;
    let problem = Problem::error(
        format!("{} starts its MCP server with {gone}, which is not there", adapter.title),
        format!("run `mam install --agent {} --mcp --force`", adapter.name),
    );
    Some(problem.in_file(server.file.display()))
}

/// Reports a setting with which the user has turned off all of a host's hooks.
fn switched_off(path: &Path, title: &str) -> Option<Problem> {
    let settings = Document::parse(&read_file(path).ok()?).ok()?.value();
    let switches =
        [("/disableAllHooks", true), ("/hooks/enabled", false), ("/hooksConfig/enabled", false)];
    let (switch, off) = switches
        .into_iter()
        .find(|(switch, off)| settings.pointer(switch).and_then(Value::as_bool) == Some(*off))?;
    let fix = format!("set `{}` to {}", switch[1..].replace('/', "."), !off);
    Some(
        Problem::error(format!("{title}'s hooks are all switched off"), fix)
            .in_file(path.display()),
    )
}

/// Reports the last failure of a host's hook, unless it is old.
fn recent_failure(trace: &HookTrace, title: &str, now: Moment) -> Option<Problem> {
    let (time, message) =
        trace.last_failure().filter(|(time, _)| time.plus_days(FAILURE_DAYS) > now)?;
    let (cause, hint) = message
        .split_once('\n')
        .unwrap_or((&message, "run `mam context` to see whether it still fails"));
    Some(Problem::warning(
        format!("a hook of {title} failed at {}: {cause}", time.date_time()),
        hint,
    ))
}

/// Reports that the first `mam` on the PATH is missing or is not this one, as that is the one that
/// hooks and agents run.
pub fn path_problem(environment: &Environment) -> Option<Problem> {
    let ours = resolve(environment.program.as_ref()?);
    let fix =
        format!("put {} first on the PATH that your agents start with", ours.parent()?.display());
    match environment.find_program("mam").map(|found| (resolve(&found), found)) {
        None => Some(Problem::error("`mam` is not on the PATH, so no hook can run it", fix)),
        Some((real, found)) if real.parent() != ours.parent() => Some(Problem::error(
            format!("the first `mam` on the PATH is {}, not this one", found.display()),
            fix,
        )),
        Some(_) => None,
    }
}

/// Returns each installed host as `status` shows it, the Python program's included, and our
/// manifest's path.
pub fn adapters_status(state_dir: &Path) -> (Map<String, Value>, PathBuf) {
    let mut adapters = python::installed(state_dir);
    for known in HostManifest::load(state_dir).unwrap_or_default().installations {
        let targets: Vec<_> = known.files.iter().map(|file| file.path.to_string_lossy()).collect();
        let status =
            if known.version == env!("CARGO_PKG_VERSION") { "current" } else { "outdated" };
        adapters.insert(
            known.host.clone(),
            json!({ "version": known.version, "targets": targets, "status": status }),
        );
    }
    (adapters, HostManifest::path(state_dir))
}
