//! Chooses the notes of the brief, which an agent is given when it has asked nothing.

use super::{
    Found,
    entry::{SHARE, SMALLEST_ENTRY},
};
use crate::{
    domain::{
        note::{NoteType, Status},
        scope::{Reach, Scope},
    },
    storage::{
        index::{BriefTier, Record, Selection},
        store::{QueryResult, View},
    },
};

/// How many more notes are loaded once the budget is spent, for their titles.
const MOST_TITLES: usize = 20;

/// Where a brief puts the notes that have triggers, other than pins and preferences.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum TriggeredNotes {
    /// They are left out, as the host gives each when it applies.
    #[default]
    LeftOut,
    /// They follow the other notes.
    Last,
    /// They stand where they would with no triggers.
    InPlace,
}

impl TriggeredNotes {
    /// The parts of the brief, in order.
    fn groups(self) -> &'static [&'static [BriefTier]] {
        use BriefTier::{ForCommands, Offered, Pinned, Plain, Preference, Triggered};
        match self {
            Self::LeftOut => &[&[Pinned], &[Preference], &[Plain], &[Offered]],
            Self::Last => {
                &[&[Pinned], &[Preference], &[Plain], &[Offered], &[ForCommands, Triggered]]
            }
            Self::InPlace => &[&[Pinned], &[Preference], &[Plain, Offered, ForCommands, Triggered]],
        }
    }
}

/// The notes that are loaded for a block, before it is fitted to its budget.
pub struct Shortlist {
    /// Most important first.
    pub found: Vec<Found>,
    /// How many notes there are, loaded or not.
    pub total: usize,
    /// How many candidates wait for review.
    pub waiting: usize,
}

impl Shortlist {
    /// Loads the latest summary, and then the selected notes until the budget is well spent.
    pub fn for_brief(
        view: &View,
        selection: &Selection,
        limit: usize,
        budget: usize,
        triggered: TriggeredNotes,
    ) -> QueryResult<Self> {
        let project = project_audiences(view, selection)?;
        let mut found = Vec::new();
        if let Some(summary) = hand_off(view, selection, &project)? {
            found.push(Found::unranked(summary));
        }

        let notes = Selection { without_sessions: true, ..selection.clone() };
        let total = found.len() + view.snapshot.count(&notes)?;
        let limit = limit.min(budget / SMALLEST_ENTRY + 1).saturating_sub(found.len());
        let mut bytes = 0;
        let mut over_budget = 0;
        for note in view.snapshot.in_brief_order(&notes, &project, limit, triggered.groups())? {
            bytes += view.snapshot.first_section_bytes(note.key)?.min(budget / SHARE);
            if bytes > budget {
                over_budget += 1;
            }
            if over_budget > MOST_TITLES {
                break;
            }
            found.push(Found::unranked(view.snapshot.record(note.key)?));
        }

        let candidates =
            Selection { statuses: vec![Status::Candidate], ..view.selection(Reach::Own)? };
        Ok(Self { found, total, waiting: view.snapshot.count(&candidates)? })
    }
}

/// Those of the selection's audiences that are a project.
pub fn project_audiences(view: &View, selection: &Selection) -> QueryResult<Vec<i64>> {
    let mut project = view.snapshot.audiences(|audience| audience.scope == Scope::Project)?;
    project.retain(|key| selection.audiences.contains(key));
    Ok(project)
}

/// The project's latest summary on the caller's branch, else its latest on any.
fn hand_off(view: &View, selection: &Selection, project: &[i64]) -> QueryResult<Option<Record>> {
    if project.is_empty() || selection.note_type.is_some_and(|wanted| wanted != NoteType::Session) {
        return Ok(None);
    }
    let summaries = Selection {
        audiences: project.to_vec(),
        note_type: Some(NoteType::Session),
        ..selection.clone()
    };
    let on_branch =
        Selection { branch: view.store.caller.project.branch.clone(), ..summaries.clone() };
    match view.snapshot.newest(&on_branch, 1)?.pop() {
        None if on_branch.branch.is_some() => Ok(view.snapshot.newest(&summaries, 1)?.pop()),
        found => Ok(found),
    }
}
