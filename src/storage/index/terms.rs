//! A section's terms in the form in which they are stored.

use super::frequencies::bucket;
use crate::base::text::tokens;

/// Terms joined by spaces: first those that follow each other, so that phrases match, then the
/// rest.
#[derive(Default)]
pub struct SectionTerms {
    pub text: String,
    /// The number of words.
    pub length: i64,
}

impl SectionTerms {
    /// Cuts a text into its terms.
    pub fn of(text: &str) -> Self {
        let mut terms = Self { text: String::with_capacity(text.len() * 2), length: 0 };
        let mut overlapping = String::new();
        for token in tokens(text) {
            if token.role.is_sequential() {
                terms.length += 1;
                terms.text.extend([token.term.as_str(), " "]);
            } else {
                overlapping.extend([token.term.as_str(), " "]);
            }
            if let Some(spelling) = &token.spelling {
                overlapping.extend([spelling.as_str(), " "]);
            }
        }
        // No query holds a lone `.`, so no phrase runs across it.
        terms.text.extend([". ", &overlapping]);
        terms
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.text.split_ascii_whitespace()
    }

    /// Returns the buckets in which a section with these terms and this label is counted, each
    /// once.
    pub fn buckets(&self, label: Option<&Self>) -> Vec<u32> {
        let mut buckets: Vec<u32> =
            self.iter().chain(label.into_iter().flat_map(Self::iter)).map(bucket).collect();
        buckets.sort_unstable();
        buckets.dedup();
        buckets
    }
}
