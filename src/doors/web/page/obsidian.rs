//! What Obsidian adds to Markdown, as changes to the tree of a note.

use std::mem::take;

use rustc_hash::FxHashMap;

use super::markdown::{
    Element,
    MarkdownNode::{self, Text},
};

const FOOTNOTE: &str = "footnote";
const FOOTNOTE_MARK: &str = "footnote-mark";

/// Finds callouts, task states, block ids, highlights, bare addresses and footnotes.
pub fn extend(root: &mut Element) {
    extend_below(root, false);
    let mut footnotes = Footnotes::default();
    footnotes.gather(root);
    footnotes.add_list_to(root);
}

fn extend_below(element: &mut Element, is_in_link: bool) {
    match element.tag {
        "code" | "pre" => return,
        "blockquote" => make_callout(element),
        "li" => make_task(element),
        _ => {}
    }
    let is_block = matches!(element.tag, "p" | "li" | "h1" | "h2" | "h3" | "h4" | "h5" | "h6");
    if is_block && element.anchor.is_none() {
        take_block_id(element);
    }
    make_highlights(element);
    let is_in_link = is_in_link || element.tag == "a";
    for child in take(&mut element.children) {
        match child {
            Text(text) if !is_in_link => add_with_inline_footnotes(element, &text),
            Text(text) => element.add_text(&text),
            MarkdownNode::Element(mut child) => {
                extend_below(&mut child, is_in_link);
                element.add(child);
            }
        }
    }
}

/// Turns a quote that starts with `[!type]` into a callout, which a `+` or a `-` lets fold.
fn make_callout(quote: &mut Element) {
    let Some(MarkdownNode::Element(paragraph)) = quote.children.first_mut() else { return };
    let Some(Text(text)) = paragraph.children.first_mut().filter(|_| paragraph.tag == "p") else {
        return;
    };
    let Some((kind, rest)) = text.strip_prefix("[!").and_then(|rest| rest.split_once(']')) else {
        return;
    };
    let kind = kind.split('|').next().unwrap_or_default().trim().to_lowercase();
    let (tag, class, title_tag) = match rest.chars().next() {
        Some('+') => ("details", "callout-open", "summary"),
        Some('-') => ("details", "callout-folded", "summary"),
        _ => ("aside", "callout-plain", "header"),
    };
    *text = rest.strip_prefix(['+', '-']).unwrap_or(rest).trim_start().to_owned();

    let is_break =
        |node: &MarkdownNode| matches!(node, MarkdownNode::Element(it) if it.tag == "br");
    let line_end = paragraph.children.iter().position(is_break);
    let mut title = Element::new(title_tag);
    title.children =
        paragraph.children.drain(..line_end.unwrap_or(paragraph.children.len())).collect();
    if matches!(&title.children[..], [Text(only)] if only.is_empty()) {
        let (first, rest) = kind.split_at(kind.ceil_char_boundary(1));
        title.children = vec![Text(first.to_uppercase() + rest)];
    }
    if line_end.is_some() {
        paragraph.children.remove(0);
    } else {
        quote.children.remove(0);
    }
    quote.children.insert(0, MarkdownNode::Element(title));
    (quote.tag, quote.class, quote.kind) = (tag, Some(class), Some(kind));
}

/// Gives a list item that starts with any character in brackets, such as `[/]`, a ticked box.
fn make_task(item: &mut Element) {
    let children = match item.children.first_mut() {
        Some(MarkdownNode::Element(paragraph)) if paragraph.tag == "p" => &mut paragraph.children,
        _ => &mut item.children,
    };
    let Some(Text(text)) = children.first_mut() else { return };
    let Some((state, rest)) = text.strip_prefix('[').and_then(|rest| rest.split_once("] ")) else {
        return;
    };
    if state.chars().count() == 1 {
        let task =
            Element { kind: Some(state.to_owned()), ..Element::new("input").of_class("done") };
        *text = rest.to_owned();
        children.insert(0, MarkdownNode::Element(task));
    }
}

/// Hides the `^id` at the end of a block's own text, and makes it the block's anchor.
fn take_block_id(block: &mut Element) {
    let is_list = |node: &&mut MarkdownNode| matches!(node, MarkdownNode::Element(it) if matches!(it.tag, "ul" | "ol"));
    let Some(Text(text)) = block.children.iter_mut().rfind(|node| !is_list(node)) else { return };
    let Some((before, id)) = text.rsplit_once('^') else { return };
    let is_id = !id.is_empty() && id.chars().all(|c| c.is_ascii_alphanumeric() || c == '-');
    if is_id && (before.is_empty() || before.ends_with(' ')) {
        block.anchor = Some(format!("^{id}"));
        text.truncate(before.trim_end().len());
    }
}

/// Puts whatever stands between two `==` in a `mark`. As with emphasis, no space may be on their
/// inner sides.
fn make_highlights(element: &mut Element) {
    let mut open: Option<Element> = None;
    let count = element.children.len();
    for (position, child) in take(&mut element.children).into_iter().enumerate() {
        let Text(text) = child else {
            open.as_mut().unwrap_or(element).children.push(child);
            continue;
        };
        let mut from = 0;
        for (at, _) in text.match_indices("==") {
            let (before, after) = (&text[from..at], &text[at + 2..]);
            let is_last = after.is_empty() && position + 1 == count;
            if let Some(mark) = open.take_if(|_| !before.ends_with(' ')) {
                element.add(mark.with_text(before));
            } else if open.is_none() && !is_last && !after.starts_with([' ', '=']) {
                element.add_text(before);
                open = Some(Element::new("mark").of_class("highlight"));
            } else {
                continue;
            }
            from = at + 2;
        }
        open.as_mut().unwrap_or(element).add_text(&text[from..]);
    }
    if let Some(unclosed) = open {
        element.add_text("==");
        element.children.extend(unclosed.children);
    }
}

/// Adds text in which each `^[words]` is a footnote.
fn add_with_inline_footnotes(parent: &mut Element, mut text: &str) {
    while let Some((before, rest)) = text.split_once("^[")
        && let Some((words, after)) = rest.split_once(']')
    {
        add_with_addresses(parent, before);
        let mut note = footnote(words);
        add_with_addresses(&mut note, words);
        parent.add(footnote_mark(words));
        parent.add(note);
        text = after;
    }
    add_with_addresses(parent, text);
}

/// Adds text in which each web address is a link.
fn add_with_addresses(parent: &mut Element, text: &str) {
    let mut from = 0;
    for (start, _) in text.match_indices("http") {
        let rest = &text[start..];
        if start < from || !(rest.starts_with("https://") || rest.starts_with("http://")) {
            continue;
        }
        let address = address_at_start(rest);
        if !address.ends_with("//") {
            parent.add_text(&text[from..start]);
            parent.add(
                Element { href: Some(address.to_owned()), ..Element::new("a") }.with_text(address),
            );
            from = start + address.len();
        }
    }
    parent.add_text(&text[from..]);
}

/// Returns the address with which a text starts, without the sentence's own punctuation.
fn address_at_start(text: &str) -> &str {
    let is_part = |c: char| c.is_alphanumeric() || (c.is_ascii_graphic() && !"<>\"".contains(c));
    let mut address = &text[..text.find(|c| !is_part(c)).unwrap_or(text.len())];
    loop {
        address = address.trim_end_matches(|c| ".,;:!?'".contains(c));
        let ends_unopened = [('(', ')'), ('[', ']')].into_iter().any(|(opening, closing)| {
            address.ends_with(closing)
                && address.matches(closing).count() > address.matches(opening).count()
        });
        if !ends_unopened {
            return address;
        }
        address = &address[..address.len() - 1];
    }
}

/// Makes the link to a footnote, which has no number yet.
pub fn footnote_mark(label: &str) -> Element {
    Element { tag: "a", class: Some(FOOTNOTE_MARK), ..footnote(label) }
}

/// Makes an empty footnote.
pub fn footnote(label: &str) -> Element {
    let anchor = Some(format!("^[{}]", label.to_lowercase()));
    Element { anchor, ..Element::new("li").of_class(FOOTNOTE) }
}

/// A note's footnotes, and the number of each by its anchor.
#[derive(Default)]
struct Footnotes {
    numbers: FxHashMap<Option<String>, usize>,
    items: Vec<Element>,
}

impl Footnotes {
    /// Numbers the marks in their order, and takes the footnotes out of the text.
    fn gather(&mut self, element: &mut Element) {
        if element.class == Some(FOOTNOTE_MARK) {
            let next = self.numbers.len() + 1;
            let number = self.numbers.entry(element.anchor.clone()).or_insert(next);
            element.add_text(&format!("[{number}]"));
        }
        for child in take(&mut element.children) {
            let MarkdownNode::Element(mut child) = child else {
                element.children.push(child);
                continue;
            };
            self.gather(&mut child);
            if child.class == Some(FOOTNOTE) {
                self.items.push(child);
            } else {
                element.add(child);
            }
        }
    }

    /// Lists them at the end. One that nothing points to is shown too, as agents are given it.
    fn add_list_to(mut self, root: &mut Element) {
        if !self.items.is_empty() {
            self.items
                .sort_by_key(|item| self.numbers.get(&item.anchor).copied().unwrap_or(usize::MAX));
            let mut list = Element::new("ol").of_class("footnotes");
            list.children = self.items.into_iter().map(MarkdownNode::Element).collect();
            root.add(list);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{super::render, *};

    /// Writes a tree as its text, with each highlight in brackets.
    fn drawn(nodes: &[MarkdownNode]) -> String {
        let draw = |node: &MarkdownNode| match node {
            Text(text) => text.clone(),
            MarkdownNode::Element(it) if it.tag == "mark" => format!("[{}]", drawn(&it.children)),
            MarkdownNode::Element(it) => drawn(&it.children),
        };
        nodes.iter().map(draw).collect()
    }

    #[test]
    fn an_escaped_mark_makes_no_highlight() {
        for (body, expected) in [
            ("==a== b", "[a] b"),
            (r"\==a== b", "==a== b"),
            (r"=\=a=\= b", "==a== b"),
            (r"\=\=a\=\= b", "==a== b"),
            (r"==a\==b== c", "[a==b] c"),
            (r"\\==a== b", r"\[a] b"),
            (r"`\==a==`", r"\==a=="),
        ] {
            assert_eq!(drawn(&render(body, "")), expected, "{body}");
        }
    }

    #[test]
    fn an_address_ends_before_the_sentences_punctuation() {
        for (text, address) in [
            ("https://example.com/Köln, and", "https://example.com/Köln"),
            ("https://example.com/a_(b)).", "https://example.com/a_(b)"),
            ("https://example.com/文档。然后", "https://example.com/文档"),
        ] {
            assert_eq!(address_at_start(text), address);
        }
    }
}
