//! The socket on which readers ask whether the index is current. It hands their requests to the
//! watcher's loop.

use std::{
    fs,
    io::{BufRead, BufReader, Read},
    os::unix::net::UnixListener,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
        mpsc::Sender,
    },
    thread,
    time::Duration,
};

use super::run::{ReaderRequest, WatchMessage};
use crate::{
    base::error::{IoContext, Result},
    storage::index::{Index, SOCKET, with_address},
};

/// Starts a thread that passes each reader's request to the loop. A request is one line: the
/// index's identity, and the generation that the reader sees.
pub fn listen(
    index: &Index,
    messages: Sender<WatchMessage>,
    is_reading: Arc<AtomicBool>,
) -> Result<()> {
    let folder = &index.watch_folder;
    // The lock is ours, so any socket here is a dead watcher's.
    let _ = fs::remove_file(folder.join(SOCKET));
    let listener = with_address(folder, UnixListener::bind).or_cannot("listen in", folder)?;
    let identity = index.identity.clone();
    thread::spawn(move || {
        for stream in listener.incoming() {
            let Ok(stream) = stream else {
                thread::sleep(Duration::from_millis(50));
                continue;
            };
            let mut line = String::new();
            let _ = stream
                .set_read_timeout(Some(Duration::from_millis(50)))
                .and_then(|()| BufReader::new((&stream).take(256)).read_line(&mut line));
            let generation = line.strip_prefix(&identity).and_then(|rest| rest.trim().parse().ok());
            let Some(generation) = generation else { continue };
            let mut request =
                ReaderRequest { generation, is_waiting: false, reader: Box::new(stream) };
            if is_reading.load(Ordering::Relaxed) {
                request.ask_to_wait();
            }
            if messages.send(WatchMessage::Request(request)).is_err() {
                break;
            }
        }
    });
    Ok(())
}
