//! Cuts text into the pieces that get a vector each. One vector for a long text blurs its details.

use crate::base::text::sentences;

/// The size of a note's passage, which is a few sentences.
const PASSAGE_BYTES: usize = 320;
/// The size of a prompt's clause, which is a sentence or two.
const CLAUSE_BYTES: usize = 160;
/// How much of a query is embedded as a whole, and how many of its clauses besides.
const QUERY_BYTES: usize = 320;
const MOST_CLAUSES: usize = 4;
/// How much of a note's labels is embedded.
const LABEL_BYTES: usize = 600;

/// Cuts a section of a note into passages.
pub fn of_section(text: &str) -> Vec<&str> {
    pack_sentences(text, PASSAGE_BYTES)
}

/// Joins a note's labels into one text, if it has any.
pub fn of_labels(labels: &str) -> Option<String> {
    let line = start(labels, LABEL_BYTES).replace('\n', ", ");
    if line.is_empty() { None } else { Some(line) }
}

/// Returns the query's start and, if it is long, its first clauses and its last. People put their
/// request before or after what they paste.
pub fn of_query(text: &str) -> Vec<String> {
    let mut clauses = pack_sentences(text, CLAUSE_BYTES);
    if clauses.len() > MOST_CLAUSES {
        clauses.drain(MOST_CLAUSES - 1..clauses.len() - 1);
    }
    let mut texts = vec![start(text, QUERY_BYTES).to_owned()];
    if clauses.len() > 1 {
        for clause in clauses {
            texts.push(start(clause, CLAUSE_BYTES * 5 / 4).to_owned());
        }
    }
    texts
}

/// Returns at most the first `bytes` bytes of `text`, trimmed.
fn start(text: &str, bytes: usize) -> &str {
    text[..text.floor_char_boundary(bytes)].trim()
}

/// Packs whole sentences into pieces of about `size` bytes. Only a piece of over twice that is cut
/// within a sentence.
fn pack_sentences(text: &str, size: usize) -> Vec<&str> {
    let mut pieces = Vec::new();
    // The piece that is being filled is `text[from..to]`.
    let mut from = 0;
    let mut to = 0;
    for sentence in sentences(text) {
        let is_rest_short = text.len() - to < size / 4;
        if to - from >= size / 2 && to - from + sentence.len() > size && !is_rest_short {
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
