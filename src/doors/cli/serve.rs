//! `serve`, `ui` and `token`.

use std::{
    net::{IpAddr, Ipv4Addr, SocketAddr},
    time::Duration,
};

use clap::{Args, Subcommand, builder::NonEmptyStringValueParser, value_parser};
use console::Alignment;
use serde_json::json;

use super::{
    CommandContext,
    arguments::word,
    output::{aside, warn},
    table::{aligned, row},
};
use crate::{
    base::{
        clock::Clock,
        error::{Error, Result},
    },
    config::settings::Settings,
    domain::scope::{Caller, Rights, Scope},
    doors::web::{self, Options, Token, Tokens},
};

const RATE_LIMIT: u32 = 2000;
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

#[derive(Subcommand)]
pub enum TokenAction {
    /// Make a token and print it, once; --project and the like tie it to that scope
    Create {
        /// What to call it; its proposals carry this name
        name: String,
        /// read, or propose to allow that too
        #[arg(long, default_value = "read", value_parser = word::<Rights>)]
        rights: Rights,
        /// Act as this named agent, which owns what it proposes
        #[arg(long, value_name = "NAME", value_parser = NonEmptyStringValueParser::new())]
        agent: Option<String>,
        /// Requests a second
        #[arg(long, alias = "rate_limit", value_name = "N", default_value_t = 50, value_parser = value_parser!(u32).range(1..))]
        rate_limit: u32,
    },
    /// List the extra tokens
    List,
    /// End a token, at once
    Revoke {
        /// Its name
        name: String,
    },
}

impl CommandContext {
    pub(super) fn serve(&self, arguments: ServeArguments) -> Result<()> {
        // Each request names its own scopes. A flag here would only seem to confine them.
        if let Some((scope, _)) = self.shared.scopes().next() {
            return Err(Error::invalid(format!("a server cannot be kept to one {scope}"))
                .with_hint(format!("a token can: `mam token create NAME --{scope} …`")));
        }
        let memory = self.memory()?;
        let mut options = self.server_options(memory.settings(), arguments.port);
        options.address.set_ip(arguments.listen.unwrap_or(options.address.ip()));
        options.hosts = arguments.allow_host;
        options.rate_limit = arguments.rate_limit;
        options.idle_timeout = Duration::from_secs(arguments.idle_timeout);
        options.is_detached = arguments.background;
        if !arguments.detach {
            return web::serve(options, self.environment.clone(), memory.settings().clone());
        }
        let (server, started) = web::detach(&options, &self.environment, &memory)?;
        let token = Tokens::new(memory.settings());
        let (url, pid, token) = (&server.url, server.pid, token.main_path().to_string_lossy());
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

    pub(super) fn token(&self, action: TokenAction) -> Result<()> {
        let tokens = Tokens::new(&self.settings()?);
        match action {
            TokenAction::Create { name, rights, agent, rate_limit } => {
                let shared = &self.shared;
                // An unset shell variable must not make a token that is tied to nothing.
                let names =
                    [&shared.project, &shared.workspace, &shared.user, &shared.tenant, &agent];
                if names.into_iter().flatten().any(|name| name.trim().is_empty()) {
                    return Err(Error::invalid("the name of a scope or an agent is empty")
                        .with_hint("give the name, or leave the flag out"));
                }
                let [project, workspace, user, tenant] = Scope::NAMED.map(|wanted| {
                    shared
                        .scopes()
                        .find(|(scope, _)| *scope == wanted)
                        .map(|(_, name)| name.to_owned())
                });
                let created = Clock::System.now().date_time();
                let here = shared.narrow(Caller::identify(&self.environment, &self.settings()?));
                let repo = here.project.repo.filter(|_| project.is_some());
                let token = Token {
                    name,
                    rights,
                    agent,
                    project,
                    repo,
                    workspace,
                    user,
                    tenant,
                    rate_limit,
                    created,
                };
                let secret = tokens.create(&token)?;
                let mut report = json!(token);
                report["token"] = json!(secret);
                self.output.either(&report, || format!("{secret}\n"))
            }
            TokenAction::List => self.print_tokens(&tokens.list()),
            TokenAction::Revoke { name } => {
                tokens.revoke(&name)?;
                self.output.either(&json!({ "revoked": name }), || format!("revoked {name}\n"))
            }
        }
    }

    fn print_tokens(&self, tokens: &[Token]) -> Result<()> {
        let cells = |token: &Token| {
            let agent = token.agent.iter().map(|name| format!("agent:{name}"));
            let ties: Vec<_> = token
                .scopes()
                .map(|(scope, name)| format!("{scope}:{name}"))
                .chain(agent)
                .collect();
            vec![
                token.name.clone(),
                token.rights.to_string(),
                ties.join(","),
                token.created.clone(),
            ]
        };
        let rows: Vec<_> = tokens.iter().map(cells).collect();
        self.output.either(&json!({ "tokens": tokens }), || match self.output.is_terminal {
            true if rows.is_empty() => {
                "No extra tokens. `mam token create NAME` makes one.\n".to_owned()
            }
            true => aligned(&rows, |_| Alignment::Left).join("\n") + "\n",
            false => rows
                .iter()
                .map(|cells| row(&cells.iter().map(String::as_str).collect::<Vec<_>>()))
                .collect(),
        })
    }
}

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
