//! The globs under `paths`. `fast-glob` matches them, and this adds Git's rules for where they
//! start, for folders and for `!`.

use super::{Access, TouchedFile};

/// Folders that hold a large share of a project, so that naming one narrows a glob very little.
#[rustfmt::skip]
const LARGE_FOLDERS: [&str; 20] = [
    "src", "source", "sources", "lib", "libs", "app", "apps", "crates", "packages", "pkg",
    "internal", "cmd", "modules", "components", "main", "java", "kotlin", "test", "tests", "docs",
];
/// What a named file adds to a glob's specificity, and what each named folder adds.
const NAMED_FILE: usize = 1000;
const NAMED_FOLDER: usize = 100;
/// Stands for any file inside a folder. Only a wildcard matches it.
const ANY_FILE: &str = "\u{1}";

/// One glob that can be matched.
pub struct PathGlob<'a> {
    /// Without `!`, and without a slash at either end.
    pattern: &'a str,
    is_exclusion: bool,
    /// Whether it starts at the checkout's root. If not, it matches a name at any depth.
    is_anchored: bool,
    is_for_folders: bool,
}

impl<'a> PathGlob<'a> {
    /// Reads a glob. The error says what is wrong with it.
    pub fn parse(text: &'a str) -> Result<Self, String> {
        let positive = text.strip_prefix('!').unwrap_or(text);
        let from_root = positive.strip_prefix("./").unwrap_or(positive);
        let pattern = from_root.trim_matches('/');
        if pattern.is_empty() || pattern == "." {
            return Err("it names no file; `**` stands for all of them".to_owned());
        }
        if pattern.starts_with('!') {
            return Err("it starts with more than one `!`".to_owned());
        }
        let has_drive = pattern.get(1..3).is_some_and(|rest| rest == ":/" || rest == ":\\");
        if has_drive || pattern.starts_with("~/") || pattern.split('/').any(|part| part == "..") {
            return Err("it leads out of the checkout".to_owned());
        }
        let mut after_backslashes = pattern.split('\\').skip(1);
        if after_backslashes.any(|rest| rest.starts_with(char::is_alphanumeric) || rest == "**") {
            return Err("folders are separated by `/`, also on Windows".to_owned());
        }
        fast_glob::validate(pattern).map_err(|cause| cause.to_string())?;
        Ok(Self {
            pattern,
            is_exclusion: positive.len() < text.len(),
            is_anchored: positive.trim_end_matches('/').contains('/'),
            is_for_folders: positive.ends_with('/'),
        })
    }

    /// The specificity of a path that is given in full, as a citation is.
    pub fn specificity_of_literal(path: &str) -> usize {
        NAMED_FILE + NAMED_FOLDER * path.matches('/').count()
    }

    /// Whether it starts with `!`, and so takes files out of the globs before it.
    pub fn is_exclusion(&self) -> bool {
        self.is_exclusion
    }

    /// Whether it matches the file at `path`, or one of the folders that hold it.
    pub fn matches(&self, path: &str) -> bool {
        if !self.is_for_folders && self.matches_exactly(path) {
            return true;
        }
        path.match_indices('/').any(|(end, _)| self.matches_exactly(&path[..end]))
    }

    fn matches_exactly(&self, path: &str) -> bool {
        let subject = if self.is_anchored { path } else { path.rsplit('/').next().unwrap_or(path) };
        if fast_glob::glob_match(self.pattern, subject) {
            return true;
        }
        // Web frameworks have folders such as `[id]`, which nobody means as a character class.
        self.pattern.contains('[')
            && subject.contains('[')
            && fast_glob::glob_match(self.pattern.replace('[', "\\["), subject)
    }

    fn matches_touched(&self, file: &TouchedFile) -> bool {
        if !file.is_folder {
            return self.matches(&file.path);
        }
        if file.path.is_empty() {
            return file.access == Access::Remove;
        }
        self.matches(&format!("{}/{ANY_FILE}", file.path))
            || (file.access == Access::Remove && self.lies_inside(&file.path))
    }

    /// Whether it names files inside `folder`, as `db/migrations/**` does for `db`.
    fn lies_inside(&self, folder: &str) -> bool {
        let mut parts = self.pattern.split('/');
        let starts_with_folder = folder.split('/').all(|name| {
            parts.next().is_some_and(|part| part != "**" && fast_glob::glob_match(part, name))
        });
        self.is_anchored && !self.is_exclusion && starts_with_folder && parts.next().is_some()
    }

    /// Whether some file could match both. Different folders or different endings rule that out.
    pub fn may_overlap(&self, other: &Self) -> bool {
        if self.is_exclusion || other.is_exclusion {
            return false;
        }
        let parts = self.pattern.split('/').zip(other.pattern.split('/'));
        let mut literal = parts.take_while(|(ours, theirs)| is_literal(ours) && is_literal(theirs));
        let are_in_other_folders =
            self.is_anchored && other.is_anchored && literal.any(|(ours, theirs)| ours != theirs);
        let have_other_endings =
            matches!((self.ending(), other.ending()), (Some(ours), Some(theirs)) if ours != theirs);
        !are_in_other_folders && !have_other_endings
    }

    /// The extension that all its files have, or their whole name if that has none: `rs`, `Makefile`.
    fn ending(&self) -> Option<&str> {
        let name = self.pattern.rsplit('/').next()?;
        let is_file = name.contains('.') || name.starts_with(char::is_uppercase);
        name.rsplit('.')
            .next()
            .filter(|ending| is_file && ending.chars().all(char::is_alphanumeric))
    }

    /// Whether it is for a named file or a deep folder, and so for few files.
    fn is_narrow(&self) -> bool {
        let leading_folders = self.pattern.split('/').take_while(|part| is_literal(part)).count();
        self.names_a_file()
            || leading_folders >= 2
            || self.literal_parts().any(|part| !LARGE_FOLDERS.contains(&part))
    }

    /// Whether its last part is a file's name or most of one, as `Cargo.toml` and `README*` are.
    fn names_a_file(&self) -> bool {
        let name = self.pattern.rsplit('/').next().unwrap_or_default();
        if self.is_for_folders || LARGE_FOLDERS.contains(&name) {
            return false;
        }
        let stem = name.trim_start_matches('.').split('.').next().unwrap_or_default();
        is_literal(name) || stem.chars().filter(|c| c.is_alphanumeric()).count() >= 3
    }

    fn literal_parts(&self) -> impl Iterator<Item = &str> {
        self.pattern.split('/').filter(|part| is_literal(part))
    }

    /// Ranks globs: a named file first, then the deepest folder, then the longest pattern.
    fn specificity(&self) -> usize {
        let file = if self.names_a_file() { NAMED_FILE } else { 0 };
        let letters = self.pattern.chars().filter(|c| c.is_alphanumeric()).count();
        file + NAMED_FOLDER * self.literal_parts().count() + letters.min(NAMED_FOLDER - 1)
    }
}

/// The specificity of the best of `globs` for a file, if they match it. As in Git, the last glob
/// that matches decides. A file that is only read counts for narrow globs alone.
pub fn specificity_for(globs: &[PathGlob], file: &TouchedFile) -> Option<usize> {
    let mut best = None;
    for glob in globs {
        if !glob.matches_touched(file) {
            continue;
        }
        if glob.is_exclusion {
            best = None;
        } else if file.access != Access::Read || glob.is_narrow() {
            best = best.max(Some(glob.specificity()));
        }
    }
    best
}

/// Splits a line of globs at the commas that are outside braces and brackets.
pub fn split_globs(line: &str) -> Vec<String> {
    let (mut depth, mut is_escaped) = (0_usize, false);
    let is_separator = |c: char| {
        if std::mem::take(&mut is_escaped) {
            return false;
        }
        match c {
            '\\' => is_escaped = true,
            '{' | '[' => depth += 1,
            '}' | ']' => depth = depth.saturating_sub(1),
            _ => {}
        }
        matches!(c, ',' | '，') && depth == 0
    };
    let globs = line.split(is_separator).map(|glob| glob.trim().trim_matches(['"', '\'']));
    globs.filter(|glob| !glob.is_empty()).map(str::to_owned).collect()
}

fn is_literal(part: &str) -> bool {
    !part.contains(['*', '?', '{'])
}
