//! The HTTP door: JSON under `/api/v1`, MCP at `/mcp` and the page at `/`, with the watcher inside.
//!
//! Invariant: nothing but `/health` and the sign-in link is answered without a credential, and each
//! request gets a [`Memory`](crate::Memory) of its own, which enforces every rule about notes.

mod access;
mod api;
mod app;
mod connections;
mod detach;
mod failure;
mod guard;
mod log;
mod mcp;
mod page;
mod server;

pub use self::{
    access::{AccessToken, Tokens, sign_in_link},
    app::Options,
    detach::detach,
    server::serve,
};
