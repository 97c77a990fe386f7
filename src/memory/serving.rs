//! What a server asks of a [`Memory`], besides what every door does.

use super::Memory;
use crate::{
    base::{
        error::{Error, Result},
        text::{Source, short_hash},
    },
    config::environment::Environment,
    domain::{
        note::Note,
        scope::{Audience, Reach, Rights, Scope},
    },
    machine::{
        health::{self, Checkup, Counts},
        watch::{self, Serving},
    },
    services::write::Saved,
    storage::vault::changed,
};

impl Memory {
    /// The server that is running for this vault.
    pub(crate) fn server(&self) -> Result<Option<Serving>> {
        self.store.vault.check()?;
        Ok(watch::server(&self.store))
    }

    pub(crate) fn counts(&self) -> Result<Counts> {
        health::counts(&self.store)
    }

    /// [`doctor`](Self::doctor)'s findings, with the hosts and the watcher.
    pub(crate) fn checkup(&self, environment: &Environment) -> Checkup {
        health::checkup(&self.store, environment, self.advice())
    }

    /// The notes at these paths that the caller may see, and the paths that have none. A file that
    /// is gone has no scope, so only a caller who sees every scope is told of it.
    pub(crate) fn notes_at(&self, paths: &[String]) -> Result<(Vec<Note>, Vec<String>)> {
        let sees = |audience: &Audience| self.store.caller.sees(audience, Reach::Widest);
        self.store.read(|view| {
            let (mut notes, mut gone) = (Vec::new(), Vec::new());
            for path in paths {
                match view.snapshot.linked(path)?.into_iter().find(|found| found.note.path == *path)
                {
                    Some(found) if sees(&found.note.audience()) => {
                        notes.push(Note { cues: Vec::new(), ..found.note })
                    }
                    None if sees(&Audience::of(Scope::Unknown)) => gone.push(path.clone()),
                    _ => {}
                }
            }
            Ok((notes, gone))
        })
    }

    /// The text of a note's whole file, and its revision.
    pub(crate) fn source(&self, name: &str) -> Result<(String, String)> {
        self.store.caller.require(Rights::All)?;
        let record = self.store.read(|view| view.find(name))?;
        self.store.check_rights(&record)?;
        let text = Source::decode(&self.store.file_of(&record)?).text.into_owned();
        Ok((text, record.note.revision))
    }

    /// Saves what [`source`](Self::source) gave, once edited, unless the note has changed since.
    pub(crate) fn save_source(&self, name: &str, text: &str, revision: &str) -> Result<Saved> {
        let path = self.show_untracked(name)?.note.note_path();
        self.edit_file(name, |bytes| {
            if short_hash(bytes, 16) != revision {
                return Err(changed(&path));
            }
            Source::decode(bytes).with_text(text).ok_or_else(|| {
                Error::invalid(format!("{path} is in an encoding that cannot hold this text"))
                    .with_hint("save it as UTF-8 first")
            })
        })
    }
}
