//! Measures recall on a labelled set, through the real vault, index and ranking.

mod metrics;
mod set;

use std::{collections::BTreeMap, fs, path::Path};

use serde::Serialize;

pub use self::metrics::Scores;
use self::set::{LabelledNote, Question, Set};
use crate::{
    Caller, Clock, Memory, Result, Search, Settings,
    error::IoContext,
    note::{Folder, compose, default_title, list_value, text_value},
};

/// How many results of each query are judged.
const DEPTH: usize = 10;

#[derive(Serialize)]
pub struct Report {
    pub notes: usize,
    /// The queries with no relevant note, which no ranking metric covers.
    pub unanswerable: usize,
    #[serde(flatten)]
    pub overall: Scores,
    pub categories: BTreeMap<String, Scores>,
    /// The queries that went worst, worst first.
    pub misses: Vec<Miss>,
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
pub fn run(folder: &Path, most_misses: usize, progress: &dyn Fn(usize, usize)) -> Result<Report> {
    let set = Set::read(folder)?;
    let (answerable, unanswerable): (Vec<&Question>, Vec<&Question>) =
        set.questions.iter().partition(|question| !question.relevant.is_empty());
    let mut groups: BTreeMap<&str, Vec<&Question>> = BTreeMap::new();
    answerable
        .iter()
        .for_each(|question| groups.entry(&question.group).or_default().push(question));

    let mut answers: Vec<(&Question, Vec<String>, Scores)> = Vec::new();
    for (group, questions) in groups {
        let notes: Vec<&LabelledNote> =
            set.notes.iter().filter(|note| note.group == group).collect();
        let scratch = tempfile::Builder::new()
            .prefix("mam-eval-")
            .tempdir()
            .or_cannot("write in", &std::env::temp_dir())?;
        let memory = build_vault(scratch.path(), &notes)?;
        for question in questions {
            let search = Search { limit: Some(DEPTH), ..Search::new(&question.text) };
            let hits = if question.text.trim().is_empty() {
                Vec::new()
            } else {
                memory.search(&search)?.results
            };
            let label = |id: &str| {
                Some(notes.get(id.rsplit('-').next()?.parse::<usize>().ok()?)?.id.clone())
            };
            let found: Vec<String> = hits.iter().filter_map(|hit| label(&hit.note.id)).collect();
            let scores = Scores::of(&found, &question.relevant);
            answers.push((question, found, scores));
            progress(answers.len(), answerable.len());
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
    let misses = answers.into_iter().take(most_misses).map(miss).collect();
    Ok(Report {
        notes: set.notes.len(),
        unanswerable: unanswerable.len(),
        overall,
        categories,
        misses,
    })
}

/// Writes the notes as `mam` would. Their labels stay out of the files, where they could be matched.
fn build_vault(folder: &Path, notes: &[&LabelledNote]) -> Result<Memory> {
    let settings = Settings::new(folder.join("vault"), folder.join("state"));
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
            ("cues", list_value(&note.cues)),
        ];
        let path = directory.join(format!("1900-01-01-{number:08}.md"));
        fs::write(&path, compose(&keys, &note.text)).or_cannot("write", &path)?;
    }
    Ok(Memory::new(settings, Caller::default(), Clock::System))
}
