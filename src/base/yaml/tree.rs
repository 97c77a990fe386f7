//! Parses a YAML mapping into values that know where they stand.

use std::ops::Range;

use granit_parser::{ErrorKind, Event, Parser, ScalarStyle, StructureStyle};
use rustc_hash::FxHashMap;

use crate::base::limits;

/// One key of a mapping, with its value.
#[derive(Clone, Debug)]
pub struct Entry {
    /// The key as typed.
    pub key: String,
    pub key_span: Range<usize>,
    pub node: Node,
}

/// A value, with its place in the file.
#[derive(Clone, Debug)]
pub struct Node {
    pub value: Value,
    /// Empty when no value was typed.
    pub span: Range<usize>,
}

/// What a node holds. Numbers and dates stay text.
#[derive(Clone, Debug)]
pub enum Value {
    /// Nothing, `~` or `null`, as typed.
    Null(String),
    Text(String),
    List(Vec<Node>),
    Map(Vec<Entry>),
}

#[derive(Debug)]
pub enum ParseError {
    Syntax {
        offset: usize,
        message: String,
    },
    /// Past the limits on nesting or on what aliases expand to.
    TooComplex,
}

impl Entry {
    /// Tells whether the entry has this key, in any letter case.
    pub fn is(&self, key: &str) -> bool {
        self.key.trim().eq_ignore_ascii_case(key)
    }
}

impl Node {
    /// Returns the node itself or, for a list of one, its item. Obsidian may type any key as a
    /// list.
    pub fn single(&self) -> &Node {
        match &self.value {
            Value::List(items) if items.len() == 1 => &items[0],
            _ => self,
        }
    }

    /// Returns the node's trimmed text, if it is one value and not blank.
    pub fn text(&self) -> Option<&str> {
        match &self.single().value {
            Value::Text(text) => Some(text.trim()).filter(|text| !text.is_empty()),
            _ => None,
        }
    }

    /// Returns the texts of a list. A single text is a list of one.
    pub fn texts(&self) -> Vec<&str> {
        match &self.value {
            Value::List(items) => items.iter().filter_map(Node::text).collect(),
            _ => self.text().into_iter().collect(),
        }
    }

    /// Tells whether the node is null, blank or an empty list.
    pub fn is_absent(&self) -> bool {
        match &self.single().value {
            Value::Null(_) => true,
            Value::Text(text) => text.trim().is_empty(),
            Value::List(items) => items.is_empty(),
            Value::Map(_) => false,
        }
    }

    /// Tells whether both nodes have the same value, wherever they stand.
    pub fn says_same(&self, other: &Node) -> bool {
        match (&self.single().value, &other.single().value) {
            (Value::Null(ours), Value::Null(theirs)) | (Value::Text(ours), Value::Text(theirs)) => {
                ours == theirs
            }
            (Value::List(ours), Value::List(theirs)) => {
                ours.len() == theirs.len() && ours.iter().zip(theirs).all(|(a, b)| a.says_same(b))
            }
            (Value::Map(ours), Value::Map(theirs)) => {
                let same = |(a, b): (&Entry, &Entry)| a.key == b.key && a.node.says_same(&b.node);
                ours.len() == theirs.len() && ours.iter().zip(theirs).all(same)
            }
            _ => false,
        }
    }
}

/// Parses the mapping in `text[range]` into its entries, repeated keys included. Offsets are into
/// `text`.
pub fn parse(text: &str, range: Range<usize>) -> Result<Vec<Entry>, ParseError> {
    let start = range.start;
    let mut builder = TreeBuilder { text, ..TreeBuilder::default() };
    for item in Parser::new_from_str(&text[range.clone()]) {
        let (event, span) = item.map_err(|error| match error.kind() {
            ErrorKind::RecursionLimitExceeded => ParseError::TooComplex,
            _ => ParseError::Syntax {
                offset: range.end.min(start + error.marker().byte_offset().unwrap_or(0)),
                message: error.info(),
            },
        })?;
        let span = span.byte_range().unwrap_or(0..0);
        builder
            .accept(event, range.end.min(start + span.start)..range.end.min(start + span.end))?;
    }
    let mut documents = builder.documents.into_iter().map(|node| node.value);
    match (documents.next(), documents.next()) {
        (None | Some(Value::Null(_)), None) => Ok(Vec::new()),
        (Some(Value::Map(entries)), None) => Ok(entries),
        _ => {
            Err(ParseError::Syntax { offset: start, message: "expected `key: value` lines".into() })
        }
    }
}

/// Turns the parser's events into nodes, within the limits on depth and size.
#[derive(Default)]
struct TreeBuilder<'a> {
    text: &'a str,
    open: Vec<OpenCollection>,
    documents: Vec<Node>,
    /// What each anchor names, and its weight.
    anchors: FxHashMap<usize, (Value, usize)>,
    /// The nodes so far. A long text counts as several, as each alias copies it.
    weight: usize,
}

/// A list or a mapping whose end has not been read yet.
struct OpenCollection {
    items: Vec<Node>,
    start: usize,
    is_flow: bool,
    anchor: usize,
    weight_before: usize,
}

impl TreeBuilder<'_> {
    /// Adds what one event of the parser says to the tree.
    fn accept(&mut self, event: Event<'_>, span: Range<usize>) -> Result<(), ParseError> {
        match event {
            Event::Scalar { value, style, anchor_id, .. } => {
                let typed = self.text.get(span.clone()).unwrap_or_default().trim_end();
                let weight = self.add_weight(1 + value.len() / 64)?;
                let is_plain = matches!(style, ScalarStyle::Plain { .. });
                // For a key with no value the parser makes up a `~`, which is not in the text.
                let (value, length) = match &*value {
                    "" | "~" if is_plain && typed != "~" => (Value::Null(String::new()), 0),
                    "~" | "null" | "Null" | "NULL" if is_plain => {
                        (Value::Null(value.into_owned()), typed.len())
                    }
                    _ => (Value::Text(value.into_owned()), typed.len()),
                };
                self.add(Node { value, span: span.start..span.start + length }, anchor_id, weight);
            }
            Event::Alias { anchor_id, .. } => {
                let null = (Value::Null(String::new()), 1);
                let (value, weight) = self.anchors.get(&anchor_id).cloned().unwrap_or(null);
                self.add_weight(weight)?;
                self.add(Node { value, span }, 0, weight);
            }
            Event::SequenceStart { style, anchor_id: anchor, .. }
            | Event::MappingStart { style, anchor_id: anchor, .. } => {
                if self.open.len() == limits::YAML_DEPTH {
                    return Err(ParseError::TooComplex);
                }
                let (start, is_flow) = (span.start, style == StructureStyle::Flow);
                let weight_before = self.weight;
                self.open.push(OpenCollection {
                    items: Vec::new(),
                    start,
                    is_flow,
                    anchor,
                    weight_before,
                });
                self.add_weight(1)?;
            }
            Event::SequenceEnd { .. } => self.close(span, Value::List),
            Event::MappingEnd { .. } => self.close(span, |items| Value::Map(pair_up(items))),
            _ => {}
        }
        Ok(())
    }

    /// Counts `weight` against the limit on nodes, and returns it.
    fn add_weight(&mut self, weight: usize) -> Result<usize, ParseError> {
        self.weight += weight;
        if self.weight > limits::YAML_NODES { Err(ParseError::TooComplex) } else { Ok(weight) }
    }

    /// Ends the innermost collection. `value` makes a list or a mapping of its items.
    fn close(&mut self, closing: Range<usize>, value: fn(Vec<Node>) -> Value) {
        let Some(collection) = self.open.pop() else { return };
        let last_typed = collection.items.iter().rfind(|item| !item.span.is_empty());
        let end = if collection.is_flow && self.text[closing.start..].starts_with([']', '}']) {
            closing.start + 1
        } else {
            last_typed.map_or(collection.start, |item| item.span.end)
        };
        let span = collection.start..end.max(collection.start);
        let typed = self.text.get(span.clone()).unwrap_or_default();
        // To YAML an unquoted `[[Link]]` is a list in a list; to its writer it is a link.
        let is_link = typed.starts_with("[[") && !typed.starts_with("[[[") && typed.ends_with("]]");
        let value = if is_link { Value::Text(typed.to_owned()) } else { value(collection.items) };
        self.add(Node { value, span }, collection.anchor, self.weight - collection.weight_before);
    }

    /// Puts a finished node into its collection, and remembers it if it has an anchor.
    fn add(&mut self, node: Node, anchor: usize, weight: usize) {
        if anchor != 0 {
            self.anchors.insert(anchor, (node.value.clone(), weight));
        }
        match self.open.last_mut() {
            Some(collection) => collection.items.push(node),
            None => self.documents.push(node),
        }
    }
}

/// Makes a mapping's entries from its keys and values, which alternate in `items`.
fn pair_up(items: Vec<Node>) -> Vec<Entry> {
    let mut items = items.into_iter();
    let mut entries = Vec::new();
    while let (Some(key), Some(node)) = (items.next(), items.next()) {
        let name = key.text().unwrap_or_default().to_owned();
        entries.push(Entry { key: name, key_span: key.span, node });
    }
    entries
}
