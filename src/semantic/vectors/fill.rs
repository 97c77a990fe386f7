//! Makes the vectors that are missing, newest notes first, and erases those that no note needs.

use std::{
    path::Path,
    time::{Duration, Instant},
};

use rustc_hash::FxHashSet;

use super::{Vector, VectorStore, cache::Cache, passages};
use crate::{
    base::{
        clock::Moment,
        error::{Error, ErrorKind, Result},
        fs::read_file,
    },
    domain::note::{self, NotePath, Status},
    storage::{
        index::{Selection, section_hashes},
        store::{Event, QueryResult, Store, View},
    },
};

/// How many passages are embedded between two looks at the clock, and when there is no hurry.
const BRISK_BATCH: usize = 4;
const BATCH: usize = 64;
/// How many sections' text is taken from the index at once.
const MOST_LOADED: usize = 20_000;
/// How long a write spends on the vectors of its notes.
const AFTER_A_WRITE: Duration = Duration::from_millis(500);

#[derive(Clone, Copy)]
pub enum Effort {
    Within(Duration),
    UntilDone,
}

struct Section {
    hash: i64,
    labels: String,
    text: String,
}

/// Every note that a search is likely to ask for, in any scope.
pub fn everything(view: &View) -> QueryResult<Selection> {
    Ok(Selection {
        audiences: view.snapshot.audiences(|_| true)?,
        statuses: vec![Status::Active, Status::Candidate, Status::Reference],
        ..Selection::default()
    })
}

/// Embeds the selected notes with every model in use.
pub fn catch_up(
    store: &Store,
    select: impl Fn(&View) -> QueryResult<Selection>,
    effort: Effort,
) -> Result<()> {
    VectorStore::all(store, Duration::MAX)?
        .iter()
        .try_for_each(|space| space.fill(store, &select, None, effort))
}

/// Embeds notes that were just written. If that fails, the next search tries again and says why.
pub fn embed_files<'a>(store: &Store, files: impl Iterator<Item = (&'a str, &'a Path)> + Clone) {
    let deadline = Instant::now() + AFTER_A_WRITE;
    for space in VectorStore::all(store, 3 * AFTER_A_WRITE).unwrap_or_default() {
        let read = |(path, file): (&str, &Path)| {
            note::parse(&NotePath::new(path), &read_file(file).ok()?, Moment::default()).ok()
        };
        let mut sections = Vec::new();
        for parsed in files.clone().take(BATCH).filter_map(read) {
            let mut labels = parsed.labels.join("\n");
            let hashes = section_hashes(&labels, &parsed.sections);
            let mut is_known = vec![false; hashes.len()];
            space.cache.read(&hashes, None, |position, _| is_known[position] = true);
            let all = hashes.into_iter().zip(parsed.sections).map(|(hash, text)| Section {
                hash,
                labels: std::mem::take(&mut labels),
                text,
            });
            sections.extend(
                all.zip(is_known).filter(|(_, is_known)| !is_known).map(|(section, _)| section),
            );
        }
        let _ = space.embed(&sections, None, Some(deadline), |_| {});
    }
}

/// Erases the vectors of text that is gone, and all those of models that are no longer used.
pub fn erase_unused(store: &Store) -> Result<()> {
    let caches = Cache::all(&store.vault);
    if caches.is_empty() {
        return Ok(());
    }
    let in_use = VectorStore::all(store, Duration::MAX).unwrap_or_default();
    let sections = store.read(|view| {
        Ok(view.snapshot.contents(&Selection { statuses: Vec::new(), ..everything(view)? })?)
    })?;
    let hashes: FxHashSet<i64> = sections.iter().map(|section| section.hash).collect();
    for cache in caches {
        if !in_use.iter().any(|space| space.cache.path == cache.path) || !cache.keep_only(&hashes) {
            cache.delete();
        }
    }
    Ok(())
}

impl VectorStore {
    /// Embeds the selected sections that have no vectors, or none of these `dimensions`.
    pub fn fill(
        &self,
        store: &Store,
        select: &impl Fn(&View) -> QueryResult<Selection>,
        dimensions: Option<usize>,
        effort: Effort,
    ) -> Result<()> {
        let deadline = match effort {
            Effort::Within(time) => Some(Instant::now() + time),
            Effort::UntilDone => None,
        };
        let mut done = 0;
        loop {
            let (sections, lacking) = store.read(|view| {
                let mut lacking = self.lacking(view.snapshot.contents(&select(view)?)?, dimensions);
                lacking.sort_by_key(|section| std::cmp::Reverse(section.updated));
                let mut seen = FxHashSet::default();
                lacking.retain(|section| seen.insert(section.hash));
                let most = if deadline.is_some() { MOST_LOADED / 10 } else { MOST_LOADED };
                let loaded = lacking.iter().take(most).map(|content| {
                    let (labels, text) = view.snapshot.section(content.section)?;
                    Ok(Section { hash: content.hash, labels, text })
                });
                Ok((loaded.collect::<QueryResult<Vec<_>>>()?, lacking.len()))
            })?;
            let total = done + lacking;
            let progress = |count| {
                done += count;
                if deadline.is_none() {
                    (store.observer)(Event::Embedding { done, total });
                }
            };
            self.embed(&sections, dimensions, deadline, progress)?;
            if sections.len() == lacking || deadline.is_some() {
                return Ok(());
            }
        }
    }

    fn embed(
        &self,
        mut sections: &[Section],
        mut dimensions: Option<usize>,
        deadline: Option<Instant>,
        mut progress: impl FnMut(usize),
    ) -> Result<()> {
        let size = if self.is_local() && deadline.is_some() { BRISK_BATCH } else { BATCH };
        while !sections.is_empty() && deadline.is_none_or(|deadline| Instant::now() < deadline) {
            let mut batch = Vec::new();
            let mut count = 0;
            while let Some(section) = (count < size).then(|| sections.split_off_first()).flatten() {
                let (passages, labels) =
                    (passages::of_section(&section.text), passages::of_labels(&section.labels));
                count += passages.len().max(1);
                batch.push((section.hash, passages, labels));
            }
            let texts: Vec<&str> = batch
                .iter()
                .flat_map(|(_, passages, labels)| passages.iter().copied().chain(labels.as_deref()))
                .collect();
            let vectors = self.embedder.embed(&texts)?;
            dimensions = dimensions.or(vectors.first().map(Vector::dimensions));
            if let Some((odd, usual)) = vectors
                .iter()
                .map(Vector::dimensions)
                .find(|size| Some(*size) != dimensions)
                .zip(dimensions)
            {
                return Err(Error::new(
                    ErrorKind::Io,
                    format!("the embedding provider sent {odd} dimensions after {usual}"),
                )
                .with_hint("check `embedding_model`"));
            }
            let mut vectors = vectors.into_iter();
            let rows = batch.iter().map(|(hash, passages, labels)| {
                let passages = vectors.by_ref().take(passages.len()).collect();
                let labels = labels.as_ref().and_then(|_| vectors.next());
                (
                    *hash,
                    dimensions.unwrap_or(0),
                    with_labels(passages, labels).into_iter().flat_map(|vector| vector.0).collect(),
                )
            });
            if !self.cache.add(rows.collect()) && deadline.is_none() {
                return Err(Error::new(
                    ErrorKind::Io,
                    format!("cannot save vectors in {}", self.cache.path.display()),
                )
                .with_hint("check the disk's space and permissions, then run the command again"));
            }
            progress(batch.len());
        }
        Ok(())
    }
}

/// The title and cues say what a note's start is about, and count as much as it does.
fn with_labels(mut passages: Vec<Vector>, labels: Option<Vector>) -> Vec<Vector> {
    let Some(labels) = labels else { return passages };
    let blended = passages.first().map_or_else(|| labels.clone(), |first| first.blend(&labels));
    if passages.len() == 1 {
        passages.clear();
    }
    passages.push(blended);
    passages
}
