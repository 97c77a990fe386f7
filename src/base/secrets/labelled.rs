//! Secrets that the name before them gives away: `DB_PASSWORD=…`, `"api_key": "…"`, `密码：…`.

use std::ops::Range;

use super::{
    ahead, is_placeholder, run,
    values::{bare, is_code, is_reference, looks_random, quoted},
};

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
    /// `is`, 是, a space, a line break, or any sign after a name that only contains a label.
    Loose,
}

const PASSWORD_ENDINGS: &[&str] = &["password", "passwd", "passphrase", "pwd"];
const KEY_ENDINGS: &[&str] = &["secret", "token", "credential", "credentials", "cookie"];
/// The words that make a `key` a secret one.
#[rustfmt::skip]
const SECRET_KINDS: &[&str] = &[
    "api", "access", "secret", "private", "app", "auth", "account", "signing", "encryption", "master",
];
/// The words before a label that make it no secret, as in `next_token` or "removed the secret:".
#[rustfmt::skip]
const OPEN_KINDS: &[&str] = &[
    "public", "publishable", "cache", "primary", "foreign", "partition", "sort", "idempotency",
    "next", "page", "continuation", "ed the",
];
/// The words after a label that make it a fact about the secret, as in `PASSWORD_FILE`.
#[rustfmt::skip]
const FACTS: &[&str] = &[
    "file", "path", "dir", "url", "uri", "name", "id", "type", "hash", "length", "ttl", "expiry",
    "header", "endpoint", "version", "algorithm", "env", "arn", "regex", "pattern", "policy",
];
#[rustfmt::skip]
const CHINESE: &[(&str, Label)] = &[
    ("密码", Label::Password), ("密碼", Label::Password), ("口令", Label::Password),
    ("密钥", Label::Key), ("秘钥", Label::Key), ("私钥", Label::Key), ("密鑰", Label::Key),
    ("金鑰", Label::Key), ("私鑰", Label::Key), ("令牌", Label::Key), ("權杖", Label::Key),
    ("凭证", Label::Key), ("凭据", Label::Key),
];

/// The secret after the ASCII word at `word`, if that word is a label.
pub fn after_word(text: &str, word: Range<usize>) -> Option<Range<usize>> {
    let (before, name) =
        (&text[..word.start], text[word.clone()].trim_end_matches(|c: char| c.is_ascii_digit()));
    let is_variable = before.ends_with('_');
    let label = if ends_with_any(name, PASSWORD_ENDINGS)
        || (name.eq_ignore_ascii_case("pass") && is_variable)
    {
        Label::Password
    } else if ends_with_any(name, KEY_ENDINGS) || (name == "KEY" && is_variable) {
        Label::Key
    } else if ends_with_any(name, &["key"]) {
        follows_any(&text[..word.start + name.len() - 3], SECRET_KINDS).then_some(Label::Key)?
    } else {
        return None;
    };
    // The rest of a name such as `DB_PASSWORD_PROD`.
    let rest = ahead(text, word.end);
    let rest = &rest[..run(rest, 0, |byte| byte.is_ascii_alphanumeric() || byte == b'_')];
    if ends_with_any(rest, FACTS) || (label == Label::Key && follows_any(before, OPEN_KINDS)) {
        return None;
    }
    let end = word.end + rest.len();
    if before.ends_with('<') && text[end..].starts_with('>') {
        let (value, after) = ahead(text, end + 1).split_once("</")?;
        let is_secret = after.starts_with(name) && is_quoted_secret(value, label, Link::Colon);
        return is_secret.then_some(end + 1..end + 1 + value.len());
    }
    let (link, start) = link_after(text, end, label == Label::Password || is_flag(&text[..end]))?;
    value_at(text, start, label, if rest.is_empty() { link } else { Link::Loose })
        .filter(|_| start > end)
}

/// The secret after a Chinese label that starts at `start`.
pub fn after_chinese(text: &str, start: usize) -> Option<Range<usize>> {
    let (name, label) = CHINESE.iter().find(|(name, _)| text[start..].starts_with(name))?;
    let (link, start) = link_after(text, start + name.len(), true)?;
    // A password may itself be Chinese. Its digits tell it from prose, where a unit follows them.
    let words = ahead(text, start).split(|c: char| !c.is_alphanumeric()).next()?;
    let digits = words.bytes().rev().take_while(u8::is_ascii_digit).count();
    let is_chinese_password =
        link != Link::Loose && digits >= 3 && !words.is_ascii() && words.chars().count() <= 16;
    value_at(text, start, *label, link)
        .or(is_chinese_password.then_some(start..start + words.len()))
}

fn ends_with_any(text: &str, endings: &[&str]) -> bool {
    endings.iter().any(|ending| {
        let start = text.len().checked_sub(ending.len());
        start.is_some_and(|start| text.as_bytes()[start..].eq_ignore_ascii_case(ending.as_bytes()))
    })
}

fn follows_any(before: &str, words: &[&str]) -> bool {
    ends_with_any(before.strip_suffix(['_', '-', ' ', '.']).unwrap_or(before), words)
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

/// What joins a label to its value, and where the value starts.
fn link_after(text: &str, label_end: usize, space_will_do: bool) -> Option<(Link, usize)> {
    let sample = ahead(text, label_end);
    // The label may be quoted, bold, or a subscript: `"password": `, `**Password:** `.
    let rest =
        sample.trim_start_matches(['"', '\'', '`', '*', ']']).trim_start_matches([' ', '\t']);
    let after = |link: Link, signs: &[&str]| {
        Some((link, signs.iter().find_map(|sign| rest.strip_prefix(sign))?))
    };
    let after_clause = || {
        let (clause, value) = rest.split_once(" is ").or(rest.split_once(": "))?;
        let is_clause = ["for ", "of ", "to "].iter().any(|word| clause.starts_with(word));
        (is_clause && clause.len() < 60 && !clause.contains(['\n', ',']))
            .then_some((Link::Loose, value))
    };
    let (link, rest) = after(Link::Equals, &["=>", ":=", "=", "＝"])
        .or_else(|| after(Link::Loose, &[":\n", ":\r\n", "：\n"]))
        .or_else(|| {
            after(Link::Colon, &[":** ", "：**", ":", "：", "是：", "为：", "是:", "为:", "is:"])
        })
        .or_else(|| {
            after(Link::Loose, &["is ", "是", "为", "為", "改成", "改为", "设为", "设置为"])
        })
        .or_else(after_clause)
        .or(space_will_do.then_some((Link::Loose, rest)))?;
    let rest = rest.trim_start_matches([' ', '\t', '\u{3000}']);
    (!rest.starts_with(['=', ':'])).then_some((link, label_end + sample.len() - rest.len()))
}

fn value_at(text: &str, start: usize, label: Label, link: Link) -> Option<Range<usize>> {
    if let Some(value) = quoted(text, start) {
        return is_quoted_secret(&text[value.clone()], label, link).then_some(value);
    }
    let start = start + usize::from(text[start..].starts_with(['"', '\'', '`']));
    let sample = ahead(text, start);
    let (value, after) = sample.split_at(bare(sample, 0).end);
    let is_key = link == Link::Loose && after.starts_with(':');
    let after = after.trim_start_matches([' ', '\t', '.', ',', ';']);
    let is_last = after.is_empty() || after.starts_with(['\n', '\r', '#', '}', '，', '。']);
    (!is_key && is_bare_secret(value, label, link, is_last)).then(|| bare(text, start))
}

fn is_quoted_secret(value: &str, label: Label, link: Link) -> bool {
    match (link, label) {
        _ if is_placeholder(value) || is_reference(value) => false,
        (Link::Loose, _) => looks_random(value) && !value.contains(' '),
        (_, Label::Password) => true,
        (_, Label::Key) => value.len() >= 8 && !value.contains(' '),
    }
}

fn is_bare_secret(value: &str, label: Label, link: Link, is_last: bool) -> bool {
    let is_pin = value.len() >= 6 && value.bytes().all(|byte| byte.is_ascii_digit());
    match (link, label) {
        _ if is_placeholder(value) || is_reference(value) || is_code(value) => false,
        (Link::Equals, Label::Password) => value.len() >= 3,
        (Link::Colon, Label::Password) => {
            looks_random(value) || is_pin || (is_last && value.len() >= 4)
        }
        (Link::Loose, Label::Password) => looks_random(value) || is_pin,
        (Link::Equals, Label::Key) => looks_random(value) || value.len() >= 16,
        (Link::Colon, Label::Key) => {
            looks_random(value) || (is_last && value.split('-').any(|word| word.len() >= 16))
        }
        (Link::Loose, Label::Key) => looks_random(value) && value.len() >= 8,
    }
}
