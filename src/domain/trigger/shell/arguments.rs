//! Takes apart the options and operands of the programs that edit files.

use super::{Word, options};

/// The arguments of a program that takes its options anywhere before `--`, as GNU's do.
#[derive(Default)]
pub(super) struct Arguments<'a> {
    /// Each option with its value, if it has one. A cluster such as `-rf` is taken apart.
    options: Vec<(String, Option<Word>)>,
    pub operands: Vec<&'a Word>,
}

impl<'a> Arguments<'a> {
    /// Sorts words into options and operands. Lists of options are separated by spaces.
    pub fn split(words: &'a [Word], value_options: &str) -> Self {
        Self::split_with_suffixes(words, value_options, "")
    }

    /// Sorts words where `suffix_options` take a value only in the same word, like `sed -i.bak`.
    pub fn split_with_suffixes(
        words: &'a [Word],
        value_options: &str,
        suffix_options: &str,
    ) -> Self {
        let mut arguments = Self::default();
        let mut words = words.iter();
        while let Some(word) = words.next() {
            if word.text == "--" {
                arguments.operands.extend(words);
                break;
            }
            if !word.is_option() {
                arguments.operands.push(word);
                continue;
            }
            for (name, attached) in split_option(&word.text) {
                if options::is_listed(&name, value_options) {
                    let value = attached.map(|text| word.with_text(text));
                    arguments.options.push((name, value.or_else(|| words.next().cloned())));
                    break;
                }
                let ends_cluster = options::is_listed(&name, suffix_options);
                arguments.options.push((name, None));
                if ends_cluster {
                    break;
                }
            }
        }
        arguments
    }

    /// Says whether any of the named options is given.
    pub fn has_option(&self, names: &str) -> bool {
        self.options.iter().any(|(name, _)| options::is_listed(name, names))
    }

    /// Lists the values of the named options.
    pub fn values_of(&self, names: &str) -> Vec<&Word> {
        let named = self.options.iter().filter(|(name, _)| options::is_listed(name, names));
        named.filter_map(|(_, value)| value.as_ref()).collect()
    }
}

/// Lists the options that a word may hold, each with the text that would be its value.
fn split_option(text: &str) -> Vec<(String, Option<&str>)> {
    if text.starts_with("--") {
        return match text.split_once('=') {
            Some((name, value)) => vec![(name.to_owned(), Some(value))],
            None => vec![(text.to_owned(), None)],
        };
    }
    let mut options = Vec::new();
    for (index, letter) in text.char_indices().skip(1).take(options::MAX_CLUSTER_BYTES) {
        let rest = &text[index + letter.len_utf8()..];
        options.push((format!("-{letter}"), if rest.is_empty() { None } else { Some(rest) }));
    }
    options
}
