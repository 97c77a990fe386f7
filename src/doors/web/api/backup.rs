//! The same zip as `mam backup` writes, as a download.

use std::{
    fs::File,
    io::{self, BufWriter, Read, Seek},
    sync::Arc,
};

use axum::{
    body::Body,
    extract::State,
    http::{header, request::Parts},
    response::IntoResponse,
    routing::get,
};
use tokio::{sync::mpsc, task::spawn_blocking};
use tokio_stream::wrappers::ReceiverStream;

use super::{Api, Call, Nothing, input::from_query};
use crate::{
    base::error::IoContext,
    doors::web::{
        app::App,
        failure::{HttpError, HttpResult},
    },
};

const ZIP: &str = "application/zip";
const CHUNK_BYTES: u64 = 256 << 10;

pub fn routes(api: &mut Api) {
    api.document.describe_download("/backup", "A backup of every scope, without API keys", ZIP);
    api.add("/backup", get(download));
}

/// Writes a backup to a temporary file, and then sends that file.
async fn download(State(app): State<Arc<App>>, parts: Parts) -> HttpResult<impl IntoResponse> {
    from_query::<Nothing>(&parts.uri)?;
    // It is made whole first, so that a slow client does not hold the vault's lock.
    let pack = move || -> HttpResult<_> {
        let call = Call::new(app, &parts, String::new())?;
        call.require_owner()?;
        let memory = call.memory();
        let folder = &memory.settings().state_dir;
        let mut file = tempfile::tempfile_in(folder).or_cannot("write in", folder)?;
        memory.backup(BufWriter::new(&mut file), false)?;
        let length = file.stream_position().and_then(|end| file.rewind().map(|()| end));
        Ok((file, length.or_cannot("read in", folder)?, memory.backup_name()))
    };
    let (file, length, name) = spawn_blocking(pack).await.map_err(HttpError::internal)??;
    let headers = [
        (header::CONTENT_TYPE, ZIP.to_owned()),
        (header::CONTENT_LENGTH, length.to_string()),
        (header::CONTENT_DISPOSITION, format!("attachment; filename=\"{name}\"")),
    ];
    Ok((headers, Body::from_stream(chunks(file))))
}

/// Streams a file in pieces from a blocking thread, until it ends or the client has gone.
fn chunks(file: File) -> ReceiverStream<io::Result<Vec<u8>>> {
    let (sender, receiver) = mpsc::channel(2);
    spawn_blocking(move || {
        loop {
            let mut chunk = Vec::new();
            let read = (&file).take(CHUNK_BYTES).read_to_end(&mut chunk);
            let is_last = !read.as_ref().is_ok_and(|length| *length as u64 == CHUNK_BYTES);
            if sender.blocking_send(read.map(|_| chunk)).is_err() || is_last {
                return;
            }
        }
    });
    ReceiverStream::new(receiver)
}
