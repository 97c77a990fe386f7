//! The ways in: the command line with its hooks, MCP, the web server and Telegram.
//!
//! A door parses a request, calls [`Memory`](crate::Memory) and prints. No rule lives here.

pub mod cli;
pub mod demo;
pub mod eval;
pub mod mcp;
pub mod telegram;
pub mod web;
