//! The write path's rules: what each command may change, as a plan for the store to carry out.

pub(super) mod decide;
mod draft;
mod edit;
mod file;
mod flags;
mod history;
pub(super) mod inherit;
mod lift;
mod project;
pub(super) mod propose;
mod purge;
mod receipt;
mod revision;
mod summary;
pub(super) mod triggers;
mod undo;
pub(crate) mod validate;
pub(super) mod verdict;

use std::path::PathBuf;

use serde::Serialize;

pub use self::{
    decide::Confirmation,
    draft::Draft,
    edit::Edit,
    flags::Flag,
    history::{FileChange, Operation, OutsideEdit, Past},
    inherit::Inherited,
    lift::Lifted,
    project::ProjectCount,
    purge::Purged,
    revision::Revision,
    summary::Summary,
    verdict::{Related, Verdict},
};
pub(crate) use self::{
    decide::{
        activate, confirm, forget, forget_scope, in_scope, last_candidate, link, pin, reaffirm,
        reject, retire_for_good, retire_replaced,
    },
    edit::{edit, edit_file},
    file::{STILL_FOR, file_decided},
    history::history,
    inherit::inherited_keys,
    lift::lift,
    project::{link_project, projects, rename_project, strays},
    propose::{NewNote, candidate_keys, new_id, propose, remember, triggers_of_draft},
    purge::purge,
    receipt::{Receipt, recover_receipts, save_receipt},
    revision::propose_change,
    summary::save_summary,
    triggers::edited_keys as edited_trigger_keys,
    undo::{to_undo, undo},
};
use crate::{
    base::{clock::Moment, error::Result},
    domain::{
        note::{self, NotePath, Status},
        trigger::Triggers,
    },
    storage::{
        index::Record,
        store::{Plan, QueryResult, Store, View},
    },
};

/// A note as a change left it.
#[derive(Clone, Debug, Serialize, schemars::JsonSchema)]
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
    /// Its triggers and its guard.
    #[serde(flatten)]
    pub triggers: Triggers,
    /// For a note that was proposed or confirmed, how it stands to the others of its scope.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub verdict: Option<Verdict>,
    /// The notes that it updates or contradicts.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub related: Vec<Related>,
    /// What a reviewer is warned of.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub flags: Vec<Flag>,
    /// The candidates that the language model split it into.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub parts: Vec<String>,
    /// The verdict as a sentence, with the command that comes next.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next: Option<String>,
}

impl Saved {
    pub(crate) fn at(view: &View, id: &str, path: &NotePath, status: Status) -> Self {
        Self {
            id: id.to_owned(),
            status,
            file: view.store.vault.absolute(path),
            path: path.to_string(),
            triggers: Triggers::default(),
            verdict: None,
            related: Vec::new(),
            flags: Vec::new(),
            parts: Vec::new(),
            next: None,
        }
    }

    pub(crate) fn of(plan: &Plan, record: &Record, status: Status) -> Self {
        let path = plan.path(record);
        let planned = plan
            .planned_bytes(record)
            .and_then(|bytes| note::parse(&path, bytes, Moment::default()).ok());
        let triggers =
            planned.map_or_else(|| record.note.triggers.clone(), |parsed| parsed.note.triggers);
        Self { triggers, ..Self::at(plan.view, &record.note.id, &path, status) }
    }

    pub(crate) fn judged(self, verdict: Verdict, related: Vec<Related>) -> Self {
        Self {
            verdict: Some(verdict),
            next: verdict::next_step(verdict, &self.id, self.status, &related),
            related,
            ..self
        }
    }

    /// With the verdict that follows from the notes that it updates or contradicts.
    fn among(self, view: &View, alike: &[verdict::Alike]) -> Self {
        let touched = alike
            .iter()
            .filter(|alike| matches!(alike.verdict, Verdict::Update | Verdict::Conflict));
        let related: Vec<Related> = touched.map(|alike| alike.related(view)).collect();
        self.judged(related.first().map_or(Verdict::New, |first| first.relation), related)
    }
}

/// One change set in which `change` is applied to each named note, and returns its new status.
fn change_each(
    store: &Store,
    action: &str,
    names: &[&str],
    change: impl Fn(&mut Plan, &Record) -> QueryResult<Status>,
) -> Result<Vec<Saved>> {
    each(store, action, names, |plan, record| {
        change(plan, record).map(|status| Saved::of(plan, record, status))
    })
}

fn each(
    store: &Store,
    action: &str,
    names: &[&str],
    change: impl Fn(&mut Plan, &Record) -> QueryResult<Saved>,
) -> Result<Vec<Saved>> {
    store.write(action, |plan| {
        let (mut saved, mut seen) = (Vec::new(), rustc_hash::FxHashSet::default());
        for name in names {
            let record = plan.changeable(name)?;
            if seen.insert(record.key) {
                saved.push(change(plan, &record)?);
            }
        }
        Ok(saved)
    })
}
