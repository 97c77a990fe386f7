//! The `folders` setting, which puts folders and repositories into scopes.

use std::{collections::BTreeMap, path::Path};

use serde::Serializer;
use wildmatch::WildMatch;

use crate::{
    base::{
        error::{Error, Result},
        fs::{resolve, with_slashes},
        yaml::{self, Entry, Node, Value},
    },
    config::environment::Environment,
    domain::scope::{Scope, normalize_origin},
};

/// One entry of the `folders` setting.
#[derive(Clone, Debug)]
pub struct FolderRule {
    /// A path or an origin, in which `*` stands for any text. It covers what lies below it too.
    pub pattern: String,
    /// The project, workspace or tenant that a caller is in there.
    pub names: Vec<(Scope, String)>,
    /// Whether hooks are switched off there.
    pub off: bool,
}

impl FolderRule {
    /// Tells whether the pattern is a path that matches `folder` or a folder above it.
    pub fn covers_folder(&self, folder: &Path) -> bool {
        let pattern = Path::new(&self.pattern);
        (pattern.is_absolute() || self.pattern.starts_with('*'))
            && covers(&with_slashes(&resolve(pattern)), &with_slashes(folder))
    }

    /// Tells whether the pattern matches a repository's origin, or its start.
    pub fn covers_origin(&self, origin: &str) -> bool {
        covers(&normalize_origin(&self.pattern), origin)
    }
}

fn covers(pattern: &str, place: &str) -> bool {
    let pattern = pattern.trim_end_matches('/');
    WildMatch::new(pattern).matches(place) || WildMatch::new(&format!("{pattern}/*")).matches(place)
}

/// Reads the value of `folders`.
pub fn read(node: &Node, environment: &Environment) -> Result<Vec<FolderRule>> {
    let Value::Map(entries) = &node.value else {
        return Err(malformed("`folders` must map patterns to scopes"));
    };
    entries.iter().map(|entry| rule(entry, environment)).collect()
}

/// Reads one pattern with its scopes, or with `off`.
fn rule(entry: &Entry, environment: &Environment) -> Result<FolderRule> {
    let pattern = environment.expand(&entry.key).display().to_string();
    let wrong = || malformed(&format!("`folders` cannot use what follows `{}`", entry.key));
    let name = |entry: &Entry| {
        let scope = Scope::BY_FOLDER.into_iter().find(|scope| entry.is(scope.as_str()));
        scope.zip(entry.node.text().map(str::to_owned)).ok_or_else(wrong)
    };
    if pattern.is_empty() {
        return Err(malformed("a pattern in `folders` is empty; a lone `~` needs quotes"));
    }
    match &entry.node.value {
        Value::Map(names) => Ok(FolderRule {
            pattern,
            names: names.iter().map(name).collect::<Result<_>>()?,
            off: false,
        }),
        Value::Text(word) if yaml::checkbox(word) == Some(false) => {
            Ok(FolderRule { pattern, names: Vec::new(), off: true })
        }
        _ => Err(wrong()),
    }
}

fn malformed(message: &str) -> Error {
    Error::invalid(message).with_hint(
        "under `folders:`, write `PATTERN: off` or `PATTERN: {project: NAME}`; `workspace` and \
         `tenant` work too",
    )
}

/// Serialises the rules in the shape in which they are written.
pub fn serialize<S: Serializer>(rules: &[FolderRule], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(rules.iter().map(|rule| {
        let names: BTreeMap<&str, &String> =
            rule.names.iter().map(|(scope, name)| (scope.as_str(), name)).collect();
        (&rule.pattern, if rule.off { serde_json::json!("off") } else { serde_json::json!(names) })
    }))
}
