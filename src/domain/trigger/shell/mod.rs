//! Reads a shell line into the simple commands that it would run, and the files that they name.
//!
//! Nothing is run, and no variable is looked up. The grammar is Bash's or PowerShell's, read
//! leniently, so that ordinary lines for other shells come out right too.
//!
//! Invariant: any text is read without a panic, in time and memory linear in its length.

mod arguments;
mod braces;
mod cmdlets;
mod files;
mod folders;
mod grammar;
mod options;
mod powershell;
mod reader;
mod redirection;
mod roles;
mod scripts;
#[cfg(test)]
mod tests;
mod word;

pub(super) use cmdlets::{is_parameter, known_name};
pub use files::{FileUse, FileWord};
pub(super) use reader::read_pattern_words;
pub(super) use word::{Word, WordRole, program_name};

/// The simple commands of one shell line.
#[derive(Debug, Default)]
pub struct ShellLine {
    /// The commands in the order of the text, except that a substitution comes before its user.
    pub commands: Vec<SimpleCommand>,
    /// Whether a pipe, `||`, `;`, `&` or a newline may hide the exit status of an earlier command.
    pub may_hide_status: bool,
}

impl ShellLine {
    /// Reads a line. One that is malformed or too large gives the commands before the trouble.
    pub fn read(text: &str) -> Self {
        reader::read_line(text, |reader| reader.read_list())
    }

    /// Does the same for a line of PowerShell.
    pub fn read_powershell(text: &str) -> Self {
        reader::read_line(text, |reader| reader.read_powershell_list())
    }
}

/// One program with its wrappers, arguments and redirections.
#[derive(Debug)]
pub struct SimpleCommand {
    /// The arguments of each `cd`, `pushd`, `env -C` and `git -C` in force, in order. A bare `cd`
    /// gives `~`, and a variable stays as it was written.
    pub folders: Vec<String>,
    words: Vec<Word>,
    redirections: Vec<FileWord>,
}

impl SimpleCommand {
    /// Returns the program that does the work: past any wrappers, without its folder or `.exe`.
    /// It is empty if there is none, as in a bare redirection.
    pub fn program(&self) -> &str {
        split_at_program(&self.words).0
    }

    /// Lists the words that could name a file, and what the command would do to each.
    pub fn files(&self) -> Vec<FileWord> {
        let mut files = files::named_by(&self.words);
        files.extend_from_slice(&self.redirections);
        files
    }

    /// Returns its folder, its program and its first plain arguments, such as `npm run build`. There
    /// is none if it only asks for help or a version, or runs a script that is written in the line.
    pub fn task(&self) -> Option<String> {
        const MOST_ARGUMENTS: usize = 2;
        let (program, arguments) = split_at_program(&self.words);
        let is_among = |word: &Word, texts: [&str; 3]| texts.contains(&word.text.as_str());
        let is_inline = arguments.first().is_some_and(|word| is_among(word, ["-c", "-e", "-"]));
        if is_inline
            || arguments.iter().any(|it| is_among(it, ["--help", "--version", "--dry-run"]))
        {
            return None;
        }
        let plain = arguments.iter().filter(|word| word.role == WordRole::Operand);
        let mut words: Vec<&str> = self.folders.iter().map(String::as_str).collect();
        words.push(program);
        words.extend(plain.take(MOST_ARGUMENTS).map(|word| word.text.as_str()));
        Some(words.join(" "))
    }

    /// Writes the command as a trigger that matches it: its program and its first arguments, as
    /// far as they need no quotes.
    pub fn as_trigger(&self) -> String {
        const MOST_ARGUMENTS: usize = 3;
        let (program, arguments) = split_at_program(&self.words);
        let is_plain =
            |text: &&str| text.chars().all(|c| c.is_alphanumeric() || "-_.:/=@".contains(c));
        let arguments = arguments.iter().map(|word| word.text.as_str()).take_while(is_plain);
        let mut words = vec![program];
        words.extend(arguments.take(MOST_ARGUMENTS));
        words.join(" ")
    }

    /// Returns every word, from the first assignment or wrapper to the last argument.
    pub(super) fn words(&self) -> &[Word] {
        &self.words
    }
}

/// Returns the name of the program and its arguments. With no program, all words are arguments.
fn split_at_program(words: &[Word]) -> (&str, &[Word]) {
    match words.iter().position(|word| word.role == WordRole::Program) {
        Some(index) => {
            let program = &words[index];
            let cmdlet = if program.is_powershell { known_name(&program.text) } else { None };
            (cmdlet.unwrap_or(program_name(&program.text)), &words[index + 1..])
        }
        None => ("", words),
    }
}
