//! Chooses the notes of the brief, which an agent is given when it has asked nothing.

use super::{
    Found,
    entry::{NOTE_SHARE, SMALLEST_ENTRY},
    hand_off, strays,
};
use crate::{
    domain::{
        note::Status,
        scope::{Reach, Scope},
    },
    storage::{
        index::{BriefTier, Selection},
        store::{QueryResult, View},
    },
};

/// How many more notes are loaded once the budget is spent, for their titles.
const MOST_TITLES: usize = 20;
/// The names of other recent work may take this share of the budget.
const BESIDE_SHARE: usize = 6;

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
        if let Some(summary) = hand_off::latest(view, selection)? {
            found.push(Found::unranked(summary));
        }

        let notes = Selection { without_sessions: true, ..selection.clone() };
        let total = found.len() + view.snapshot.count(&notes)?;
        let limit = limit.min(budget / SMALLEST_ENTRY + 1).saturating_sub(found.len());
        let mut bytes = 0;
        let mut over_budget = 0;
        for note in view.snapshot.in_brief_order(&notes, &project, limit, triggered.groups())? {
            bytes += view.snapshot.first_section_bytes(note.key)?.min(budget / NOTE_SHARE);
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

/// The lines of a brief that tell of memory which is not in it: other recent work, and the notes of
/// a project that this checkout has lost.
pub fn beside_brief(view: &View, selection: &Selection, budget: usize) -> QueryResult<String> {
    let mut text = hand_off::other_work(view, selection, budget / BESIDE_SHARE)?;
    let strays = strays::line(view)?;
    if strays.len() <= budget / 3 {
        text += &strays;
    }
    Ok(text)
}

/// Those of the selection's audiences that are a project.
pub fn project_audiences(view: &View, selection: &Selection) -> QueryResult<Vec<i64>> {
    let mut project = view.snapshot.audiences(|audience| audience.scope == Scope::Project)?;
    project.retain(|key| selection.audiences.contains(key));
    Ok(project)
}
