//! Connects agent hosts: installs, checks and removes the adapters in `adapters/`.

mod adapter;
mod apply;
mod check;
mod contact;
mod install;
mod json;
mod manifest;
mod merge;
mod permissions;
mod python;
mod server;
mod toml;
mod tool_hooks;
mod trust;

pub use self::{
    adapter::Adapter,
    apply::{FileAction, HostFileChange},
    check::{Connection, adapters_status, check, path_problem},
    contact::Contact,
    install::Installer,
    server::Launch,
    tool_hooks::{delivers_tool_context, has_users_own_hook},
};
#[cfg(test)]
pub use permissions::{COMMANDS, Permission, TOOLS};
#[cfg(any(test, fuzzing))]
pub use {
    json::{Document, leaves},
    toml::Toml,
};
