//! Which model is in use, and how far the vault has been embedded with it.

use std::{path::Path, time::Duration};

use serde::Serialize;

use super::{Asker, VectorStore, cache::Cache, everything};
use crate::{
    base::{
        error::Result,
        secrets,
        text::{counted, is_chinese},
    },
    domain::{
        note::{Problem, Status},
        scope::Reach,
    },
    semantic::encoder::{self, Installed},
    storage::{
        index::Selection,
        store::{QueryResult, Store, View},
    },
};

/// How many of the newest notes are looked at to tell whether a vault mixes languages.
const SAMPLE: usize = 200;
/// How long `doctor` waits for the embeddings service.
const PROBE_TIMEOUT: Duration = Duration::from_secs(10);

/// The state of search by meaning.
#[derive(Clone, Debug, Default, Serialize, schemars::JsonSchema)]
#[non_exhaustive]
pub struct ModelStatus {
    /// Whether the local model is installed and opens.
    pub installed: bool,
    /// That model.
    pub model: Option<Installed>,
    /// The provider's model or address, if one takes its place.
    pub provider: Option<String>,
    /// Why the model cannot be used.
    pub error: Option<String>,
    /// How many sections of the caller's notes have vectors from the model in use.
    pub embedded: usize,
    /// How many have none yet, and are found only by their words.
    pub missing: usize,
    /// How many of those have a vector from an earlier model, which is no use to this one.
    pub stale: usize,
}

/// Describes the model in use, and counts the caller's sections with and without its vectors.
pub fn status(view: &View) -> QueryResult<ModelStatus> {
    let store = view.store;
    let installed = encoder::installed(&store.settings.state_dir);
    let provider = store
        .settings
        .providers
        .embeddings()
        .map(|endpoint| endpoint.model.unwrap_or(endpoint.url));
    let mut status = ModelStatus {
        error: installed.as_ref().err().map(ToString::to_string),
        installed: matches!(installed, Ok(Some(_))),
        model: installed.ok().flatten(),
        provider: provider.map(|name| secrets::redact(&name).into_owned()),
        ..ModelStatus::default()
    };
    let Ok(Some(vectors)) = VectorStore::open(store, Asker::Search) else { return Ok(status) };
    let selection =
        Selection { statuses: everything(view)?.statuses, ..view.selection(Reach::Widest)? };
    let sections = view.snapshot.contents(&selection)?;
    let all = sections.len();
    let lacking: Vec<i64> =
        vectors.without_vectors(sections, None).iter().map(|section| section.hash).collect();
    let mut is_stale = vec![false; lacking.len()];
    for cache in Cache::all(&store.vault) {
        cache.read(&lacking, None, |position, _| is_stale[position] = true);
    }
    status.embedded = all - lacking.len();
    status.missing = lacking.len();
    status.stale = is_stale.iter().filter(|is_stale| **is_stale).count();
    Ok(status)
}

/// Reports a damaged model and stale vectors, for `doctor`.
pub fn problems(view: &View) -> QueryResult<Vec<Problem>> {
    let mut problems = Vec::new();
    if let Err(damage) = verify_if_installed(&view.store.settings.state_dir) {
        problems.push(Problem::from(&damage));
    }
    let stale = status(view)?.stale;
    if stale > 0 {
        let sections = counted(stale, "section");
        let message = format!("the vectors of {sections} are stale, as the model has changed");
        problems.push(Problem::warning(message, "run `mam rebuild-index`"));
    }
    Ok(problems)
}

/// Tries the embeddings service with one word, if one is set, and reports a failure for `doctor`.
pub fn provider_problem(store: &Store) -> Option<Problem> {
    let provider = VectorStore::remote_embedder(store, Asker::Search, PROBE_TIMEOUT)?;
    let error = provider.embed(&["test"]).err()?;
    let fix = error.hint().unwrap_or("check `embedding_url`, its model and its key");
    Some(Problem::error(format!("search goes by keywords only: {error}"), fix))
}

fn verify_if_installed(state_dir: &Path) -> Result<()> {
    if encoder::installed(state_dir)?.is_some() {
        encoder::verify(state_dir)?;
    }
    Ok(())
}

/// Recommends the default model in place of the earlier one, and for a vault in which words alone cannot find every note.
pub fn advice(store: &Store) -> Result<Option<String>> {
    let installed = encoder::installed(&store.settings.state_dir).ok().flatten();
    if installed.is_some_and(|model| model.name == encoder::EARLIER_NAME) {
        return Ok(Some(format!(
            "{} is a smaller model, and better at telling which note a prompt needs; `mam model \
             install` ({} MB to download) puts it in place of yours",
            encoder::NAME,
            encoder::DOWNLOAD_MEGABYTES
        )));
    }
    if !matches!(VectorStore::open(store, Asker::Search), Ok(None)) {
        return Ok(None);
    }
    let (chinese, all) = store.read(|view| {
        let active = Selection { statuses: vec![Status::Active], ..view.selection(Reach::Widest)? };
        let notes = view.snapshot.newest(&active, SAMPLE)?;
        let mut chinese = 0;
        for record in &notes {
            chinese += usize::from(is_chinese(&view.snapshot.section(record.key)?.1));
        }
        Ok((chinese, notes.len()))
    })?;
    let fewer = chinese.min(all - chinese);
    // One note in twenty in the other language makes a vault mixed.
    if fewer == 0 || fewer * 20 < all {
        return Ok(None);
    }
    Ok(Some(format!(
        "the vault mixes languages, and words alone rarely find a note in the other one; `mam \
             model install` ({} MB to download) does",
        encoder::DOWNLOAD_MEGABYTES
    )))
}
