//! Cuts text into the pieces that get a vector each. One vector for a long text blurs its details.

use crate::base::text::sentences;

/// A passage of a note is a few sentences, and a clause of a prompt one or two.
const PASSAGE_BYTES: usize = 320;
const CLAUSE_BYTES: usize = 160;
/// How much of a query is embedded as a whole, and how many of its clauses besides.
const QUERY_BYTES: usize = 320;
const MOST_CLAUSES: usize = 4;
const LABEL_BYTES: usize = 600;

pub fn of_section(text: &str) -> Vec<&str> {
    packed(text, PASSAGE_BYTES)
}

pub fn of_labels(labels: &str) -> Option<String> {
    Some(start(labels, LABEL_BYTES).replace('\n', ", ")).filter(|labels| !labels.is_empty())
}

/// The query's start and, if it is long, its first clauses and its last: people put their request
/// before or after what they paste.
pub fn of_query(text: &str) -> Vec<String> {
    let mut clauses = packed(text, CLAUSE_BYTES);
    if clauses.len() > MOST_CLAUSES {
        clauses.drain(MOST_CLAUSES - 1..clauses.len() - 1);
    }
    let several = clauses
        .iter()
        .map(|clause| start(clause, CLAUSE_BYTES * 5 / 4))
        .filter(|_| clauses.len() > 1);
    [start(text, QUERY_BYTES)].into_iter().chain(several).map(str::to_owned).collect()
}

fn start(text: &str, bytes: usize) -> &str {
    text[..text.floor_char_boundary(bytes)].trim()
}

/// Whole sentences in pieces of about `size` bytes. Only one of over twice that is cut.
fn packed(text: &str, size: usize) -> Vec<&str> {
    let (mut pieces, mut from, mut to) = (Vec::new(), 0, 0);
    for sentence in sentences(text) {
        let is_scrap = text.len() - to < size / 4;
        if to - from >= size / 2 && to - from + sentence.len() > size && !is_scrap {
            pieces.push(&text[from..to]);
            from = to;
        }
        to += sentence.len();
        while to - from > 2 * size {
            let end = text.floor_char_boundary(from + size);
            let end = text[from..end]
                .rfind([' ', '，'])
                .filter(|at| *at > size / 2)
                .map_or(end, |at| from + at);
            pieces.push(&text[from..end]);
            from = end;
        }
    }
    pieces.push(&text[from..]);
    pieces.into_iter().map(str::trim).filter(|piece| !piece.is_empty()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn passages_lose_nothing_and_a_query_is_bounded() {
        for text in ["One sentence here. ".repeat(90), "没有标点".repeat(150), "word ".repeat(400)]
        {
            let passages = of_section(&text);
            assert!(
                passages.len() > 3
                    && passages.iter().all(|passage| passage.len() <= 2 * PASSAGE_BYTES)
            );
            assert_eq!(passages.concat().replace(' ', ""), text.replace(' ', ""));
            assert_eq!(of_query(&text.repeat(30)).len(), 1 + MOST_CLAUSES);
        }
        assert_eq!(of_query("Short. And sweet."), ["Short. And sweet."]);
    }
}
