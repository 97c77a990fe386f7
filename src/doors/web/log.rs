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
    memory::Vault,
};

pub struct Log {
    pub path: Option<PathBuf>,
    last_line: Mutex<String>,
}

impl Log {
    pub fn new(settings: &Settings, is_detached: bool) -> Self {
        Self { path: is_detached.then(|| Self::path_for(settings)), last_line: Mutex::default() }
    }

    pub fn path_for(settings: &Settings) -> PathBuf {
        Vault::new(settings).state.join("server.log")
    }

    /// Opens the log so that every write goes to its end, even after it is emptied.
    pub fn open(path: &Path) -> io::Result<File> {
        File::options().create(true).append(true).open(path)
    }

    /// A message that cannot be written is lost; that is no reason to refuse a request.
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

fn append(path: &Path, line: &str) -> io::Result<()> {
    let mut file = Log::open(path)?;
    if file.metadata()?.len() + line.len() as u64 > limits::LOG_BYTES {
        // Copied and not renamed, because the file is also this process's standard error.
        let _ = fs::copy(path, path.with_extension("log.1"));
        File::create(path)?;
    }
    file.write_all(line.as_bytes())
}
