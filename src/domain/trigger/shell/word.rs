//! Reads one word: its quotes, escapes, variables and substitutions.

use super::reader::ScriptReader;

/// Stands in a word for the output of a command, which is never known.
pub(super) const UNKNOWN_OUTPUT: &str = "$()";

/// One word of a command, with its quotes removed.
#[derive(Clone, Debug, Default)]
pub struct Word {
    pub text: String,
    pub role: WordRole,
    /// Whether any part was quoted or escaped.
    pub(super) is_quoted: bool,
    /// Whether it holds a variable or a substitution, so that its real text is unknown.
    pub(super) has_expansion: bool,
    /// Whether it holds an unquoted `*`, `?` or `[`.
    pub(super) has_wildcard: bool,
    /// Whether it holds an unquoted `{`.
    pub(super) has_brace: bool,
    /// Whether it is PowerShell's, where `\` divides folders and a program's name has no case.
    pub is_powershell: bool,
    /// Whether its command is a cmdlet, whose parameters have no case and may be cut short.
    pub is_for_cmdlet: bool,
}

/// What a word is to its command.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum WordRole {
    /// `NAME=value` before the program.
    Assignment,
    /// A program that runs another, such as `sudo` or `npx`.
    Wrapper,
    /// The program that does the work.
    Program,
    Option,
    /// The value of the option before it, or a wrapper's own argument.
    Value,
    /// A word after an unknown option, which is either its value or an operand.
    PossibleValue,
    /// A subcommand or another plain argument.
    #[default]
    Operand,
    /// Part of an inner script, which is read into commands of its own.
    Script,
}

impl Word {
    pub(super) fn is_assignment(&self) -> bool {
        let Some((name, _)) = self.text.split_once('=') else { return false };
        let name = name.strip_suffix('+').unwrap_or(name);
        !name.is_empty() && name.chars().all(is_name_character)
    }

    pub(super) fn is_option(&self) -> bool {
        self.text.starts_with('-') && self.text.len() > 1
    }

    /// Returns the text as a path.
    pub(super) fn path(&self) -> String {
        if self.is_powershell { self.text.replace('\\', "/") } else { self.text.clone() }
    }

    /// Returns a word like this one with another text.
    pub(super) fn with_text(&self, text: &str) -> Self {
        Self { text: text.to_owned(), ..*self }
    }

    pub(super) fn push_expansion(&mut self, text: &str) {
        self.has_expansion = true;
        self.text.push_str(text);
    }
}

/// Returns a program's name without its folder, its Windows extension or a package's `@version`.
pub fn program_name(path: &str) -> &str {
    let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
    if let Some((stem, extension)) = name.rsplit_once('.')
        && ["exe", "cmd", "bat", "ps1"].iter().any(|known| extension.eq_ignore_ascii_case(known))
    {
        return stem;
    }
    match name.split_once('@') {
        Some((package, _)) if !package.is_empty() => package,
        _ => name,
    }
}

fn is_name_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

fn ends_word(character: char) -> bool {
    matches!(character, ' ' | '\t' | '\r' | '\n' | ';' | '&' | '|' | '(' | ')' | '<' | '>')
}

impl ScriptReader<'_> {
    /// Reads a word. There is none at an operator or at the end, or if a quote is never closed.
    pub fn read_word(&mut self) -> Option<Word> {
        let mut word = Word::default();
        if self.eat("<(") || self.eat(">(") {
            self.read_subshell();
            word.push_expansion(UNKNOWN_OUTPUT);
        } else if self.peek().is_none_or(ends_word) {
            return None;
        }
        while self.peek().is_some_and(|next| !ends_word(next)) {
            match self.next_char()? {
                '\'' => self.read_single_quoted(&mut word)?,
                '"' => self.read_double_quoted(&mut word)?,
                '$' if self.eat("'") => self.read_dollar_quoted(&mut word)?,
                '$' => self.read_expansion(&mut word)?,
                '`' if !self.is_cmd => self.read_backticks(&mut word)?,
                '\\' if !self.is_cmd => self.read_escape(&mut word),
                plain => {
                    word.has_wildcard |= matches!(plain, '*' | '?' | '[');
                    word.has_brace |= plain == '{';
                    word.text.push(plain);
                }
            }
        }
        self.count_parts(1);
        Some(word)
    }

    /// Reads the commands in the substitutions of a text whose other parts do not matter.
    pub fn read_substitutions(&mut self) {
        loop {
            self.take_while(|next| !matches!(next, '$' | '`' | '\\'));
            match self.next_char() {
                None => return,
                Some('$') => _ = self.read_expansion(&mut Word::default()),
                Some('`') => _ = self.read_backticks(&mut Word::default()),
                Some(_) => _ = self.next_char(),
            }
        }
    }

    /// Reads what follows an unquoted `\`. One that looks like part of a Windows path is kept.
    fn read_escape(&mut self, word: &mut Word) {
        if self.eat("\n") || self.eat("\r\n") {
            return;
        }
        let Some(escaped) = self.next_char() else { return };
        if !word.text.is_empty() && (escaped.is_alphanumeric() || matches!(escaped, '.' | '_')) {
            word.text.push('\\');
        }
        word.is_quoted = true;
        word.text.push(escaped);
    }

    fn read_single_quoted(&mut self, word: &mut Word) -> Option<()> {
        word.is_quoted = true;
        word.text.push_str(self.take_while(|next| next != '\''));
        self.next_char()?;
        Some(())
    }

    /// Reads the rest of `$'…'`, where a backslash escapes as in C.
    fn read_dollar_quoted(&mut self, word: &mut Word) -> Option<()> {
        word.is_quoted = true;
        loop {
            match self.next_char()? {
                '\'' => return Some(()),
                '\\' if self.eat("n") => word.text.push('\n'),
                '\\' if self.eat("t") => word.text.push('\t'),
                '\\' => word.text.push(self.next_char()?),
                plain => word.text.push(plain),
            }
        }
    }

    fn read_double_quoted(&mut self, word: &mut Word) -> Option<()> {
        word.is_quoted = true;
        loop {
            match self.next_char()? {
                '"' => return Some(()),
                '$' => self.read_expansion(word)?,
                '`' if !self.is_cmd => self.read_backticks(word)?,
                '\\' if self.eat("\n") => {}
                '\\' if !self.is_cmd && self.rest.starts_with(['"', '$', '`', '\\']) => {
                    word.text.push(self.next_char()?);
                }
                plain => word.text.push(plain),
            }
        }
    }

    /// Reads what follows a `$`. The current folder becomes `.`, the home folder `~`, and all else
    /// stays unknown.
    fn read_expansion(&mut self, word: &mut Word) -> Option<()> {
        if self.eat_folder(&["PWD", "{PWD}", "(pwd)"]) {
            word.text.push('.');
        } else if self.eat_folder(&["HOME", "{HOME}"]) {
            word.text.push('~');
        } else if self.read_arithmetic() {
            word.push_expansion(UNKNOWN_OUTPUT);
        } else if self.eat("(") {
            self.read_subshell();
            word.push_expansion(UNKNOWN_OUTPUT);
        } else if self.eat("{") {
            let inside = self.take_while(|next| next != '}');
            self.next_char()?;
            self.read_inner(inside, |inner| inner.read_substitutions());
            word.push_expansion(&format!("${{{inside}}}"));
        } else if self.peek().is_some_and(|next| is_name_character(next) || "@*#?!$".contains(next))
        {
            word.push_expansion("$");
        } else {
            word.text.push('$');
        }
        Some(())
    }

    fn eat_folder(&mut self, spellings: &[&str]) -> bool {
        for spelling in spellings {
            if let Some(rest) = self.rest.strip_prefix(spelling)
                && rest.chars().next().is_none_or(|next| ends_word(next) || "/\"".contains(next))
            {
                self.rest = rest;
                return true;
            }
        }
        false
    }

    /// Reads the commands after a backtick, through the closing one.
    fn read_backticks(&mut self, word: &mut Word) -> Option<()> {
        let mut script = String::new();
        loop {
            match self.next_char()? {
                '`' => break,
                '\\' if self.rest.starts_with(['`', '$', '\\']) => script.push(self.next_char()?),
                plain => script.push(plain),
            }
        }
        self.read_inner(&script, |inner| inner.in_subshell(ScriptReader::read_list));
        word.push_expansion(UNKNOWN_OUTPUT);
        Some(())
    }
}
