//! When each host's hook last ran, and how it last failed. A hook cannot say so itself.

use std::{
    fs::OpenOptions,
    io::Write,
    path::{Path, PathBuf},
};

use crate::base::{
    clock::Moment,
    error::printable,
    fs::{create_private_dir, read_file},
    text::{first_chars, short_hash},
};

/// The records of one host's hook. Each kind is a file at this path, with the kind as its
/// extension.
pub struct HookTrace(PathBuf);

impl HookTrace {
    pub fn new(state_dir: &Path, host: &str) -> Self {
        Self(state_dir.join("hooks").join(host))
    }

    /// Records that the hook ran.
    pub fn record_seen(&self, now: Moment) {
        self.write("seen", now, "");
    }

    /// Records that the hook failed, with the start of its message.
    pub fn record_failure(&self, now: Moment, message: &str) {
        self.write("failure", now, first_chars(&printable(message), 500));
    }

    /// Notes that this conversation's start failed before its own record could be written.
    pub fn record_failed_start(&self, now: Moment, session: &str) {
        self.write("start", now, &short_hash(session.as_bytes(), 16));
    }

    /// Whether the last start that failed was this conversation's.
    pub fn has_failed_start(&self, session: &str) -> bool {
        self.read("start").is_some_and(|(_, hash)| hash == short_hash(session.as_bytes(), 16))
    }

    pub(super) fn last_seen(&self) -> Option<Moment> {
        self.read("seen").map(|(time, _)| time)
    }

    pub(super) fn last_failure(&self) -> Option<(Moment, String)> {
        self.read("failure")
    }

    /// Replaces the record of this kind. Errors are ignored, as a hook has nowhere to report them.
    fn write(&self, kind: &str, now: Moment, text: &str) {
        if let Some(folder) = self.0.parent()
            && create_private_dir(folder).is_err()
        {
            return;
        }
        let record = format!("{}\n{text}", now.date_time());
        // Emptying the file first would make ext4 write it to the disk at once.
        let mut options = OpenOptions::new();
        let file =
            options.write(true).create(true).truncate(false).open(self.0.with_extension(kind));
        if let Ok(mut file) = file {
            let _ =
                file.write_all(record.as_bytes()).and_then(|()| file.set_len(record.len() as u64));
        }
    }

    /// Returns the time and the text of the record of this kind.
    fn read(&self, kind: &str) -> Option<(Moment, String)> {
        let text = String::from_utf8(read_file(&self.0.with_extension(kind)).ok()?).ok()?;
        let (time, message) = text.split_once('\n')?;
        Some((Moment::parse(time)?, message.to_owned()))
    }
}
