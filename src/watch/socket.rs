//! The watcher's side of the barrier: takes readers' requests and hands them to its loop.

use std::{
    fs,
    io::{BufRead, BufReader, Read},
    os::unix::net::UnixListener,
    sync::mpsc::Sender,
    thread,
    time::Duration,
};

use super::run::{Message, Request};
use crate::{
    error::{IoContext, Result},
    index::{Index, with_address},
};

pub fn listen(index: &Index, messages: Sender<Message>) -> Result<()> {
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
            if generation.is_some_and(|generation| {
                messages
                    .send(Message::Request(Request { generation, reader: Box::new(stream) }))
                    .is_err()
            }) {
                break;
            }
        }
    });
    Ok(())
}
