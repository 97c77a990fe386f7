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
    embedder::{USUAL_COSINE, rescaled},
    fill::{Effort, catch_up, embed_files, erase_unused, everything},
    state::{advice, problems, provider_problem, status},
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
    /// Opens the store to search with: the provider's if it may be used, else the local model's.
    pub fn open(store: &Store, asker: Asker) -> Result<Option<Self>> {
        let embedder = match Self::remote_embedder(store, asker, Duration::MAX) {
            Some(remote) => Some(remote),
            None => Embedder::local(&store.settings)?,
        };
        Ok(embedder.map(|embedder| Self::new(store, embedder)))
    }

    /// Opens every store that must be kept up to date. Beside a provider that hooks may not call,
    /// the local model is in use too.
    fn all_in_use(store: &Store, timeout: Duration) -> Result<Vec<Self>> {
        let asker = if store.is_in_hook() { Asker::Hook } else { Asker::Search };
        let remote = Self::remote_embedder(store, asker, timeout);
        let mut embedders = Vec::new();
        if remote.is_none() || !store.settings.providers.providers_in_hooks {
            embedders.extend(Embedder::local(&store.settings)?);
        }
        embedders.extend(remote);
        Ok(embedders.into_iter().map(|embedder| Self::new(store, embedder)).collect())
    }

    /// Returns the provider, if one is set and `asker` may call it.
    fn remote_embedder(store: &Store, asker: Asker, timeout: Duration) -> Option<Embedder> {
        Embedder::remote(&store.settings, asker.provider_timeout(store)?.min(timeout))
    }

    fn new(store: &Store, embedder: Embedder) -> Self {
        Self { cache: Cache::new(&store.vault, &embedder.id()), embedder: Arc::new(embedder) }
    }

    /// Whether the vectors come from the local model, and not from a provider.
    pub fn is_local(&self) -> bool {
        matches!(*self.embedder, Embedder::Local(_))
    }

    /// Embeds a bounded part of `query`. A hook does not wait for a slow disk or network.
    pub fn probe(&self, store: &Store, query: &str) -> Result<QueryVectors> {
        let embedder = Arc::clone(&self.embedder);
        let texts = passages::of_query(query);
        let embed = move || {
            embedder.embed(&texts.iter().map(String::as_str).collect::<Vec<_>>()).map(QueryVectors)
        };
        if !store.is_in_hook() {
            return embed();
        }
        let (sender, receiver) = mpsc::channel();
        let _ = thread::Builder::new().spawn(move || sender.send(embed()).is_ok());
        receiver.recv_timeout(time_left(store)).unwrap_or_else(|_| {
            Err(Error::new(ErrorKind::Busy, "the prompt could not be embedded in time"))
        })
    }

    /// Returns the cosine of each section's nearest passage, or `None` where it has no vectors.
    pub fn cosines(&self, query: &QueryVectors, sections: &[Content]) -> Vec<Option<f64>> {
        let mut cosines = vec![None; sections.len()];
        self.visit_vectors(sections, query.dimensions(), |position, stored| {
            let all = query.0.iter().flat_map(|vector| vector.cosines(stored));
            let best = all.map(f64::from).reduce(f64::max);
            cosines[position] = best.map(|cosine| self.embedder.on_common_scale(cosine));
        });
        cosines
    }

    /// Opens the local model's store, if there is a model that opens.
    pub fn local(store: &Store) -> Option<Self> {
        Some(Self::new(store, Embedder::local(&store.settings).ok()??))
    }

    /// Returns the vector of each section that is one passage, and so says one thing.
    pub fn of_short_sections(&self, sections: &[Content]) -> Vec<Option<Vector>> {
        let mut vectors = vec![None; sections.len()];
        let Embedder::Local(encoder) = &*self.embedder else { return vectors };
        self.visit_vectors(sections, Some(encoder.dimensions()), |position, stored| {
            let vector = Vector(stored.to_vec());
            if vector.dimensions() == encoder.dimensions() {
                vectors[position] = Some(vector);
            }
        });
        vectors
    }

    /// Returns the cosine of two of its vectors, on the common scale.
    pub fn likeness(&self, one: &Vector, other: &Vector) -> f64 {
        self.embedder.on_common_scale(one.cosines(&other.0).next().map_or(0.0, f64::from))
    }

    /// Calls `visit` with the position and the stored vectors of each section that has some.
    fn visit_vectors(
        &self,
        sections: &[Content],
        dimensions: Option<usize>,
        mut visit: impl FnMut(usize, &[u8]),
    ) {
        // The cache is read quickest in the order of its hashes.
        let mut order: Vec<usize> = (0..sections.len()).collect();
        order.sort_unstable_by_key(|position| sections[*position].hash);
        let hashes: Vec<i64> = order.iter().map(|position| sections[*position].hash).collect();
        self.cache.read(&hashes, dimensions, |at, stored| visit(order[at], stored));
    }

    /// Returns the sections that have no vectors, or none of these `dimensions`.
    fn without_vectors(&self, sections: Vec<Content>, dimensions: Option<usize>) -> Vec<Content> {
        let mut has_vectors = vec![false; sections.len()];
        self.visit_vectors(&sections, dimensions, |position, _| has_vectors[position] = true);
        let mut lacking = Vec::new();
        for (section, has_vectors) in sections.into_iter().zip(has_vectors) {
            if !has_vectors {
                lacking.push(section);
            }
        }
        lacking
    }
}

impl QueryVectors {
    /// Returns how many numbers each vector has.
    pub fn dimensions(&self) -> Option<usize> {
        self.0.first().map(Vector::dimensions)
    }
}

impl Asker {
    /// Returns how long to wait for a provider, or `None` if none may be called.
    pub fn provider_timeout(self, store: &Store) -> Option<Duration> {
        if self == Self::Hook && !store.settings.providers.providers_in_hooks {
            return None;
        }
        Some(time_left(store))
    }
}

/// Returns the time until a hook's deadline. Outside a hook there is no limit.
fn time_left(store: &Store) -> Duration {
    store
        .deadline
        .map_or(Duration::MAX, |deadline| deadline.saturating_duration_since(Instant::now()))
}
