//! Reads PowerShell's grammar, leniently. Every block and branch counts as if it ran.

use super::{
    FileUse, FileWord, Word,
    cmdlets::{self, known_name},
    reader::ScriptReader,
    word::UNKNOWN_OUTPUT,
};

/// The keywords that begin a statement whose commands are all in parentheses and braces.
const KEYWORDS: &str = "begin catch do else elseif end filter finally for foreach function if \
    param process switch trap try until while";

impl ScriptReader<'_> {
    /// Reads statements up to the end of the text, or through the bracket that closes them.
    pub fn read_powershell_list(&mut self) {
        let mut has_command = false;
        let mut is_joined = false;
        loop {
            self.skip_powershell_blanks();
            if self.rest.is_empty() {
                return;
            }
            if self.eat(")") || self.eat("}") {
                if self.open_parentheses > 0 {
                    return;
                }
            } else if self.eat("&&") {
                is_joined = true;
            } else if !self.eat("|") && !self.eat(";") && !self.eat("\n") {
                self.progress.line.may_hide_status |= has_command && !is_joined;
                self.read_statement();
                (has_command, is_joined) = (true, false);
            }
        }
    }

    /// Reads one command, or an expression with the commands inside it.
    fn read_statement(&mut self) {
        self.skip_assignment();
        self.skip_powershell_blanks();
        let is_called = self.eat("&") || self.eat(". ");
        let starts_expression = |first: char| "$'\"@[({-!,".contains(first);
        let mut is_command = is_called || !self.peek().is_some_and(starts_expression);
        let mut words: Vec<Word> = Vec::new();
        let mut redirections = Vec::new();
        let mut is_cmdlet = false;
        loop {
            self.skip_powershell_blanks();
            if self.read_powershell_redirection(&mut redirections) {
                continue;
            }
            if is_cmdlet && self.eat(",") {
                // Each item of a list belongs to the parameter that the list follows.
                if let [.., parameter, _] = &words[..]
                    && parameter.is_option()
                    && cmdlets::is_path_parameter(&parameter.text)
                {
                    words.push(parameter.clone());
                }
                continue;
            }
            let Some(mut word) = self.read_powershell_word(is_cmdlet) else { break };
            if words.is_empty() {
                if !word.text.contains(['/', '\\']) {
                    word.text.make_ascii_lowercase();
                }
                if word.text == "return" {
                    return;
                }
                is_command &= !KEYWORDS.split(' ').any(|keyword| keyword == word.text);
                is_cmdlet = known_name(&word.text).is_some() || is_verb_and_noun(&word.text);
            }
            word.is_for_cmdlet = is_cmdlet;
            words.push(word);
        }
        if !is_command {
            words.clear();
        }
        self.add_command(words, redirections);
    }

    /// Steps over `$name =`, `$a, $b =`, `$name in` or a table's `name =`, so that what follows is read
    /// as a command.
    fn skip_assignment(&mut self) {
        let is_variable = self.rest.starts_with('$');
        let is_in_name = |next: char| {
            next.is_alphanumeric()
                || "$_:.[]".contains(next)
                || (is_variable && "{},".contains(next))
        };
        let mut rest = self.rest;
        loop {
            let (name, after) =
                rest.split_at(rest.find(|next| !is_in_name(next)).unwrap_or(rest.len()));
            if name.is_empty() {
                return;
            }
            rest = after.trim_start_matches([' ', '\t']);
            if !name.ends_with(',') {
                break;
            }
        }
        let in_loop = rest.strip_prefix("in ").filter(|_| is_variable);
        if let Some(rest) = rest.strip_prefix('=').or(rest.strip_prefix("+=")).or(in_loop) {
            self.rest = rest;
        }
    }

    /// Steps over spaces, continued lines and comments, but not over a newline.
    fn skip_powershell_blanks(&mut self) {
        loop {
            self.take_while(|next| matches!(next, ' ' | '\t' | '\r'));
            if self.eat("<#") {
                self.rest = self.rest.split_once("#>").map_or("", |(_, rest)| rest);
            } else if self.eat("#") {
                self.take_while(|next| next != '\n');
            } else if !self.eat("`\n") && !self.eat("`\r\n") {
                return;
            }
        }
    }

    /// Reads a redirection if one comes next, adds its file to `files`, and says whether it did.
    fn read_powershell_redirection(&mut self, files: &mut Vec<FileWord>) -> bool {
        let stream = |next: char| next.is_ascii_digit() || next == '*';
        let operator = self.rest.strip_prefix(stream).unwrap_or(self.rest);
        let Some(rest) = operator.strip_prefix('>') else { return false };
        self.rest = rest.strip_prefix('>').unwrap_or(rest);
        if !self.eat("&1") {
            self.skip_powershell_blanks();
            let target = self.read_powershell_word(false);
            files.extend(target.and_then(|word| FileWord::from_word(&word, FileUse::Write)));
        }
        true
    }

    /// Reads a word or a bracketed part. A comma ends a cmdlet's word, as it makes a list.
    fn read_powershell_word(&mut self, is_for_cmdlet: bool) -> Option<Word> {
        let mut word = Word { is_powershell: true, ..Word::default() };
        if ["(", "{", "@(", "@{"].iter().any(|opening| self.eat(opening)) {
            self.read_bracketed(&mut word);
            return Some(word);
        }
        if let Some(end) = [("@'", "\n'@"), ("@\"", "\n\"@")]
            .into_iter()
            .find_map(|(start, end)| if self.eat(start) { Some(end) } else { None })
        {
            let (text, rest) = self.rest.split_once(end).unwrap_or((self.rest, ""));
            self.rest = rest;
            self.count_parts(1);
            return Some(Word { text: text.trim().to_owned(), is_quoted: true, ..word });
        }
        let ends = |next: char| " \t\r\n;&|(){}>".contains(next) || (is_for_cmdlet && next == ',');
        if self.peek().is_none_or(ends) {
            return None;
        }
        while self.peek().is_some_and(|next| !ends(next)) {
            match self.next_char()? {
                quote @ ('\'' | '"') => self.read_powershell_quoted(quote, &mut word)?,
                '`' if self.eat("\n") || self.eat("\r\n") => break,
                '`' => word.text.push(self.next_char()?),
                '$' => self.read_variable(&mut word),
                plain => {
                    word.has_wildcard |= matches!(plain, '*' | '?');
                    word.text.push(plain);
                }
            }
        }
        self.count_parts(1);
        Some(word)
    }

    /// Reads the rest of a quoted text, in which a doubled quote stands for itself.
    fn read_powershell_quoted(&mut self, quote: char, word: &mut Word) -> Option<()> {
        word.is_quoted = true;
        loop {
            match self.next_char()? {
                next if next == quote && self.peek() != Some(quote) => return Some(()),
                next if next == quote => word.text.push(self.next_char()?),
                '`' if quote == '"' => word.text.push(self.next_char()?),
                '$' if quote == '"' => self.read_variable(word),
                plain => word.text.push(plain),
            }
        }
    }

    /// Reads what follows a `$`. The current folder becomes `.`, and the home folder `~`.
    fn read_variable(&mut self, word: &mut Word) {
        if self.eat("(") {
            return self.read_bracketed(word);
        }
        let name = if self.eat("{") {
            let name = self.take_while(|next| next != '}');
            self.eat("}");
            name
        } else {
            self.take_while(|next| next.is_alphanumeric() || "_:".contains(next))
        };
        match name.to_ascii_lowercase().as_str() {
            "pwd" => word.text.push('.'),
            "home" | "env:userprofile" | "env:home" => word.text.push('~'),
            _ => word.push_expansion(&format!("${name}")),
        }
    }

    /// Reads the commands after an opening bracket, whose output becomes part of `word`.
    fn read_bracketed(&mut self, word: &mut Word) {
        self.open_parentheses += 1;
        self.nested(Self::read_powershell_list);
        self.open_parentheses -= 1;
        word.push_expansion(UNKNOWN_OUTPUT);
    }
}

/// Whether a name in lower case is built as a cmdlet's is, like `stop-process`.
fn is_verb_and_noun(name: &str) -> bool {
    const VERBS: &str = "add clear disable enable export format get import install invoke new out \
        publish register remove reset restart set start stop test uninstall unregister update";
    name.split_once('-').is_some_and(|(verb, _)| VERBS.split(' ').any(|known| known == verb))
}
