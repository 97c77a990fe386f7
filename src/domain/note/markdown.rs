//! The structure of a note's body, and the part of it that a reader can see.

use std::ops::Range;

use pulldown_cmark::{Event, LinkType, Options, Parser, Tag, TagEnd};

use crate::base::text::strip_invisible;

/// How each kind of comment opens and closes.
const COMMENT_MARKS: [(&str, &str); 2] = [("%%", "%%"), ("<!--", "-->")];

/// What Markdown's structure says about a body: its headings, code, tags and links.
#[derive(Default)]
pub struct Outline {
    pub headings: Vec<BodyHeading>,
    /// Code blocks and code spans.
    pub code: Vec<Range<usize>>,
    pub tags: Vec<String>,
    /// The targets of wikilinks and embeds.
    pub links: Vec<String>,
    /// Link definitions that lead nowhere, which people use as comments: `[//]: # (text)`.
    definitions: Vec<Range<usize>>,
}

/// One heading of a body.
pub struct BodyHeading {
    pub level: usize,
    /// The plain text, without markup.
    pub text: String,
    pub span: Range<usize>,
}

impl Outline {
    /// Parses a body.
    pub fn of(body: &str) -> Self {
        let parser = Parser::new_ext(body, Options::ENABLE_WIKILINKS | Options::ENABLE_TABLES);
        let definitions = parser.reference_definitions().iter();
        let unused = definitions.filter(|(_, link)| matches!(&*link.dest, "#" | ""));
        let mut outline = Self {
            definitions: unused.map(|(_, link)| link.span.clone()).collect(),
            ..Self::default()
        };
        let (mut in_heading, mut in_code) = (false, false);
        for (event, span) in parser.into_offset_iter() {
            if in_heading && let Some(heading) = outline.headings.last_mut() {
                match &event {
                    Event::Text(text) | Event::Code(text) => heading.text.push_str(text),
                    Event::SoftBreak | Event::HardBreak => heading.text.push(' '),
                    _ => {}
                }
            }
            match event {
                Event::Start(Tag::Heading { level, .. }) => {
                    in_heading = true;
                    outline.headings.push(BodyHeading {
                        level: level as usize,
                        text: String::new(),
                        span,
                    });
                }
                Event::End(TagEnd::Heading(_)) => in_heading = false,
                Event::Start(Tag::CodeBlock(_)) => {
                    in_code = true;
                    outline.code.push(span);
                }
                Event::End(TagEnd::CodeBlock) => in_code = false,
                Event::Code(_) => outline.code.push(span),
                Event::Start(
                    Tag::Link { link_type: LinkType::WikiLink { .. }, dest_url, .. }
                    | Tag::Image { link_type: LinkType::WikiLink { .. }, dest_url, .. },
                ) => {
                    let target = super::link_target(&format!("[[{dest_url}]]"));
                    if !target.is_empty() {
                        outline.links.push(target);
                    }
                }
                Event::Text(_) if !in_code => outline.tags.extend(tags(body, span)),
                _ => {}
            }
        }
        outline.links.sort();
        outline.links.dedup();
        outline
    }

    /// Tells whether the byte at `offset` is in a code block or a code span.
    pub fn is_code(&self, offset: usize) -> bool {
        let after = self.code.partition_point(|span| span.start <= offset);
        after > 0 && self.code[after - 1].contains(&offset)
    }
}

/// Finds the `#tags` that start within `span`, by Obsidian's rules.
fn tags(body: &str, span: Range<usize>) -> impl Iterator<Item = String> {
    body[span.clone()].match_indices('#').filter_map(move |(at, _)| {
        let at = span.start + at;
        if body[..at].ends_with(|c: char| !c.is_whitespace()) {
            return None;
        }
        let is_tag_char = |c: char| c.is_alphanumeric() || "_-/".contains(c) || c >= '\u{1f300}';
        let tag = body[at + 1..].split(|c| !is_tag_char(c)).next()?;
        if tag.bytes().all(|byte| byte.is_ascii_digit()) {
            return None;
        }
        Some(tag.to_owned())
    })
}

/// Removes from a body what Obsidian's reading view hides, so that an agent gets nothing that its
/// reviewer could not see. A comment that is never closed hides the rest, as it does there.
pub fn visible(body: &str) -> String {
    let body = strip_invisible(body);
    if !["%%", "<!--", "]:"].iter().any(|mark| body.contains(mark)) {
        return trim(&body).to_owned();
    }
    let outline = Outline::of(&body);
    let mut hidden = [outline.definitions.clone(), comments(&body, &outline)].concat();
    hidden.sort_by_key(|span| span.start);
    let (mut shown, mut from) = (String::new(), 0);
    for span in hidden {
        shown.push_str(&body[from..span.start.max(from)]);
        from = from.max(span.end);
    }
    trim(&(shown + &body[from..])).to_owned()
}

/// Finds the `%%` and `<!--` comments outside code, with their marks.
fn comments(body: &str, outline: &Outline) -> Vec<Range<usize>> {
    let (mut comments, mut from) = (Vec::new(), 0);
    for (start, _) in body.match_indices(['%', '<']) {
        let comment = COMMENT_MARKS.into_iter().find(|(open, _)| body[start..].starts_with(open));
        if let Some((open, close)) = comment
            && start >= from
            && !outline.is_code(start)
        {
            let inside = start + open.len();
            from = body[inside..].find(close).map_or(body.len(), |at| inside + at + close.len());
            comments.push(start..from);
        }
    }
    comments
}

/// Finds the first comment outside code.
pub fn first_comment(body: &str) -> Option<Range<usize>> {
    comments(body, &Outline::of(body)).into_iter().next()
}

/// Finds the start of a comment that is never closed.
pub fn open_comment(body: &str) -> Option<usize> {
    if !body.contains("%%") && !body.contains("<!--") {
        return None;
    }
    let last = comments(body, &Outline::of(body)).pop()?;
    let is_closed = COMMENT_MARKS.iter().any(|(open, close)| {
        body[last.clone()].strip_prefix(open).is_some_and(|inside| inside.ends_with(close))
    });
    if is_closed { None } else { Some(last.start) }
}

/// Drops blank lines at both ends. The first line keeps its indentation, which can make it code.
fn trim(body: &str) -> &str {
    let first = body.len() - body.trim_start().len();
    body[crate::base::text::line_start(body, first)..].trim_end()
}

/// Returns the fence that would close a code block which `text` leaves open.
pub fn fence_left_open(text: &str) -> Option<&str> {
    if !text.contains("```") && !text.contains("~~~") {
        return None;
    }
    // An open block takes in whatever is written after it.
    let block = Outline::of(&format!("{text}\n\nnext"))
        .code
        .pop()
        .filter(|block| block.end > text.len())?;
    let opening = text.get(block.start..)?.trim_start();
    let mark = opening.chars().next()?;
    Some(&opening[..opening.len() - opening.trim_start_matches(mark).len()])
}
