//! Triggers: the files, commands and errors that bring a note to an agent, and the guard that
//! stops a call.
//!
//! Invariant: a pattern that cannot be read matches nothing, and the note's other patterns work.

mod action;
mod command;
mod glob;
mod mentions;
mod output;
mod shell;

use serde::{Deserialize, Serialize};

pub use self::{
    action::{Access, Action, TouchedFile},
    command::CommandPattern,
    glob::{PathGlob, split_globs},
    mentions::offered_triggers,
    output::{CommandOutput, FailureLine},
    shell::{FileUse, FileWord, ShellLine, SimpleCommand},
};
use crate::base::words::word_enum;

word_enum! {
    /// Whether a note stops the commands and edits that it matches. Each is stricter than the last.
    #[derive(Default, PartialOrd, Ord)]
    pub enum Guard ("guard") {
        /// It stops nothing.
        #[default]
        Off = "none" | "off",
        /// It stops the first matching call of a conversation, which may then be made again.
        Once = "once",
        /// It stops every matching call.
        Always = "always",
    }
}

impl Guard {
    /// Whether it stops nothing.
    pub fn is_off(&self) -> bool {
        *self == Self::Off
    }
}

/// What brings a note to an agent at work, and whether the note stops the call.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[non_exhaustive]
pub struct Triggers {
    /// Git-style globs, from the checkout's root, for files that are read or edited.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub paths: Vec<String>,
    /// The first words of shell commands.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub commands: Vec<String>,
    /// Literal text in a command's output.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub errors: Vec<String>,
    /// Whether a matching command or edit is stopped.
    #[serde(default, skip_serializing_if = "Guard::is_off")]
    pub guard: Guard,
}

/// Why an action brings a note. A greater value is more specific, and is given first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cause {
    /// A glob matches a file. The number is the glob's specificity.
    Path(usize),
    /// A pattern with this many literal words matches a command.
    Command(usize),
    /// The note's text is about the failure in the output.
    Lesson,
    /// The output holds an error text of this length.
    Error(usize),
}

impl Cause {
    /// Whether the note answers a command's output.
    pub fn answers_failure(self) -> bool {
        matches!(self, Self::Lesson | Self::Error(_))
    }
}

impl Triggers {
    /// The most specific reason for which `action` brings the note, if there is one.
    pub(crate) fn cause(&self, action: &Action) -> Option<Cause> {
        if let Some(length) = self.matching_error(action) {
            return Some(Cause::Error(length));
        }
        if let Some(words) = self.matching_command(action) {
            return Some(Cause::Command(words));
        }
        self.matching_path(&action.files).map(Cause::Path)
    }

    /// Whether the guard covers `action`: one of its commands, or a file that it edits.
    pub(crate) fn stops(&self, action: &Action) -> bool {
        if self.guard.is_off() {
            return false;
        }
        let edited = action.files.iter().filter(|file| file.access != Access::Read);
        self.matching_command(action).is_some() || self.matching_path(edited).is_some()
    }

    fn matching_error(&self, action: &Action) -> Option<usize> {
        let output = action.output.as_ref()?;
        self.errors.iter().filter(|text| output.contains(text)).map(String::len).max()
    }

    fn matching_command(&self, action: &Action) -> Option<usize> {
        if action.commands.is_empty() {
            return None;
        }
        let mut best = None;
        for pattern in self.command_patterns() {
            if action.commands.iter().any(|command| pattern.matches(command)) {
                best = best.max(Some(pattern.literal_words()));
            }
        }
        best
    }

    fn matching_path<'a>(&self, files: impl IntoIterator<Item = &'a TouchedFile>) -> Option<usize> {
        let mut files = files.into_iter().peekable();
        files.peek()?;
        let globs: Vec<PathGlob> = self.globs().collect();
        files.filter_map(|file| glob::specificity_for(&globs, file)).max()
    }

    /// The globs that can be read, in their order.
    pub(crate) fn globs(&self) -> impl Iterator<Item = PathGlob<'_>> {
        self.paths.iter().filter_map(|text| PathGlob::parse(text).ok())
    }

    fn command_patterns(&self) -> impl Iterator<Item = CommandPattern> {
        self.commands.iter().filter_map(|text| CommandPattern::parse(text).ok())
    }

    /// Whether some command could match.
    pub(crate) fn has_command(&self) -> bool {
        self.command_patterns().next().is_some()
    }

    /// Whether some file could match.
    pub(crate) fn has_path(&self) -> bool {
        self.globs().any(|glob| !glob.is_exclusion())
    }

    /// Whether there is a file or a command for a guard to stop.
    pub(crate) fn can_guard(&self) -> bool {
        self.has_path() || self.has_command()
    }

    /// Whether some action could bring the note.
    pub(crate) fn can_match(&self) -> bool {
        self.can_guard() || !self.errors.is_empty()
    }

    /// Whether there is no trigger and no guard.
    pub(crate) fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Whether `other` has no trigger that these lack, and no stricter guard.
    pub(crate) fn cover(&self, other: &Self) -> bool {
        let mut pairs = self.lists().into_iter().zip(other.lists());
        other.guard <= self.guard
            && pairs.all(|((_, ours), (_, theirs))| theirs.iter().all(|item| ours.contains(item)))
    }

    /// Whether both are for certain files or commands, and no file or command could be for both.
    pub(crate) fn are_apart_from(&self, other: &Self) -> bool {
        let sorts = |triggers: &Self| (triggers.has_path(), triggers.has_command());
        let share_a_file =
            self.globs().any(|ours| other.globs().any(|theirs| ours.may_overlap(&theirs)));
        let share_a_command = self
            .command_patterns()
            .any(|ours| other.command_patterns().any(|theirs| ours.may_overlap(&theirs)));
        self.can_guard() && sorts(self) == sorts(other) && !share_a_file && !share_a_command
    }

    /// Whether one note can have the triggers of both, without a guard spreading to files or
    /// commands that it was not set for.
    pub(crate) fn can_merge_with(&self, other: &Self) -> bool {
        let (stricter, laxer) =
            if self.guard < other.guard { (other, self) } else { (self, other) };
        self.guard == other.guard || stricter.unshared_places(laxer).is_none()
    }

    /// What this guard stops and `successor` would not, as a sentence; `None` if nothing is lost.
    pub(crate) fn guard_lost_in(&self, successor: &Self) -> Option<String> {
        if self.guard.is_off() {
            return None;
        }
        if successor.guard < self.guard {
            return Some(format!("the guard goes from {} to {}", self.guard, successor.guard));
        }
        successor.unshared_places(self).map(|places| format!("the guard no longer names {places}"))
    }

    /// The paths and commands of `other` that these lack, in words.
    fn unshared_places(&self, other: &Self) -> Option<String> {
        let mut rest = other.clone();
        rest.paths.retain(|glob| !self.paths.contains(glob));
        rest.commands.retain(|command| !self.commands.contains(command));
        rest.applies_to()
    }

    /// The same triggers with `guard`, unless their own is stricter.
    pub(crate) fn with_guard_at_least(&self, guard: Guard) -> Self {
        Self { guard: self.guard.max(guard), ..self.clone() }
    }

    /// Each list under its key.
    pub(crate) fn lists(&self) -> [(&'static str, &Vec<String>); 3] {
        [("paths", &self.paths), ("commands", &self.commands), ("errors", &self.errors)]
    }

    /// A `key: values` line for each key that is set, for a person to review.
    pub(crate) fn review_lines(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for (key, items) in self.lists() {
            if !items.is_empty() {
                lines.push(format!("{key}: {}", quoted(items)));
            }
        }
        match self.guard {
            Guard::Off => {}
            Guard::Once => lines.push("guard: once (stops the first matching call)".to_owned()),
            Guard::Always => lines.push("guard: always (stops every matching call)".to_owned()),
        }
        lines
    }

    /// The files and commands that the note is for, as words to put beside its text.
    pub(crate) fn applies_to(&self) -> Option<String> {
        let mut parts = Vec::new();
        if !self.paths.is_empty() {
            parts.push(format!("files {}", quoted(&self.paths)));
        }
        if !self.commands.is_empty() {
            parts.push(format!("commands {}", quoted(&self.commands)));
        }
        if parts.is_empty() { None } else { Some(parts.join("; ")) }
    }
}

/// The items in backticks, since one may hold a comma.
fn quoted(items: &[String]) -> String {
    format!("`{}`", items.join("`, `"))
}

#[cfg(test)]
mod tests;
