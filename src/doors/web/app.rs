//! What all the requests of one server share.

use std::{
    net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr},
    path::PathBuf,
    sync::Arc,
    time::Duration,
};

use tokio::sync::{Mutex, Semaphore, broadcast};
use tokio_util::sync::CancellationToken;

use super::{access::Limiter, log::Log};
use crate::{
    base::error::Result,
    config::{environment::Environment, settings::Settings},
    machine::watch::ChangedNotes,
};

/// How many reports of changes may wait for a listener before it is told to start afresh.
const BACKLOG: usize = 64;

/// How a server is to run.
#[derive(Clone, Debug)]
pub struct Options {
    pub address: SocketAddr,
    /// The names that clients may use besides the loopback ones.
    pub hosts: Vec<String>,
    /// Requests a second, for the main token and for each browser.
    pub rate_limit: u32,
    /// How long a client may stay silent before its connection is dropped.
    pub idle_timeout: Duration,
    /// The program's `--config`.
    pub config: Option<PathBuf>,
    /// Whether there is no terminal, so that messages go to the log.
    pub is_detached: bool,
}

/// The state of one running server.
pub struct App {
    /// How it runs. Here `address` is the one that was bound, so its port is never 0.
    pub options: Options,
    pub environment: Environment,
    /// The settings as they were at the start.
    pub first_settings: Settings,
    pub log: Log,
    pub limiter: Limiter,
    /// Carries the watcher's reports to each client of `/events`.
    pub changes: broadcast::Sender<ChangedNotes>,
    /// Is cancelled when the server is to stop.
    pub shutdown: CancellationToken,
    /// Lets one request write at a time. They queue here in order, and not on the vault's lock,
    /// where each would hold a thread.
    pub writing: Arc<Mutex<()>>,
    /// Limits how many requests read at once. More readers than cores would only starve the
    /// watcher, which each of them waits for.
    pub reading: Arc<Semaphore>,
}

impl App {
    pub fn new(options: Options, environment: Environment, settings: Settings, log: Log) -> Self {
        let cores = std::thread::available_parallelism().map_or(2, usize::from);
        Self {
            options,
            environment,
            first_settings: settings,
            log,
            limiter: Limiter::default(),
            changes: broadcast::Sender::new(BACKLOG),
            shutdown: CancellationToken::new(),
            writing: Arc::default(),
            reading: Arc::new(Semaphore::new(cores.clamp(2, 8))),
        }
    }

    /// Reads the settings as they are now, so that `confirm_by` holds from the next request. The
    /// vault and `state_dir` stay as they were at the start.
    pub fn settings(&self) -> Result<Settings> {
        Ok(Settings {
            vault: self.first_settings.vault.clone(),
            state_dir: self.first_settings.state_dir.clone(),
            ..Settings::load(&self.environment, self.options.config.as_deref())?
        })
    }

    /// Returns the address at which a client on this machine finds the server.
    pub fn url(&self) -> String {
        let ip = match self.options.address.ip() {
            IpAddr::V4(ip) if ip.is_unspecified() => Ipv4Addr::LOCALHOST.into(),
            IpAddr::V6(ip) if ip.is_unspecified() => Ipv6Addr::LOCALHOST.into(),
            ip => ip,
        };
        format!("http://{}", SocketAddr::new(ip, self.options.address.port()))
    }
}
