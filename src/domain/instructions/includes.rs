//! Finds the `@path` words by which an instruction file pulls in other files.

use crate::domain::note::{Outline, visible};

/// One `@path` in a rule.
#[derive(Clone, Debug, PartialEq)]
pub struct Include {
    pub path: String,
    /// Whether it stands alone on its line. In a sentence it may as well be a package or a person.
    pub is_alone: bool,
}

/// Returns the includes of a text, outside its code and its comments.
pub fn includes_in(text: &str) -> Vec<Include> {
    if !text.contains('@') {
        return Vec::new();
    }
    let text = visible(text);
    let outline = Outline::of(&text);
    let mut includes = Vec::new();
    let mut line_start = 0;
    for line in text.split('\n') {
        let is_alone = is_only_includes(line);
        for (at, _) in line.match_indices('@') {
            let before = line[..at].trim_end_matches('*');
            let starts_a_word = before.is_empty() || before.ends_with(char::is_whitespace);
            let path = path_at(&line[at + 1..]);
            if starts_a_word && !path.is_empty() && !outline.is_code(line_start + at) {
                includes.push(Include { path, is_alone });
            }
        }
        line_start += line.len() + 1;
    }
    includes
}

/// Whether each line of a text is one `@path`, which may have a bullet before it.
pub fn is_only_includes(text: &str) -> bool {
    text.lines().filter(|line| !line.trim().is_empty()).all(|line| {
        let word = line.trim().trim_start_matches(['-', '*', '+', ' ']);
        word.starts_with('@') && !word.replace("\\ ", "").contains(' ')
    })
}

/// Reads the path at the start of `text`, in which `\ ` is a space.
fn path_at(text: &str) -> String {
    let mut path = String::new();
    for c in text.chars() {
        if c == ' ' && path.ends_with('\\') {
            path.pop();
        } else if c.is_whitespace() || "#，。；、）".contains(c) {
            break;
        }
        path.push(c);
    }
    path.trim_end_matches(['.', ',', '?', '!', ')', ';', ':', '*']).to_owned()
}
