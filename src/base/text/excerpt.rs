//! The short piece of a note that a search shows.

use std::ops::Range;

use super::{Query, first_chars, one_line};

/// The most characters in an excerpt.
const LENGTH: usize = 180;
/// How many characters are shown before a match that lies deep in the text.
const LEAD: usize = 30;

/// A piece of a note on one line, with the places where it matches a query.
pub struct Excerpt {
    pub text: String,
    /// The matches in `text`, in order and apart.
    pub highlights: Vec<Range<usize>>,
}

/// Cuts an excerpt from `text`: the stretch with most of the query's terms, or else its start.
pub fn excerpt(text: &str, query: &Query) -> Excerpt {
    let line = one_line(text);
    let found = query.find(&line);
    let window = |start: usize| {
        start..start + first_chars(&line[start..], LENGTH - usize::from(start > 0)).len()
    };
    let inside = |window: Range<usize>| {
        let from = found.partition_point(|(span, _)| span.start < window.start);
        let started = found[from..].iter().take_while(move |(span, _)| span.start < window.end);
        started.filter(move |(span, _)| span.end <= window.end)
    };
    let score = |start: &usize| {
        let mut terms: Vec<usize> = inside(window(*start)).map(|(_, term)| *term).collect();
        terms.sort_unstable();
        terms.dedup();
        terms.iter().map(|term| if query.terms[*term].is_fragment { 1 } else { 4 }).sum::<usize>()
    };
    let starts = std::iter::once(0).chain(found.iter().map(|(span, _)| lead_in(&line, span.start)));
    // Of equal windows `max_by_key` takes the last, and the earliest is wanted.
    let start = starts.rev().max_by_key(score).unwrap_or(0);

    let mark = if start > 0 { "…" } else { "" };
    let has_words = inside(window(start)).any(|(_, term)| !query.terms[*term].is_fragment);
    let mut highlights: Vec<Range<usize>> = Vec::new();
    for (span, term) in inside(window(start)) {
        if has_words && query.terms[*term].is_fragment {
            continue;
        }
        let span = span.start - start + mark.len()..span.end - start + mark.len();
        match highlights.last_mut() {
            Some(last) if span.start <= last.end => last.end = last.end.max(span.end),
            _ => highlights.push(span),
        }
    }
    Excerpt { text: format!("{mark}{}", &line[window(start)]), highlights }
}

/// Returns a place a little before `offset`, at the start of a word if there is one.
fn lead_in(line: &str, offset: usize) -> usize {
    match line[..offset].char_indices().rev().nth(LEAD) {
        Some((start, _)) => line[start..offset].find(' ').map_or(start, |space| start + space + 1),
        None => 0,
    }
}
