//! Recognises a project that is probably the caller's own under another origin.

use super::{Audience, Caller, Reach, Scope};
use crate::base::text::name_key;

impl Caller {
    /// Whether a project that the caller is not in has the name, or one of the remotes, of its own.
    pub(crate) fn may_be_own_project(&self, audience: &Audience) -> bool {
        if audience.scope != Scope::Project || self.sees(audience, Reach::Own) {
            return false;
        }
        let project = &self.project;
        let our_names = name_keys(project.name.as_deref(), project.repo.as_slice());
        let their_names = name_keys(audience.name.as_deref(), &audience.repos);
        their_names.iter().any(|name| our_names.contains(name))
            || audience.repos.iter().any(|origin| project.remotes.contains(origin))
    }
}

/// Returns what a project may be called: its name, and the last part of each of its origins.
fn name_keys(name: Option<&str>, origins: &[String]) -> Vec<String> {
    let last_parts = origins.iter().map(|origin| origin.rsplit('/').next().unwrap_or_default());
    name.into_iter().chain(last_parts).map(name_key).collect()
}
