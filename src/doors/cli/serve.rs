//! `serve` and `ui`.

use std::{
    net::{IpAddr, Ipv4Addr, SocketAddr},
    time::Duration,
};

use clap::{Args, value_parser};
use serde_json::json;

use super::{
    CommandContext,
    output::{aside, warn},
};
use crate::{
    base::error::{Error, Result},
    config::settings::Settings,
    doors::web::{self, Options, Tokens},
};

/// The default of `--rate-limit`, in requests a second.
const RATE_LIMIT: u32 = 2000;
/// The default of `--idle-timeout`.
const IDLE_SECONDS: u64 = 30;

#[derive(Args)]
pub struct ServeArguments {
    /// Run in the background, with a log
    #[arg(long)]
    detach: bool,
    /// The port, if not the `port` setting; 0 takes any free one
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Another address than 127.0.0.1; one that other machines reach needs --allow-host
    #[arg(long, value_name = "ADDRESS")]
    listen: Option<IpAddr>,
    /// A name or an address that clients use, as behind a proxy
    #[arg(long, alias = "allow_host", value_name = "NAME", value_parser = host_name)]
    allow_host: Vec<String>,
    /// Requests a second for the main token, and for each browser
    #[arg(long, alias = "rate_limit", value_name = "N", default_value_t = RATE_LIMIT, value_parser = value_parser!(u32).range(1..))]
    rate_limit: u32,
    /// How long a client may be silent, or take to send a request
    #[arg(long, alias = "idle_timeout", value_name = "SECONDS", default_value_t = IDLE_SECONDS, value_parser = value_parser!(u64).range(1..=86_400))]
    idle_timeout: u64,
    /// This is the process that --detach started
    #[arg(long, hide = true, conflicts_with = "detach")]
    background: bool,
}

impl CommandContext {
    /// Runs the server in this process or, with `--detach`, starts it in the background.
    pub(super) fn serve(&self, arguments: ServeArguments) -> Result<()> {
        // Each request names its own scopes. A flag here would only seem to confine them.
        if let Some((scope, _)) = self.shared.scopes().next() {
            return Err(Error::invalid(format!("a server cannot be kept to one {scope}"))
                .with_hint(format!("a token can: `mam token create NAME --{scope} …`")));
        }
        let memory = self.memory()?;
        let mut options = self.server_options(memory.settings(), arguments.port);
        if let Some(address) = arguments.listen {
            options.address.set_ip(address);
        }
        options.hosts = arguments.allow_host;
        options.rate_limit = arguments.rate_limit;
        options.idle_timeout = Duration::from_secs(arguments.idle_timeout);
        options.is_detached = arguments.background;
        if !arguments.detach {
            return web::serve(options, self.environment.clone(), memory.settings().clone());
        }
        let (server, started) = web::detach(&options, &self.environment, &memory)?;
        let tokens = Tokens::new(memory.settings());
        let token = tokens.main_path().to_string_lossy();
        let url = &server.url;
        let pid = server.pid;
        let log = server.log.as_ref().map(|path| path.to_string_lossy());
        let report =
            json!({ "started": started, "url": url, "pid": pid, "token_file": token, "log": log });
        self.output.either(&report, || match &log {
            Some(log) if started => {
                format!("serving at {url} as process {pid}\ntoken: {token}\nlog: {log}\n")
            }
            _ => format!(
                "already serving at {url} as process {pid}; to change how, run `mam stop` first\n"
            ),
        })
    }

    /// Prints a sign-in link and opens it, after starting the server if none is running.
    pub(super) fn ui(&self, no_open: bool, port: Option<u16>) -> Result<()> {
        let memory = self.memory()?;
        let options = self.server_options(memory.settings(), port);
        let (server, started) = web::detach(&options, &self.environment, &memory)?;
        if started {
            aside(&format!("started the server at {}; `mam stop` ends it", server.url));
        }
        let link = web::sign_in_link(memory.settings(), &server.url)?;
        self.output.field("url", &link)?;
        if !no_open && let Err(cause) = open::that_detached(&link) {
            warn(&format!("cannot start a browser ({cause}); open the link yourself"));
        }
        Ok(())
    }

    /// Returns the server's default options, with `port` in place of the setting if it is given.
    fn server_options(&self, settings: &Settings, port: Option<u16>) -> Options {
        Options {
            address: SocketAddr::new(Ipv4Addr::LOCALHOST.into(), port.unwrap_or(settings.port)),
            hosts: Vec::new(),
            rate_limit: RATE_LIMIT,
            idle_timeout: Duration::from_secs(IDLE_SECONDS),
            config: self.shared.config.clone(),
            is_detached: false,
        }
    }
}

/// Checks a value of `--allow-host`, and puts an IPv6 address in brackets as a `Host` header does.
fn host_name(text: &str) -> Result<String, String> {
    let is_name =
        !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || ".-_".contains(c));
    match text.trim_matches(['[', ']']).parse() {
        Ok(IpAddr::V6(address)) => Ok(format!("[{address}]")),
        _ if is_name => Ok(text.to_owned()),
        _ => {
            Err("give one name such as memory.example.com, with no scheme, port or `*`".to_owned())
        }
    }
}
