//! Where a search's words are in a note.

use std::ops::Range;

use crate::base::text::Query;

pub struct Highlighter {
    query: Query,
    /// As in an excerpt, single characters of a Chinese query count only if no word was found.
    has_words: bool,
}

impl Highlighter {
    pub fn new(query: &str, body: &str) -> Self {
        let query = Query::parse(query);
        let has_words = !query.terms.is_empty()
            && query.find(body).iter().any(|(_, term)| !query.terms[*term].is_fragment);
        Self { query, has_words }
    }

    /// The matches in one run of text, in order and apart.
    pub fn find(&self, text: &str) -> Vec<Range<usize>> {
        let mut spans: Vec<Range<usize>> = Vec::new();
        if self.query.terms.is_empty() {
            return spans;
        }
        for (span, term) in self.query.find(text) {
            match spans.last_mut() {
                _ if self.has_words && self.query.terms[term].is_fragment => {}
                Some(last) if span.start <= last.end => last.end = last.end.max(span.end),
                _ => spans.push(span),
            }
        }
        spans
    }
}
