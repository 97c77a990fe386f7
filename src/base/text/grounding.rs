//! Finds what a language model made up.

use rustc_hash::FxHashSet;

use super::{
    Statement, is_everyday,
    keywords::chinese_names,
    sentences,
    stop_words::{is_common, is_stop_word},
    tokens::{Role, Token, tokens},
};

/// The numbers that are written as words. `one` and `two` are too common in plain prose to count.
#[rustfmt::skip]
const NUMBERS: &[&str] = &[
    "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve", "fifteen",
    "twenty", "thirty", "forty", "fifty", "sixty", "ninety", "hundred", "thousand", "million",
    "dozen", "twice",
];
/// The units that state a fact when they follow a number.
const UNITS: &[&str] =
    &["millisecond", "second", "minute", "hour", "day", "week", "month", "year", "percent", "byte"];

/// The share of their words that two sentences must have in common to be about one thing.
const SAME_WORDS_SHARE: f64 = 0.6;

/// Finds the first sentence of `draft` that has the words of one in its sources, and says the
/// opposite.
pub fn reversal<'a>(draft: &'a str, sources: &[&str]) -> Option<&'a str> {
    let said: Vec<Statement> =
        sources.iter().flat_map(|text| sentences(text)).map(Statement::read).collect();
    sentences(draft).into_iter().find(|sentence| {
        let new = Statement::read(sentence);
        let mut alike = said
            .iter()
            .filter(|old| new.share_in(old).min(old.share_in(&new)) >= SAME_WORDS_SHARE)
            .peekable();
        alike.peek().is_some() && alike.all(|old| old.denies() != new.denies())
    })
}

/// Finds the first number, identifier or name in `draft` that none of its sources has.
pub fn invention<'a>(draft: &'a str, sources: &[&str]) -> Option<&'a str> {
    let source = sources.join("\n");
    let known: FxHashSet<_> = tokens(&source).into_iter().map(|token| token.term).collect();
    let token = tokens(draft)
        .into_iter()
        .find(|token| is_particular(draft, token) && !known.contains(&token.term));
    token
        .map(|token| &draft[token.span])
        .or_else(|| chinese_names(draft).into_iter().find(|name| !source.contains(name)))
}

/// Tells whether a token of `draft` is a number, a unit, an identifier or a name.
fn is_particular(draft: &str, token: &Token) -> bool {
    let typed = &draft[token.span.clone()];
    let is_plain =
        is_stop_word(token.spelling()) || is_everyday(&token.term) || is_common(token.spelling());
    let before = draft[..token.span.start].trim_end_matches(' ');
    let is_unit = before.ends_with(|c: char| c.is_ascii_digit())
        && UNITS.contains(&token.spelling().trim_end_matches('s'));
    match token.role {
        Role::Compound => typed.contains(|c: char| c.is_ascii_digit() || "_./\\:@".contains(c)),
        Role::Word => {
            typed.contains(char::is_numeric)
                || is_unit
                || NUMBERS.contains(&token.spelling())
                || draft[..token.span.start].ends_with("--")
                || (typed.contains(char::is_uppercase) && !is_plain)
                || is_in_code(draft, token.span.start)
        }
        Role::Character => "二两三四五六七八九十百千万".contains(typed),
        Role::Pair | Role::Part => false,
    }
}

/// Tells whether `offset` lies between backticks.
fn is_in_code(text: &str, offset: usize) -> bool {
    text[..offset].matches('`').count() % 2 == 1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn new_particulars_are_found_and_new_wording_is_not() {
        let sources = ["Staging listens on port 8443, see deploy/app.yml", "数据库放在上海"];
        assert_eq!(
            invention("The staging port is 8443, as deploy/app.yml says. 数据库位于上海", &sources),
            None
        );
        assert_eq!(invention("Ensure that staging listens. Avoid other ports.", &sources), None);
        let ban = ["Never run the migrations at noon."];
        assert!(reversal("Always run the migrations at noon.", &ban).is_some());
        assert_eq!(reversal("Avoid running migrations at noon.", &ban), None);
        for (draft, made_up) in [
            ("port 8080", "8080"),
            ("see deploy/db.yml", "deploy/db.yml"),
            ("ask Redis", "Redis"),
            ("Redis listens", "Redis"),
            ("wait fifteen minutes", "fifteen"),
            ("8443 hours", "hours"),
            ("use --dry", "dry"),
            ("run `kubectl`", "kubectl"),
            ("数据库放在北京", "北京"),
        ] {
            assert_eq!(invention(draft, &sources), Some(made_up));
        }
    }
}
