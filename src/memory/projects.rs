//! Listing, joining and renaming projects.

use super::Memory;
use crate::{
    base::error::Result,
    services::write::{self, ProjectCount, Saved},
};

impl Memory {
    /// Lists the projects that have notes.
    pub fn projects(&self) -> Result<Vec<ProjectCount>> {
        write::projects(&self.vault_only())
    }

    /// Joins the caller's checkout with the project that has this name or origin or, with none
    /// given, with those that [`doctor`](Self::doctor) takes for the same project.
    pub fn link_project(&self, other: Option<&str>) -> Result<Vec<Saved>> {
        write::link_project(&self.vault_only(), other)
    }

    /// Gives the project that has this name or origin a new name in all its notes.
    pub fn rename_project(&self, project: &str, new_name: &str) -> Result<Vec<Saved>> {
        write::rename_project(&self.vault_only(), project, new_name)
    }
}
