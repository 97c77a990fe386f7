//! `mam mcp`, and connecting clients to it.

mod client;
mod connecting;
mod gate;
mod process;
mod tools;
