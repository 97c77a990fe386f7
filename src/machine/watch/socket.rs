//! The watcher's side of the barrier: takes readers' requests and hands them to its loop.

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

use super::run::{Message, Request};
use crate::{
    base::error::{IoContext, Result},
    storage::index::{Index, with_address},
};

pub fn listen(index: &Index, messages: Sender<Message>, is_reading: Arc<AtomicBool>) -> Result<()> {
    let folder = &index.watch_folder;
    // The lock is ours, so any socket here is a dead watcher's.
    let _ = fs::remove_file(folder.join("socket"));
    let listener = with_address(folder, UnixListener::bind).or_cannot("listen in", folder)?;
    let identity = index.identity.clone();
    thread::spawn(move || {
        for stream in listener.incoming() {
            let Ok(stream) = stream.inspect_err(|_| thread::sleep(Duration::from_millis(50)))
            else {
                continue;
            };
            let mut line = String::new();
            let _ = stream
                .set_read_timeout(Some(Duration::from_millis(50)))
                .and_then(|()| BufReader::new((&stream).take(256)).read_line(&mut line));
            let generation = line.strip_prefix(&identity).and_then(|rest| rest.trim().parse().ok());
            let Some(generation) = generation else { continue };
            let mut request = Request { generation, is_waiting: false, reader: Box::new(stream) };
            if is_reading.load(Ordering::Relaxed) {
                request.ask_to_wait();
            }
            if messages.send(Message::Request(request)).is_err() {
                break;
            }
        }
    });
    Ok(())
}
