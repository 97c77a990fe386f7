//! Cuts text into the terms that the index stores and that queries ask for.
//!
//! A term never holds ASCII punctuation other than `.`, `+` and `#`, so it is safe inside an FTS5
//! string and the index's own tokenizer leaves it whole.

use std::ops::Range;

use compact_str::CompactString;
use unicode_normalization::char::is_combining_mark;

use super::{
    fold::{Letter, letters, lower},
    stem::stem,
};

/// The length at which a term is cut. The start of a longer one still tells it apart.
const TERM_BYTES: usize = 96;
/// The most characters in a dotted number that gets a term of its own.
const VERSION_LENGTH: usize = 24;
/// What joins the words of an identifier, from the tightest binding to the loosest.
const JOINERS: [&str; 3] = ["_-", "_-.:@", "_-.:@/\\"];

/// One term and the part of the original text that it stands for. A word's text is kept inline, as
/// allocating it would take longer than cutting it.
#[derive(Debug)]
pub struct Token {
    /// The folded text, stemmed where it is English.
    pub term: CompactString,
    /// The folded text before stemming, if that differs. Prefix queries need it.
    pub spelling: Option<CompactString>,
    pub span: Range<usize>,
    pub role: Role,
}

/// How a token relates to the text. Words and characters follow each other; the rest overlap them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Word,
    /// One character of a script that has no spaces.
    Character,
    /// Two such characters side by side.
    Pair,
    /// `user` in `getUserProfile`.
    Part,
    /// `MAX_RETRY_COUNT`, `src/api/router.ts` or `20.11.1` as a whole.
    Compound,
}

impl Token {
    /// Returns the folded text before stemming.
    pub fn spelling(&self) -> &str {
        self.spelling.as_deref().unwrap_or(&self.term)
    }
}

impl Role {
    /// Tells whether the token has a place of its own in a phrase.
    pub fn is_sequential(self) -> bool {
        matches!(self, Self::Word | Self::Character)
    }
}

/// Cuts `text` into tokens. Words and characters come in the order of the text.
pub fn tokens(text: &str) -> Vec<Token> {
    let letters = letters(text);
    let mut collector =
        TokenCollector { letters: &letters, tokens: Vec::with_capacity(letters.len() / 4) };
    let mut at = 0;
    while let Some(letter) = letters.get(at) {
        at = match letter.char {
            c if is_unspaced(c) => collector.add_characters(at),
            c if c.is_alphanumeric() => collector.add_chain(at),
            c if is_emoji(c) => {
                collector.push(Role::Word, at..at + 1, CompactString::from_iter([c]))
            }
            _ => at + 1,
        };
    }
    collector.tokens
}

/// Collects the tokens of one text. Its positions count letters, not bytes.
struct TokenCollector<'a> {
    letters: &'a [Letter],
    tokens: Vec<Token>,
}

impl TokenCollector<'_> {
    /// Returns the letter at `at`, or a space past the end.
    fn char(&self, at: usize) -> char {
        self.letters.get(at).map_or(' ', |letter| letter.char)
    }

    /// Returns the end of the run of characters from `at` that `belongs` accepts.
    fn run(&self, at: usize, belongs: impl Fn(char) -> bool) -> usize {
        at + self.letters[at..].iter().take_while(|letter| belongs(letter.char)).count()
    }

    /// Adds a token, and returns the position after it.
    fn push(&mut self, role: Role, range: Range<usize>, mut spelling: CompactString) -> usize {
        spelling.truncate(spelling.floor_char_boundary(TERM_BYTES));
        let term = stem(&spelling);
        let span = self.letters[range.start].start..self.letters[range.end - 1].end;
        let spelling = (spelling != term).then_some(spelling);
        self.tokens.push(Token { term, spelling, span, role });
        range.end
    }

    /// Adds each character and each pair in a run of a script without spaces, and returns its end.
    fn add_characters(&mut self, start: usize) -> usize {
        let end = self.run(start, is_unspaced);
        for at in start..end {
            self.push(Role::Character, at..at + 1, CompactString::from_iter([self.char(at)]));
            if at + 1 < end {
                let pair = [self.char(at), self.char(at + 1)].iter().collect();
                self.push(Role::Pair, at..at + 2, pair);
            }
        }
        end
    }

    /// Adds words that are joined by punctuation, as in `config.MAX_RETRY_COUNT`, and returns their
    /// end.
    fn add_chain(&mut self, start: usize) -> usize {
        let mut words = Vec::new();
        let mut at = start;
        loop {
            let (word, end) = self.add_word(at);
            at = self.run(end, |c| JOINERS[2].contains(c));
            if (1..=3).contains(&(at - end)) && is_spaced(self.char(at)) {
                words.push(word);
                continue;
            }
            if !words.is_empty() {
                words.push(word);
                self.add_compounds(&words, start..end);
            }
            return end;
        }
    }

    /// Adds one word and its parts. Returns the word's range and the end of any `'s` after it.
    fn add_word(&mut self, start: usize) -> (Range<usize>, usize) {
        let mut end = self.run(start + 1, is_spaced);
        let ends_word = |at: usize| !self.char(at).is_alphabetic() || is_unspaced(self.char(at));
        // This is the length of the `++` of `C++`, or of the `#` of `C#`.
        let sign = match (self.char(end), self.char(end + 1)) {
            ('+', '+') if ends_word(end + 2) => 2,
            ('#', _)
                if end - start == 1 && self.char(start).is_alphabetic() && ends_word(end + 1) =>
            {
                1
            }
            _ => 0,
        };
        let mut after = end + sign;
        let mut text = lower(&self.letters[start..after]);
        if sign == 0 && self.char(end) == '\'' && is_spaced(self.char(end + 1)) {
            let suffix_end = self.run(end + 1, is_spaced);
            match lower(&self.letters[end + 1..suffix_end]).as_str() {
                "s" | "d" | "ll" | "re" | "ve" | "m" => after = suffix_end,
                "t" => {
                    text.push('t');
                    end = suffix_end;
                    after = suffix_end;
                }
                _ => {}
            }
        }
        self.push(Role::Word, start..end + sign, text);
        // `notepad++` is about Notepad, but `C++` is not about C.
        if sign > 0 && end - start > 2 {
            self.push(Role::Part, start..end, lower(&self.letters[start..end]));
        }
        self.add_parts(start..self.run(start + 1, is_spaced));
        (start..end + sign, after)
    }

    /// Adds the parts of `parseHTTPResponse` or `utf8`. Hashes and encoded data have none.
    fn add_parts(&mut self, word: Range<usize>) {
        if self.letters[word.clone()].iter().all(|letter| letter.char.is_ascii_lowercase()) {
            return;
        }
        let changes_kind =
            |at: &usize| self.char(at - 1).is_numeric() != self.char(*at).is_numeric();
        let starts_part = |at: &usize| {
            let (before, here, after) = (self.char(at - 1), self.char(*at), self.char(at + 1));
            let is_plural = after == 's' && at + 2 == word.end;
            let ends_acronym = before.is_uppercase() && after.is_lowercase() && !is_plural;
            changes_kind(at) || (here.is_uppercase() && (before.is_lowercase() || ends_acronym))
        };
        let mut cuts: Vec<usize> = (word.start + 1..word.end).filter(starts_part).collect();
        if cuts.is_empty()
            || cuts.len() > 11
            || cuts.iter().copied().filter(changes_kind).count() > 2
        {
            return;
        }
        cuts.push(word.end);
        let mut start = word.start;
        for end in cuts {
            start = self.push(Role::Part, start..end, lower(&self.letters[start..end]));
        }
    }

    /// Adds the whole chain, each tighter group in it, and each dotted number in it.
    fn add_compounds(&mut self, words: &[Range<usize>], chain: Range<usize>) {
        let mut groups: Vec<Range<usize>> = Vec::new();
        for joiners in JOINERS {
            let joined = |left: &Range<usize>, right: &Range<usize>| {
                (left.end..right.start).all(|at| joiners.contains(self.char(at)))
            };
            let several = words.chunk_by(joined).filter(|group| group.len() > 1);
            groups.extend(several.map(|group| group[0].start..group[group.len() - 1].end));
        }
        let mut at = chain.start;
        while at < chain.end {
            let mut end = self.run(at, |c| c.is_ascii_digit());
            while end > at && self.char(end) == '.' && self.char(end + 1).is_ascii_digit() {
                end = self.run(end + 1, |c| c.is_ascii_digit());
                // `20.11.1` is a `20.11` too.
                if end - at <= VERSION_LENGTH {
                    groups.push(at..end);
                }
            }
            at = end + 1;
        }
        groups.sort_by_key(|group| (group.start, group.end));
        groups.dedup();
        for group in groups {
            self.push(Role::Compound, group.clone(), compound(&self.letters[group]));
        }
    }
}

/// Joins words with nothing between them, so that `max_retry_count` meets `maxRetryCount`. Digits
/// keep a dot between them, so that `1.23` does not meet `12.3`.
fn compound(letters: &[Letter]) -> CompactString {
    let mut joined = CompactString::default();
    for word in letters.split(|letter| JOINERS[2].contains(letter.char) || letter.char == '\'') {
        let word = lower(word);
        if joined.ends_with(char::is_numeric) && word.starts_with(char::is_numeric) {
            joined.push('.');
        }
        joined.push_str(&word);
    }
    joined
}

/// Tells whether `c` is Chinese, Japanese, Korean or in a script of South-East Asia. Korean has
/// spaces, but its particles attach to the word.
pub fn is_unspaced(c: char) -> bool {
    matches!(c,
        '\u{e01}'..='\u{e4e}' | '\u{e81}'..='\u{ece}' | '\u{1000}'..='\u{103f}'
        | '\u{1100}'..='\u{11ff}' | '\u{1780}'..='\u{17d3}' | '\u{3005}'..='\u{3007}'
        | '\u{3041}'..='\u{3096}' | '\u{30a1}'..='\u{30fa}' | '\u{30fc}' | '\u{3400}'..='\u{9fff}'
        | '\u{ac00}'..='\u{d7a3}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{323af}')
}

/// Tells whether `c` belongs to a word in a script that puts spaces between words.
fn is_spaced(c: char) -> bool {
    if c.is_ascii() {
        return c.is_ascii_alphanumeric();
    }
    !is_unspaced(c) && (c.is_alphanumeric() || is_combining_mark(c))
}

fn is_emoji(c: char) -> bool {
    matches!(c, '\u{2600}'..='\u{27bf}' | '\u{1f300}'..='\u{1f3fa}' | '\u{1f400}'..='\u{1faff}')
}

#[cfg(test)]
mod tests {
    use super::*;

    fn terms(text: &str) -> String {
        tokens(text).into_iter().map(|token| token.term).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn identifiers_are_kept_whole_and_in_parts() {
        assert_eq!(terms("getUserID"), "getuserid get user id");
        assert_eq!(terms("MAX_RETRY_COUNT"), "max retri count maxretrycount");
        assert_eq!(terms("src/router.ts"), "src router ts srcroutert routert");
        assert_eq!(terms("v20.11.1."), "v20 v 20 11 1 v20.11.1 20.11 20.11.1");
        assert_eq!(terms("C++17, C# and C"), "c++ 17 c# and c");
        assert_eq!(terms("APIs 3fa9c1d7"), "api 3fa9c1d7");
    }

    #[test]
    fn spellings_meet() {
        assert_eq!(terms("Straße CAFÉ ＲＵＳＴ bought"), terms("STRASSE cafe\u{301} rust buying"));
        assert_eq!(terms("資料庫連線 ｶﾞｽ"), terms("资料库连线 ガス"));
        assert_eq!(terms("don’t Ann's"), "dont ann");
        assert_eq!(terms("用cargo测试"), "用 cargo 测 测试 试");
    }
}
