//! Divides a Markdown file into its sections.

use crate::{
    base::text::line_number,
    domain::note::{Outline, visible},
};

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
