//! The watcher: keeps the index current as files change, and lets readers skip their walk.
//!
//! Invariant: it only ever makes things faster. It vouches for the index only while it has had an
//! event for every change, and a reader that gets any other answer walks.

mod coverage;
mod news;
mod presence;
mod run;
mod service;
#[cfg(target_os = "linux")]
mod socket;

pub use self::{
    news::{Changes, Sign},
    presence::{Serving, WatcherState, server, state, stop},
    run::run,
    service::Service,
};
