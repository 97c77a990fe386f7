//! Follows the changes of folder along a line.

use std::{mem, rc::Rc};

use super::{Word, WordRole, program_name, word::UNKNOWN_OUTPUT};

/// The most text that the steps to a folder may hold. Every command gets a copy of them.
const MAX_BYTES: usize = 4_096;
/// The most folders that `popd` can go back through.
const MAX_PUSHED: usize = 16;

/// The arguments of the `cd` commands that lead to a folder. Subshells share them.
type Steps = Rc<Vec<String>>;

/// Where a shell is, and where `cd -` and `popd` would take it.
#[derive(Clone, Default)]
pub(super) struct Folders {
    current: Steps,
    previous: Steps,
    pushed: Vec<Steps>,
}

impl Folders {
    pub fn current(&self) -> Vec<String> {
        self.current.to_vec()
    }

    /// Goes into `folder`. If the way there grows too long, the folder becomes unknown.
    pub fn enter(&mut self, folder: &str) {
        let length: usize = self.current.iter().map(|step| step.len() + 1).sum();
        let mut steps = vec![UNKNOWN_OUTPUT.to_owned()];
        if length + folder.len() <= MAX_BYTES {
            steps = self.current();
            steps.push(folder.to_owned());
        }
        self.previous = mem::replace(&mut self.current, Rc::new(steps));
    }

    /// Applies a command, if it is one that changes the shell's folder.
    pub fn follow(&mut self, program: &str, arguments: &[Word]) {
        // `/d` is how `cmd` is told to change the drive too.
        let target = arguments.iter().rfind(|word| !word.is_option() && word.text != "/d");
        match (program, target.map(Word::path).as_deref()) {
            ("cd", None) => self.enter("~"),
            ("cd", Some("-")) => mem::swap(&mut self.current, &mut self.previous),
            ("cd" | "Set-Location", Some(folder)) => self.enter(folder),
            ("pushd", Some(folder)) => {
                if self.pushed.len() == MAX_PUSHED {
                    self.pushed.remove(0);
                }
                self.pushed.push(Rc::clone(&self.current));
                self.enter(folder);
            }
            ("popd", _) => {
                if let Some(steps) = self.pushed.pop() {
                    self.previous = mem::replace(&mut self.current, steps);
                }
            }
            _ => {}
        }
    }
}

/// Lists the folders that `env -C` and `git -C` choose for one command alone.
pub(super) fn chosen_by_options(words: &[Word]) -> Vec<&str> {
    const MAX_OPTIONS: usize = 8;
    let mut folders = Vec::new();
    let mut program = "";
    for (index, word) in words.iter().enumerate() {
        match word.role {
            WordRole::Wrapper | WordRole::Program => program = program_name(&word.text),
            WordRole::Operand => program = "",
            WordRole::Option if matches!(program, "env" | "git") => {
                if let Some(folder) = word.text.strip_prefix("--chdir=") {
                    folders.push(folder);
                } else if matches!(word.text.as_str(), "-C" | "--chdir") {
                    folders.extend(words.get(index + 1).map(|value| value.text.as_str()));
                }
            }
            _ => {}
        }
    }
    folders.truncate(MAX_OPTIONS);
    folders
}
