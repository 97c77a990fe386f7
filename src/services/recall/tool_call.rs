//! From what a tool call names to an [`Action`]: its files are found in the checkout, and its
//! shell line is taken apart.

use std::{
    fs,
    path::{Component, Path, PathBuf},
};

use crate::{
    base::{
        fs::{native_path, resolve},
        limits,
    },
    config::{environment::OWN_PROGRAMS, identity::are_worktrees_of_one_repository},
    domain::trigger::{
        Access, Action, CommandOutput, CommandPattern, FileUse, FileWord, ShellLine, SimpleCommand,
        TouchedFile,
    },
    storage::store::Store,
};

/// Programs that print what files hold, which may look like a failure and is none.
#[rustfmt::skip]
const VIEWERS: [&str; 24] = [
    "cat", "bat", "head", "tail", "less", "nl", "sed", "awk", "grep", "rg", "ag", "find", "fd",
    "ls", "wc", "sort", "uniq", "cut", "jq", "diff", "echo", "printf", "cd", "pwd",
];
const VIEWING_COMMANDS: [&str; 7] =
    ["git diff", "git log", "git show", "git grep", "git blame", "git status", "gh * view"];
/// How many entries of a folder a wildcard is tried on.
const MOST_ENTRIES: usize = 2000;
/// No file system takes a longer path.
const LONGEST_PATH: usize = 4096;

/// One tool call as a host reports it, with its paths as they were typed.
#[derive(Default)]
pub struct ToolCall {
    /// The folder from which relative paths start.
    pub folder: PathBuf,
    /// What `~` stands for.
    pub home: Option<PathBuf>,
    pub reads: Vec<String>,
    pub edits: Vec<String>,
    pub shell_line: Option<String>,
    /// Whether that line is for PowerShell, and not for a shell like Bash.
    pub is_powershell: bool,
    /// What the line printed, once it has run.
    pub output: Option<String>,
    /// Whether it ended with a status other than 0; `None` if the host does not say.
    pub has_failed: Option<bool>,
}

/// One run of a command whose exit status is known.
pub struct Attempt {
    /// What was run, without the options that change from one try to the next.
    pub task: String,
    pub has_failed: bool,
}

/// What an agent is about to do, or has met, for which [`Memory::context`](crate::Memory::context)
/// gives the notes that hooks would.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Activity {
    /// Files that are edited.
    pub paths: Vec<String>,
    /// Shell lines that are run.
    pub commands: Vec<String>,
    /// The output of commands that failed.
    pub errors: Vec<String>,
    /// The folder from which relative paths start, if not the caller's place in the checkout.
    pub folder: Option<PathBuf>,
}

impl Activity {
    /// Whether it names no file, command or error.
    pub fn is_empty(&self) -> bool {
        [&self.paths, &self.commands, &self.errors]
            .into_iter()
            .flatten()
            .all(|text| text.trim().is_empty())
    }

    /// The same as one action. A path that exists only from the checkout's root is taken from there.
    pub(crate) fn action(&self, store: &Store) -> Action {
        let project = &store.caller.project;
        let in_checkout = project.root.as_ref().map(|root| root.join(&project.subfolder));
        // With no folder at all, paths are matched as typed, from a place where nothing is.
        let nowhere = || store.vault.state.join("no-checkout");
        let folder = self.folder.clone().or(in_checkout).unwrap_or_else(nowhere);
        let mut edits = Vec::new();
        for path in self.paths.iter().map(|path| path.trim()).filter(|path| !path.is_empty()) {
            match project.root.as_ref().map(|root| root.join(path)) {
                Some(from_root) if from_root.exists() && !folder.join(path).exists() => {
                    edits.push(from_root.to_string_lossy().into_owned());
                }
                _ => edits.push(path.to_owned()),
            }
        }
        let joined = |texts: &[String]| Some(texts.join("\n")).filter(|text| !text.is_empty());
        let call = ToolCall {
            folder,
            edits,
            shell_line: joined(&self.commands),
            output: joined(&self.errors),
            has_failed: Some(true),
            ..ToolCall::default()
        };
        call.action(store)
    }
}

impl ToolCall {
    /// What the call does inside the caller's checkout. Outside any, its own folder is the root.
    pub fn action(&self, store: &Store) -> Action {
        let folder = resolve(&self.folder);
        let root = store.caller.project.root.as_deref().unwrap_or(&folder);
        let mut files = FileList { root, home: self.home.as_deref(), files: Vec::new() };
        for (typed, access) in [(&self.reads, Access::Read), (&self.edits, Access::Edit)] {
            for path in typed.iter().take(limits::ACTION_FILES) {
                files.add(&files.absolute(&folder, path), access);
            }
        }
        let line = self.read_line();
        // Edits come first, so that no number of mentions can crowd out one that a guard stops.
        for wants_edits in [true, false] {
            for command in &line.commands {
                files.add_named_by(command, &folder, wants_edits);
            }
        }
        let output = self.output_of(&line);
        let commands = line.commands.into_iter().filter(|command| !is_own(command)).collect();
        Action { files: files.files, commands, output }
    }

    /// The attempt that a finished shell line was, unless it only looked at something or may have
    /// hidden its status.
    pub fn attempt(&self) -> Option<Attempt> {
        let has_failed = self.has_failed?;
        let line = self.read_line();
        // What was put before the command, such as an `export` or an install, may be the fix.
        let command = line.commands.iter().rfind(|it| !is_own(it) && !is_viewer(it))?;
        if !has_failed && line.may_hide_status {
            return None;
        }
        Some(Attempt { task: command.task()?, has_failed })
    }

    fn read_line(&self) -> ShellLine {
        let text = self.shell_line.as_deref().unwrap_or_default();
        if self.is_powershell { ShellLine::read_powershell(text) } else { ShellLine::read(text) }
    }

    fn output_of(&self, line: &ShellLine) -> Option<CommandOutput> {
        let printed = self.output.as_deref()?;
        let commands = &line.commands;
        // `mam` prints notes, with their errors.
        if !commands.is_empty() && commands.iter().all(is_own) {
            return None;
        }
        let only_views = !commands.is_empty()
            && commands.iter().all(|command| is_own(command) || is_viewer(command));
        let has_failed = match self.has_failed {
            Some(true) => Some(true),
            _ if only_views => Some(false),
            Some(false) if !line.may_hide_status => Some(false),
            _ => None,
        };
        Some(CommandOutput::new(printed, has_failed))
    }
}

fn is_viewer(command: &SimpleCommand) -> bool {
    let is_it =
        |text: &&str| CommandPattern::parse(text).is_ok_and(|pattern| pattern.matches(command));
    VIEWERS.contains(&command.program()) || VIEWING_COMMANDS.iter().any(is_it)
}

fn is_own(command: &SimpleCommand) -> bool {
    OWN_PROGRAMS.contains(&command.program())
}

/// Collects the files of one call that lie under `root`.
struct FileList<'a> {
    root: &'a Path,
    home: Option<&'a Path>,
    files: Vec<TouchedFile>,
}

impl FileList<'_> {
    fn is_full(&self) -> bool {
        self.files.len() >= limits::ACTION_FILES
    }

    /// Adds the files that a command edits, or else those that it only mentions.
    fn add_named_by(&mut self, command: &SimpleCommand, start: &Path, wants_edits: bool) {
        if self.is_full() || (is_own(command) && !wants_edits) {
            return;
        }
        let mut words = command.files();
        words.retain(|word| matches!(word.file_use, FileUse::Read) != wants_edits);
        if words.is_empty() {
            return;
        }
        let mut folder = start.to_owned();
        for step in &command.folders {
            // Only the shell knows where `cd $DIR` leads, so relative paths are left out after it.
            let next = if step.contains('$') {
                self.root.with_file_name("$")
            } else {
                self.absolute(&folder, step)
            };
            // After the call, a host may report the folder that the line's `cd` has led to.
            if next.is_dir() || !folder.ends_with(step) {
                folder = next;
            }
        }
        for word in words.iter().take(limits::ACTION_FILES) {
            for path in self.expand(&folder, word) {
                self.add_used(&folder, &path, word);
            }
        }
    }

    fn add_used(&mut self, folder: &Path, path: &Path, word: &FileWord) {
        match &word.file_use {
            FileUse::Read if path.exists() => self.add(path, Access::Read),
            FileUse::Read => {
                // Test runners and compilers name a place as `file:12` or `file::test`.
                let file = word.text.split(':').find(|part| part.contains(['/', '.']));
                let file = file.unwrap_or_default();
                let path = self.absolute(folder, file);
                if path.is_file() || looks_like_a_path(file) {
                    self.add(&path, Access::Read);
                }
            }
            FileUse::Write => self.add(path, Access::Edit),
            FileUse::Remove => self.add(path, Access::Remove),
            FileUse::Destination { sources } if path.is_dir() || word.text.ends_with('/') => {
                for source in sources.iter().take(limits::ACTION_FILES) {
                    let name = Path::new(source).file_name().unwrap_or_default();
                    self.add(&path.join(name), Access::Edit);
                }
            }
            FileUse::Destination { .. } => self.add(path, Access::Edit),
        }
    }

    /// The paths that a word stands for. A wildcard that matches nothing stands for itself.
    fn expand(&self, folder: &Path, word: &FileWord) -> Vec<PathBuf> {
        let typed = self.absolute(folder, &word.text);
        if !word.has_wildcard || self.is_full() {
            return vec![typed];
        }
        let Ok(inside) = typed.strip_prefix(self.root) else { return vec![typed] };
        let mut paths = vec![self.root.to_owned()];
        let mut entries_left = MOST_ENTRIES;
        for part in inside {
            let pattern = part.to_string_lossy();
            if !pattern.contains(['*', '?', '[', '{']) {
                paths = paths.iter().map(|path| path.join(part)).collect();
                continue;
            }
            let mut matching = Vec::new();
            for parent in &paths {
                for entry in fs::read_dir(parent).into_iter().flatten().flatten().take(entries_left)
                {
                    entries_left -= 1;
                    let name = entry.file_name().to_string_lossy().into_owned();
                    let is_hidden = name.starts_with('.') && !pattern.starts_with('.');
                    if !is_hidden && fast_glob::glob_match(&*pattern, &name) {
                        matching.push(entry.path());
                    }
                }
            }
            paths = matching;
        }
        if paths.is_empty() { vec![typed] } else { paths }
    }

    /// `typed` from `folder`, without `.` and `..`.
    fn absolute(&self, folder: &Path, typed: &str) -> PathBuf {
        let joined = match (Path::new(typed).strip_prefix("~"), self.home) {
            (Ok(rest), Some(home)) => home.join(rest),
            _ => folder.join(native_path(typed)),
        };
        let mut plain = PathBuf::new();
        for part in joined.components() {
            if part == Component::ParentDir {
                plain.pop();
            } else {
                plain.push(part);
            }
        }
        plain
    }

    /// The root from which globs see `path`: that of the worktree which holds it, if that is
    /// another of the same repository.
    fn root_for<'a>(&'a self, path: &'a Path) -> &'a Path {
        let mut folders = path.ancestors().skip(1).take_while(|folder| *folder != self.root);
        match folders.find(|folder| folder.join(".git").exists()) {
            Some(other) if are_worktrees_of_one_repository(self.root, other) => other,
            _ => self.root,
        }
    }

    /// Adds a file under the name that was used and, if that leads through a link, under its own.
    fn add(&mut self, path: &Path, access: Access) {
        if self.is_full() || path.as_os_str().len() > LONGEST_PATH {
            return;
        }
        let is_folder = path.is_dir();
        for name in [path, &resolve(path)] {
            let Ok(inside) = name.strip_prefix(self.root_for(name)) else { continue };
            let parts: Vec<_> = inside.iter().map(|part| part.to_string_lossy()).collect();
            let file = TouchedFile { path: parts.join("/"), access, is_folder };
            // What is gone already may have been a folder.
            if access == Access::Remove && !path.exists() {
                self.files.push(TouchedFile { is_folder: true, ..file.clone() });
            }
            if !self.files.contains(&file) {
                self.files.push(file);
            }
        }
    }
}

/// Whether a word that names no existing file is still written as one: `db/seeds.sql`.
fn looks_like_a_path(word: &str) -> bool {
    let extension = Path::new(word).extension().unwrap_or_default().to_string_lossy();
    word.contains('/')
        && !word.contains(char::is_whitespace)
        && extension.starts_with(|c: char| c.is_ascii_alphabetic())
}
