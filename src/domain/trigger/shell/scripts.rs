//! Records a finished command, and reads the commands that it is handed to run: the script of
//! `bash -c`, `eval`, `pwsh -Command` or `cmd /c`, and the actions of `find -exec`.

use std::{mem, ops::Range};

use super::{
    FileWord, Word, WordRole, folders, options, reader::ScriptReader, roles, split_at_program,
};

/// How a program runs some of its arguments.
#[derive(Clone, Copy, PartialEq)]
enum ScriptKind {
    /// As text, in a new shell like Bash. The next two are new shells too.
    Shell,
    PowerShell,
    Cmd,
    /// As text, in this shell.
    Eval,
    /// As the words of one command.
    Words,
}

impl ScriptReader<'_> {
    /// Adds a command to the line, followed by those that it runs.
    pub fn add_command(&mut self, mut words: Vec<Word>, mut redirections: Vec<FileWord>) {
        roles::assign(&mut words);
        let (program, arguments) = split_at_program(&words);
        let first_argument = words.len() - arguments.len();
        let mut scripts = Vec::new();
        if let Some((kind, ranges)) = find_scripts(program, arguments) {
            for range in ranges {
                let script = &mut words[first_argument..][range];
                scripts.push((kind, script.to_vec()));
                for word in script {
                    word.role = WordRole::Script;
                }
            }
        }

        let own_folders = folders::chosen_by_options(&words);
        if !own_folders.is_empty() {
            // The shell opens these files before the program changes its folder.
            self.push_command(Vec::new(), mem::take(&mut redirections));
        }
        let mut shell_folders = self.progress.folders.clone();
        for folder in own_folders {
            self.progress.folders.enter(folder);
        }
        let (program, arguments) = split_at_program(&words);
        shell_folders.follow(program, arguments);
        self.push_command(words, redirections);
        for (kind, script) in scripts {
            self.read_script(kind, script);
            if kind == ScriptKind::Eval {
                shell_folders = self.progress.folders.clone();
            }
        }
        self.progress.folders = shell_folders;
    }

    fn read_script(&mut self, kind: ScriptKind, words: Vec<Word>) {
        if kind == ScriptKind::Words {
            self.count_parts(words.len());
            if self.may_reread(words.iter().map(|word| word.text.len() + 1).sum()) {
                self.nested(|reader| reader.add_command(words, Vec::new()));
            }
            return;
        }
        let mut text = String::new();
        for word in &words {
            // `cmd /c git commit -m "a; b"` hands its quotes on, which `eval` does not.
            let is_for_windows = matches!(kind, ScriptKind::PowerShell | ScriptKind::Cmd);
            let keeps_quotes = is_for_windows && word.is_quoted && words.len() > 1;
            let quote = if keeps_quotes { "\"" } else { "" };
            text.extend([quote, &word.text, quote, " "]);
        }
        let is_powershell = kind == ScriptKind::PowerShell
            || (kind == ScriptKind::Eval && words.iter().any(|word| word.is_powershell));
        self.read_inner(&text, |inner| {
            inner.is_cmd = kind == ScriptKind::Cmd;
            if is_powershell { inner.read_powershell_list() } else { inner.read_list() }
        });
    }
}

/// Finds the runs of `arguments` that `program` would run as commands.
fn find_scripts(program: &str, arguments: &[Word]) -> Option<(ScriptKind, Vec<Range<usize>>)> {
    let after_switch = |switches: &[&str]| {
        let is_switch = |word: &Word| switches.iter().any(|s| word.text.eq_ignore_ascii_case(s));
        Some(arguments.iter().position(is_switch)? + 1..arguments.len())
    };
    let (kind, range) = match program {
        "find" => return Some((ScriptKind::Words, find_actions(arguments))),
        _ if options::is_unix_shell(program) => (ScriptKind::Shell, shell_script(arguments)?),
        "eval" if arguments.first().is_some_and(|word| word.is_powershell && word.is_option()) => {
            (ScriptKind::Eval, 1..arguments.len())
        }
        "eval" => (ScriptKind::Eval, 0..arguments.len()),
        // Windows PowerShell needs no switch before a command.
        "powershell" if arguments.first().is_some_and(|word| !word.is_option()) => {
            (ScriptKind::PowerShell, 0..arguments.len())
        }
        "pwsh" | "powershell" => (ScriptKind::PowerShell, after_switch(&["-command", "-c"])?),
        "cmd" => (ScriptKind::Cmd, after_switch(&["/c", "//c", "/k"])?),
        _ => return None,
    };
    Some((kind, vec![range]))
}

/// Finds a shell's first operand, if a `-c` comes before it.
fn shell_script(arguments: &[Word]) -> Option<Range<usize>> {
    let index = arguments.iter().position(|word| word.role == WordRole::Operand)?;
    let has_c = |word: &Word| {
        word.role == WordRole::Option && !word.text.starts_with("--") && word.text.contains('c')
    };
    if !arguments[..index].iter().any(has_c) {
        return None;
    }
    Some(index..index + 1)
}

/// Finds the words between each `-exec` of `find` and its `;` or `+`.
fn find_actions(arguments: &[Word]) -> Vec<Range<usize>> {
    let mut actions = Vec::new();
    let mut start = None;
    for (index, word) in arguments.iter().enumerate() {
        match (start, word.text.as_str()) {
            (None, "-exec" | "-execdir" | "-ok" | "-okdir") => start = Some(index + 1),
            (Some(first), ";" | "+") => {
                actions.push(first..index);
                start = None;
            }
            _ => {}
        }
    }
    actions.extend(start.map(|first| first..arguments.len()));
    actions
}
