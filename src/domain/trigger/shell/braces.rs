//! Expands simple braces, such as `a.{js,ts}`, into words.

use super::Word;

const MAX_WORD_BYTES: usize = 1_024;
const MAX_CHOICES: usize = 64;

/// Returns the words that the braces in `word` stand for. There are none if it has no braces, or
/// if they are nested, hold no comma or give too many words.
pub(super) fn expand(word: &Word) -> Option<Vec<Word>> {
    let is_plain = !word.has_expansion && word.text.len() <= MAX_WORD_BYTES;
    if !word.has_brace || !is_plain || word.is_assignment() {
        return None;
    }
    let mut beginnings = vec![String::new()];
    let mut rest = word.text.as_str();
    while let Some((before, after)) = rest.split_once('{') {
        let (choices, after) = after.split_once('}')?;
        let count = choices.split(',').count();
        if count == 1 || choices.contains('{') || beginnings.len() * count > MAX_CHOICES {
            return None;
        }
        let mut longer = Vec::new();
        for beginning in &beginnings {
            for choice in choices.split(',') {
                longer.push(format!("{beginning}{before}{choice}"));
            }
        }
        beginnings = longer;
        rest = after;
    }
    let finish = |beginning: String| Word { text: beginning + rest, has_brace: false, ..*word };
    Some(beginnings.into_iter().map(finish).collect())
}
