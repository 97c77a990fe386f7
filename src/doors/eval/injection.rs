//! How often the prompt hook gives the right note, and how often it gives one for nothing.

use std::collections::BTreeMap;

use serde::Serialize;

use super::set::LabelledQuery;

/// The labels of the notes that a hook's text gives in full, and of all that it names.
pub struct GivenNotes {
    pub in_full: Vec<String>,
    pub named: Vec<String>,
}

/// How the prompt hook did on a set of prompts. The rates are in percent.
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
    /// Works out the rates for all the prompts, and for each category.
    pub fn of(prompts: &[(&LabelledQuery, GivenNotes)]) -> Self {
        let mut categories: BTreeMap<&str, Vec<&(&LabelledQuery, GivenNotes)>> = BTreeMap::new();
        for prompt in prompts.iter().filter(|(query, _)| !query.category.is_empty()) {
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

    /// Works out the rates for these prompts, with no categories.
    fn rates(prompts: Vec<&(&LabelledQuery, GivenNotes)>) -> Self {
        let (without, with): (Vec<_>, Vec<_>) =
            prompts.into_iter().partition(|(query, _)| query.relevant.is_empty());

        Self {
            with_relevant: with.len(),
            recalled: percent_given(&with, |given| &given.named),
            recalled_in_full: percent_given(&with, |given| &given.in_full),
            without_relevant: without.len(),
            needless: percent_given(&without, |given| &given.named),
            needless_in_full: percent_given(&without, |given| &given.in_full),
            categories: BTreeMap::new(),
        }
    }
}

/// Returns the percentage of `prompts` whose `notes` hold a relevant one or, for a prompt that has
/// no relevant note, any at all.
fn percent_given(
    prompts: &[&(&LabelledQuery, GivenNotes)],
    notes: fn(&GivenNotes) -> &[String],
) -> f64 {
    let mut count: usize = 0;
    for (query, given) in prompts {
        if notes(given).iter().any(|id| query.relevant.is_empty() || query.relevant.contains(id)) {
            count += 1;
        }
    }
    (count as f64 * 1e4 / prompts.len().max(1) as f64).round() / 100.0
}
