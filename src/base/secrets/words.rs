//! Tells what people write (names, code and prose) from what a machine has drawn at random.

/// Words that a sentence about a password has, and a passphrase seldom does.
#[rustfmt::skip]
const PROSE_WORDS: &[&str] = &[
    "a", "an", "the", "is", "are", "be", "not", "no", "to", "of", "for", "in", "or", "your", "must",
    "should", "enter", "password", "passwords", "required", "invalid", "characters", "at", "least", "too", "short", "see", "ask",
];
/// The characters of Chinese sentences that state a rule, a limit or a place.
const PROSE_CHARACTERS: &str =
    "不须須需应應能至最少超过過于於长長度位限见見第每共效期端参參错錯误誤密码碼请請输輸入";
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
        let digits = word.len() - letters.len();
        (digits < 2 || letters == "v") && letters.chars().all(char::is_alphabetic)
    };
    let says_what_it_is = words.iter().any(|word| {
        let word = word.to_ascii_lowercase();
        ["cert", "tls", "cred"].iter().any(|start| word.starts_with(start))
    });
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
    let is_chinese = PROSE_CHARACTERS.chars().filter(|c| value.contains(*c)).count() >= 2;
    let is_english = value.contains(' ')
        && (value.split(' ').filter(|word| is_prose_word(word)).count() >= 2
            || value.to_ascii_lowercase().contains("password"));
    // A number as long as a PIN may be the password that the sentence tells.
    let has_pin = value.split(|c: char| !c.is_ascii_digit()).any(|digits| digits.len() >= 6);
    !has_pin && (is_chinese || is_english)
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
    let starts_lower = name.starts_with(|c: char| c.is_ascii_lowercase());
    if is_cmdlet(expression) || (starts_lower && rest.starts_with("->")) {
        return true;
    }
    if !rest.is_empty() {
        let arguments = rest.strip_prefix('!').unwrap_or(rest);
        let goes_on = arguments
            .split_once([')', ']'])
            .is_some_and(|(_, after)| after.starts_with(char::is_alphanumeric));
        let is_year = !starts_lower && arguments.bytes().filter(u8::is_ascii_digit).count() >= 4;
        return arguments.starts_with(['(', '[', '<'])
            && !goes_on
            && !is_year
            && !looks_generated(arguments);
    }
    let lower = name.to_ascii_lowercase();
    let names_a_secret =
        ["passw", "secret", "token", "_key"].iter().any(|word| lower.contains(word));
    if name.contains(['.', ':']) && names_a_secret {
        return true;
    }
    let is_identifier =
        name.contains('_') || name.bytes().skip(1).any(|byte| byte.is_ascii_uppercase());
    let has_sigil = value.starts_with('&') || (expression.len() < value.len() && starts_lower);
    let is_member = name.contains("::") || (starts_lower && name.contains(['.', ':']));
    let is_type =
        is_identifier && ["Field", "Type", "Input", "String"].iter().any(|it| name.ends_with(it));
    !name.contains(|c: char| c.is_ascii_digit())
        && (has_sigil || is_member || is_type || (names_a_secret && is_identifier))
}

/// Tells whether `value` is built as a program's names are: `user_input`, or `Generate-Password`.
pub fn is_variable_or_command(value: &str) -> bool {
    let is_variable =
        value.contains('_') && value.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_');
    let names_a_secret = ["Password", "Secret", "Token"].iter().any(|noun| value.ends_with(noun));
    is_variable || (names_a_secret && value.contains('-') && is_name(value))
}

fn is_cmdlet(value: &str) -> bool {
    CMDLET_VERBS.iter().filter_map(|verb| value.strip_prefix(verb)).any(|noun| {
        noun.starts_with(|c: char| c.is_ascii_uppercase())
            && noun.trim_end_matches(')').chars().all(char::is_alphabetic)
    })
}
