//! The stream of changes, whoever made them: a request, a command, Obsidian or a sync tool.

use std::{convert::Infallible, sync::Arc};

use axum::{
    extract::State,
    http::request::Parts,
    response::{
        IntoResponse, Sse,
        sse::{Event, KeepAlive},
    },
    routing::get,
};
use schemars::JsonSchema;
use serde::Serialize;
use tokio::sync::{broadcast, mpsc};
use tokio_stream::{StreamExt, wrappers::ReceiverStream};

use super::{
    Api, Nothing,
    input::{from_query, pairs},
    route::{SCOPE_KEYS, call},
};
use crate::{
    domain::note::Note,
    doors::web::{
        access::Access,
        app::App,
        failure::{Failure, Outcome},
    },
    machine::watch::Changes,
};

pub fn routes(api: &mut Api) {
    let summary =
        "Server-sent events: `ready`, then `change`, or `reset` if anything may have changed";
    api.document.describe_stream::<Nothing, Change>("/events", summary);
    api.add("/events", get(listen));
}

/// The data of an event. Both lists are empty in `ready` and `reset`.
#[derive(Default, Serialize, JsonSchema)]
struct Change {
    /// The notes that are new or changed, as they are now.
    notes: Vec<Note>,
    /// The paths at which there is no longer a note.
    removed: Vec<String>,
}

async fn listen(State(app): State<Arc<App>>, parts: Parts) -> Outcome<impl IntoResponse> {
    from_query::<Nothing>(pairs(parts.uri.query().unwrap_or_default(), &SCOPE_KEYS, false))?;
    let (changes, parts) = (app.changes.subscribe(), Arc::new(parts));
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

/// Ends when the client has gone or its credential no longer holds.
async fn relay(
    app: &Arc<App>,
    parts: &Arc<Parts>,
    mut changes: broadcast::Receiver<Changes>,
    events: &mpsc::Sender<Event>,
) -> Option<()> {
    let send = async |name, change: Change| {
        events.send(Event::default().event(name).json_data(change).ok()?).await.ok()
    };
    send("ready", Change::default()).await?;
    loop {
        let next = changes.recv().await;
        Access::of(app, &parts.headers).ok()?;
        let change = match next {
            Ok(Changes::Paths(paths)) => look_up(app, parts, paths).await.ok(),
            Ok(Changes::Unknown) | Err(broadcast::error::RecvError::Lagged(_)) => None,
            Err(broadcast::error::RecvError::Closed) => return None,
        };
        match change {
            Some(change) if change.notes.is_empty() && change.removed.is_empty() => {}
            Some(change) => send("change", change).await?,
            None => send("reset", Change::default()).await?,
        }
    }
}

async fn look_up(app: &Arc<App>, parts: &Arc<Parts>, paths: Arc<[String]>) -> Outcome<Change> {
    let _turn = app.reading.acquire().await;
    let (app, parts) = (Arc::clone(app), Arc::clone(parts));
    let work = tokio::task::spawn_blocking(move || {
        let (notes, removed) = call(app, &parts, String::new())?.memory().notes_at(&paths)?;
        Ok(Change { notes, removed })
    });
    work.await.map_err(Failure::internal)?
}
