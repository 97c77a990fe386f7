//! Drives the real program, each test in a home of its own.
#![allow(clippy::unwrap_used)]

mod backup;
mod brief;
mod commands;
mod files;
mod front_matter;
mod home;
mod hookless;
mod hooks;
mod import;
mod import_formats;
mod index;
mod install;
mod python;
mod scopes;
mod search;
mod secrets;
mod settings;
mod summaries;
mod sync;
mod sync_merges;
mod template;
#[cfg(target_os = "linux")]
mod terminal;
#[cfg(target_os = "linux")]
mod watch;
