//! Finds the notes that were imported from a source which a person names.

use std::path::Path;

use super::{QueryResult, View};
use crate::{
    config::environment::Environment,
    domain::scope::{Caller, Scope},
    storage::{
        index::ImportedFrom,
        sources::{checkout_around, spelling},
    },
};

impl View<'_> {
    /// Returns the keys of the notes of these audiences that came from `source`. That is a format's
    /// name, or a file or a folder, which need not exist any more. A relative path starts at the
    /// caller's folder in its checkout, and outside one stands for any path that ends so.
    pub fn notes_from(&self, source: &str, audiences: &[i64]) -> QueryResult<Vec<i64>> {
        let notes = self.snapshot.imported(audiences)?;
        let keys = |is_wanted: &dyn Fn(&ImportedFrom) -> bool| -> Vec<i64> {
            notes.iter().filter(|note| is_wanted(note)).map(|note| note.key).collect()
        };
        let has_file = |note: &ImportedFrom, is_wanted: &dyn Fn(&Path) -> bool| {
            note.file.as_deref().is_some_and(|file| is_wanted(Path::new(file)))
        };
        let of_format = keys(&|note| note.origin.split('/').next() == Some(source));
        if !of_format.is_empty() {
            return Ok(of_format);
        }

        let settings = &self.store.settings;
        let project = &self.store.caller.project;
        let path = match (source.strip_prefix("~/"), &settings.host_folders, self.worktree.root()) {
            (Some(inside), Some(hosts), _) => hosts.home.join(inside),
            _ if Path::new(source).has_root() => source.into(),
            (.., Some(root)) => root.join(&project.subfolder).join(source),
            _ => return Ok(keys(&|note| has_file(note, &|file| file.ends_with(source)))),
        };
        let path: std::path::PathBuf = path.components().collect();
        let anywhere = spelling(&path, None, settings);
        let mut found = keys(&|note| has_file(note, &|file| file.starts_with(&anywhere)));
        // Many projects have an `AGENTS.md`, so a path from the root counts only in its own.
        if let Some(root) = checkout_around(&path.join("any")) {
            let there = Caller::identify(&Environment::bare(&root), settings).usual_audience();
            let of_project = self.snapshot.audiences(|audience| {
                audience.scope == Scope::Project && audience.is_same(&there)
            })?;
            let inside = spelling(&path, Some(&root), settings);
            let is_inside = |file: &Path| {
                file.is_relative() && !file.starts_with("~") && file.starts_with(&inside)
            };
            found.extend(keys(&|note| {
                of_project.contains(&note.audience) && has_file(note, &is_inside)
            }));
        }
        Ok(found)
    }
}
