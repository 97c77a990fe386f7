//! Chooses the path of an imported note.

use super::{compose::PlannedNote, known::KnownNotes, record::SourceRecord};
use crate::{
    base::secrets,
    domain::note::{Folder, NotePath, Status, file_stem, id_ending, slug},
    services::transfer::paths::{is_memory_path, is_portable_stem},
    storage::vault::Vault,
};

/// The folders of one vault, in which new notes are placed.
pub struct Placer<'a> {
    vault: &'a Vault,
    /// The vault's spelling of each folder.
    directories: [String; 6],
}

impl<'a> Placer<'a> {
    pub fn new(vault: &'a Vault) -> Self {
        Self { vault, directories: Folder::ALL.map(|folder| vault.directory(folder)) }
    }

    /// Chooses the note's path. It keeps its own path or name if that is free, so that links to it
    /// hold, and otherwise gets a new one.
    pub fn free_path(&self, planned: &PlannedNote, known: &KnownNotes) -> NotePath {
        let record = planned.record;
        let exported = exported_path(record);
        let needs_review = record.status.is_none() && planned.status == Status::Candidate;
        if !needs_review
            && let Some(path) = exported.as_ref().and_then(|path| self.respelled(path))
            && self.is_free(known, &path)
        {
            return path;
        }

        let directory = match planned.status {
            Status::Candidate => self.directory(Folder::Inbox).to_owned(),
            Status::Rejected => self.vault.rejected_directory(),
            _ => self.directory(Folder::of(planned.note_type)).to_owned(),
        };
        let path_of = |stem: &str| NotePath::join(&directory, &format!("{stem}.md"));
        if let Some(stem) = exported.as_ref().map(NotePath::stem).or(record.file_stem.as_deref())
            && is_portable_stem(stem)
            && !known.has_stem(stem)
            && secrets::find(stem).is_empty()
            && self.is_free(known, &path_of(stem))
        {
            return path_of(stem);
        }

        let stem =
            file_stem(&planned.created.date(), &planned.title, &slug(id_ending(&planned.id)));
        let mut path = path_of(&stem);
        let mut number = 1;
        while !self.is_free(known, &path) {
            number += 1;
            path = path_of(&format!("{stem}-{number}"));
        }
        path
    }

    /// Whether neither a file nor a planned note has this path.
    fn is_free(&self, known: &KnownNotes, path: &NotePath) -> bool {
        !known.has_path(path) && self.vault.absolute(path).symlink_metadata().is_err()
    }

    /// Returns this vault's spelling of a memory folder.
    fn directory(&self, folder: Folder) -> &str {
        let position = Folder::ALL.iter().position(|ours| *ours == folder);
        position.map_or("", |position| &self.directories[position])
    }

    /// Returns `path` with its memory folder spelled as this vault spells it.
    fn respelled(&self, path: &NotePath) -> Option<NotePath> {
        let (_, inside) = path.as_str().split_once('/')?;
        Some(NotePath::join(self.directory(path.folder()?), inside))
    }
}

/// Returns the path that a note had when `mam` exported it, if that is safe to use here.
fn exported_path(record: &SourceRecord) -> Option<NotePath> {
    let (_, path) = record.exported_as.as_ref()?;
    if !is_memory_path(path) || !secrets::find(path).is_empty() {
        return None;
    }
    Some(NotePath::new(path)).filter(|path| path.stem() != path.name())
}
