//! Where a search's words are in a note.

use std::ops::Range;

use crate::base::text::Query;

/// Finds the words of one search in the text of one note.
pub struct Highlighter {
    query: Query,
    /// Whether a whole word of the query is in the note. As in an excerpt, single characters of a
    /// Chinese query count only if none is.
    has_words: bool,
}

impl Highlighter {
    pub fn new(query: &str, body: &str) -> Self {
        let query = Query::parse(query);
        let has_words = !query.terms.is_empty()
            && query.find(body).iter().any(|(_, term)| !query.terms[*term].is_fragment);
        Self { query, has_words }
    }

    /// Returns the matches in one run of text, in order, with those that touch joined.
    pub fn find(&self, text: &str) -> Vec<Range<usize>> {
        let mut spans: Vec<Range<usize>> = Vec::new();
        if self.query.terms.is_empty() {
            return spans;
        }
        for (span, term) in self.query.find(text) {
            if self.has_words && self.query.terms[term].is_fragment {
                continue;
            }
            match spans.last_mut() {
                Some(last) if span.start <= last.end => last.end = last.end.max(span.end),
                _ => spans.push(span),
            }
        }
        spans
    }
}
