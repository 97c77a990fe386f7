//! The ways in: the command line with its hooks, MCP, the web server and Telegram.
//!
//! A door parses a request, calls [`Memory`](crate::Memory) and prints. No rule lives here.

pub mod cli;
pub mod demo;
pub mod eval;
pub mod mcp;
pub mod telegram;
pub mod web;

use crate::domain::scope::Scope;

/// Pairs each scope with the name that a request gives it, and leaves out the blank ones. `names`
/// are in the order of [`Scope::NAMED`], narrowest first.
fn named_scopes(names: [&Option<String>; 4]) -> impl Iterator<Item = (Scope, &str)> {
    Scope::NAMED
        .into_iter()
        .zip(names)
        .filter_map(|(scope, name)| Some((scope, name.as_deref()?.trim())))
        .filter(|(_, name)| !name.is_empty())
}
