//! The watcher: keeps the index current as files change, and lets readers skip their walk.
//!
//! Invariant: it only ever makes things faster. It vouches for the index only while it has had an
//! event for every change, and a reader that gets any other answer walks.

mod coverage;
mod presence;
mod reports;
mod run;
mod service;
#[cfg(target_os = "linux")]
mod socket;

pub use self::{
    presence::{Serving, WatcherState, server, start, state, stop},
    reports::{ChangedNotes, WatchReport},
    run::run,
    service::Service,
};
