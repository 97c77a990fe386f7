//! Drives the real program, each test in a home of its own.
#![allow(clippy::unwrap_used)]

mod backup;
mod brief;
mod chat;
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
mod meaning;
mod providers;
mod python;
mod ranking;
mod scopes;
mod search;
mod secrets;
mod service_mock;
mod settings;
mod summaries;
mod sync;
mod sync_merges;
mod telegram;
mod template;
#[cfg(target_os = "linux")]
mod terminal;
#[path = "../model/tiny.rs"]
mod tiny;
#[cfg(target_os = "linux")]
mod watch;
mod why;
