//! Finds the top-level blocks of a Markdown text as a person reads them.
//!
//! CommonMark knows nothing of a tag that wraps several paragraphs, and takes a label that directly
//! follows a list for part of its last item. So the text is first cut at those, and each part is
//! then parsed.

use std::ops::Range;

use pulldown_cmark::{Event, Options, Parser, Tag};
use rustc_hash::FxHashSet;

use super::phrases::is_label;
use crate::{
    base::text::{line_end, line_start, one_line},
    domain::note::{Outline, visible},
};

/// The first and the last line of the block that `mam export --context` keeps in a file.
pub const CONTEXT_MARKS: (&str, &str) = ("<!-- mam:context:start -->", "<!-- mam:context:end -->");
/// The first and the last line of each block that a memory tool keeps in an instruction file.
const GENERATED: [(&str, &str); 3] = [
    CONTEXT_MARKS,
    ("<!-- multi-agent-memory-managed:start -->", "<!-- multi-agent-memory-managed:end -->"),
    ("<claude-mem-context>", "</claude-mem-context>"),
];

/// One block, with its place in the whole text.
pub struct Block {
    pub kind: BlockKind,
    pub span: Range<usize>,
}

pub enum BlockKind {
    Heading(usize),
    Paragraph,
    Quote,
    /// A bulleted list, with the place of each item.
    Bullets(Vec<Range<usize>>),
    /// A numbered list or a checklist.
    Steps,
    /// Code, a table or the definitions of links.
    Verbatim,
    /// Text between a tag and its end, such as `<never>` or `<details>`.
    Wrapper {
        label: String,
        inside: Range<usize>,
    },
    /// A horizontal rule.
    Break,
    Comment,
    /// What a memory tool wrote, which must not come back as new notes.
    Generated,
}

/// Returns the blocks of `range`, which starts at the start of a line.
pub fn blocks(text: &str, range: Range<usize>) -> Vec<Block> {
    let outline = Outline::of(&text[range.clone()]);
    let mut scanner = Scanner { text: &text[..range.end], never_closed: FxHashSet::default() };
    let mut blocks = Vec::new();
    let mut unparsed = range.start;
    let mut at = range.start;
    let mut follows_item = false;
    while at < range.end {
        let end = line_end(scanner.text, at);
        let line = &text[at..end];
        if outline.is_code(at - range.start) {
            at = end + 1;
            continue;
        }
        if let Some(block) = scanner.block_at(at) {
            parse(text, unparsed..at, &mut blocks);
            at = block.span.end + 1;
            unparsed = at.min(range.end);
            blocks.push(block);
            follows_item = false;
            continue;
        }
        // A comment inside a list does not end the list, but may hide lines that look like tags.
        if line.trim_start().starts_with("<!--") {
            let Some(length) = scanner.text[at..].find("-->") else { break };
            at = line_end(scanner.text, at + length) + 1;
            continue;
        }
        if is_item(line) {
            follows_item = true;
        } else if follows_item && is_marked_label(line) {
            parse(text, unparsed..at, &mut blocks);
            unparsed = at;
            follows_item = false;
        } else if line.starts_with('#') {
            follows_item = false;
        }
        at = end + 1;
    }
    parse(text, unparsed..range.end, &mut blocks);
    blocks
}

/// Whether a line starts an item of a list.
fn is_item(line: &str) -> bool {
    let line = line.trim_start();
    let after_number = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let marks: &[char] = if after_number == line { &['-', '*', '+'] } else { &['.', ')'] };
    after_number.strip_prefix(marks).is_some_and(|rest| rest.starts_with([' ', '\t']))
}

/// Whether a line at the margin is a label, and not the end of a wrapped sentence.
fn is_marked_label(line: &str) -> bool {
    let starts_afresh = !line.starts_with(|c: char| c.is_whitespace() || c.is_lowercase());
    let is_lead = super::phrases::ends_with_colon(line);
    !line.is_empty() && starts_afresh && !line.starts_with('`') && (is_lead || is_label(line))
}

/// Finds the blocks that CommonMark does not know.
struct Scanner<'a> {
    text: &'a str,
    /// The ends that were looked for in vain, so that many `<br>` lines cost only one search.
    never_closed: FxHashSet<String>,
}

impl Scanner<'_> {
    /// Returns the generated block or the wrapper that starts on the line at `start`.
    fn block_at(&mut self, start: usize) -> Option<Block> {
        let text = self.text;
        let first_end = line_end(text, start);
        let line = text[start..first_end].trim_end();
        if let Some((_, closing)) = GENERATED.iter().find(|(opening, _)| line.trim() == *opening) {
            let end = self.find_closing(first_end, None, closing)?;
            return Some(Block { kind: BlockKind::Generated, span: start..line_end(text, end) });
        }
        let (label, mut inside) = if let Some(name) = line.strip_prefix(":::") {
            if name.is_empty() {
                return None;
            }
            (name.trim().to_owned(), first_end..self.find_closing(first_end, None, "\n:::")? + 1)
        } else {
            let (tag, _) = line.strip_prefix('<')?.split_once('>')?;
            let name = tag.split(' ').next()?;
            let is_name = name.starts_with(char::is_alphabetic)
                && name.chars().all(|c| c.is_alphanumeric() || "-_".contains(c));
            if !is_name {
                return None;
            }
            let after_tag = start + tag.len() + 2;
            let end =
                self.find_closing(after_tag, Some(&format!("<{name}")), &format!("</{name}>"))?;
            // A tag that ends on its own line, as in `<b>Never</b>`, is part of a paragraph.
            if end < first_end {
                return None;
            }
            (format!("`<{tag}>`"), after_tag..end)
        };
        let span = start..line_end(text, inside.end);
        let label = take_summary(text, &mut inside).unwrap_or(label);
        Some(Block { kind: BlockKind::Wrapper { label, inside }, span })
    }

    /// Finds the `closing` that belongs to an opening just before `from`.
    fn find_closing(&mut self, from: usize, opening: Option<&str>, closing: &str) -> Option<usize> {
        if self.never_closed.contains(closing) {
            return None;
        }
        let mut depth = 1;
        let mut searched = from;
        for (offset, _) in self.text[from..].match_indices(closing) {
            let between = &self.text[searched..from + offset];
            if let Some(opening) = opening {
                let is_tag = |at: &usize| between[at + opening.len()..].starts_with(['>', ' ']);
                depth += between.match_indices(opening).map(|(at, _)| at).filter(is_tag).count();
            }
            depth -= 1;
            if depth == 0 {
                return Some(from + offset);
            }
            searched = from + offset;
        }
        self.never_closed.insert(closing.to_owned());
        None
    }
}

/// Takes the `<summary>` off the start of what a `<details>` holds, and returns its words.
fn take_summary(text: &str, inside: &mut Range<usize>) -> Option<String> {
    let held = text[inside.clone()].trim_start();
    let (summary, rest) = held.strip_prefix("<summary>")?.split_once("</summary>")?;
    inside.start = inside.end - rest.len();
    Some(one_line(summary))
}

/// Adds the blocks that CommonMark finds in `range`.
fn parse(text: &str, range: Range<usize>, blocks: &mut Vec<Block>) {
    let options = Options::ENABLE_TABLES | Options::ENABLE_TASKLISTS;
    let mut depth = 0;
    let mut covered = range.start;
    for (event, span) in Parser::new_ext(&text[range.clone()], options).into_offset_iter() {
        let start = line_start(text, range.start + span.start).max(range.start);
        let span = start..range.start + span.end;
        let last = blocks.last_mut().map(|block| &mut block.kind);
        let kind = match event {
            Event::Start(tag) => {
                depth += 1;
                if depth == 2
                    && let Some(BlockKind::Bullets(items)) = last
                {
                    items.push(span.clone());
                }
                if depth > 1 {
                    continue;
                }
                kind_of(&tag, &text[span.clone()])
            }
            Event::End(_) => {
                depth -= 1;
                continue;
            }
            Event::TaskListMarker(_) if depth <= 3 => {
                if let Some(list @ BlockKind::Bullets(_)) = last {
                    *list = BlockKind::Steps;
                }
                continue;
            }
            Event::Rule if depth == 0 => BlockKind::Break,
            _ => continue,
        };
        add_unparsed(text, covered..span.start.max(covered), blocks);
        covered = span.end;
        blocks.push(Block { kind, span });
    }
    add_unparsed(text, covered..range.end.max(covered), blocks);
}

fn kind_of(tag: &Tag, source: &str) -> BlockKind {
    match tag {
        Tag::Heading { level, .. } => BlockKind::Heading(*level as usize),
        Tag::List(None) => BlockKind::Bullets(Vec::new()),
        Tag::List(Some(_)) => BlockKind::Steps,
        Tag::BlockQuote(_) => BlockKind::Quote,
        Tag::CodeBlock(_) | Tag::Table(_) => BlockKind::Verbatim,
        Tag::HtmlBlock if visible(source).is_empty() => BlockKind::Comment,
        _ => BlockKind::Paragraph,
    }
}

/// Adds the text between two blocks, where the parser gives no event for the definitions of links.
fn add_unparsed(text: &str, span: Range<usize>, blocks: &mut Vec<Block>) {
    if !text[span.clone()].trim().is_empty() {
        blocks.push(Block { kind: BlockKind::Verbatim, span });
    }
}
