//! Checks each host from end to end, for `doctor` and `status`.

use std::path::{Path, PathBuf};

use serde::Serialize;
use serde_json::{Map, Value, json};

use super::{
    Action, Adapter, Contact, Installer,
    json::Document,
    manifest::Manifest,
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

pub fn check(
    environment: &Environment,
    state_dir: &Path,
    now: Moment,
) -> (Vec<Connection>, Vec<Problem>) {
    let (mut connections, mut problems) = (Vec::new(), Vec::new());
    let manifest = Manifest::load(state_dir).unwrap_or_default();
    let installer = Installer { environment, state_dir, force: false, dry_run: true };
    for adapter in Adapter::all() {
        let (name, title, folder) = (adapter.name, &adapter.title, adapter.folder(environment));
        let install = format!("run `mam install --agent {name}`");
        let contact = Contact::new(state_dir, name);
        problems.extend(failure(&contact, title, now));
        let Some(known) = manifest.find(name, &folder) else {
            if python::installed(state_dir).contains_key(name) {
                problems.push(Problem::warning(
                    format!(
                        "{title} ({name}) still has the Python mam's hooks, which never look at \
                         the prompt"
                    ),
                    install,
                ));
            } else if folder.is_dir() && adapter.has_hooks() {
                problems.push(Problem::warning(
                    format!("{title} ({name}) is on this machine, but mam is not installed in it"),
                    install,
                ));
            }
            continue;
        };
        let outdated = match installer.plan_install(&adapter, known) {
            Ok(work) => {
                work.changes.iter().find(|change| change.action != Action::Kept).map(|change| {
                    Problem::error(
                        format!("{title}'s adapter is missing or out of date here"),
                        &install,
                    )
                    .in_file(change.path.display())
                })
            }
            Err(refusal) => Some(Problem::warning(&refusal, refusal.hint().unwrap_or(&install))),
        };
        problems.extend(known.files.iter().filter_map(|file| switched_off(&file.path, title)));
        let unstartable =
            known.server.as_ref().and_then(|server| server_problem(&adapter, server, environment));
        let trusted = adapter.trust.as_ref().map(|_| trust::is_trusted(&folder, |_| true));
        let untrusted = adapter.trust.as_ref().and_then(|how| trust_problem(&folder, title, how));
        let last_hook = contact.last_seen().map(Moment::date_time);
        connections.push(Connection {
            host: name,
            title: title.clone(),
            folder,
            current: outdated.is_none() && unstartable.is_none(),
            trusted,
            last_hook,
            hooks: adapter.has_hooks(),
            mcp: known.server.is_some(),
        });
        problems.extend(outdated.into_iter().chain(unstartable).chain(untrusted));
    }
    problems.extend(failure(&Contact::new(state_dir, "unknown"), "an unknown host", now));
    problems
        .extend(path_problem(environment).filter(|_| connections.iter().any(|host| host.hooks)));
    (connections, problems)
}

/// What a host lacks while some of our hooks are not trusted. `how` says how to trust them.
fn trust_problem(folder: &Path, title: &str, how: &str) -> Option<Problem> {
    let message = if trust::is_trusted(folder, |_| true) {
        return None;
    } else if trust::is_trusted(folder, |event| !HostEvent::is_about_tool(event)) {
        format!(
            "{title}'s new hooks around tools are not trusted, so triggers and guards do nothing there"
        )
    } else {
        format!("{title}'s hooks are not trusted, so it gets no memory")
    };
    Some(Problem::error(message, how))
}

/// An entry names the program by its path, which a move or an upgrade can leave behind.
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

/// A setting with which the user has turned off all of a host's hooks.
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

fn failure(contact: &Contact, title: &str, now: Moment) -> Option<Problem> {
    let (time, message) =
        contact.last_failure().filter(|(time, _)| time.plus_days(FAILURE_DAYS) > now)?;
    let (cause, hint) = message
        .split_once('\n')
        .unwrap_or((&message, "run `mam context` to see whether it still fails"));
    Some(Problem::warning(
        format!("a hook of {title} failed at {}: {cause}", time.date_time()),
        hint,
    ))
}

/// Hooks and agents run whichever `mam` their PATH finds first.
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

/// Each installed host as `status` shows it, the Python program's included, and our manifest's
/// path.
pub fn adapters_status(state_dir: &Path) -> (Map<String, Value>, PathBuf) {
    let mut adapters = python::installed(state_dir);
    for known in Manifest::load(state_dir).unwrap_or_default().installations {
        let targets: Vec<_> = known.files.iter().map(|file| file.path.to_string_lossy()).collect();
        let status =
            if known.version == env!("CARGO_PKG_VERSION") { "current" } else { "outdated" };
        adapters.insert(
            known.host.clone(),
            json!({ "version": known.version, "targets": targets, "status": status }),
        );
    }
    (adapters, Manifest::path(state_dir))
}
