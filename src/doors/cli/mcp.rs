//! `mcp` and `mcp-config`.

use std::path::Path;

use super::{
    CommandContext,
    output::{aside, warn},
};
use crate::{
    base::error::Result,
    config::settings::Settings,
    domain::scope::Caller,
    doors::mcp::{Server, Transport, serve_stdio},
    machine::hosts::{Adapter, Launch},
};

impl CommandContext {
    /// Serves MCP on standard input and output. The caller is identified again for the client's
    /// root folder.
    pub(super) fn mcp(&self) -> Result<()> {
        let environment = self.environment.clone();
        let shared = self.shared.clone();
        let locate = move |root: Option<&Path>| {
            let settings = Settings::load(&environment, shared.config.as_deref())?;
            let mut environment = environment.clone();
            if let Some(root) = root {
                environment.directory = root.to_owned();
            }
            let mut caller = shared.narrow(Caller::identify(&environment, &settings));
            // These flags are the person's, and say where the agent works, if not in this checkout.
            if caller.is_visiting {
                caller.is_visiting = false;
                caller.project.root = None;
            }
            Ok((settings, caller))
        };
        let (settings, caller) = locate(None)?;
        for warning in &settings.warnings {
            warn(&warning.summary());
        }
        serve_stdio(Server::new(settings, caller, Transport::Stdio).locating(locate))
    }

    pub(super) fn mcp_config(&self, agent: &str) -> Result<()> {
        let adapter = Adapter::named(agent)?;
        let launch = self.launch();
        let file = adapter.servers_file(&adapter.folder(&self.environment), &self.environment);
        if !adapter.mcp.file.is_empty() && !self.output.is_json {
            aside(&format!("For {}, merge this into {}:", adapter.title, file.display()));
        }
        self.output.either(&adapter.mcp.document(&launch), || adapter.mcp.snippet(&launch))
    }

    /// Returns how a client is to start a server with this command's settings and scopes.
    pub(super) fn launch(&self) -> Launch {
        let flags = self.shared.scopes().map(|(scope, name)| format!("--{scope}={name}"));
        let key_variables = self.settings().map(|settings| settings.providers.key_variables());
        Launch::new(&self.environment, self.shared.config.as_deref(), flags.collect())
            .with_key_variables(key_variables.unwrap_or_default())
    }
}
