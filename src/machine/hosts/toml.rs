//! Adds tables to a TOML file and takes them out again. The parser only says where things are:
//! printing a parsed document would change its line ends.

use std::ops::Range;

use serde_json::Value;
use toml_edit::{Document, Item};

use super::json::mark_and_text;
use crate::base::text::{line_end, line_number, line_start};

/// A TOML settings file, kept as its text.
pub struct Toml {
    byte_order_mark: &'static str,
    text: String,
}

/// Writes the table `[a.b]`, with a line for each of the entry's fields.
pub fn table(path: &[String], entry: &Value) -> String {
    with_header(&format!("[{}]", path.join(".")), entry)
}

fn with_header(header: &str, entry: &Value) -> String {
    let mut text = format!("{header}\n");
    for (key, value) in entry.as_object().into_iter().flatten() {
        text.push_str(&format!("{key} = {}\n", literal(value)));
    }
    text
}

/// Writes a value as TOML, which spells strings, numbers and booleans as JSON does.
fn literal(value: &Value) -> String {
    match value {
        Value::Array(items) => {
            format!("[{}]", items.iter().map(literal).collect::<Vec<_>>().join(", "))
        }
        Value::Object(fields) => {
            let fields = fields.iter().map(|(key, value)| format!("{key} = {}", literal(value)));
            format!("{{ {} }}", fields.collect::<Vec<_>>().join(", "))
        }
        plain => plain.to_string(),
    }
}

impl Toml {
    /// Reads a TOML file. The error says what is wrong and where.
    pub fn parse(bytes: &[u8]) -> Result<Self, String> {
        let (byte_order_mark, text) = mark_and_text(bytes)?;
        Document::parse(text).map_err(|error| {
            let line = line_number(text, error.span().map_or(0, |span| span.start));
            format!("{} on line {line}", error.message().trim_end())
        })?;
        Ok(Self { byte_order_mark, text: text.to_owned() })
    }

    pub fn bytes(&self) -> Vec<u8> {
        format!("{}{}", self.byte_order_mark, self.text).into_bytes()
    }

    pub fn is_blank(&self) -> bool {
        self.text.trim().is_empty()
    }

    /// Returns what the file holds, as JSON.
    pub fn value(&self) -> Value {
        Document::parse(&self.text).map(|document| to_json(document.as_item())).unwrap_or_default()
    }

    /// Puts a table at the end, where it cannot capture the keys of another.
    pub fn append(&mut self, path: &[String], entry: &Value) -> Result<(), String> {
        self.push(&table(path, entry)).ok_or_else(|| format!("`{}` is not an open table", path[0]))
    }

    /// Adds a table to the list at `path` unless it is there, and returns whether it did.
    pub fn add_item(&mut self, path: &[String], item: &Value) -> Result<bool, String> {
        let document = Document::parse(self.text.clone()).map_err(|error| error.to_string())?;
        let list = item_at(&document, path);
        if list.is_some_and(|list| items_of(list).iter().any(|there| to_json(there) == *item)) {
            return Ok(false);
        }
        let name = path.join(".");
        if let Some(inline) = list.and_then(Item::as_array)
            && let Some(span) = inline.span()
        {
            self.text.insert_str(span.start + 1, &format!("{},", literal(item)));
            return Ok(true);
        }
        self.push(&with_header(&format!("[[{name}]]"), item))
            .ok_or_else(|| format!("`{name}` is not an open list"))?;
        Ok(true)
    }

    /// Takes out each item of the list at `path` that `is_unwanted`.
    pub fn remove_items(&mut self, path: &[String], is_unwanted: impl Fn(&Value) -> bool) {
        let Ok(document) = Document::parse(self.text.clone()) else { return };
        let items = item_at(&document, path).map(items_of).unwrap_or_default();
        for item in items.iter().rev().filter(|item| is_unwanted(&to_json(item))) {
            if item.is_table() {
                self.remove_lines_of(item);
            } else if let Some(span) = item.span() {
                let rest = &self.text[span.end..];
                let after_comma = rest.trim_start().strip_prefix(',').unwrap_or(rest);
                self.text.replace_range(span.start..self.text.len() - after_comma.len(), "");
            }
        }
    }

    /// Puts lines at the end, unless the file would then be malformed.
    fn push(&mut self, lines: &str) -> Option<()> {
        let gap = match self.text.as_str() {
            "" => "",
            text if text.ends_with('\n') => "\n",
            _ => "\n\n",
        };
        let line_end = if self.text.contains("\r\n") { "\r\n" } else { "\n" };
        let added = format!("{gap}{lines}").replace('\n', line_end);
        let text = format!("{}{added}", self.text);
        Document::parse(&text).ok()?;
        self.text = text;
        Some(())
    }

    /// Takes out a table and those under it, each with the blank line before it. Comments on lines
    /// of their own stay.
    pub fn remove(&mut self, path: &[String]) {
        let Ok(document) = Document::parse(self.text.clone()) else { return };
        if let Some(table) = item_at(&document, path).filter(|item| item.is_table()) {
            self.remove_lines_of(table);
        }
    }

    fn remove_lines_of(&mut self, table: &Item) {
        let mut spans = Vec::new();
        collect_spans(table, &mut spans);
        spans.sort_by_key(|span| span.start);
        for span in spans.into_iter().rev() {
            let mut start = line_start(&self.text, span.start);
            let before = line_start(&self.text, start.saturating_sub(1));
            if self.text[before..span.start].trim().is_empty() {
                start = before;
            }
            let end = (line_end(&self.text, span.end) + 1).min(self.text.len());
            self.text.replace_range(start..end, "");
        }
    }
}

fn item_at<'a>(document: &'a Document<String>, path: &[String]) -> Option<&'a Item> {
    path.iter().try_fold(document.as_item(), |item, key| item.get(key))
}

/// Returns the items of a list, whether it is written as tables or in brackets.
fn items_of(list: &Item) -> Vec<Item> {
    match list {
        Item::ArrayOfTables(tables) => tables.iter().cloned().map(Item::Table).collect(),
        _ => list.as_array().into_iter().flatten().cloned().map(Item::Value).collect(),
    }
}

/// Adds to `spans` where the header and the values of a table are.
fn collect_spans(item: &Item, spans: &mut Vec<Range<usize>>) {
    let Item::Table(table) = item else {
        spans.extend(item.span());
        return;
    };
    if !table.is_implicit() && !table.is_dotted() {
        spans.extend(table.span().map(|span| span.start..span.start));
    }
    for (_, inner) in table {
        collect_spans(inner, spans);
    }
}

/// Converts tables, lists, strings and whole numbers to JSON. Any other value becomes null.
fn to_json(item: &Item) -> Value {
    if let Some(table) = item.as_table_like() {
        return table.iter().map(|(key, inner)| (key, to_json(inner))).collect();
    }
    if item.is_array() || item.is_array_of_tables() {
        return items_of(item).iter().map(to_json).collect();
    }
    item.as_integer().map_or_else(|| item.as_str().into(), Value::from)
}
