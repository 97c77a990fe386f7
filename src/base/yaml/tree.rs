//! Parses a YAML mapping into values that know where they stand.

use std::ops::Range;

use granit_parser::{ErrorKind, Event, Parser, ScalarStyle, StructureStyle};
use rustc_hash::FxHashMap;

use crate::base::limits;

#[derive(Clone, Debug)]
pub struct Entry {
    /// The key as typed.
    pub key: String,
    pub key_span: Range<usize>,
    pub node: Node,
}

#[derive(Clone, Debug)]
pub struct Node {
    pub value: Value,
    /// Empty when no value was typed.
    pub span: Range<usize>,
}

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
    pub fn is(&self, key: &str) -> bool {
        self.key.trim().eq_ignore_ascii_case(key)
    }
}

impl Node {
    /// The node itself or, for a list of one, its item: Obsidian may type any key as a list.
    pub fn single(&self) -> &Node {
        match &self.value {
            Value::List(items) if items.len() == 1 => &items[0],
            _ => self,
        }
    }

    pub fn text(&self) -> Option<&str> {
        match &self.single().value {
            Value::Text(text) => Some(text.trim()).filter(|text| !text.is_empty()),
            _ => None,
        }
    }

    /// The texts of a list; a single text is a list of one.
    pub fn texts(&self) -> Vec<&str> {
        match &self.value {
            Value::List(items) => items.iter().filter_map(Node::text).collect(),
            _ => self.text().into_iter().collect(),
        }
    }

    pub fn is_absent(&self) -> bool {
        match &self.single().value {
            Value::Null(_) => true,
            Value::Text(text) => text.trim().is_empty(),
            Value::List(items) => items.is_empty(),
            Value::Map(_) => false,
        }
    }

    /// Whether both say the same, wherever they stand.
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

/// The entries of the mapping in `text[range]`, repeated keys included. Offsets are into `text`.
pub fn parse(text: &str, range: Range<usize>) -> Result<Vec<Entry>, ParseError> {
    let start = range.start;
    let mut builder = Builder { text, ..Builder::default() };
    for item in Parser::new_from_str(&text[range.clone()]) {
        let (event, span) = item.map_err(|error| match error.kind() {
            ErrorKind::RecursionLimitExceeded => ParseError::TooComplex,
            _ => ParseError::Syntax {
                offset: range.end.min(start + error.marker().byte_offset().unwrap_or(0)),
                message: error.info(),
            },
        })?;
        let span = span.byte_range().unwrap_or(0..0);
        builder.take(event, range.end.min(start + span.start)..range.end.min(start + span.end))?;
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

#[derive(Default)]
struct Builder<'a> {
    text: &'a str,
    open: Vec<Collection>,
    documents: Vec<Node>,
    /// What each anchor names, and its weight.
    anchors: FxHashMap<usize, (Value, usize)>,
    /// The nodes so far. A long text counts as several, as each alias copies it.
    weight: usize,
}

struct Collection {
    items: Vec<Node>,
    start: usize,
    is_flow: bool,
    anchor: usize,
    weight_before: usize,
}

impl Builder<'_> {
    fn take(&mut self, event: Event<'_>, span: Range<usize>) -> Result<(), ParseError> {
        match event {
            Event::Scalar { value, style, anchor_id, .. } => {
                let typed = self.text.get(span.clone()).unwrap_or_default().trim_end();
                let weight = self.count(1 + value.len() / 64)?;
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
                self.count(weight)?;
                self.add(Node { value, span }, 0, weight);
            }
            Event::SequenceStart { style, anchor_id: anchor, .. }
            | Event::MappingStart { style, anchor_id: anchor, .. } => {
                if self.open.len() == limits::YAML_DEPTH {
                    return Err(ParseError::TooComplex);
                }
                let (start, is_flow) = (span.start, style == StructureStyle::Flow);
                let weight_before = self.weight;
                self.open.push(Collection {
                    items: Vec::new(),
                    start,
                    is_flow,
                    anchor,
                    weight_before,
                });
                self.count(1)?;
            }
            Event::SequenceEnd { .. } => self.close(span, Value::List),
            Event::MappingEnd { .. } => self.close(span, |items| Value::Map(pair_up(items))),
            _ => {}
        }
        Ok(())
    }

    fn count(&mut self, weight: usize) -> Result<usize, ParseError> {
        self.weight += weight;
        if self.weight > limits::YAML_NODES { Err(ParseError::TooComplex) } else { Ok(weight) }
    }

    fn close(&mut self, closing: Range<usize>, value: fn(Vec<Node>) -> Value) {
        let Some(collection) = self.open.pop() else { return };
        let last_typed = collection.items.iter().rfind(|item| !item.span.is_empty());
        let end = match collection.is_flow {
            true if self.text[closing.start..].starts_with([']', '}']) => closing.start + 1,
            _ => last_typed.map_or(collection.start, |item| item.span.end),
        };
        let span = collection.start..end.max(collection.start);
        let typed = self.text.get(span.clone()).unwrap_or_default();
        // To YAML an unquoted `[[Link]]` is a list in a list; to its writer it is a link.
        let is_link = typed.starts_with("[[") && !typed.starts_with("[[[") && typed.ends_with("]]");
        let value = if is_link { Value::Text(typed.to_owned()) } else { value(collection.items) };
        self.add(Node { value, span }, collection.anchor, self.weight - collection.weight_before);
    }

    fn add(&mut self, node: Node, anchor: usize, weight: usize) {
        if anchor != 0 {
            self.anchors.insert(anchor, (node.value.clone(), weight));
        }
        self.open.last_mut().map_or(&mut self.documents, |open| &mut open.items).push(node);
    }
}

fn pair_up(items: Vec<Node>) -> Vec<Entry> {
    let mut items = items.into_iter();
    std::iter::from_fn(|| {
        let (key, node) = (items.next()?, items.next()?);
        Some(Entry { key: key.text().unwrap_or_default().to_owned(), key_span: key.span, node })
    })
    .collect()
}
