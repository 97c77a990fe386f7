//! A section's terms in the form in which they are stored.

use super::frequencies::bucket;
use crate::base::text::tokens;

/// Terms joined by spaces: first those that follow each other, so that phrases match, then the
/// rest.
#[derive(Default)]
pub struct Terms {
    pub text: String,
    /// The number of words.
    pub length: i64,
}

impl Terms {
    pub fn of(text: &str) -> Self {
        let (mut terms, mut overlapping) =
            (Self { text: String::with_capacity(text.len() * 2), length: 0 }, String::new());
        for token in tokens(text) {
            terms.length += i64::from(token.role.is_sequential());
            let list = if token.role.is_sequential() { &mut terms.text } else { &mut overlapping };
            list.extend([&token.term, " "]);
            overlapping.extend(token.spelling.iter().flat_map(|spelling| [spelling, " "]));
        }
        // No query holds a lone `.`, so no phrase runs across it.
        terms.text.extend([". ", &overlapping]);
        terms
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.text.split_ascii_whitespace()
    }

    /// The buckets in which a section with these terms and this label is counted, each once.
    pub fn buckets(&self, label: Option<&Self>) -> Vec<u32> {
        let mut buckets: Vec<u32> =
            self.iter().chain(label.into_iter().flat_map(Self::iter)).map(bucket).collect();
        buckets.sort_unstable();
        buckets.dedup();
        buckets
    }
}
