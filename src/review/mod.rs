//! The write path's rules: what each command may change, as a plan for the store to carry out.

mod decide;
mod draft;
mod edit;
mod file;
pub(crate) mod guard;
mod project;
mod propose;
mod receipt;
mod summary;

use std::path::PathBuf;

use serde::Serialize;

pub(crate) use self::{
    decide::{confirm, forget, last_candidate, pin, reject},
    edit::{edit, edit_file},
    file::{STILL_FOR, file_decided},
    project::{link_project, projects, rename_project, strays},
    propose::{new_id, propose, remember},
    receipt::{Receipt, recover_receipts, save_receipt},
    summary::save_summary,
};
pub use self::{draft::Draft, edit::Edit, project::ProjectCount, summary::Summary};
use crate::{
    error::Result,
    index::Record,
    note::Status,
    store::{Attempt, Plan, Store},
};

/// A note as a change left it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Saved {
    /// Its id.
    pub id: String,
    /// Its status.
    pub status: Status,
    /// Its file, relative to the vault.
    pub path: String,
    /// Its file.
    pub file: PathBuf,
}

impl Saved {
    fn of(plan: &Plan, record: &Record, status: Status) -> Self {
        let path = plan.path(record);
        Self {
            id: record.note.id.clone(),
            status,
            file: plan.view.store.vault.absolute(&path),
            path: path.to_string(),
        }
    }
}

/// One change set in which `change` is applied to each named note, and returns its new status.
fn change_each(
    store: &Store,
    action: &str,
    names: &[&str],
    change: impl Fn(&mut Plan, &Record) -> Attempt<Status>,
) -> Result<Vec<Saved>> {
    store.write(action, |plan| {
        let (mut saved, mut seen) = (Vec::new(), rustc_hash::FxHashSet::default());
        for name in names {
            let record = plan.changeable(name)?;
            if seen.insert(record.key) {
                let status = change(plan, &record)?;
                saved.push(Saved::of(plan, &record, status));
            }
        }
        Ok(saved)
    })
}
