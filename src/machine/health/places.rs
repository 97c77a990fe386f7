//! The scopes that have notes, each counted once however its notes spell it.

use schemars::JsonSchema;
use serde::Serialize;

use crate::domain::scope::{Audience, Scope};

/// One project, workspace, user or tenant.
#[derive(Serialize, JsonSchema)]
pub struct Place {
    pub scope: Scope,
    /// Its name as most of its notes spell it.
    pub name: String,
    /// A project's origins.
    pub repos: Vec<String>,
    /// How many active notes an agent there is given, apart from the global ones.
    pub count: usize,
}

/// Groups audiences, each with its count of notes, as an agent's scope does. A note with no origin
/// counts for every project of its name.
pub fn group(mut audiences: Vec<(Audience, usize)>) -> Vec<Place> {
    audiences.sort_by_key(|(audience, count)| (audience.repos.is_empty(), usize::MAX - count));
    let mut groups: Vec<(Audience, usize)> = Vec::new();
    for (audience, count) in audiences {
        let audience = Audience { agent: None, ..audience };
        let mut is_known = false;
        for (group, total) in groups.iter_mut().filter(|(group, _)| group.is_same(&audience)) {
            is_known = true;
            *total += count;
            for repo in &audience.repos {
                if !group.repos.contains(repo) {
                    group.repos.push(repo.clone());
                }
            }
        }
        if !is_known {
            groups.push((audience, count));
        }
    }
    let mut places = Vec::new();
    for (Audience { scope, name, repos, .. }, count) in groups {
        places.extend(name.map(|name| Place { scope, name, repos, count }));
    }
    places.sort_by_key(|place| (place.name.to_lowercase(), place.repos.clone()));
    places
}
