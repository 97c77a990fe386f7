//! Accepts connections, drops the idle ones, and lets the busy ones finish at the end.

use std::{sync::Arc, time::Duration};

use axum::Router;
use hyper::server::conn::http1;
use hyper_util::{
    rt::{TokioIo, TokioTimer},
    server::graceful::GracefulShutdown,
    service::TowerToHyperService,
};
use tokio::{net::TcpListener, sync::Semaphore, time};

use super::app::App;

/// The most connections that are open at once; others wait to be accepted. It is well under the
/// usual limit on open files, which the vault needs too.
const MOST_CONNECTIONS: usize = 200;
/// How long the requests under way have once the server is told to stop.
const GRACE: Duration = Duration::from_secs(5);

/// Serves connections until the server has been told to stop and its requests are answered.
pub async fn accept(app: &App, listener: TcpListener, router: Router) {
    let graceful = GracefulShutdown::new();
    let permits = Arc::new(Semaphore::new(MOST_CONNECTIONS));
    let idle = app.options.idle_timeout;
    let mut http = http1::Builder::new();
    // This timer also runs while a kept-alive connection waits for its next request.
    http.timer(TokioTimer::new()).header_read_timeout(idle);
    let next = || async { (Arc::clone(&permits).acquire_owned().await, listener.accept().await) };
    while let Some((permit, accepted)) = app.shutdown.run_until_cancelled(next()).await {
        let Ok((stream, _)) = accepted else {
            time::sleep(Duration::from_millis(50)).await;
            continue;
        };
        let _ = stream.set_nodelay(true);
        // A client that stops reading is dropped too.
        #[cfg(target_os = "linux")]
        let _ = rustix::net::sockopt::set_tcp_user_timeout(
            &stream,
            u32::try_from(idle.as_millis()).unwrap_or(0),
        );
        let service = TowerToHyperService::new(router.clone());
        let connection = graceful.watch(http.serve_connection(TokioIo::new(stream), service));
        tokio::spawn(async move {
            let _ = connection.await;
            drop(permit);
        });
    }
    drop(listener);
    let _ = time::timeout(GRACE, graceful.shutdown()).await;
}
