//! Tells whether two short texts say the same, disagree, or one adds to the other.
//!
//! It goes by words and their order, so it knows no synonyms. When in doubt, two texts are not the
//! same.

use std::hash::BuildHasher;

use rustc_hash::FxHashSet;
use similar::{Algorithm, DiffOp, capture_diff_slices};
use unicode_general_category::{GeneralCategory, get_general_category};
use unicode_normalization::UnicodeNormalization;

use super::{
    sentences,
    stem::stem,
    stop_words::is_stop_word,
    strings::is_acronym,
    tokens::{Role, tokens},
};

/// Longer texts are compared word for word, but aligned only this far.
const MOST_ALIGNED_WORDS: usize = 300;
/// What a Chinese character weighs, since two of them usually make a word.
const CHARACTER_WEIGHT: f64 = 0.5;
/// A text that is longer than another by this many words of substance adds to it.
const ADDED_WORDS: f64 = 1.5;

// The shares of one text's words that the other must have for the rules of `relation_to`.
const A_LITTLE: f64 = 0.15;
const HALF: f64 = 0.5;
const MOST_OF_BOTH: f64 = 0.7;
const MOST_OF_OLD: f64 = 0.8;
const NEARLY_ALL: f64 = 0.9;
const ALL: f64 = 0.95;

/// Words whose absence changes no rule.
#[rustfmt::skip]
const FILLERS: &[&str] = &[
    "a", "an", "the", "is", "are", "be", "do", "does", "please", "that", "so", "it", "its", "的", "了",
    "是", "就", "请", "吧", "啊", "之",
];
/// Words that say how strongly a rule binds, or whom. They do not change its subject, but a text
/// that differs in them is not the same.
const QUALIFIERS: &[&str] =
    &["should", "must", "always", "we", "you", "our", "your", "要", "都", "需"];
/// The denials that are no stronger and no weaker than "not".
const PLAIN_DENIALS: &[&str] = &["not", "no", "dont", "doesnt", "isnt", "arent", "不", "别", "勿"];
/// Phrases that ask for something to be remembered, and are no part of it.
const OPENINGS: [&str; 9] = [
    "remember that",
    "remember",
    "note that",
    "note:",
    "make sure to",
    "make sure",
    "请记住",
    "记住",
    "注意",
];
/// Words that turn a statement into its opposite.
#[rustfmt::skip]
const DENIALS: &[&str] = &[
    "not", "no", "never", "dont", "doesnt", "isnt", "arent", "cannot", "cant", "wont", "shouldnt",
    "mustnt", "didnt", "不", "别", "勿", "没",
];
/// These deny too, but are words in their own right.
const BANS: [&str; 9] =
    ["avoid", "forbidden", "without", "banned", "disabled", "禁止", "无需", "避免", "严禁"];
/// Phrases that say that something has changed.
#[rustfmt::skip]
const CHANGES: &[&str] = &[
    " now ", " no longer ", " anymore ", " moved ", " switched ", " changed ", " raised ",
    " lowered ", " bumped ", " increased ", " reduced ", " upgraded ", " migrated ", " replaced ",
    " renamed ", " passed from ", " as of ", "改为", "改成", "改用", "改到", "现在", "不再", "换成",
    "迁移到", "迁到", "升级到", "调整为", "调到", "以后", "今后",
];

/// How a new text stands to an old one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Relation {
    /// It has the same words and signs, in the same order.
    Same,
    /// Both cannot be true.
    Contradicts,
    /// It adds to the old one, words it anew, or says that something has changed.
    Updates,
    /// It is about something else.
    Unrelated,
}

/// One word of a statement, or one Chinese character.
#[derive(Clone, Copy)]
struct WeightedWord {
    /// The hash of its stem.
    hash: u64,
    /// The hash of the word as it was spelled: `users` is another table than `user`.
    spelling: u64,
    /// How much it says of the subject: nothing for a function word, half for a Chinese character.
    weight: f64,
}

/// A short text, reduced to what matters when it is compared with another.
pub struct Statement {
    /// Its words in their order, without the fillers.
    words: Vec<WeightedWord>,
    /// The paths, flags and signs as they were typed, which the words leave out.
    symbols: Vec<String>,
    /// Names such as `userId` and units such as `MB`, whose letter case matters.
    cased_names: Vec<String>,
    /// The qualifiers, the other denials and the question marks, each with its place among the words.
    qualifiers: Vec<(usize, u64)>,
    denies: bool,
    tells_of_change: bool,
}

impl Statement {
    /// Reads a text, without an opening such as "remember that".
    pub fn read(text: &str) -> Self {
        let typed: String = without_opening(text).nfkc().collect();
        let text = with_numbers_apart(&typed);
        let (words, qualifiers) = weighted_words(&text);
        let has_denial = words.iter().any(|word| word.hash == hash("not"));
        let symbols = if words.is_empty() { vec![text.trim().to_owned()] } else { symbols(&typed) };
        let is_gap = |c: char| c.is_ascii_punctuation() || c == '\n';
        let plain = format!(" {} ", text.to_lowercase().replace(is_gap, " "));
        Self {
            words,
            symbols,
            cased_names: cased_names(&text),
            qualifiers,
            denies: has_denial || BANS.iter().any(|ban| plain.contains(ban)),
            tells_of_change: CHANGES.iter().any(|phrase| plain.contains(phrase)),
        }
    }

    /// Returns a hash of its words in any order, which two texts that say the same always share.
    pub fn unordered_hash(&self) -> u64 {
        self.words.iter().fold(0, |sum, word| sum.wrapping_add(hash(word.hash)))
    }

    /// Returns how many words of substance it has.
    pub fn weight(&self) -> f64 {
        weight(&self.words)
    }

    /// Returns the sorted hashes of its words of substance. Two Chinese characters in a row make
    /// one word.
    pub fn keys(&self) -> Vec<u64> {
        let whole_words = self.words.iter().filter(|word| word.weight == 1.0);
        let mut keys: Vec<u64> = whole_words.map(|word| word.hash).collect();
        for pair in self.words.windows(2) {
            if pair.iter().all(|word| word.weight == CHARACTER_WEIGHT) {
                keys.push(hash(hashes(pair)));
            }
        }
        keys.sort_unstable();
        keys.dedup();
        keys
    }

    /// Whether both start with the same word of substance, as two statements about one thing do.
    pub fn has_subject_of(&self, other: &Self) -> bool {
        let subject =
            |said: &Self| said.words.iter().find(|word| word.weight > 0.0).map(|word| word.hash);
        subject(self) == subject(other)
    }

    /// Whether it has a word such as "not" or "avoid".
    pub fn denies(&self) -> bool {
        self.denies
    }

    /// Whether each denies something that the other has and does not deny, as "npm, never pnpm" and
    /// "pnpm, never npm" do.
    pub fn swaps_denial_of(&self, other: &Self) -> bool {
        let has = |said: &Self, hash: u64| said.words.iter().any(|word| word.hash == hash);
        match (self.last_denied(), other.last_denied()) {
            (Some(ours), Some(theirs)) => ours != theirs && has(other, ours) && has(self, theirs),
            _ => false,
        }
    }

    /// Returns the hash of the first word of substance after the last denial.
    fn last_denied(&self) -> Option<u64> {
        let denial = self.words.iter().rposition(|word| word.hash == hash("not"))?;
        self.words[denial..].iter().find(|word| word.weight > 0.0).map(|word| word.hash)
    }

    /// Whether both say how strongly they bind, and not in the same words.
    pub fn binds_otherwise_than(&self, other: &Self) -> bool {
        let words = |said: &Self| said.qualifiers.iter().map(|(_, word)| *word).collect::<Vec<_>>();
        !self.qualifiers.is_empty() && !other.qualifiers.is_empty() && words(self) != words(other)
    }

    /// Whether it has half the substance of each sentence of `text`, apart from the shortest.
    pub fn covers_each_sentence_of(&self, text: &str) -> bool {
        let mut said = sentences(text).into_iter().map(Self::read);
        said.all(|sentence| sentence.weight() < 2.0 || sentence.share_in(self) >= HALF)
    }

    /// Whether it has words such as "now" or "no longer".
    pub fn tells_of_change(&self) -> bool {
        self.tells_of_change
    }

    /// Returns the share of its substance that `other` has too, in any order.
    pub fn share_in(&self, other: &Self) -> f64 {
        let theirs: FxHashSet<u64> = other.words.iter().map(|word| word.hash).collect();
        let shared = self.words.iter().filter(|word| theirs.contains(&word.hash));
        shared.map(|word| word.weight).sum::<f64>() / self.weight().max(CHARACTER_WEIGHT)
    }

    /// Tells how this text stands to an `old` one, by their words alone. To compare two notes, use
    /// `services::compare`, which builds on this.
    pub fn relation_to(&self, old: &Self) -> Relation {
        let (ours, theirs) = (hashes(&self.words), hashes(&old.words));
        if ours == theirs {
            return self.relation_with_same_stems(old);
        }
        let (old_covered, new_covered) = (old.share_in(self), self.share_in(old));
        let least_covered = old_covered.min(new_covered);
        let most_covered = old_covered.max(new_covered);
        let shared_words = old_covered * old.weight();
        // Both shares count, since a long note holds the words of any short one.
        if shared_words < 1.0 || least_covered < A_LITTLE || most_covered < HALF {
            return Relation::Unrelated;
        }
        if self.tells_of_change && !old.tells_of_change {
            return Relation::Updates;
        }
        // One only goes on where the other ends, perhaps with a denial of something else, or its
        // two clauses have changed places.
        if ours.starts_with(&theirs) || theirs.starts_with(&ours) || is_rotation(&ours, &theirs) {
            return Relation::Updates;
        }

        let ours = &ours[..ours.len().min(MOST_ALIGNED_WORDS)];
        let theirs = &theirs[..theirs.len().min(MOST_ALIGNED_WORDS)];
        // A swap is a run of words that stands where the old text has other words.
        let mut has_swap = false;
        let mut swaps_of_substance = 0;
        for step in capture_diff_slices(Algorithm::Myers, theirs, ours) {
            if let DiffOp::Replace { .. } = step {
                has_swap = true;
                if weight(&old.words[step.old_range()]) > 0.0
                    && weight(&self.words[step.new_range()]) > 0.0
                {
                    swaps_of_substance += 1;
                }
            }
        }
        let only_one_denies = self.denies != old.denies;
        let differs_in_one_place = swaps_of_substance <= 1 && least_covered >= HALF;

        // The same words in another order: "npm, not pnpm" and "pnpm, not npm".
        if least_covered > ALL {
            let is_reordered = ours.len() == theirs.len() && !is_list(&self.words);
            if only_one_denies || has_swap || self.denies || is_reordered {
                return Relation::Contradicts;
            }
        }
        // The new text has the old one, and more.
        if old_covered >= NEARLY_ALL && self.weight() >= old.weight() + ADDED_WORDS {
            return Relation::Updates;
        }
        // "Retry uploads" and "Never retry uploads".
        if only_one_denies && differs_in_one_place {
            return Relation::Contradicts;
        }
        // Words were only put in or left out.
        if most_covered >= NEARLY_ALL && !has_swap {
            return Relation::Updates;
        }
        // "Staging is on port 8080" and "Staging is on port 8443".
        if has_swap && differs_in_one_place {
            return Relation::Contradicts;
        }
        if least_covered >= MOST_OF_BOTH || old_covered >= MOST_OF_OLD {
            return Relation::Updates;
        }
        Relation::Unrelated
    }

    /// Tells two texts with the same stems in the same order apart by their signs, their letter
    /// case and their word endings.
    fn relation_with_same_stems(&self, old: &Self) -> Relation {
        let is_recased = |name: &String| {
            !old.cased_names.contains(name)
                && old.cased_names.iter().any(|other| other.eq_ignore_ascii_case(name))
        };
        if self.symbols != old.symbols || self.cased_names.iter().any(is_recased) {
            return if self.words.is_empty() { Relation::Unrelated } else { Relation::Contradicts };
        }
        let mut word_pairs = self.words.iter().zip(&old.words);
        if word_pairs.all(|(ours, theirs)| ours.spelling == theirs.spelling)
            && self.qualifiers == old.qualifiers
        {
            Relation::Same
        } else {
            Relation::Updates
        }
    }
}

/// Returns the words of a text without the fillers, and its qualifiers with their places. All
/// denials count as one word.
fn weighted_words(text: &str) -> (Vec<WeightedWord>, Vec<(usize, u64)>) {
    let mut words = Vec::new();
    let mut qualifiers = Vec::new();
    for sentence in sentences(text) {
        let tokens = tokens(sentence);
        for (position, token) in tokens.iter().enumerate() {
            if !token.role.is_sequential() {
                continue;
            }
            let spelling = token.spelling();
            if DENIALS.contains(&spelling) {
                if !PLAIN_DENIALS.contains(&spelling) {
                    qualifiers.push((words.len(), hash(spelling)));
                }
                // "No, push it" is not "No push".
                if sentence[token.span.end..].starts_with(',') {
                    qualifiers.push((words.len(), hash(",")));
                }
                words.push(WeightedWord { hash: hash("not"), spelling: hash("not"), weight: 0.0 });
                continue;
            }
            if QUALIFIERS.contains(&spelling) {
                qualifiers.push((words.len(), hash(spelling)));
                continue;
            }
            // `A` is a name, unless it starts a sentence.
            let is_name = position > 0 && &sentence[token.span.clone()] == "A";
            if FILLERS.contains(&spelling) && !is_name {
                // In "ask IT" and "the locale is it", the word is no filler.
                let typed = &sentence[token.span.clone()];
                let is_value =
                    position + 1 == tokens.len() && spelling.is_ascii() && spelling != "please";
                if is_value || (is_acronym(typed) && sentence.contains(char::is_lowercase)) {
                    qualifiers.push((words.len(), hash(spelling)));
                }
                continue;
            }
            let weight = if is_stop_word(spelling) {
                0.0
            } else if token.role == Role::Character {
                CHARACTER_WEIGHT
            } else {
                1.0
            };
            let term: &str = &token.term;
            words.push(WeightedWord { hash: hash(term), spelling: hash(spelling), weight });
        }
        if sentence.trim_end().ends_with('?') {
            qualifiers.push((words.len(), hash("?")));
        }
    }
    // A comma or a semicolon that stands by itself is being named.
    for mark in text.split_whitespace().filter(|piece| [",", ";"].contains(piece)) {
        qualifiers.push((0, hash(mark)));
    }
    (words, qualifiers)
}

/// Returns the words in mixed case, the capitalised units that follow a number, and spans of code.
fn cased_names(text: &str) -> Vec<String> {
    let words = || text.split(|c: char| !c.is_ascii_alphanumeric());
    let is_mixed_case = |word: &&str| {
        word.bytes().skip(1).any(|byte| byte.is_ascii_uppercase())
            && word.bytes().any(|byte| byte.is_ascii_lowercase())
    };
    let is_measure = |(number, unit): &(&str, &str)| {
        number.starts_with(char::is_numeric) && unit.starts_with(char::is_uppercase)
    };
    let units = words().zip(words().skip(1)).filter(is_measure).map(|(_, unit)| unit);
    let in_code = text.split('`').skip(1).step_by(2);
    words()
        .filter(is_mixed_case)
        .chain(units)
        .chain(in_code)
        .take(MOST_ALIGNED_WORDS)
        .map(str::to_owned)
        .collect()
}

/// Returns the text after an opening such as "remember that", if it has one.
fn without_opening(text: &str) -> &str {
    let text = text.trim_start();
    for opening in OPENINGS {
        if let Some((start, rest)) = text.split_at_checked(opening.len())
            && start.eq_ignore_ascii_case(opening)
            && !rest.starts_with(|c: char| c.is_ascii_alphanumeric())
        {
            return rest;
        }
    }
    text
}

/// Writes `25MB` as `25 MB` and `vue3` as `vue 3`, but keeps `5.15` as one word.
fn with_numbers_apart(text: &str) -> String {
    let mut spaced = String::with_capacity(text.len());
    let mut last = ' ';
    let mut chars = text.chars().peekable();
    while let Some(c) = chars.next() {
        if c.is_ascii_alphanumeric()
            && last.is_ascii_alphanumeric()
            && c.is_ascii_digit() != last.is_ascii_digit()
        {
            spaced.push(' ');
        }
        let is_point =
            c == '.' && last.is_ascii_digit() && chars.peek().is_some_and(char::is_ascii_digit);
        spaced.push(if is_point { 'x' } else { c });
        last = c;
    }
    spaced
}

/// Whether one text is the other with its two halves exchanged.
fn is_rotation(ours: &[u64], theirs: &[u64]) -> bool {
    // A single word at the other end is more likely to have changed its role.
    let mut cuts = 2..ours.len().min(MOST_ALIGNED_WORDS).saturating_sub(1);
    ours.len() == theirs.len()
        && cuts.any(|cut| theirs.starts_with(&ours[cut..]) && theirs.ends_with(&ours[..cut]))
}

/// Whether a text joins its parts in a way that lets them change places.
fn is_list(words: &[WeightedWord]) -> bool {
    let joiners = ["and", "or", "because", "if", "when", "和", "或", "因", "如"]
        .map(|word| hash(stem(word).as_str()));
    words.iter().any(|word| joiners.contains(&word.hash))
}

/// Returns the pieces of a text that have a sign in them, such as `../utils`, `-v` and `>=`.
fn symbols(text: &str) -> Vec<String> {
    let is_gap =
        |c: char| c.is_whitespace() || "`\",;".contains(c) || !(c.is_ascii() || is_sign(c));
    text.split(is_gap).filter_map(symbol).collect()
}

/// Whether a character beyond ASCII is a sign with a meaning, such as `≥`, `→`, `€` or `❌`.
fn is_sign(c: char) -> bool {
    use GeneralCategory::{CurrencySymbol, MathSymbol, OtherSymbol};
    !c.is_ascii() && matches!(get_general_category(c), MathSymbol | CurrencySymbol | OtherSymbol)
}

/// Returns a piece of text without the punctuation and emphasis around it, if it still has a sign.
fn symbol(piece: &str) -> Option<String> {
    let piece =
        piece.trim_start_matches(['\'', '(']).trim_end_matches(['\'', ')', '.', ':', '!', '?']);
    let is_emphasised = piece.starts_with('*') && piece.ends_with('*');
    let piece = if is_emphasised {
        piece.trim_matches('*')
    } else {
        piece.trim_start_matches("**").trim_end_matches("**")
    };
    let has_sign = piece.contains(|c: char| (c.is_ascii_punctuation() && c != '\'') || is_sign(c));
    let is_markdown_marker = ["-", "#", "##"].contains(&piece);
    if !has_sign || is_markdown_marker {
        return None;
    }
    let is_hyphenated_word =
        piece.chars().all(|c| c.is_alphabetic() || "-'".contains(c)) && !piece.starts_with('-');
    Some(if is_hyphenated_word { piece.to_lowercase() } else { piece.to_owned() })
}

fn weight(words: &[WeightedWord]) -> f64 {
    words.iter().map(|word| word.weight).sum()
}

fn hashes(words: &[WeightedWord]) -> Vec<u64> {
    words.iter().map(|word| word.hash).collect()
}

fn hash(value: impl std::hash::Hash) -> u64 {
    rustc_hash::FxBuildHasher.hash_one(value)
}

#[cfg(test)]
mod tests {
    use super::{Relation::*, *};

    #[test]
    fn small_differences_that_matter_are_no_duplicates() {
        for (old, new, expected) in [
            ("Use pnpm, not npm", "use PNPM, not npm.", Same),
            ("Uploads stop at 25 MB", "Remember: uploads stop at 25MB", Same),
            ("請使用 pnpm", "使用pnpm。", Same),
            ("Use pnpm, not npm", "Use npm, not pnpm", Contradicts),
            ("用 pnpm，不要用 npm", "用 npm，不要用 pnpm", Contradicts),
            ("Keep node >= 20", "Keep node <= 20", Contradicts),
            ("Run curl with -v", "Run curl with -V", Contradicts),
            ("The column is userId", "The column is userID", Contradicts),
            ("Retry uploads", "Never retry uploads", Contradicts),
            ("Staging is on port 8080", "Staging is on port 8443", Contradicts),
            ("Retry uploads", "Retry uploads three times with backoff", Updates),
            (
                "In staging, use SQLite. In production, use Postgres.",
                "In staging, use Postgres. In production, use SQLite.",
                Contradicts,
            ),
            ("Retry uploads", "Retry uploads, but never downloads", Updates),
            ("先跑迁移，日志留七天", "日志留七天，先跑迁移", Updates),
            ("The table is user", "The table is users", Updates),
            ("Import from ../utils", "Import from ./utils", Contradicts),
            ("Ignore *.log", "Ignore .log", Contradicts),
            ("Name it foo_test.py", "Name it foo-test.py", Contradicts),
            ("Set LOG_LEVEL first", "Set log_level first", Contradicts),
            ("Links carry 100 Mb", "Links carry 100 MB", Contradicts),
            ("???", "!!!", Unrelated),
            ("Migrations should be reviewed", "Migrations must be reviewed", Updates),
            ("Ask before changing DNS", "Ask IT before changing DNS", Updates),
            ("The default locale is it", "The default locale is be", Updates),
            ("Separate fields with ,", "Separate fields with ;", Updates),
            ("Run the tests", "Always run the tests", Updates),
            ("Do not squash", "Never squash", Updates),
            ("Don't squash", "Do not squash", Same),
            ("We run the migrations", "You run the migrations", Updates),
            ("迁移要评审", "迁移都要评审", Updates),
            ("Deploy on Fridays?", "Deploy on Fridays", Updates),
            ("No, push tags", "No push tags", Updates),
            ("✅ Squash commits", "❌ Squash commits", Contradicts),
            ("Edit `Makefile`", "Edit `makefile`", Contradicts),
        ] {
            assert_eq!(
                Statement::read(new).relation_to(&Statement::read(old)),
                expected,
                "{old} / {new}"
            );
        }
    }
}
