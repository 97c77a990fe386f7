//! Search by meaning: a vector for each passage of each note, kept apart from the index.
//!
//! Invariant: vectors only ever add to a search by words. A section without one is still found,
//! and nothing is embedded while the index or the vault is held.

mod background;
mod cache;
mod embedder;
mod fill;
mod passages;
mod state;
mod vector;

use std::{
    sync::{Arc, mpsc},
    thread,
    time::{Duration, Instant},
};

pub use self::state::ModelStatus;
pub(crate) use self::{
    background::Background,
    fill::{Effort, catch_up, embed_files, erase_unused, everything},
    state::{advice, problems, status},
};
use self::{cache::Cache, embedder::Embedder, vector::Vector};
use crate::{
    base::error::{Error, ErrorKind, Result},
    storage::{index::Content, store::Store},
};

/// Whether someone asked for notes, or a hook gives them unasked.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Asker {
    Search,
    Hook,
}

/// One model, and this vault's vectors from it.
pub(crate) struct VectorStore {
    embedder: Arc<Embedder>,
    cache: Cache,
}

/// The vectors of a query and of its clauses.
pub(crate) struct QueryVectors(Vec<Vector>);

impl VectorStore {
    /// The one to search with: the provider if it may be used, else the local model.
    pub fn open(store: &Store, asker: Asker) -> Result<Option<Self>> {
        let embedder = Self::remote(store, asker, Duration::MAX)
            .map_or_else(|| Embedder::local(&store.settings), |remote| Ok(Some(remote)))?;
        Ok(embedder.map(|embedder| Self::of(store, embedder)))
    }

    /// That one, and the local model too if it is what hooks use.
    fn all(store: &Store, timeout: Duration) -> Result<Vec<Self>> {
        let remote = Self::remote(
            store,
            if store.deadline.is_some() { Asker::Hook } else { Asker::Search },
            timeout,
        );
        let is_local_used = remote.is_none() || !store.settings.providers.providers_in_hooks;
        let local = is_local_used.then(|| Embedder::local(&store.settings)).transpose()?.flatten();
        Ok(local.into_iter().chain(remote).map(|embedder| Self::of(store, embedder)).collect())
    }

    fn remote(store: &Store, asker: Asker, timeout: Duration) -> Option<Embedder> {
        Embedder::remote(&store.settings, asker.provider_timeout(store)?.min(timeout))
    }

    fn of(store: &Store, embedder: Embedder) -> Self {
        Self { cache: Cache::new(&store.vault, &embedder.id()), embedder: Arc::new(embedder) }
    }

    pub fn is_local(&self) -> bool {
        matches!(*self.embedder, Embedder::Local(_))
    }

    /// Embeds a bounded part of `query`. A hook does not wait for a slow disk or network.
    pub fn probe(&self, store: &Store, query: &str) -> Result<QueryVectors> {
        let (embedder, texts) = (Arc::clone(&self.embedder), passages::of_query(query));
        let embed = move || {
            embedder.embed(&texts.iter().map(String::as_str).collect::<Vec<_>>()).map(QueryVectors)
        };
        if store.deadline.is_none() {
            return embed();
        }
        let (sender, receiver) = mpsc::channel();
        let _ = thread::Builder::new().spawn(move || sender.send(embed()).is_ok());
        receiver.recv_timeout(time_left(store)).unwrap_or_else(|_| {
            Err(Error::new(ErrorKind::Busy, "the prompt could not be embedded in time"))
        })
    }

    /// For each section that has vectors, the cosine of its nearest passage.
    pub fn cosines(&self, probe: &QueryVectors, sections: &[Content]) -> Vec<Option<f64>> {
        let mut cosines = vec![None; sections.len()];
        self.visit(sections, probe.dimensions(), |position, stored| {
            cosines[position] = probe
                .0
                .iter()
                .flat_map(|vector| vector.cosines(stored))
                .map(f64::from)
                .reduce(f64::max);
        });
        cosines
    }

    fn visit(
        &self,
        sections: &[Content],
        dimensions: Option<usize>,
        mut visit: impl FnMut(usize, &[u8]),
    ) {
        let mut order: Vec<usize> = (0..sections.len()).collect();
        order.sort_unstable_by_key(|position| sections[*position].hash);
        let hashes: Vec<i64> = order.iter().map(|position| sections[*position].hash).collect();
        self.cache.read(&hashes, dimensions, |at, stored| visit(order[at], stored));
    }

    /// The sections that have no vectors.
    fn lacking(&self, sections: Vec<Content>, dimensions: Option<usize>) -> Vec<Content> {
        let mut has_vectors = vec![false; sections.len()];
        self.visit(&sections, dimensions, |position, _| has_vectors[position] = true);
        sections
            .into_iter()
            .zip(has_vectors)
            .filter(|(_, has_vectors)| !has_vectors)
            .map(|(section, _)| section)
            .collect()
    }
}

impl QueryVectors {
    pub fn dimensions(&self) -> Option<usize> {
        self.0.first().map(Vector::dimensions)
    }
}

impl Asker {
    /// How long to wait for a provider; `None` if none may be called.
    pub fn provider_timeout(self, store: &Store) -> Option<Duration> {
        (self == Self::Search || store.settings.providers.providers_in_hooks)
            .then_some(time_left(store))
    }
}

fn time_left(store: &Store) -> Duration {
    store
        .deadline
        .map_or(Duration::MAX, |deadline| deadline.saturating_duration_since(Instant::now()))
}
