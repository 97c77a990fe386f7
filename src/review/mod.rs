//! The write path's rules: what each command may change, as a plan for the store to carry out.

mod conflicts;
mod decide;
mod draft;
mod edit;
mod file;
mod flags;
pub(crate) mod guard;
mod history;
mod inherit;
mod lift;
mod merge;
mod pairs;
mod project;
mod propose;
mod purge;
mod queue;
mod receipt;
mod resolve;
mod revision;
mod summary;
mod triggers;
mod undo;
mod verdict;

use std::path::PathBuf;

use serde::Serialize;

pub(crate) use self::{
    conflicts::conflicts,
    decide::{
        activate, confirm, forget, forget_scope, in_scope, last_candidate, link, pin, reaffirm,
        reject, retire_for_good, retire_replaced,
    },
    edit::{edit, edit_file},
    file::{STILL_FOR, file_decided},
    history::history,
    inherit::inherited_keys,
    lift::lift,
    merge::{merge, take_labels, take_standing},
    pairs::{Pair, by_scope, related_pairs},
    project::{link_project, projects, rename_project, strays},
    propose::{NewNote, candidate_keys, new_id, propose, remember, triggers_of_draft},
    purge::purge,
    queue::{as_confirmed, queue, queue_item},
    receipt::{Receipt, recover_receipts, save_receipt},
    resolve::resolve,
    revision::propose_change,
    summary::save_summary,
    triggers::edited_keys as edited_trigger_keys,
    undo::{to_undo, undo},
    verdict::says_same,
};
pub use self::{
    conflicts::{Conflict, ConflictKind},
    decide::Confirmation,
    draft::Draft,
    edit::Edit,
    flags::Flag,
    history::{FileChange, Operation, OutsideEdit, Past},
    inherit::Inherited,
    lift::Lifted,
    project::ProjectCount,
    purge::Purged,
    queue::{Queue, QueueItem, Replaced, Waiting},
    revision::Revision,
    summary::Summary,
    verdict::{Related, Verdict},
};
use crate::{
    clock::Moment,
    domain::trigger::Triggers,
    error::Result,
    index::Record,
    note::{self, NotePath, Status},
    store::{Attempt, Plan, Store, View},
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
    fn at(view: &View, id: &str, path: &NotePath, status: Status) -> Self {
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
    change: impl Fn(&mut Plan, &Record) -> Attempt<Status>,
) -> Result<Vec<Saved>> {
    each(store, action, names, |plan, record| {
        change(plan, record).map(|status| Saved::of(plan, record, status))
    })
}

fn each(
    store: &Store,
    action: &str,
    names: &[&str],
    change: impl Fn(&mut Plan, &Record) -> Attempt<Saved>,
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
