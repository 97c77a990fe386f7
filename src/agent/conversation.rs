//! What one conversation has had: ids and hashes, never a prompt or a note's text.
//!
//! Losing the record only makes a hook repeat itself, so no failure here is an error.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    hash::BuildHasher,
    io::Write,
    ops::Range,
    path::PathBuf,
    time::Duration,
};

use serde::{Deserialize, Serialize};

use crate::{
    index::Record,
    scope::is_conversation_id,
    store::{Attempt, Store, View},
    text::short_hash,
    vault::{create_private_dir, read_file},
};

const KEPT_FOR: Duration = Duration::from_secs(14 * 24 * 3600);

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Conversation {
    /// `None` if the host named no conversation.
    #[serde(skip)]
    file: Option<PathBuf>,
    pub is_owed_the_brief: bool,
    pub prompts: usize,
    /// By id.
    pub given: BTreeMap<String, Given>,
    /// Hashes of the ids of the preferences and pins that there were, given or not.
    standing: Option<BTreeSet<u64>>,
    /// The id of the host's latest summary, and the prompt at which it or a reminder came.
    pub summary: (Option<String>, usize),
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Given {
    pub revision: String,
    /// A hash of the title, then one of each section. Pinning or tagging a note changes none.
    pub content: Vec<u64>,
    pub sections: BTreeSet<i64>,
    pub prompt: usize,
}

impl Conversation {
    pub fn load(store: &Store, subagent: Option<&str>) -> Self {
        let session = store.caller.session.as_deref().filter(|session| is_conversation_id(session));
        let name = session.map(|session| {
            short_hash(format!("{:?}", (&store.caller.host, session, subagent)).as_bytes(), 24)
        });
        let file = name.map(|name| store.vault.state.join("conversations").join(name));
        let stored =
            file.as_ref().and_then(|file| serde_json::from_slice(&read_file(file).ok()?).ok());
        Self { file, ..stored.unwrap_or_default() }
    }

    pub fn is_recorded(&self) -> bool {
        self.file.is_some()
    }

    /// Whether no hook has answered in this conversation yet.
    pub fn is_blank(&self) -> bool {
        self.standing.is_none()
    }

    pub fn save(&self) {
        let write = |file: &PathBuf| {
            let folder = file.parent().unwrap_or(file);
            create_private_dir(folder)?;
            let mut staged = tempfile::NamedTempFile::new_in(folder)?;
            staged.write_all(&serde_json::to_vec(self)?)?;
            staged.persist(file).map_err(std::io::Error::from)
        };
        let _ = self.file.as_ref().map(write);
    }

    /// Forgets what was given, as the host has, and clears away the records of old conversations.
    /// A conversation that `is_resumed` may be given its notes again, but is still owed corrections.
    pub fn start_over(&mut self, is_resumed: bool) {
        (self.is_owed_the_brief, self.standing) = (true, None);
        self.given.retain(|_, _| is_resumed);
        self.given.values_mut().for_each(|given| given.sections.clear());
        let others = self.file.as_ref().and_then(|file| fs::read_dir(file.parent()?).ok());
        for entry in others.into_iter().flatten().flatten() {
            if entry
                .metadata()
                .and_then(|file| file.modified())
                .is_ok_and(|time| time.elapsed().is_ok_and(|age| age > KEPT_FOR))
            {
                let _ = fs::remove_file(entry.path());
            }
        }
    }

    pub fn note_given(
        &mut self,
        view: &View,
        record: &Record,
        sections: Range<i64>,
    ) -> Attempt<()> {
        let content = content_hashes(view, record)?;
        let earlier = self.given.remove(&record.note.id).filter(|given| given.content == content);
        let sections =
            earlier.into_iter().flat_map(|given| given.sections).chain(sections).collect();
        self.given.insert(
            record.note.id.clone(),
            Given {
                revision: record.note.revision.clone(),
                content,
                sections,
                prompt: self.prompts,
            },
        );
        Ok(())
    }

    /// Records which preferences and pins there are, and returns those that are new since last time.
    pub fn note_standing<'a>(&mut self, ids: &'a [String]) -> Vec<&'a String> {
        let hash = |id: &String| rustc_hash::FxBuildHasher.hash_one(id);
        let known = self.standing.replace(ids.iter().map(hash).collect());
        known
            .map(|known| ids.iter().filter(|id| !known.contains(&hash(id))).collect())
            .unwrap_or_default()
    }
}

pub fn content_hashes(view: &View, record: &Record) -> Attempt<Vec<u64>> {
    let sections = view.snapshot.sections(record, 0, usize::MAX)?;
    Ok([&record.note.title]
        .into_iter()
        .chain(&sections)
        .map(|text| rustc_hash::FxBuildHasher.hash_one(text))
        .collect())
}
