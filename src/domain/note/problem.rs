//! Something wrong with a file, as `doctor` reports it.

use std::fmt::Display;

use serde::{Deserialize, Serialize};

use crate::base::{
    error::{Error, printable},
    words::word_enum,
};

word_enum! {
    /// How much a [`Problem`] matters.
    pub enum Severity ("severity") {
        /// Something is kept from agents, or does not work.
        Error = "error",
        /// It works, but perhaps not as it was meant to.
        Warning = "warning",
    }
}

/// A fault in the vault or the set-up, with its remedy.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[non_exhaustive]
pub struct Problem {
    /// How much it matters.
    pub severity: Severity,
    /// The file or folder at fault.
    pub path: Option<String>,
    /// The line at fault, counting from 1.
    pub line: Option<usize>,
    /// What is wrong.
    pub message: String,
    /// What to do.
    pub fix: String,
}

impl Problem {
    pub(crate) fn error(message: impl Display, fix: impl Display) -> Self {
        let (message, fix) = (printable(message), printable(fix));
        Self { severity: Severity::Error, path: None, line: None, message, fix }
    }

    pub(crate) fn warning(message: impl Display, fix: impl Display) -> Self {
        Self { severity: Severity::Warning, ..Self::error(message, fix) }
    }

    pub(crate) fn at_line(self, line: usize) -> Self {
        Self { line: Some(line), ..self }
    }

    pub(crate) fn in_file(self, path: impl Display) -> Self {
        Self { path: Some(printable(path)), ..self }
    }

    /// Writes `path:line`, as far as they are known.
    pub(crate) fn place(&self) -> Option<String> {
        let line = self.line.map(|line| format!(":{line}")).unwrap_or_default();
        self.path.as_ref().map(|path| format!("{path}{line}"))
    }

    /// Puts the place and the message on one line.
    pub(crate) fn summary(&self) -> String {
        self.place()
            .map_or_else(|| self.message.clone(), |place| format!("{place}: {}", self.message))
    }

    /// Makes the error that refuses to change the file at `path` because of this problem.
    pub(crate) fn refusal(&self, path: impl Display) -> Error {
        let line = self.line.map(|line| format!(", line {line}")).unwrap_or_default();
        Error::invalid(format!("{path}{line}: {}; the file was not changed", self.message))
            .with_hint(&self.fix)
    }
}

impl From<&Error> for Problem {
    fn from(error: &Error) -> Self {
        Self::error(error, error.hint().unwrap_or("try again"))
    }
}
