//! Which model is in use, and how far the vault has been embedded with it.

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
    let Ok(Some(space)) = VectorStore::open(store, Asker::Search) else { return Ok(status) };
    let selection =
        Selection { statuses: everything(view)?.statuses, ..view.selection(Reach::Widest)? };
    let sections = view.snapshot.contents(&selection)?;
    let all = sections.len();
    let lacking: Vec<i64> =
        space.lacking(sections, None).iter().map(|section| section.hash).collect();
    let mut is_stale = vec![false; lacking.len()];
    for cache in Cache::all(&store.vault) {
        cache.read(&lacking, None, |position, _| is_stale[position] = true);
    }
    (status.embedded, status.missing) = (all - lacking.len(), lacking.len());
    status.stale = is_stale.iter().filter(|is_stale| **is_stale).count();
    Ok(status)
}

pub fn problems(view: &View) -> QueryResult<Vec<Problem>> {
    let damage = encoder::installed(&view.store.settings.state_dir).and_then(|installed| {
        installed.map_or(Ok(()), |_| encoder::verify(&view.store.settings.state_dir))
    });
    let stale = Some(status(view)?.stale).filter(|stale| *stale > 0).map(|stale| {
        Problem::warning(
            format!(
                "the vectors of {} are stale, as the model has changed",
                counted(stale, "section")
            ),
            "run `mam rebuild-index`",
        )
    });
    Ok(damage.err().as_ref().map(Problem::from).into_iter().chain(stale).collect())
}

/// Recommends the model for a vault in which words alone cannot find every note.
pub fn advice(store: &Store) -> Result<Option<String>> {
    if !matches!(VectorStore::open(store, Asker::Search), Ok(None)) {
        return Ok(None);
    }
    let (chinese, all) = store.read(|view| {
        let active = Selection { statuses: vec![Status::Active], ..view.selection(Reach::Widest)? };
        let (notes, mut chinese) = (view.snapshot.newest(&active, SAMPLE)?, 0);
        for record in &notes {
            chinese += usize::from(is_chinese(&view.snapshot.section(record.key)?.1));
        }
        Ok((chinese, notes.len()))
    })?;
    let fewer = chinese.min(all - chinese);
    Ok((fewer > 0 && fewer * 20 >= all).then(|| {
        format!(
            "the vault mixes languages, and words alone rarely find a note in the other one; `mam \
             model install` ({} MB to download) does",
            encoder::DOWNLOAD_MEGABYTES
        )
    }))
}
