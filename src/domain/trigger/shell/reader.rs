//! The state of reading a line: the place in the text, what was found, and the limits on the work.

use super::{
    FileWord, ShellLine, SimpleCommand, Word, braces, folders::Folders, redirection::HereDocument,
};

const MAX_COMMANDS: usize = 1_000;
/// The most words and nested parts that are read in one line.
const MAX_PARTS: usize = 20_000;
/// How deep subshells, substitutions and scripts may nest.
const MAX_DEPTH: usize = 32;
/// How many times its own length a line may spend on reading inner scripts a second time.
const MAX_REREADS: usize = 4;

/// Reads a whole line, by the grammar of `read`.
pub(super) fn read_line(text: &str, read: impl FnOnce(&mut ScriptReader)) -> ShellLine {
    let bytes_to_reread = text.len().max(4_096).saturating_mul(MAX_REREADS);
    let mut progress = LineProgress { bytes_to_reread, ..LineProgress::default() };
    read(&mut ScriptReader::new(text, &mut progress));
    progress.line
}

/// Splits a pattern into words by the rules of a line, or says why it is not one simple command.
pub fn read_pattern_words(text: &str) -> Result<Vec<Word>, String> {
    if text.contains("$(") || text.contains('`') {
        return Err("it holds a substitution, whose output is never known".into());
    }
    let mut progress = LineProgress::default();
    let mut reader = ScriptReader::new(text.trim(), &mut progress);
    let mut words = Vec::new();
    loop {
        reader.skip_blanks();
        match reader.peek() {
            None => return Ok(words),
            Some('\n') => return Err("it holds several lines, but must be one command".into()),
            Some('<' | '>') => return Err("it holds a redirection, which is not matched".into()),
            Some(operator @ ('&' | '|' | ';' | '(' | ')')) => {
                return Err(format!("it holds `{operator}`, but must be one simple command"));
            }
            Some(_) => {}
        }
        let Some(word) = reader.read_word() else {
            return Err("a quote or a brace is not closed".into());
        };
        if braces::expand(&word).is_some() {
            return Err("it holds a choice in braces; write one pattern for each".into());
        }
        words.push(word);
    }
}

/// What the readers of a line and of the scripts inside it share.
#[derive(Default)]
pub(super) struct LineProgress {
    pub line: ShellLine,
    pub folders: Folders,
    depth: usize,
    parts_read: usize,
    bytes_to_reread: usize,
}

/// A cursor over one script. Its methods for each part of the grammar are in the sibling files.
pub(super) struct ScriptReader<'a> {
    /// The text that is not read yet.
    pub rest: &'a str,
    /// Whether the script is for `cmd`, where `\` and a backtick are plain text.
    pub is_cmd: bool,
    pub open_parentheses: usize,
    /// The here-documents whose bodies begin after the next newline.
    pub here_documents: Vec<HereDocument>,
    pub progress: &'a mut LineProgress,
}

impl<'a> ScriptReader<'a> {
    fn new(text: &'a str, progress: &'a mut LineProgress) -> Self {
        let here_documents = Vec::new();
        Self { rest: text, is_cmd: false, open_parentheses: 0, here_documents, progress }
    }

    pub fn peek(&self) -> Option<char> {
        self.rest.chars().next()
    }

    pub fn next_char(&mut self) -> Option<char> {
        let next = self.peek()?;
        self.rest = &self.rest[next.len_utf8()..];
        Some(next)
    }

    /// Steps over `prefix` if the text goes on with it, and says whether it did.
    pub fn eat(&mut self, prefix: &str) -> bool {
        let Some(rest) = self.rest.strip_prefix(prefix) else { return false };
        self.rest = rest;
        true
    }

    /// Steps over the characters that pass `test`, and returns them.
    pub fn take_while(&mut self, test: impl Fn(char) -> bool) -> &'a str {
        let end = self.rest.find(|next| !test(next)).unwrap_or(self.rest.len());
        let (taken, rest) = self.rest.split_at(end);
        self.rest = rest;
        taken
    }

    /// Steps over spaces, escaped line ends and a comment, but not over a newline.
    pub fn skip_blanks(&mut self) {
        loop {
            self.take_while(|next| matches!(next, ' ' | '\t' | '\r'));
            if !self.eat("\\\n") && !self.eat("\\\r\n") {
                break;
            }
        }
        if self.eat("#") {
            self.take_while(|next| next != '\n');
        }
    }

    /// Counts words or nested parts, and gives up the rest of the text if there are too many.
    pub fn count_parts(&mut self, count: usize) {
        self.progress.parts_read = self.progress.parts_read.saturating_add(count);
        if self.progress.parts_read > MAX_PARTS {
            self.rest = "";
        }
    }

    /// Adds a command to the line, or gives up the rest of the text if the line is full.
    pub fn push_command(&mut self, words: Vec<Word>, redirections: Vec<FileWord>) {
        if words.is_empty() && redirections.is_empty() {
            return;
        }
        if self.progress.line.commands.len() < MAX_COMMANDS {
            let folders = self.progress.folders.current();
            self.progress.line.commands.push(SimpleCommand { folders, words, redirections });
        } else {
            self.count_parts(MAX_PARTS);
        }
    }

    /// Runs `read` one level deeper, or gives up the rest of the text if that is too deep.
    pub fn nested(&mut self, read: impl FnOnce(&mut Self)) {
        self.count_parts(1);
        if self.progress.depth == MAX_DEPTH {
            self.rest = "";
            return;
        }
        self.progress.depth += 1;
        read(self);
        self.progress.depth -= 1;
    }

    /// Says whether the line can afford to read `length` bytes again, and charges it if so.
    pub fn may_reread(&mut self, length: usize) -> bool {
        let Some(left) = self.progress.bytes_to_reread.checked_sub(length) else { return false };
        self.progress.bytes_to_reread = left;
        true
    }

    /// Runs `read` on a text from inside this one, such as the script of `bash -c`.
    pub fn read_inner(&mut self, text: &str, read: impl FnOnce(&mut ScriptReader)) {
        if self.may_reread(text.len()) {
            self.nested(|outer| read(&mut ScriptReader::new(text, outer.progress)));
        }
    }

    /// Runs `read`, and then undoes any change of folder that it made.
    pub fn in_subshell(&mut self, read: impl FnOnce(&mut Self)) {
        let before = self.progress.folders.clone();
        read(self);
        self.progress.folders = before;
    }
}
