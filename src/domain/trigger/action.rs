//! What an agent does in one tool call, in terms that no host owns.

use super::{CommandOutput, SimpleCommand};

/// The files, the commands and the output of one tool call.
#[derive(Default)]
pub struct Action {
    pub files: Vec<TouchedFile>,
    /// The simple commands of a shell line, other than those that run `mam`.
    pub commands: Vec<SimpleCommand>,
    /// What the line printed, once it has run.
    pub output: Option<CommandOutput>,
}

/// A file or folder inside the checkout.
#[derive(Clone, Debug, PartialEq)]
pub struct TouchedFile {
    /// From the checkout's root, with `/`. The root itself is empty.
    pub path: String,
    pub access: Access,
    pub is_folder: bool,
}

/// What a call does to a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Read,
    Edit,
    /// It is deleted or moved away, and a folder takes all its files with it.
    Remove,
}

impl Action {
    /// The edit of one file, whose path is from the checkout's root.
    pub fn of_edit(path: &str) -> Self {
        let file = TouchedFile { path: path.to_owned(), access: Access::Edit, is_folder: false };
        Self { files: vec![file], ..Self::default() }
    }

    /// Whether no trigger could match.
    pub fn is_empty(&self) -> bool {
        self.files.is_empty() && self.commands.is_empty() && self.output.is_none()
    }
}
