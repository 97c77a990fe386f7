//! Divides a Markdown file into the pieces that can each stand as a note.

use std::ops::Range;

use pulldown_cmark::{Event, Options, Parser, Tag};

use crate::{
    base::text::{line_number, line_start},
    domain::note::{Outline, visible},
};

/// The comments around the blocks that `mam` and the Python `mam` keep in instruction files.
const MANAGED: [&str; 2] = ["mam:context", "multi-agent-memory-managed"];

/// A part of a Markdown file that can stand as a note.
pub struct MarkdownPiece {
    /// The heading that it stands under.
    pub heading: Option<String>,
    pub text: String,
    /// The line of the body on which it starts, from 1.
    pub line: usize,
}

/// Returns the text before the first heading of `level` or above, and the text under each. Empty
/// ones are left out.
pub fn sections(body: &str, level: usize) -> Vec<MarkdownPiece> {
    let mut headings = Outline::of(body).headings;
    headings.retain(|heading| heading.level <= level);
    let ends = headings.iter().map(|heading| heading.span.start).chain([body.len()]);
    let starts = headings.iter().map(|heading| (Some(heading.text.clone()), heading.span.end));
    let mut lines = LineCounter::of(body);
    let mut pieces = Vec::new();
    for ((heading, start), end) in [(None, 0)].into_iter().chain(starts).zip(ends) {
        let text = &body[start..end.max(start)];
        let line = lines.at(start);
        if !visible(text).is_empty() {
            pieces.push(MarkdownPiece { heading, text: text.to_owned(), line });
        }
    }
    pieces
}

/// Returns each bullet and each paragraph. Code, tables, steps, and a list after a colon stay with
/// the text that introduces them.
pub fn rules(body: &str) -> Vec<MarkdownPiece> {
    let body = without_managed_blocks(body);
    let mut headings = Outline::of(&body).headings;
    // The only top heading is the file's title, and says nothing about one rule.
    if headings.iter().filter(|heading| heading.level == 1).count() == 1 && headings[0].level == 1 {
        headings.remove(0);
    }
    let mut lines = LineCounter::of(&body);
    let mut pieces = Vec::new();
    for (span, is_bullet) in spans(&body) {
        let above = headings.partition_point(|heading| heading.span.start < span.start);
        let heading = headings[..above]
            .last()
            .map(|heading| heading.text.clone())
            .filter(|heading| !heading.is_empty());
        let text = &body[line_start(&body, span.start)..span.end];
        let text = if is_bullet { without_bullet(text) } else { text.trim().to_owned() };
        let line = lines.at(span.start);
        if !visible(&text).lines().all(is_include) {
            pieces.push(MarkdownPiece { heading, text, line });
        }
    }
    pieces
}

/// Whether a line only includes another file, as `@docs/style.md` does.
fn is_include(line: &str) -> bool {
    line.starts_with('@') && !line.trim_end().contains(' ')
}

/// Returns where each rule is in `body`, and whether it is one bullet.
fn spans(body: &str) -> Vec<(Range<usize>, bool)> {
    let mut spans: Vec<(Range<usize>, bool)> = Vec::new();
    let mut depth = 0;
    // Whether the last span can take in the block that follows it.
    let mut is_open = false;
    // Whether each item of the current top-level list is a rule of its own.
    let mut splits_list = false;
    for (event, span) in Parser::new_ext(body, Options::ENABLE_TABLES).into_offset_iter() {
        match event {
            Event::Start(_) => depth += 1,
            Event::End(_) => depth -= 1,
            Event::Rule => is_open = false,
            _ => {}
        }
        let Event::Start(tag) = event else { continue };
        if depth == 2 && splits_list {
            spans.push((span, true));
        } else if depth == 1 {
            let previous = if is_open { spans.last_mut() } else { None };
            let is_introduced = previous
                .as_ref()
                .is_some_and(|(previous, _)| ends_with_colon(&body[previous.clone()]));
            let is_heading = matches!(tag, Tag::Heading { .. });
            splits_list = matches!(tag, Tag::List(None)) && !is_introduced;
            is_open = !splits_list && !is_heading && !matches!(tag, Tag::HtmlBlock);
            if splits_list || is_heading {
                continue;
            }
            let joins_previous =
                is_introduced || matches!(tag, Tag::CodeBlock(_) | Tag::Table(_) | Tag::List(_));
            match previous {
                Some((previous, _)) if joins_previous => previous.end = span.end,
                _ => spans.push((span, false)),
            }
        }
    }
    spans
}

/// Whether a text ends with a colon, which may be in bold.
fn ends_with_colon(text: &str) -> bool {
    text.trim_end().trim_end_matches('*').ends_with([':', '：'])
}

/// Returns a list item's text without its bullet and the indentation that goes with it.
fn without_bullet(item: &str) -> String {
    let text =
        item.trim_start().trim_start_matches(['-', '*', '+']).trim_start_matches([' ', '\t']);
    let indent = item.len() - text.len();
    let dedent = |line: &str| {
        line[(line.len() - line.trim_start_matches([' ', '\t']).len()).min(indent)..].to_owned()
    };
    text.trim_end().lines().map(dedent).collect::<Vec<_>>().join("\n")
}

/// Returns `body` with blank lines in place of the blocks that `mam` wrote, which must not come
/// back as new notes.
fn without_managed_blocks(body: &str) -> String {
    let mut kept = String::new();
    let mut is_inside = false;
    for line in body.lines() {
        if is_inside || is_managed_mark(line, "start") {
            is_inside = !is_managed_mark(line, "end");
        } else {
            kept.push_str(line);
        }
        kept.push('\n');
    }
    kept
}

/// Whether a line is the comment at this `edge` of a managed block, which is `start` or `end`.
fn is_managed_mark(line: &str, edge: &str) -> bool {
    line.contains("<!--")
        && MANAGED.iter().any(|name| line.trim() == format!("<!-- {name}:{edge} -->"))
}

/// Gives the lines of offsets that only grow, without counting from the top each time.
struct LineCounter<'a> {
    text: &'a str,
    offset: usize,
    line: usize,
}

impl<'a> LineCounter<'a> {
    fn of(text: &'a str) -> Self {
        Self { text, offset: 0, line: 1 }
    }

    /// Returns the line on which `offset` is.
    fn at(&mut self, offset: usize) -> usize {
        self.line += line_number(&self.text[self.offset..], offset.saturating_sub(self.offset)) - 1;
        self.offset = self.offset.max(offset);
        self.line
    }
}
