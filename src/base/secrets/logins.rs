//! Credentials in URLs, HTTP headers and the arguments of common programs.

use std::ops::Range;

use super::{
    scan::{ahead, run},
    values::{bare, is_placeholder, is_reference, looks_random},
};

/// Finds the secret after the ASCII word at `word`, if that word starts a header or is a login
/// flag.
pub fn after_word(text: &str, word: Range<usize>) -> Option<Range<usize>> {
    let (before, name) = (&text[..word.start], &text[word.clone()]);
    if name.eq_ignore_ascii_case("bearer") || name.eq_ignore_ascii_case("authorization") {
        return in_header(text, word.end, name.eq_ignore_ascii_case("authorization"));
    }
    let is_user_flag =
        (name == "u" && before.ends_with(" -")) || (name == "user" && before.ends_with(" --"));
    let start = if is_user_flag && is_running(before, "curl") {
        let user = run(text, word.end, |byte| b" =\"'".contains(&byte));
        let colon = run(text, user, |byte| byte.is_ascii_alphanumeric() || b"._-@".contains(&byte));
        if !text[colon..].starts_with(':') {
            return None;
        }
        colon + 1
    } else if name.len() > 3
        && name.starts_with('p')
        && before.ends_with(" -")
        && is_running(before, "mysql")
        && !is_port_mapping(&text[word.start + 1..])
    {
        word.start + 1
    } else {
        return None;
    };
    if is_placeholder(&text[start..start + bare(ahead(text, start), 0).end]) {
        return None;
    }
    Some(bare(text, start))
}

/// Tells whether the command at the end of `before` has a word that starts `program`, and is not the
/// value of an option, as it is in `--name mysql`.
fn is_running(before: &str, program: &str) -> bool {
    let near = &before[before.ceil_char_boundary(before.len().saturating_sub(256))..];
    let command = near.rsplit(['\n', '|', ';']).next().unwrap_or_default();
    let mut previous = "";
    for word in command.split_whitespace() {
        let is_value = matches!(previous, "--name" | "--hostname" | "--network" | "--link");
        if !is_value && !word.starts_with('-') && word.contains(program) {
            return true;
        }
        previous = word;
    }
    false
}

/// Tells whether `text` starts with ports such as `3306:3306` or `127.0.0.1:3306:3306`.
fn is_port_mapping(text: &str) -> bool {
    let ports =
        &text[..run(ahead(text, 0), 0, |byte| byte.is_ascii_digit() || b".:".contains(&byte))];
    ports.trim_end_matches(':').contains(':')
        && !text[ports.len()..].starts_with(char::is_alphabetic)
}

/// Finds the credentials in `Bearer …` or `Authorization: SCHEME …`.
fn in_header(text: &str, word_end: usize, has_scheme: bool) -> Option<Range<usize>> {
    let sample = ahead(text, word_end);
    let mut start = run(sample, 0, |byte| b" \t:=\"'".contains(&byte));
    if start == 0 || (has_scheme && !sample[..start].contains([':', '='])) {
        return None;
    }
    let scheme_end = run(sample, start, |byte| byte.is_ascii_alphabetic());
    if has_scheme && scheme_end - start <= 10 && sample[scheme_end..].starts_with(' ') {
        start = run(sample, scheme_end, |byte| byte == b' ');
    }
    let token = |text: &str, start: usize| {
        let end =
            run(text, start, |byte| byte.is_ascii_alphanumeric() || b"-._~+/=".contains(&byte));
        start..start + text[start..end].trim_end_matches('.').len()
    };
    let value = &sample[token(sample, start)];
    let is_mixed_case = value.bytes().skip(1).filter(u8::is_ascii_uppercase).count() >= 3
        && value != value.to_ascii_uppercase();
    let is_secret = looks_random(value)
        || is_mixed_case
        || (value.len() >= 20 && (has_scheme || !value.contains('-')));
    // A server's challenge has parameters there, as in `Bearer realm="api"`.
    let is_parameter = value.split_once('=').is_some_and(|(name, _)| {
        name.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_')
    });
    if !is_secret || is_parameter || is_reference(value) || is_placeholder(value) {
        return None;
    }
    Some(token(text, word_end + start))
}

/// Finds the password in `scheme://user:password@host`, or a token that stands for both. `colon` is
/// the place of the scheme's colon.
pub fn in_url(text: &str, colon: usize) -> Option<Range<usize>> {
    let start = colon + "://".len();
    let rest = ahead(text, colon).strip_prefix("://")?;
    let rest = rest.split(|c: char| c.is_whitespace() || "\"'`<>".contains(c)).next()?;
    let (user, after) = rest.split_at(rest.find([':', '/', '?', '#', '[']).unwrap_or(rest.len()));
    if let Some((token, _)) =
        user.split_once('@').filter(|(token, _)| token.len() >= 20 && looks_random(token))
    {
        return (!is_placeholder(token)).then_some(start..start + token.len());
    }
    // People leave `@` and `/` in passwords unescaped. Digits before a `/` are a port, though.
    let after = after.strip_prefix(':')?;
    let first_at = after.find('@')?;
    let is_port = after[run(after, 0, |byte| byte.is_ascii_digit())..].starts_with(['/', '?', ',']);
    let host_end = after[first_at..].find(['/', '?', ',']).map_or(after.len(), |at| first_at + at);
    let password = &after[..after[..host_end].rfind('@')?];
    let start = start + user.len() + 1;
    let is_example = matches!(user, "user" | "username")
        && matches!(password, "pass" | "passwd" | "password" | "pwd");
    (!is_port && !is_example && !is_placeholder(password)).then_some(start..start + password.len())
}
