//! Words that say nothing about what a query is for. Notes keep them; only queries drop them.

use std::sync::LazyLock;

use compact_str::CompactString;
use rustc_hash::FxHashSet;

use super::tokens;

/// Tells whether a folded word is an English function word, or a Chinese or Japanese particle.
#[rustfmt::skip]
pub fn is_stop_word(word: &str) -> bool {
    matches!(word,
        "a" | "about" | "after" | "again" | "all" | "also" | "am" | "an" | "and" | "any" | "are"
        | "as" | "at" | "be" | "because" | "been" | "before" | "being" | "both" | "but" | "by"
        | "can" | "cant" | "could" | "couldnt" | "did" | "didnt" | "do" | "does" | "doesnt"
        | "doing" | "dont" | "during" | "each" | "for" | "from" | "had" | "has" | "have"
        | "having" | "he" | "her" | "here" | "hers" | "herself" | "him" | "himself" | "his"
        | "how" | "i" | "if" | "im" | "in" | "into" | "is" | "isnt" | "it" | "its" | "itself"
        | "ive" | "just" | "many" | "me" | "might" | "more" | "most" | "much" | "my" | "no"
        | "nor" | "not" | "of" | "on" | "or" | "other" | "our" | "ours" | "please" | "shall"
        | "she" | "should" | "shouldnt" | "so" | "some" | "such" | "than" | "that" | "the"
        | "their" | "them" | "then" | "there" | "these" | "they" | "this" | "those" | "to" | "too"
        | "us" | "very" | "was" | "wasnt" | "we" | "were" | "what" | "when" | "where" | "which"
        | "while" | "who" | "whom" | "whose" | "why" | "will" | "with" | "wont" | "would" | "you"
        | "your" | "yours"
        | "的" | "了" | "是" | "在" | "和" | "有" | "我" | "你" | "吧" | "啊" | "这" | "那" | "个"
        | "の" | "は" | "を" | "に" | "が" | "で" | "と" | "か")
}

/// Chinese question words, simplified, each before any that it starts with.
pub const QUESTION_WORDS: &[&str] = &[
    "为什么",
    "什么时候",
    "什么",
    "怎么样",
    "怎么",
    "怎样",
    "如何",
    "为何",
    "是否",
    "多少",
    "哪里",
    "哪儿",
    "哪些",
    "哪个",
    "哪",
    "谁",
    "吗",
    "呢",
    "请问",
];

/// Tells whether a term is one that people say to a coding agent all day, or a pair of characters
/// with a particle in it. A vault may have it in just one note, and it still says little.
pub fn is_everyday(term: &str) -> bool {
    static TERMS: LazyLock<FxHashSet<CompactString>> =
        LazyLock::new(|| load_word_list(include_str!("everyday.txt")));
    TERMS.contains(term)
        || term.chars().any(|c| !c.is_ascii() && is_stop_word(c.encode_utf8(&mut [0; 4])))
}

/// Tells whether a lower-case word is plain English that names nothing: no topic, and no product.
pub fn is_common(word: &str) -> bool {
    static TERMS: LazyLock<FxHashSet<CompactString>> =
        LazyLock::new(|| load_word_list(include_str!("common.txt")));
    TERMS.contains(super::stem::stem(word).as_str())
}

/// Reads a list of words into the terms that the tokenizer makes of them.
fn load_word_list(list: &str) -> FxHashSet<CompactString> {
    tokens(list).into_iter().map(|token| token.term).collect()
}
