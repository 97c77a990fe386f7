//! Reads typed values from a header, noting each one that makes no sense.

use std::str::FromStr;

use super::{Problem, header::Header, link::split_links};
use crate::base::{
    clock::Moment,
    day::Day,
    error::Error,
    secrets,
    text::{line_number, one_line},
    yaml::{self, Node, Value},
};

/// A header that is being read, with the problems found in it so far.
pub struct Fields<'a> {
    pub text: &'a str,
    pub header: &'a Header,
    pub problems: Vec<Problem>,
}

/// A key that is there but cannot be read.
pub struct Unreadable;

/// Makes a header's text fit to be shown and indexed: on one line, with secrets masked.
pub fn clean(value: &str) -> String {
    secrets::redact_despite_marks(&one_line(value)).into_owned()
}

impl<'a> Fields<'a> {
    fn node(&self, key: &str) -> Option<&'a Node> {
        self.header.get(key).map(|entry| &entry.node).filter(|node| !node.is_absent())
    }

    /// Records a problem on the line of `key`.
    pub fn report(&mut self, key: &str, problem: Problem) {
        let line =
            self.header.get(key).map_or(1, |entry| line_number(self.text, entry.key_span.start));
        self.problems.push(problem.at_line(line));
    }

    /// Reads a key that has one text.
    pub fn text(&self, key: &str) -> Option<String> {
        self.node(key)?.text().map(clean).filter(|text| !text.is_empty())
    }

    /// Reads the title, for which even `null` is text.
    pub fn title(&self) -> Option<String> {
        match &self.header.get("title")?.node.single().value {
            Value::Null(typed) if !typed.is_empty() => Some(typed.clone()),
            _ => self.text("title"),
        }
    }

    /// Reads a key that decides who gets the note. It must be one value, as a guess could show the
    /// note to the wrong agent.
    pub fn deciding(&mut self, key: &str) -> Result<Option<String>, Unreadable> {
        if self.node(key).is_none_or(|node| node.text().is_some()) {
            return Ok(self.text(key));
        }
        let message = format!("`{key}` is not a single value, so the note is not recalled");
        self.report(key, Problem::error(message, format!("give `{key}` one value")));
        Err(Unreadable)
    }

    /// Reads a list. A single text is a list of one.
    pub fn list(&self, key: &str) -> Vec<String> {
        let items = self.node(key).map(Node::texts).unwrap_or_default();
        items.into_iter().map(clean).filter(|item| !item.is_empty()).collect()
    }

    /// Reads a list that may also be one text with commas, or stand under its singular key.
    pub fn loose_list(&self, key: &str, singular: &str) -> Vec<String> {
        self.header
            .loose_list(key, singular)
            .iter()
            .map(|item| clean(item))
            .filter(|item| !item.is_empty())
            .collect()
    }

    /// Reads a list of links, of which one item may hold several.
    pub fn links(&self, key: &str) -> Vec<String> {
        self.list(key).iter().flat_map(|item| split_links(item)).map(str::to_owned).collect()
    }

    /// Reads the value of `key` through `read`. One that `read` does not know is ignored, with a
    /// warning.
    fn typed<T>(
        &mut self,
        key: &str,
        expected: &str,
        read: impl Fn(&str) -> Option<T>,
    ) -> Option<T> {
        let value = self.node(key)?.text().and_then(read);
        if value.is_none() {
            self.report(
                key,
                Problem::warning(
                    format!("`{key}` cannot be read, so it is ignored"),
                    format!("use {expected}"),
                ),
            );
        }
        value
    }

    /// Reads one of an enum's words. `words` lists the allowed ones for the warning.
    pub fn word<T: FromStr<Err = Error>>(
        &mut self,
        key: &str,
        words: &str,
        is_allowed: fn(&T) -> bool,
    ) -> Option<T> {
        self.typed(key, words, |text| text.parse().ok().filter(is_allowed))
    }

    pub fn checkbox(&mut self, key: &str) -> bool {
        self.typed(key, "`true` or `false`", yaml::checkbox).unwrap_or(false)
    }

    pub fn fraction(&mut self, key: &str) -> Option<f64> {
        let read = |text: &str| {
            text.replace(',', ".").parse().ok().filter(|number| (0.0..=1.0).contains(number))
        };
        self.typed(key, "a number from 0 to 1", read)
    }

    pub fn time(&mut self, key: &str) -> Option<Moment> {
        self.typed(key, "a date such as 2027-02-03, with or without a time", Moment::parse)
    }

    pub fn day(&mut self, key: &str) -> Option<Day> {
        self.typed(key, "a date such as 2027-02-03", Day::parse)
    }
}
