//! Makes the vectors that are missing, newest notes first, and erases those that no note needs.

use std::{
    path::Path,
    time::{Duration, Instant},
};

use rustc_hash::FxHashSet;

use super::{
    Vector, VectorStore,
    cache::{Cache, SectionVectors},
    passages,
};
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

/// How many passages are embedded at once.
const BATCH: usize = 64;
/// The same for the local model under a deadline, which is checked only between batches.
const SMALL_BATCH: usize = 4;
/// How many sections' text is taken from the index at once.
const MOST_LOADED: usize = 20_000;
/// How long a write spends on the vectors of its notes.
const AFTER_A_WRITE: Duration = Duration::from_millis(500);

/// How long to go on embedding.
#[derive(Clone, Copy)]
pub enum Effort {
    Within(Duration),
    UntilDone,
}

/// A section that is to be embedded.
struct SectionText {
    hash: i64,
    /// The note's title, cues and the like, one on each line. Only its first section has them.
    labels: String,
    text: String,
}

/// A section cut into the texts that get a vector each.
struct SectionPassages<'a> {
    hash: i64,
    passages: Vec<&'a str>,
    labels: Option<String>,
}

impl SectionPassages<'_> {
    /// Returns the passages, and then the labels.
    fn texts(&self) -> impl Iterator<Item = &str> {
        self.passages.iter().copied().chain(self.labels.as_deref())
    }
}

/// Selects every note that a search is likely to ask for, in any scope.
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
    for vectors in VectorStore::all_in_use(store, Duration::MAX)? {
        vectors.fill(store, &select, None, effort)?;
    }
    Ok(())
}

/// Embeds notes that were just written. If that fails, the next search tries again and says why.
pub fn embed_files<'a>(store: &Store, files: impl Iterator<Item = (&'a str, &'a Path)> + Clone) {
    let deadline = Instant::now() + AFTER_A_WRITE;
    for vectors in VectorStore::all_in_use(store, 3 * AFTER_A_WRITE).unwrap_or_default() {
        let mut sections = Vec::new();
        for (path, file) in files.clone().take(BATCH) {
            sections.extend(vectors.new_sections_of_file(path, file));
        }
        let _ = vectors.embed(&sections, None, Some(deadline), |_| {});
    }
}

/// Erases the vectors of text that is gone, and all those of models that are no longer used.
pub fn erase_unused(store: &Store) -> Result<()> {
    let caches = Cache::all(&store.vault);
    if caches.is_empty() {
        return Ok(());
    }
    let in_use = VectorStore::all_in_use(store, Duration::MAX).unwrap_or_default();
    let sections = store.read(|view| {
        Ok(view.snapshot.contents(&Selection { statuses: Vec::new(), ..everything(view)? })?)
    })?;
    let hashes: FxHashSet<i64> = sections.iter().map(|section| section.hash).collect();
    for cache in caches {
        let is_in_use = in_use.iter().any(|vectors| vectors.cache.path == cache.path);
        if !is_in_use || !cache.keep_only(&hashes) {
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
        let most = if deadline.is_some() { MOST_LOADED / 10 } else { MOST_LOADED };
        let mut done = 0;
        loop {
            let (sections, lacking) =
                store.read(|view| self.load_lacking(view, &select(view)?, dimensions, most))?;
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

    /// Loads the newest `most` sections that lack vectors, and says how many lack them in all.
    fn load_lacking(
        &self,
        view: &View,
        selection: &Selection,
        dimensions: Option<usize>,
        most: usize,
    ) -> QueryResult<(Vec<SectionText>, usize)> {
        let mut lacking = self.without_vectors(view.snapshot.contents(selection)?, dimensions);
        lacking.sort_by_key(|section| std::cmp::Reverse(section.updated));
        let mut seen = FxHashSet::default();
        lacking.retain(|section| seen.insert(section.hash));
        let mut sections = Vec::new();
        for content in lacking.iter().take(most) {
            let (labels, text) = view.snapshot.section(content.section)?;
            sections.push(SectionText { hash: content.hash, labels, text });
        }
        Ok((sections, lacking.len()))
    }

    /// Returns the sections of a note's file that have no vectors. An unreadable file has none.
    fn new_sections_of_file(&self, path: &str, file: &Path) -> Vec<SectionText> {
        let Ok(bytes) = read_file(file) else { return Vec::new() };
        let Ok(parsed) = note::parse(&NotePath::new(path), &bytes, Moment::default()) else {
            return Vec::new();
        };
        let note_labels = parsed.labels.join("\n");
        let hashes = section_hashes(&note_labels, &parsed.sections);
        let mut has_vectors = vec![false; hashes.len()];
        self.cache.read(&hashes, None, |position, _| has_vectors[position] = true);
        let mut sections = Vec::new();
        for (position, (hash, text)) in hashes.into_iter().zip(parsed.sections).enumerate() {
            if !has_vectors[position] {
                let labels = if position == 0 { note_labels.clone() } else { String::new() };
                sections.push(SectionText { hash, labels, text });
            }
        }
        sections
    }

    /// Embeds and saves sections, a batch at a time, until they are done or the deadline has come.
    /// `progress` hears how many sections each batch had.
    fn embed(
        &self,
        mut sections: &[SectionText],
        mut dimensions: Option<usize>,
        deadline: Option<Instant>,
        mut progress: impl FnMut(usize),
    ) -> Result<()> {
        let size = if self.is_local() && deadline.is_some() { SMALL_BATCH } else { BATCH };
        while !sections.is_empty() && deadline.is_none_or(|deadline| Instant::now() < deadline) {
            let batch = first_batch(sections, size);
            sections = &sections[batch.len()..];
            let texts: Vec<&str> = batch.iter().flat_map(SectionPassages::texts).collect();
            let vectors = self.embedder.embed(&texts)?;
            dimensions = dimensions.or(vectors.first().map(Vector::dimensions));
            if let Some(expected) = dimensions {
                require_dimensions(&vectors, expected)?;
            }
            let is_saved = self.cache.add(rows_for(&batch, vectors, dimensions.unwrap_or(0)));
            if !is_saved && deadline.is_none() {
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

/// Cuts the first sections into passages, until there are `size` passages or more.
fn first_batch(sections: &[SectionText], size: usize) -> Vec<SectionPassages<'_>> {
    let mut batch = Vec::new();
    let mut count = 0;
    for section in sections {
        if count >= size {
            break;
        }
        let passages = passages::of_section(&section.text);
        count += passages.len().max(1);
        let labels = passages::of_labels(&section.labels);
        batch.push(SectionPassages { hash: section.hash, passages, labels });
    }
    batch
}

fn require_dimensions(vectors: &[Vector], expected: usize) -> Result<()> {
    for found in vectors.iter().map(Vector::dimensions) {
        if found != expected {
            let message =
                format!("the embedding provider sent {found} dimensions after {expected}");
            return Err(Error::new(ErrorKind::Io, message).with_hint("check `embedding_model`"));
        }
    }
    Ok(())
}

/// Hands each section of a batch its own `vectors`, which are in the order of the batch's texts.
fn rows_for(
    batch: &[SectionPassages],
    vectors: Vec<Vector>,
    dimensions: usize,
) -> Vec<SectionVectors> {
    let mut vectors = vectors.into_iter();
    let mut rows = Vec::new();
    for section in batch {
        let mut own: Vec<Vector> = vectors.by_ref().take(section.passages.len()).collect();
        if section.labels.is_some()
            && let Some(labels) = vectors.next()
        {
            blend_in_labels(&mut own, labels);
        }
        let bytes = own.into_iter().flat_map(|vector| vector.0).collect();
        rows.push(SectionVectors { hash: section.hash, dimensions, bytes });
    }
    rows
}

/// Adds a vector halfway between the labels and the first passage, since the title and the cues say
/// what a note's start is about. If there is only one passage, it takes that passage's place.
fn blend_in_labels(passages: &mut Vec<Vector>, labels: Vector) {
    let blended = match passages.first() {
        Some(first) => first.blend(&labels),
        None => labels,
    };
    if passages.len() == 1 {
        passages.clear();
    }
    passages.push(blended);
}
