//! The stream of changes, whoever made them: a request, a command, Obsidian or a sync tool.

use std::{convert::Infallible, sync::Arc};

use axum::{
    extract::State,
    http::request::Parts,
    response::{
        IntoResponse, Sse,
        sse::{Event as SseEvent, KeepAlive},
    },
    routing::get,
};
use schemars::JsonSchema;
use serde::Serialize;
use tokio::sync::{broadcast, mpsc};
use tokio_stream::{StreamExt, wrappers::ReceiverStream};

use super::{Api, Call, Nothing, input::from_query};
use crate::{
    domain::note::Note,
    doors::web::{
        access::Credential,
        app::App,
        failure::{HttpError, HttpResult},
    },
    machine::watch::ChangedNotes,
};

pub fn routes(api: &mut Api) {
    let summary =
        "Server-sent events: `ready`, then `change`, or `reset` if anything may have changed";
    api.document.describe_stream::<Nothing, ChangeEvent>("/events", summary);
    api.add("/events", get(listen));
}

/// The data of an event. Both lists are empty in `ready` and `reset`.
#[derive(Default, Serialize, JsonSchema)]
#[schemars(rename = "Change")]
struct ChangeEvent {
    /// The notes that are new or changed, as they are now.
    notes: Vec<Note>,
    /// The paths at which there is no longer a note.
    removed: Vec<String>,
}

/// Opens a stream of events, which lasts until the client goes or the server stops.
async fn listen(State(app): State<Arc<App>>, parts: Parts) -> HttpResult<impl IntoResponse> {
    from_query::<Nothing>(&parts.uri)?;
    let changes = app.changes.subscribe();
    let parts = Arc::new(parts);
    // Scopes that this credential may not name are refused now, and not at the first change.
    look_up(&app, &parts, Arc::default()).await?;
    let (sender, events) = mpsc::channel(1);
    tokio::spawn(async move {
        tokio::select! {
            _ = relay(&app, &parts, changes, &sender) => {}
            () = app.shutdown.cancelled() => {}
            () = sender.closed() => {}
        }
    });
    let events = ReceiverStream::new(events).map(Ok::<_, Infallible>);
    // nginx would otherwise hold events back until its buffer is full.
    Ok(([("x-accel-buffering", "no")], Sse::new(events).keep_alive(KeepAlive::default())))
}

/// Turns the watcher's reports into events for one client. It ends when the client has gone or its
/// credential no longer holds.
async fn relay(
    app: &Arc<App>,
    parts: &Arc<Parts>,
    mut changes: broadcast::Receiver<ChangedNotes>,
    events: &mpsc::Sender<SseEvent>,
) -> Option<()> {
    let send = async |name, change: ChangeEvent| {
        events.send(SseEvent::default().event(name).json_data(change).ok()?).await.ok()
    };
    send("ready", ChangeEvent::default()).await?;
    loop {
        let next = changes.recv().await;
        Credential::of(app, &parts.headers).ok()?;
        let change = match next {
            Ok(ChangedNotes::Paths(paths)) => look_up(app, parts, paths).await.ok(),
            Ok(ChangedNotes::Unknown) | Err(broadcast::error::RecvError::Lagged(_)) => None,
            Err(broadcast::error::RecvError::Closed) => return None,
        };
        match change {
            Some(change) if change.notes.is_empty() && change.removed.is_empty() => {}
            Some(change) => send("change", change).await?,
            None => send("reset", ChangeEvent::default()).await?,
        }
    }
}

/// Reads the notes at `paths` that this client may see.
async fn look_up(
    app: &Arc<App>,
    parts: &Arc<Parts>,
    paths: Arc<[String]>,
) -> HttpResult<ChangeEvent> {
    let _permit = app.reading.acquire().await;
    let app = Arc::clone(app);
    let parts = Arc::clone(parts);
    let work = tokio::task::spawn_blocking(move || {
        let (notes, removed) = Call::new(app, &parts, String::new())?.memory().notes_at(&paths)?;
        Ok(ChangeEvent { notes, removed })
    });
    work.await.map_err(HttpError::internal)?
}
