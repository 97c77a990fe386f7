//! Asks a running watcher whether the index matches the disk, which saves walking the vault.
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

/// How long a reader waits for the watcher's first line.
const TIMEOUT: Duration = Duration::from_millis(8);
/// How much longer it waits once the watcher has said that it is reading changed files.
const TIMEOUT_WHILE_WORKING: Duration = Duration::from_millis(100);
/// The longest path that fits in a socket's address on every system, in bytes.
const LONGEST_ADDRESS: usize = 100;

/// The name of the watcher's socket in its folder.
pub const SOCKET: &str = "socket";

/// Calls `use_it` with an address for the socket in `folder`, however long that folder's path is.
pub fn with_address<T>(
    folder: &Path,
    use_it: impl FnOnce(PathBuf) -> io::Result<T>,
) -> io::Result<T> {
    if folder.as_os_str().len() + 1 + SOCKET.len() <= LONGEST_ADDRESS {
        return use_it(folder.join(SOCKET));
    }
    let handle = File::open(folder)?;
    use_it(format!("/proc/self/fd/{}/{SOCKET}", handle.as_raw_fd()).into())
}

/// Connects to the watcher, if one is listening. It does not block, because a stopped watcher's
/// queue fills up and a blocking connect would then wait for ever.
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
    let stream = connected.ok()?;
    stream.set_nonblocking(false).ok()?;
    Some(stream)
}

/// Returns the generation of the index that the watcher says is current, or `None` if it does not
/// answer with one in time.
pub fn ask(mut stream: &UnixStream, identity: &str, generation: i64) -> Option<i64> {
    stream.write_all(format!("{identity} {generation}\n").as_bytes()).ok()?;
    let mut lines = BufReader::new(stream).lines();
    let mut next_line = |timeout| {
        stream.set_read_timeout(Some(timeout)).ok()?;
        lines.next()?.ok()
    };
    let mut answer = next_line(TIMEOUT)?;
    if answer == WORKING {
        answer = next_line(TIMEOUT_WHILE_WORKING)?;
    }
    answer.parse().ok()
}
