//! How often the prompt hook gives the right note, and how often it gives one for nothing.

use std::collections::BTreeMap;

use serde::Serialize;

use super::set::Question;

/// The labels of the notes that a hook's text gives in full, and of all that it names.
pub struct Given {
    pub in_full: Vec<String>,
    pub named: Vec<String>,
}

/// The rates are in percent.
#[derive(Serialize)]
pub struct Injection {
    /// The prompts that have a relevant note.
    pub with_relevant: usize,
    /// Those that get one, in full or as a pointer.
    pub recalled: f64,
    pub recalled_in_full: f64,
    /// The prompts that have none.
    pub without_relevant: usize,
    /// Those that get any note.
    pub needless: f64,
    pub needless_in_full: f64,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub categories: BTreeMap<String, Injection>,
}

impl Injection {
    pub fn of(prompts: &[(&Question, Given)]) -> Self {
        let mut categories: BTreeMap<&str, Vec<&(&Question, Given)>> = BTreeMap::new();
        for prompt in prompts.iter().filter(|(question, _)| !question.category.is_empty()) {
            categories.entry(&prompt.0.category).or_default().push(prompt);
        }
        Self {
            categories: categories
                .into_iter()
                .map(|(name, prompts)| (name.to_owned(), Self::rates(prompts)))
                .collect(),
            ..Self::rates(prompts.iter().collect())
        }
    }

    fn rates(prompts: Vec<&(&Question, Given)>) -> Self {
        let (without, with): (Vec<_>, Vec<_>) =
            prompts.into_iter().partition(|(question, _)| question.relevant.is_empty());
        let rate = |prompts: &[&(&Question, Given)], notes: fn(&Given) -> &[String]| {
            let counts = |(question, given): &&&(&Question, Given)| {
                notes(given)
                    .iter()
                    .any(|id| question.relevant.is_empty() || question.relevant.contains(id))
            };
            (prompts.iter().filter(counts).count() as f64 * 1e4 / prompts.len().max(1) as f64)
                .round()
                / 100.0
        };
        Self {
            with_relevant: with.len(),
            recalled: rate(&with, |given| &given.named),
            recalled_in_full: rate(&with, |given| &given.in_full),
            without_relevant: without.len(),
            needless: rate(&without, |given| &given.named),
            needless_in_full: rate(&without, |given| &given.in_full),
            categories: BTreeMap::new(),
        }
    }
}
