//! What the front matter of a rule file says about where and when its rules apply.

use crate::{
    base::{text::one_line, yaml},
    domain::{
        note::{Header, stated_globs, stated_triggers},
        trigger::{Triggers, split_globs},
    },
};

/// The keys under which Claude Code and Cline, Copilot, and Cursor and Windsurf list globs.
const GLOB_KEYS: [&str; 3] = ["paths", "applyto", "globs"];
const EVERY_FILE: [&str; 4] = ["**", "**/*", "**/*.*", "*"];

/// Where and when the rules of one file apply.
#[derive(Clone, Default)]
pub struct Applicability {
    /// Its `paths` start at the checkout's root.
    pub triggers: Triggers,
    /// Whether those paths are all files, and so limit nothing.
    pub is_for_every_file: bool,
    /// Whether the host loads it in every conversation.
    pub is_always: bool,
    /// Whether the host loads it only when asked to, or never.
    pub is_switched_off: bool,
    pub description: Option<String>,
}

impl Applicability {
    /// Reads the header of a file whose rules are for `folder` of their checkout.
    pub fn read(text: &str, header: &Header, folder: &str) -> Self {
        let value = |key: &str| {
            let text = one_line(header.get(key)?.node.text()?);
            if text.is_empty() { None } else { Some(text) }
        };
        let checkbox = |key: &str| value(key).and_then(|text| yaml::checkbox(&text));
        let trigger = value("trigger").unwrap_or_default();
        let is_always = checkbox("alwaysapply") == Some(true) || trigger == "always_on";

        let mut globs = Vec::new();
        if !is_always {
            for key in GLOB_KEYS {
                let items = stated_globs(text, header, key);
                globs.extend(items.iter().flat_map(|item| separate_globs(item)));
            }
        }
        if globs.is_empty() && !is_always {
            globs = negated_globs(text, header);
        }
        if !globs.is_empty() && globs.iter().all(|glob| glob.starts_with('!')) {
            globs.insert(0, "**".to_owned());
        }
        // Cursor loads a rule with nothing to go by only when it is named.
        let is_manual = trigger == "manual"
            || (checkbox("alwaysapply") == Some(false)
                && globs.is_empty()
                && value("description").is_none());
        let is_for_every_file =
            !globs.is_empty() && globs.iter().all(|glob| EVERY_FILE.contains(&glob.as_str()));
        if !folder.is_empty() && (globs.is_empty() || is_for_every_file) {
            globs = vec!["/**".to_owned()];
        }
        let mut paths = Vec::new();
        for glob in &globs {
            let path = inside_folder(glob, folder);
            if !paths.contains(&path) {
                paths.push(path);
            }
        }
        Self {
            triggers: Triggers { paths, ..stated_triggers(text, header) },
            is_for_every_file: is_for_every_file && folder.is_empty(),
            is_always: is_always && folder.is_empty(),
            is_switched_off: is_manual
                || checkbox("disabled") == Some(true)
                || checkbox("enabled") == Some(false),
            description: value("description"),
        }
    }
}

/// Reads unquoted globs that start with `!`, which YAML takes for a tag.
fn negated_globs(text: &str, header: &Header) -> Vec<String> {
    let entries = header.lines_by_key(text).into_iter().flatten();
    let of_globs = entries.filter(|(key, _)| GLOB_KEYS.contains(&key.to_lowercase().as_str()));
    let values = of_globs.filter_map(|(_, lines)| Some(lines.split_once(':')?.1.trim()));
    values.filter(|value| value.starts_with('!')).flat_map(split_globs).collect()
}

/// Splits one item at its semicolons and bars, and at its spaces if each word looks like a path.
fn separate_globs(item: &str) -> Vec<String> {
    let item = item.split(" #").next().unwrap_or(item);
    let mut globs = Vec::new();
    for part in item.split([';', '|']).map(|part| part.trim().trim_matches(['"', '\'', '`'])) {
        let is_path = |word: &str| {
            word.contains(['*', '/', '.']) && word.matches('{').count() == word.matches('}').count()
        };
        if part.split_whitespace().all(is_path) && part.contains('*') {
            globs.extend(part.split_whitespace().map(str::to_owned));
        } else if !part.is_empty() {
            // People type `{ts, tsx}`, and mean no space in a name.
            globs.push(part.replace(", ", ","));
        }
    }
    globs
}

/// Turns a glob that starts at `folder` into one that starts at the checkout's root.
fn inside_folder(glob: &str, folder: &str) -> String {
    let (mark, pattern) = match glob.strip_prefix('!') {
        Some(pattern) => ("!", pattern),
        None => ("", glob),
    };
    if folder.is_empty() || pattern.starts_with(&format!("{folder}/")) {
        return glob.to_owned();
    }
    let mut escaped = String::new();
    for c in folder.chars() {
        if "*?{},!".contains(c) {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    let any_depth = if pattern.trim_end_matches('/').contains('/') { "" } else { "**/" };
    let pattern = pattern.trim_start_matches("./").trim_start_matches('/');
    format!("{mark}{escaped}/{any_depth}{pattern}")
}
