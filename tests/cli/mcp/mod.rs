//! `mam mcp`, and connecting clients to it.

pub mod client;
mod connecting;
mod gate;
mod process;
mod tools;
