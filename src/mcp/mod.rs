//! The Model Context Protocol's door onto [`Memory`](crate::Memory).

use rmcp::{
    ServerHandler,
    model::{ServerCapabilities, ServerConfig},
};

use crate::{Caller, Settings};

/// How clients reach a [`Server`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Transport {
    /// One client, which started this process.
    Stdio,
    /// Any number of clients. Each request has a [`Grant`](crate::scope::Grant) in its extensions.
    Http,
}

/// Answers MCP requests from one vault.
#[derive(Clone)]
pub struct Server {
    settings: Settings,
    caller: Caller,
    transport: Transport,
}

impl Server {
    /// Over HTTP `caller` is not used: a request without a grant is refused.
    pub fn new(settings: Settings, caller: Caller, transport: Transport) -> Self {
        Self { settings, caller, transport }
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
    }
}
