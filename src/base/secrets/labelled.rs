//! Secrets that the name before them gives away: `DB_PASSWORD=…`, `"api_key": "…"`, `密码：…`.

use std::ops::Range;

use super::{
    scan::{ahead, run},
    values::{bare, is_placeholder, is_reference, looks_random, quoted},
    words::{is_code, is_name, is_prose, is_variable_or_command, looks_generated},
};

/// What a label says that its value is.
#[derive(Clone, Copy, PartialEq)]
enum SecretKind {
    /// People choose passwords, so one may be short, or a plain word.
    Password,
    /// A key is mostly a machine's choice, and the same label often holds the name of one.
    Key,
    /// Programs use `token`, `cookie` and a bare `KEY` for much else, so only the value can tell.
    Token,
}

/// What stands between a label and the text after it, which shows how surely that is its value.
#[derive(Clone, Copy, PartialEq)]
enum Separator {
    Equals,
    /// An equals sign with a space after it, as programs and some settings files have.
    Assignment,
    Colon,
    /// `is`, 是, a space, a line break, or any sign after a name that only contains a label.
    Loose,
}

/// The endings of the names that label a password.
const PASSWORD_ENDINGS: &[&str] = &["password", "passwd", "passphrase", "pwd"];
/// The endings of the names that may label a token.
const TOKEN_ENDINGS: &[&str] = &["token", "credential", "credentials", "cookie"];
/// The words that make a `key` a secret one.
#[rustfmt::skip]
const SECRET_QUALIFIERS: &[&str] = &[
    "api", "access", "secret", "private", "app", "auth", "account", "signing", "encryption", "master",
];
/// The words before a label that make it no secret, as in `next_token` or "removed the secret:".
#[rustfmt::skip]
const PUBLIC_QUALIFIERS: &[&str] = &[
    "public", "publishable", "cache", "primary", "foreign", "partition", "sort", "idempotency",
    "next", "page", "continuation", "existing", "pull", "ed the",
];
/// The words after a label that make it a fact about the secret, as in `PASSWORD_FILE`.
#[rustfmt::skip]
const FACT_ENDINGS: &[&str] = &[
    "file", "path", "dir", "url", "uri", "name", "id", "type", "hash", "length", "ttl", "expiry",
    "header", "endpoint", "version", "algorithm", "env", "arn", "regex", "pattern", "policy",
];
#[rustfmt::skip]
const CHINESE_LABELS: &[(&str, SecretKind)] = &[
    ("密码", SecretKind::Password), ("密碼", SecretKind::Password), ("口令", SecretKind::Password),
    ("密钥", SecretKind::Key), ("秘钥", SecretKind::Key), ("私钥", SecretKind::Key), ("密鑰", SecretKind::Key),
    ("金鑰", SecretKind::Key), ("私鑰", SecretKind::Key), ("令牌", SecretKind::Key), ("權杖", SecretKind::Key),
    ("凭证", SecretKind::Key), ("凭据", SecretKind::Key),
];

/// Finds the secret after the ASCII word at `word`, if that word is a label.
pub fn after_word(text: &str, word: Range<usize>) -> Option<Range<usize>> {
    let (before, name) =
        (&text[..word.start], text[word.clone()].trim_end_matches(|c: char| c.is_ascii_digit()));
    let is_variable = before.ends_with('_');
    let label = if ends_with_any(name, PASSWORD_ENDINGS)
        || (name.eq_ignore_ascii_case("pass") && is_variable)
    {
        SecretKind::Password
    } else if ends_with_any(name, &["secret"])
        || (ends_with_any(name, &["key"])
            && follows_any(&text[..word.start + name.len() - 3], SECRET_QUALIFIERS))
    {
        SecretKind::Key
    } else if ends_with_any(name, TOKEN_ENDINGS) || (name == "KEY" && is_variable) {
        SecretKind::Token
    } else {
        return None;
    };
    // The rest of a name such as `DB_PASSWORD_PROD`.
    let rest = ahead(text, word.end);
    let rest = &rest[..run(rest, 0, |byte| byte.is_ascii_alphanumeric() || byte == b'_')];
    if ends_with_any(rest, FACT_ENDINGS)
        || (label != SecretKind::Password && is_public(&text[..word.start + name.len()]))
    {
        return None;
    }
    let end = word.end + rest.len();
    if before.ends_with('<') && text[end..].starts_with('>') {
        let (value, after) = ahead(text, end + 1).split_once("</")?;
        let is_secret = after.starts_with(name) && is_quoted_secret(value, label, Separator::Colon);
        return is_secret.then_some(end + 1..end + 1 + value.len());
    }
    let (separator, start) =
        separator_after(text, end, label == SecretKind::Password || is_flag(&text[..end]))?;
    if start <= end {
        return None;
    }
    value_at(text, start, label, if rest.is_empty() { separator } else { Separator::Loose })
}

/// Finds the secret after a Chinese label that starts at `start`.
pub fn after_chinese(text: &str, start: usize) -> Option<Range<usize>> {
    let (name, label) = CHINESE_LABELS.iter().find(|(name, _)| text[start..].starts_with(name))?;
    let (separator, start) = separator_after(text, start + name.len(), true)?;
    // A password may itself be Chinese. Its digits tell it from prose, where a unit follows them.
    let words = ahead(text, start).split(|c: char| !c.is_alphanumeric()).next()?;
    let digits = words.bytes().rev().take_while(u8::is_ascii_digit).count();
    let is_chinese_password = separator != Separator::Loose
        && digits >= 3
        && !words.is_ascii()
        && !is_prose(words)
        && words.chars().count() <= 16;
    value_at(text, start, *label, separator)
        .or(is_chinese_password.then_some(start..start + words.len()))
}

/// Tells whether the text ends in a name such as `next_token` or `existingSecret`.
fn is_public(text: &str) -> bool {
    let mut labels = TOKEN_ENDINGS.iter().chain(&["secret", "key"]);
    labels.any(|label| {
        ends_with_any(text, &[label])
            && follows_any(&text[..text.len() - label.len()], PUBLIC_QUALIFIERS)
    })
}

fn ends_with_any(text: &str, endings: &[&str]) -> bool {
    endings.iter().any(|ending| {
        let start = text.len().checked_sub(ending.len());
        start.is_some_and(|start| text.as_bytes()[start..].eq_ignore_ascii_case(ending.as_bytes()))
    })
}

/// Tells whether `before` ends with one of `words`, apart from one joining character.
fn follows_any(before: &str, words: &[&str]) -> bool {
    ends_with_any(before.strip_suffix(['_', '-', ' ', '.']).unwrap_or(before), words)
}

/// Tells whether the text ends in a command-line flag such as `--api-key`.
fn is_flag(text: &str) -> bool {
    let word = text
        .bytes()
        .rev()
        .take(40)
        .take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'-');
    text[text.len() - word.count()..].starts_with("--")
}

/// Reads what joins a label to its value, and returns it with the place where the value starts.
fn separator_after(
    text: &str,
    label_end: usize,
    space_will_do: bool,
) -> Option<(Separator, usize)> {
    let sample = ahead(text, label_end);
    // The label may be quoted, bold, or a subscript: `"password": `, `**Password:** `.
    let rest =
        sample.trim_start_matches(['"', '\'', '`', '*', ']']).trim_start_matches([' ', '\t']);
    let after = |separator: Separator, signs: &[&str]| {
        Some((separator, signs.iter().find_map(|sign| rest.strip_prefix(sign))?))
    };
    let after_clause = || {
        let (clause, value) = rest.split_once(" is ").or(rest.split_once(": "))?;
        let is_clause = ["for ", "of ", "to "].iter().any(|word| clause.starts_with(word));
        (is_clause && clause.len() < 60 && !clause.contains(['\n', ',']))
            .then_some((Separator::Loose, value))
    };
    let (separator, rest) = after(Separator::Assignment, &["=>", ":=", "= "])
        .or_else(|| after(Separator::Equals, &["=", "＝"]))
        .or_else(|| after(Separator::Loose, &[":\n", ":\r\n", "：\n"]))
        .or_else(|| {
            after(
                Separator::Colon,
                &[":** ", "：**", ":", "：", "是：", "为：", "是:", "为:", "is:"],
            )
        })
        .or_else(|| {
            after(Separator::Loose, &["is ", "是", "为", "為", "改成", "改为", "设为", "设置为"])
        })
        .or_else(after_clause)
        .or(space_will_do.then_some((Separator::Loose, rest)))?;
    let rest = rest.trim_start_matches([' ', '\t', '\u{3000}']);
    (!rest.starts_with(['=', ':'])).then_some((separator, label_end + sample.len() - rest.len()))
}

/// Finds the value that starts at `start`, quoted or not, if it could be a secret.
fn value_at(
    text: &str,
    start: usize,
    label: SecretKind,
    separator: Separator,
) -> Option<Range<usize>> {
    if let Some(value) = quoted(text, start) {
        return is_quoted_secret(&text[value.clone()], label, separator).then_some(value);
    }
    let start = start + usize::from(text[start..].starts_with(['"', '\'', '`']));
    let sample = ahead(text, start);
    let (value, after) = sample.split_at(bare(sample, 0).end);
    let is_key = separator == Separator::Loose && after.starts_with(':');
    // `x = name;` and `x: Type,` are code, where a settings file would end the line.
    let ends_statement = match separator {
        Separator::Assignment => {
            after.starts_with([';', ',', ')']) && value.starts_with(char::is_lowercase)
        }
        Separator::Colon => after.starts_with([')', ';']) || after.starts_with(",\n"),
        Separator::Equals | Separator::Loose => false,
    };
    let is_in_code = separator == Separator::Assignment || after.starts_with([')', ',']);
    if is_in_code && is_variable_or_command(value) {
        return None;
    }
    let after = after.trim_start_matches([' ', '\t', '.', ',', ';']);
    let is_last = after.is_empty() || after.starts_with(['\n', '\r', '#', '}', '，', '。']);
    if is_key || !is_bare_secret(value, label, separator, is_last && !ends_statement) {
        return None;
    }
    Some(bare(text, start))
}

/// Tells whether a value that was in quotes is a secret.
fn is_quoted_secret(value: &str, label: SecretKind, separator: Separator) -> bool {
    if is_placeholder(value) || is_reference(value) || is_prose(value) {
        return false;
    }
    let is_one_word = !value.contains(' ');
    match (separator, label) {
        (Separator::Loose, SecretKind::Password) => is_one_word && looks_random(value),
        (Separator::Loose, _) | (_, SecretKind::Token) => is_one_word && is_token(value),
        // Text that starts with a space lies between two quoted texts.
        (_, SecretKind::Password) => {
            let is_variable = is_name(value) && value.starts_with("password");
            !value.starts_with(' ') && !is_variable
        }
        (_, SecretKind::Key) => is_one_word && value.len() >= 8 && !is_name(value),
    }
}

/// Tells whether an unquoted value is a secret. `is_last` says that nothing follows it in its
/// clause.
fn is_bare_secret(value: &str, label: SecretKind, separator: Separator, is_last: bool) -> bool {
    if is_placeholder(value) || is_reference(value) || is_code(value) {
        return false;
    }
    let is_number = value.bytes().all(|byte| byte.is_ascii_digit()) || value.starts_with("0x");
    let is_strong = if is_number { value.len() >= 6 } else { looks_random(value) };
    match (separator, label) {
        (Separator::Equals, SecretKind::Password) => value.len() >= 3,
        (Separator::Loose, SecretKind::Password) => is_strong,
        (_, SecretKind::Password) => is_strong || (is_last && value.len() >= 4),
        // A variable in a shell or in `.env` holds the secret itself, and seldom its name.
        (Separator::Equals, SecretKind::Key) => (is_strong && !is_number) || value.len() >= 16,
        (Separator::Equals, SecretKind::Token) => {
            is_token(value) || value.matches('-').count() >= 3
        }
        (Separator::Loose, _) | (_, SecretKind::Token) => is_token(value),
        (_, SecretKind::Key) => {
            let is_long = value.len() >= 16 && is_last;
            is_token(value) || (!is_name(value) && ((is_strong && !is_number) || is_long))
        }
    }
}

/// Tells whether `value` could be a token by itself: drawn at random, or one word with a number in it.
fn is_token(value: &str) -> bool {
    let digits = value.bytes().filter(u8::is_ascii_digit).count();
    let is_word_with_number = value.len() >= 8
        && (3..value.len()).contains(&digits)
        && !value.starts_with("0x")
        && value.chars().all(|c| c.is_ascii_alphanumeric() || "!@#$%".contains(c));
    looks_generated(value) || is_word_with_number
}

/// Finds a password that closely follows bytes which did not decode, since those may be its label.
/// With no label to go by, the word must switch between letters and digits three times.
pub fn after_undecoded(text: &str, word: Range<usize>) -> Option<Range<usize>> {
    if word.len() < 8 {
        return None;
    }
    let mut before = text[..word.start].chars().rev().take(4);
    if !before.any(|c| c == char::REPLACEMENT_CHARACTER) {
        return None;
    }
    let pairs = text.as_bytes()[word.clone()].windows(2);
    let switches = pairs.filter(|pair| pair[0].is_ascii_digit() != pair[1].is_ascii_digit());
    if switches.count() >= 3 { Some(word) } else { None }
}
