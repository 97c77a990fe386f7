//! Where a value ends, and whether it could be a secret.

use std::ops::Range;

use super::scan::{ahead, run};

/// What follows a label in schemas and in prose about secrets.
#[rustfmt::skip]
const ORDINARY: &[&str] = &[
    "true", "false", "null", "none", "nil", "undefined", "yes", "no", "string", "str", "text",
    "required", "optional", "hashed", "encrypted", "empty", "unset", "redacted", "done", "todo",
    "changed", "unchanged", "rotated", "expired", "missing", "unknown", "1password", "bitwarden",
    "keychain", "vault", "include", "omit", "same-origin", "bool", "boolean", "bytes", "object", "number",
    "password", "passwd", "prompt", "input",
];
/// The starts of the names of algorithms, as in `password: argon2id`.
#[rustfmt::skip]
const ALGORITHMS: &[&str] = &[
    "sha", "md", "argon", "pbkdf", "base", "aes", "rsa", "ed", "oauth", "bcrypt", "scrypt",
];

/// Finds the text inside the quotes that open at `start`.
pub fn quoted(text: &str, start: usize) -> Option<Range<usize>> {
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

/// Finds an unquoted value. It runs up to a space, a closing quote or Chinese text, and leaves out
/// the sentence's punctuation.
pub fn bare(text: &str, start: usize) -> Range<usize> {
    let rest = &text[start..];
    let ends = |(at, c): &(usize, char)| match c {
        '"' | '\'' | '`' => !rest[at + 1..].starts_with(|next: char| next.is_ascii_alphanumeric()),
        // In a query string or a connection string the next pair is no part of the value.
        '&' | ';' => {
            let name_end = run(rest, at + 1, |byte| byte.is_ascii_alphanumeric() || byte == b'_');
            name_end > at + 1 && rest[name_end..].starts_with('=')
        }
        _ => !(c.is_ascii_graphic() || (c.is_alphabetic() && *c < '\u{e00}')),
    };
    let value = &rest[..rest.char_indices().find(ends).map_or(rest.len(), |(at, _)| at)];
    start..start + value.trim_end_matches(['.', ',', ';', ':', ')', '}', '?']).len()
}

/// Tells whether `value` says where a secret is kept, or what kind it is.
pub fn is_reference(value: &str) -> bool {
    let lower = value.to_ascii_lowercase();
    let is_variable_name = value.contains('_')
        && value
            .split('_')
            .all(|word| word.len() <= 12 && !word.starts_with(|c: char| c.is_ascii_digit()))
        && value
            .bytes()
            .all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit() || byte == b'_');
    let is_path =
        ["~/", "./", "../", ".env", "/Users/"].iter().any(|start| value.starts_with(start))
            || (value.starts_with('/') && value == lower)
            || value.get(1..3) == Some(":\\");
    let first_word = lower.split('-').next().unwrap_or_default();
    let is_algorithm = ALGORITHMS.iter().any(|name| {
        first_word.strip_prefix(name).is_some_and(|rest| {
            rest.len() <= 6
                && matches!(
                    rest.trim_start_matches(|c: char| c.is_ascii_digit()),
                    "" | "id" | "sum"
                )
        })
    });
    is_variable_name
        || is_path
        || is_algorithm
        || value.contains("://")
        || ["process.env", "os.environ", "env:", "secrets.", "samesite="]
            .iter()
            .any(|start| lower.starts_with(start))
        || ORDINARY.contains(&lower.as_str())
}

/// Tells whether `value` mixes letters with digits or signs, unlike a word or a measure such as
/// `12-character`.
pub fn looks_random(value: &str) -> bool {
    let is_measure = value.split(['-', '+', '/']).all(|part| {
        let unit = part.trim_start_matches(|c: char| c.is_ascii_digit());
        part.len() - unit.len() <= 4 && unit.bytes().all(|byte| byte.is_ascii_lowercase())
    });
    value.len() >= 6
        && !is_measure
        && value.contains(char::is_alphabetic)
        && value
            .trim_end_matches(['!', '*'])
            .contains(|c: char| c.is_ascii_digit() || "!@#$%^&*+=".contains(c))
}

/// Tells whether `value` only stands for a secret: a variable, a template or a row of stars.
pub fn is_placeholder(value: &str) -> bool {
    let is_variable = value.strip_prefix('$').is_some_and(|name| {
        let name = &name[..run(name, 0, |byte| byte.is_ascii_alphanumeric() || byte == b'_')];
        let is_one_case =
            name == name.to_ascii_uppercase() || !name.contains(|c: char| c.is_ascii_digit());
        let ends_there = !value[1 + name.len()..].contains(['!', '#', '%', '^', '&', '*']);
        value[1..].starts_with(['{', '(']) || (!name.is_empty() && is_one_case && ends_there)
    });
    let lower = value.to_ascii_lowercase();
    is_variable
        || value.starts_with(['<', '{', '['])
        || (value.starts_with('%') && value.ends_with('%'))
        || lower.chars().all(|c| "*x.…-_•?".contains(c))
        || ["your_", "your-", "%s", "%("].iter().any(|start| lower.starts_with(start))
}
