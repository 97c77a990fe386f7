//! Tells whether two short texts say the same, disagree, or one adds to the other.
//!
//! It goes by words and their order, so it knows no synonyms. When in doubt, two texts are not the
//! same.

use std::hash::BuildHasher;

use rustc_hash::FxHashSet;
use similar::{Algorithm, DiffOp, capture_diff_slices};
use unicode_normalization::UnicodeNormalization;

use super::{
    sentences,
    stem::stem,
    stop_words::is_stop_word,
    tokens::{Role, tokens},
};

/// Longer texts are compared word for word, but aligned only this far.
const ALIGNED: usize = 300;
/// Words whose absence changes no rule.
#[rustfmt::skip]
const FILLERS: &[&str] = &[
    "a", "an", "the", "is", "are", "be", "do", "does", "please", "that", "so", "we", "you", "our",
    "your", "it", "its", "should", "must", "always", "的", "了", "是", "就", "请", "要", "都", "吧",
    "啊", "之", "需",
];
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
#[rustfmt::skip]
const DENIALS: &[&str] = &[
    "not", "no", "never", "dont", "doesnt", "isnt", "arent", "cannot", "cant", "wont", "shouldnt",
    "mustnt", "didnt", "不", "别", "勿", "没",
];
/// These deny too, but are words in their own right.
const BANS: [&str; 9] =
    ["avoid", "forbidden", "without", "banned", "disabled", "禁止", "无需", "避免", "严禁"];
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
    Same,
    Contradicts,
    /// It adds to the old one, words it anew, or says that something has changed.
    Updates,
    Unrelated,
}

#[derive(Clone, Copy)]
struct Unit {
    hash: u64,
    /// The same without stemming: `users` is another table than `user`.
    spelling: u64,
    /// How much it says of the subject: nothing for a function word, half for a Chinese character.
    weight: f64,
}

pub struct Statement {
    units: Vec<Unit>,

    /// The paths, flags and signs as they were typed, which the words leave out.
    symbols: Vec<String>,
    /// Names such as `userId`, whose letter case matters.
    cased: Vec<String>,
    denials: usize,
    tells_of_change: bool,
}

impl Statement {
    pub fn read(text: &str) -> Self {
        let typed: &str = &without_opening(text).nfkc().collect::<String>();
        let text = &with_numbers_apart(typed);
        let (mut units, mut denials) = (Vec::new(), 0);
        for clause in sentences(text) {
            let all = tokens(clause);
            for (position, token) in
                all.iter().enumerate().filter(|(_, token)| token.role.is_sequential())
            {
                let word = token.spelling();
                let is_denial = DENIALS.contains(&word);
                denials += usize::from(is_denial);
                // `A` is a name, unless it starts a sentence.
                let is_name = position > 0 && &clause[token.span.clone()] == "A";
                if is_name || !FILLERS.contains(&word) {
                    let weight = if is_denial || is_stop_word(word) {
                        0.0
                    } else if token.role == Role::Character {
                        0.5
                    } else {
                        1.0
                    };
                    units.push(Unit {
                        hash: hash(if is_denial { "not" } else { &token.term }),
                        spelling: hash(if is_denial { "not" } else { word }),
                        weight,
                    });
                }
            }
        }
        let plain = format!(
            " {} ",
            text.to_lowercase().replace(|c: char| c.is_ascii_punctuation() || c == '\n', " ")
        );
        let words = || text.split(|c: char| !c.is_ascii_alphanumeric());
        let is_cased = |word: &&str| {
            word.bytes().skip(1).any(|byte| byte.is_ascii_uppercase())
                && word.bytes().any(|byte| byte.is_ascii_lowercase())
        };
        let measures = words()
            .zip(words().skip(1))
            .filter(|(number, unit)| {
                number.starts_with(char::is_numeric) && unit.starts_with(char::is_uppercase)
            })
            .map(|(_, unit)| unit);
        Self {
            symbols: if units.is_empty() { vec![text.trim().to_owned()] } else { symbols(typed) },
            units,
            cased: words()
                .filter(is_cased)
                .chain(measures)
                .take(ALIGNED)
                .map(str::to_owned)
                .collect(),
            denials: denials + BANS.iter().filter(|ban| plain.contains(**ban)).count(),
            tells_of_change: CHANGES.iter().any(|words| plain.contains(words)),
        }
    }

    /// A hash of its words in any order, which two texts that say the same always share.
    pub fn bag(&self) -> u64 {
        self.units.iter().fold(0, |sum, unit| sum.wrapping_add(hash(unit.hash)))
    }

    /// How many words of substance it has.
    pub fn weight(&self) -> f64 {
        weight(&self.units)
    }

    /// The hashes of those words. Two Chinese characters in a row make one.
    pub fn keys(&self) -> Vec<u64> {
        let words = self.units.iter().filter(|unit| unit.weight == 1.0).map(|unit| unit.hash);
        let pairs = self.units.windows(2).filter(|pair| pair.iter().all(|unit| unit.weight == 0.5));
        let mut keys: Vec<u64> = words.chain(pairs.map(|pair| hash(hashes(pair)))).collect();
        keys.sort_unstable();
        keys.dedup();
        keys
    }

    /// Whether both start with the same word of substance, as two statements about one thing do.
    pub fn has_subject_of(&self, other: &Self) -> bool {
        let subject =
            |said: &Self| said.units.iter().find(|unit| unit.weight > 0.0).map(|unit| unit.hash);
        subject(self) == subject(other)
    }

    pub fn denies(&self) -> bool {
        self.denials > 0
    }

    /// Whether it has the gist of each sentence of `text`.
    pub fn covers_each_sentence_of(&self, text: &str) -> bool {
        let mut said = sentences(text).into_iter().map(Self::read);
        said.all(|sentence| sentence.weight() < 2.0 || sentence.share_in(self) >= 0.5)
    }

    pub fn tells_of_change(&self) -> bool {
        self.tells_of_change
    }

    /// The share of its substance that `other` has too, in any order.
    pub fn share_in(&self, other: &Self) -> f64 {
        let theirs: FxHashSet<u64> = other.units.iter().map(|unit| unit.hash).collect();
        self.units
            .iter()
            .filter(|unit| theirs.contains(&unit.hash))
            .map(|unit| unit.weight)
            .sum::<f64>()
            / self.weight().max(0.5)
    }

    pub fn relation_to(&self, old: &Self) -> Relation {
        let (ours, theirs) = (hashes(&self.units), hashes(&old.units));
        if ours == theirs {
            let is_recased = |name: &String| {
                !old.cased.contains(name)
                    && old.cased.iter().any(|other| other.eq_ignore_ascii_case(name))
            };
            let is_same = self.symbols == old.symbols && !self.cased.iter().any(is_recased);
            return match is_same {
                true if self
                    .units
                    .iter()
                    .zip(&old.units)
                    .all(|(a, b)| a.spelling == b.spelling) =>
                {
                    Relation::Same
                }
                true => Relation::Updates,
                false if ours.is_empty() => Relation::Unrelated,
                false => Relation::Contradicts,
            };
        }
        let (kept, known) = (old.share_in(self), self.share_in(old));
        let shared = kept * old.weight();
        // A long note holds the words of any short one.
        if shared < 1.0 || kept.min(known) < 0.15 || kept.max(known) < 0.5 {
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
        let (ours, theirs) =
            (&ours[..ours.len().min(ALIGNED)], &theirs[..theirs.len().min(ALIGNED)]);
        let swaps: Vec<(f64, f64)> = capture_diff_slices(Algorithm::Myers, theirs, ours)
            .into_iter()
            .filter(|step| matches!(step, DiffOp::Replace { .. }))
            .map(|step| {
                (weight(&old.units[step.old_range()]), weight(&self.units[step.new_range()]))
            })
            .collect();
        let is_denied = (self.denials > 0) != (old.denials > 0);
        let real_swaps =
            swaps.iter().filter(|(before, after)| *before > 0.0 && *after > 0.0).count();
        match () {
            // The same words in another order: "npm, not pnpm" and "pnpm, not npm".
            () if kept.min(known) > 0.95
                && (is_denied
                    || !swaps.is_empty()
                    || self.denials > 0
                    || !is_list(&self.units) && ours.len() == theirs.len()) =>
            {
                Relation::Contradicts
            }
            () if kept >= 0.9 && self.weight() >= old.weight() + 1.5 => Relation::Updates,
            () if is_denied && kept.min(known) >= 0.5 && real_swaps <= 1 => Relation::Contradicts,
            () if kept.max(known) >= 0.9 && swaps.is_empty() => Relation::Updates,
            () if real_swaps <= 1 && !swaps.is_empty() && kept.min(known) >= 0.5 => {
                Relation::Contradicts
            }
            () if kept.min(known) >= 0.7 || kept >= 0.8 => Relation::Updates,
            () => Relation::Unrelated,
        }
    }
}

fn without_opening(text: &str) -> &str {
    let text = text.trim_start();
    let rest = |opening: &&str| {
        let (start, rest) = text.split_at_checked(opening.len())?;
        (start.eq_ignore_ascii_case(opening)
            && !rest.starts_with(|c: char| c.is_ascii_alphanumeric()))
        .then_some(rest)
    };
    OPENINGS.iter().find_map(rest).unwrap_or(text)
}

/// `25MB` as `25 MB` and `vue3` as `vue 3`, but `5.15` as one word.
fn with_numbers_apart(text: &str) -> String {
    let (mut spaced, mut last) = (String::with_capacity(text.len()), ' ');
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

fn is_rotation(ours: &[u64], theirs: &[u64]) -> bool {
    // A single word at the other end is more likely to have changed its role.
    let mut cuts = 2..ours.len().min(ALIGNED).saturating_sub(1);
    ours.len() == theirs.len()
        && cuts.any(|cut| theirs.starts_with(&ours[cut..]) && theirs.ends_with(&ours[..cut]))
}

/// Whether a text joins its parts in a way that lets them change places.
fn is_list(units: &[Unit]) -> bool {
    let joiners = ["and", "or", "because", "if", "when", "和", "或", "因", "如"]
        .map(|word| hash(stem(word).as_str()));
    units.iter().any(|unit| joiners.contains(&unit.hash))
}

fn symbols(text: &str) -> Vec<String> {
    let symbol = |piece: &str| {
        let piece =
            piece.trim_start_matches(['\'', '(']).trim_end_matches(['\'', ')', '.', ':', '!', '?']);
        let is_emphasised = piece.starts_with('*') && piece.ends_with('*');
        let piece = if is_emphasised {
            piece.trim_matches('*')
        } else {
            piece.trim_start_matches("**").trim_end_matches("**")
        };
        let is_word =
            piece.chars().all(|c| c.is_alphabetic() || "-'".contains(c)) && !piece.starts_with('-');
        let has_sign =
            piece.contains(|c: char| (c.is_ascii_punctuation() && c != '\'') || "≤≥≠".contains(c));
        (has_sign && !["-", "#", "##"].contains(&piece))
            .then(|| if is_word { piece.to_lowercase() } else { piece.to_owned() })
    };
    let is_gap =
        |c: char| c.is_whitespace() || "`\",;".contains(c) || !(c.is_ascii() || "≤≥≠".contains(c));
    text.split(is_gap).filter_map(symbol).collect()
}

fn weight(units: &[Unit]) -> f64 {
    units.iter().map(|unit| unit.weight).sum()
}

fn hashes(units: &[Unit]) -> Vec<u64> {
    units.iter().map(|unit| unit.hash).collect()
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
        ] {
            assert_eq!(
                Statement::read(new).relation_to(&Statement::read(old)),
                expected,
                "{old} / {new}"
            );
        }
    }
}
