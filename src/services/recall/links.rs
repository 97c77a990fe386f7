//! What a note points to, and what points to it.

use serde::Serialize;

use super::on_day;
use crate::{
    base::error::Result,
    domain::{
        note::{Citation, Status, link_key, link_target},
        scope::Reach,
    },
    storage::{
        index::Record,
        store::{QueryResult, Store, View},
    },
};

/// Enough of a note to name it and to open it.
#[derive(Clone, Debug, Serialize, schemars::JsonSchema)]
#[non_exhaustive]
pub struct NoteName {
    /// Its id.
    pub id: String,
    /// Its title.
    pub title: String,
    /// Its status.
    pub status: Status,
    /// Its file, relative to the vault.
    pub path: String,
}

/// A note's ties. Notes that the caller may not see are not among them.
#[derive(Clone, Debug, Serialize, schemars::JsonSchema)]
#[non_exhaustive]
pub struct Links {
    /// The wikilinks in its text.
    pub links: Vec<Link>,
    /// The notes that link to it.
    pub backlinks: Vec<NoteName>,
    /// The notes that it replaces or retires.
    pub supersedes: Vec<NoteName>,
    /// The notes that replaced it.
    pub superseded_by: Vec<NoteName>,
    /// The notes that it was made from.
    pub derived_from: Vec<NoteName>,
    /// The places in the repository that it is about.
    pub citations: Vec<Cited>,
}

/// One wikilink.
#[derive(Clone, Debug, Serialize, schemars::JsonSchema)]
#[non_exhaustive]
pub struct Link {
    /// The name that it gives.
    pub target: String,
    /// The note of that name, if there is one.
    pub note: Option<NoteName>,
}

/// One citation.
#[derive(Clone, Debug, Serialize, schemars::JsonSchema)]
#[non_exhaustive]
pub struct Cited {
    /// The path and the lines.
    pub place: String,
    /// Whether its code has changed or is gone in the caller's worktree.
    pub stale: bool,
}

impl NoteName {
    pub(crate) fn of(view: &View, record: &Record) -> Self {
        let note = &record.note;
        let status = note
            .expires
            .as_ref()
            .map_or(note.status, |_| on_day(note.clone(), view.store.clock.today()).status);
        Self { id: note.id.clone(), title: note.title.clone(), status, path: note.path.clone() }
    }
}

pub fn links(store: &Store, name: &str) -> Result<Links> {
    store.read(|view| {
        let record = view.find(name)?;
        let note = &record.note;
        let named = |link: &str| -> QueryResult<_> {
            Ok(view
                .snapshot
                .linked(link)?
                .iter()
                .find(|other| view.sees(other))
                .map(|other| NoteName::of(view, other)))
        };
        let all = |links: &[String]| {
            links.iter().filter_map(|link| named(link).transpose()).collect::<QueryResult<Vec<_>>>()
        };
        let link = |target: &String| {
            Ok(Link { target: link_target(target), note: named(&format!("[[{target}]]"))? })
        };
        let linking =
            view.snapshot.linking_to(&view.selection(Reach::Widest)?, &link_key(&note.path))?;
        let mut superseded_by = all(&note.superseded_by)?;
        if superseded_by.is_empty() && note.status == Status::Superseded {
            superseded_by.extend(
                view.snapshot.replacement_of(&record)?.map(|newer| NoteName::of(view, &newer)),
            );
        }
        let stale = view.stale_citations(note);
        let places = note.cites.iter().map(|cite| Citation::read(cite).place());
        Ok(Links {
            links: note.links.iter().map(link).collect::<QueryResult<_>>()?,
            backlinks: linking
                .iter()
                .filter(|other| other.key != record.key)
                .map(|other| NoteName::of(view, other))
                .collect(),
            supersedes: [all(&note.supersedes)?, all(&note.retires)?].concat(),
            superseded_by,
            derived_from: all(&note.derived_from)?,
            citations: places.map(|place| Cited { stale: stale.contains(&place), place }).collect(),
        })
    })
}
