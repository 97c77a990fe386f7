//! What the web server needs of a [`Memory`], besides what every door does.

use std::path::PathBuf;

use super::Memory;
use crate::{
    base::{error::Result, text::Source},
    config::settings::Settings,
    domain::{
        note::{ContentHash, Note, NotePath, invalid_text_refusal},
        scope::{Audience, Reach, Rights, Scope},
    },
    services::write::Saved,
    storage::vault::{Vault, changed},
};

impl Memory {
    /// Returns the key that tells this vault from the others on the machine.
    pub(crate) fn vault_key(settings: &Settings) -> String {
        Vault::new(settings).key
    }

    /// Returns the file in which this vault's detached server keeps its log.
    pub(crate) fn server_log_path(settings: &Settings) -> PathBuf {
        Vault::new(settings).state.join("server.log")
    }

    /// Returns the note's revision if it is one of `expected`, and otherwise refuses because the
    /// note has changed.
    pub(crate) fn matching_revision(&self, name: &str, expected: &[String]) -> Result<String> {
        let note = self.show_untracked(name)?.note;
        if !expected.contains(&note.revision) {
            return Err(changed(&NotePath::new(&note.path)));
        }
        Ok(note.revision)
    }

    /// Returns the notes at these paths that the caller may see, and the paths that have no note. A
    /// file that is gone has no scope, so only a caller who sees every scope is told of it.
    pub(crate) fn notes_at(&self, paths: &[String]) -> Result<(Vec<Note>, Vec<String>)> {
        let sees = |audience: &Audience| self.store.caller.sees(audience, Reach::Widest);
        self.store.read(|view| {
            let mut notes = Vec::new();
            let mut gone = Vec::new();
            for path in paths {
                let linked = view.snapshot.linked(path)?;
                match linked.into_iter().find(|found| found.note.path == *path) {
                    Some(found) if sees(&found.note.audience()) => {
                        notes.push(self.store.present(found.note))
                    }
                    None if sees(&Audience::of(Scope::Unknown)) => gone.push(path.clone()),
                    _ => {}
                }
            }
            Ok((notes, gone))
        })
    }

    /// Returns the text of a note's whole file, and its revision.
    pub(crate) fn source(&self, name: &str) -> Result<(String, String)> {
        self.store.caller.require(Rights::All)?;
        let record = self.store.read(|view| view.find(name))?;
        self.store.check_rights(&record)?;
        let text = Source::decode(&self.store.file_of(&record)?).text.into_owned();
        Ok((text, record.note.revision.to_string()))
    }

    /// Saves what [`source`](Self::source) gave, once edited, unless the note has changed since.
    pub(crate) fn save_source(&self, name: &str, text: &str, revision: &str) -> Result<Saved> {
        let path = NotePath::new(&self.show_untracked(name)?.note.path);
        self.edit_file(name, |bytes| {
            if !ContentHash::of(bytes).is(revision) {
                return Err(changed(&path));
            }
            Source::decode(bytes).with_text(text).ok_or_else(|| invalid_text_refusal(&path))
        })
    }
}
