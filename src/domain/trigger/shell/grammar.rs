//! Finds the simple commands among operators, parentheses and keywords.
//!
//! Keywords are stepped over and not paired up, because every branch counts as if it ran.

use super::{Word, braces, reader::ScriptReader};

/// Keywords that are followed by a command, or that end a compound one.
const PLAIN_KEYWORDS: [&str; 13] =
    ["!", "{", "}", "if", "then", "elif", "else", "fi", "while", "until", "do", "done", "esac"];
/// How far to look for the `))` that tells arithmetic from two subshells.
const MAX_ARITHMETIC_BYTES: usize = 256;

/// What a list of commands has last seen.
#[derive(PartialEq)]
enum Last {
    Nothing,
    Command,
    /// `&&`, `||` or a pipe, after which a newline separates nothing.
    Joiner,
    Separator,
}

impl ScriptReader<'_> {
    /// Reads commands up to the end of the text, or through the `)` that closes the list.
    pub fn read_list(&mut self) {
        let mut last = Last::Nothing;
        let mut folders_before_job = self.progress.folders.clone();
        loop {
            self.skip_blanks();
            let Some(next) = self.peek() else { return };
            if self.eat(")") {
                if self.open_parentheses > 0 {
                    return;
                }
            } else if self.eat("&&") {
                last = Last::Joiner;
            } else if self.eat("||") || self.eat("|&") || self.eat("|") {
                self.progress.line.may_hide_status = true;
                last = Last::Joiner;
            } else if next == ';' || next == '\n' {
                self.read_separator();
                if last == Last::Command {
                    last = Last::Separator;
                    folders_before_job = self.progress.folders.clone();
                }
            } else if !self.rest.starts_with("&>") && self.eat("&") {
                // In `cmd` this only separates.
                if last == Last::Command {
                    last = Last::Separator;
                    self.progress.line.may_hide_status = true;
                    if !self.is_cmd {
                        self.progress.folders = folders_before_job.clone();
                    }
                }
            } else if self.read_command() {
                self.progress.line.may_hide_status |= last == Last::Separator;
                last = Last::Command;
            }
        }
    }

    /// Reads the commands after a `(`, through its `)`.
    pub fn read_subshell(&mut self) {
        self.open_parentheses += 1;
        self.nested(|reader| reader.in_subshell(Self::read_list));
        self.open_parentheses -= 1;
    }

    /// Steps over `((…))` if the text goes on with that, and says whether it did.
    pub fn read_arithmetic(&mut self) -> bool {
        let Some(inside) = self.rest.strip_prefix("((") else { return false };
        let mut depth = 0;
        for (index, byte) in inside.bytes().enumerate().take(MAX_ARITHMETIC_BYTES) {
            if byte == b'(' {
                depth += 1;
            } else if byte == b')' && depth > 0 {
                depth -= 1;
            } else if byte == b')' {
                let Some(rest) = inside[index..].strip_prefix("))") else { return false };
                self.rest = rest;
                self.read_inner(&inside[..index], |inner| inner.read_substitutions());
                return true;
            }
        }
        false
    }

    /// Reads a newline or `;`, and what belongs to it: here-documents, or the next `case` label.
    fn read_separator(&mut self) {
        if self.eat(";;&") || self.eat(";;") || self.eat(";&") {
            self.skip_words_through(&[")", "esac"]);
        } else if self.next_char() == Some('\n') {
            self.read_here_documents();
        }
    }

    /// Reads one command, or only a keyword. Says whether it was a command.
    fn read_command(&mut self) -> bool {
        let mut words: Vec<Word> = Vec::new();
        let mut redirections = Vec::new();
        loop {
            self.skip_blanks();
            if self.read_redirection(&mut redirections) {
                continue;
            }
            let is_first = comes_before_command(&words);
            if is_first && self.read_arithmetic() {
                return true;
            }
            if self.eat("(") {
                if is_first {
                    self.read_subshell();
                    return true;
                }
                self.skip_blanks();
                let is_array = words.last().is_some_and(Word::is_assignment);
                if self.eat(")") {
                    if !is_array {
                        return false; // The words were the name of a new function.
                    }
                } else {
                    self.skip_words_through(&[")"]);
                }
                continue;
            }
            let Some(word) = self.read_word() else { break };
            if is_first && !word.is_quoted && self.read_keyword(&word.text) {
                return word.text == "[[";
            }
            self.push_word(word, &mut words);
        }
        self.add_command(words, redirections);
        true
    }

    /// Reads what follows a keyword and is no command. Says whether `text` is a keyword.
    fn read_keyword(&mut self, text: &str) -> bool {
        match text {
            "for" | "select" => self.read_loop_header(),
            "case" => self.skip_words_through(&[")", "esac"]),
            "[[" => self.skip_words_through(&["]]"]),
            "function" => self.skip_words_through(&[")", "{"]),
            _ => return PLAIN_KEYWORDS.contains(&text),
        }
        true
    }

    /// Reads `NAME in WORDS`. The words may name files, so they make a command with no program.
    fn read_loop_header(&mut self) {
        self.skip_blanks();
        if self.read_arithmetic() {
            return;
        }
        self.read_word();
        self.skip_blanks();
        if !self.eat("in ") {
            return;
        }
        let mut words = Vec::new();
        loop {
            self.skip_blanks();
            let Some(word) = self.read_word() else { break };
            self.push_word(word, &mut words);
        }
        self.push_command(words, Vec::new());
    }

    /// Steps over words and operators through the first of `ends`. Substitutions are still read.
    fn skip_words_through(&mut self, ends: &[&str]) {
        loop {
            self.skip_blanks();
            if let Some(word) = self.read_word() {
                if !word.is_quoted && ends.contains(&word.text.as_str()) {
                    return;
                }
                continue;
            }
            match self.next_char() {
                None => return,
                Some(')') if ends.contains(&")") => return,
                Some('\n') => self.read_here_documents(),
                Some(_) => {}
            }
        }
    }

    /// Adds a word to a command, or the words that its braces stand for.
    fn push_word(&mut self, word: Word, words: &mut Vec<Word>) {
        if let Some(choices) = braces::expand(&word) {
            self.count_parts(choices.len());
            words.extend(choices);
        } else {
            words.push(word);
        }
    }
}

/// Says whether a keyword or a subshell may follow these words.
fn comes_before_command(words: &[Word]) -> bool {
    match words {
        [] => true,
        [first] => first.text == "time",
        [first, second] => first.text == "time" && second.text == "-p",
        _ => false,
    }
}
