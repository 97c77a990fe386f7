//! Tells what people write (names, code and prose) from what a machine has drawn at random.

/// Words that a sentence about a password has, and a passphrase seldom does.
#[rustfmt::skip]
const PROSE_WORDS: &[&str] = &[
    "a", "an", "the", "is", "are", "be", "not", "no", "to", "of", "for", "in", "or", "your", "must",
    "should", "enter", "password", "passwords", "required", "invalid", "characters", "see", "ask",
];
/// The characters of Chinese sentences that state a rule, a limit or a place.
const PROSE_CHARACTERS: &str =
    "不须須需应應能至最少多超过過于於长長度位限见見第在的每共约約效期端参參错錯误誤码碼";
/// How PowerShell's commands start.
const CMDLET_VERBS: &[&str] =
    &["Get-", "Read-", "New-", "ConvertTo-", "ConvertFrom-", "Import-", "Invoke-", "Request-"];

/// Tells whether some part of `value` between joints is too jumbled or too long to be words.
pub fn looks_generated(value: &str) -> bool {
    value.split(|c: char| !c.is_ascii_alphanumeric() && !"+/".contains(c)).any(|part| {
        let pieces = pieces_of(part);
        let is_jumbled = part.len() >= 8 && pieces.len() >= 4 && part.len() <= pieces.len() * 3;
        let is_long_number = |piece: &&str| piece.len() >= 8 && is_number(piece);
        let is_hex = part.len() >= 12 && part.bytes().all(|byte| byte.is_ascii_hexdigit());
        is_jumbled || is_hex || pieces.iter().any(|piece| piece.len() > 20 || is_long_number(piece))
    })
}

/// Cuts `getUser2FA` into `get`, `User`, `2` and `FA`.
fn pieces_of(part: &str) -> Vec<&str> {
    let mut pieces = Vec::new();
    let mut start = 0;
    for (at, pair) in part.as_bytes().windows(2).enumerate() {
        let starts_a_word = pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase();
        if starts_a_word || pair[0].is_ascii_digit() != pair[1].is_ascii_digit() || pair[0] == b'/'
        {
            pieces.push(&part[start..=at]);
            start = at + 1;
        }
    }
    pieces.push(&part[start..]);
    pieces
}

fn is_number(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Tells whether `value` names a thing in a few joined words, as `grafana-admin` and `tls.crt` do.
/// More words are a passphrase.
pub fn is_name(value: &str) -> bool {
    let words: Vec<&str> = value.split(['-', '_', '.', '/', ':']).collect();
    let is_word = |word: &&str| {
        let letters = word.trim_end_matches(|c: char| c.is_ascii_digit());
        word.len() - letters.len() <= 2 && letters.chars().all(char::is_alphabetic)
    };
    let says_what_it_is = ["secret", "key", "cert", "tls", "cred"]
        .iter()
        .any(|word| words.last().is_some_and(|last| last.to_ascii_lowercase().starts_with(word)));
    words.len() >= 2
        && (words.len() <= 3 || says_what_it_is)
        && words.iter().all(is_word)
        && !looks_generated(value)
}

/// Tells whether `value` is a sentence or a caption, in English or Chinese.
pub fn is_prose(value: &str) -> bool {
    let is_prose_word = |word: &str| {
        let word = word.trim_matches(|c: char| c.is_ascii_punctuation());
        PROSE_WORDS.iter().any(|usual| word.eq_ignore_ascii_case(usual))
    };
    let is_chinese = value.contains(|c| PROSE_CHARACTERS.contains(c));
    // A number as long as a PIN may be the password that the sentence tells.
    let has_pin = value.split(|c: char| !c.is_ascii_digit()).any(|digits| digits.len() >= 6);
    !has_pin && (is_chinese || (value.contains(' ') && value.split(' ').any(is_prose_word)))
}

/// Tells whether `value` is an expression or a type, such as `config.secret`, `getToken(`, `&Key`
/// or `Read-Host`.
pub fn is_code(value: &str) -> bool {
    let expression = value.trim_start_matches(['&', '*', '(']);
    let is_in_name = |c: char| c.is_ascii_alphanumeric() || "_.:".contains(c);
    let (name, rest) =
        expression.split_at(expression.find(|c| !is_in_name(c)).unwrap_or(expression.len()));
    if name.starts_with(|c: char| c.is_ascii_digit()) || looks_generated(name) {
        return false;
    }
    if is_cmdlet(expression) || rest.starts_with("->") {
        return true;
    }
    if !rest.is_empty() {
        let arguments = rest.strip_prefix('!').unwrap_or(rest);
        let goes_on = arguments
            .split_once([')', ']'])
            .is_some_and(|(_, after)| after.starts_with(char::is_alphanumeric));
        return arguments.starts_with(['(', '[', '<']) && !goes_on && !looks_generated(arguments);
    }
    let names_a_secret = ["password", "passwd", "secret", "token", "key"]
        .iter()
        .any(|word| name.to_ascii_lowercase().contains(word));
    let is_identifier = name.contains('_')
        || name.bytes().skip(1).any(|byte| byte.is_ascii_uppercase())
        || name.eq_ignore_ascii_case("password");
    let has_sigil = expression.len() < value.len();
    !name.contains(|c: char| c.is_ascii_digit())
        && (has_sigil || name.contains(['.', ':']) || (names_a_secret && is_identifier))
}

fn is_cmdlet(value: &str) -> bool {
    CMDLET_VERBS.iter().filter_map(|verb| value.strip_prefix(verb)).any(|noun| {
        noun.starts_with(|c: char| c.is_ascii_uppercase())
            && noun.trim_end_matches(')').chars().all(char::is_alphabetic)
    })
}
