//! A server's life: take the port, start the watcher, answer, and end in good order.

use std::{
    fs::File,
    io,
    net::{SocketAddr, TcpListener},
    sync::Arc,
    thread,
    time::Duration,
};

use axum::{
    Json, Router,
    http::StatusCode,
    middleware,
    routing::{get, post},
};
use serde_json::json;
use tokio::sync::oneshot;

use super::{
    access::{self, SIGN_IN, Tokens},
    api,
    app::{App, Options},
    connections,
    failure::HttpError,
    guard::{HEALTH, guard},
    log::Log,
    mcp, page,
};
use crate::{
    base::{
        clock::Clock,
        error::{Error, ErrorKind, Result},
    },
    config::{environment::Environment, settings::Settings},
    domain::scope::Caller,
    machine::watch::{Serving, WatchReport},
    memory::Memory,
};

/// Serves until `mam stop` or a signal.
pub fn serve(mut options: Options, environment: Environment, settings: Settings) -> Result<()> {
    let listener = bind(&options, &settings)?;
    let cannot_start = |cause: io::Error| Error::io("start", "the server".as_ref(), &cause);
    options.address = listener.local_addr().map_err(cannot_start)?;
    let log = Log::new(&settings, options.is_detached);
    let app = Arc::new(App::new(options, environment, settings, log));
    if let Some(pid) = watcher_memory(&app).stop_watcher()? {
        app.log.write(&format!("took over from the watcher (process {pid})"));
    }
    // The work is done on blocking threads, so a few are enough to move the bytes.
    let mut builder = tokio::runtime::Builder::new_multi_thread();
    builder.worker_threads(2).max_blocking_threads(16).enable_all();
    let runtime = builder.build().map_err(cannot_start)?;
    let watched = runtime.block_on(async {
        let listener = listener.set_nonblocking(true).and_then(|()| listener.try_into());
        let listener = listener.map_err(cannot_start)?;
        stop_on_signals(&app).map_err(cannot_start)?;
        let (sender, mut watched) = oneshot::channel();
        let watcher = Arc::clone(&app);
        thread::spawn(move || {
            let _ending = watcher.shutdown.clone().drop_guard();
            let _ = sender.send(watch(&watcher));
        });
        connections::accept(&app, listener, router(&app)).await;
        // After a signal the watcher is still running, and ends with the process.
        watched.try_recv().ok().transpose()
    });
    runtime.shutdown_timeout(Duration::from_secs(2));
    app.log.write("stopped");
    // `mam stop` waits for the watcher's lock, which is let go only here, with the port closed.
    drop(watched?);
    Ok(())
}

/// Checks all that can keep a server from starting, and takes its port.
pub fn bind(options: &Options, settings: &Settings) -> Result<TcpListener> {
    let address = options.address;
    if !address.ip().is_loopback() && options.hosts.is_empty() {
        return Err(Error::invalid(format!("{} can be reached from other machines", address.ip()))
            .with_hint("allow each name or address that they will use")
            .with_command_line_hint(
                "add --allow-host with each name or address that they will use",
            ));
    }
    let memory = Memory::new(settings.clone(), Caller::default(), Clock::System);
    if let Some(Serving { url, pid, .. }) = memory.server()? {
        let message =
            format!("a server for this vault is already running at {url}, as process {pid}");
        return Err(Error::new(ErrorKind::Busy, message).with_hint("`mam stop` ends it"));
    }
    let listener = TcpListener::bind(address).map_err(|cause| cannot_listen(address, &cause))?;
    Tokens::new(settings).ensure_main()?;
    Ok(listener)
}

/// Explains why `address` could not be bound.
fn cannot_listen(address: SocketAddr, cause: &io::Error) -> Error {
    let another_port = "choose another with --port N, or with `mam config set port N`";
    let (message, hint) = match cause.kind() {
        io::ErrorKind::AddrInUse => {
            (format!("port {} is already in use by another program", address.port()), another_port)
        }
        io::ErrorKind::AddrNotAvailable => {
            (format!("{} is not an address of this machine", address.ip()), "correct --listen")
        }
        _ => (format!("cannot listen on {address}: {cause}"), another_port),
    };
    Error::new(ErrorKind::Io, message)
        .with_hint("choose another port or address")
        .with_command_line_hint(hint)
}

/// Puts every route behind the guard.
fn router(app: &Arc<App>) -> Router {
    let health = json!({ "status": "ok", "version": env!("CARGO_PKG_VERSION") });
    let refusal = |status, code, message: &'static str| {
        move || async move {
            HttpError::new(status, code, message, "/api/v1/openapi.json lists the routes")
        }
    };
    Router::new()
        .route(HEALTH, get(|| async { Json(health) }))
        .route(SIGN_IN, get(access::sign_in))
        .route("/sign-out", post(access::sign_out))
        .merge(api::router())
        .merge(mcp::router(app))
        .merge(page::router())
        .fallback(refusal(StatusCode::NOT_FOUND, "no_route", "there is no such route"))
        .method_not_allowed_fallback(refusal(
            StatusCode::METHOD_NOT_ALLOWED,
            "no_method",
            "this route does not take that method",
        ))
        .layer(middleware::from_fn_with_state(Arc::clone(app), guard))
        .with_state(Arc::clone(app))
}

/// Makes the watcher's `Memory`, whose notices go to the log. It names no scope, as the watcher
/// files what the person has decided in every scope.
fn watcher_memory(app: &Arc<App>) -> Memory {
    let listener = Arc::clone(app);
    Memory::new(app.first_settings.clone(), Caller::default(), Clock::System)
        .with_notices(move |notice| listener.log.write(notice))
}

/// Watches until `mam stop`, and returns the watcher's lock.
fn watch(app: &Arc<App>) -> Result<File> {
    let tokens = Tokens::new(&app.first_settings);
    let serving = Serving { pid: std::process::id(), url: app.url(), log: app.log.path.clone() };
    let tell = |report| match report {
        WatchReport::Ready => app.log.write(&format!(
            "serving {} at {} with the token in {}; `mam ui` opens the page, and `mam stop` ends \
             it",
            app.first_settings.vault.display(),
            serving.url,
            tokens.main_path().display(),
        )),
        WatchReport::Changed(changes) => {
            // This fails only if no client is listening.
            let _ = app.changes.send(changes);
        }
    };
    loop {
        let failure = match watcher_memory(app).watch(Some(&serving), &tell) {
            Err(failure) if failure.kind() == ErrorKind::NotFound => failure,
            ended => return ended,
        };
        // The index may be deleted with its folder at any moment. If the token has gone too, nobody
        // can use this server any more.
        thread::sleep(Duration::from_secs(1));
        if !tokens.main_path().exists() || !app.first_settings.vault.is_dir() {
            return Err(failure);
        }
        app.log.write(&format!("{failure}; watching afresh"));
    }
}

/// Has an interrupt, a termination or a hang-up stop the server.
#[cfg(unix)]
fn stop_on_signals(app: &App) -> io::Result<()> {
    use tokio::signal::unix::{SignalKind, signal};
    for kind in [SignalKind::interrupt(), SignalKind::terminate(), SignalKind::hangup()] {
        let mut signal = signal(kind)?;
        let shutdown = app.shutdown.clone();
        // A detached server outlives its terminal.
        if !(app.options.is_detached && kind == SignalKind::hangup()) {
            tokio::spawn(async move {
                if signal.recv().await.is_some() {
                    shutdown.cancel();
                }
            });
        }
    }
    Ok(())
}

/// Has Ctrl+C stop the server.
#[cfg(windows)]
fn stop_on_signals(app: &App) -> io::Result<()> {
    let mut signal = tokio::signal::windows::ctrl_c()?;
    let shutdown = app.shutdown.clone();
    tokio::spawn(async move {
        if signal.recv().await.is_some() {
            shutdown.cancel();
        }
    });
    Ok(())
}
