//! The reader's side of the barrier: asks a running watcher to vouch for the index, which saves the
//! walk.
//!
//! The reader sends its identity and the index's generation. The watcher answers, once it has
//! handled every change made before the request, with the generation that it vouches for. Anything
//! else, or nothing in time, means that the reader walks.

use std::{
    fs::File,
    io::{self, BufRead, BufReader, Write},
    os::{fd::AsRawFd, unix::net::UnixStream},
    path::{Path, PathBuf},
    time::Duration,
};

use rustix::net::{AddressFamily, SocketAddrUnix, SocketFlags, SocketType};

use super::WORKING;

const TIMEOUT: Duration = Duration::from_millis(8);
const PATIENCE_WHILE_WORKING: Duration = Duration::from_millis(100);
/// A socket's address holds no more than about this.
const LONGEST_ADDRESS: usize = 100;

/// Calls `use_it` with an address for the socket in `folder`, however long that folder's path is.
pub fn with_address<T>(
    folder: &Path,
    use_it: impl FnOnce(PathBuf) -> io::Result<T>,
) -> io::Result<T> {
    if folder.as_os_str().len() + "/socket".len() <= LONGEST_ADDRESS {
        return use_it(folder.join("socket"));
    }
    let handle = File::open(folder)?;
    use_it(format!("/proc/self/fd/{}/socket", handle.as_raw_fd()).into())
}

/// A connection to the watcher, if one is listening. A stopped watcher's queue fills up, and a
/// blocking connect would then wait for ever.
pub fn connect(folder: &Path) -> Option<UnixStream> {
    let connected = with_address(folder, |address| {
        let socket = rustix::net::socket_with(
            AddressFamily::UNIX,
            SocketType::STREAM,
            SocketFlags::NONBLOCK | SocketFlags::CLOEXEC,
            None,
        )?;
        rustix::net::connect(&socket, &SocketAddrUnix::new(address)?)?;
        Ok(UnixStream::from(socket))
    });
    connected.ok().filter(|stream| stream.set_nonblocking(false).is_ok())
}

pub fn ask(mut stream: &UnixStream, identity: &str, generation: i64) -> Option<i64> {
    stream.write_all(format!("{identity} {generation}\n").as_bytes()).ok()?;
    let mut lines = BufReader::new(stream).lines();
    let mut next =
        |timeout| stream.set_read_timeout(Some(timeout)).ok().and_then(|()| lines.next()?.ok());
    match next(TIMEOUT)? {
        line if line == WORKING => next(PATIENCE_WHILE_WORKING)?,
        line => line,
    }
    .parse()
    .ok()
}
