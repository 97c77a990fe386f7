//! A Unigram vocabulary, sorted so that it is searched where it lies in the file.

use super::{
    convert::Converted,
    sections::{Sections, put},
};

/// How much less likely than the rarest piece an unknown character is, as in SentencePiece.
const UNKNOWN_PENALTY: f64 = 10.0;

/// Where a piece starts and ends in the text of all pieces, and its token.
type PieceEntry = [u32; 3];

/// The pieces that words are cut into, each with the logarithm of its likelihood.
pub struct Vocabulary<'a> {
    entries: &'a [PieceEntry],
    text: &'a [u8],
    /// The score of each token, and then that of an unknown character.
    scores: &'a [f64],
    unknown: u32,
}

/// The last piece of the likeliest way to cut a word up to some point.
#[derive(Clone, Copy)]
struct Cut {
    start: usize,
    token: u32,
    score: f64,
}

impl<'a> Vocabulary<'a> {
    /// Writes `pieces`, which are in the order of their tokens. Returns the length of their text.
    pub fn compile(pieces: &[(String, f64)], body: &mut Vec<u8>) -> Converted<usize> {
        let mut sorted: Vec<_> = pieces.iter().map(|(piece, _)| piece).zip(0u32..).collect();
        sorted.sort_unstable_by_key(|&(piece, token)| (piece, std::cmp::Reverse(token)));
        let mut text = Vec::new();
        let mut entries: Vec<PieceEntry> = Vec::new();
        for (piece, token) in sorted {
            let start = text.len() as u32;
            text.extend_from_slice(piece.as_bytes());
            let end = u32::try_from(text.len()).map_err(|_| "its vocabulary is too large")?;
            entries.push([start, end, token]);
        }
        let mut scores: Vec<f64> = pieces.iter().map(|&(_, score)| score).collect();
        scores.push(scores.iter().copied().fold(f64::MAX, f64::min) - UNKNOWN_PENALTY);
        put(body, &entries);
        put(body, &text);
        put(body, &scores);
        Ok(text.len())
    }

    /// Takes the vocabulary from `sections`, unless they run out.
    pub fn read(
        pieces: usize,
        text_length: usize,
        unknown: u32,
        sections: &mut Sections<'a>,
    ) -> Option<Self> {
        Some(Self {
            entries: sections.take(pieces)?,
            text: sections.take(text_length)?,
            scores: sections.take(pieces.checked_add(1)?)?,
            unknown,
        })
    }

    /// Appends the tokens of the likeliest way to cut `word`. Unknown characters in a row are one.
    pub fn cut(&self, word: &str, tokens: &mut Vec<u32>) {
        let mut best: Vec<Option<Cut>> = vec![None; word.len() + 1];
        for (start, character) in word.char_indices() {
            let so_far = best[start].map_or(0.0, |cut| cut.score);
            let mut offer = |length: usize, token, score: Option<&f64>| {
                let score = so_far + score.unwrap_or(&0.0);
                let slot = &mut best[start + length];
                if slot.is_none_or(|cut| score > cut.score) {
                    *slot = Some(Cut { start, token, score });
                }
            };
            let mut is_known = false;
            for (length, token) in self.prefixes(&word[start..]) {
                is_known |= length == character.len_utf8();
                offer(length, token, self.scores.get(token as usize));
            }
            if !is_known {
                offer(character.len_utf8(), self.unknown, self.scores.last());
            }
        }
        let mut found: Vec<u32> = std::iter::successors(best[word.len()], |cut| best[cut.start])
            .map(|cut| cut.token)
            .collect();
        found.dedup_by(|a, b| *a == self.unknown && *b == self.unknown);
        tokens.extend(found.iter().rev());
    }

    /// Returns the length and token of each piece that `text` starts with, shortest first.
    fn prefixes(&self, text: &str) -> impl Iterator<Item = (usize, u32)> {
        let mut range = self.entries;
        let ends = text.char_indices().map(|(at, character)| at + character.len_utf8());
        ends.map_while(move |end| {
            let prefix = &text.as_bytes()[..end];
            range = &range[range.partition_point(|entry| self.piece(entry) < prefix)..];
            range = &range[..range.partition_point(|entry| self.piece(entry).starts_with(prefix))];
            let first = range.first()?;
            let [.., token] = *first;
            // A prefix that only starts longer pieces gives nothing, but the search goes on.
            if self.piece(first) == prefix { Some(Some((end, token))) } else { Some(None) }
        })
        .flatten()
    }

    fn piece(&self, &[start, end, _]: &PieceEntry) -> &[u8] {
        self.text.get(start as usize..end as usize).unwrap_or_default()
    }
}
