//! A note's Markdown as a tree of harmless elements.
//!
//! Invariant: every element's name is written in this file. HTML in a note becomes text, an image
//! becomes a link, and a link leads only to a note, a web page or a mail address.

use pulldown_cmark::{CodeBlockKind, Event, LinkType, Options, Parser, Tag};
use schemars::JsonSchema;
use serde::Serialize;

use super::highlight::Highlighter;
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
    tag: &'static str,
    /// `image` for a link that stands for one, `done` or `open` for a task, `html` for markup.
    #[serde(skip_serializing_if = "Option::is_none")]
    class: Option<&'static str>,
    /// The address of a link that leaves the vault.
    #[serde(skip_serializing_if = "Option::is_none")]
    href: Option<String>,
    /// The name of the note that a link leads to.
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<String>,
    /// The language of a block of code.
    #[serde(skip_serializing_if = "Option::is_none")]
    language: Option<String>,
    /// The number of a list's first item.
    #[serde(skip_serializing_if = "Option::is_none")]
    start: Option<u64>,
    children: Vec<MarkdownNode>,
}

/// Renders `body`, with the words of `query` in `mark` elements.
pub fn render(body: &str, query: &str) -> Vec<MarkdownNode> {
    let options = Options::ENABLE_WIKILINKS
        | Options::ENABLE_TABLES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_TASKLISTS;
    let highlighter = Highlighter::new(query, body);
    let mut current = Element::default();
    let mut parents = Vec::new();
    // How many open elements were too deep to be made.
    let mut skipped = 0;
    for event in Parser::new_ext(body, options) {
        match event {
            Event::Start(_) if parents.len() == DEEPEST => skipped += 1,
            Event::End(_) if skipped > 0 => skipped -= 1,
            Event::Start(tag) => {
                let child = Element::opened_by(tag, &current);
                parents.push(std::mem::replace(&mut current, child));
            }
            Event::End(_) => {
                let child = std::mem::replace(&mut current, parents.pop().unwrap_or_default());
                current.add(child);
            }
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => {
                current.add_text(&text, &highlighter);
            }
            Event::Code(text) => {
                let mut code = Element::new("code");
                code.add_text(&text, &highlighter);
                current.add(code);
            }
            // Obsidian keeps a single line break too.
            Event::SoftBreak | Event::HardBreak => current.add(Element::new("br")),
            Event::Rule => current.add(Element::new("hr")),
            Event::TaskListMarker(is_done) => {
                current.add(Element::new("input").of_class(if is_done { "done" } else { "open" }));
            }
            _ => {}
        }
    }
    current.children
}

impl Element {
    fn new(tag: &'static str) -> Self {
        Self { tag, ..Self::default() }
    }

    fn of_class(self, class: &'static str) -> Self {
        Self { class: Some(class), ..self }
    }

    /// Makes the empty element that a Markdown tag starts inside `parent`.
    fn opened_by(tag: Tag, parent: &Self) -> Self {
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
            Tag::TableCell => Self::new(if parent.tag == "thead" { "th" } else { "td" }),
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
            _ if !address.contains(':') && lowered.contains(".md") => {
                link_target(&format!("[]({address})"))
            }
            _ => String::new(),
        };
        if target.is_empty() {
            return Self::new("span");
        }
        Self { note: Some(target), ..Self::new("a") }
    }

    fn add(&mut self, child: Self) {
        self.children.push(MarkdownNode::Element(child));
    }

    /// Adds text, with each match of the search in a `mark` element.
    fn add_text(&mut self, text: &str, highlighter: &Highlighter) {
        let mut from = 0;
        for span in highlighter.find(text) {
            self.add_plain_text(&text[from..span.start]);
            from = span.end;
            let mut mark = Self::new("mark");
            mark.add_plain_text(&text[span]);
            self.add(mark);
        }
        self.add_plain_text(&text[from..]);
    }

    fn add_plain_text(&mut self, text: &str) {
        if !text.is_empty() {
            self.children.push(MarkdownNode::Text(text.to_owned()));
        }
    }
}
