//! Who a note is for.

use serde::{Deserialize, Serialize};

use crate::base::{text::name_key, words::word_enum};

word_enum! {
    /// How far a note reaches.
    pub enum Scope ("scope") {
        /// Every caller.
        Global = "global",
        /// One Git repository, with its clones and worktrees.
        Project = "project",
        /// A named group of folders or repositories.
        Workspace = "workspace",
        /// One person who shares the vault with others.
        User = "user",
        /// One customer or organisation.
        Tenant = "tenant",
        /// The header does not say for certain, so no agent is given the note.
        Unknown = "unknown",
    }
}

impl Scope {
    /// The scopes that have a name, narrowest first. Each one's word is the key for that name.
    pub(crate) const NAMED: [Self; 4] = [Self::Project, Self::Workspace, Self::User, Self::Tenant];

    /// The named scopes that follow from the folder in which a caller works, narrowest first.
    pub(crate) const BY_FOLDER: [Self; 3] = [Self::Project, Self::Workspace, Self::Tenant];

    /// Picks this scope's name from the `names` that a note has, which are in the order of
    /// [`NAMED`](Self::NAMED).
    pub(crate) fn name_among(self, names: [&Option<String>; 4]) -> Option<&str> {
        let position = Self::NAMED.iter().position(|scope| *scope == self)?;
        names[position].as_deref()
    }

    /// Writes the scope with its name, as `global` or `project:NAME`.
    pub(crate) fn label(self, name: Option<&str>) -> String {
        name.map_or_else(|| self.to_string(), |name| format!("{self}:{name}"))
    }
}

/// Who a note is for: its scope, that scope's name, and the agent that owns it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Audience {
    pub scope: Scope,
    /// The name of the project, workspace, user or tenant.
    pub name: Option<String>,
    /// A project's origins.
    pub repos: Vec<String>,
    /// The agent that owns the note.
    pub agent: Option<String>,
}

impl Audience {
    /// Makes an audience with this scope, and no name or owner.
    pub fn of(scope: Scope) -> Self {
        Self { scope, name: None, repos: Vec::new(), agent: None }
    }

    /// Tells whether the scope is known and has the name that it needs.
    pub fn is_clear(&self) -> bool {
        self.scope == Scope::Global || (self.scope != Scope::Unknown && self.name.is_some())
    }

    /// Tells whether both are the same scope and have the same owner.
    pub fn is_same(&self, other: &Self) -> bool {
        let is_same_place = if self.repos.is_empty() || other.repos.is_empty() {
            same_name(self.name.as_deref(), other.name.as_deref())
        } else {
            self.repos.iter().any(|repo| other.repos.contains(repo))
        };
        self.is_clear()
            && self.scope == other.scope
            && is_same_place
            && same_name(self.agent.as_deref(), other.agent.as_deref())
    }
}

/// Compares two names in any letter case. Two missing names are the same.
pub(super) fn same_name(ours: Option<&str>, theirs: Option<&str>) -> bool {
    ours.map(name_key) == theirs.map(name_key)
}
