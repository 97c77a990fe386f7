//! A note's Markdown as a tree of harmless elements.
//!
//! Invariant: every element's name is written in this file or in `obsidian.rs`. HTML in a note
//! becomes text, an image becomes a link, and a link leads only to a note, a web page or a mail
//! address.

use percent_encoding::percent_decode_str;
use pulldown_cmark::{
    Alignment, CodeBlockKind, Event, LinkType, Options, Parser, Tag, TextMergeStream,
};
use schemars::JsonSchema;
use serde::Serialize;

use super::{highlight::Highlighter, obsidian};
use crate::domain::note::link_target;

/// The most levels of elements. Deeper ones give their text to this level, so that no note can
/// overflow a stack.
const DEEPEST: usize = 24;
/// How the address of a link that leaves the vault may start.
const SCHEMES: [&str; 3] = ["https://", "http://", "mailto:"];

/// Text, or an element.
#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
#[schemars(rename = "Node")]
pub enum MarkdownNode {
    Text(String),
    Element(Element),
}

#[derive(Default, Serialize, JsonSchema)]
pub struct Element {
    /// The name of an HTML element.
    pub(super) tag: &'static str,
    /// What it stands for, such as `image` for a link to one, `done` or `open` for a task, `html` for
    /// markup, or a cell's `center` or `right`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) class: Option<&'static str>,
    /// The type of a callout, or the character in a task's box.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) kind: Option<String>,
    /// The address of a link that leaves the vault.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) href: Option<String>,
    /// The name of the note that a link leads to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) note: Option<String>,
    /// For a link, the heading or the `^id` that it leads to. For anything else, its own `^id`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) anchor: Option<String>,
    /// The language of a block of code.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) language: Option<String>,
    /// The number of a list's first item.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) start: Option<u64>,
    pub(super) children: Vec<MarkdownNode>,
}

/// Renders `body`, with the words of `query` in `mark` elements.
pub fn render(body: &str, query: &str) -> Vec<MarkdownNode> {
    let mut root = parse(body);
    obsidian::extend(&mut root);
    root.mark_matches(&Highlighter::new(query, body));
    root.children
}

/// Builds the tree of all that is plain Markdown.
fn parse(body: &str) -> Element {
    let options = Options::ENABLE_WIKILINKS
        | Options::ENABLE_TABLES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_TASKLISTS
        | Options::ENABLE_FOOTNOTES;
    let mut current = Element::default();
    let mut parents = Vec::new();
    let mut columns = Vec::new();
    // How many open elements were too deep to be made.
    let mut skipped = 0;
    let events = Parser::new_ext(body, options)
        .into_offset_iter()
        .flat_map(|(event, span)| set_escaped_equals_apart(event, &body[..span.start]));
    for event in TextMergeStream::new(events) {
        match event {
            Event::Start(_) if parents.len() == DEEPEST => skipped += 1,
            Event::End(_) if skipped > 0 => skipped -= 1,
            Event::Start(tag) => {
                if let Tag::Table(alignments) = &tag {
                    columns.clone_from(alignments);
                }
                let child = Element::opened_by(tag, &current, &columns);
                parents.push(std::mem::replace(&mut current, child));
            }
            Event::End(_) => {
                let child = std::mem::replace(&mut current, parents.pop().unwrap_or_default());
                current.add(child);
            }
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => {
                current.add_text(&text)
            }
            Event::Code(text) => current.add(Element::new("code").with_text(&text)),
            // Obsidian keeps a single line break too.
            Event::SoftBreak | Event::HardBreak => current.add(Element::new("br")),
            Event::Rule => current.add(Element::new("hr")),
            Event::TaskListMarker(is_done) => {
                current.add(Element::new("input").of_class(if is_done { "done" } else { "open" }));
            }
            Event::FootnoteReference(label) => current.add(obsidian::footnote_mark(&label)),
            _ => {}
        }
    }
    current
}

/// Makes an escaped `=` that touches another one a run of text by itself, so that the two are not
/// taken for a highlight's mark. `before` is all of the note's text before `event`.
fn set_escaped_equals_apart<'a>(event: Event<'a>, before: &str) -> Vec<Event<'a>> {
    if let Event::Text(text) = &event
        && before.ends_with('\\')
        && let Some(rest) = text.strip_prefix('=')
        && (rest.starts_with('=') || before.ends_with("=\\"))
    {
        // Empty markup adds nothing to the tree, and keeps the texts beside it from being joined.
        let gap = || Event::InlineHtml("".into());
        return vec![gap(), Event::Text("=".into()), gap(), Event::Text(rest.to_owned().into())];
    }
    vec![event]
}

impl Element {
    pub(super) fn new(tag: &'static str) -> Self {
        Self { tag, ..Self::default() }
    }

    pub(super) fn of_class(self, class: &'static str) -> Self {
        Self { class: Some(class), ..self }
    }

    /// Makes the empty element that a Markdown tag starts inside `parent`. `columns` are those of the
    /// latest table.
    fn opened_by(tag: Tag, parent: &Self, columns: &[Alignment]) -> Self {
        match tag {
            Tag::Paragraph => Self::new("p"),
            Tag::Heading { level, .. } => {
                Self::new(["h1", "h2", "h3", "h4", "h5", "h6"][level as usize - 1])
            }
            Tag::BlockQuote(_) => Self::new("blockquote"),
            Tag::CodeBlock(CodeBlockKind::Fenced(info)) => Self {
                language: info.split_whitespace().next().map(str::to_owned),
                ..Self::new("pre")
            },
            Tag::CodeBlock(CodeBlockKind::Indented) => Self::new("pre"),
            Tag::HtmlBlock => Self::new("pre").of_class("html"),
            Tag::List(None) => Self::new("ul"),
            Tag::List(start) => Self { start, ..Self::new("ol") },
            Tag::Item => Self::new("li"),
            Tag::Table(_) => Self::new("table"),
            Tag::TableHead => Self::new("thead"),
            Tag::TableRow => Self::new("tr"),
            Tag::TableCell => {
                let cell = Self::new(if parent.tag == "thead" { "th" } else { "td" });
                match columns.get(parent.children.len()) {
                    Some(Alignment::Center) => cell.of_class("center"),
                    Some(Alignment::Right) => cell.of_class("right"),
                    _ => cell,
                }
            }
            Tag::FootnoteDefinition(label) => obsidian::footnote(&label),
            Tag::Emphasis => Self::new("em"),
            Tag::Strong => Self::new("strong"),
            Tag::Strikethrough => Self::new("del"),
            Tag::Link { link_type, dest_url, .. } => Self::link(link_type, &dest_url),
            Tag::Image { link_type, dest_url, .. } => {
                Self::link(link_type, &dest_url).of_class("image")
            }
            _ => Self::new("span"),
        }
    }

    /// Makes a link to a note, a web page or a mail address. A link to anywhere else is only its
    /// text.
    fn link(link_type: LinkType, address: &str) -> Self {
        let external = |href| Self { href: Some(href), ..Self::new("a") };
        let lowered = address.to_ascii_lowercase();
        let target = match link_type {
            LinkType::WikiLink { .. } => link_target(&format!("[[{address}]]")),
            LinkType::Email => return external(format!("mailto:{address}")),
            _ if SCHEMES.iter().any(|scheme| lowered.starts_with(scheme)) => {
                return external(address.to_owned());
            }
            _ if address.starts_with('#') => String::new(),
            _ if !address.contains(':') && !address.starts_with("//") => {
                link_target(&format!("[]({address})"))
            }
            _ => return Self::new("span"),
        };
        // Of `#Heading#Subheading`, the last one is the place.
        let anchor =
            address.trim_end_matches('\\').rsplit_once('#').map(|(_, anchor)| anchor.trim());
        let anchor =
            anchor.map(|anchor| percent_decode_str(anchor).decode_utf8_lossy().into_owned());
        if target.is_empty() && anchor.is_none() {
            return Self::new("span");
        }
        Self { note: Some(target).filter(|name| !name.is_empty()), anchor, ..Self::new("a") }
    }

    pub(super) fn add(&mut self, child: Self) {
        self.children.push(MarkdownNode::Element(child));
    }

    pub(super) fn add_text(&mut self, text: &str) {
        if !text.is_empty() {
            self.children.push(MarkdownNode::Text(text.to_owned()));
        }
    }

    pub(super) fn with_text(mut self, text: &str) -> Self {
        self.add_text(text);
        self
    }

    /// Puts each match of the search in a `mark` element.
    fn mark_matches(&mut self, highlighter: &Highlighter) {
        for child in std::mem::take(&mut self.children) {
            match child {
                MarkdownNode::Element(mut element) => {
                    element.mark_matches(highlighter);
                    self.add(element);
                }
                MarkdownNode::Text(text) => {
                    let mut from = 0;
                    for span in highlighter.find(&text) {
                        self.add_text(&text[from..span.start]);
                        from = span.end;
                        self.add(Self::new("mark").with_text(&text[span]));
                    }
                    self.add_text(&text[from..]);
                }
            }
        }
    }
}
