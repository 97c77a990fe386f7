//! The model, and the reasons for what is recalled.

use super::Memory;
use crate::{
    base::error::Result,
    semantic::{
        encoder::{self, Origin, Progress},
        vectors::{self, Effort, ModelStatus},
    },
    services::{
        conversation::{self, Explanation, Preview, RecentConversation},
        recall::{self, Activity},
        write::Saved,
    },
    storage::store::Event,
};

impl Memory {
    /// Why an agent here is, or is not, given a note: for `prompt`, or else at the start.
    pub fn why(&self, name: &str, prompt: Option<&str>) -> Result<Explanation> {
        conversation::why(&self.store, name, prompt)
    }

    /// Why an agent here that does `activity` is, or is not, given a note or stopped by it.
    pub fn why_at(&self, name: &str, activity: &Activity) -> Result<Explanation> {
        conversation::why_at(&self.store, name, activity)
    }

    /// The paths of the notes that `activity` brings, the most specific first.
    pub(crate) fn paths_brought_by(&self, activity: &Activity) -> Result<Vec<String>> {
        let action = activity.action(&self.store);
        let matched =
            self.store.read(|view| recall::matched_notes(view, &action, recall::memories))?;
        Ok(matched.into_iter().map(|note| note.path).collect())
    }

    /// What hooks would give a new conversation here, at its start and for `prompt`.
    pub fn preview(&self, prompt: &str) -> Result<Preview> {
        conversation::preview(&self.store, prompt)
    }

    /// What hooks gave the latest conversations here, newest first.
    pub fn recent_conversations(&self) -> Result<Vec<RecentConversation>> {
        conversation::recent(&self.store)
    }

    /// Installs the model, and embeds the vault with it. From then on searches go by meaning too.
    pub fn install_model(&self, origin: &Origin) -> Result<ModelStatus> {
        encoder::install(&self.settings().state_dir, origin, &mut |progress| {
            if let Progress::Downloading { done, total } = progress {
                (self.store.observer)(Event::Downloading { done, total });
            }
        })?;
        self.embed_everything();
        self.model_status()
    }

    /// Deletes the model and this vault's vectors from it, and returns whether there was one.
    pub fn remove_model(&self) -> Result<bool> {
        let was_there = encoder::remove(&self.settings().state_dir)?;
        vectors::erase_unused(&self.store)?;
        Ok(was_there)
    }

    /// Which model is in use, and how much of the vault has vectors from it.
    pub fn model_status(&self) -> Result<ModelStatus> {
        self.store.read(vectors::status)
    }

    /// What would make recall better, although nothing is wrong.
    pub fn advice(&self) -> Vec<String> {
        vectors::advice(&self.store).ok().flatten().into_iter().collect()
    }

    /// Notes are found by their words whatever happens here, so a failure is only told.
    pub(super) fn embed_everything(&self) {
        let embedded = vectors::catch_up(&self.store, vectors::everything, Effort::UntilDone);
        if let Err(error) = embedded.and_then(|()| vectors::erase_unused(&self.store)) {
            self.store.notice(&format!("not every note has a vector: {}", error.with_remedy()));
        }
    }

    pub(super) fn embed(&self, saved: &[Saved]) {
        vectors::embed_files(
            &self.store,
            saved.iter().map(|saved| (saved.path.as_str(), saved.file.as_path())),
        );
    }

    pub(super) fn embed_one(&self, saved: &Saved) {
        self.embed(std::slice::from_ref(saved));
    }

    pub(crate) fn prepare_for_prompts(&self) {
        conversation::prepare(&self.store);
    }
}
