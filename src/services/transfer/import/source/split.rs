//! Divides a Markdown file into the pieces that can each stand as a note.

use std::ops::Range;

use pulldown_cmark::{Event, Options, Parser, Tag};

use crate::{
    base::text::{line_number, line_start},
    domain::note::{Outline, visible},
};

/// The comments around the blocks that `mam` and the Python `mam` keep in instruction files.
const MANAGED: [&str; 2] = ["mam:context", "multi-agent-memory-managed"];

pub struct Piece {
    /// The heading that it stands under.
    pub heading: Option<String>,
    pub text: String,
    pub line: usize,
}

/// The text before the first heading of `level` or above, and under each. Empty ones are left out.
pub fn sections(body: &str, level: usize) -> Vec<Piece> {
    let mut headings = Outline::of(body).headings;
    headings.retain(|heading| heading.level <= level);
    let ends = headings.iter().map(|heading| heading.span.start).chain([body.len()]);
    let starts = headings.iter().map(|heading| (Some(heading.text.clone()), heading.span.end));
    let mut lines = Lines::of(body);
    let piece = |((heading, start), end): ((_, usize), usize)| Piece {
        heading,
        text: body[start..end.max(start)].to_owned(),
        line: lines.at(start),
    };
    [(None, 0)]
        .into_iter()
        .chain(starts)
        .zip(ends)
        .map(piece)
        .filter(|piece| !visible(&piece.text).is_empty())
        .collect()
}

/// Each bullet and each paragraph. Code, tables, steps, and a list after a colon stay with the
/// text that introduces them.
pub fn rules(body: &str) -> Vec<Piece> {
    let body = without_managed_blocks(body);
    let mut headings = Outline::of(&body).headings;
    // The only top heading is the file's title, and says nothing about one rule.
    if headings.iter().filter(|heading| heading.level == 1).count() == 1 && headings[0].level == 1 {
        headings.remove(0);
    }
    let mut lines = Lines::of(&body);
    let piece = |(span, is_bullet): (Range<usize>, bool)| {
        let above =
            headings.partition_point(|heading| heading.span.start < span.start).checked_sub(1);
        let text = &body[line_start(&body, span.start)..span.end];
        Piece {
            heading: above
                .map(|at| headings[at].text.clone())
                .filter(|heading| !heading.is_empty()),
            text: if is_bullet { without_bullet(text) } else { text.trim().to_owned() },
            line: lines.at(span.start),
        }
    };
    // A line such as `@docs/style.md` only includes another file.
    let is_include = |line: &str| line.starts_with('@') && !line.trim_end().contains(' ');
    spans(&body)
        .into_iter()
        .map(piece)
        .filter(|piece| !visible(&piece.text).lines().all(is_include))
        .collect()
}

/// Each rule's place, and whether it is one bullet.
fn spans(body: &str) -> Vec<(Range<usize>, bool)> {
    let mut spans: Vec<(Range<usize>, bool)> = Vec::new();
    // Whether the last span can take in what follows it, and whether the open list is being split.
    let (mut depth, mut is_open, mut splits_list) = (0, false, false);
    for (event, span) in Parser::new_ext(body, Options::ENABLE_TABLES).into_offset_iter() {
        let tag = match event {
            Event::Start(tag) => tag,
            other => {
                is_open &= !matches!(other, Event::Rule);
                depth -= usize::from(matches!(other, Event::End(_)));
                continue;
            }
        };
        depth += 1;
        if depth == 2 && splits_list {
            spans.push((span, true));
        } else if depth == 1 {
            let previous = spans.last_mut().filter(|_| is_open).map(|(previous, _)| previous);
            let is_introduced = previous.as_ref().is_some_and(|previous| {
                body[(*previous).clone()].trim_end().trim_end_matches('*').ends_with([':', '：'])
            });
            splits_list = matches!(tag, Tag::List(None)) && !is_introduced;
            is_open = !splits_list && !matches!(tag, Tag::Heading { .. } | Tag::HtmlBlock);
            match previous {
                _ if splits_list || matches!(tag, Tag::Heading { .. }) => {}
                Some(previous)
                    if is_introduced
                        || matches!(tag, Tag::CodeBlock(_) | Tag::Table(_) | Tag::List(_)) =>
                {
                    previous.end = span.end
                }
                _ => spans.push((span, false)),
            }
        }
    }
    spans
}

fn without_bullet(item: &str) -> String {
    let text =
        item.trim_start().trim_start_matches(['-', '*', '+']).trim_start_matches([' ', '\t']);
    let indent = item.len() - text.len();
    let dedent = |line: &str| {
        line[(line.len() - line.trim_start_matches([' ', '\t']).len()).min(indent)..].to_owned()
    };
    text.trim_end().lines().map(dedent).collect::<Vec<_>>().join("\n")
}

/// `body` with blank lines where memory's own output was, which must not come back as new memory.
fn without_managed_blocks(body: &str) -> String {
    let mut is_inside = false;
    let kept = |line: &str| {
        let is_mark = |edge: &str| {
            line.contains("<!--")
                && MANAGED.iter().any(|name| line.trim() == format!("<!-- {name}:{edge} -->"))
        };
        let is_managed = is_inside || is_mark("start");
        is_inside = is_managed && !is_mark("end");
        if is_managed { "\n".to_owned() } else { format!("{line}\n") }
    };
    body.lines().map(kept).collect()
}

/// Gives the lines of offsets that only grow, without counting from the top each time.
struct Lines<'a> {
    text: &'a str,
    offset: usize,
    line: usize,
}

impl<'a> Lines<'a> {
    fn of(text: &'a str) -> Self {
        Self { text, offset: 0, line: 1 }
    }

    fn at(&mut self, offset: usize) -> usize {
        self.line += line_number(&self.text[self.offset..], offset.saturating_sub(self.offset)) - 1;
        self.offset = self.offset.max(offset);
        self.line
    }
}
