//! Takes the links to purged notes out of the notes that stay.

use super::target::is_among;
use crate::{
    base::yaml::Assignment,
    domain::{
        note::{StoredNote, link_key, list_value, text_value},
        scope::Reach,
    },
    semantic::vectors,
    services::compare::points_to,
    storage::{
        index::{Record, Selection},
        store::{Plan, QueryResult},
    },
};

/// Takes the links that `mam` wrote to these files out of other headers, since a file's name holds
/// its title. Returns a line for each note that still speaks of one.
pub(super) fn unlink(plan: &mut Plan, files: &[Record]) -> QueryResult<Vec<String>> {
    let view = plan.view;
    let all_notes = Selection { statuses: Vec::new(), ..vectors::everything(view)? };
    let mut remaining = Vec::new();
    for file in files {
        let path = file.note.note_path();
        let mut mentioning = view.snapshot.mentioning(&all_notes, path.stem())?;
        mentioning.extend(view.snapshot.mentioning(&all_notes, &file.note.id)?);
        for other in &mentioning {
            if is_among(files, other) || !other.note.status.is_writable() {
                continue;
            }
            let is_unlinked = plan.set_keys(other, &unlinked_keys(&other.note, files)).is_ok();
            if !is_unlinked && view.sees(other) {
                remaining.push(format!("the header of {} links to it", other.note.path));
            }
        }

        let visible = view.selection(Reach::Widest)?;
        for other in view.snapshot.linking_to(&visible, &link_key(path.as_str()))? {
            if other.note.links.iter().any(|link| leads_to(files, link)) {
                remaining.push(format!("the text of {} links to it", other.note.path));
            }
        }

        for link in file.note.supersedes.iter().chain(&file.note.superseded_by) {
            for version in view.snapshot.linked(link)? {
                if view.sees(&version) && !is_among(files, &version) {
                    remaining.push(format!(
                        "{} is another version of it, and stays as it is ({})",
                        version.note.id, version.note.status
                    ));
                }
            }
        }
    }
    Ok(remaining)
}

/// Returns the keys that take the links to `files` out of a note's header.
fn unlinked_keys(note: &StoredNote, files: &[Record]) -> Vec<Assignment> {
    let lists = [
        ("supersedes", &note.supersedes),
        ("superseded_by", &note.superseded_by),
        ("derived_from", &note.derived_from),
        ("distinct_from", &note.distinct_from),
        ("retires", &note.retires),
    ];
    let mut keys = Vec::new();
    for (key, links) in lists {
        let kept: Vec<&String> = links.iter().filter(|link| !leads_to(files, link)).collect();
        if kept.len() < links.len() {
            keys.push((key, list_value(kept)));
        }
    }
    if !note.retires.is_empty() && note.retires.iter().all(|link| leads_to(files, link)) {
        // With nothing to retire, the request would become a note.
        keys.push(("status", text_value("deprecated")));
    }
    keys
}

/// Whether a link names one of the `files`.
fn leads_to(files: &[Record], link: &String) -> bool {
    files.iter().any(|file| points_to(std::slice::from_ref(link), &file.note))
}
