//! The server's messages: on standard error or, when it is detached, in a file of bounded size.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
    sync::{Mutex, PoisonError},
};

use crate::{
    base::{clock::Clock, error::printable, limits, text::one_line},
    config::settings::Settings,
    memory::Memory,
};

/// Where a server's messages go.
pub struct Log {
    /// The log's file; `None` for standard error.
    pub path: Option<PathBuf>,
    last_line: Mutex<String>,
}

impl Log {
    pub fn new(settings: &Settings, is_detached: bool) -> Self {
        let path = if is_detached { Some(Memory::server_log_path(settings)) } else { None };
        Self { path, last_line: Mutex::default() }
    }

    /// Opens the log so that every write goes to its end, even after it is emptied.
    pub fn open(path: &Path) -> io::Result<File> {
        File::options().create(true).append(true).open(path)
    }

    /// Writes a message as one line, unless it repeats the last. A message that cannot be written
    /// is lost, as that is no reason to refuse a request.
    pub fn write(&self, message: &str) {
        let line = one_line(&printable(message));
        let mut last_line = self.last_line.lock().unwrap_or_else(PoisonError::into_inner);
        // A client that keeps trying with a wrong token would push everything else out.
        if std::mem::replace(&mut *last_line, line.clone()) == line {
            return;
        }
        let _ = match &self.path {
            Some(path) => append(path, &format!("{} {line}\n", Clock::System.now().date_time())),
            None => writeln!(io::stderr(), "{line}"),
        };
    }
}

/// Appends a line to the log. A log that is full is first copied to `.log.1` and emptied.
fn append(path: &Path, line: &str) -> io::Result<()> {
    let mut file = Log::open(path)?;
    if file.metadata()?.len() + line.len() as u64 > limits::LOG_BYTES {
        // Copied and not renamed, because the file is also this process's standard error.
        let _ = fs::copy(path, path.with_extension("log.1"));
        File::create(path)?;
    }
    file.write_all(line.as_bytes())
}
