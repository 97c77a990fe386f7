//! Writes a new note, and the values that go into any header.

use super::{header::Header, markdown::visible};
use crate::{
    base::{
        secrets,
        text::{first_chars, one_line},
        yaml::{Assignment, NewValue, format_entry},
    },
    domain::scope::{Audience, Scope},
};

/// Writes a new note's file. Keys without a value are left out. The body follows the closing fence,
/// so nothing in it can be read as a key.
pub fn compose(keys: &[Assignment], body: &str) -> String {
    let entries =
        keys.iter().filter_map(|(key, value)| Some(format_entry(key, value.as_ref()?) + "\n"));
    format!("---\n{}---\n\n{body}\n", entries.collect::<String>())
}

/// Derives a title from the first line that a reader can see, up to 80 characters.
pub fn default_title(body: &str) -> String {
    let start = &body[..body.floor_char_boundary(1 << 16)];
    let after_header = Header::read(start).map_or(start, |header| &start[header.body_start..]);
    let start = if after_header.trim().is_empty() { start } else { after_header };
    let first_line = visible(start).lines().next().map(one_line).unwrap_or_default();
    first_chars(&secrets::redact_despite_marks(&first_line), 80).trim_end().to_owned()
}

/// Makes a text value, on one line and without secrets. Blank text is no value.
pub fn text_value(text: impl AsRef<str>) -> Option<NewValue> {
    let text = super::fields::clean(text.as_ref());
    (!text.is_empty()).then_some(NewValue::Text(text))
}

/// Makes a value that is written without quotes: a number, a checkbox or a date.
pub fn literal(value: impl ToString) -> Option<NewValue> {
    Some(NewValue::Literal(value.to_string()))
}

/// Makes a list whose items are cleaned as by [`text_value`], without repeats.
pub fn list_value<T: AsRef<str>>(items: impl IntoIterator<Item = T>) -> Option<NewValue> {
    let mut seen = rustc_hash::FxHashSet::default();
    let items = items.into_iter().map(|item| super::fields::clean(item.as_ref()));
    let items: Vec<String> =
        items.filter(|item| !item.is_empty() && seen.insert(item.clone())).collect();
    (!items.is_empty()).then_some(NewValue::List(items))
}

/// Makes a list of `links` and one more.
pub fn link_values(links: &[String], link: &str) -> Option<NewValue> {
    list_value(links.iter().map(String::as_str).chain([link]))
}

/// Returns the keys that put a note in a scope, and take it out of any other.
pub fn scope_keys(audience: &Audience) -> Vec<Assignment> {
    let mut keys = vec![("scope", text_value(audience.scope.as_str()))];
    for scope in Scope::NAMED {
        let name = if scope == audience.scope { audience.name.as_ref() } else { None };
        keys.push((scope.as_str(), name.and_then(text_value)));
    }
    let repo = match audience.repos.as_slice() {
        [only] => text_value(only),
        several => list_value(several),
    };
    keys.push(("repo", repo));
    keys
}
