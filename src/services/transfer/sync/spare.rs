//! The second version of a file after a clash, kept where a person will come across it.

use super::note::NoteVersion;
use crate::{
    base::{clock::Moment, text::short_hash},
    domain::note::{
        self, Folder, NotePath, NoteType, Status, file_stem, list_value, literal, scope_keys,
        text_value, title_keys,
    },
    services::{
        transfer::{
            pairs::VaultFile,
            paths::{lasting_link, with_suffix},
        },
        write::{CLASH_SOURCE, new_id},
    },
};

/// Makes the file that keeps `spare`, the version that lost a clash, next to `kept`. Beside an
/// active note it is a candidate that would replace that note, so confirming or rejecting it
/// settles the clash. What cannot be made a note gets a conflict copy's name.
pub fn beside(kept: &VaultFile, spare: &VaultFile, now: Moment) -> VaultFile {
    let ending = short_hash(&[spare.path.as_bytes(), &spare.bytes].concat(), 8);
    if spare.id().is_some()
        && let Some(note) = as_note(kept, spare, &ending, now)
    {
        return note;
    }
    VaultFile {
        path: with_suffix(&spare.path, &format!(" (conflicted copy {ending})")),
        bytes: spare.bytes.clone(),
    }
}

/// Rewrites `spare` as a new note that links to `kept`, with an id that ends in `ending`. Returns
/// `None` if either cannot safely be read as a note.
fn as_note(kept: &VaultFile, spare: &VaultFile, ending: &str, now: Moment) -> Option<VaultFile> {
    let standing = NoteVersion::of(kept)?.note;
    let version = NoteVersion::of(spare)?;
    let note = &version.note;
    let path = spare.note_path();
    let audience = note.audience();
    if !audience.is_clear() {
        return None;
    }
    let day = if note.updated == Moment::default() { now } else { note.updated };
    let id = new_id(note.note_type, day, ending);
    let is_same_audience = standing.audience().is_same(&audience);
    // A file's name holds its title, which is not for another scope.
    let link = if is_same_audience {
        lasting_link(&kept.note_path(), &standing.id)
    } else {
        standing.id.to_string()
    };
    // A summary is never reviewed, and nobody needs to review what both sides have retired.
    let is_for_review = note.note_type != NoteType::Session
        && matches!(note.status, Status::Active | Status::Candidate);
    let replaces = is_for_review && standing.status == Status::Active && is_same_audience;

    // The file's name and folder may be what gave it its title, its type and its project.
    let mut keys = vec![("id", text_value(&id))];
    keys.extend(title_keys(&note.title, version.body()));
    keys.push(("type", text_value(note.note_type.as_str())));
    keys.extend(scope_keys(&audience));
    keys.push((if replaces { "supersedes" } else { "derived_from" }, list_value([link])));
    if is_for_review {
        keys.extend([
            ("status", text_value("candidate")),
            ("approve", literal(false)),
            ("reject", literal(false)),
            ("confidence", text_value("inferred")),
            ("source", text_value(CLASH_SOURCE)),
            ("confirmed", None),
        ]);
    }
    let directory = if is_for_review { Folder::Inbox.name() } else { path.directory() };
    let name = format!("{}.md", file_stem(&day.date(), &note.title, &id));
    let bytes = note::set_keys(&path, &spare.bytes, &keys).ok()?;
    Some(VaultFile { path: NotePath::join(directory, &name).to_string(), bytes: bytes.into() })
}
