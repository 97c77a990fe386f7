//! Instruction files such as `AGENTS.md`, divided into rules that can each stand as a note.
//!
//! Invariant: a rule means what it meant in its file. It has every heading, label and wrapper above
//! it, and text that may depend on its neighbour stays with that neighbour.

mod blocks;
mod groups;
mod includes;
mod pairing;
mod phrases;
mod split;
mod title;

pub use self::{
    blocks::CONTEXT_MARKS,
    includes::Include,
    pairing::{Wording, pair_rewordings},
    phrases::{warns, word_count},
    split::{LeftOut, split},
    title::readable_title,
};

/// What stands between the labels above a rule.
const LABEL_SEPARATOR: &str = " › ";

/// One piece of an instruction file.
#[derive(Clone, Debug, Default)]
pub struct Rule {
    /// What governs it, the outermost first.
    pub labels: Vec<Label>,
    /// Its own Markdown. A list item has no bullet.
    pub own_text: String,
    pub is_list_item: bool,
    /// The line on which it starts, from 1, and the offset at which it ends.
    pub line: usize,
    pub end: usize,
    /// The files that it pulls in with `@path`.
    pub includes: Vec<Include>,
}

/// A heading, a wrapper or a sentence that governs the rules under it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Label {
    /// Its Markdown, on one line.
    pub text: String,
    /// Whether it only names the document.
    pub is_document_title: bool,
}

impl Label {
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), is_document_title: false }
    }
}

impl Rule {
    /// Makes a rule of a text that is not divided any further.
    pub fn whole(text: &str, line: usize) -> Self {
        Self { own_text: split::escape_percent_signs(text.trim()), line, ..Self::default() }
    }

    /// Writes the rule as an agent is given it: a line with its labels, then its own text.
    pub fn text(&self) -> String {
        if self.labels.is_empty() {
            return self.own_text.clone();
        }
        let labels: Vec<&str> = self.labels.iter().map(|label| label.text.as_str()).collect();
        let mut text = labels.join(LABEL_SEPARATOR);
        if !phrases::ends_with_colon(&text) && !phrases::ends_a_sentence(&text) {
            text.push(':');
        }
        if !self.is_list_item {
            return format!("{text}\n\n{}", self.own_text);
        }
        for (number, line) in self.own_text.lines().enumerate() {
            text.push('\n');
            if number == 0 {
                text.push_str("- ");
            } else if !line.is_empty() {
                text.push_str("  ");
            }
            text.push_str(line);
        }
        text
    }

    /// Returns its labels without the document's title.
    pub fn labels_below_title(&self) -> impl Iterator<Item = &Label> {
        self.labels.iter().filter(|label| !label.is_document_title)
    }

    /// Whether it says nothing but which files to pull in.
    pub fn is_only_includes(&self) -> bool {
        !self.includes.is_empty() && includes::is_only_includes(&self.own_text)
    }

    /// Returns the labels that govern the rules of the files that it pulls in.
    pub fn labels_for_includes(&self) -> Vec<Label> {
        let mut labels: Vec<Label> = self.labels_below_title().cloned().collect();
        let first_line = self.own_text.lines().next().unwrap_or_default();
        let leads_in = phrases::ends_with_colon(first_line)
            || warns(first_line)
            || phrases::has_condition(first_line);
        if leads_in
            && first_line.len() <= 2 * groups::LONGEST_LABEL
            && !includes::is_only_includes(first_line)
        {
            labels.push(Label::new(first_line.trim()));
        }
        labels
    }
}

#[cfg(test)]
mod tests;
