//! All that `doctor` reports, for any door.

use schemars::JsonSchema;
use serde::Serialize;

use super::diagnose;
use crate::{
    config::environment::Environment,
    domain::note::{Problem, Severity},
    machine::{
        hosts::{self, Connection},
        watch::{self, WatcherState},
    },
    storage::store::Store,
};

#[derive(Serialize, JsonSchema)]
pub struct Checkup {
    /// Whether no problem is an error.
    pub ok: bool,
    /// The hosts that have our adapter.
    pub hosts: Vec<Connection>,
    pub watcher: WatcherState,
    /// Errors first.
    pub problems: Vec<Problem>,
    /// What would make recall better, although nothing is wrong.
    pub advice: Vec<String>,
}

/// Gathers the problems of the vault and of the hosts, with the state of the watcher.
pub fn checkup(store: &Store, environment: &Environment, advice: Vec<String>) -> Checkup {
    let (hosts, in_hosts) = hosts::check(environment, &store.settings.state_dir, store.clock.now());
    let mut problems = [diagnose(store), in_hosts].concat();
    problems.sort_by_key(|problem| problem.severity != Severity::Error);
    let ok = problems.iter().all(|problem| problem.severity != Severity::Error);
    Checkup { ok, hosts, watcher: watch::state(store), problems, advice }
}
