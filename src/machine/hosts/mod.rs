//! Connects agent hosts: installs, checks and removes the adapters in `adapters/`.

mod adapter;
mod apply;
mod check;
mod install;
mod json;
mod manifest;
mod merge;
mod overlap;
mod permissions;
mod python;
mod server;
mod toml;
mod tool_hooks;
mod trace;
mod trust;

pub use self::{
    adapter::{Adapter, MARK},
    apply::{FileAction, HostFileChange},
    check::{Connection, adapters_status, check, path_problem},
    install::Installer,
    overlap::host_to_answer,
    server::Launch,
    tool_hooks::delivers_tool_context,
    trace::HookTrace,
};
#[cfg(test)]
pub use permissions::{COMMANDS, Permission, TOOLS};
#[cfg(any(test, fuzzing))]
pub use {
    json::{Document, leaves},
    toml::Toml,
};
