//! The second version of a file after a clash, kept where a person will come across it.

use super::note::Version;
use crate::{
    base::{clock::Moment, text::short_hash},
    domain::note::{
        self, Folder, NotePath, NoteType, Status, file_stem, id_ending, link_to, list_value,
        literal, scope_keys, text_value,
    },
    services::{transfer::pairs::File, write::new_id},
};

/// `spare` as a note of its own. Beside an active note it is a candidate that would replace it, so
/// confirming or rejecting it settles the clash. What cannot be made a note gets a conflict copy's
/// name.
pub fn beside(kept: &File, spare: &File, now: Moment) -> File {
    let ending = short_hash(&[spare.path.as_bytes(), &spare.bytes].concat(), 8);
    let as_note = || as_note(kept, spare, &ending, now);
    spare.id().and_then(|_| as_note()).unwrap_or_else(|| File {
        path: with_suffix(&spare.path, &format!(" (conflicted copy {ending})")),
        bytes: spare.bytes.clone(),
    })
}

fn as_note(kept: &File, spare: &File, ending: &str, now: Moment) -> Option<File> {
    let (standing, note) = (Version::of(kept)?.note, Version::of(spare)?.note);
    let (path, audience) =
        (spare.note_path(), Some(note.audience()).filter(|audience| audience.is_clear())?);
    let day = Moment::parse(&note.updated).filter(|time| *time != Moment::default()).unwrap_or(now);
    let id = new_id(note.note_type, day, ending);
    let link = link_to(
        &kept.note_path(),
        &standing.id,
        kept.note_path().stem().ends_with(id_ending(&standing.id)),
    );
    // A summary is never reviewed, and nobody needs to review what both sides have retired.
    let is_for_review = note.note_type != NoteType::Session
        && matches!(note.status, Status::Active | Status::Candidate);
    let replaces = is_for_review
        && standing.status == Status::Active
        && standing.audience().is_same(&audience);

    // The file's name and folder may be what gave it its title, its type and its project.
    let mut keys = vec![
        ("id", text_value(&id)),
        ("title", text_value(&note.title)),
        ("type", text_value(note.note_type.as_str())),
    ];
    keys.extend(scope_keys(&audience));
    keys.push((if replaces { "supersedes" } else { "derived_from" }, list_value([link])));
    if is_for_review {
        keys.extend([
            ("status", text_value("candidate")),
            ("approve", literal(false)),
            ("reject", literal(false)),
            ("confidence", text_value("inferred")),
            ("source", text_value("sync-conflict")),
            ("confirmed", None),
        ]);
    }
    let directory = if is_for_review { Folder::Inbox.name() } else { path.directory() };
    Some(File {
        path: NotePath::join(
            directory,
            &format!("{}.md", file_stem(&day.date(), &note.title, &id)),
        )
        .to_string(),
        bytes: note::set_keys(&path, &spare.bytes, &keys).ok()?.into(),
    })
}

/// `path` with `suffix` before its extension, and still short enough for any file system.
pub fn with_suffix(path: &str, suffix: &str) -> String {
    let path = NotePath::new(path);
    let (stem, extension) =
        path.name().split_at(path.name().rfind('.').unwrap_or(path.name().len()));
    let room = 255_usize.saturating_sub(suffix.len() + extension.len());
    format!("{}/{}{suffix}{extension}", path.directory(), &stem[..stem.floor_char_boundary(room)])
}
