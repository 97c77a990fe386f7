//! Walks a file's blocks, and carries the headings, labels and wrappers down to each rule.

use std::ops::Range;

use super::{
    Label, Rule,
    blocks::{Block, BlockKind, blocks},
    groups::{KEPT_WHOLE_BYTES, LONGEST_LABEL, groups, item_groups, without_bullet},
    includes::includes_in,
    phrases::{announces, ends_with_colon, is_label, speaks_of_section, warns, word_count},
};
use crate::{
    base::text::{one_line, trim_block},
    domain::note::{Outline, visible},
};

/// How many wrappers inside each other are opened. A deeper one is kept whole.
const MOST_NESTED_WRAPPERS: usize = 8;
/// The heading under which older versions of Gemini CLI saved facts, of which it says nothing.
const GEMINI_HEADING: &str = "Gemini Added Memories";

/// Why a part of a file is no rule.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LeftOut {
    Comment,
    Generated,
    EmptyHeading,
}

/// Divides the body of an instruction file into its rules, in order, and says what else it held.
pub fn split(body: &str) -> (Vec<Rule>, Vec<LeftOut>) {
    let body = &with_open_comment_as_text(body);
    let mut splitter = Splitter {
        text: body,
        line_starts: body.match_indices('\n').map(|(at, _)| at + 1).collect(),
        open: Vec::new(),
        rules: Vec::new(),
        left_out: Vec::new(),
    };
    splitter.walk(0..body.len(), 0);
    (splitter.rules, splitter.left_out)
}

/// Escapes each `<!--` that is never closed. It would hide the rest of the file, which a host reads.
fn with_open_comment_as_text(body: &str) -> String {
    let (closed, rest) = body.split_at(body.rfind("-->").unwrap_or(0));
    if !rest.contains("<!--") {
        return body.to_owned();
    }
    let outline = Outline::of(body);
    let mut text = body.to_owned();
    for (at, _) in rest.rmatch_indices("<!--").take(100) {
        if !outline.is_code(closed.len() + at) {
            text.replace_range(closed.len() + at..=closed.len() + at, "&lt;");
        }
    }
    text
}

struct Splitter<'a> {
    text: &'a str,
    /// Where each line but the first starts.
    line_starts: Vec<usize>,
    /// The labels that govern the place which the walk has reached.
    open: Vec<OpenLabel>,
    rules: Vec<Rule>,
    left_out: Vec<LeftOut>,
}

struct OpenLabel {
    label: Label,
    span: Range<usize>,
    /// A heading of this level or above ends it. For a sentence that is the level of its section.
    level: usize,
    /// How many rules there were before it.
    rules_before: usize,
}

impl Splitter<'_> {
    /// Adds the rules in `range`, which lies inside `depth` wrappers.
    fn walk(&mut self, range: Range<usize>, depth: usize) {
        let mut blocks = blocks(self.text, range);
        for _ in blocks.extract_if(.., |block| matches!(block.kind, BlockKind::Comment)) {
            self.left_out.push(LeftOut::Comment);
        }
        let is_top_heading = |block: &&Block| matches!(block.kind, BlockKind::Heading(1));
        let may_have_title = depth == 0 && blocks.iter().filter(is_top_heading).count() == 1;
        let outside = self.open.len();
        let mut level = 0;
        for section in blocks.split_inclusive(ends_section) {
            let (content, ending) = match section.split_last() {
                Some((last, before)) if ends_section(last) => (before, Some(last)),
                _ => (section, None),
            };
            self.add_section(content, level, depth);
            let Some(ending) = ending else { continue };
            match ending.kind {
                BlockKind::Heading(heading_level) => {
                    let is_first = level == 0;
                    level = heading_level;
                    while self.open.len() > outside && self.innermost_level() >= level {
                        self.close_label();
                    }
                    self.open_heading(ending, level, may_have_title && is_first && level == 1);
                }
                BlockKind::Generated => self.left_out.push(LeftOut::Generated),
                _ => {}
            }
        }
        while self.open.len() > outside {
            self.close_label();
        }
    }

    fn innermost_level(&self) -> usize {
        self.open.last().map_or(0, |open| open.level)
    }

    fn open_heading(&mut self, heading: &Block, level: usize, is_title: bool) {
        let text = heading_text(&self.text[heading.span.clone()]);
        let is_file_name = !text.contains(' ') && text.to_lowercase().ends_with(".md");
        if text.is_empty() || text == GEMINI_HEADING || (is_title && is_file_name) {
            return;
        }
        let label = Label { is_document_title: is_title && !warns(&text), text };
        self.open_label(label, heading.span.clone(), level);
    }

    fn open_label(&mut self, label: Label, span: Range<usize>, level: usize) {
        self.open.push(OpenLabel { label, span, level, rules_before: self.rules.len() });
    }

    /// Ends the innermost label. One with nothing under it may be a rule by itself.
    fn close_label(&mut self) {
        let Some(closed) = self.open.pop() else { return };
        if self.rules.len() > closed.rules_before {
            return;
        }
        let is_warned_of = self.open.iter().any(|open| warns(&open.label.text));
        if (word_count(&closed.label.text) >= 2 || is_warned_of) && !closed.label.is_document_title
        {
            self.add_rule(closed.label.text, false, closed.span);
        } else {
            self.left_out.push(LeftOut::EmptyHeading);
        }
    }

    /// Adds the rules of the blocks that stand directly under a heading of this `level`.
    fn add_section(&mut self, mut blocks: &[Block], level: usize, depth: usize) {
        while let Some(position) = (0..blocks.len()).find(|at| self.governs_the_rest(blocks, *at)) {
            self.add_groups(&blocks[..position], depth);
            let span = blocks[position].span.clone();
            self.open_label(self.label_of(&span), span, level);
            blocks = &blocks[position + 1..];
        }
        self.add_groups(blocks, depth);
    }

    /// Whether a block says something of the whole rest of its section, subsections included, as
    /// "This section applies only to the old API" does.
    fn governs_the_rest(&self, blocks: &[Block], position: usize) -> bool {
        const MOST_OPEN_LABELS: usize = 24;
        let block = &blocks[position];
        let source = &self.text[block.span.clone()];
        if !matches!(block.kind, BlockKind::Paragraph | BlockKind::Quote)
            || source.len() > LONGEST_LABEL
            || source.contains('@')
            || self.open.len() >= MOST_OPEN_LABELS
        {
            return false;
        }
        let limits_what_follows = announces(source) && warns(source);
        match blocks.get(position + 1).map(|next| &next.kind) {
            _ if speaks_of_section(source) => true,
            None => limits_what_follows || ends_with_colon(source) || is_warning_label(source),
            Some(BlockKind::Paragraph) => limits_what_follows && !ends_with_colon(source),
            Some(_) => false,
        }
    }

    fn add_groups(&mut self, blocks: &[Block], depth: usize) {
        for group in groups(self.text, blocks) {
            let (lead, rest) = match group {
                [lead, rest] if matches!(lead.kind, BlockKind::Paragraph) => (Some(lead), rest),
                [only] => (None, only),
                _ => {
                    self.add_whole(group);
                    continue;
                }
            };
            if !self.add_divided(lead, rest, depth) {
                self.add_whole(group);
            }
        }
    }

    /// Adds the parts of a list or of a long wrapper, each under `lead`. Returns false, and adds
    /// nothing, if the block is to stay whole.
    fn add_divided(&mut self, lead: Option<&Block>, block: &Block, depth: usize) -> bool {
        let lead_text = lead.map(|lead| self.text[lead.span.clone()].trim());
        // Its files would otherwise be lost, as a label is not searched for them.
        if lead_text.is_some_and(|text| !includes_in(text).is_empty()) {
            return false;
        }
        let outside = self.open.len();
        match &block.kind {
            BlockKind::Bullets(items) => {
                let heading = self.open.last().map(|open| open.label.text.as_str());
                let Some(runs) = item_groups(self.text, lead_text, heading, items) else {
                    return false;
                };
                self.open_lead(lead);
                for run in runs {
                    let source = &self.text[run.clone()];
                    if items
                        .binary_search_by_key(&run.start, |item| item.start)
                        .is_ok_and(|at| items[at] == run)
                    {
                        self.add_rule(without_bullet(source), true, run);
                    } else {
                        self.add_rule(trim_block(source).to_owned(), false, run);
                    }
                }
            }
            BlockKind::Wrapper { label, inside } => {
                let after_closing = self.text[inside.end..block.span.end].trim_end();
                let ends_with_closing = after_closing.ends_with(['>', ':']);
                if inside.len() <= KEPT_WHOLE_BYTES
                    || depth == MOST_NESTED_WRAPPERS
                    || !ends_with_closing
                    || lead_text.is_some_and(|text| text.len() > LONGEST_LABEL)
                {
                    return false;
                }
                self.open_lead(lead);
                self.open_label(Label::new(label), block.span.clone(), 0);
                self.walk(inside.clone(), depth + 1);
            }
            _ => return false,
        }
        while self.open.len() > outside {
            self.close_label();
        }
        true
    }

    fn open_lead(&mut self, lead: Option<&Block>) {
        if let Some(lead) = lead {
            self.open_label(self.label_of(&lead.span), lead.span.clone(), 0);
        }
    }

    fn label_of(&self, span: &Range<usize>) -> Label {
        let source = visible(&escape_percent_signs(&self.text[span.clone()]));
        let lines: Vec<&str> = source.lines().map(|line| line.trim_start_matches('>')).collect();
        Label::new(one_line(&lines.join(" ")))
    }

    fn add_whole(&mut self, group: &[Block]) {
        if let (Some(first), Some(last)) = (group.first(), group.last()) {
            let span = first.span.start..last.span.end;
            self.add_rule(trim_block(&self.text[span.clone()]).to_owned(), false, span);
        }
    }

    fn add_rule(&mut self, own_text: String, is_list_item: bool, span: Range<usize>) {
        let own_text = escape_percent_signs(&own_text);
        if visible(&own_text).is_empty() {
            if !own_text.is_empty() {
                self.left_out.push(LeftOut::Comment);
            }
            return;
        }
        self.rules.push(Rule {
            labels: self.open.iter().map(|open| open.label.clone()).collect(),
            includes: includes_in(&own_text),
            own_text,
            is_list_item,
            line: self.line_starts.partition_point(|start| *start <= span.start) + 1,
            end: span.end,
        });
    }
}

fn ends_section(block: &Block) -> bool {
    matches!(block.kind, BlockKind::Heading(_) | BlockKind::Break | BlockKind::Generated)
}

fn is_warning_label(text: &str) -> bool {
    is_label(text) && warns(text)
}

/// Returns the Markdown of a heading without its `#` marks or its underline.
fn heading_text(source: &str) -> String {
    let source = source.trim();
    let words = match source.rsplit_once('\n') {
        Some((words, _underline)) => words,
        None => {
            let words = source.trim_start_matches('#');
            let without_closing = words.trim_end_matches('#');
            if without_closing.ends_with(' ') { without_closing } else { words }
        }
    };
    one_line(&visible(&escape_percent_signs(words)))
}

/// Escapes each `%%` outside code. It is plain text to a host, but starts a comment in a note.
pub(super) fn escape_percent_signs(text: &str) -> String {
    if !text.contains("%%") {
        return text.to_owned();
    }
    let outline = Outline::of(text);
    let mut escaped = String::new();
    for (at, c) in text.char_indices() {
        if c == '%' && escaped.ends_with('%') && !outline.is_code(at) {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    escaped
}
