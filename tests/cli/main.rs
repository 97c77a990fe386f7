//! Drives the real program, each test in a home of its own.
#![allow(clippy::unwrap_used)]

mod backlog;
mod backup;
mod brief;
mod case_twins;
mod chat;
mod citations;
mod commands;
mod conflicts;
mod damage;
#[cfg(unix)]
mod days;
mod docs;
#[cfg(unix)]
mod faults;
mod files;
mod front_matter;
mod guard;
mod hand_over;
mod history;
mod home;
mod hookless;
mod hooks;
mod host_shapes;
mod http;
mod import;
mod import_follow;
mod import_formats;
mod import_hosts;
mod import_rules;
mod index;
mod install;
mod language_model;
mod learning;
#[cfg(target_os = "linux")]
mod limits;
mod mcp;
mod meaning;
mod outside;
mod promises;
mod properties;
mod providers;
mod purge;
mod python;
mod ranking;
mod reference_model;
#[cfg(target_os = "linux")]
mod review;
mod scopes;
mod search;
mod secrets;
mod service;
mod service_mock;
mod settings;
mod summaries;
mod sync;
mod sync_merges;
mod team;
mod telegram;
mod template;
#[cfg(target_os = "linux")]
mod terminal;
mod tidy;
#[path = "../model/tiny.rs"]
mod tiny;
mod tool_hooks;
mod triggers;
mod tutorial;
mod verdicts;
#[cfg(target_os = "linux")]
mod watch;
mod why;
mod year;
