//! Measures recall on a labelled set, through the real vault, index, ranking and hook.

mod injection;
mod metrics;
mod replay;
mod set;
mod tasks;

use std::{collections::BTreeMap, fs, path::Path};

use serde::Serialize;

use self::{
    injection::Given,
    set::{LabelledNote, Question, Set},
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
    memory::{Memory, Mode, Search, Turn},
};

/// How many results of each query are judged.
const DEPTH: usize = 10;

pub struct Trial {
    /// The user's own, for their model and their providers.
    pub settings: Settings,
    pub mode: Option<Mode>,
    pub has_cues: bool,
    /// How many of the worst to report.
    pub misses: usize,
}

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

#[derive(Serialize)]
pub struct Miss {
    pub id: String,
    pub query: String,
    pub relevant: Vec<String>,
    /// The place of the first relevant note, if it is among the first ten.
    pub rank: Option<usize>,
    pub top: Vec<String>,
}

/// Runs the set in `folder`. `progress` is told how many queries are done, and how many there are.
pub fn run(folder: &Path, trial: &Trial, progress: &dyn Fn(usize, usize)) -> Result<Report> {
    let set = Set::read(folder)?;
    let mut groups: BTreeMap<&str, Vec<&Question>> = BTreeMap::new();
    set.questions
        .iter()
        .for_each(|question| groups.entry(&question.group).or_default().push(question));
    let (mut prompts, mut degraded, mut mode) = (Vec::new(), Vec::new(), Mode::Keyword);
    let unanswerable = set.questions.iter().filter(|question| question.relevant.is_empty()).count();
    let mut answers: Vec<(&Question, Vec<String>, Scores)> = Vec::new();
    for (group, questions) in groups {
        let notes: Vec<&LabelledNote> =
            set.notes.iter().filter(|note| note.group == group).collect();
        let scratch = scratch_folder()?;
        let memory = build_vault(scratch.path(), &notes, trial)?;
        if memory.model_status()?.embedded > 0 {
            mode = trial.mode.unwrap_or(Mode::Hybrid);
        }
        for question in questions {
            let reply = (unanswerable > 0)
                .then(|| memory.answer(&Turn::prompt(&question.text)))
                .transpose()?;
            prompts
                .push((question, given(reply.as_ref().map_or("", |reply| &reply.context), &notes)));
            progress(prompts.len(), set.questions.len());
            if question.relevant.is_empty() {
                continue;
            }
            let mut found = Vec::new();
            if !question.text.trim().is_empty() {
                let results = memory.search(&Search {
                    limit: Some(DEPTH),
                    mode: trial.mode,
                    ..Search::new(&question.text)
                })?;
                let label = |id: &str| {
                    Some(notes.get(id.rsplit('-').next()?.parse::<usize>().ok()?)?.id.clone())
                };
                found.extend(results.results.iter().filter_map(|hit| label(&hit.note.id)));
                degraded = if degraded.is_empty() { results.degraded } else { degraded };
            }
            let scores = Scores::of(&found, &question.relevant);
            answers.push((question, found, scores));
        }
    }

    let mut categories: BTreeMap<String, Vec<&Scores>> = BTreeMap::new();
    for (question, _, scores) in
        answers.iter().filter(|(question, ..)| !question.category.is_empty())
    {
        categories.entry(question.category.clone()).or_default().push(scores);
    }
    let categories =
        categories.into_iter().map(|(name, scores)| (name, Scores::mean(scores))).collect();
    let overall = Scores::mean(answers.iter().map(|(.., scores)| scores).collect());
    answers.retain(|(.., scores)| scores.recall_at_5 < 100.0);
    answers.sort_by(|a, b| a.2.ndcg_at_10.total_cmp(&b.2.ndcg_at_10));
    let miss = |(question, found, _): (&Question, Vec<String>, Scores)| Miss {
        id: question.id.clone(),
        query: question.text.clone(),
        relevant: question.relevant.clone(),
        rank: found
            .iter()
            .position(|id| question.relevant.contains(id))
            .map(|position| position + 1),
        top: found.into_iter().take(3).collect(),
    };
    let misses = answers.into_iter().take(trial.misses).map(miss).collect();
    Ok(Report {
        notes: set.notes.len(),
        unanswerable,
        mode,
        degraded,
        injection: (unanswerable > 0).then(|| Injection::of(&prompts)),
        overall,
        categories,
        misses,
    })
}

fn scratch_folder() -> Result<tempfile::TempDir> {
    let folder = tempfile::Builder::new().prefix("mam-eval-").tempdir();
    folder.or_cannot("write in", &std::env::temp_dir())
}

/// The notes that the text of a hook names, as an agent would read it.
fn given(text: &str, notes: &[&LabelledNote]) -> Given {
    let named_before = |mark: &str| -> Vec<String> {
        let number = |(at, _)| text.get(usize::checked_sub(at, 8)?..at)?.parse::<usize>().ok();
        text.match_indices(mark)
            .filter_map(number)
            .filter_map(|number| Some(notes.get(number)?.id.clone()))
            .collect()
    };
    let in_full = named_before("]\n");
    Given { named: [in_full.clone(), named_before("`):")].concat(), in_full }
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
            ("cues", list_value(&note.cues).filter(|_| trial.has_cues)),
        ];
        let path = directory.join(format!("1900-01-01-{number:08}.md"));
        fs::write(&path, compose(&keys, &note.text)).or_cannot("write", &path)?;
    }
    let memory = Memory::new(settings, Caller::default(), Clock::System);
    memory.rebuild_index()?;
    Ok(memory)
}
