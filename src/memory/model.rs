//! The model that finds notes by meaning, and the vectors that it gives them.

use super::Memory;
use crate::{
    base::error::Result,
    semantic::{
        encoder::{self, Origin, Progress},
        vectors::{self, Effort, ModelStatus},
    },
    services::write::Saved,
    storage::store::Event,
};

impl Memory {
    /// Where the model is downloaded from, unless a mirror is named.
    pub(crate) const MODEL_ENDPOINT: &'static str = encoder::DEFAULT_ENDPOINT;

    /// Says what the model is for, and how much it takes to download and to keep.
    pub(crate) fn model_offer() -> String {
        format!(
            "finds notes by meaning and across languages ({} MB to download, {} MB on disk)",
            encoder::DOWNLOAD_MEGABYTES,
            encoder::INSTALLED_MEGABYTES
        )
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

    /// Reports which model is in use, and how much of the vault has vectors from it.
    pub fn model_status(&self) -> Result<ModelStatus> {
        self.store.read(vectors::status)
    }

    /// Suggests what would make recall better, although nothing is wrong.
    pub fn advice(&self) -> Vec<String> {
        vectors::advice(&self.store).ok().flatten().into_iter().collect()
    }

    /// Gives a vector to every note that lacks one. A failure is only a notice, since notes are
    /// still found by their words.
    pub(super) fn embed_everything(&self) {
        let embedded = vectors::catch_up(&self.store, vectors::everything, Effort::UntilDone);
        if let Err(error) = embedded.and_then(|()| vectors::erase_unused(&self.store)) {
            self.store.notice(&format!("not every note has a vector: {}", error.with_remedy()));
        }
    }

    /// Gives vectors to notes that were just saved.
    pub(super) fn embed(&self, saved: &[Saved]) {
        vectors::embed_files(
            &self.store,
            saved.iter().map(|saved| (saved.path.as_str(), saved.file.as_path())),
        );
    }

    /// Gives a vector to a note that was just saved.
    pub(super) fn embed_one(&self, saved: &Saved) {
        self.embed(std::slice::from_ref(saved));
    }
}
