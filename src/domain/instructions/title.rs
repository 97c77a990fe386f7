//! Makes a title that a person can read in a list, and that cannot be taken for the rule's opposite.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::{
    Rule,
    phrases::{ends_a_sentence, ends_with_colon, warns, word_count},
};
use crate::{
    base::text::{first_chars, is_unspaced, one_line, sentences},
    domain::note::visible,
};

/// The longest title, in characters. A line that only names a note shows as many.
const LONGEST: usize = 80;
/// With longer labels than this, a title has only the nearest and those that warn.
const LONGEST_LABELS: usize = 36;

impl Rule {
    /// Returns the labels and then the start of the rule, so that a cut never takes a "Never" away.
    /// `file_name` is used if the rule has no words of its own.
    pub fn title(&self, file_name: &str) -> String {
        let mut labels = self.labels_for_title();
        let words = prose(&self.own_text);
        // Long labels would leave the rule no room, and make all the titles under them alike.
        let start = shortened(&labels, LONGEST / 2);
        if !words.is_empty() && warns(&start) == warns(&labels) {
            labels = start;
        }
        let title = match (labels.is_empty(), words.is_empty()) {
            (true, true) => return format!("From {file_name}, line {}", self.line),
            (true, false) => words,
            (false, true) => labels,
            (false, false) if ends_a_sentence(&labels) || labels.ends_with('…') => {
                format!("{labels} {words}")
            }
            (false, false) => format!("{labels}: {words}"),
        };
        if is_bare_file_name(&title) {
            format!("About {title}")
        } else {
            shortened(&title, LONGEST)
        }
    }

    fn labels_for_title(&self) -> String {
        let mut labels = Vec::new();
        for label in self.labels_below_title() {
            let words = one_line(&plain_text(&label.text));
            let words = if words.is_empty() { label.text.clone() } else { words };
            labels.push(words.trim_end_matches([':', '：']).to_owned());
        }
        // A sentence that only stands before a list would make all of the list's titles alike.
        labels.retain(|label| warns(label) || !ends_a_sentence(label));
        if labels.iter().map(|label| label.chars().count()).sum::<usize>() > LONGEST_LABELS {
            let nearest = labels.pop();
            labels.retain(|label| warns(label));
            labels.extend(nearest);
        }
        labels.join(super::LABEL_SEPARATOR)
    }
}

/// Returns a title for a whole Markdown text that has none.
pub fn readable_title(text: &str, file_name: &str) -> String {
    Rule::whole(text, 1).title(file_name)
}

/// Returns the words that a text starts with, outside its code blocks and tables.
fn prose(text: &str) -> String {
    let mut words = String::new();
    for line in plain_text(&visible(first_chars(text, 4000))).lines().map(one_line) {
        if line.is_empty() {
            continue;
        }
        if word_count(&words) >= 3 && !ends_with_colon(&words) && ends_a_sentence(&words) {
            break;
        }
        if ends_with_colon(&words) || ends_a_sentence(&words) {
            words.push(' ');
        } else if !words.is_empty() {
            words.push_str("; ");
        }
        words.push_str(&line);
    }
    words.trim_end_matches([':', '：']).to_owned()
}

/// Returns a line for each paragraph, heading and item of some Markdown, with no markup but the
/// backticks of its code.
fn plain_text(markdown: &str) -> String {
    let mut plain = String::new();
    let mut is_in_code_or_table = false;
    for event in Parser::new_ext(markdown, Options::ENABLE_TABLES | Options::ENABLE_TASKLISTS) {
        match event {
            Event::Start(Tag::CodeBlock(_) | Tag::Table(_)) => is_in_code_or_table = true,
            Event::End(TagEnd::CodeBlock | TagEnd::Table) => is_in_code_or_table = false,
            _ if is_in_code_or_table => {}
            Event::Text(text) => plain.push_str(&text),
            // A tag may be all that says "never".
            Event::Html(html) | Event::InlineHtml(html) => plain.push_str(&without_brackets(&html)),
            Event::Code(code) => plain.push_str(&format!("`{code}`")),
            Event::SoftBreak | Event::HardBreak => plain.push(' '),
            Event::Start(Tag::Item)
            | Event::End(TagEnd::Paragraph | TagEnd::Heading(_) | TagEnd::Item) => plain.push('\n'),
            _ => {}
        }
    }
    plain
}

/// Turns a line of HTML into words: a tag on a line of its own becomes a label, and an end tag, a
/// fence or a table's row nothing.
fn without_brackets(html: &str) -> String {
    let line = html.trim();
    if line.starts_with("</") || line.starts_with(['`', '|']) || line == "<details>" {
        return "\n".to_owned();
    }
    if !html.ends_with('\n') {
        return html.to_owned();
    }
    let line = line.replace("<summary>", "").replace("</summary>", ":");
    match line.strip_prefix('<').and_then(|rest| rest.strip_suffix('>')) {
        Some(tag) if !tag.contains('<') => format!("{tag}:\n"),
        _ => format!("{}\n", line.trim_start_matches(['-', '*', '#', ' '])),
    }
}

fn is_bare_file_name(title: &str) -> bool {
    let name = title.trim_matches('`').trim_end_matches('.');
    name.is_ascii() && !name.contains(' ') && name.contains(['.', '/'])
}

/// Returns `text` if it has at most `longest` characters, or else its first sentences, or else its
/// first words.
fn shortened(text: &str, longest: usize) -> String {
    let start = first_chars(text, longest);
    if start == text {
        return text.to_owned();
    }
    let mut whole_sentences = 0;
    for sentence in sentences(text) {
        if whole_sentences + sentence.len() > start.len() {
            break;
        }
        whole_sentences += sentence.len();
    }
    if whole_sentences > start.len() / 2 && ends_a_sentence(&text[..whole_sentences]) {
        return text[..whole_sentences].to_owned();
    }
    let room = first_chars(text, longest - 1);
    let is_gap = |c: char| c == ' ' || "，。；：、（".contains(c);
    let in_unspaced_text = room.char_indices().rev().find(|(_, c)| is_unspaced(*c));
    let end = match (room.rfind(is_gap), in_unspaced_text) {
        (Some(gap), Some((at, _))) if gap < at / 2 => at,
        (Some(gap), _) => gap,
        (None, Some((at, _))) => at,
        // It starts with one very long word.
        (None, None) => text.find(' ').unwrap_or(text.len()),
    };
    let mut title = text[..end].trim_end_matches([',', ';', ':', ' ', '-']).to_owned();
    if title.matches('`').count() % 2 == 1 {
        title.push('`');
    }
    if end < text.len() {
        title.push('…');
    }
    title
}
