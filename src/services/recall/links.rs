//! What a note points to, and what points to it.

use serde::Serialize;

use super::current_status;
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
    /// Otherwise the file of that name elsewhere in the Obsidian vault. Only a person is told.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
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
        let status = current_status(view, note);
        Self {
            id: note.id.to_string(),
            title: note.title.clone(),
            status,
            path: view.store.path_to_show(&note.path).to_owned(),
        }
    }
}

/// Finds what the note that `name` stands for is tied to.
pub fn links(store: &Store, name: &str) -> Result<Links> {
    store.read(|view| {
        let record = view.find(name)?;
        let note = &record.note;
        let mut links = Vec::new();
        for target in &note.links {
            let linked = linked_note(view, &format!("[[{target}]]"))?;
            links.push(Link { target: link_target(target), note: linked, file: None });
        }
        // An agent, whether in a host or only named, does not learn of files outside the memory.
        if store.caller.is_no_agent() {
            let unknown: Vec<&mut Link> = links.iter_mut().filter(|it| it.note.is_none()).collect();
            let targets: Vec<&str> = unknown.iter().map(|link| link.target.as_str()).collect();
            let files = store.vault.find_around(&targets);
            for (link, file) in unknown.into_iter().zip(files) {
                link.file = file.map(|file| file.display().to_string());
            }
        }
        let mut backlinks = Vec::new();
        let visible = view.selection(Reach::Widest)?;
        for other in view.snapshot.linking_to(&visible, &link_key(&note.path))? {
            if other.key != record.key {
                backlinks.push(NoteName::of(view, &other));
            }
        }
        let mut supersedes = linked_notes(view, &note.supersedes)?;
        supersedes.extend(linked_notes(view, &note.retires)?);
        let mut superseded_by = linked_notes(view, &note.superseded_by)?;
        if superseded_by.is_empty()
            && note.status == Status::Superseded
            && let Some(newer) = view.snapshot.replacement_of(&record)?
        {
            superseded_by.push(NoteName::of(view, &newer));
        }
        let stale = view.stale_citations(note);
        let mut citations = Vec::new();
        for cite in &note.cites {
            let place = Citation::read(cite).place();
            citations.push(Cited { stale: stale.contains(&place), place });
        }
        let derived_from = linked_notes(view, &note.derived_from)?;
        Ok(Links { links, backlinks, supersedes, superseded_by, derived_from, citations })
    })
}

/// The note that a link leads to, if the caller may see it.
fn linked_note(view: &View, link: &str) -> QueryResult<Option<NoteName>> {
    let linked = view.snapshot.linked(link)?;
    Ok(linked.iter().find(|other| view.sees(other)).map(|other| NoteName::of(view, other)))
}

fn linked_notes(view: &View, links: &[String]) -> QueryResult<Vec<NoteName>> {
    let mut names = Vec::new();
    for link in links {
        names.extend(linked_note(view, link)?);
    }
    Ok(names)
}
