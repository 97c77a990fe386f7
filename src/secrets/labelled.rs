//! Secrets that the words before them give away: `DB_PASSWORD=…`, `Bearer …`, `密码：…`.

use std::ops::Range;

use super::{ahead, is_placeholder, run};

#[derive(Clone, Copy, PartialEq)]
enum Label {
    /// People choose passwords, so one may be short, or a plain word.
    Password,
    /// Machines choose keys, and programs use the word `token` for much else.
    Key,
}

/// How surely the text after a label is its value.
#[derive(Clone, Copy, PartialEq)]
enum Link {
    Equals,
    Colon,
    /// `is`, 是, or just a space.
    Prose,
}

const PASSWORD_ENDINGS: &[&str] = &["password", "passwd", "passphrase", "pwd"];
const KEY_ENDINGS: &[&str] = &["secret", "token", "credential", "credentials", "cookie"];
/// The words that make a `key` a secret one.
const KEY_KINDS: &[&str] = &[
    "api",
    "access",
    "secret",
    "private",
    "app",
    "auth",
    "account",
    "signing",
    "encryption",
    "master",
];
const CHINESE: &[(&str, Label)] = &[
    ("密码", Label::Password),
    ("密碼", Label::Password),
    ("口令", Label::Password),
    ("密钥", Label::Key),
    ("秘钥", Label::Key),
    ("私钥", Label::Key),
    ("密鑰", Label::Key),
    ("金鑰", Label::Key),
    ("私鑰", Label::Key),
    ("令牌", Label::Key),
    ("權杖", Label::Key),
    ("凭证", Label::Key),
    ("凭据", Label::Key),
];
/// What follows a label in schemas and in prose about secrets.
const ORDINARY: &[&str] = &[
    "true",
    "false",
    "null",
    "none",
    "nil",
    "undefined",
    "yes",
    "no",
    "string",
    "str",
    "text",
    "required",
    "optional",
    "hashed",
    "bcrypt",
    "scrypt",
    "empty",
    "unset",
    "redacted",
    "password",
    "1password",
    "bitwarden",
    "keychain",
    "vault",
    "include",
    "omit",
    "same-origin",
];
const ALGORITHMS: &[&str] = &[
    "sha1", "sha2", "sha5", "sha-", "md5", "argon2", "pbkdf2", "base64", "aes", "rsa", "ed25519",
    "oauth",
];

/// The secret after the ASCII word at `word`, if that word is a label.
pub fn after_word(text: &str, word: Range<usize>) -> Option<Range<usize>> {
    let name = &text[word.clone()];
    let before = &text[..word.start];
    let is = |other: &str| name.eq_ignore_ascii_case(other);
    if is("bearer") || is("authorization") {
        return header_value(text, word.end, is("authorization"));
    }
    if (is("u") && before.ends_with(" -")) || (is("user") && before.ends_with(" --")) {
        return login_argument(text, word.end);
    }
    let ends_with =
        |endings: &[&str]| endings.iter().any(|ending| ends_ignoring_case(name, ending));
    let label = if ends_with(PASSWORD_ENDINGS) || (is("pass") && before.ends_with('_')) {
        Label::Password
    } else if ends_with(KEY_ENDINGS)
        || (ends_with(&["key"]) && is_secret_kind(&text[..word.end - 3]))
    {
        Label::Key
    } else {
        return None;
    };
    value_after(text, word.end, label)
}

/// The secret after a Chinese label that starts at `start`.
pub fn after_chinese(text: &str, start: usize) -> Option<Range<usize>> {
    let (name, label) = CHINESE.iter().find(|(name, _)| text[start..].starts_with(name))?;
    value_after(text, start + name.len(), *label)
}

fn ends_ignoring_case(text: &str, ending: &str) -> bool {
    let start = text.len().checked_sub(ending.len());
    start.is_some_and(|start| text.as_bytes()[start..].eq_ignore_ascii_case(ending.as_bytes()))
}

fn is_secret_kind(before_key: &str) -> bool {
    let before = before_key.strip_suffix(['_', '-', ' ', '.']).unwrap_or(before_key);
    KEY_KINDS.iter().any(|kind| ends_ignoring_case(before, kind))
}

fn value_after(text: &str, label_end: usize, label: Label) -> Option<Range<usize>> {
    let sample = ahead(text, label_end);
    // The label may be quoted, bold, or a subscript: `"password": `, `**Password:** `.
    let rest =
        sample.trim_start_matches(['"', '\'', '`', '*', ']']).trim_start_matches([' ', '\t']);
    let strip = |signs: &[&str]| signs.iter().find_map(|sign| rest.strip_prefix(sign));
    let (link, rest) = if let Some(rest) = strip(&["=>", ":=", "=", "＝"]) {
        (Link::Equals, rest)
    } else if let Some(rest) =
        strip(&[":** ", "：**", ":", "：", "是：", "为：", "是:", "为:", "is:"])
    {
        (Link::Colon, rest)
    } else if let Some(rest) = strip(&["is ", "是", "为", "為", "改成", "改为", "设为", "设置为"])
    {
        (Link::Prose, rest)
    } else if label == Label::Password
        || !text[..label_end].ends_with(|c: char| c.is_ascii())
        || is_flag(&text[..label_end])
    {
        (Link::Prose, rest)
    } else {
        return None;
    };
    let rest = rest.trim_start_matches([' ', '\t', '\u{3000}']);
    let start = label_end + sample.len() - rest.len();
    if rest.starts_with(['=', ':'])
        || (start == label_end && text[..start].ends_with(|c: char| c.is_ascii()))
    {
        return None;
    }
    match quoted(text, start) {
        Some(value) => is_quoted_secret(&text[value.clone()], label, link).then_some(value),
        None => {
            let start = start + usize::from(rest.starts_with(['"', '\'', '`']));
            let value = bare(ahead(text, start), 0);
            let after = text[start + value.end..].trim_start_matches([' ', '\t', '.']);
            let is_last =
                after.is_empty() || after.starts_with(['\n', '\r', '#', ',', ';', '}', '，', '。']);
            is_bare_secret(&text[start..start + value.end], label, link, is_last)
                .then(|| bare(text, start))
        }
    }
}

/// Whether the text ends in a command-line flag such as `--api-key`.
fn is_flag(text: &str) -> bool {
    let word = text
        .bytes()
        .rev()
        .take(40)
        .take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'-');
    text[text.len() - word.count()..].starts_with("--")
}

fn quoted(text: &str, start: usize) -> Option<Range<usize>> {
    let sample = ahead(text, start);
    let open = sample.chars().next()?;
    let close = match open {
        '"' | '\'' | '`' => open,
        '“' => '”',
        '「' => '」',
        _ => return None,
    };
    let inside = &sample[open.len_utf8()..];
    let is_end =
        |(at, c): &(usize, char)| *c == '\n' || (*c == close && !inside[..*at].ends_with('\\'));
    let (length, _) = inside.char_indices().find(is_end).filter(|(_, c)| *c == close)?;
    Some(start + open.len_utf8()..start + open.len_utf8() + length)
}

/// An unquoted value: up to a space or a closing mark, without the sentence's punctuation.
fn bare(text: &str, start: usize) -> Range<usize> {
    let end = run(text, start, |byte| byte.is_ascii_graphic() && !b"\"'`".contains(&byte));
    let value = &text[start..end];
    // In a query string or a connection string the next pair is no part of the value.
    let next_pair = value.match_indices(['&', ';']).find(|(at, _)| {
        let name_end = run(value, at + 1, |byte| byte.is_ascii_alphanumeric() || byte == b'_');
        name_end > at + 1 && value[name_end..].starts_with('=')
    });
    let value = &value[..next_pair.map_or(value.len(), |(at, _)| at)];
    start..start + value.trim_end_matches(['.', ',', ';', ':', ')', '}', '?']).len()
}

fn is_quoted_secret(value: &str, label: Label, link: Link) -> bool {
    match (link, label) {
        _ if is_placeholder(value) || is_reference(value) => false,
        (Link::Prose, _) => looks_random(value) && !value.contains(' '),
        (_, Label::Password) => true,
        (_, Label::Key) => value.len() >= 8 && !value.contains(' '),
    }
}

fn is_bare_secret(value: &str, label: Label, link: Link, is_last: bool) -> bool {
    let is_code = |value: &str| {
        let name_end = run(value, 0, |byte| byte.is_ascii_alphabetic() || b"_.:".contains(&byte));
        let is_member = name_end == value.len() && value.contains(['.', ':']);
        is_member || (name_end > 2 && value[name_end..].starts_with(['(', '[', '<']))
    };
    let is_pin = value.len() >= 6 && value.bytes().all(|byte| byte.is_ascii_digit());
    match (link, label) {
        _ if is_placeholder(value) || is_reference(value) || is_code(value) => false,
        (Link::Equals, Label::Password) => value.len() >= 3,
        (Link::Colon, Label::Password) => {
            looks_random(value) || is_pin || (is_last && value.len() >= 4)
        }
        (Link::Prose, Label::Password) => looks_random(value) || is_pin,
        (Link::Equals | Link::Colon, Label::Key) => {
            let is_long = value.len() >= 16 && (is_last || link == Link::Equals);
            looks_random(value) || is_long
        }
        (Link::Prose, Label::Key) => looks_random(value) && value.len() >= 8,
    }
}

/// Whether `value` says where a secret is kept, or what kind it is.
fn is_reference(value: &str) -> bool {
    let lower = value.to_ascii_lowercase();
    let is_variable_name = value.contains('_')
        && value
            .split('_')
            .all(|word| word.len() <= 12 && !word.starts_with(|c: char| c.is_ascii_digit()))
        && value
            .bytes()
            .all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit() || byte == b'_');
    let is_path = ["~/", "./", "../", ".env"].iter().any(|start| value.starts_with(start))
        || (value.starts_with('/') && value == lower);
    is_variable_name
        || is_path
        || value.contains("://")
        || ["process.env", "os.environ", "env:", "secrets."]
            .iter()
            .any(|start| lower.starts_with(start))
        || ORDINARY.contains(&lower.as_str())
        || (value.len() <= 16 && ALGORITHMS.iter().any(|name| lower.starts_with(name)))
}

/// Letters mixed with digits or signs, unlike a word or a measure such as `12-character`.
fn looks_random(value: &str) -> bool {
    let is_measure = value.split(['-', '+', '/']).all(|part| {
        let unit = part.trim_start_matches(|c: char| c.is_ascii_digit());
        part.len() - unit.len() <= 4 && unit.bytes().all(|byte| byte.is_ascii_lowercase())
    });
    value.len() >= 6
        && !is_measure
        && value.contains(|c: char| c.is_ascii_alphabetic())
        && value
            .trim_end_matches(['!', '*'])
            .contains(|c: char| c.is_ascii_digit() || "!@#$%^&*+=".contains(c))
}

/// The credentials in `Bearer …` or `Authorization: Basic …`.
fn header_value(text: &str, word_end: usize, has_scheme: bool) -> Option<Range<usize>> {
    let mut start = run(text, word_end, |byte| b" \t:=\"'".contains(&byte));
    if has_scheme {
        let scheme_end = run(text, start, |byte| byte.is_ascii_alphabetic());
        let is_scheme = |scheme: &&str| text[start..scheme_end].eq_ignore_ascii_case(scheme);
        if !text[word_end..start].contains([':', '=']) {
            return None;
        }
        if ["bearer", "basic", "token"].iter().any(is_scheme) {
            start = run(text, scheme_end, |byte| byte == b' ');
        }
    }
    let end = run(text, start, |byte| byte.is_ascii_alphanumeric() || b"-._~+/=".contains(&byte));
    let value = text[start..end].trim_end_matches('.');
    let is_mixed_case = value.bytes().skip(1).filter(u8::is_ascii_uppercase).count() >= 3
        && value != value.to_ascii_uppercase();
    let is_secret = looks_random(value)
        || is_mixed_case
        || (value.len() >= 20 && (has_scheme || !value.contains('-')));
    (start > word_end && is_secret && !is_reference(value) && !is_placeholder(value))
        .then_some(start..start + value.len())
}

/// The password in `curl -u name:password`.
fn login_argument(text: &str, flag_end: usize) -> Option<Range<usize>> {
    let name = run(text, flag_end, |byte| b" =\"'".contains(&byte));
    let colon = run(text, name, |byte| byte.is_ascii_alphanumeric() || b"._-@".contains(&byte));
    let line = &text[text.ceil_char_boundary(flag_end.saturating_sub(256))..flag_end];
    if !text[colon..].starts_with(':') || !line.contains("curl") {
        return None;
    }
    Some(bare(text, colon + 1)).filter(|value| !is_placeholder(&text[value.clone()]))
}
