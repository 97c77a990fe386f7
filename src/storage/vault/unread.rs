//! Reads a listed file, or says why that cannot be done.

use std::io;

use super::{Directory, ListedFile, stamp::Obstacle};
use crate::{base::fs::read_file, domain::note::Problem};

/// Why a listed file was not read.
pub struct Unread {
    pub problem: Problem,
    /// How reading it failed, if that was tried.
    pub cause: Option<io::ErrorKind>,
}

impl Directory {
    pub fn read(&self, file: &ListedFile) -> Result<Vec<u8>, Unread> {
        if let Some(obstacle) = file.obstacle {
            return Err(Unread { problem: explain(obstacle), cause: None });
        }
        read_file(&self.path.join(&file.name)).map_err(|cause| {
            let problem = if cause.kind() == io::ErrorKind::FileTooLarge {
                Problem::error(
                    format!("the file is skipped: {cause}"),
                    "split it, or move it out of the memory folders",
                )
            } else {
                Problem::error(
                    format!("the file is unavailable: {cause}"),
                    "check its permissions, and that it is downloaded",
                )
            };
            Unread { problem, cause: Some(cause.kind()) }
        })
    }
}

/// Describes why a listed file is not opened, and what to do about it.
fn explain(obstacle: Obstacle) -> Problem {
    match obstacle {
        Obstacle::Link => Problem::error(
            "this is a symbolic link, and links are not followed",
            "move the notes here or, for a vault, list their folder under `include`",
        ),
        Obstacle::Special => Problem::error(
            "this is not a regular file, so it is skipped",
            "move it out of the memory folders",
        ),
        Obstacle::Evicted => Problem::error(
            "the note is unavailable: iCloud has not downloaded it",
            "in Finder, choose Keep Downloaded for the vault",
        ),
        Obstacle::NoFolder => Problem::error(
            "this should be a folder of notes, but is a file or a link that leads to no folder",
            "mend the link or mount its disk, or move it away",
        ),
        Obstacle::Inaccessible => Problem::error(
            "this is unavailable: it cannot be looked at",
            "check its permissions and those of its folder",
        ),
    }
}
