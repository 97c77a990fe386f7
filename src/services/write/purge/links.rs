//! Takes the links to purged notes out of the notes that stay.

use super::target::{PurgeTarget, is_among};
use crate::{
    base::{
        text::{one_line, sentences},
        yaml::Assignment,
    },
    domain::note::{StoredNote, list_value, text_value},
    services::compare::points_to,
    storage::{
        index::Record,
        store::{Plan, QueryResult},
    },
};

/// A shorter text may be in another note by chance.
const LEAST_QUOTED_BYTES: usize = 20;
/// How many of a text's sentences are looked for.
const MOST_SENTENCES: usize = 200;

/// Takes the links that `mam` wrote to these notes out of the headers of the `others`, since a file's
/// name holds its title. Returns a line for each note that still speaks of one.
pub(super) fn unlink(
    plan: &mut Plan,
    targets: &[PurgeTarget],
    files: &[Record],
    others: &[Record],
) -> QueryResult<Vec<String>> {
    let view = plan.view;
    let mut remaining = Vec::new();
    for other in others.iter().filter(|other| !is_among(files, other)) {
        let note = &other.note;
        let keys = unlinked_keys(note, targets);
        let is_unlinked =
            keys.is_empty() || (note.status.is_writable() && plan.set_keys(other, &keys).is_ok());
        if !view.sees(other) {
            continue;
        }
        if !is_unlinked {
            remaining.push(format!("the header of {} links to it", note.path));
        }
        if note.links.iter().any(|link| leads_to(targets, link)) {
            remaining.push(format!("the text of {} links to it", note.path));
        }
        if is_other_version(note, targets) {
            remaining.push(format!(
                "{} is another version of it, and stays as it is ({})",
                note.id, note.status
            ));
        } else if note.derived_from.iter().any(|link| leads_to(targets, link)) {
            remaining.push(format!("{} was made from it, and stays as it is", note.id));
        } else if repeats_any(&one_line(&view.snapshot.body(other)?), targets) {
            remaining.push(format!("{} has its text too", note.path));
        }
    }
    Ok(remaining)
}

/// Whether `note` has replaced one of the `targets`, or was replaced by one.
fn is_other_version(note: &StoredNote, targets: &[PurgeTarget]) -> bool {
    let mut own_links = note.supersedes.iter().chain(&note.superseded_by);
    own_links.any(|link| leads_to(targets, link))
        || targets.iter().any(|target| {
            points_to(&target.note.supersedes, note) || points_to(&target.note.superseded_by, note)
        })
}

/// Whether `text` is, or has a whole sentence of, what one of the `targets` has ever said.
fn repeats_any(text: &str, targets: &[PurgeTarget]) -> bool {
    let is_quoted = |sentence: &&str| {
        let sentence = sentence.trim().trim_end_matches(['.', '。']);
        sentence.len() >= LEAST_QUOTED_BYTES && text.contains(sentence)
    };
    let mut texts = targets.iter().flat_map(|target| &target.texts);
    texts.any(|own| {
        (!own.is_empty() && own == text)
            || sentences(own).iter().take(MOST_SENTENCES).any(is_quoted)
    })
}

/// Returns the keys that take the links to the `targets` out of a note's header.
fn unlinked_keys(note: &StoredNote, targets: &[PurgeTarget]) -> Vec<Assignment> {
    let lists = [
        ("supersedes", &note.supersedes),
        ("superseded_by", &note.superseded_by),
        ("derived_from", &note.derived_from),
        ("distinct_from", &note.distinct_from),
        ("retires", &note.retires),
    ];
    let mut keys = Vec::new();
    for (key, links) in lists {
        let kept: Vec<&String> = links.iter().filter(|link| !leads_to(targets, link)).collect();
        if kept.len() < links.len() {
            keys.push((key, list_value(kept)));
        }
    }
    if !note.retires.is_empty() && note.retires.iter().all(|link| leads_to(targets, link)) {
        // With nothing to retire, the request would become a note.
        keys.push(("status", text_value("deprecated")));
    }
    keys
}

/// Whether a link names one of the `targets`.
fn leads_to(targets: &[PurgeTarget], link: &str) -> bool {
    targets.iter().any(|target| target.is_named_by(link))
}
