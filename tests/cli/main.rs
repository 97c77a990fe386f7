//! Drives the real program, each test in a home of its own.
#![allow(clippy::unwrap_used)]

mod brief;
mod chat;
mod citations;
mod commands;
mod conflicts;
mod files;
mod front_matter;
mod guard;
mod history;
mod home;
mod hookless;
mod hooks;
mod http;
mod index;
mod install;
mod mcp;
mod meaning;
mod properties;
mod providers;
mod purge;
mod python;
mod ranking;
#[cfg(target_os = "linux")]
mod review;
mod scopes;
mod search;
mod secrets;
mod service_mock;
mod settings;
mod summaries;
mod template;
#[cfg(target_os = "linux")]
mod terminal;
#[path = "../model/tiny.rs"]
mod tiny;
mod verdicts;
#[cfg(target_os = "linux")]
mod watch;
mod why;
