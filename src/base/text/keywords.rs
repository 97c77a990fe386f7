//! The words that could name a topic. Only here is Chinese cut by a dictionary, which takes a tenth
//! of a second to load.

use std::sync::LazyLock;

use compact_str::CompactString;
use jieba_rs::Jieba;

use super::{
    is_everyday,
    stop_words::{is_common, is_stop_word},
    tokens::{Role, is_unspaced, tokens},
};

static DICTIONARY: LazyLock<Jieba> = LazyLock::new(Jieba::new);

/// Returns each distinct keyword, both as a key that its other forms share and as it was typed.
pub fn keywords(text: &str) -> Vec<(CompactString, &str)> {
    let could_name_a_topic = |spelling: &str| {
        spelling.len() > 2
            && spelling.starts_with(char::is_alphabetic)
            && !is_stop_word(spelling)
            && !is_common(spelling)
            && !spelling.ends_with("ly")
            && !spelling.ends_with("ed")
    };
    let words = tokens(text)
        .into_iter()
        .filter(|token| token.role == Role::Word && could_name_a_topic(token.spelling()));
    // The dictionary has many a subject, such as 缓存 and 支付, down as a verb.
    let nouns = chinese_words(text, |tag| tag.starts_with(['n', 'v']))
        .into_iter()
        .map(|word| (word.into(), word));
    let mut keywords: Vec<_> = words
        .map(|token| (token.term, &text[token.span]))
        .chain(nouns)
        .filter(|(key, _)| !is_everyday(key))
        .collect();
    keywords.sort();
    keywords.dedup_by(|a, b| a.0 == b.0);
    keywords
}

/// Finds the Chinese names of people, places, firms and products.
pub fn chinese_names(text: &str) -> Vec<&str> {
    chinese_words(text, |tag| ["nr", "ns", "nt", "nz"].iter().any(|name| tag.starts_with(name)))
}

/// Finds the Chinese words of two characters or more whose part-of-speech tag `is_wanted` accepts.
fn chinese_words(text: &str, is_wanted: fn(&str) -> bool) -> Vec<&str> {
    let runs = text.split(|c| !is_unspaced(c)).filter(|run| !run.is_empty());
    let words = runs
        .flat_map(|run| DICTIONARY.tag(run, true))
        .filter(|word| is_wanted(word.tag) && word.word.chars().count() > 1);
    words.map(|word| word.word).collect()
}
