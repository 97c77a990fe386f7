//! The one error type: what went wrong, and what to do about it.

use std::{fmt::Display, io, path::Path};

use crate::base::{secrets, text};

/// The result of anything that can fail in this library.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failure with its cause and, where there is one, the next step. Neither holds a secret.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    kind: ErrorKind,
    message: String,
    /// What to do, in words that hold at every door.
    hint: Option<String>,
    /// The same with flags, for someone at the command line.
    command_line_hint: Option<String>,
    cause: Option<io::ErrorKind>,
}

/// The kinds of failure that a caller may want to tell apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// An argument, a setting or a note's header cannot be used as it is.
    Invalid,
    /// The note or the vault does not exist, or the caller may not see it.
    NotFound,
    /// More than one note answers to the name.
    Ambiguous,
    /// The caller may not make this change.
    Forbidden,
    /// `confirm_by` is `human`, and no person has agreed.
    NeedsHuman,
    /// The file changed after it was read.
    Changed,
    /// Another process holds the vault's lock.
    Busy,
    /// The file system refused.
    Io,
    /// The index could not be used, even after it was built again.
    Index,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: impl Display) -> Self {
        Self { kind, message: printable(message), hint: None, command_line_hint: None, cause: None }
    }

    pub(crate) fn invalid(message: impl Display) -> Self {
        Self::new(ErrorKind::Invalid, message)
    }

    /// Describes a failure to `verb` the file at `path`.
    pub(crate) fn io(verb: &str, path: &Path, cause: &io::Error) -> Self {
        let hint = match cause.kind() {
            io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => "check the path",
            io::ErrorKind::IsADirectory => "name a file, not a folder",
            io::ErrorKind::FileTooLarge => "split it into smaller files",
            io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => "free some disk space",
            _ => "check the permissions there; a sandbox must allow the vault and `state_dir`",
        };
        let message = format!("cannot {verb} {}: {cause}", path.display());
        Self { cause: Some(cause.kind()), ..Self::new(ErrorKind::Io, message) }.with_hint(hint)
    }

    /// Tells whether the whole disk refused, and not one file.
    pub(crate) fn is_disk_trouble(&self) -> bool {
        use io::ErrorKind::{QuotaExceeded, ReadOnlyFilesystem, StorageFull};
        matches!(self.cause, Some(StorageFull | QuotaExceeded | ReadOnlyFilesystem))
    }

    /// Sets what to do next. The page and MCP clients are given it too, so it names no flag.
    pub(crate) fn with_hint(mut self, hint: impl Display) -> Self {
        self.hint = Some(printable(hint));
        self.command_line_hint = None;
        self
    }

    /// Adds the next step as the command line words it, which may name flags.
    pub(crate) fn with_command_line_hint(mut self, hint: impl Display) -> Self {
        self.command_line_hint = Some(printable(hint));
        self
    }

    /// Returns what to do, for a door other than the command line.
    pub(crate) fn plain_hint(&self) -> Option<&str> {
        self.hint.as_deref()
    }

    /// Returns the same error without the folders of any file that it names.
    pub(crate) fn without_folders(self) -> Self {
        let hint = self.hint.as_deref().map(text::without_folders);
        Self {
            message: text::without_folders(&self.message),
            hint,
            command_line_hint: None,
            ..self
        }
    }

    /// Puts the cause and the next step on one line.
    pub(crate) fn with_remedy(&self) -> String {
        match self.hint() {
            Some(hint) => format!("{}; {hint}", self.message),
            None => self.message.clone(),
        }
    }

    /// What kind of failure this is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// What the user can do about it.
    pub fn hint(&self) -> Option<&str> {
        self.command_line_hint.as_deref().or(self.plain_hint())
    }
}

/// Masks the secrets in a message and strips its control characters. Messages quote their input,
/// which may hold either.
pub(crate) fn printable(message: impl Display) -> String {
    secrets::redact(&text::strip_invisible(&message.to_string())).into_owned()
}

/// Names the file and the action in an I/O error.
pub(crate) trait IoContext<T> {
    fn or_cannot(self, verb: &str, path: &Path) -> Result<T>;
}

impl<T> IoContext<T> for io::Result<T> {
    fn or_cannot(self, verb: &str, path: &Path) -> Result<T> {
        self.map_err(|cause| Error::io(verb, path, &cause))
    }
}
