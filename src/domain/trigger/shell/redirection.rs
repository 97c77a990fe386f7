//! Reads redirections and steps over here-documents.

use std::mem;

use super::{FileUse, FileWord, reader::ScriptReader};

/// Every redirection operator, each before those that it begins with.
const OPERATORS: [&str; 12] =
    ["&>>", "&>", "<<<", "<<-", "<<", "<>", "<&", "<", ">>", ">|", ">&", ">"];
/// The longest delimiter that is looked for, since it is compared at every line of the body.
const MAX_DELIMITER_BYTES: usize = 256;

/// A here-document whose body is still to come.
pub(super) struct HereDocument {
    delimiter: String,
    /// Whether it began with `<<-`, which lets tabs stand before the closing delimiter.
    ignores_tabs: bool,
    /// Whether the delimiter was unquoted, so that substitutions in the body are run.
    is_expanded: bool,
}

impl<'a> ScriptReader<'a> {
    /// Reads a redirection if one comes next, adds its file to `files`, and says whether it did.
    pub fn read_redirection(&mut self, files: &mut Vec<FileWord>) -> bool {
        let text = self.rest.trim_start_matches(|next: char| next.is_ascii_digit());
        let has_descriptor = text.len() < self.rest.len();
        let is_substitution = text.starts_with("<(") || text.starts_with(">(");
        if is_substitution || (has_descriptor && text.starts_with('&')) {
            return false;
        }
        let Some(operator) = OPERATORS.into_iter().find(|known| text.starts_with(known)) else {
            return false;
        };
        self.rest = &text[operator.len()..];
        self.skip_blanks();
        let Some(target) = self.read_word() else { return true };
        let is_descriptor = target.text.chars().all(|next| next.is_ascii_digit() || next == '-');
        match operator {
            "<<" | "<<-" => self.here_documents.push(HereDocument {
                delimiter: target.text,
                ignores_tabs: operator == "<<-",
                is_expanded: !target.is_quoted,
            }),
            "<<<" | "<&" => {}
            ">&" if is_descriptor => {}
            "<" => files.extend(FileWord::from_word(&target, FileUse::Read)),
            _ => files.extend(FileWord::from_word(&target, FileUse::Write)),
        }
        true
    }

    /// Steps over the bodies that begin after a newline, and reads the substitutions that they run.
    pub fn read_here_documents(&mut self) {
        for document in mem::take(&mut self.here_documents) {
            let body = self.take_body(&document);
            if document.is_expanded {
                self.read_inner(body, |inner| inner.read_substitutions());
            }
        }
    }

    /// Steps over a body and its delimiter, and returns the body.
    fn take_body(&mut self, document: &HereDocument) -> &'a str {
        let text = self.rest;
        if document.delimiter.len() > MAX_DELIMITER_BYTES {
            return mem::take(&mut self.rest);
        }
        while !self.rest.is_empty() {
            let body = &text[..text.len() - self.rest.len()];
            if document.ignores_tabs {
                self.take_while(|next| next == '\t');
            }
            if self.eat(&document.delimiter) {
                // Bash also takes `EOF)` as the end of a body inside a substitution.
                let ends_substitution = self.open_parentheses > 0 && self.rest.starts_with(')');
                if ends_substitution || self.eat("\n") || self.eat("\r\n") || self.rest.is_empty() {
                    return body;
                }
            }
            self.take_while(|next| next != '\n');
            self.eat("\n");
        }
        text
    }
}
