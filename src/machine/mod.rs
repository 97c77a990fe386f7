//! What `mam` sets up and checks on this machine: agent hosts, the watcher, and their health.

pub mod background;
pub mod health;
pub mod hosts;
pub mod watch;
