//! Measures recall on a labelled set, through the real vault, index, ranking and hook.

mod injection;
mod metrics;
mod replay;
mod set;
mod tasks;

use std::{collections::BTreeMap, fs, path::Path};

use serde::Serialize;
use serde_json::{Value, json};

use self::{
    injection::GivenNotes,
    set::{LabelledNote, LabelledQuery, LabelledSet},
};
pub use self::{
    injection::Injection,
    metrics::Scores,
    replay::{Delivery, Method, RulesReport, replay},
    tasks::rule_folders,
};
use crate::{
    base::{
        clock::Clock,
        error::{IoContext, Result},
    },
    config::settings::Settings,
    domain::{
        note::{Folder, compose, default_title, list_value, text_value},
        scope::Caller,
    },
    memory::{Memory, Mode, Search},
};

/// How many results of each query are judged.
const DEPTH: usize = 10;

/// How a set is to be run.
pub struct Trial {
    /// The user's own, for their model and their providers.
    pub settings: Settings,
    pub mode: Option<Mode>,
    pub has_cues: bool,
    /// How many of the worst to report.
    pub misses: usize,
}

/// The result of running a set.
#[derive(Serialize)]
pub struct Report {
    pub mode: Mode,
    pub notes: usize,
    /// The queries with no relevant note, which no ranking metric covers.
    pub unanswerable: usize,
    #[serde(flatten)]
    pub overall: Scores,
    pub categories: BTreeMap<String, Scores>,
    /// The queries that went worst, worst first.
    pub misses: Vec<Miss>,
    /// `None` if no query is one that should be given nothing.
    pub injection: Option<Injection>,
    pub degraded: Vec<String>,
}

/// A query whose relevant notes were not all near the top.
#[derive(Serialize)]
pub struct Miss {
    pub id: String,
    pub query: String,
    pub relevant: Vec<String>,
    /// The place of the first relevant note, if it is among the first ten.
    pub rank: Option<usize>,
    pub top: Vec<String>,
}

/// What the search found for one query that has a relevant note.
struct ScoredQuery<'a> {
    query: &'a LabelledQuery,
    /// The labels of the results, best first.
    found: Vec<String>,
    scores: Scores,
}

/// Runs the set in `folder`. `progress` is told how many queries are done, and how many there
/// are.
pub fn run(folder: &Path, trial: &Trial, progress: &dyn Fn(usize, usize)) -> Result<Report> {
    let set = LabelledSet::read(folder)?;
    let unanswerable = set.queries.iter().filter(|query| query.relevant.is_empty()).count();
    // The hook is judged only by a set that can also catch it giving a note for nothing.
    let judges_hook = unanswerable > 0;
    let mut mode = Mode::Keyword;
    let mut degraded = Vec::new();
    let mut prompts = Vec::new();
    let mut scored = Vec::new();
    for (notes, queries) in set.groups() {
        let scratch = scratch_folder()?;
        let memory = build_vault(scratch.path(), &notes, trial)?;
        if memory.model_status()?.embedded > 0 {
            mode = trial.mode.unwrap_or(Mode::Hybrid);
        }
        for query in queries {
            let hook_text =
                if judges_hook { memory.context_for_prompt(&query.text)? } else { String::new() };
            prompts.push((query, given_notes(&hook_text, &notes)));
            progress(prompts.len(), set.queries.len());
            if query.relevant.is_empty() {
                continue;
            }
            let mut found = Vec::new();
            if !query.text.trim().is_empty() {
                let search =
                    Search { limit: Some(DEPTH), mode: trial.mode, ..Search::new(&query.text) };
                let results = memory.search(&search)?;
                found.extend(
                    results.results.iter().filter_map(|hit| label_of(&hit.note.id, &notes)),
                );
                if degraded.is_empty() {
                    degraded = results.degraded;
                }
            }
            let scores = Scores::of(&found, &query.relevant);
            scored.push(ScoredQuery { query, found, scores });
        }
    }
    Ok(Report {
        notes: set.notes.len(),
        unanswerable,
        mode,
        degraded,
        injection: if judges_hook { Some(Injection::of(&prompts)) } else { None },
        overall: Scores::mean(scored.iter().map(|one| &one.scores).collect()),
        categories: means_by_category(&scored),
        misses: worst_misses(scored, trial.misses),
    })
}

/// Returns a JSON object for each query of the set in `folder`, with the notes that the relevance
/// gate judged for it and what it measured.
pub fn gate_features(folder: &Path, trial: &Trial) -> Result<Vec<Value>> {
    let set = LabelledSet::read(folder)?;
    let mut prompts = Vec::new();
    for (notes, queries) in set.groups() {
        let scratch = scratch_folder()?;
        let memory = build_vault(scratch.path(), &notes, trial)?;
        for query in queries {
            let mut judged = Vec::new();
            for (id, features) in memory.gate_features(&query.text)? {
                judged.push(json!({ "id": label_of(&id, &notes), "features": features }));
            }
            let LabelledQuery { id, group, category, relevant, .. } = query;
            prompts.push(json!({
                "id": id, "group": group, "category": category, "relevant": relevant, "notes": judged,
            }));
        }
    }
    Ok(prompts)
}

/// Averages the scores of each category. A query with no category is in none.
fn means_by_category(scored: &[ScoredQuery]) -> BTreeMap<String, Scores> {
    let mut categories: BTreeMap<String, Vec<&Scores>> = BTreeMap::new();
    for ScoredQuery { query, scores, .. } in scored {
        if !query.category.is_empty() {
            categories.entry(query.category.clone()).or_default().push(scores);
        }
    }
    categories.into_iter().map(|(name, scores)| (name, Scores::mean(scores))).collect()
}

/// Picks the `count` worst of the queries that lack a relevant note in their first five
/// results.
fn worst_misses(mut scored: Vec<ScoredQuery>, count: usize) -> Vec<Miss> {
    scored.retain(|one| one.scores.recall_at_5 < 100.0);
    scored.sort_by(|a, b| a.scores.ndcg_at_10.total_cmp(&b.scores.ndcg_at_10));
    let mut misses = Vec::new();
    for ScoredQuery { query, found, .. } in scored.into_iter().take(count) {
        let first_relevant = found.iter().position(|id| query.relevant.contains(id));
        misses.push(Miss {
            id: query.id.clone(),
            query: query.text.clone(),
            relevant: query.relevant.clone(),
            rank: first_relevant.map(|position| position + 1),
            top: found.into_iter().take(3).collect(),
        });
    }
    misses
}

/// Finds the label of the note whose id, or whose id's ending, is the number that `build_vault`
/// gave it.
fn label_of(id: &str, notes: &[&LabelledNote]) -> Option<String> {
    let number: usize = id.rsplit('-').next()?.parse().ok()?;
    Some(notes.get(number)?.id.clone())
}

/// Makes a folder that is deleted when it is dropped.
fn scratch_folder() -> Result<tempfile::TempDir> {
    let folder = tempfile::Builder::new().prefix("mam-eval-").tempdir();
    folder.or_cannot("write in", &std::env::temp_dir())
}

/// Finds the notes that a hook's text names. The 8 digits of an id end a heading if the note is
/// given in full, and a `mam show` command if it is only pointed to.
fn given_notes(text: &str, notes: &[&LabelledNote]) -> GivenNotes {
    let named_before = |mark: &str| -> Vec<String> {
        let number = |(at, _)| text.get(usize::checked_sub(at, 8)?..at)?.parse::<usize>().ok();
        text.match_indices(mark)
            .filter_map(number)
            .filter_map(|number| Some(notes.get(number)?.id.clone()))
            .collect()
    };
    let in_full = named_before("]\n");
    GivenNotes { named: [in_full.clone(), named_before("`):")].concat(), in_full }
}

/// Writes the notes as `mam` would. Their labels stay out of the files, where they could be
/// matched.
fn build_vault(folder: &Path, notes: &[&LabelledNote], trial: &Trial) -> Result<Memory> {
    let mut settings = Settings::new(folder.join("vault"), folder.join("state"));
    if trial.mode != Some(Mode::Keyword) {
        settings.model_home = Some(trial.settings.state_dir.clone());
        settings.providers = trial.settings.providers.clone();
    }
    let directory = settings.vault.join(Folder::Learnings.name());
    fs::create_dir_all(&directory).or_cannot("create", &directory)?;
    for (number, note) in notes.iter().enumerate() {
        let keys = [
            ("id", text_value(format!("eval-{number:08}"))),
            (
                "title",
                note.title
                    .as_ref()
                    .and_then(text_value)
                    .or_else(|| text_value(default_title(&note.text))),
            ),
            ("updated", text_value(note.date.as_deref().unwrap_or("1900-01-01"))),
            ("source_session", note.date.as_ref().and_then(text_value)),
            ("tags", list_value(&note.tags)),
            ("aliases", list_value(&note.aliases)),
            ("cues", if trial.has_cues { list_value(&note.cues) } else { None }),
        ];
        let path = directory.join(format!("1900-01-01-{number:08}.md"));
        fs::write(&path, compose(&keys, &note.text)).or_cannot("write", &path)?;
    }
    let memory = Memory::new(settings, Caller::default(), Clock::System);
    memory.rebuild_index()?;
    Ok(memory)
}
